//! What scripts' arguments mean to a cell, for a layer and for a source's chunk.

use voxel_arena_core::voxel::{Attributes, BlockId, Cell, InputError, PackedVoxel, Transform};

#[inline]
pub fn voxel_or_air(block_id: i64, transform: i64) -> Result<Option<PackedVoxel>, InputError> {
    let (block, transform) =
        (BlockId::or_air("block_id", block_id)?, Transform::new("transform", transform)?);
    Ok(block.map(|block| PackedVoxel::new(block, transform)))
}

pub fn block_or_air(block_id: i64) -> Result<Cell, InputError> {
    BlockId::or_air("block_id", block_id).map(Cell::of_block)
}

pub fn attribute<T>(with: fn(Attributes, T) -> Attributes) -> impl FnOnce(Cell, T) -> Cell {
    move |cell, value| cell.with_attributes(with(cell.attributes(), value))
}

pub fn merged(old: Cell, voxel: Option<PackedVoxel>) -> Cell {
    voxel.map_or(Cell::AIR, |voxel| old.merged_with(voxel))
}

pub fn unmerged(old: Cell, voxel: Option<PackedVoxel>) -> Cell {
    voxel.map_or(old, |voxel| old.without(voxel))
}
