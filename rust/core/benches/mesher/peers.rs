//! Two well-known meshers. Like ours, each is timed with its padded copy and its masks.

use binary_greedy_meshing as bgm;
use block_mesh::ndshape::{ConstShape, ConstShape3u32};
use block_mesh::{GreedyQuadsBuffer, MergeVoxel, RIGHT_HANDED_Y_UP_CONFIG, Voxel, VoxelVisibility};
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::voxel::CellBox;

use crate::scenes::Scene;

/// A scene as the peers like it: 16 bits a cell, and air all around so that rows copy whole.
pub struct Flat {
    scene: CellBox,
    cells: CellBox,
    ids: Vec<u16>,
}

impl Flat {
    pub fn of(scene: &Scene) -> Self {
        let id = |cell| {
            if scene.cells.contains(cell) {
                scene.ids[scene.cells.index_of(cell)] as u16
            } else {
                0
            }
        };
        let cells = scene.cells.grown(1);
        Self { scene: scene.cells, cells, ids: cells.cells().map(id).collect() }
    }

    /// The padded rows of each cube of side `1 << shift`.
    fn chunks(&self, shift: u32) -> impl Iterator<Item = impl Iterator<Item = &[u16]>> {
        self.scene.coarsened(shift).cells().map(move |coords: IVec3| {
            let padded = CellBox::cube(coords << shift, 1 << shift).grown(1);
            padded
                .rows()
                .map(move |row| &self.ids[self.cells.index_of(row)..][..padded.size().x as usize])
        })
    }
}

/// `binary-greedy-meshing` at side 32. It sees the scene with its axes swapped.
pub fn binary_greedy(flat: &Flat) -> usize {
    const PADDED: usize = 34;
    let mut mesher = bgm::Mesher::<32>::new();
    let mut voxels = vec![0; PADDED.pow(3)];
    let (mut opaque, transparent) = (vec![0; PADDED.pow(2)], vec![0; PADDED.pow(2)]);
    let mut quads = 0;
    for rows in flat.chunks(5) {
        for ((row, target), mask) in rows.zip(voxels.as_chunks_mut::<PADDED>().0).zip(&mut opaque) {
            target.copy_from_slice(row);
            *mask = (0..PADDED).fold(0, |mask, bit| mask | u64::from(target[bit] != 0) << bit);
        }
        mesher.clear();
        mesher.fast_mesh(&voxels, &opaque, &transparent);
        quads += mesher.quads.iter().map(Vec::len).sum::<usize>();
    }
    quads
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Id(u16);

impl Voxel for Id {
    fn get_visibility(&self) -> VoxelVisibility {
        if self.0 == 0 { VoxelVisibility::Empty } else { VoxelVisibility::Opaque }
    }
}

impl MergeVoxel for Id {
    type MergeValue = Self;

    fn merge_value(&self) -> Self {
        *self
    }
}

/// `block-mesh`'s `greedy_quads` at side 16.
pub fn block_mesh(flat: &Flat) -> usize {
    type Shape = ConstShape3u32<18, 18, 18>;
    let mut voxels = vec![Id(0); Shape::SIZE as usize];
    let mut buffer = GreedyQuadsBuffer::new(voxels.len());
    let mut quads = 0;
    for rows in flat.chunks(4) {
        for (row, target) in rows.zip(voxels.as_chunks_mut::<18>().0) {
            *target = std::array::from_fn(|x| Id(row[x]));
        }
        let faces = &RIGHT_HANDED_Y_UP_CONFIG.faces;
        block_mesh::greedy_quads(&voxels, &Shape {}, [0; 3], [17; 3], faces, &mut buffer);
        quads += buffer.quads.num_quads();
    }
    quads
}
