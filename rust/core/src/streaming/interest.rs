//! What observers want loaded.

use glam::IVec3;

use crate::meshing::Section;
use crate::pipeline::Detail;
use crate::voxel::CellBox;
use crate::voxel::limits::{InputError, MAX_COORDINATE, MAX_LOAD_CHUNKS};

/// The longest view or collision distance, in cells. Memory grows with its cube.
pub const MAX_DISTANCE: i32 = 1024;
/// The longest far distance.
pub const MAX_FAR_DISTANCE: i32 = 16_384;
/// An observer counts as the cube of this side that it is in, so that small moves cost nothing.
const STEP: i32 = 8;
/// See [`Interest::nearest_ground`].
const MAX_NEAREST: i32 = 16;
/// In cells, rounded up.
const SECTION_DIAGONAL: i32 = 28;

/// A box of world cells, and how far around it the world is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interest {
    pub(super) cells: CellBox,
    view: i32,
    collision: Option<i32>,
    far: i32,
    tick: i32,
    /// Whether it wants all of each section of level 1 that its view touches.
    has_whole_cubes: bool,
}

impl Interest {
    /// An observer's. A collision distance of 0 asks for no collision.
    pub fn around(cell: IVec3, view: i32, collision: i32) -> Self {
        let limit = IVec3::splat(MAX_COORDINATE);
        Self {
            cells: CellBox::cube(cell.clamp(-limit, limit) & !(STEP - 1), STEP),
            view: view.max(collision).clamp(0, MAX_DISTANCE),
            collision: (collision > 0).then_some(collision),
            far: 0,
            tick: 0,
            has_whole_cubes: false,
        }
    }

    /// With a far view out to `far` cells; 0 for none.
    pub fn with_far(self, far: i32) -> Self {
        Self { far: far.clamp(0, MAX_FAR_DISTANCE), ..self }
    }

    /// With ticks out to `tick` cells, within its view; 0 for none.
    pub fn with_ticks(self, tick: i32) -> Self {
        Self { tick: tick.clamp(0, self.view), ..self }
    }

    /// How far around it endless layers tick.
    pub(crate) fn tick_distance(self) -> i32 {
        self.tick
    }

    /// For a world with a far view, whose holes for the near view are sections of level 1.
    pub(crate) fn with_whole_cubes(self) -> Self {
        Self { has_whole_cubes: true, ..self }
    }

    /// Its view from every height above it, with no far view.
    pub(crate) fn with_all_above(self) -> Self {
        let cells = CellBox { max: self.cells.max.with_y(MAX_COORDINATE), ..self.cells };
        Self { cells, far: 0, ..self }
    }

    /// The part of it that collides.
    pub(super) fn ground(self) -> Option<Self> {
        let view = self.collision?.min(self.view);
        Some(Self { view, far: 0, has_whole_cubes: false, ..self })
    }

    /// The part that is only drawn. None if [`Self::ground`] is all of it.
    pub(super) fn scenery(self) -> Option<Self> {
        (self.collision < Some(self.reach())).then_some(Self { collision: None, ..self })
    }

    /// Whether it differs only by a move of at most a quarter of its view.
    pub(super) fn is_close_to(self, other: Self) -> bool {
        Self { cells: other.cells, ..self } == other
            && self.distance_squared(other.cells) <= i64::from(self.view / 4).pow(2)
    }

    /// The world cells whose collision it needs soonest.
    pub(crate) fn nearest_ground(self) -> Option<CellBox> {
        Some(self.cells.grown((self.collision? / 4).min(MAX_NEAREST)))
    }

    /// How far it sees in full detail.
    pub fn view(self) -> i32 {
        self.view
    }

    /// How far it sees coarsely.
    pub fn far(self) -> i32 {
        self.far
    }

    /// How far away the sections that it wants can be. One may lie diagonally behind another of its cube.
    pub(super) fn reach(self) -> i32 {
        self.view + if self.has_whole_cubes { SECTION_DIAGONAL } else { 0 }
    }

    /// For a box to be loaded and collidable.
    pub fn of_box(cells: CellBox) -> Result<Self, InputError> {
        match Section::touching(cells).nth(MAX_LOAD_CHUNKS as usize) {
            None => Ok(Self {
                cells,
                view: 0,
                collision: Some(0),
                far: 0,
                tick: 0,
                has_whole_cubes: false,
            }),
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
        let is_within =
            |cells, reach: i32| self.distance_squared(cells) <= i64::from(reach + slack).pow(2);
        let is_near = self.collision.is_some_and(|reach| is_within(cells, reach));
        let cubes = || {
            Section::of(cells.min).parent().cells().union(Section::of(cells.max).parent().cells())
        };
        is_within(if self.has_whole_cubes { cubes() } else { cells }, self.view)
            .then_some(if is_near { Detail::Collidable } else { Detail::Drawn })
    }
}
