//! The cubes that a world is meshed in.

use glam::IVec3;

use crate::voxel::CellBox;

const SHIFT: u32 = 4;
pub(super) const SIDE: usize = 1 << SHIFT;
/// How many lattice points a section has along an axis.
pub(super) const POINTS: usize = SIDE + 1;
const ANCHOR_SHIFT: u32 = 10;

/// A cube of the world's grid that is meshed as one. It is 16 cells of its level a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Section {
    /// Counted in sections of its level.
    pub coords: IVec3,
    /// The level of detail. A cell of level n is 2^n world cells wide.
    pub level: u8,
}

impl Section {
    /// The section of level 0 at `coords`.
    pub fn at(coords: IVec3) -> Self {
        Self { coords, level: 0 }
    }

    /// The sections of level 0 that touch some world cells.
    pub fn touching(cells: CellBox) -> impl Iterator<Item = Self> {
        cells.coarsened(SHIFT).cells().map(Self::at)
    }

    /// The section of level 0 that holds a world cell.
    pub fn of(cell: IVec3) -> Self {
        Self::at(cell >> SHIFT)
    }

    /// The section of the next level that holds it.
    pub fn parent(self) -> Self {
        Self { coords: self.coords >> 1, level: self.level + 1 }
    }

    /// Its place in its parent, with X in bit 0, then Y, then Z.
    pub fn octant(self) -> u8 {
        (self.coords & 1).dot(IVec3::new(1, 2, 4)) as u8
    }

    /// The inverse of [`Self::parent`] and [`Self::octant`].
    pub fn child(self, octant: u8) -> Self {
        let offset = IVec3::splat(octant.into()) >> IVec3::new(0, 1, 2) & 1;
        Self { coords: 2 * self.coords + offset, level: self.level - 1 }
    }

    /// Its world cells.
    pub fn cells(self) -> CellBox {
        CellBox::cube(self.coords << SHIFT << self.level, (SIDE as i32) << self.level)
    }

    /// Its cells, counted in those of its level.
    pub(super) fn level_cells(self) -> CellBox {
        CellBox::cube(self.coords << SHIFT, SIDE as i32)
    }

    /// The world cell from whose corner its vertices are measured.
    ///
    /// Sections share an anchor over 1,024 cells of their level. Their common vertices then go
    /// through the same arithmetic on the GPU and in the physics engine, so rounding cannot open a
    /// crack.
    pub fn anchor(self) -> IVec3 {
        let nearest = (self.level_cells().min + (1 << (ANCHOR_SHIFT - 1))) >> ANCHOR_SHIFT;
        nearest << ANCHOR_SHIFT << self.level
    }
}
