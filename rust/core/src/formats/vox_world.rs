//! Between `.vox` scenes and layers.

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::vox::{self, VoxError, VoxExport, VoxMaterial, VoxScene};
use crate::blocks::{AlphaMode, Block, BlockTable};
use crate::grid::{ChunkSize, Grid};
use crate::layer::{Layer, stack};
use crate::voxel::limits::{MAX_ARRAY_CELLS, MAX_EDIT_CHUNKS};
use crate::voxel::{BlockId, Cell, CellBox, InputError};

/// Past this many, a file's further layers join the last one.
const MAX_SEPARATE_LAYERS: usize = 256;

/// The voxels of a `.vox` file, and the new blocks that they need.
#[derive(Debug)]
pub struct Imported {
    /// From the bottom up. No two fill the same cell.
    pub layers: Vec<(String, Grid)>,
    /// By rising palette index, each with that index.
    pub blocks: Vec<(BlockId, u8, VoxMaterial)>,
}

/// Turns `scene` into grids with chunks of `size`: one, or with `separate` one for each of its
/// layers. Each colour in use gets the first id from its palette index on that `is_free`, unless
/// `find_equal` knows a block like the one that it would be.
pub fn import(
    scene: &VoxScene,
    size: ChunkSize,
    separate: bool,
    is_free: impl Fn(BlockId) -> bool,
    find_equal: impl Fn(BlockId, u8, VoxMaterial) -> Option<BlockId>,
) -> Result<Imported, InputError> {
    let layer_count = scene.layer_names().len().min(if separate { MAX_SEPARATE_LAYERS } else { 1 });
    check_size(scene, size, layer_count)?;
    let mut is_used = [false; 256];
    scene.for_each_voxel(|_, _, index| is_used[usize::from(index)] = true);
    let (mut cells, mut blocks, mut next_id) = ([Cell::AIR; 256], Vec::new(), 1);
    for index in (0..=u8::MAX).filter(|&index| is_used[usize::from(index)]) {
        next_id = next_id.max(index.into());
        let id = loop {
            let id = BlockId::new("the next unused block id", next_id)?;
            next_id += 1;
            if is_free(id) {
                break id;
            }
        };
        let equal = find_equal(id, index, scene.material(index));
        cells[usize::from(index)] = Cell::of_block(equal.or(Some(id)));
        blocks.extend(equal.is_none().then(|| (id, index, scene.material(index))));
    }

    let names = scene.layer_names().iter().take(layer_count);
    let mut layers: Vec<_> = names.map(|name| (name.clone(), Grid::new(size))).collect();
    // Where instances overlap, the last one wins whichever layer it is on.
    let mut owners = Grid::new(size);
    scene.for_each_voxel(|layer, at, index| {
        let layer = layer.min(layer_count - 1);
        if layer_count > 1 {
            if let Some(owner) = owners.get(at).block() {
                layers[owner.get() as usize - 1].1.set(at, Cell::AIR, None);
            }
            owners.set(at, Cell::of_block(BlockId::new("", layer as i64 + 1).ok()), None);
        }
        layers[layer].1.set(at, cells[usize::from(index)], None);
    });
    layers.iter_mut().for_each(|(_, grid)| grid.compact());
    Ok(Imported { layers, blocks })
}

/// A chunk counts once for each layer that it will be made in.
fn check_size(scene: &VoxScene, size: ChunkSize, layer_count: usize) -> Result<(), InputError> {
    let by_boxes = |size: ChunkSize| {
        scene
            .instance_boxes()
            .map(|(min, max)| CellBox { min, max }.coarsened(size.shift()).volume())
            .sum()
    };
    // The boxes overestimate sparse and overlapping models, so a refusal is counted again.
    size.check_edit(by_boxes).or_else(|_| {
        size.check_edit(|size| {
            let mut chunks = FxHashSet::default();
            scene.for_each_voxel(|layer, at, _| {
                if chunks.len() as u64 <= MAX_EDIT_CHUNKS {
                    chunks.insert((layer.min(layer_count - 1), size.chunk_of(at)));
                }
            });
            chunks.len() as u64
        })
    })
}

/// The visible layers, listed from the bottom up, as a `.vox` file. Each cell becomes a cube of
/// its top block, whose colour `tint` can change, for instance to that of its tile.
pub fn export(
    layers: &[&Layer],
    blocks: &BlockTable,
    tint: impl Fn(&Block) -> [u8; 3],
) -> Result<VoxExport, VoxError> {
    // The writer would refuse as many too, but only after gathering gigabytes of them.
    if layers.iter().any(|l| l.placement().visible && l.grid().voxel_count() > MAX_ARRAY_CELLS) {
        return Err(VoxError::TooManyVoxels);
    }
    let (mut materials, mut places) = (Vec::new(), FxHashMap::default());
    for id in layers.iter().flat_map(|layer| layer.grid().count_blocks().into_keys()) {
        places.entry(id).or_insert_with(|| {
            materials.push(material_of(&blocks.block(id), &tint));
            materials.len() as u32 - 1
        });
    }
    let places = &places;
    let visible = layers.iter().enumerate().filter(|(_, layer)| layer.placement().visible);
    let voxels = visible.flat_map(|(index, layer)| {
        let is_covered = move |at: IVec3| {
            layers[index + 1..].iter().any(|above| stack::shown_cell(above, at).is_some())
        };
        let placed =
            layer.grid().voxels().map(|(at, cell, _)| (at + layer.placement().position, cell));
        placed
            .filter(move |&(at, _)| !is_covered(at))
            .filter_map(move |(at, cell)| Some((at, places[&cell.block()?])))
    });
    vox::write(voxels, &materials)
}

fn material_of(block: &Block, tint: impl Fn(&Block) -> [u8; 3]) -> VoxMaterial {
    VoxMaterial {
        color: tint(block),
        opacity: if block.alpha_mode == AlphaMode::Blend {
            f32::from(block.color[3]) / 255.0
        } else {
            1.0
        },
        roughness: block.roughness,
        metallic: block.metallic,
        emission: block.emission,
    }
}
