//! A copied box of voxels.

use glam::IVec3;

use super::{ChunkSize, Grid};
use crate::blocks::IdMap;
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

    /// The cells `region` of `grid`.
    pub fn copy(grid: &Grid, region: CellBox) -> Result<Self, InputError> {
        ChunkSize::DEFAULT.check_box(region.translated(-region.min))?;
        Ok(Self {
            size: region.size(),
            grid: grid.extract(region, -region.min, ChunkSize::DEFAULT),
        })
    }

    /// The extent of the copied box, air included.
    pub fn size(&self) -> IVec3 {
        self.size
    }

    /// Its voxels.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The cell that [`Self::turned`] moves to `at`.
    pub fn cell_before_turn(&self, transform: Transform, at: IVec3) -> IVec3 {
        transform.inverse().offset(at + transform.offset(self.size - 1).min(IVec3::ZERO))
    }

    /// The same cells with other block ids.
    pub fn with_ids(&self, ids: &IdMap) -> Self {
        let mut grid = Grid::new(self.grid.size());
        for (coords, chunk) in self.grid.chunks() {
            grid.put(coords, Some(chunk.clone().with_ids(ids)));
        }
        Self { size: self.size, grid }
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
