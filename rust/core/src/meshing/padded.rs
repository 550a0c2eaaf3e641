//! A job's copy of its section's words, with one cell of its neighbours all around.
//!
//! Like a chunk, it keeps each distinct word once, so that a cell is one number to copy and compare.

use glam::IVec3;

use super::contents::{Content, Contents, Piece};
use super::section::SIDE;
use super::{Arena, CellSource, ChunkRef};
use crate::blocks::BlockTable;
use crate::grid::{Chunk, ChunkSize};
use crate::layer::Compositing;
use crate::voxel::{CellBox, Word};

pub(super) const PADDED: usize = SIDE + 2;
/// From one cell to the next along each axis.
pub(super) const STRIDES: [usize; 3] = [1, PADDED, PADDED * PADDED];
const VOLUME: usize = PADDED * PADDED * PADDED;

/// Where a cell of the section, from -1 to `SIDE` on each axis, lies in the arrays.
#[inline]
pub(crate) fn index_of(cell: IVec3) -> usize {
    let at = (cell + 1).as_usizevec3();
    at.x + at.y * STRIDES[1] + at.z * STRIDES[2]
}

/// All visible layers, composited.
#[derive(Debug)]
pub(crate) struct Padded {
    pub cells: Box<[Content; VOLUME]>,
    pub contents: Contents,
    /// The world cell of the section's lowest one.
    pub origin: IVec3,
    /// What each slot of the current chunk's table becomes, once it has been looked up.
    slots: Vec<Content>,
}

impl Default for Padded {
    fn default() -> Self {
        Self {
            cells: Box::new([Content::AIR; VOLUME]),
            contents: Contents::default(),
            origin: IVec3::ZERO,
            slots: Vec::new(),
        }
    }
}

/// The part of one chunk that is copied.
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
            let (mut from, mut to) = (from + z * side * side, to + z * STRIDES[2]);
            for _ in 0..extent.y {
                visit(from, to);
                (from, to) = (from + side, to + STRIDES[1]);
            }
        }
    }
}

/// Fewer cells than this are not worth looking up a whole table for.
const FEW_CELLS: u64 = 32;

/// A slot of a chunk's table that no copied cell has used yet.
const UNRESOLVED: Content = Content(u32::MAX);

/// What a slot becomes. Slots are looked up only when used, so that a large table in a
/// neighbouring chunk costs this section little.
#[inline(always)]
fn resolve(
    slots: &mut [Content],
    contents: &mut Contents,
    slot: usize,
    chunk: &Chunk,
    blocks: &BlockTable,
) -> Content {
    if slots[slot] == UNRESOLVED {
        slots[slot] = contents.of_cell(chunk.table()[slot].0, blocks);
    }
    slots[slot]
}

