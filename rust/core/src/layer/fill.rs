//! Writing many cells at once. All boxes are in the layer's own cells, and have been checked.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::IVec3;

use super::Layer;
use crate::grid::{Chunk, Sphere};
use crate::voxel::limits::{MAX_ARRAY_CELLS, check_range};
use crate::voxel::{BlockId, Cell, CellBox, CellSet, Face, InputError, PackedVoxel, PointType};

pub(super) fn cuboid(layer: &mut Layer, region: CellBox, cell: Cell) {
    let parts = layer.grid().size().split(region).map(|(_, part)| (part, true));
    fill_parts(layer, parts, cell, |_| Some(region.min.x..=region.max.x));
}

pub(super) fn sphere(layer: &mut Layer, sphere: Sphere, cell: Cell) {
    let parts = layer.grid().size().split(sphere.bounds()).filter(|part| sphere.touches(part.1));
    let parts = parts.map(|(_, part)| (part, sphere.encloses(part)));
    fill_parts(layer, parts, cell, |row| sphere.span(row));
}

/// Each part lies in one chunk, and says whether all of it is to be filled; `span` gives the X
/// coordinates to fill in a row.
fn fill_parts(
    layer: &mut Layer,
    parts: impl Iterator<Item = (CellBox, bool)>,
    cell: Cell,
    span: impl Fn(IVec3) -> Option<RangeInclusive<i32>>,
) {
    let size = layer.grid().size();
    let uniform = Arc::new(Chunk::uniform(size, cell));
    for (part, is_solid) in parts {
        let coords = size.chunk_of(part.min);
        if cell.is_air() && layer.grid().chunk(coords).is_none() {
            continue;
        }
        if is_solid && part == size.cells_of(coords) {
            layer.put_chunk(coords, Some(uniform.clone()), part);
            continue;
        }
        layer.edit_chunk(part, |chunk| {
            part.rows().fold(false, |changed, row| {
                let Some(span) = span(row) else { return changed };
                let (first, last) = (part.min.x.max(*span.start()), part.max.x.min(*span.end()));
                let start = size.index_of(row.with_x(first));
                chunk.fill(start..start + (last + 1 - first).max(0) as usize, cell) | changed
            })
        });
    }
}

/// The cells that are joined to `start` by faces and hold its block, or air as it does.
pub(crate) fn flood(
    start: IVec3,
    max_cells: i64,
    mut get: impl FnMut(IVec3) -> Result<Cell, InputError>,
) -> Result<CellSet, InputError> {
    let max_cells: u64 = check_range("max_cells", max_cells, 1..=MAX_ARRAY_CELLS.cast_signed())?;
    let block = get(start)?.block();
    let mut reached = CellSet::default();
    reached.insert(start);
    let mut frontier = VecDeque::from([start]);
    while let Some(cell) = frontier.pop_front() {
        for next in Face::ALL.map(|face| cell + face.normal()) {
            if get(next).is_ok_and(|found| found.block() == block) && reached.insert(next) {
                frontier.push_back(next);
            }
        }
        if reached.len() as u64 > max_cells {
            return Err(InputError::FloodTooLarge(max_cells));
        }
    }
    Ok(reached)
}

pub(super) fn replace_block(
    layer: &mut Layer,
    region: CellBox,
    old: Option<BlockId>,
    new: Option<BlockId>,
) -> u64 {
    map_box(layer, region, |cell| match old {
        _ if old == new => None,
        None => cell.is_air().then(|| Cell::of_block(new)),
        Some(old) => cell.holds(old).then(|| {
            cell.with_attributes(cell.attributes().with_flow_distance(0)).map_shapes(|shape| {
                match shape.block() == old {
                    true => new.map(|new| PackedVoxel::new(new, shape.transform())),
                    false => Some(shape),
                }
            })
        }),
    })
}

pub(super) fn smooth(layer: &mut Layer, region: CellBox, point_type: PointType) {
    let smoothed = |cell: Cell| cell.with_attributes(cell.attributes().with_point_type(point_type));
    map_box(layer, region, |cell| Some(smoothed(cell)).filter(|&new| new != cell));
}

/// Replaces each cell of `region` for which `map` has an answer, and counts them.
fn map_box(layer: &mut Layer, region: CellBox, map: impl Fn(Cell) -> Option<Cell>) -> u64 {
    let size = layer.grid().size();
    let air = Chunk::uniform(size, Cell::AIR);
    let mut count = 0;
    for (coords, part) in size.split(region) {
        let chunk = layer.grid().chunk(coords).map_or(&air, |chunk| chunk);
        let Some(mapped) = chunk.distinct_cells().find_map(|(cell, _)| map(cell)) else { continue };
        if chunk.only_cell().is_some() && part == size.cells_of(coords) {
            layer.put_chunk(coords, Some(Arc::new(Chunk::uniform(size, mapped))), part);
            count += part.volume();
            continue;
        }
        layer.edit_chunk(part, |chunk| {
            let before = count;
            for index in part.cells().map(|at| size.index_of(at)) {
                if let Some(cell) = map(chunk.get(index)) {
                    let metadata = chunk.metadata(index).cloned();
                    chunk.set(index, cell, metadata);
                    count += 1;
                }
            }
            count > before
        });
    }
    count
}
