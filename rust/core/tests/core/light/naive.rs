//! The rule of light, cell by cell, over a whole box.

use std::sync::{Arc, LazyLock};

use voxel_arena_core::blocks::{AlphaMode, Block, BlockLight, BlockTable, BuiltInShape, ShapeId};
use voxel_arena_core::glam::{IVec3, Vec3};
use voxel_arena_core::voxel::{Cell, CellBox};

use crate::support::regions::Region;
use crate::support::{SIDES, id};

pub const STONE: u32 = 1;
pub const GLASS: u32 = 2;
pub const SLAB: u32 = 4;
pub const LAMP: u32 = 7;
pub const RED_TORCH: u32 = 8;

/// By id from 1: the shape, whether it is opaque, the light that it gives, and what it absorbs.
pub const KINDS: [(&str, bool, [u8; 3], Option<u8>); 12] = [
    ("cube", true, [0; 3], None),
    ("cube", false, [0; 3], None),
    ("cube", false, [0; 3], Some(2)),
    ("slab_bottom", true, [0; 3], None),
    ("stair", true, [0; 3], None),
    ("ramp", true, [0; 3], None),
    ("cube", true, [15; 3], None),
    ("pole", false, [15, 5, 0], None),
    ("slab_bottom", true, [3, 9, 15], None),
    ("cube", true, [0; 3], Some(0)),
    ("slab_top", false, [0; 3], Some(5)),
    ("cube", false, [0, 15, 0], Some(1)),
];

pub fn blocks() -> Arc<BlockTable> {
    let mut table = BlockTable::default();
    for (block, (shape, is_opaque, levels, absorption)) in (1..).zip(KINDS) {
        let emission = if levels == [0; 3] { 0 } else { 15 };
        let light = BlockLight { emission, color: levels.map(|l| f32::from(l) / 15.0), absorption };
        let alpha_mode = if is_opaque { AlphaMode::Opaque } else { AlphaMode::Blend };
        let shape = ShapeId::BuiltIn(BuiltInShape::named(shape).unwrap());
        table.define(id(block), Block { shape, alpha_mode, light, ..Block::default() });
    }
    Arc::new(table)
}

#[derive(Clone, Copy, Default)]
struct Effect {
    absorption: u8,
    levels: [u8; 3],
    /// By side, which of 64 points on it are covered.
    sides: [u64; 6],
}

/// By block and transform.
static EFFECTS: LazyLock<Vec<Vec<Effect>>> = LazyLock::new(|| {
    let effect = |(shape, is_opaque, levels, absorption): (_, _, _, Option<u8>), code| {
        let (region, is_cube) = (Region::new(shape, code, |_| false), shape == "cube");
        let covers = |side: usize, point: usize| {
            let (axis, mut at) = (side / 2, Vec3::ZERO);
            at[axis] = [0.9999, 0.0001][side % 2];
            at[(axis + 1) % 3] = ((point % 8) as f32 + 0.3) / 8.0;
            at[(axis + 2) % 3] = ((point / 8) as f32 + 0.6) / 8.0;
            u64::from(is_opaque && !is_cube && region.holds(at)) << point
        };
        let sides = std::array::from_fn(|side| (0..64).map(|point| covers(side, point)).sum());
        let absorption = absorption.unwrap_or(if is_opaque && is_cube { 15 } else { 0 });
        Effect { absorption, levels, sides }
    };
    KINDS.map(|kind| (0..96).map(|code| effect(kind, code)).collect()).into()
});

/// `shown` has what the layers show in one cell, from the top.
fn effect_of(shown: &[Cell]) -> Effect {
    let voxels = || shown.iter().flat_map(|cell| cell.shapes());
    let kind = |block: u32| KINDS[block as usize - 1];
    let filler = voxels().find(|voxel| matches!(kind(voxel.block().get()), ("cube", true, ..)));
    voxels().filter(|&voxel| filler.is_none_or(|f| f == voxel)).fold(
        Effect::default(),
        |all, voxel| {
            let own =
                EFFECTS[voxel.block().get() as usize - 1][usize::from(voxel.transform().code())];
            Effect {
                absorption: all.absorption.max(own.absorption),
                levels: std::array::from_fn(|i| all.levels[i].max(own.levels[i])),
                sides: std::array::from_fn(|i| all.sides[i] | own.sides[i]),
            }
        },
    )
}

/// The sky, red, green and blue in each cell of `wanted`. Nothing is above `top`.
pub fn flood(wanted: CellBox, top: i32, shown: impl Fn(IVec3) -> Vec<Cell>) -> Vec<[u8; 4]> {
    let cells = wanted.grown(15);
    let effects = Vec::from_iter(cells.cells().map(|at| effect_of(&shown(at))));
    let mut light = vec![[0; 4]; effects.len()];
    let mut queue = std::collections::VecDeque::new();
    for column in (CellBox { max: cells.max.with_y(cells.min.y), ..cells }).cells() {
        let mut above = Effect::default();
        for at in (cells.min.y..=top.max(cells.max.y)).rev().map(|y| column.with_y(y)) {
            let index = cells.contains(at).then(|| cells.index_of(at));
            let own = index.map_or_else(|| effect_of(&shown(at)), |index| effects[index]);
            if own.absorption > 0 || above.sides[3] | own.sides[2] == u64::MAX {
                break;
            }
            index.inspect(|&index| light[index][0] = 15);
            above = own;
        }
    }
    for (index, at) in cells.cells().enumerate() {
        light[index][1..].copy_from_slice(&effects[index].levels);
        queue.extend((light[index] != [0; 4]).then_some(at));
    }
    while let Some(at) = queue.pop_front() {
        let (own, levels) = (effects[cells.index_of(at)], light[cells.index_of(at)]);
        for (side, next) in SIDES.map(|step| at + step).into_iter().enumerate() {
            let Some(index) = cells.contains(next).then(|| cells.index_of(next)) else { continue };
            let (other, old) = (&effects[index], light[index]);
            let emitted = [0, own.levels[0], own.levels[1], own.levels[2]];
            let leaving = match other.sides[side ^ 1] {
                u64::MAX => continue,
                covered if covered | own.sides[side] == u64::MAX => emitted,
                _ => levels,
            };
            let arriving = |i: usize| leaving[i].saturating_sub(1 + other.absorption);
            light[index] = std::array::from_fn(|i| old[i].max(arriving(i)));
            queue.extend((light[index] != old).then_some(next));
        }
    }
    wanted.cells().map(|at| light[cells.index_of(at)]).collect()
}
