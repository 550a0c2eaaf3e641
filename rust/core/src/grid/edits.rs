//! The cells in which an endless layer differs from its source.

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::{ChunkSize, Compared, Grid};
use crate::blocks::IdMap;
use crate::voxel::CellBox;

/// Cells that were written and cells that were erased, in a layer's own coordinates. All others
/// are untouched.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits {
    /// What the written cells hold.
    pub written: Grid,
    /// Filled wherever a cell was erased.
    pub erased: Grid,
}

impl From<Grid> for Edits {
    fn from(written: Grid) -> Self {
        Self { written, erased: Grid::default() }
    }
}

impl Edits {
    /// Writes the voxels of `written`, and erases the other cells that `touched` fills.
    pub fn new(touched: &Grid, written: Grid) -> Self {
        Self { erased: touched.mask().overlaid(&written, &Grid::default()), written }
    }

    /// The fewest that turn `old` into `new`. Both have one chunk size.
    pub fn between(old: &Grid, new: &Grid) -> Self {
        let (before, after) = old.differences(new, Compared::All);
        Self::new(&before, after)
    }

    /// Those in the cells that `other` leaves untouched.
    pub fn without(self, other: &Self) -> Self {
        let none = &Grid::default();
        let outside =
            |grid: Grid| grid.overlaid(&other.written, none).overlaid(&other.erased, none);
        Self { written: outside(self.written), erased: outside(self.erased) }
    }

    /// The same edits with other block ids.
    pub fn with_ids(mut self, ids: &IdMap) -> Self {
        for (coords, chunk) in self.written.clone().chunks().filter(|_| !ids.is_empty()) {
            self.written.put(coords, Some(chunk.clone().with_ids(ids)));
        }
        self
    }

    /// Whether no cell is touched.
    pub fn is_empty(&self) -> bool {
        self.written.is_empty() && self.erased.is_empty()
    }

    /// What `grid` holds after them.
    pub fn applied_to(&self, grid: Grid) -> Grid {
        grid.overlaid(&self.erased, &self.written)
    }

    /// These edits followed by `newer` ones.
    pub fn then(self, newer: &Self) -> Self {
        Self {
            written: newer.applied_to(self.written),
            erased: self.erased.overlaid(&newer.written, &newer.erased),
        }
    }

    /// The same edits in chunks of another size.
    pub fn resized(&self, size: ChunkSize) -> Self {
        Self { written: self.written.resized(size), erased: self.erased.resized(size) }
    }

    /// The coordinates of the chunks with any. Both grids must have one chunk size.
    pub fn chunks(&self) -> FxHashSet<IVec3> {
        self.written.chunks().chain(self.erased.chunks()).map(|(coords, _)| coords).collect()
    }

    /// Those within one of [`Self::chunks`].
    pub fn of_chunk(&self, coords: IVec3) -> Self {
        Self { written: self.written.only(coords), erased: self.erased.only(coords) }
    }

    /// A box around them.
    pub fn bounds(&self) -> Option<CellBox> {
        CellBox::around([self.written.bounds(), self.erased.bounds()].into_iter().flatten())
    }
}
