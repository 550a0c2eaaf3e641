//! The bare land and the places of its structures: all that is known without drawing a chunk.

use std::ops::RangeInclusive;

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::area::Area;
use super::blended::Blended;
use super::caves::Caves;
use super::noise::{Seed, Stream};
use super::relief::Relief;
use super::rivers::{self, Rivers};
use super::sites::{BareLand, Sites};
use super::{Cover, Definition, Ground, Settings, StructureSite};
use crate::voxel::limits::check_range;
use crate::voxel::{CellBox, InputError};

/// The most squares of structures that one call looks at.
const MAX_SQUARES: i64 = 1 << 16;

/// Heights, biomes, covers, caves and sites.
pub struct Land {
    settings: Settings,
    relief: Relief,
    rivers: Option<Rivers>,
    sites: Sites,
    caves: Caves,
    snow: Seed,
    /// Each biome's surface and soil. Without biomes, the terrain's own.
    biome_blocks: Vec<[i64; 2]>,
}

impl Land {
    /// Refuses anything that is out of range.
    pub fn new(definition: &Definition) -> Result<Self, InputError> {
        definition.check()?;
        let (settings, biomes) = (definition.settings, &definition.biomes);
        let blocks = biomes.iter().map(|one| [one.settings.surface_block, one.settings.soil_block]);
        let own = biomes.is_empty().then_some([settings.surface_block, settings.soil_block]);
        Ok(Self {
            relief: Relief::new(definition),
            rivers: Rivers::new(&settings),
            sites: Sites::new(definition),
            caves: Caves::new(&settings),
            snow: Seed::new(settings.seed, Stream::Snow),
            biome_blocks: blocks.chain(own).collect(),
            settings,
        })
    }

    /// The land at a place, whose `y` is a cell's Z.
    pub fn ground(&self, place: IVec2) -> Ground {
        Area::new(self, [place; 2], 1).ground(place)
    }

    /// See [`Ground::biome`].
    pub fn biome(&self, place: IVec2) -> usize {
        self.relief.biome(&Blended::new(), place)
    }

    /// Whether a cave takes `cell`, under the `ground` of its place.
    pub fn is_cave(&self, cell: IVec3, ground: Ground) -> bool {
        self.caves.contains(cell, self.cave_levels(ground))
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

    /// The copies of structures that reach into `cells`. It refuses a box that may hold too many.
    pub fn structure_sites(&self, cells: CellBox) -> Result<Vec<StructureSite>, InputError> {
        let bounds = [cells.min.xz(), cells.max.xz()];
        let count = self.sites.square_count(bounds);
        check_range::<i64>("the number of structures' squares in the box", count, 0..=MAX_SQUARES)?;
        let mut sites = self.sites.within(&self.bare(), bounds, 1);
        sites.retain(|site| site.cells.intersection(cells).is_some());
        Ok(sites)
    }

    /// The copy that is nearest to a place on the map, of those structures of
    /// [`Definition::all_structures`]. None if there is none within 128 squares.
    pub fn nearest_structure(&self, structures: &[usize], place: IVec2) -> Option<StructureSite> {
        let sites =
            structures.iter().filter_map(|&one| self.sites.nearest(&self.bare(), one, place));
        sites.min_by_key(|site| (site.root().xz() - place).as_i64vec2().length_squared())
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(super) fn relief(&self) -> &Relief {
        &self.relief
    }

    pub(super) fn sites(&self) -> &Sites {
        &self.sites
    }

    pub(super) fn caves(&self) -> &Caves {
        &self.caves
    }

    pub(super) fn snow_seed(&self) -> Seed {
        self.snow
    }

    pub(super) fn bare(&self) -> BareLand<'_> {
        BareLand {
            relief: &self.relief,
            rivers: self.rivers.as_ref(),
            water_level: self.water_level(),
        }
    }

    /// Holds every height.
    pub(super) fn heights(&self) -> RangeInclusive<i32> {
        let (lowest, highest) = self.relief.bounds().into_inner();
        let bed = self.rivers.as_ref().map_or(lowest, |_| self.water_level() - rivers::DEPTH);
        lowest.min(bed)..=highest
    }

    /// The Y of the top cell of water, or one below all land.
    pub(super) fn water_level(&self) -> i32 {
        if self.settings.water_enabled { self.settings.water_level as i32 } else { i32::MIN / 2 }
    }

    pub(super) fn biome_count(&self) -> usize {
        self.biome_blocks.len()
    }

    /// The ids of the top cell and of the soil under it.
    pub(super) fn blocks_of(&self, biome: u8, cover: Cover) -> [i64; 2] {
        let [surface, soil] = self.biome_blocks[usize::from(biome)];
        match cover {
            Cover::Surface => [surface, soil],
            Cover::Snow => [self.settings.snow_block, soil],
            Cover::Shore => [self.settings.shore_block; 2],
            Cover::Cliff => [self.settings.rock_block; 2],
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
}
