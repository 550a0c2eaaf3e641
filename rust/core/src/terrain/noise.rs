//! Randomness that depends only on a seed and a place.

use glam::{DVec2, DVec3, IVec2, IVec3};
use noise_functions::{Perlin, Sample};

/// Independent streams of random bits, each derived from the last.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seed(u64);

/// What a terrain's seed is first split by.
#[derive(Clone, Copy)]
pub(super) enum Stream {
    Hills = 1,
    Ranges = 2,
    Ridges = 3,
    Snow = 4,
    Caves = 5,
    Scatters = 6,
    Identity = 7,
    Climate = 8,
    Rivers = 9,
    Ores = 10,
    Structures = 11,
}

impl Seed {
    pub(super) fn new(seed: i64, stream: Stream) -> Self {
        Self(0).with(seed).with(stream as i64)
    }

    pub(super) fn with(self, number: i64) -> Self {
        Self(crate::split_mix::split_mix(self.0 ^ number.cast_unsigned()))
    }

    pub(super) fn at(self, place: IVec2) -> Self {
        self.with(i64::from(place.x) << 32 | i64::from(place.y.cast_unsigned()))
    }

    pub(super) fn bits(self) -> u64 {
        self.0
    }

    /// From 0 to `count - 1`.
    pub(super) fn below(self, count: i32) -> i32 {
        (((self.0 >> 32) * count as u64) >> 32) as i32
    }

    /// From 0 to just under 1.
    pub(super) fn fraction(self) -> f32 {
        self.below(1 << 24) as f32 / (1 << 24) as f32
    }
}

/// Smooth noise over the map, from -1 to 1, and 0 at the origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Noise2 {
    seed: i32,
    /// Scales and turns a place, as a complex number, so that no feature follows the axes.
    step: DVec2,
}

impl Noise2 {
    pub(super) fn new(seed: Seed, width: i64) -> Self {
        Self { seed: seed.0 as i32, step: DVec2::new(0.96, 0.28) / width as f64 }
    }

    /// Each is turned against the last, and a little under half as wide.
    pub(super) fn octaves<const COUNT: usize>(seed: Seed, width: i64) -> [Self; COUNT] {
        let mut step = Self::new(seed, width).step;
        std::array::from_fn(|octave| {
            let noise = Self { seed: seed.with(octave as i64).0 as i32, step };
            step = step.rotate(DVec2::new(1.7, 1.3));
            noise
        })
    }

    /// Rounding to `f32` moves a place by under half a cell, even at the coordinate limit.
    #[inline]
    pub(super) fn at(self, place: IVec2) -> f32 {
        let point = self.step.rotate(place.as_dvec2()).as_vec2();
        Perlin.sample_with_seed(point.to_array(), self.seed).clamp(-1.0, 1.0)
    }
}

/// Smooth noise through space, from about -1 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Noise3 {
    seed: i32,
    step: DVec3,
    /// Without it, every such noise would be 0 at the same places.
    shift: DVec3,
}

impl Noise3 {
    pub(super) fn new(seed: Seed, widths: DVec3) -> Self {
        let shift = [0, 1, 2].map(|axis| seed.with(axis).fraction().into());
        Self { seed: seed.0 as i32, step: 1.0 / widths, shift: shift.into() }
    }

    #[inline]
    pub(super) fn at(self, cell: IVec3) -> f32 {
        let point = (cell.as_dvec3() * self.step + self.shift).as_vec3();
        Perlin.sample_with_seed(point.to_array(), self.seed)
    }
}
