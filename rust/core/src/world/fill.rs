//! Edits of many cells at once. Each checks everything before it changes anything.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::IVec3;

use super::edits::mark;
use super::{Chunk, Grid, Layer, Line, Sphere};
use crate::voxel::limits::{MAX_ARRAY_CELLS, check_cell, check_range};
use crate::voxel::{
    Attributes, BlockId, Cell, CellBox, CellSet, Face, InputError, PackedVoxel, PointType,
};

impl Layer {
    /// `region` in the layer's own cells, if one edit may cover it.
    pub(super) fn editable_box(&self, region: CellBox) -> Result<CellBox, InputError> {
        let local = self.box_to_local(region)?;
        self.grid().size().check_box(local)?;
        Ok(local)
    }

    /// Writes `cell` over `region`.
    pub fn fill_box(&mut self, region: CellBox, cell: Cell) -> Result<(), InputError> {
        let local = self.editable_box(region)?;
        self.load_if_recording(region)?;
        if cell.is_air() {
            self.note_erased_in(region, |mask| mask.fill_box(region, mark()))?;
        }
        let parts = self.grid().size().split(local).map(|(_, part)| (part, true));
        self.fill_parts(parts, cell, |_| Some(local.min.x..=local.max.x));
        Ok(())
    }

    /// Writes `cell` over `sphere`.
    pub fn fill_sphere(&mut self, sphere: Sphere, cell: Cell) -> Result<(), InputError> {
        let local = self.editable_box(sphere.bounds())?;
        self.load_if_recording(sphere.bounds())?;
        if cell.is_air() {
            self.note_erased_in(sphere.bounds(), |mask| mask.fill_sphere(sphere, mark()))?;
        }
        let sphere = sphere.translated(-self.placement().position);
        let parts = self.grid().size().split(local).filter(|&(_, part)| sphere.touches(part));
        self.fill_parts(parts.map(|(_, part)| (part, sphere.encloses(part))), cell, |row| {
            sphere.span(row)
        });
        Ok(())
    }

    /// Each part lies in one chunk, and says whether all of it is to be filled; `span` gives the
    /// X coordinates to fill in a row.
    fn fill_parts(
        &mut self,
        parts: impl Iterator<Item = (CellBox, bool)>,
        cell: Cell,
        span: impl Fn(IVec3) -> Option<RangeInclusive<i32>>,
    ) {
        let size = self.grid().size();
        let uniform = Arc::new(Chunk::uniform(size, cell));
        for (part, is_solid) in parts {
            let coords = size.chunk_of(part.min);
            if cell.is_air() && self.grid().chunk(coords).is_none() {
                continue;
            }
            if is_solid && part == size.cells_of(coords) {
                self.put_chunk(coords, Some(uniform.clone()), part);
                continue;
            }
            self.edit_chunk(part, |chunk| {
                part.rows().fold(false, |changed, row| {
                    let Some(span) = span(row) else { return changed };
                    let (first, last) =
                        (part.min.x.max(*span.start()), part.max.x.min(*span.end()));
                    let start = size.index_of(row.with_x(first));
                    chunk.fill(start..start + (last + 1 - first).max(0) as usize, cell) | changed
                })
            });
        }
    }

    /// Writes `cell` along `line`.
    pub fn fill_line(&mut self, line: Line, cell: Cell) -> Result<(), InputError> {
        self.grid().size().check_edit(|size| line.chunk_count(size))?;
        line.cells().try_for_each(|at| self.write(at, cell))
    }

    /// The cells that are joined to `start` by faces and hold its block, or air as it does.
    pub fn flood(&self, start: IVec3, max_cells: i64) -> Result<CellSet, InputError> {
        Self::flood_by(start, max_cells, |cell| self.get(cell))
    }

    fn get_loaded(&mut self, cell: IVec3) -> Result<Cell, InputError> {
        self.load_area(CellBox::single(check_cell("cell", cell)?))?;
        self.get(cell)
    }

