use glam::IVec3;

use super::limits::{InputError, MAX_COORDINATE, check_cell};

/// A box of grid positions with inclusive corners. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellBox {
    /// The lowest corner.
    pub min: IVec3,
    /// The highest corner.
    pub max: IVec3,
}

impl CellBox {
    /// Every cell within the coordinate limit.
    pub const WORLD: Self =
        Self { min: IVec3::splat(-MAX_COORDINATE), max: IVec3::splat(MAX_COORDINATE) };

    /// Between two corners in any order.
    pub fn new(a: IVec3, b: IVec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// Between a caller's corners.
    pub fn checked(from: IVec3, to: IVec3) -> Result<Self, InputError> {
        Ok(Self::new(check_cell("from", from)?, check_cell("to", to)?))
    }

    /// Itself, if it lies within the coordinate limit.
    pub fn within_limits(self, name: &'static str) -> Result<Self, InputError> {
        Ok(Self { min: check_cell(name, self.min)?, max: check_cell(name, self.max)? })
    }

    /// One position.
    pub const fn single(cell: IVec3) -> Self {
        Self { min: cell, max: cell }
    }

    /// A cube from its lowest corner.
    pub fn cube(min: IVec3, side: i32) -> Self {
        Self { min, max: min + (side - 1) }
    }

    /// The smallest box around all of `boxes`.
    pub fn around(boxes: impl IntoIterator<Item = Self>) -> Option<Self> {
        boxes.into_iter().reduce(Self::union)
    }

    /// Its extent along each axis.
    pub fn size(self) -> IVec3 {
        self.max - self.min + 1
    }

    /// How many positions it holds, up to `u64::MAX`.
    pub fn volume(self) -> u64 {
        self.size().as_u64vec3().to_array().into_iter().fold(1, u64::saturating_mul)
    }

    /// Whether `cell` is inside.
    pub fn contains(self, cell: IVec3) -> bool {
        cell.cmpge(self.min).all() && cell.cmple(self.max).all()
    }

    /// The smallest box around both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// What both hold.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmple(max).all().then_some(Self { min, max })
    }

    /// Moved by `offset`.
    pub fn translated(self, offset: IVec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// Larger by `margin` on every side.
    pub fn grown(self, margin: i32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The coordinates of the cubes of side `1 << shift` that it touches.
    pub fn coarsened(self, shift: u32) -> Self {
        Self { min: self.min >> shift, max: self.max >> shift }
    }

    /// Where `cell` comes in [`Self::cells`].
    pub fn index_of(self, cell: IVec3) -> usize {
        let (offset, size) = ((cell - self.min).as_usizevec3(), self.size().as_usizevec3());
        offset.x + size.x * (offset.y + size.y * offset.z)
    }

    /// The lowest position of each row along X, with Y rising faster than Z.
    pub fn rows(self) -> impl Iterator<Item = IVec3> {
        let Self { min, max } = self;
        (min.z..max.z + 1)
            .flat_map(move |z| (min.y..max.y + 1).map(move |y| IVec3::new(min.x, y, z)))
    }

    /// Every position: X fastest, then Y, then Z.
    pub fn cells(self) -> impl Iterator<Item = IVec3> {
        self.rows().flat_map(move |row| (row.x..self.max.x + 1).map(move |x| row.with_x(x)))
    }
}
