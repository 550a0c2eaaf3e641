//! The rules of the bare land, one place at a time.

use std::ops::RangeInclusive;

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::Settings;
use super::caves::Caves;
use super::heightmap::Heightmap;
use super::noise::{Seed, Stream};
use crate::voxel::InputError;

/// How many cells of ground keep water out of a cave.
const CAVE_ROOF: i32 = 3;
/// Over how many cells of height the snow thickens.
const SNOW_FRINGE: i32 = 4;

/// What lies on top of the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    /// The surface block, over soil.
    Surface,
    /// Snow, over soil.
    Snow,
    /// The shore block, as deep as the soil.
    Shore,
    /// Rock, as deep as the soil.
    Cliff,
}

/// The land at one place of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ground {
    /// The Y of the top cell, before caves.
    pub height: i32,
    /// What that cell is.
    pub cover: Cover,
    /// The highest Y that a cave may take.
    pub cave_ceiling: i32,
}

/// Heights, covers and caves. It is cheap to make.
#[derive(Clone, Debug)]
pub struct Land {
    pub(super) settings: Settings,
    pub(super) heightmap: Heightmap,
    pub(super) caves: Caves,
    snow: Seed,
}

impl Land {
    /// Refuses settings that are out of range.
    pub fn new(settings: Settings) -> Result<Self, InputError> {
        settings.check()?;
        let snow = Seed::new(settings.seed, Stream::Snow);
        let (heightmap, caves) = (Heightmap::new(&settings), Caves::new(&settings));
        Ok(Self { heightmap, caves, snow, settings })
    }

    /// The land at a place, whose `y` is a cell's Z.
    pub fn ground(&self, place: IVec2) -> Ground {
        self.ground_from(place, |place| self.heightmap.height(place))
    }

    /// Like [`Self::ground`], for a caller that knows some heights already.
    #[inline]
    pub(super) fn ground_from(&self, place: IVec2, height_at: impl Fn(IVec2) -> i32) -> Ground {
        let height = height_at(place);
        let lowest = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
            .into_iter()
            .fold(height, |lowest, step| lowest.min(height_at(place + step)));
        let Settings { cliff_height, snow_level, shore_height, .. } = self.settings;
        let above_snow = height - snow_level as i32;
        let cover = if cliff_height > 0 && height - lowest >= cliff_height as i32 {
            Cover::Cliff
        } else if height <= self.water_level() + shore_height as i32 {
            Cover::Shore
        } else if above_snow >= 0 && above_snow >= self.snow.at(place).below(SNOW_FRINGE) {
            Cover::Snow
        } else {
            Cover::Surface
        };
        let cave_ceiling = if lowest <= self.water_level() { lowest - CAVE_ROOF } else { height };
        Ground { height, cover, cave_ceiling }
    }

    /// The Y of the top cell of water, or one below all land.
    pub(super) fn water_level(&self) -> i32 {
        if self.settings.water_enabled { self.settings.water_level as i32 } else { i32::MIN / 2 }
    }

    /// The ids of the top cell and of the soil under it.
    pub(super) fn blocks_of(&self, cover: Cover) -> [i64; 2] {
        let Settings { surface_block, soil_block, snow_block, shore_block, rock_block, .. } =
            self.settings;
        match cover {
            Cover::Surface => [surface_block, soil_block],
            Cover::Snow => [snow_block, soil_block],
            Cover::Shore => [shore_block; 2],
            Cover::Cliff => [rock_block; 2],
        }
    }

    /// How many cells caves reach down, counting the top cell.
    pub(super) fn cave_depth(&self) -> i32 {
        if self.settings.caves_enabled { self.settings.cave_depth as i32 } else { 0 }
    }

    /// Each Y that a cave may take there.
    #[inline]
    pub(super) fn cave_levels(&self, ground: Ground) -> RangeInclusive<i32> {
        ground.height + 1 - self.cave_depth()..=ground.cave_ceiling
    }

    /// Whether a cave takes `cell`, under the `ground` of its place.
    pub fn is_cave(&self, cell: IVec3, ground: Ground) -> bool {
        self.cave_levels(ground).contains(&cell.y) && self.caves.contains(cell)
    }

    /// The Y of the highest cell of ground, which in a cave's mouth is that cave's floor.
    pub fn top(&self, place: IVec2) -> i32 {
        let ground = self.ground(place);
        let mut cell = place.extend(ground.height).xzy();
        while self.is_cave(cell, ground) {
            cell.y -= 1;
        }
        cell.y
    }
}
