//! What observers want loaded.

use glam::IVec3;

use crate::meshing::Section;
use crate::pipeline::Detail;
use crate::voxel::CellBox;
use crate::voxel::limits::{InputError, MAX_COORDINATE, MAX_LOAD_CHUNKS};

/// The longest view or collision distance, in cells. Memory grows with its cube.
pub const MAX_DISTANCE: i32 = 1024;
/// An observer counts as the cube of this side that it is in, so that small moves cost nothing.
const STEP: i32 = 8;

/// A box of world cells, and how far around it the world is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interest {
    pub(super) cells: CellBox,
    pub(super) view: i32,
    collision: Option<i32>,
}

impl Interest {
    /// An observer's. A collision distance of 0 asks for no collision.
    pub fn around(cell: IVec3, view: i32, collision: i32) -> Self {
        let limit = IVec3::splat(MAX_COORDINATE);
        Self {
            cells: CellBox::cube(cell.clamp(-limit, limit) & !(STEP - 1), STEP),
            view: view.max(collision).clamp(0, MAX_DISTANCE),
            collision: (collision > 0).then_some(collision),
        }
    }

    /// For a box to be loaded and collidable.
    pub fn of_box(cells: CellBox) -> Result<Self, InputError> {
        match Section::touching(cells).nth(MAX_LOAD_CHUNKS as usize) {
            None => Ok(Self { cells, view: 0, collision: Some(0) }),
            Some(_) => Err(InputError::LoadTooLarge),
        }
    }

    /// The box that its distances are measured from.
    pub fn cells(self) -> CellBox {
        self.cells
    }

    /// Whether it asks for any collision.
    pub fn collides(self) -> bool {
        self.collision.is_some()
    }

    /// None if it asks for no collision.
    pub(super) fn collision_center(self) -> Option<Section> {
        self.collision.map(|_| Section::of(self.cells.min + self.cells.size() / 2))
    }

    pub(crate) fn distance_squared(self, cells: CellBox) -> i64 {
        let gap = (cells.min - self.cells.max).max(self.cells.min - cells.max).max(IVec3::ZERO);
        gap.as_i64vec3().length_squared()
    }

    /// What it wants of some world cells, if its distances were longer by `slack`.
    pub(crate) fn detail(self, cells: CellBox, slack: i32) -> Option<Detail> {
        let distance = self.distance_squared(cells);
        let is_within = |reach: i32| distance <= i64::from(reach + slack).pow(2);
        let is_near = self.collision.is_some_and(is_within);
        is_within(self.view).then_some(if is_near { Detail::Collidable } else { Detail::Drawn })
    }
}
