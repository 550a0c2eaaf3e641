use godot::prelude::*;
use voxel_arena_core::terrain::{Scatter, ScatterSettings, check_pattern};

use super::parts::ReadPattern;
use super::properties::settings_api;
use crate::pattern::VoxelPattern;
use crate::report::Report;
use crate::watch::Watch;

/// Scatters a pattern, such as a tree, over a [VoxelTerrainSource].
///
/// It belongs in [member VoxelTerrainSource.scatters], or in [member VoxelTerrainBiome.scatters].
/// Copies stand on dry ground, cross chunk borders, fill only air, and keep clear of structures.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelTerrainScatter {
    /// What to scatter, at most 64 cells a side. The middle of its floor stands on the ground.
    #[export]
    #[var(set)]
    pattern: Option<Gd<VoxelPattern>>,
    /// How many cells the pattern is lowered, so that its base meets the ground on a slope.
    #[export(range = (-64.0, 64.0))]
    #[var(get, set)]
    sink: PhantomVar<i64>,
    /// If `true`, each copy takes one of the four turns about Y.
    #[export]
    #[var(get, set)]
    random_turn: PhantomVar<bool>,

    /// The map is cut into squares of this side, and each holds at most one copy. It counts as at
    /// least a quarter of the pattern's width.
    #[export_group(name = "Places")]
    #[export(range = (1.0, 4096.0))]
    #[var(get, set)]
    spacing: PhantomVar<i64>,
    /// How likely a square is to hold a copy, from 0 to 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(get, set)]
    chance: PhantomVar<f64>,
    /// Above 0, copies keep to patches about this many cells across, such as woods, which cover
    /// half of the map.
    #[export(range = (0.0, 16_384.0))]
    #[var(get, set)]
    patch_width: PhantomVar<i64>,
    /// The id of the ground that it stands on. 0 means the `surface_block` of the terrain, or of
    /// the biome there.
    #[export(range = (0.0, 8_388_607.0, hide_slider))]
    #[var(get, set)]
    ground_block: PhantomVar<i64>,
    /// The lowest Y of the ground that it stands on.
    #[export(range = (-16_384.0, 16_384.0))]
    #[var(get, set)]
    min_height: PhantomVar<i64>,
    /// The highest Y of the ground that it stands on.
    #[export(range = (-16_384.0, 16_384.0))]
    #[var(get, set)]
    max_height: PhantomVar<i64>,

    settings: ScatterSettings,
    watch: Option<Watch>,
    base: Base<Resource>,
}

impl VoxelTerrainScatter {
    pub(super) fn compile(this: Gd<Self>, read: ReadPattern) -> Scatter {
        let this = this.bind();
        let pattern = this.pattern.as_ref().map(read);
        Scatter { pattern: pattern.unwrap_or_default(), settings: this.settings }
    }
}

settings_api! {
    VoxelTerrainScatter {
        sink: i64, get_sink, set_sink;
        random_turn: bool, get_random_turn, set_random_turn;
        spacing: i64, get_spacing, set_spacing;
        chance: f64, get_chance, set_chance;
        patch_width: i64, get_patch_width, set_patch_width;
        ground_block: i64, get_ground_block, set_ground_block;
        min_height: i64, get_min_height, set_min_height;
        max_height: i64, get_max_height, set_max_height;
    }

    #[func]
    fn set_pattern(&mut self, pattern: Option<Gd<VoxelPattern>>) {
        let fits = pattern.as_ref().map_or(Ok(()), |new| check_pattern(new.bind().pattern()));
        if fits.or_report("VoxelTerrainScatter.pattern").is_some() {
            let owner = self.base().instance_id();
            self.watch = pattern.as_ref().map(|pattern| Watch::forward(pattern, owner));
            self.pattern = pattern;
            super::settings_lock::emit_changed_afterwards(self.base().instance_id());
        }
    }
}
