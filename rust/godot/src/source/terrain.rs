use godot::prelude::*;
use voxel_arena_core::glam::IVec2;
use voxel_arena_core::terrain::{Land, Settings, Terrain};
use voxel_arena_core::voxel::InputError;
use voxel_arena_core::voxel::limits::{MAX_COORDINATE, check_range};

use super::properties::settings_api;
use super::scatter::VoxelTerrainScatter;
use super::stratum::VoxelTerrainStratum;
use crate::report::Report;
use crate::watch::Watch;

/// Endless hills, mountains, lakes and caves, with patterns such as trees scattered over them.
///
/// Set it as [member VoxelLayer.source]. Its default ids are those of the starter blocks, and
/// `starter/starter_terrain.tres` in the addon adds trees and flowers. The same settings give the
/// same cells on every platform and in every release. All lengths are in the layer's own cells.
//
// `subclass` registers it, and must be told of any callback that an `I*` impl adds.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelTerrainSource {
    /// Each number gives another world.
    #[export]
    #[var(get, set)]
    seed: PhantomVar<i64>,

    /// The Y around which the hills roll.
    #[export_group(name = "Hills and Mountains")]
    #[export(range = (-16_384.0, 16_384.0))]
    #[var(get, set)]
    base_height: PhantomVar<i64>,
    /// The most cells that hills rise above [member base_height], and valleys sink below it. Most
    /// stay within half of that.
    #[export(range = (0.0, 4096.0))]
    #[var(get, set)]
    hill_height: PhantomVar<i64>,
    /// About how many cells a hill is across.
    #[export(range = (8.0, 16_384.0))]
    #[var(get, set)]
    hill_width: PhantomVar<i64>,
    /// The most cells that mountains add to the hills.
    #[export(range = (0.0, 4096.0))]
    #[var(get, set)]
    mountain_height: PhantomVar<i64>,
    /// About how many cells a mountain is across.
    #[export(range = (8.0, 16_384.0))]
    #[var(get, set)]
    mountain_width: PhantomVar<i64>,
    /// About how much of the map has mountains, from 0 to 1. Up to 0.5, none stands at the origin.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(get, set)]
    mountain_coverage: PhantomVar<f64>,

    /// The id of the top cell, such as grass.
    #[export_group(name = "Ground")]
    #[export(range = (1.0, 8_388_607.0, hide_slider))]
    #[var(get, set)]
    surface_block: PhantomVar<i64>,
    /// The id of the cells under the top one.
    #[export(range = (1.0, 8_388_607.0, hide_slider))]
    #[var(get, set)]
    soil_block: PhantomVar<i64>,
    /// How many cells of soil there are.
    #[export(range = (0.0, 4096.0))]
    #[var(get, set)]
    soil_depth: PhantomVar<i64>,
    /// Up to 64 bands between the soil and the rock, from the top down. After changing the array in
    /// place, call [method Resource.emit_changed].
    #[export]
    #[var(set)]
    strata: Array<Option<Gd<VoxelTerrainStratum>>>,
    /// The id of cliffs, and of all that lies under the soil and the [member strata].
    #[export(range = (1.0, 8_388_607.0, hide_slider))]
    #[var(get, set)]
    rock_block: PhantomVar<i64>,
    /// Ground that is this many cells above the ground beside it is bare rock. 0 means never.
    #[export(range = (0.0, 4096.0))]
    #[var(get, set)]
    cliff_height: PhantomVar<i64>,
    /// The id of the top cell on high ground.
    #[export(range = (1.0, 8_388_607.0, hide_slider))]
    #[var(get, set)]
    snow_block: PhantomVar<i64>,
    /// The Y at which snow begins.
    #[export(range = (-16_384.0, 16_384.0))]
    #[var(get, set)]
    snow_level: PhantomVar<i64>,

    /// If `false`, there is no water and no shore.
    #[export_group(name = "Water")]
    #[export]
    #[var(get, set)]
    water_enabled: PhantomVar<bool>,
    /// The id of water.
    #[export(range = (1.0, 8_388_607.0, hide_slider))]
    #[var(get, set)]
    water_block: PhantomVar<i64>,
    /// The Y of the top cell of water. It fills the valleys, but not the caves.
    #[export(range = (-16_384.0, 16_384.0))]
    #[var(get, set)]
    water_level: PhantomVar<i64>,
    /// The id of the top cell and the soil, under water and beside it.
    #[export(range = (1.0, 8_388_607.0, hide_slider))]
    #[var(get, set)]
    shore_block: PhantomVar<i64>,
    /// How many cells above [member water_level] the shore reaches.
    #[export(range = (0.0, 4096.0))]
    #[var(get, set)]
    shore_height: PhantomVar<i64>,

    /// If `true`, tunnels wind through the ground, and open where they meet dry land.
    #[export_group(name = "Caves")]
    #[export]
    #[var(get, set)]
    caves_enabled: PhantomVar<bool>,
    /// How many cells under the surface the tunnels reach. Deeper ones take more time and
    /// triangles.
    #[export(range = (1.0, 4096.0))]
    #[var(get, set)]
    cave_depth: PhantomVar<i64>,
    /// About how many cells a tunnel is across.
    #[export(range = (2.0, 64.0))]
    #[var(get, set)]
    cave_width: PhantomVar<i64>,
    /// About how many cells lie between tunnels.
    #[export(range = (16.0, 1024.0))]
    #[var(get, set)]
    cave_spacing: PhantomVar<i64>,

    /// Up to 64 kinds of things that stand on the ground, such as trees. Where they overlap, the
    /// earlier one is kept. After changing the array in place, call [method Resource.emit_changed].
    #[export_group(name = "Scatter")]
    #[export]
    #[var(set)]
    scatters: Array<Option<Gd<VoxelTerrainScatter>>>,

    settings: Settings,
    watches: Vec<Watch>,
    base: Base<Resource>,
}

