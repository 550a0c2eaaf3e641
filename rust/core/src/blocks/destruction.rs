//! What a block does in a blast, and as part of a building.

use super::BlockTable;
use crate::voxel::Cell;

/// The fields of a `VoxelBlock` for explosions and debris.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BlockDestruction {
    /// A blast must be stronger than this. It may be infinite.
    pub resistance: f64,
    /// Mass for each cubic unit.
    pub density: f32,
    /// Whether it holds up what is joined to it.
    pub is_anchor: bool,
}

impl BlockDestruction {
    /// The least and the greatest density.
    pub const DENSITIES: std::ops::RangeInclusive<f64> = 0.001..=1e6;
}

impl Default for BlockDestruction {
    fn default() -> Self {
        Self { resistance: 1.0, density: 1.0, is_anchor: false }
    }
}

/// What a cell does for its neighbours, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    /// It is air.
    None,
    /// It holds nothing, and goes with what holds it.
    Passable,
    /// It holds what it shares a face with, as long as it is held itself.
    Solid,
    /// It needs nothing to hold it.
    Anchor,
}

impl Support {
    /// That of the stronger of the cell's shapes.
    pub fn of(cell: Cell, blocks: &BlockTable) -> Self {
        let of_shapes = cell.shapes().map(|shape| match blocks.block(shape.block()) {
            block if block.destruction.is_anchor => Self::Anchor,
            block if block.collidable => Self::Solid,
            _ => Self::Passable,
        });
        of_shapes.max().unwrap_or(Self::None)
    }
}
