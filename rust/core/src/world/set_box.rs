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

/// It has no early way out, so that the compiler can vectorise it.
fn are_valid(ids: &[i32]) -> bool {
    ids.iter().fold(true, |all, &id| all & (is_block_or_air(id) | (id == KEEP)))
}

fn is_block_or_air(id: i32) -> bool {
    id.cast_unsigned() <= BlockId::MAX
}

/// Collects one chunk's ids into runs.
#[derive(Default)]
struct Runs {
    /// The id and the first linear index of each. What lies past `len` is scratch.
    starts: Vec<(i32, u32)>,
    len: usize,
    last_id: i32,
}

impl Runs {
    /// Appends the cells from the linear index `at`.
    #[inline(always)]
    fn push<const N: usize>(&mut self, ids: &[i32; N], at: usize) {
        // Most only lengthen the run, and this is a few vector comparisons.
        if at > 0 && ids.iter().fold(0, |bits, id| bits | id ^ self.last_id) == 0 {
            return;
        }
        if self.starts.len() < self.len + N {
            self.starts.resize(2 * (self.len + N), (0, 0));
        }
        // Where runs start cannot be predicted, so this writes always and advances sometimes.
        let (room, mut count) = (&mut self.starts[self.len..][..N], 0);
        let mut last_id = if at == 0 { !ids[0] } else { self.last_id };
        for (step, &id) in ids.iter().enumerate() {
            room[count % N] = (id, (at + step) as u32);
            count += usize::from(id != std::mem::replace(&mut last_id, id));
        }
        (self.len, self.last_id) = (self.len + count, last_id);
    }

    /// The chunk, unless some id is [`KEEP`] or wrong. It leaves the runs empty.
    fn finish(&mut self, builder: &mut ChunkBuilder, size: ChunkSize) -> Option<Chunk> {
        let starts = &self.starts[..std::mem::take(&mut self.len)];
        starts.iter().all(|run| is_block_or_air(run.0)).then(|| {
            let ends = starts[1..].iter().map(|run| run.1).chain([size.volume() as u32]);
            for (&(id, start), end) in starts.iter().zip(ends) {
                builder.push(cell_of_id(id), (end - start) as usize);
            }
            builder.finish()
        })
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

    /// Gives each of some `runs` a chunk of `line`, in pieces of `N` cells.
    fn collect_runs<const N: usize>(self, line: CellBox, runs: &mut [Runs]) {
        let side = line.size().y as usize;
        for (row, ids) in self.rows(line).enumerate() {
            let pieces = ids.as_chunks::<N>().0;
            for piece in 0..side / N {
                for (runs, ids) in runs.iter_mut().zip(pieces[piece..].iter().step_by(side / N)) {
                    runs.push(ids, row * side + piece * N);
                }
            }
        }
    }
}

impl Layer {
    /// Writes a block id, or [`KEEP`], to each cell of `region` in the order of its cells.
    pub fn set_box(&mut self, region: CellBox, ids: &[i32]) -> Result<(), InputError> {
        let cells = self.editable_box(region)?;
        if check_array(cells.volume())? != ids.len() {
            return Err(InputError::WrongLength { actual: ids.len(), expected: cells.volume() });
        }
        let (size, ids) = (self.grid().size(), Ids { cells, ids });
        let (whole, mut parts): (Vec<_>, Vec<_>) = size
            .split(cells)
            .map(|(_, part)| part)
            .partition(|part| part.volume() == size.volume() as u64);

        // Whole chunks are checked as they are built, since reading the ids is much of the cost.
        let mut chunks = Vec::with_capacity(whole.len());
        let (mut runs, mut builder) = (Vec::new(), ChunkBuilder::new(size));
        let lines = whole.chunk_by(|a, b| a.min.with_x(0) == b.min.with_x(0));
        for abreast in lines.flat_map(|line| line.chunks(CHUNKS_ABREAST)) {
            runs.resize_with(abreast.len(), Runs::default);
            let line = abreast[0].union(abreast[abreast.len() - 1]);
            match size.side() {
                4 => ids.collect_runs::<4>(line, &mut runs),
                8 => ids.collect_runs::<8>(line, &mut runs),
                _ => ids.collect_runs::<16>(line, &mut runs),
            }
            for (runs, &part) in runs.iter_mut().zip(abreast) {
                match runs.finish(&mut builder, size) {
                    Some(chunk) => chunks.push((part, Arc::new(chunk))),
                    None => parts.push(part),
                }
            }
        }
        if !parts.iter().flat_map(|&part| ids.rows(part)).all(are_valid) {
            // The error names the first wrong one.
            for &id in ids.ids.iter().filter(|&&id| id != KEEP) {
                BlockId::or_air("an element of ids", id.into())?;
            }
        }

        self.load_if_recording(region)?;
        self.note_erased_in(region, |mask| {
            mask.set_box(region, &Vec::from_iter(ids.ids.iter().map(|&id| i32::from(id == 0))))
        })?;
        parts.into_iter().for_each(|part| self.set_part(part, ids));
        for (part, chunk) in chunks {
            self.put_chunk(size.chunk_of(part.min), Some(chunk), part);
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
