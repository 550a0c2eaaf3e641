//! A grid as a list of records.

use std::collections::HashMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::FormatError;
use super::error::ensure;
use super::record::{self, Decoder, Encoder};
use super::wire::{Reader, Writer};
use crate::voxel::limits::{MAX_COORDINATE, MAX_EDIT_CHUNKS};
use crate::world::Grid;

/// A layer's own cells reach twice as far as world cells, when the layer stands at the limit.
const MAX_RECORD_COORDINATE: i32 = (2 * (MAX_COORDINATE + 1)) >> record::SIZE.shift();

pub(super) fn write(writer: &mut Writer, grid: &Grid) {
    let grid = grid.resized(record::SIZE);
    let mut encoder = Encoder::default();
    let mut uniform = FxHashMap::default();
    for (coords, chunk) in grid.sorted_chunks() {
        writer.vector(coords);
        match chunk.only_cell() {
            Some(cell) => {
                writer.bytes(uniform.entry(cell).or_insert_with(|| encoder.encode(chunk)))
            }
            None => writer.bytes(&encoder.encode(chunk)),
        }
    }
}

/// A part that is absent holds no voxels.
pub(super) fn read(part: Option<Reader<'_>>) -> Result<Grid, FormatError> {
    read_at_most(part, u64::MAX)
}

/// As [`read`], but stops at the first record more than one edit may write.
pub(super) fn read_edit(part: Option<Reader<'_>>) -> Result<Grid, FormatError> {
    read_at_most(part, MAX_EDIT_CHUNKS)
}

fn read_at_most(part: Option<Reader<'_>>, most_records: u64) -> Result<Grid, FormatError> {
    let mut grid = Grid::new(record::SIZE);
    let Some(mut reader) = part else { return Ok(grid) };
    let mut decoder = Decoder::default();
    // Equal records share one chunk.
    let mut known = HashMap::new();
    let mut last = None;
    while !reader.is_empty() {
        if grid.chunks().len() as u64 == most_records {
            return Err(FormatError::TooLarge("it has more chunks than one edit may change"));
        }
        let coords = reader.vector(MAX_RECORD_COORDINATE)?;
        let order = Some([coords.z, coords.y, coords.x]);
        ensure(std::mem::replace(&mut last, order) < order, "its records are out of order")?;
        let bytes = reader.bytes()?;
        if !known.contains_key(bytes) {
            let chunk = decoder.decode(bytes)?;
            ensure(chunk.voxel_count() > 0, "it lists a record of air")?;
            known.insert(bytes, Arc::new(chunk));
        }
        grid.put(coords, known.get(bytes).cloned());
    }
    Ok(grid)
}
