//! What a source looks like from afar: wide columns that keep their true heights.

use glam::IVec2;

use crate::voxel::Cell;

/// A square of columns, on a map whose Y is a cell's Z.
#[derive(Clone, Copy, Debug)]
pub struct CoarseArea {
    /// Its lowest corner.
    pub origin: IVec2,
    /// How many cells wide each column is: a power of two, from 2.
    pub step: i32,
}

impl CoarseArea {
    /// How many columns it has along each side.
    pub const SIDE: i32 = 32;
    /// How many it has in all.
    pub const COLUMNS: usize = (Self::SIDE * Self::SIDE) as usize;

    /// Its highest corner.
    pub fn end(self) -> IVec2 {
        self.origin + (Self::SIDE * self.step - 1)
    }

    /// The column that holds a place. They count along X first.
    pub fn column_at(self, place: IVec2) -> Option<usize> {
        let at = (place - self.origin) >> self.step.trailing_zeros();
        (at.as_uvec2().max_element() < Self::SIDE as u32)
            .then(|| (at.x + at.y * Self::SIDE) as usize)
    }

    /// A column's lowest corner.
    pub fn corner_of(self, column: usize) -> IVec2 {
        self.origin + IVec2::new(column as i32 % Self::SIDE, column as i32 / Self::SIDE) * self.step
    }
}

/// Equal cells above each other in one column.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// See [`CoarseArea::column_at`].
    pub column: usize,
    /// The lowest cell's Y.
    pub bottom: i32,
    /// One past the highest.
    pub top: i32,
    /// What they hold.
    pub cell: Cell,
}

/// A source's cells in a [`CoarseArea`]. At step 2 it covers every voxel above its floor, so that it
/// closes the near view's border.
#[derive(Debug, Default)]
pub struct CoarseLand {
    /// In any order. Where they overlap, the one that reaches higher shows, and then the earlier one.
    pub runs: Vec<Run>,
    /// The runs that begin here go on downwards.
    pub floor: i32,
}