impl VoxelTerrainSource {
    pub(super) fn compile(&mut self) -> Result<Terrain, InputError> {
        // Scripts can change the arrays without a signal.
        self.watch_parts();
        let strata: Vec<_> =
            self.strata.iter_shared().flatten().map(|stratum| stratum.bind().settings).collect();
        // An empty slot keeps its place, since a scatter's places depend on its index.
        let scatters: Vec<_> = (self.scatters.iter_shared())
            .map(|scatter| scatter.map(|scatter| scatter.bind().compile()).unwrap_or_default())
            .collect();
        Terrain::new(self.settings, &strata, &scatters)
    }

    fn watch_parts(&mut self) {
        let owner = self.base().instance_id();
        let strata = self.strata.iter_shared().flatten().map(|part| Watch::forward(&part, owner));
        let scatters =
            self.scatters.iter_shared().flatten().map(|part| Watch::forward(&part, owner));
        self.watches = strata.chain(scatters).collect();
    }

    fn set_list(&mut self, member: &str, length: usize, set: impl FnOnce(&mut Self)) {
        if Terrain::check_count("the array's size", length).or_report(member).is_some() {
            set(self);
            self.watch_parts();
            self.base_mut().emit_changed();
        }
    }

    fn height(&self, x: i64, z: i64) -> Result<i32, InputError> {
        let limit = i64::from(MAX_COORDINATE);
        let check = |name, value| check_range(name, value, -limit..=limit);
        Ok(Land::new(self.settings)?.top(IVec2::new(check("x", x)?, check("z", z)?)))
    }
}

settings_api! {
    VoxelTerrainSource {
        seed: i64, get_seed, set_seed;
        base_height: i64, get_base_height, set_base_height;
        hill_height: i64, get_hill_height, set_hill_height;
        hill_width: i64, get_hill_width, set_hill_width;
        mountain_height: i64, get_mountain_height, set_mountain_height;
        mountain_width: i64, get_mountain_width, set_mountain_width;
        mountain_coverage: f64, get_mountain_coverage, set_mountain_coverage;
        surface_block: i64, get_surface_block, set_surface_block;
        soil_block: i64, get_soil_block, set_soil_block;
        soil_depth: i64, get_soil_depth, set_soil_depth;
        rock_block: i64, get_rock_block, set_rock_block;
        cliff_height: i64, get_cliff_height, set_cliff_height;
        snow_block: i64, get_snow_block, set_snow_block;
        snow_level: i64, get_snow_level, set_snow_level;
        water_enabled: bool, get_water_enabled, set_water_enabled;
        water_block: i64, get_water_block, set_water_block;
        water_level: i64, get_water_level, set_water_level;
        shore_block: i64, get_shore_block, set_shore_block;
        shore_height: i64, get_shore_height, set_shore_height;
        caves_enabled: bool, get_caves_enabled, set_caves_enabled;
        cave_depth: i64, get_cave_depth, set_cave_depth;
        cave_width: i64, get_cave_width, set_cave_width;
        cave_spacing: i64, get_cave_spacing, set_cave_spacing;
    }

    /// Returns the Y of the highest cell of ground at that place, in the layer's own cells. Water,
    /// scattered patterns and edits do not count. It needs nothing loaded, and any thread may ask.
    #[func]
    fn get_height(&self, x: i64, z: i64) -> i64 {
        self.height(x, z).or_report("VoxelTerrainSource.get_height").unwrap_or_default().into()
    }

    #[func]
    fn set_strata(&mut self, strata: Array<Option<Gd<VoxelTerrainStratum>>>) {
        self.set_list("VoxelTerrainSource.strata", strata.len(), |this| this.strata = strata);
    }

    #[func]
    fn set_scatters(&mut self, scatters: Array<Option<Gd<VoxelTerrainScatter>>>) {
        let length = scatters.len();
        self.set_list("VoxelTerrainSource.scatters", length, |this| this.scatters = scatters);
    }
}
