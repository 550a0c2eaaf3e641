//! How high the land is before rivers and structures, and its biome.

use std::ops::RangeInclusive;

use glam::{DVec2, IVec2};

use super::blended::Blended;
use super::climate::Climate;
use super::height_noise::NoiseSampler;
use super::hills::Hills;
use super::{BiomeSettings, Definition, HeightMap};

/// The most that a height map raises or lowers the land.
const MAX_MAP_RISE: f32 = 16_384.0;

/// A [`HeightMap`] on the map of cells.
struct PlacedMap {
    map: HeightMap,
    pixels_per_cell: f64,
    /// The pixel at the origin.
    origin: DVec2,
    height: f32,
}

impl PlacedMap {
    fn scaled(&self, value: f32) -> f32 {
        (value * self.height).clamp(-MAX_MAP_RISE, MAX_MAP_RISE)
    }

    fn rise(&self, place: IVec2) -> f32 {
        self.scaled(self.map.at(place.as_dvec2() * self.pixels_per_cell + self.origin))
    }
}

pub(super) struct Relief {
    base: i32,
    /// Each biome's height over the base, and its hills. Without biomes, the terrain's own.
    biomes: Vec<(f32, Hills)>,
    climate: Option<Climate>,
    map: Option<PlacedMap>,
    noise: Option<NoiseSampler>,
}

impl Relief {
    pub(super) fn new(definition: &Definition) -> Self {
        let settings = &definition.settings;
        let parts = Vec::from_iter(definition.biomes.iter().map(|biome| biome.settings));
        let of_biome =
            |biome: &BiomeSettings| (biome.base_height as f32, Hills::of_biome(settings, biome));
        let pixel_size = f64::from(settings.height_map_pixel_size as f32);
        // A whole number of cells from the first pixel, so that pixels of one cell are not blended.
        let middle =
            |map: &HeightMap| ((map.size() - 1).as_dvec2() / 2.0 * pixel_size).ceil() / pixel_size;
        let place = |map: HeightMap| PlacedMap {
            pixels_per_cell: 1.0 / pixel_size,
            origin: if settings.height_map_centered { middle(&map) } else { DVec2::ZERO },
            height: settings.height_map_height as f32,
            map,
        };
        Self {
            base: settings.base_height as i32,
            biomes: match parts.is_empty() {
                true => vec![(0.0, Hills::new(settings))],
                false => parts.iter().map(of_biome).collect(),
            },
            climate: (!parts.is_empty()).then(|| Climate::new(settings, &parts)),
            map: definition.height_map.clone().map(place),
            noise: definition.height_noise.as_ref().map(NoiseSampler::new),
        }
    }

    /// Holds every height.
    pub(super) fn bounds(&self) -> RangeInclusive<i32> {
        let of_biome = |(lift, hills): &(f32, Hills)| {
            let (hills, mountains) = match (&self.noise, &self.map) {
                (Some(_), _) => (hills.hill_height(), 0.0),
                (None, Some(_)) => (0.0, 0.0),
                (None, None) => (hills.hill_height(), hills.mountain_height()),
            };
            [lift - hills, lift + hills + mountains]
        };
        let all = || self.biomes.iter().flat_map(of_biome);
        let [low, high] =
            self.map.as_ref().map_or([0.0; 2], |map| map.map.range().map(|end| map.scaled(end)));
        let lowest = (low + all().fold(f32::MAX, f32::min)).floor() as i32;
        self.base + lowest..=self.base + (high + all().fold(f32::MIN, f32::max)).ceil() as i32
    }

    /// A place's biome, and its rise over the base. Nearby places should share `climate`.
    #[inline]
    pub(super) fn at(&self, climate: &Blended, place: IVec2) -> (usize, f32) {
        let noise = self.noise.as_ref().map(|noise| noise.at(place));
        let rise_of = |biome: usize| {
            let (lift, hills) = &self.biomes[biome];
            lift + match (noise, &self.map) {
                (Some(noise), _) => noise * hills.hill_height(),
                (None, Some(_)) => 0.0,
                (None, None) => hills.rise(place),
            }
        };
        let (biome, rise) = match &self.climate {
            Some(biomes) => biomes.blend(climate, place, rise_of),
            None => (0, rise_of(0)),
        };
        (biome, rise + self.map.as_ref().map_or(0.0, |map| map.rise(place)))
    }

    /// The same biome, for less work.
    pub(super) fn biome(&self, climate: &Blended, place: IVec2) -> usize {
        self.climate.as_ref().map_or(0, |biomes| biomes.blend(climate, place, |_| 0.0).0)
    }

    /// The Y of the top cell at that rise.
    pub(super) fn height(&self, rise: f32) -> i32 {
        self.base + (rise + 0.5).floor() as i32
    }
}
