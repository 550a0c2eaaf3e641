//! What is meshed. `hills` and `noise` are the same cells as in `tests/bench/scenes.gd`.

use std::sync::Arc;

use voxel_arena_core::blocks::{AlphaMode, Block, BlockTable, BuiltInShape, ShapeId};
use voxel_arena_core::executor::Executor;
use voxel_arena_core::glam::{IVec3, Vec3};
use voxel_arena_core::layer::{Editable, Layer};
use voxel_arena_core::voxel::{BlockId, Cell, CellBox, PackedVoxel, PointType, Transform};

pub struct Scene {
    pub name: &'static str,
    pub cells: CellBox,
    /// In the order of `cells`.
    pub ids: Vec<i32>,
}

fn hash(cell: IVec3) -> u32 {
    let [x, y, z] = cell.as_uvec3().to_array();
    let h = x.wrapping_mul(73_856_093) ^ y.wrapping_mul(19_349_663) ^ z.wrapping_mul(83_492_791);
    let h = (h ^ h >> 15).wrapping_mul(0x2C1B_3C6D);
    let h = (h ^ h >> 12).wrapping_mul(0x297A_2D39);
    h ^ h >> 15
}

fn hills_height(IVec3 { x, z, .. }: IVec3) -> i32 {
    let wave = |value: i32, period: i32| (value % (2 * period) - period).abs();
    16 + wave(x + z / 2, 48) / 3 + wave(z + x / 3, 29) / 2 + wave(x * 2 + z, 11) / 4
}

impl Scene {
    fn new(name: &'static str, size: IVec3, id: impl Fn(IVec3) -> i32) -> Self {
        let cells = CellBox::new(IVec3::ZERO, size - 1);
        Self { name, cells, ids: cells.cells().map(id).collect() }
    }

    pub fn hills() -> Self {
        Self::new("hills", IVec3::new(256, 64, 256), |cell| match hills_height(cell) - cell.y {
            ..=0 => 0,
            1 => 1,
            2..=4 => 2,
            _ => 3,
        })
    }

    pub fn noise() -> Self {
        Self::new("noise", IVec3::splat(64), |cell| {
            ((hash(cell) & 1) * (1 + (hash(cell) >> 1) % 3)) as i32
        })
    }

    /// Rock with veins of ore, and winding caves if it `is_hollow`. Its outer sections are only
    /// there to bury the others.
    pub fn underground(is_hollow: bool) -> Self {
        Self::new("underground", IVec3::splat(192), |cell| {
            let waves = (cell.as_vec3() * Vec3::new(0.09, 0.12, 0.07)).map(f32::sin);
            match is_hollow && waves.element_sum() > 2.2 {
                true => 0,
                false => 3 + i32::from(hash(cell / 2).is_multiple_of(50)),
            }
        })
    }

    /// The air below `level` becomes water, which is see-through and does not collide.
    pub fn flooded(&self, level: i32) -> (Layer, Arc<BlockTable>) {
        let (mut layer, mut table) = (self.layer(), BlockTable::default());
        let water = BlockId::new("id", 9).unwrap();
        let block = Block { alpha_mode: AlphaMode::Blend, collidable: false, ..Block::default() };
        table.define(water, block);
        let below = CellBox::new(self.cells.min, self.cells.max.with_y(level - 1));
        layer.replace_block(below, None, Some(water)).unwrap();
        (layer, Arc::new(table))
    }

    pub fn layer(&self) -> Layer {
        let mut layer = Layer::default();
        layer.set_box(self.cells, &self.ids, &Executor::default()).unwrap();
        layer
    }

    pub fn smoothed(&self) -> Layer {
        let mut layer = self.layer();
        layer.smooth_box(self.cells, PointType::SMOOTH_XYZ).unwrap();
        layer
    }

    /// One in `rarity` of the hills' top voxels becomes any other shape, in any orientation.
    pub fn with_shapes(&self, rarity: u32) -> (Layer, Arc<BlockTable>) {
        let (mut layer, mut table) = (self.layer(), BlockTable::default());
        let id = |index: usize| BlockId::new("id", 10 + index as i64).unwrap();
        let shapes: Vec<_> = BuiltInShape::all().skip(1).collect();
        for (index, &shape) in shapes.iter().enumerate() {
            table.define(id(index), Block { shape: ShapeId::BuiltIn(shape), ..Block::default() });
        }
        for column in CellBox::new(IVec3::ZERO, self.cells.max.with_y(0)).cells() {
            let h = hash(column);
            if h.is_multiple_of(rarity) {
                let voxel = PackedVoxel::new(
                    id((h >> 2) as usize % shapes.len()),
                    Transform::from_bits((h >> 12) % 96),
                );
                layer
                    .write(column.with_y(hills_height(column) - 1), Cell::plain(Some(voxel)))
                    .unwrap();
            }
        }
        (layer, Arc::new(table))
    }
}
