//! The squares that the far view is drawn in.

use glam::{IVec2, IVec3, Vec3Swizzles};

use crate::grid::CoarseArea;
use crate::meshing::Section;
use crate::voxel::CellBox;
use crate::voxel::limits::MAX_COORDINATE;

/// A square of the map, from the lowest cell to the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    /// X and Z, counted in tiles of its level.
    pub coords: IVec2,
    /// Its columns are 2^level cells wide. The finest is 1.
    pub level: u8,
}

impl Tile {
    /// The tiles of this level are too coarse for any distance.
    pub(super) const ROOT_LEVEL: u8 = 9;

    fn shift(level: u8) -> u32 {
        u32::from(level) + CoarseArea::SIDE.ilog2()
    }

    /// Those of a level that touch some world cells.
    pub(super) fn touching(cells: CellBox, level: u8) -> impl Iterator<Item = Self> {
        let flat = CellBox { min: cells.min.with_y(0), max: cells.max.with_y(0) };
        flat.coarsened(Self::shift(level)).cells().map(move |at| Self { coords: at.xz(), level })
    }

    /// The one of the finest level that holds a world cell.
    pub(super) fn of(cell: IVec3) -> Self {
        Self { coords: cell.xz() >> Self::shift(1), level: 1 }
    }

    pub(super) fn area(self) -> CoarseArea {
        CoarseArea { origin: self.coords << Self::shift(self.level), step: 1 << self.level }
    }

    /// Its world cells.
    pub fn cells(self) -> CellBox {
        let (area, height) = (self.area(), 2 * MAX_COORDINATE);
        CellBox { min: area.origin.extend(-height).xzy(), max: area.end().extend(height).xzy() }
    }

    /// Itself, its parent, and so on up to its root.
    pub(super) fn with_ancestors(self) -> impl Iterator<Item = Self> {
        (self.level..=Self::ROOT_LEVEL)
            .map(move |level| Self { coords: self.coords >> (level - self.level), level })
    }

    pub(super) fn children(self) -> [Self; 4] {
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|offset| Self { coords: 2 * self.coords + offset, level: self.level - 1 })
    }

    /// Whether it is `other`, or one of its ancestors.
    pub(super) fn contains(self, other: Self) -> bool {
        self.level >= other.level && other.coords >> (self.level - other.level) == self.coords
    }
}

/// The cubes of a tile that the near view draws. Each is a [`Section`] of level 1.
pub(super) type Holes = Vec<Section>;
