//! A job's copy of its section's words, with one cell of its neighbours all around.

use std::ops::Range;

use glam::IVec3;

use super::contents::{Content, Contents, Piece};
use super::section::SIDE;
use super::{Arena, CellSource, ChunkRef};
use crate::blocks::BlockTable;
use crate::voxel::{Cell, CellBox, Word};
use crate::world::{Chunk, ChunkSize, Compositing};

pub(super) const PADDED: usize = SIDE + 2;
/// From one cell to the next along each axis.
pub(super) const STRIDES: [usize; 3] = [1, PADDED, PADDED * PADDED];
const VOLUME: usize = PADDED * PADDED * PADDED;

/// Where a cell of the section, from -1 to `SIDE` on each axis, lies in the arrays.
#[inline]
pub(super) fn index_of(cell: IVec3) -> usize {
    let at = (cell + 1).as_usizevec3();
    at.x + at.y * STRIDES[1] + at.z * STRIDES[2]
}

/// All visible layers, composited.
#[derive(Debug)]
pub(super) struct Padded {
    pub words: Box<[Word; VOLUME]>,
    pub cells: Box<[Content; VOLUME]>,
    pub contents: Contents,
    /// What each slot of the current chunk's table becomes, once it has been met.
    slots: Vec<Option<(Word, Content)>>,
}

impl Default for Padded {
    fn default() -> Self {
        Self {
            words: Box::new([Word::EMPTY; VOLUME]),
            cells: Box::new([Content::AIR; VOLUME]),
            contents: Contents::default(),
            slots: Vec::new(),
        }
    }
}

/// One chunk's share of a gather.
struct Part<'a> {
    size: ChunkSize,
    /// In the layer's own cells.
    cells: CellBox,
    /// From those to the section's cells.
    shift: IVec3,
    /// None while there is nothing below to hide or to show.
    compositing: Option<Compositing>,
    blocks: &'a BlockTable,
}

impl Part<'_> {
    /// Calls `visit` with the start of each row in the chunk, and in the padded arrays.
    #[inline]
    fn for_each_row(&self, mut visit: impl FnMut(usize, usize)) {
        let (extent, side) = (self.cells.size().as_usizevec3(), self.size.side() as usize);
        let (from, to) =
            (self.size.index_of(self.cells.min), index_of(self.cells.min + self.shift));
        for z in 0..extent.z {
            for y in 0..extent.y {
                visit(from + (y + z * side) * side, to + y * STRIDES[1] + z * STRIDES[2]);
            }
        }
    }
}

impl Padded {
    /// Copies the world cells `wanted`, which lie within one cell of the section at `origin`.
    /// All others are air.
    pub fn gather(
        &mut self,
        layers: &[impl CellSource],
        blocks: &BlockTable,
        origin: IVec3,
        wanted: CellBox,
    ) {
        self.words.fill(Word::EMPTY);
        self.cells.fill(Content::AIR);
        self.contents.clear();
        for layer in layers.iter().filter(|layer| layer.placement().visible) {
            let (size, placement) = (layer.chunk_size(), layer.placement());
            let compositing = (self.contents.len() > 1).then_some(placement.compositing);
            for (coords, cells) in size.split(wanted.translated(-placement.position)) {
                let part =
                    Part { size, cells, shift: placement.position - origin, compositing, blocks };
                match layer.chunk(coords) {
                    Some(ChunkRef::Packed(chunk)) => self.copy_packed(chunk, &part),
                    Some(ChunkRef::Expanded(arena)) => self.copy_arena(arena, &part),
                    None => {}
                }
            }
        }
    }

    fn copy_packed(&mut self, chunk: &Chunk, part: &Part<'_>) {
        self.slots.clear();
        self.slots.resize(chunk.table().len(), None);
        let (indices, len) = (chunk.indices(), part.cells.size().x as usize);
        let mut copy = |slot: usize, targets: Range<usize>| {
            let cell = || self.contents.of_cell(chunk.table()[slot].0, part.blocks);
            let entry = *self.slots[slot].get_or_insert_with(cell);
            self.put(targets, entry, part.compositing);
        };
        part.for_each_row(|from, to| match indices.uniform_run(from, len) {
            Some(slot) => copy(slot, to..to + len),
            None => {
                (0..len).for_each(|step| copy(indices.get(from + step), to + step..to + step + 1))
            }
        });
    }

    fn copy_arena(&mut self, arena: &Arena, part: &Part<'_>) {
        let mut last: Option<(usize, Content)> = None;
        part.for_each_row(|from, to| {
            for (from, to) in (from..).zip(to..to + part.cells.size().x as usize) {
                let word = arena.word(from);
                if word.is_filled() {
                    last = last.filter(|&(index, _)| arena.same(index, from));
                    let cell = || (from, self.contents.of_cell(arena.get(from), part.blocks).1);
                    let (_, content) = *last.get_or_insert_with(cell);
                    self.put(to..to + 1, (word, content), part.compositing);
                }
            }
        });
    }

    #[inline(always)]
    fn put(
        &mut self,
        targets: Range<usize>,
        (word, content): (Word, Content),
        compositing: Option<Compositing>,
    ) {
        if compositing.is_none()
            || word.is_filled()
                && (compositing == Some(Compositing::Replace) || content.has(Content::OPAQUE))
        {
            self.words[targets.clone()].fill(word);
            self.cells[targets].fill(content);
        } else if word.is_filled() {
            self.put_over(targets, word, content);
        }
    }

    fn put_over(&mut self, targets: Range<usize>, word: Word, content: Content) {
        for index in targets {
            self.words[index] = word;
            self.cells[index] = match self.cells[index] {
                Content::AIR => content,
                lower => self.contents.stacked(content, lower),
            };
        }
    }

    /// The content of a cell of the section; air beyond the padding.
    #[inline]
    pub fn content(&self, cell: IVec3) -> Content {
        let is_held = (cell + 1).as_uvec3().max_element() < PADDED as u32;
        if is_held { self.cells[index_of(cell)] } else { Content::AIR }
    }

    pub fn pieces(&self, cell: IVec3) -> &[Piece] {
        self.contents.pieces(self.content(cell))
    }
}

/// Whether the chunks' tables alone show that the world cells `section` have no surface: they
/// are all air, or they and their surroundings are all usual voxels.
pub(super) fn is_featureless(
    layers: &[impl CellSource],
    blocks: &BlockTable,
    section: CellBox,
) -> bool {
    fn chunks(
        layer: &impl CellSource,
        cells: CellBox,
    ) -> impl Iterator<Item = Option<ChunkRef<'_>>> {
        let range =
            cells.translated(-layer.placement().position).coarsened(layer.chunk_size().shift());
        range.cells().map(|coords| layer.chunk(coords))
    }
    let is_usual = |cell: Cell| {
        let block = cell.block().map(|id| blocks.block(id));
        cell.partner().is_none() && block.is_some_and(|b| b.is_opaque_cube() && b.collidable)
    };
    let is_rock = |chunk: Option<ChunkRef<'_>>| matches!(chunk, Some(ChunkRef::Packed(c)) if c.is_full() && c.distinct_cells().all(|s| is_usual(s.0)));
    let visible = || layers.iter().rev().filter(|layer| layer.placement().visible);
    let around = section.grown(1);
    visible().all(|layer| chunks(layer, section).all(|chunk| chunk.is_none()))
        || visible()
            .find(|layer| chunks(*layer, around).any(|chunk| chunk.is_some()))
            .is_some_and(|top| chunks(top, around).all(is_rock))
}
