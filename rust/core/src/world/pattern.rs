//! Copying a box of voxels, and pasting it in any orientation.

use glam::IVec3;

use super::{ChunkSize, Grid, Layer};
use crate::voxel::limits::check_cell;
use crate::voxel::{CellBox, InputError, Transform};

/// A box of cells with all that they hold, whose lowest corner is (0, 0, 0).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern {
    size: IVec3,
    grid: Grid,
}

impl Pattern {
    /// None unless the voxels lie within `size`, and one edit could write them all.
    pub fn new(size: IVec3, grid: Grid) -> Option<Self> {
        if size == IVec3::ZERO {
            return grid.is_empty().then(Self::default);
        }
        let cells = CellBox { min: IVec3::ZERO, max: size.saturating_sub(IVec3::ONE) };
        let is_valid = size.min_element() > 0
            && ChunkSize::DEFAULT.check_box(cells).is_ok()
            && grid.bounds().is_none_or(|bounds| bounds.union(cells) == cells);
        is_valid.then_some(Self { size, grid })
    }

    /// The extent of the copied box, air included.
    pub fn size(&self) -> IVec3 {
        self.size
    }

    /// Its voxels.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The pattern under `transform`: its box, and each shape in it.
    pub fn turned(&self, transform: Transform) -> Self {
        let far_corner = transform.offset(self.size - 1);
        let shift = (-far_corner).max(IVec3::ZERO);
        let mut grid = Grid::new(self.grid.size());
        let mut last = None;
        for (at, cell, metadata) in self.grid.voxels() {
            // Composing is a search, and neighbours are mostly alike.
            last = last.filter(|&(source, _)| source == cell);
            let &mut (_, turned) = last.get_or_insert_with(|| (cell, cell.turned(transform)));
            grid.set(transform.offset(at) + shift, turned, metadata.cloned());
        }
        Self { size: transform.offset(self.size).abs(), grid }
    }
}

impl Layer {
    /// The cells of `region`. Of an endless layer, call [`Self::load_area`] first.
    pub fn copy(&self, region: CellBox) -> Result<Pattern, InputError> {
        let local = self.box_to_local(region)?;
        ChunkSize::DEFAULT.check_box(local.translated(-local.min))?;
        Ok(Pattern {
            size: local.size(),
            grid: self.grid().extract(local, -local.min, ChunkSize::DEFAULT),
        })
    }

    /// Writes the voxels of `pattern` under `transform`, with its box's lowest corner at `origin`.
    pub fn paste(
        &mut self,
        pattern: &Pattern,
        origin: IVec3,
        transform: Transform,
    ) -> Result<(), InputError> {
        let origin = check_cell("origin", origin)?;
        if pattern.grid.is_empty() {
            return Ok(());
        }
        let cells = CellBox::new(IVec3::ZERO, transform.offset(pattern.size - 1).abs());
        let local = self.editable_box(cells.translated(origin))?;
        self.load_if_recording(cells.translated(origin))?;
        let turned = (transform != Transform::IDENTITY).then(|| pattern.turned(transform));
        let placed =
            turned.as_ref().unwrap_or(pattern).grid.extract(cells, local.min, self.grid().size());
        self.overlay(&Grid::default(), &placed);
        Ok(())
    }
}
