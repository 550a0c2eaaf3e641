//! What a designer sets, with its defaults and ranges. The editor's help explains each field.
//!
//! Resources store only what differs from a default, so a default may never change.
#![allow(missing_docs, reason = "see above")]

use std::ops::RangeInclusive;

use crate::voxel::limits::{check_number, check_range};
use crate::voxel::{BlockId, InputError};

pub(super) const LEVELS: RangeInclusive<i64> = -16_384..=16_384;
pub(super) const HEIGHTS: RangeInclusive<i64> = 0..=4096;
pub(super) const WIDTHS: RangeInclusive<i64> = 8..=16_384;
pub(super) const BLOCKS: RangeInclusive<i64> = 1..=BlockId::MAX as i64;

pub(super) type Rule = (&'static str, i64, RangeInclusive<i64>);

pub(super) fn check_all(rules: impl IntoIterator<Item = Rule>) -> Result<(), InputError> {
    rules
        .into_iter()
        .try_for_each(|(name, value, range)| check_range::<i32>(name, value, range).map(drop))
}

/// The land, without its lists of parts. The default blocks are the starter set's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub seed: i64,
    pub base_height: i64,
    pub hill_height: i64,
    pub hill_width: i64,
    pub mountain_height: i64,
    pub mountain_width: i64,
    pub mountain_coverage: f64,
    pub surface_block: i64,
    pub soil_block: i64,
    pub soil_depth: i64,
    pub rock_block: i64,
    pub cliff_height: i64,
    pub snow_block: i64,
    pub snow_level: i64,
    pub water_enabled: bool,
    pub water_block: i64,
    pub water_level: i64,
    pub shore_block: i64,
    pub shore_height: i64,
    pub caves_enabled: bool,
    pub cave_depth: i64,
    pub cave_width: i64,
    pub cave_spacing: i64,
    pub cave_chambers: f64,
    pub biome_size: i64,
    pub rivers_enabled: bool,
    pub river_width: i64,
    pub river_spacing: i64,
    pub height_map_height: i64,
    pub height_map_pixel_size: f64,
    pub height_map_centered: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            base_height: 0,
            hill_height: 24,
            hill_width: 128,
            mountain_height: 96,
            mountain_width: 256,
            mountain_coverage: 0.3,
            surface_block: 1,
            soil_block: 2,
            soil_depth: 3,
            rock_block: 3,
            cliff_height: 2,
            snow_block: 8,
            snow_level: 56,
            water_enabled: true,
            water_block: 16,
            water_level: -5,
            shore_block: 6,
            shore_height: 1,
            caves_enabled: true,
            cave_depth: 40,
            cave_width: 6,
            cave_spacing: 80,
            cave_chambers: 0.0,
            biome_size: 512,
            rivers_enabled: false,
            river_width: 14,
            river_spacing: 256,
            height_map_height: 128,
            height_map_pixel_size: 1.0,
            height_map_centered: false,
        }
    }
}

impl Settings {
    fn rules(&self) -> [Rule; 19] {
        [
            ("base_height", self.base_height, LEVELS),
            ("hill_height", self.hill_height, HEIGHTS),
            ("hill_width", self.hill_width, WIDTHS),
            ("mountain_height", self.mountain_height, HEIGHTS),
            ("mountain_width", self.mountain_width, WIDTHS),
            ("surface_block", self.surface_block, BLOCKS),
            ("soil_block", self.soil_block, BLOCKS),
            ("soil_depth", self.soil_depth, HEIGHTS),
            ("rock_block", self.rock_block, BLOCKS),
            ("cliff_height", self.cliff_height, HEIGHTS),
            ("snow_block", self.snow_block, BLOCKS),
            ("snow_level", self.snow_level, LEVELS),
            ("water_block", self.water_block, BLOCKS),
            ("water_level", self.water_level, LEVELS),
            ("shore_block", self.shore_block, BLOCKS),
            ("shore_height", self.shore_height, HEIGHTS),
            ("cave_depth", self.cave_depth, 1..=4096),
            ("cave_width", self.cave_width, 2..=64),
            ("cave_spacing", self.cave_spacing, 16..=1024),
        ]
    }

    /// Those that the identity counts only if one of them is changed.
    fn optional_rules(&self) -> [Rule; 4] {
        [
            ("biome_size", self.biome_size, 32..=*WIDTHS.end()),
            ("river_width", self.river_width, 4..=128),
            ("river_spacing", self.river_spacing, 128..=4096),
            ("height_map_height", self.height_map_height, 1..=*LEVELS.end()),
        ]
    }

    fn optional_numbers(&self) -> Vec<i64> {
        let fractions = [self.cave_chambers, self.height_map_pixel_size].map(fraction_bits);
        let flags = [self.rivers_enabled, self.height_map_centered].map(i64::from);
        self.optional_rules().map(|rule| rule.1).into_iter().chain(fractions).chain(flags).collect()
    }

    /// Refuses the first field that is out of its range.
    pub fn check(&self) -> Result<(), InputError> {
        check_number("mountain_coverage", self.mountain_coverage, 0.0..=1.0)?;
        check_number("cave_chambers", self.cave_chambers, 0.0..=1.0)?;
        check_number("height_map_pixel_size", self.height_map_pixel_size, 0.01..=1024.0)?;
        check_all(self.rules().into_iter().chain(self.optional_rules()))
    }

    /// For the identity. A field that is added later may count only where it is not its default.
    pub(super) fn numbers(&self) -> impl Iterator<Item = i64> {
        let others = [
            self.seed,
            fraction_bits(self.mountain_coverage),
            self.water_enabled.into(),
            self.caves_enabled.into(),
        ];
        let optional =
            Some(self.optional_numbers()).filter(|own| *own != Self::default().optional_numbers());
        self.rules()
            .map(|rule| rule.1)
            .into_iter()
            .chain(others)
            .chain(optional.into_iter().flatten())
    }
}

/// Fractions are used as `f32`, which survives being saved as text.
pub(super) fn fraction_bits(fraction: f64) -> i64 {
    (fraction as f32).abs().to_bits().into()
}
