//! Chunks from the arrays that scripted sources return.

use std::sync::Arc;

use super::SIZE;
use crate::grid::{Chunk, ChunkBuilder};
use crate::layer::KEEP;
use crate::voxel::{BlockId, Cell, InputError};

/// Why an array is no chunk.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum IdsError {
    #[error("the array has {0} elements, but must have 0, 1 or {volume}", volume = SIZE.volume())]
    WrongLength(usize),
    #[error(transparent)]
    BadId(#[from] InputError),
}

/// From an id for each cell, one for all, or none for air. [`KEEP`] has only air to keep.
pub fn chunk_from_ids(ids: &[i32]) -> Result<Option<Arc<Chunk>>, IdsError> {
    let cells_each = match ids.len() {
        0 => return Ok(None),
        1 => SIZE.volume(),
        length if length == SIZE.volume() => 1,
        length => return Err(IdsError::WrongLength(length)),
    };
    let mut builder = ChunkBuilder::new(SIZE);
    for run in ids.chunk_by(|a, b| a == b) {
        let id = if run[0] == KEEP { 0 } else { run[0] };
        let block = BlockId::or_air("a block id", id.into())?;
        builder.push(Cell::of_block(block), run.len() * cells_each);
    }
    let chunk = builder.finish();
    Ok((chunk.voxel_count() > 0).then(|| Arc::new(chunk)))
}
