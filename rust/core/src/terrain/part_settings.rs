//! The settings of a terrain's parts. As in [`super::settings`], a default may never change.
#![allow(missing_docs, reason = "the editor's help explains each field")]

use super::settings::{BLOCKS, HEIGHTS, LEVELS, Rule, WIDTHS, check_all, fraction_bits};
use crate::voxel::InputError;
use crate::voxel::limits::check_number;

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

    /// For the identity.
    pub(super) fn numbers(&self) -> impl Iterator<Item = i64> {
        let others = [fraction_bits(self.chance), self.random_turn.into()];
        self.rules().map(|rule| rule.1).into_iter().chain(others)
    }
}

/// Where a biome lies, and its land.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BiomeSettings {
    pub temperature: f64,
    pub moisture: f64,
    pub base_height: i64,
    pub hill_height: i64,
    pub hill_width: i64,
    pub mountain_height: i64,
    pub mountain_width: i64,
    pub surface_block: i64,
    pub soil_block: i64,
}

impl Default for BiomeSettings {
    fn default() -> Self {
        Self {
            temperature: 0.5,
            moisture: 0.5,
            base_height: 0,
            hill_height: 24,
            hill_width: 128,
            mountain_height: 0,
            mountain_width: 256,
            surface_block: 1,
            soil_block: 2,
        }
    }
}

impl BiomeSettings {
    fn rules(&self) -> [Rule; 7] {
        [
            ("base_height", self.base_height, -4096..=4096),
            ("hill_height", self.hill_height, HEIGHTS),
            ("hill_width", self.hill_width, WIDTHS),
            ("mountain_height", self.mountain_height, HEIGHTS),
            ("mountain_width", self.mountain_width, WIDTHS),
            ("surface_block", self.surface_block, BLOCKS),
            ("soil_block", self.soil_block, BLOCKS),
        ]
    }

    /// Refuses the first field that is out of its range.
    pub fn check(&self) -> Result<(), InputError> {
        check_number("temperature", self.temperature, 0.0..=1.0)?;
        check_number("moisture", self.moisture, 0.0..=1.0)?;
        check_all(self.rules())
    }

    /// For the identity.
    pub(super) fn numbers(&self) -> impl Iterator<Item = i64> {
        let others = [fraction_bits(self.temperature), fraction_bits(self.moisture)];
        self.rules().map(|rule| rule.1).into_iter().chain(others)
    }
}

/// Veins of one block in the rock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ore {
    pub block: i64,
    pub min_height: i64,
    pub max_height: i64,
    pub vein_size: i64,
    pub share: f64,
}

impl Default for Ore {
    fn default() -> Self {
        Self {
            block: 1_000_009,
            min_height: *LEVELS.start(),
            max_height: *LEVELS.end(),
            vein_size: 8,
            share: 0.01,
        }
    }
}

impl Ore {
    fn rules(&self) -> [Rule; 4] {
        [
            ("block", self.block, BLOCKS),
            ("min_height", self.min_height, LEVELS),
            ("max_height", self.max_height, LEVELS),
            ("vein_size", self.vein_size, 1..=1024),
        ]
    }

    /// Refuses the first field that is out of its range.
    pub fn check(&self) -> Result<(), InputError> {
        check_number("share", self.share, 0.0..=1.0)?;
        check_all(self.rules())
    }

    /// For the identity.
    pub(super) fn numbers(&self) -> impl Iterator<Item = i64> {
        let others = [fraction_bits(self.share)];
        self.rules().map(|rule| rule.1).into_iter().chain(others)
    }
}

/// Where copies of a structure stand, and what they do to the land.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StructureSettings {
    pub spacing: i64,
    pub chance: f64,
    pub max_slope: f64,
    pub min_height: i64,
    pub max_height: i64,
    pub sink: i64,
    pub depth: i64,
    pub random_turn: bool,
    pub clear_air: bool,
    pub level_ground: bool,
}

impl Default for StructureSettings {
    fn default() -> Self {
        Self {
            spacing: 256,
            chance: 1.0,
            max_slope: 0.5,
            min_height: *LEVELS.start(),
            max_height: *LEVELS.end(),
            sink: 0,
            depth: 0,
            random_turn: true,
            clear_air: true,
            level_ground: true,
        }
    }
}

impl StructureSettings {
    fn rules(&self) -> [Rule; 5] {
        [
            ("spacing", self.spacing, 1..=*WIDTHS.end()),
            ("min_height", self.min_height, LEVELS),
            ("max_height", self.max_height, LEVELS),
            ("sink", self.sink, HEIGHTS),
            ("depth", self.depth, HEIGHTS),
        ]
    }

    /// Refuses the first field that is out of its range.
    pub fn check(&self) -> Result<(), InputError> {
        check_number("chance", self.chance, 0.0..=1.0)?;
        check_number("max_slope", self.max_slope, 0.0..=16.0)?;
        check_all(self.rules())
    }

    /// For the identity.
    pub(super) fn numbers(&self) -> impl Iterator<Item = i64> {
        let others = [
            fraction_bits(self.chance),
            fraction_bits(self.max_slope),
            self.random_turn.into(),
            self.clear_air.into(),
            self.level_ground.into(),
        ];
        self.rules().map(|rule| rule.1).into_iter().chain(others)
    }
}
