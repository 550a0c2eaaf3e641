//! Telling that a section has no surface without gathering it. Most of a large world is like that.

use super::{CellSource, ChunkRef};
use crate::blocks::BlockTable;
use crate::grid::Chunk;
use crate::voxel::{Cell, CellBox, Face};

/// Whether the world cells `section` are plainly all air, all buried rock, or all within one
/// see-through block, such as deep water.
pub(super) fn is_featureless(
    layers: &[impl CellSource],
    blocks: &BlockTable,
    section: CellBox,
) -> bool {
    let mut visible = layers.iter().rev().filter(|layer| layer.placement().visible);
    let is_clear = |layer| holds_only(layer, section, &Cell::is_air);
    if visible.clone().all(is_clear) {
        return true;
    }
    let Some(top) = visible.find(|layer| layer.has_chunks(section.grown(1))) else { return true };
    let is_enclosed = |by: &dyn Fn(Cell) -> bool| {
        Face::ALL.into_iter().all(|face| holds_only(top, beside(section, face), by))
    };
    let only_block = |cell: Cell| {
        cell.block().filter(|_| cell.partner().is_none() && cell.attributes().flow_distance() == 0)
    };
    let is_rock = |cell| {
        only_block(cell)
            .map(|id| blocks.block(id))
            .is_some_and(|b| b.is_opaque_cube() && b.collidable)
    };
    if holds_only(top, section, &is_rock) {
        return is_enclosed(&is_rock);
    }
    let liquid = cell_at_corner(top, section).and_then(only_block);
    let is_liquid = |cell| only_block(cell) == liquid;
    liquid.is_some_and(|id| blocks.block(id).is_cube())
        && holds_only(top, section, &is_liquid)
        && visible.all(is_clear)
        && is_enclosed(&|cell| is_liquid(cell) || is_rock(cell))
}

/// The cells that touch one side of `cells`.
fn beside(cells: CellBox, face: Face) -> CellBox {
    let (mut plate, axis) = (cells.translated(face.normal()), face.axis());
    let level = if face.is_positive() { plate.max[axis] } else { plate.min[axis] };
    (plate.min[axis], plate.max[axis]) = (level, level);
    plate
}

fn cell_at_corner(layer: &impl CellSource, cells: CellBox) -> Option<Cell> {
    let (size, at) = (layer.chunk_size(), cells.min - layer.placement().position);
    match layer.chunk(size.chunk_of(at))? {
        ChunkRef::Packed(chunk) => Some(chunk.get(size.index_of(at))),
        ChunkRef::Expanded(_) => None,
    }
}

/// Whether all the world cells `cells` pass `test`. Those that are being edited never do.
pub(crate) fn holds_only(
    layer: &impl CellSource,
    cells: CellBox,
    test: &dyn Fn(Cell) -> bool,
) -> bool {
    let mut parts = layer.chunk_size().split(cells.translated(-layer.placement().position));
    parts.all(|(coords, part)| match layer.chunk(coords) {
        None => test(Cell::AIR),
        Some(ChunkRef::Packed(chunk)) => chunk_holds_only(chunk, part, test),
        Some(ChunkRef::Expanded(_)) => false,
    })
}

fn chunk_holds_only(chunk: &Chunk, part: CellBox, test: &dyn Fn(Cell) -> bool) -> bool {
    if (chunk.is_full() || test(Cell::AIR)) && chunk.distinct_cells().all(|slot| test(slot.0)) {
        return true;
    }
    if part.volume() == chunk.size().volume() as u64 {
        return false;
    }
    // What fails may lie elsewhere in the chunk, like a cave in the rock next door.
    let (indices, len) = (chunk.indices(), part.size().x as usize);
    let mut passed = [usize::MAX; 16];
    let mut passes = |slot: usize| {
        let known = &mut passed[slot % 16];
        std::mem::replace(known, slot) == slot || test(chunk.table()[slot].0)
    };
    let side = chunk.size().side() as usize;
    let (first, size) = (chunk.size().index_of(part.min), part.size().as_usizevec3());
    (0..size.z).all(|z| {
        (0..size.y).all(|y| {
            let start = first + (y + z * side) * side;
            match if len > 1 { indices.uniform_run(start, len) } else { Some(indices.get(start)) } {
                Some(slot) => passes(slot),
                None => (start..start + len).all(|index| passes(indices.get(index))),
            }
        })
    })
}
