//! Godot's `FastNoiseLite`, computed here so that any thread and any platform get the same values.

use fastnoise_lite::{
    CellularDistanceFunction, CellularReturnType, DomainWarpType, FastNoiseLite, FractalType,
    NoiseType,
};
use glam::{IVec2, Vec2};

use crate::voxel::InputError;
use crate::voxel::limits::check_number;

const MAX: f64 = f32::MAX as f64;
/// Godot's inspector allows 10.
const MAX_OCTAVES: f64 = 16.0;

/// Godot's name for each setting, and its greatest size.
const PROPERTIES: [(&str, f64); 20] = [
    ("noise_type", 5.0),
    ("seed", MAX),
    ("frequency", MAX),
    ("fractal_type", 3.0),
    ("fractal_octaves", MAX_OCTAVES),
    ("fractal_lacunarity", MAX),
    ("fractal_gain", MAX),
    ("fractal_weighted_strength", MAX),
    ("fractal_ping_pong_strength", MAX),
    ("cellular_distance_function", 3.0),
    ("cellular_jitter", MAX),
    ("cellular_return_type", 6.0),
    ("domain_warp_enabled", 1.0),
    ("domain_warp_type", 2.0),
    ("domain_warp_amplitude", MAX),
    ("domain_warp_frequency", MAX),
    ("domain_warp_fractal_type", 2.0),
    ("domain_warp_fractal_octaves", MAX_OCTAVES),
    ("domain_warp_fractal_lacunarity", MAX),
    ("domain_warp_fractal_gain", MAX),
];

/// The settings of a `FastNoiseLite`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeightNoise {
    /// In the order of [`PROPERTIES`].
    values: [f64; PROPERTIES.len()],
    offset: Vec2,
}

impl HeightNoise {
    /// From the X and Y of its `offset`, and each other property by its name in Godot.
    pub fn new(offset: Vec2, property: impl Fn(&str) -> f64) -> Result<Self, InputError> {
        let values = PROPERTIES.map(|(name, _)| property(name));
        let offsets = offset.to_array().map(|part| (("offset", MAX), f64::from(part)));
        for ((name, most), value) in PROPERTIES.into_iter().zip(values).chain(offsets) {
            check_number(name, value, if most == MAX { -MAX } else { 0.0 }..=most)?;
        }
        Ok(Self { values, offset })
    }

    fn get(&self, name: &str) -> f64 {
        let index = PROPERTIES.iter().position(|property| property.0 == name);
        self.values[index.expect("it is listed")]
    }

    /// For the identity.
    pub(super) fn numbers(&self) -> impl Iterator<Item = i64> {
        let all = self.values.map(|value| value as f32).into_iter().chain(self.offset.to_array());
        all.map(|value| value.to_bits().into()).chain([self.get("seed") as i64])
    }
}

pub(super) struct NoiseSampler {
    noise: FastNoiseLite,
    warp: Option<FastNoiseLite>,
    offset: Vec2,
}

impl NoiseSampler {
    /// The lists are in the order of Godot's enums.
    pub(super) fn new(settings: &HeightNoise) -> Self {
        use CellularDistanceFunction as Distance;
        use CellularReturnType as Return;
        let choice = |name| settings.get(name) as usize;
        let number = |name: &str| Some(settings.get(name) as f32);
        let with_fractal = |prefix: &str, fractal| {
            let mut noise = FastNoiseLite::with_seed(settings.get("seed") as i32);
            noise.set_fractal_type(Some(fractal));
            noise.set_frequency(number(&format!("{prefix}frequency")));
            noise
                .set_fractal_octaves(number(&format!("{prefix}fractal_octaves")).map(|n| n as i32));
            noise.set_fractal_lacunarity(number(&format!("{prefix}fractal_lacunarity")));
            noise.set_fractal_gain(number(&format!("{prefix}fractal_gain")));
            noise
        };

        let fractals =
            [FractalType::None, FractalType::FBm, FractalType::Ridged, FractalType::PingPong];
        let mut noise = with_fractal("", fractals[choice("fractal_type")]);
        let types = [
            NoiseType::OpenSimplex2,
            NoiseType::OpenSimplex2S,
            NoiseType::Cellular,
            NoiseType::Perlin,
            NoiseType::ValueCubic,
            NoiseType::Value,
        ];
        let distances =
            [Distance::Euclidean, Distance::EuclideanSq, Distance::Manhattan, Distance::Hybrid];
        let returns = [
            Return::CellValue,
            Return::Distance,
            Return::Distance2,
            Return::Distance2Add,
            Return::Distance2Sub,
            Return::Distance2Mul,
            Return::Distance2Div,
        ];
        noise.set_noise_type(Some(types[choice("noise_type")]));
        noise.set_fractal_weighted_strength(number("fractal_weighted_strength"));
        noise.set_fractal_ping_pong_strength(number("fractal_ping_pong_strength"));
        noise.set_cellular_distance_function(Some(distances[choice("cellular_distance_function")]));
        noise.set_cellular_return_type(Some(returns[choice("cellular_return_type")]));
        noise.set_cellular_jitter(number("cellular_jitter"));

        let fractals = [
            FractalType::None,
            FractalType::DomainWarpProgressive,
            FractalType::DomainWarpIndependent,
        ];
        let types = [
            DomainWarpType::OpenSimplex2,
            DomainWarpType::OpenSimplex2Reduced,
            DomainWarpType::BasicGrid,
        ];
        let mut warp = with_fractal("domain_warp_", fractals[choice("domain_warp_fractal_type")]);
        warp.set_domain_warp_type(Some(types[choice("domain_warp_type")]));
        warp.set_domain_warp_amp(number("domain_warp_amplitude"));
        let warp = (choice("domain_warp_enabled") == 1).then_some(warp);
        Self { noise, warp, offset: settings.offset }
    }

    /// From -1 to 1.
    pub(super) fn at(&self, place: IVec2) -> f32 {
        let (x, y) = (place.as_vec2() + self.offset).into();
        let (x, y) = self.warp.as_ref().map_or((x, y), |warp| warp.domain_warp_2d(x, y));
        let value = self.noise.get_noise_2d(x, y);
        if value.is_nan() { 0.0 } else { value.clamp(-1.0, 1.0) }
    }
}
