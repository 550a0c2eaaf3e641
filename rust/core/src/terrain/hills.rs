//! The built-in shape of the land: rolling hills everywhere, and ridges where a range rises.

use glam::IVec2;

use super::noise::{Noise2, Seed, Stream};
use super::{BiomeSettings, Settings, smoothstep};

/// Each set adds up to 1, which bounds the height.
const HILL_WEIGHTS: [f32; 4] = [0.64, 0.24, 0.09, 0.03];
const RIDGE_WEIGHTS: [f32; 4] = [0.56, 0.27, 0.12, 0.05];

#[derive(Clone, Debug)]
pub(super) struct Hills {
    hills: [Noise2; 4],
    hill_height: f32,
    ranges: Noise2,
    /// The value of `ranges` at the foot of the mountains.
    foot: f32,
    ridges: [Noise2; 4],
    mountain_height: f32,
    /// Whether the land between ridges is low, so that a biome's mountains end in spurs, not a ramp.
    has_deep_valleys: bool,
}

impl Hills {
    pub(super) fn new(settings: &Settings) -> Self {
        let seed = |stream| Seed::new(settings.seed, stream);
        // Noise is mostly near 0, so the foot moves slowly there.
        let bare = 1.0 - 2.0 * settings.mountain_coverage as f32;
        Self {
            hills: Noise2::octaves(seed(Stream::Hills), settings.hill_width),
            hill_height: settings.hill_height as f32,
            ranges: Noise2::new(seed(Stream::Ranges), settings.mountain_width * 3 / 2),
            foot: bare * (0.3 + 0.7 * bare * bare),
            ridges: Noise2::octaves(seed(Stream::Ridges), settings.mountain_width * 3 / 4),
            mountain_height: settings.mountain_height as f32,
            has_deep_valleys: false,
        }
    }

    /// Its mountains are everywhere.
    pub(super) fn of_biome(terrain: &Settings, biome: &BiomeSettings) -> Self {
        let BiomeSettings { hill_height, hill_width, mountain_height, mountain_width, .. } = *biome;
        let own = Settings {
            hill_height,
            hill_width,
            mountain_height,
            mountain_width,
            mountain_coverage: 1.0,
            ..*terrain
        };
        Self { has_deep_valleys: true, ..Self::new(&own) }
    }

    /// The most that hills rise or sink.
    pub(super) fn hill_height(&self) -> f32 {
        self.hill_height
    }

    /// The most that mountains add.
    pub(super) fn mountain_height(&self) -> f32 {
        self.mountain_height
    }

    /// How far the land is above its base.
    pub(super) fn rise(&self, place: IVec2) -> f32 {
        let sum = |octaves: &[Noise2; 4], weights: [f32; 4], shape: fn(f32) -> f32| {
            let parts = octaves.iter().zip(weights);
            parts.fold(0.0, |sum, (noise, weight)| sum + weight * shape(noise.at(place)))
        };
        let mut height = self.hill_height * sum(&self.hills, HILL_WEIGHTS, |value| value);
        if self.mountain_height > 0.0 {
            let range = smoothstep((self.ranges.at(place) - self.foot) * 2.5);
            if range > 0.0 {
                let crest = |value: f32| (1.0 - value.abs()) * (1.0 - value.abs());
                let ridge = sum(&self.ridges, RIDGE_WEIGHTS, crest);
                height += self.mountain_height
                    * range
                    * if self.has_deep_valleys { ridge * ridge } else { ridge };
            }
        }
        height
    }
}
