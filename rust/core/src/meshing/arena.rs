use std::ops::Range;

use bitvec::vec::BitVec;

use crate::blocks::BlockTable;
use crate::grid::{Chunk, ChunkBuilder, ChunkSize, Indices};
use crate::voxel::{Attributes, Cell, PackedVoxel, Word};

/// A chunk as a flat array of one word a cell, which is what commands change.
///
/// The words hold their blocks' tiles, so an arena is valid for one block table only.
#[derive(Debug)]
pub struct Arena {
    size: ChunkSize,
    words: Vec<Word>,
    /// What the word has no room for: the cell's voxel and its partner,
    shapes: Vec<[Option<PackedVoxel>; 2]>,
    /// and whether its tile was painted or is the block's.
    painted: BitVec,
    /// Whether any ever was. Reading the bits takes longer than all else.
    has_painted: bool,
}

/// The entry of `table` for each index. An edit waits for this, so equal runs are written at once.
fn expand<T: Copy>(indices: &Indices, len: usize, table: &[T]) -> Vec<T> {
    const RUN: usize = 8;
    let run = |start| match indices.uniform_run(start, RUN) {
        Some(slot) => [table[slot]; RUN],
        None => std::array::from_fn(|offset| table[indices.get(start + offset)]),
    };
    Vec::from_iter((0..len / RUN).map(|number| run(number * RUN))).into_flattened()
}

impl Arena {
    /// Expands `chunk`.
    pub fn new(chunk: &Chunk, blocks: &BlockTable) -> Self {
        let cells = || chunk.table().iter().map(|slot| slot.0);
        let words: Vec<Word> = cells().map(|cell| blocks.word(cell)).collect();
        let shapes: Vec<_> = cells().map(|cell| [cell.first(), cell.partner()]).collect();
        let volume = chunk.size().volume();
        let has_painted = cells().any(|cell| cell.attributes().tile().is_some());
        let painted = match has_painted {
            true => {
                (0..volume).map(|index| chunk.get(index).attributes().tile().is_some()).collect()
            }
            false => BitVec::repeat(false, volume),
        };
        Self {
            size: chunk.size(),
            words: expand(chunk.indices(), volume, &words),
            shapes: expand(chunk.indices(), volume, &shapes),
            painted,
            has_painted,
        }
    }

    /// The memory that an arena of `size` takes.
    pub fn bytes(size: ChunkSize) -> usize {
        size.volume() * size_of::<(Word, [Option<PackedVoxel>; 2])>() + size.volume() / 8
    }

    /// Its side.
    pub fn size(&self) -> ChunkSize {
        self.size
    }

    /// The word at a linear index. Visible faces are found later, in a job's own copy.
    pub fn word(&self, index: usize) -> Word {
        self.words[index]
    }

    /// The cell at a linear index.
    pub fn get(&self, index: usize) -> Cell {
        let attributes = Attributes::from_word(self.words[index], self.painted[index]);
        Cell::new(self.shapes[index], attributes)
    }

    /// Visits each run of equal cells within some linear indices, of which there must be one.
    #[inline(always)]
    pub(super) fn for_each_run(&self, indices: Range<usize>, mut visit: impl FnMut(Range<usize>)) {
        let (words, shapes) = (&self.words[indices.clone()], &self.shapes[indices.clone()]);
        let (mut start, mut last) = (indices.start, (words[0], shapes[0]));
        for ((index, &word), &shapes) in indices.clone().zip(words).zip(shapes) {
            if std::mem::replace(&mut last, (word, shapes)) != (word, shapes)
                || self.has_painted && self.painted[index] != self.painted[start]
            {
                visit(std::mem::replace(&mut start, index)..index);
            }
        }
        visit(start..indices.end);
    }

    /// Replaces the cell at a linear index.
    pub fn set(&mut self, index: usize, cell: Cell, blocks: &BlockTable) {
        self.words[index] = blocks.word(cell);
        self.shapes[index] = [cell.first(), cell.partner()];
        self.painted.set(index, cell.attributes().tile().is_some());
        self.has_painted |= self.painted[index];
    }

    /// The same cells as a packed chunk.
    pub fn pack(&self) -> Chunk {
        let mut builder = ChunkBuilder::new(self.size);
        self.for_each_run(0..self.words.len(), |run| builder.push(self.get(run.start), run.len()));
        builder.finish()
    }
}
