//! A job's copy of its section's words, with one cell of its neighbours all around.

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
    slots: Vec<(Word, Content)>,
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
    #[inline(always)]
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

/// A slot of a chunk's table that no copied cell has used yet.
const UNMET: (Word, Content) = (Word::EMPTY, Content(u32::MAX));

/// What a slot becomes. Slots are looked up only when met, so that a ramp elsewhere in a
/// neighbouring chunk costs this section nothing.
#[inline(always)]
fn meet(
    slots: &mut [(Word, Content)],
    contents: &mut Contents,
    slot: usize,
    chunk: &Chunk,
    blocks: &BlockTable,
) -> (Word, Content) {
    if slots[slot].1 == UNMET.1 {
        slots[slot] = contents.of_cell(chunk.table()[slot].0, blocks);
    }
    slots[slot]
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
        self.slots.resize(chunk.table().len(), UNMET);
        // A layer on the sections' grid has only these two lengths, and loops of them unroll.
        match (part.compositing, part.cells.size().x as usize) {
            (None, 1) => self.unpack(chunk, part, 1),
            (None, SIDE) => self.unpack(chunk, part, SIDE),
            (None, len) => self.unpack(chunk, part, len),
            (Some(_), len) => part.for_each_row(|from, to| {
                for step in 0..len {
                    let slot = chunk.indices().get(from + step);
                    let entry = meet(&mut self.slots, &mut self.contents, slot, chunk, part.blocks);
                    self.put(to + step, entry, part.compositing);
                }
            }),
        }
    }

    /// Copies rows of `len` cells to where there is only air.
    #[inline(always)]
    fn unpack(&mut self, chunk: &Chunk, part: &Part<'_>, len: usize) {
        let Self { words, cells, contents, slots } = self;
        let (slots, indices) = (&mut slots[..], chunk.indices());
        let width = indices.width();
        let mask = (1 << width) - 1;
        part.for_each_row(
            #[inline(always)]
            |from, to| {
                let (words, cells) = (&mut words[to..to + len], &mut cells[to..to + len]);
                let mut entry = |slot| meet(slots, contents, slot, chunk, part.blocks);
                match indices.run(from, len) {
                    Some(run) if indices.is_uniform(run, len) => {
                        let (word, content) = entry((run & mask) as usize);
                        words.fill(word);
                        cells.fill(content);
                    }
                    Some(mut run) => {
                        for step in 0..len {
                            (words[step], cells[step]) = entry((run & mask) as usize);
                            run >>= width;
                        }
                    }
                    None => {
                        for step in 0..len {
                            (words[step], cells[step]) = entry(indices.get(from + step));
                        }
                    }
                }
            },
        );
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
                    self.put(to, (word, content), part.compositing);
                }
            }
        });
    }

    /// Lays a layer's cell over what the lower layers left.
    #[inline]
    fn put(
        &mut self,
        index: usize,
        (word, content): (Word, Content),
        compositing: Option<Compositing>,
    ) {
        if word.is_filled() {
            let lower = self.cells[index];
            let hides = compositing == Some(Compositing::Replace) || content.has(Content::OPAQUE);
            self.words[index] = word;
            self.cells[index] = match hides || lower == Content::AIR {
                true => content,
                false => self.contents.stacked(content, lower),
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
