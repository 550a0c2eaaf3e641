//! The ground in one part of the map, with the rivers and the structures there looked up once.

use glam::{IVec2, Vec3Swizzles};

use super::blended::Blended;
use super::cache::squares;
use super::rivers::RiverArea;
use super::{Land, Settings, StructureSite};
use crate::voxel::CellBox;

/// How many cells of ground keep water out of a cave, and a cave from under a structure.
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
    /// Its place in the terrain's list, or 0 if that is empty.
    pub biome: u8,
    /// The highest Y that a cave may take.
    pub cave_ceiling: i32,
}

/// A place's height and its biome.
type Point = (i32, u8);

/// The points of a square that have been worked out ahead.
#[derive(Default)]
struct KnownSquare {
    points: Vec<Point>,
    first: IVec2,
    side: i32,
}

pub(super) struct Area<'a> {
    land: &'a Land,
    rivers: Option<RiverArea<'a>>,
    sites: Vec<StructureSite>,
    known: KnownSquare,
    climate: Blended,
}

impl<'a> Area<'a> {
    /// It answers for the places within `bounds`, and leaves out what cannot be seen in columns of
    /// width `step`.
    pub(super) fn new(land: &'a Land, [min, max]: [IVec2; 2], step: i32) -> Self {
        // A slope needs the heights next door.
        let (bare, bounds) = (land.bare(), [min - 1, max + 1]);
        let rivers = bare.rivers.filter(|rivers| rivers.show_at(step));
        Self {
            land,
            rivers: rivers.map(|rivers| rivers.within(bare.relief, bounds)),
            sites: land.sites().within(&bare, bounds, step),
            known: Default::default(),
            climate: Blended::new(),
        }
    }

    /// Works out a square ahead, for a caller that asks for all of its ground.
    pub(super) fn with_square(mut self, min: IVec2, side: i32) -> Self {
        let points = squares([min - 1, min + side], 1).map(|place| self.new_point(place));
        self.known = KnownSquare { points: points.collect(), first: min - 1, side: side + 2 };
        self
    }

    pub(super) fn land(&self) -> &'a Land {
        self.land
    }

    pub(super) fn sites(&self) -> &[StructureSite] {
        &self.sites
    }

    /// Whether a structure on the ground takes any of the map under `cells`.
    pub(super) fn is_built_on(&self, cells: CellBox) -> bool {
        let touches = |site: &StructureSite| {
            site.outside(site.root().xz().clamp(cells.min.xz(), cells.max.xz())) == IVec2::ZERO
        };
        self.sites.iter().any(|site| site.ground.is_some() && touches(site))
    }

    fn new_point(&self, place: IVec2) -> Point {
        let relief = self.land.relief();
        let (biome, rise) = relief.at(&self.climate, place);
        let height = relief.height(self.rivers.as_ref().map_or(rise, |all| all.cut(place, rise)));
        (self.sites.iter().fold(height, |height, site| site.levelled(place, height)), biome as u8)
    }

    #[inline]
    fn known_point(&self, place: IVec2) -> Option<Point> {
        let KnownSquare { points, first, side } = &self.known;
        let at = place - first;
        (at.as_uvec2().max_element() < *side as u32).then(|| points[(at.x + at.y * side) as usize])
    }

    #[inline]
    fn point(&self, place: IVec2) -> Point {
        self.known_point(place).unwrap_or_else(|| self.new_point(place))
    }

    pub(super) fn height(&self, place: IVec2) -> i32 {
        self.point(place).0
    }

    pub(super) fn biome(&self, place: IVec2) -> usize {
        self.known_point(place)
            .map_or_else(|| self.land.relief().biome(&self.climate, place), |point| point.1.into())
    }

    #[inline]
    pub(super) fn ground(&self, place: IVec2) -> Ground {
        let ((height, biome), water_level) = (self.point(place), self.land.water_level());
        let lowest = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
            .into_iter()
            .fold(height, |lowest, step| lowest.min(self.height(place + step)));
        let Settings { cliff_height, snow_level, shore_height, .. } = *self.land.settings();
        let above_snow = height - snow_level as i32;
        let cover = if cliff_height > 0 && height - lowest >= cliff_height as i32 {
            Cover::Cliff
        } else if height <= water_level + shore_height as i32 {
            Cover::Shore
        } else if above_snow >= 0
            && above_snow >= self.land.snow_seed().at(place).below(SNOW_FRINGE)
        {
            Cover::Snow
        } else {
            Cover::Surface
        };
        let ceiling = if lowest <= water_level { lowest - CAVE_ROOF } else { height };
        let over = self
            .sites
            .iter()
            .filter(|site| site.ground.is_some() && site.outside(place) == IVec2::ZERO);
        let cave_ceiling =
            over.map(|site| site.cells.min.y.min(height) - 1 - CAVE_ROOF).fold(ceiling, i32::min);
        Ground { height, cover, biome, cave_ceiling }
    }

    /// Whether there is water in a cell, beside it or above it.
    pub(super) fn touches_water(&self, cell: glam::IVec3) -> bool {
        let is_wet = |(step, y): (IVec2, i32)| {
            y <= self.land.water_level() && y > self.height(cell.xz() + step)
        };
        let beside = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
            .map(|step| (step, cell.y));
        beside.into_iter().chain([(IVec2::ZERO, cell.y + 1)]).any(is_wet)
    }
}
