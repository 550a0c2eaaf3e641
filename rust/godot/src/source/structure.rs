use godot::prelude::*;
use voxel_arena_core::terrain::{Structure, StructureSettings};

use super::parts::ReadPattern;
use super::properties::settings_api;
use crate::pattern::VoxelPattern;
use crate::report::Report;
use crate::watch::Watch;

/// Builds a pattern, such as a ruin, a village or a dungeon, into a [VoxelTerrainSource].
///
/// It belongs in [member VoxelTerrainSource.structures], or in [member VoxelTerrainBiome.structures].
/// Copies stand on dry ground or lie under it, and never overlap each other or those of another
/// structure. [method VoxelTerrainSource.find_structure] gives the nearest.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelTerrainStructure {
    /// What to build, of any size. It keeps its shapes, attributes and metadata.
    #[export]
    #[var(set)]
    pattern: Option<Gd<VoxelPattern>>,
    /// If `true`, each copy takes one of the four turns about Y.
    #[export]
    #[var(get, set)]
    random_turn: PhantomVar<bool>,
    /// If `true`, the air in the pattern's box takes the land's place. In a part that is sunk it
    /// does so only over a voxel of the pattern, as in a cellar. It never opens a hole beside
    /// water.
    #[export]
    #[var(get, set)]
    clear_air: PhantomVar<bool>,

    /// If `true`, the ground under a copy is made level, and slopes to the land around it. If
    /// `false`, the copy stands at the height of the lowest ground under it.
    #[export_group(name = "Ground")]
    #[export]
    #[var(get, set)]
    level_ground: PhantomVar<bool>,
    /// How many of the pattern's lowest layers lie in the ground, such as a floor or a cellar.
    #[export(range = (0.0, 4096.0))]
    #[var(get, set)]
    sink: PhantomVar<i64>,
    /// Above 0, copies are underground, with about this many cells of ground over them. The ground
    /// is then not levelled, and may be steep or under water.
    #[export(range = (0.0, 4096.0))]
    #[var(get, set)]
    depth: PhantomVar<i64>,

    /// The map is cut into squares of this side, and each holds at most one copy. It counts as at
    /// least the width of a copy with its slopes.
    #[export_group(name = "Places")]
    #[export(range = (1.0, 16_384.0))]
    #[var(get, set)]
    spacing: PhantomVar<i64>,
    /// How likely a square is to hold a copy if the land there suits it, from 0 to 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(get, set)]
    chance: PhantomVar<f64>,
    /// The most that the ground under a copy may rise before it is levelled, as a share of the
    /// pattern's width.
    #[export(range = (0.0, 16.0, 0.01))]
    #[var(get, set)]
    max_slope: PhantomVar<f64>,
    /// The lowest Y of the ground that it stands on, or underground of its floor.
    #[export(range = (-16_384.0, 16_384.0))]
    #[var(get, set)]
    min_height: PhantomVar<i64>,
    /// The highest Y of the ground that it stands on, or underground of its floor.
    #[export(range = (-16_384.0, 16_384.0))]
    #[var(get, set)]
    max_height: PhantomVar<i64>,

    settings: StructureSettings,
    watch: Option<Watch>,
    base: Base<Resource>,
}

impl VoxelTerrainStructure {
    pub(super) fn compile(this: Gd<Self>, read: ReadPattern) -> Structure {
        let this = this.bind();
        let pattern = this.pattern.as_ref().map(read);
        Structure { pattern: pattern.unwrap_or_default(), settings: this.settings }
    }
}

settings_api! {
    VoxelTerrainStructure {
        random_turn: bool, get_random_turn, set_random_turn;
        clear_air: bool, get_clear_air, set_clear_air;
        level_ground: bool, get_level_ground, set_level_ground;
        sink: i64, get_sink, set_sink;
        depth: i64, get_depth, set_depth;
        spacing: i64, get_spacing, set_spacing;
        chance: f64, get_chance, set_chance;
        max_slope: f64, get_max_slope, set_max_slope;
        min_height: i64, get_min_height, set_min_height;
        max_height: i64, get_max_height, set_max_height;
    }

    #[func]
    fn set_pattern(&mut self, pattern: Option<Gd<VoxelPattern>>) {
        let owner = self.base().instance_id();
        self.watch = pattern.as_ref().map(|pattern| Watch::forward(pattern, owner));
        self.pattern = pattern;
        super::settings_lock::emit_changed_afterwards(self.base().instance_id());
    }
}
