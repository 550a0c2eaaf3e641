//! Writing an array of block ids, which is how large worlds arrive.

use std::sync::{Arc, Mutex};

use super::Layer;
use crate::executor::Executor;
use crate::grid::{Chunk, ChunkBuilder, ChunkSize};
use crate::voxel::limits::check_array;
use crate::voxel::{BlockId, Cell, CellBox, InputError, PackedVoxel};

/// This many chunks along X are built together, so that the ids are read in the order of memory.
const CHUNKS_ABREAST: usize = 32;
/// Fewer would take little longer than starting the thread.
const MIN_IDS_PER_THREAD: usize = 1 << 20;

/// In the ids of [`Editable::set_box`](super::Editable::set_box), leaves a cell as it is.
pub const KEEP: i32 = -2;

/// Refuses an array that has not one id for each cell of a box.
pub(crate) fn check_id_count(cells: CellBox, ids: &[i32]) -> Result<(), InputError> {
    let fits = check_array(cells.volume())? == ids.len();
    fits.then_some(())
        .ok_or(InputError::WrongLength { actual: ids.len(), expected: cells.volume() })
}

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

/// A whole chunk's cells, and the chunk unless some id of them is [`KEEP`] or wrong.
type Built = (CellBox, Option<Arc<Chunk>>);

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

    /// Builds the chunks of some lines, each of neighbours along X.
    fn build<'b>(self, lines: impl Iterator<Item = &'b mut [Built]>, size: ChunkSize) {
        let (mut runs, mut builder) = (Vec::new(), ChunkBuilder::new(size));
        for abreast in lines {
            runs.resize_with(abreast.len(), Runs::default);
            let line = abreast[0].0.union(abreast[abreast.len() - 1].0);
            match size.side() {
                4 => self.collect_runs::<4>(line, &mut runs),
                8 => self.collect_runs::<8>(line, &mut runs),
                _ => self.collect_runs::<16>(line, &mut runs),
            }
            for (runs, (_, chunk)) in runs.iter_mut().zip(abreast) {
                *chunk = runs.finish(&mut builder, size).map(Arc::new);
            }
        }
    }

    /// A large array gets threads of its own, since on the workers it would wait behind meshing.
    fn build_all(self, whole: Vec<CellBox>, size: ChunkSize, executor: &Executor) -> Vec<Built> {
        let mut chunks = Vec::from_iter(whole.into_iter().map(|part| (part, None)));
        let lines = chunks.chunk_by_mut(|a, b| a.0.min.with_x(0) == b.0.min.with_x(0));
        let lines = Mutex::new(lines.flat_map(|line| line.chunks_mut(CHUNKS_ABREAST)));
        let work = || self.build(std::iter::from_fn(|| lines.lock().ok()?.next()), size);
        executor.run_on_threads((self.ids.len() / MIN_IDS_PER_THREAD).saturating_sub(1), work);
        chunks
    }
}

/// An array of ids that has been checked, with the chunks that it fills whole already built.
pub(super) struct BoxWrite<'a> {
    ids: Ids<'a>,
    chunks: Vec<Built>,
    /// The parts of chunks that are written cell by cell.
    parts: Vec<CellBox>,
}

impl<'a> BoxWrite<'a> {
    /// `cells` are a layer's own.
    pub fn new(
        cells: CellBox,
        ids: &'a [i32],
        size: ChunkSize,
        executor: &Executor,
    ) -> Result<Self, InputError> {
        check_id_count(cells, ids)?;
        let ids = Ids { cells, ids };
        let (whole, mut parts): (Vec<_>, Vec<_>) = size
            .split(cells)
            .map(|(_, part)| part)
            .partition(|part| part.volume() == size.volume() as u64);

        // Whole chunks are checked as they are built, since reading the ids is much of the cost.
        let mut chunks = ids.build_all(whole, size, executor);
        parts.extend(chunks.extract_if(.., |(_, chunk)| chunk.is_none()).map(|(part, _)| part));
        if !parts.iter().flat_map(|&part| ids.rows(part)).all(are_valid) {
            // The error names the first wrong one.
            for &id in ids.ids.iter().filter(|&&id| id != KEEP) {
                BlockId::or_air("an element of ids other than KEEP", id.into())?;
            }
        }
        Ok(Self { ids, chunks, parts })
    }

    pub fn apply(self, layer: &mut Layer) {
        let size = layer.grid().size();
        for part in self.parts {
            layer.edit_chunk(part, |chunk| {
                let mut changed = false;
                for (row, ids) in part.rows().zip(self.ids.rows(part)) {
                    let mut start = size.index_of(row);
                    for run in ids.chunk_by(|a, b| a == b) {
                        let cells = start..start + run.len();
                        changed |= run[0] != KEEP && chunk.fill(cells, cell_of_id(run[0]));
                        start += run.len();
                    }
                }
                changed
            });
        }
        for (part, chunk) in self.chunks {
            layer.put_chunk(size.chunk_of(part.min), chunk, part);
        }
    }
}
