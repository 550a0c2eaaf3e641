//! A grid as a list of records.

use std::collections::HashMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::FormatError;
use super::error::ensure;
use super::record::{self, Decoder, Encoder};
use super::wire::{Reader, Writer};
use crate::grid::Grid;
use crate::voxel::limits::{MAX_COORDINATE, MAX_EDIT_CHUNKS};

/// A layer's own cells reach twice as far as world cells, when the layer stands at the limit.
pub(super) const MAX_RECORD_COORDINATE: i32 = (2 * (MAX_COORDINATE + 1)) >> record::SIZE.shift();

pub(super) fn write(writer: &mut Writer, grid: &Grid) {
    if grid.is_empty() {
        return;
    }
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

/// The memory that the voxels of one save, patch or pattern may take.
pub(super) struct Allowance(usize);

impl Default for Allowance {
    fn default() -> Self {
        Self(2 << 30)
    }
}

impl Allowance {
    /// For a project's own scenes, which must open whatever their size.
    pub const UNLIMITED: Self = Self(usize::MAX);
    /// What a record takes besides its chunk.
    const RECORD_BYTES: usize = 64;

    fn spend(&mut self, bytes: usize) -> Result<(), FormatError> {
        self.0 =
            self.0.checked_sub(bytes).ok_or(FormatError::TooLarge("its voxels take over 2 GiB"))?;
        Ok(())
    }

    /// Spends at least what reading `grid` back would.
    pub fn spend_on(&mut self, grid: &Grid) -> Result<(), FormatError> {
        self.spend(grid.bytes() + grid.chunks().len() * Self::RECORD_BYTES)
    }
}

/// A part that is absent holds no voxels.
pub(super) fn read(
    part: Option<Reader<'_>>,
    allowance: &mut Allowance,
) -> Result<Grid, FormatError> {
    read_at_most(part, u64::MAX, allowance)
}

/// As [`read`], but stops at the first record more than one edit may write.
pub(super) fn read_edit(
    part: Option<Reader<'_>>,
    allowance: &mut Allowance,
) -> Result<Grid, FormatError> {
    read_at_most(part, MAX_EDIT_CHUNKS, allowance)
}

fn read_at_most(
    part: Option<Reader<'_>>,
    most_records: u64,
    allowance: &mut Allowance,
) -> Result<Grid, FormatError> {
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
        allowance.spend(Allowance::RECORD_BYTES)?;
        if !known.contains_key(bytes) {
            let chunk = decoder.decode(bytes)?;
            ensure(chunk.voxel_count() > 0, "it lists a record of air")?;
            allowance.spend(chunk.bytes())?;
            known.insert(bytes, Arc::new(chunk));
        }
        grid.put(coords, known.get(bytes).cloned());
    }
    Ok(grid)
}

#[cfg(test)]
mod tests {
    use glam::IVec3;

    use super::*;
    use crate::voxel::{BlockId, Cell};

    #[test]
    fn reading_stops_at_the_allowance_and_writing_foresees_it() {
        let mut grid = Grid::default();
        for step in 0..100 {
            grid.set(
                IVec3::splat(17 * step),
                Cell::of_block(BlockId::new("", 1 + i64::from(step)).ok()),
                None,
            );
        }
        let mut bytes = Writer::default();
        write(&mut bytes, &grid);
        let mut foreseen = Allowance::UNLIMITED;
        foreseen.spend_on(&grid).unwrap();
        let enough = usize::MAX - foreseen.0;

        let read_within = |limit| read(Some(Reader(&bytes.0)), &mut Allowance(limit));
        assert_eq!(read_within(enough), Ok(grid));
        assert!(matches!(read_within(enough / 2), Err(FormatError::TooLarge(_))));
    }
}
