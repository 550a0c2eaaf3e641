//! All that decides a terrain's cells.

use super::noise::Seed;
use super::{
    BiomeSettings, HeightMap, HeightNoise, Ore, ScatterSettings, Settings, Stratum,
    StructureSettings,
};
use crate::grid::Pattern;
use crate::voxel::InputError;
use crate::voxel::limits::check_range;

/// The most parts in each list.
const MAX_LIST_LENGTH: i64 = 64;

/// A terrain's settings and its parts.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "the editor's help explains each field")]
pub struct Definition {
    pub settings: Settings,
    pub strata: Vec<Stratum>,
    pub scatters: Vec<Scatter>,
    pub biomes: Vec<Biome>,
    pub ores: Vec<Ore>,
    pub structures: Vec<Structure>,
    pub height_map: Option<HeightMap>,
    pub height_noise: Option<HeightNoise>,
}

impl From<Settings> for Definition {
    fn from(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }
}

/// A kind of land, and what stands only there.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "the editor's help explains each field")]
pub struct Biome {
    pub settings: BiomeSettings,
    /// How many empty places the user's list has before it. Emptying one then moves no other's trees.
    pub empty_before: usize,
    pub scatters: Vec<Scatter>,
    pub structures: Vec<Structure>,
}

/// A small pattern that fills only air, and where it stands.
#[derive(Clone, Debug, Default)]
pub struct Scatter {
    /// An empty one scatters nothing.
    pub pattern: Pattern,
    /// Where it stands.
    pub settings: ScatterSettings,
}

/// A pattern of any size that takes the land's place, and where it stands.
#[derive(Clone, Debug, Default)]
pub struct Structure {
    /// One with no size places nothing.
    pub pattern: Pattern,
    /// Where it stands.
    pub settings: StructureSettings,
}

/// Where a scatter or a structure is listed.
#[derive(Clone, Copy, Debug)]
pub struct ListPlace {
    /// None for the terrain's own list.
    pub biome: Option<usize>,
    /// Its place in that list.
    pub index: usize,
    /// The biome's place in the user's list.
    biome_place: Option<usize>,
}

impl ListPlace {
    /// It does not depend on the other lists.
    pub(super) fn seed(self, stream: Seed) -> Seed {
        let own = stream.with(self.index as i64);
        self.biome_place.map_or(own, |biome| own.with(biome as i64))
    }
}

impl Definition {
    /// The terrain's own, and then each biome's.
    pub(super) fn all_scatters(&self) -> impl Iterator<Item = (ListPlace, &Scatter)> {
        self.all(&self.scatters, |biome| &biome.scatters)
    }

    /// The terrain's own, and then each biome's.
    pub fn all_structures(&self) -> impl Iterator<Item = (ListPlace, &Structure)> {
        self.all(&self.structures, |biome| &biome.structures)
    }

    fn all<'a, T>(
        &'a self,
        own: &'a [T],
        of_biome: fn(&Biome) -> &[T],
    ) -> impl Iterator<Item = (ListPlace, &'a T)> {
        let biomes = self.biomes.iter().enumerate().map(move |(at, one)| (Some(at), of_biome(one)));
        [(None, own)].into_iter().chain(biomes).flat_map(|(biome, list)| {
            let biome_place = biome.map(|at: usize| at + self.biomes[at].empty_before);
            list.iter()
                .enumerate()
                .map(move |(index, part)| (ListPlace { biome, index, biome_place }, part))
        })
    }

    /// Refuses the first thing that is out of range.
    pub(super) fn check(&self) -> Result<(), InputError> {
        self.settings.check()?;
        check_count("the number of strata", self.strata.len())?;
        check_count("the number of biomes", self.biomes.len())?;
        check_count("the number of ores", self.ores.len())?;
        self.strata.iter().try_for_each(Stratum::check)?;
        self.biomes.iter().try_for_each(|biome| biome.settings.check())?;
        self.ores.iter().try_for_each(Ore::check)?;
        for (list, scatter) in self.all_scatters() {
            check_count("the number of scatters", list.index + 1)?;
            scatter.settings.check().and(check_pattern(&scatter.pattern))?;
        }
        self.all_structures().try_for_each(|(list, structure)| {
            check_count("the number of structures", list.index + 1).and(structure.settings.check())
        })
    }
}

/// Refuses a list of parts that is too long.
pub fn check_count(name: &'static str, count: usize) -> Result<(), InputError> {
    check_range::<i64>(name, count as i64, 0..=MAX_LIST_LENGTH).map(drop)
}

/// Refuses a pattern that is too large to scatter.
pub fn check_pattern(pattern: &Pattern) -> Result<(), InputError> {
    let side = pattern.size().max_element().into();
    check_range::<i64>("the pattern's longest side", side, 0..=64).map(drop)
}