    fn flood_by(
        start: IVec3,
        max_cells: i64,
        mut get: impl FnMut(IVec3) -> Result<Cell, InputError>,
    ) -> Result<CellSet, InputError> {
        let max_cells: u64 =
            check_range("max_cells", max_cells, 1..=MAX_ARRAY_CELLS.cast_signed())?;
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

    /// Writes `block` over the [`Self::flood`] from `start`, and counts the cells.
    pub fn flood_fill(
        &mut self,
        start: IVec3,
        block: Option<BlockId>,
        max_cells: i64,
    ) -> Result<usize, InputError> {
        if self.get_loaded(start)?.block() == block {
            return Ok(0);
        }
        let cells = Self::flood_by(start, max_cells, |cell| self.get_loaded(cell))?;
        cells.iter().try_for_each(|cell| self.write(cell, Cell::of_block(block)))?;
        Ok(cells.len())
    }

    /// Turns each shape of block `old` into `new`, keeping its transform, and counts the cells.
    /// Like any write, it resets their attributes and metadata.
    pub fn replace_block(
        &mut self,
        region: CellBox,
        old: Option<BlockId>,
        new: Option<BlockId>,
    ) -> Result<u64, InputError> {
        self.map_box(region, false, |cell| match old {
            _ if old == new => None,
            None => cell.is_air().then(|| Cell::of_block(new)),
            Some(old) => cell.holds(old).then(|| {
                let replaced = cell.map_shapes(|shape| match shape.block() == old {
                    true => new.map(|new| PackedVoxel::new(new, shape.transform())),
                    false => Some(shape),
                });
                replaced.with_attributes(Attributes::default())
            }),
        })
    }

    /// Sets the point type of every voxel in `region`.
    pub fn smooth_box(&mut self, region: CellBox, point_type: PointType) -> Result<(), InputError> {
        let smoothed =
            |cell: Cell| cell.with_attributes(cell.attributes().with_point_type(point_type));
        self.map_box(region, true, |cell| Some(smoothed(cell)).filter(|&new| new != cell))?;
        Ok(())
    }

    /// Replaces each cell of `region` for which `map` has an answer, and counts them.
    fn map_box(
        &mut self,
        region: CellBox,
        keep_metadata: bool,
        map: impl Fn(Cell) -> Option<Cell>,
    ) -> Result<u64, InputError> {
        let local = self.editable_box(region)?;
        self.load_area(region)?;
        let size = self.grid().size();
        let air = Chunk::uniform(size, Cell::AIR);
        let mut count = 0;
        for (coords, part) in size.split(local) {
            let chunk = self.grid().chunk(coords).map_or(&air, |chunk| chunk);
            let Some(mapped) = chunk.distinct_cells().find_map(|(cell, _)| map(cell)) else {
                continue;
            };
            if chunk.only_cell().is_some() && part == size.cells_of(coords) {
                self.put_chunk(coords, Some(Arc::new(Chunk::uniform(size, mapped))), part);
                count += part.volume();
                continue;
            }
            self.edit_chunk(part, |chunk| {
                let before = count;
                for index in part.cells().map(|at| size.index_of(at)) {
                    if let Some(cell) = map(chunk.get(index)) {
                        chunk.set(
                            index,
                            cell,
                            chunk.metadata(index).filter(|_| keep_metadata).cloned(),
                        );
                        count += 1;
                    }
                }
                count > before
            });
        }
        Ok(count)
    }

    /// Erases where `erased` has a voxel, and then writes the voxels of `written`. Both are in the
    /// layer's own cells.
    pub(crate) fn overlay(&mut self, erased: &Grid, written: &Grid) {
        let size = self.grid().size();
        let (erased, written) = (erased.resized(size), written.resized(size));
        if self.endless.is_some() {
            if !self.recordings.is_empty() {
                self.load_chunks(erased.chunks().chain(written.chunks()).map(|chunk| chunk.0));
            }
            self.note_erased(&erased);
        }
        let only_erased = erased.chunks().filter(|&(coords, _)| written.chunk(coords).is_none());
        for (coords, _) in written.chunks().chain(only_erased) {
            let (gone, new) = (erased.chunk(coords), written.chunk(coords));
            let both = || gone.into_iter().chain(new);
            let Some(changed) = CellBox::around(both().filter_map(|chunk| chunk.bounds())) else {
                continue;
            };
            let changed = changed.translated(size.cells_of(coords).min);
            if self.grid().chunk(coords).is_none() || both().any(|chunk| chunk.is_full()) {
                self.put_chunk(coords, new.cloned(), changed);
                continue;
            }
            self.edit_chunk(changed, |chunk| {
                changed.cells().map(|at| size.index_of(at)).fold(false, |any, index| {
                    let cell = new.map_or(Cell::AIR, |new| new.get(index));
                    let is_touched = both().any(|chunk| !chunk.get(index).is_air());
                    any | (is_touched
                        && chunk.set(index, cell, new.and_then(|n| n.metadata(index)).cloned()))
                })
            });
        }
    }
}
