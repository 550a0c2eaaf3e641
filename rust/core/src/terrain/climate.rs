//! Which biomes a place has. Temperature and moisture are two noises, and the nearest biome wins.

use glam::{IVec2, Vec2};
use smallvec::SmallVec;

use super::blended::Blended;
use super::noise::{Noise2, Seed, Stream};
use super::{BiomeSettings, Settings, smoothstep};

/// Heights blend over at least this much temperature or moisture on each side of a border.
const MIN_BLEND: f32 = 0.06;
/// They blend over more where the biomes' heights differ more, which bounds the slope.
const BLEND_PER_SLOPE: f32 = 1.4;
/// About how many cells a border's bays are wide.
const FRINGE_WIDTH: i64 = 11;
/// About how many cells they are deep.
const FRINGE_DEPTH: f32 = 12.0;

pub(super) struct Climate {
    /// Of temperature, and of moisture.
    noises: [[Noise2; 3]; 2],
    fringe: [Noise2; 2],
    fringe_depth: f32,
    /// Each biome's temperature and moisture.
    points: Vec<Vec2>,
    /// For each pair, what turns a difference of squared distances into a share of the blend.
    /// None if they have one climate, and then the earlier one wins.
    blend_scales: Vec<Option<f32>>,
}

impl Climate {
    pub(super) fn new(settings: &Settings, biomes: &[BiomeSettings]) -> Self {
        let (seed, size) = (Seed::new(settings.seed, Stream::Climate), settings.biome_size);
        let point = |one: &BiomeSettings| Vec2::new(one.temperature as f32, one.moisture as f32);
        let scale = |a: &BiomeSettings, b: &BiomeSettings| {
            let [first, second] = [a, b].map(|one| one.base_height + one.mountain_height / 2);
            let step = (first - second).abs() + (a.hill_height - b.hill_height).abs() / 2;
            let blend = MIN_BLEND.max(BLEND_PER_SLOPE * step as f32 / size as f32);
            let apart = point(a).distance(point(b));
            (apart > 0.0).then(|| 1.0 / (4.0 * blend * apart))
        };
        Self {
            // The widths differ, or both would be a half at the same places.
            noises: [(0, 2 * size), (1, size * 5 / 3)]
                .map(|(index, width)| Noise2::octaves(seed.with(index), width)),
            fringe: [2, 3].map(|index| Noise2::new(seed.with(index), FRINGE_WIDTH)),
            fringe_depth: (FRINGE_DEPTH / size as f32).min(MIN_BLEND / 2.0),
            points: biomes.iter().map(point).collect(),
            blend_scales: biomes.iter().flat_map(|a| biomes.iter().map(|b| scale(a, b))).collect(),
        }
    }

    /// Temperature and moisture, spread about evenly from 0 to 1. Both are a half at the origin.
    fn at(&self, place: IVec2) -> Vec2 {
        Vec2::from(self.noises.map(|[wide, middle, narrow]| {
            let value = 2.1 * wide.at(place) + 0.9 * middle.at(place) + 0.4 * narrow.at(place);
            (0.5 + 0.55 * value / (1.0 + value * value).sqrt()).clamp(0.0, 1.0)
        }))
    }

    fn distances(&self, climate: Vec2) -> SmallVec<[f32; 16]> {
        self.points.iter().map(|point| point.distance_squared(climate)).collect()
    }

    /// The biome of a place, and the blend there of each biome's `value`.
    pub(super) fn blend(
        &self,
        samples: &Blended,
        place: IVec2,
        value: impl Fn(usize) -> f32,
    ) -> (usize, f32) {
        let climate = samples.at(place, |corner| self.at(corner));
        let (distances, count) = (&self.distances(climate)[..], self.points.len());
        // From 0 to 1 across the border with `other`: how much of `biome` is left.
        let side = |biome: usize, other: usize| match self.blend_scales[biome * count + other] {
            None => f32::from(biome <= other),
            Some(scale) => 0.5 + (distances[other] - distances[biome]) * scale,
        };
        let own = nearest(distances);
        let near: SmallVec<[usize; 16]> =
            (0..count).filter(|&biome| side(biome, own) > 0.0).collect();
        if near.len() == 1 {
            return (own, value(own));
        }
        let (mut sum, mut total) = (0.0, 0.0);
        for biome in near {
            let weight = (0..count).map(|other| smoothstep(side(biome, other))).product::<f32>();
            if weight > 0.0 {
                (sum, total) = (sum + weight * value(biome), total + weight);
            }
        }
        // The fringe is two more noises, and matters only close to a border.
        let reach = distances[own].sqrt() + 3.0 * self.fringe_depth;
        if distances.iter().filter(|&&distance| distance <= reach * reach).count() == 1 {
            return (own, sum / total);
        }
        let fringe = Vec2::from(self.fringe.map(|noise| noise.at(place))) * self.fringe_depth;
        (nearest(&self.distances(climate + fringe)), sum / total)
    }
}

/// The first of the least.
fn nearest(distances: &[f32]) -> usize {
    (1..distances.len()).fold(0, |best, at| if distances[at] < distances[best] { at } else { best })
}