/// Lays a layer's `content` over what the lower layers left in `cells`.
#[inline(always)]
fn overlay(
    cells: &mut [Content],
    content: Content,
    compositing: Option<Compositing>,
    contents: &mut Contents,
) {
    match compositing {
        Some(_) if content == Content::AIR => {}
        Some(Compositing::Composite) if !content.has(Content::OPAQUE) => {
            for lower in cells {
                *lower = if *lower == Content::AIR {
                    content
                } else {
                    contents.stacked(content, *lower)
                };
            }
        }
        _ => cells.fill(content),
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
        self.cells.fill(Content::AIR);
        self.contents.clear();
        self.origin = origin;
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
        if part.compositing.is_none() && part.cells.volume() >= FEW_CELLS {
            match chunk.indices().width() {
                0 => return self.copy_narrow::<0>(chunk, part),
                1 => return self.copy_narrow::<1>(chunk, part),
                2 => return self.copy_narrow::<2>(chunk, part),
                4 => return self.copy_narrow::<4>(chunk, part),
                _ => {}
            }
        }
        self.slots.clear();
        self.slots.resize(chunk.table().len(), UNRESOLVED);
        // A layer on the sections' grid has only these two lengths, and loops of them unroll.
        match (part.compositing, chunk.indices().width(), part.cells.size().x as usize) {
            (None, 8, 1) => self.copy_bytes(chunk, part, 1),
            (None, 8, SIDE) => self.copy_bytes(chunk, part, SIDE),
            (None, 8, len) => self.copy_bytes(chunk, part, len),
            (None, _, 1) => self.unpack(chunk, part, 1, None),
            (None, _, len) => self.unpack(chunk, part, len, None),
            (compositing, _, len) => self.unpack(chunk, part, len, compositing),
        }
    }

    /// Copies rows of `len` cells from a chunk whose indices are bytes, to where there is only air.
    #[inline(always)]
    fn copy_bytes(&mut self, chunk: &Chunk, part: &Part<'_>, len: usize) {
        let Self { cells, contents, slots, .. } = self;
        let (cells, slots) = (&mut **cells, &mut slots[..]);
        let bytes: &[u8] = bytemuck::cast_slice(chunk.indices().words());
        part.for_each_row(
            #[inline(always)]
            |from, to| {
                let (bytes, cells) = (&bytes[from..from + len], &mut cells[to..to + len]);
                let mut content =
                    |slot: u8| resolve(slots, contents, slot.into(), chunk, part.blocks);
                if bytes.iter().fold(0, |bits, byte| bits | byte ^ bytes[0]) == 0 {
                    cells.fill(content(bytes[0]));
                } else {
                    cells.iter_mut().zip(bytes).for_each(|(cell, &slot)| *cell = content(slot));
                }
            },
        );
    }

    /// Copies from a chunk with indices of up to four bits, to where there is only air.
    fn copy_narrow<const WIDTH: usize>(&mut self, chunk: &Chunk, part: &Part<'_>) {
        let mut table = [Content::AIR; 16];
        for (content, &(cell, count)) in table.iter_mut().zip(chunk.table()) {
            if count > 0 {
                *content = self.contents.of_cell(cell, part.blocks);
            }
        }
        let (cells, words) = (&mut *self.cells, chunk.indices().words());
        let bits = |from: usize| {
            if WIDTH == 0 { 0 } else { words[from * WIDTH / 64] >> (from * WIDTH % 64) }
        };
        let content = |bits: u64| table[bits as usize % (1 << WIDTH)];
        match part.cells.size().x as usize {
            1 => part.for_each_row(|from, to| cells[to] = content(bits(from))),
            SIDE if part.cells.min.x % SIDE as i32 == 0 => part.for_each_row(|from, to| {
                let (row, bits) = (&mut cells[to..to + SIDE], bits(from));
                if (bits ^ bits >> WIDTH) & ((1 << ((SIDE - 1) * WIDTH)) - 1) == 0 {
                    row.fill(content(bits));
                } else {
                    (0..SIDE).for_each(|x| row[x] = content(bits >> (x * WIDTH)));
                }
            }),
            len => part.for_each_row(|from, to| {
                for (cell, from) in cells[to..to + len].iter_mut().zip(from..) {
                    *cell = content(bits(from));
                }
            }),
        }
    }

    /// Copies rows of `len` cells.
    #[inline(always)]
    fn unpack(
        &mut self,
        chunk: &Chunk,
        part: &Part<'_>,
        len: usize,
        compositing: Option<Compositing>,
    ) {
        let Self { cells, contents, slots, .. } = self;
        let (cells, slots, indices) = (&mut **cells, &mut slots[..], chunk.indices());
        let width = indices.width();
        let mask = (1 << width) - 1;
        part.for_each_row(
            #[inline(always)]
            |from, to| {
                let cells = &mut cells[to..to + len];
                let mut put = |cells: &mut [Content], slot| {
                    let content = resolve(slots, contents, slot, chunk, part.blocks);
                    overlay(cells, content, compositing, contents);
                };
                if len == 1 {
                    return put(cells, indices.get(from));
                }
                match indices.run(from, len) {
                    Some(run) if indices.is_uniform(run, len) => put(cells, (run & mask) as usize),
                    Some(mut run) => {
                        for step in 0..len {
                            put(&mut cells[step..=step], (run & mask) as usize);
                            run >>= width;
                        }
                    }
                    None => {
                        for step in 0..len {
                            put(&mut cells[step..=step], indices.get(from + step));
                        }
                    }
                }
            },
        );
    }

    fn copy_arena(&mut self, arena: &Arena, part: &Part<'_>) {
        part.for_each_row(|from, to| {
            arena.for_each_run(from..from + part.cells.size().x as usize, |run| {
                let content = self.contents.of_cell(arena.get(run.start), part.blocks);
                let cells = &mut self.cells[to + run.start - from..][..run.len()];
                overlay(cells, content, part.compositing, &mut self.contents);
            });
        });
    }

    /// The word of a cell of the section or its padding.
    #[inline]
    pub fn word(&self, cell: IVec3) -> Word {
        self.contents.word(self.cells[index_of(cell)])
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
