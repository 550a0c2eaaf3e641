//! Writing an array of block ids, which is how large worlds arrive.

use std::sync::Arc;

use super::{Chunk, ChunkBuilder, ChunkSize, Layer};
use crate::voxel::limits::check_array;
use crate::voxel::{BlockId, Cell, CellBox, InputError, PackedVoxel};

/// This many chunks along X are built together, so that the ids are read in the order of memory.
const CHUNKS_ABREAST: usize = 32;

/// In the ids of [`Layer::set_box`], leaves a cell as it is.
pub const KEEP: i32 = -2;

fn cell_of_id(id: i32) -> Cell {
    Cell::plain(PackedVoxel::from_bits(id.cast_unsigned() << 8))
}

/// Checks the ids of [`Layer::set_box`], and says whether any is [`KEEP`].
fn check_ids(ids: &[i32]) -> Result<bool, InputError> {
    // One pass that the compiler can vectorise settles the usual case.
    if ids.iter().fold(0, |bits, id| bits | id.cast_unsigned()) <= BlockId::MAX {
        return Ok(false);
    }
    for &id in ids.iter().filter(|&&id| id != KEEP) {
        BlockId::or_air("an element of ids", id.into())?;
    }
    Ok(true)
}

/// Collects one chunk's ids into runs.
struct Runs {
    builder: ChunkBuilder,
    id: i32,
    count: usize,
}

impl Runs {
    fn new(size: ChunkSize) -> Self {
        Self { builder: ChunkBuilder::new(size), id: 0, count: 0 }
    }

    #[inline]
    fn push_row(&mut self, row: &[i32]) {
        for quad in row.as_chunks::<4>().0 {
            // Most only lengthen the run, and this is one vector comparison.
            if *quad == [self.id; 4] {
                self.count += 4;
                continue;
            }
            for &id in quad {
                if id != self.id {
                    self.end_run();
                    self.id = id;
                }
                self.count += 1;
            }
        }
    }

    #[inline]
    fn end_run(&mut self) {
        self.builder.push(cell_of_id(self.id), std::mem::take(&mut self.count));
    }

    fn finish(&mut self) -> Chunk {
        self.end_run();
        self.builder.finish()
    }
}

/// The ids of a box in a layer's own cells.
#[derive(Clone, Copy)]
struct Ids<'a> {
    cells: CellBox,
    ids: &'a [i32],
}

impl<'a> Ids<'a> {
    /// The rows of a box within this one.
    fn rows(self, part: CellBox) -> impl Iterator<Item = &'a [i32]> {
        part.rows().map(move |row| &self.ids[self.cells.index_of(row)..][..part.size().x as usize])
    }
}

impl Layer {
    /// Writes a block id, or [`KEEP`], to each cell of `region` in the order of its cells.
    pub fn set_box(&mut self, region: CellBox, ids: &[i32]) -> Result<(), InputError> {
        let cells = self.editable_box(region)?;
        if check_array(cells.volume())? != ids.len() {
            return Err(InputError::WrongLength { actual: ids.len(), expected: cells.volume() });
        }
        let keeps_some = check_ids(ids)?;
        self.load_if_recording(region)?;
        self.note_erased_in(region, |mask| {
            mask.set_box(region, &Vec::from_iter(ids.iter().map(|&id| i32::from(id == 0))))
        })?;
        let (size, ids) = (self.grid().size(), Ids { cells, ids });
        let mut whole = Vec::new();
        for (coords, part) in size.split(cells) {
            match !keeps_some && part == size.cells_of(coords) {
                true => whole.push(part),
                false => self.set_part(part, ids),
            }
        }
        let mut runs = Vec::new();
        let lines = whole.chunk_by(|a, b| a.min.with_x(0) == b.min.with_x(0));
        for abreast in lines.flat_map(|line| line.chunks(CHUNKS_ABREAST)) {
            runs.resize_with(abreast.len(), || Runs::new(size));
            for row in ids.rows(abreast[0].union(abreast[abreast.len() - 1])) {
                let pieces = row.chunks_exact(size.side() as usize);
                runs.iter_mut().zip(pieces).for_each(|(runs, piece)| runs.push_row(piece));
            }
            for (runs, &part) in runs.iter_mut().zip(abreast) {
                self.put_chunk(size.chunk_of(part.min), Some(Arc::new(runs.finish())), part);
            }
        }
        Ok(())
    }

    /// Writes a part of one chunk.
    fn set_part(&mut self, part: CellBox, ids: Ids<'_>) {
        let size = self.grid().size();
        self.edit_chunk(part, |chunk| {
            let mut changed = false;
            for (row, ids) in part.rows().zip(ids.rows(part)) {
                let mut start = size.index_of(row);
                for run in ids.chunk_by(|a, b| a == b) {
                    changed |=
                        run[0] != KEEP && chunk.fill(start..start + run.len(), cell_of_id(run[0]));
                    start += run.len();
                }
            }
            changed
        });
    }
}
