//! Layer data with no erased cells, as a finite layer has.

use voxel_arena_core::formats::{FormatError, layer};
use voxel_arena_core::grid::Grid;

pub fn encode(grid: &Grid) -> Vec<u8> {
    layer::encode(&grid.clone().into())
}

pub fn decode(bytes: &[u8]) -> Result<Grid, FormatError> {
    layer::decode(bytes)
        .inspect(|edits| assert!(edits.erased.is_empty()))
        .map(|edits| edits.written)
}
