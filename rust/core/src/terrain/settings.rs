//! What a designer sets, with its defaults and ranges. The editor's help explains each field.
//!
//! Resources store only what differs from a default, so a default may never change.
#![allow(missing_docs, reason = "see above")]

use std::ops::RangeInclusive;

use crate::grid::Pattern;
use crate::voxel::limits::{check_number, check_range};
use crate::voxel::{BlockId, InputError};

/// The most strata, and the most scatters, of one terrain.
pub(super) const MAX_LIST_LENGTH: i64 = 64;

const LEVELS: RangeInclusive<i64> = -16_384..=16_384;
const HEIGHTS: RangeInclusive<i64> = 0..=4096;
const WIDTHS: RangeInclusive<i64> = 8..=16_384;
const BLOCKS: RangeInclusive<i64> = 1..=BlockId::MAX as i64;

type Rule = (&'static str, i64, RangeInclusive<i64>);

fn check_all(rules: impl IntoIterator<Item = Rule>) -> Result<(), InputError> {
    rules
        .into_iter()
        .try_for_each(|(name, value, range)| check_range::<i32>(name, value, range).map(drop))
}

/// The land, without its strata and scatters. The default blocks are the starter set's.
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

    /// Refuses the first field that is out of its range.
    pub fn check(&self) -> Result<(), InputError> {
        check_number("mountain_coverage", self.mountain_coverage, 0.0..=1.0)?;
        check_all(self.rules())
    }

    /// For the identity. A field that is added later may count only where it is not its default.
    pub(super) fn numbers(&self) -> impl Iterator<Item = i64> {
        let others = [
            self.seed,
            fraction_bits(self.mountain_coverage),
            self.water_enabled.into(),
            self.caves_enabled.into(),
        ];
        self.rules().map(|rule| rule.1).into_iter().chain(others)
    }
}

/// Fractions are used as `f32`, which survives being saved as text.
fn fraction_bits(fraction: f64) -> i64 {
    (fraction as f32).abs().to_bits().into()
}

/// A band of one block under the soil.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stratum {
    pub block: i64,
    pub thickness: i64,
}

impl Default for Stratum {
    fn default() -> Self {
        Self { block: 7, thickness: 4 }
    }
}

impl Stratum {
    /// Refuses the first field that is out of its range.
    pub fn check(&self) -> Result<(), InputError> {
        check_all([("block", self.block, BLOCKS), ("thickness", self.thickness, 1..=4096)])
    }
}

/// Where copies of a pattern stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScatterSettings {
    pub spacing: i64,
    pub chance: f64,
    pub patch_width: i64,
    pub ground_block: i64,
    pub min_height: i64,
    pub max_height: i64,
    pub sink: i64,
    pub random_turn: bool,
}

impl Default for ScatterSettings {
    fn default() -> Self {
        Self {
            spacing: 10,
            chance: 0.5,
            patch_width: 0,
            ground_block: 0,
            min_height: *LEVELS.start(),
            max_height: *LEVELS.end(),
            sink: 0,
            random_turn: true,
        }
    }
}

impl ScatterSettings {
    fn rules(&self) -> [Rule; 6] {
        [
            ("spacing", self.spacing, 1..=4096),
            ("patch_width", self.patch_width, 0..=*WIDTHS.end()),
            ("ground_block", self.ground_block, 0..=*BLOCKS.end()),
            ("min_height", self.min_height, LEVELS),
            ("max_height", self.max_height, LEVELS),
            ("sink", self.sink, -64..=64),
        ]
    }

    /// Refuses the first field that is out of its range.
    pub fn check(&self) -> Result<(), InputError> {
        check_number("chance", self.chance, 0.0..=1.0)?;
        check_all(self.rules())
    }

    /// As [`Settings::numbers`].
    pub(super) fn numbers(&self) -> impl Iterator<Item = i64> {
        let others = [fraction_bits(self.chance), self.random_turn.into()];
        self.rules().map(|rule| rule.1).into_iter().chain(others)
    }
}

/// Refuses a pattern that is too large to scatter.
pub fn check_pattern(pattern: &Pattern) -> Result<(), InputError> {
    check_all([("the pattern's longest side", pattern.size().max_element().into(), 0..=64)])
}
