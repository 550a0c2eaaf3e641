use godot::prelude::*;
use voxel_arena_core::terrain::{Biome, BiomeSettings};

use super::parts::{self, PartWatch, ReadPattern};
use super::properties::settings_api;
use super::scatter::VoxelTerrainScatter;
use super::structure::VoxelTerrainStructure;
use crate::report::{self, Report};

/// A kind of land in a [VoxelTerrainSource], such as a desert, with its own heights, ground and plants.
///
/// It belongs in [member VoxelTerrainSource.biomes]. Heights blend across the borders between biomes.
/// Name it with [member Resource.resource_name].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelTerrainBiome {
    /// From 0 to 1. A place has the biome whose temperature and moisture are nearest to its own.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(get, set)]
    temperature: PhantomVar<f64>,
    /// From 0 to 1. See [member temperature].
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(get, set)]
    moisture: PhantomVar<f64>,

    /// How far its land lies above [member VoxelTerrainSource.base_height]. Well below the water,
    /// it is an ocean.
    #[export_group(name = "Hills and Mountains")]
    #[export(range = (-4096.0, 4096.0))]
    #[var(get, set)]
    base_height: PhantomVar<i64>,
    /// The most cells that its hills rise, and its valleys sink.
    #[export(range = (0.0, 4096.0))]
    #[var(get, set)]
    hill_height: PhantomVar<i64>,
    /// About how many cells a hill is across.
    #[export(range = (8.0, 16_384.0))]
    #[var(get, set)]
    hill_width: PhantomVar<i64>,
    /// The most cells that mountains add to the hills. They cover all of the biome.
    #[export(range = (0.0, 4096.0))]
    #[var(get, set)]
    mountain_height: PhantomVar<i64>,
    /// About how many cells a mountain is across.
    #[export(range = (8.0, 16_384.0))]
    #[var(get, set)]
    mountain_width: PhantomVar<i64>,

    /// The id of the top cell, such as grass.
    #[export_group(name = "Ground")]
    #[export(range = (1.0, 8_388_607.0, hide_slider))]
    #[var(get, set)]
    surface_block: PhantomVar<i64>,
    /// The id of the cells under the top one.
    #[export(range = (1.0, 8_388_607.0, hide_slider))]
    #[var(get, set)]
    soil_block: PhantomVar<i64>,

    /// Up to 64 kinds of things, such as trees, that stand only in this biome. After changing the
    /// array in place, call [method Resource.emit_changed].
    #[export_group(name = "Scatters and Structures")]
    #[export]
    #[var(set)]
    scatters: Array<Option<Gd<VoxelTerrainScatter>>>,
    /// Up to 64 structures whose middles lie only in this biome. After changing the array in place,
    /// call [method Resource.emit_changed].
    #[export]
    #[var(set)]
    structures: Array<Option<Gd<VoxelTerrainStructure>>>,

    settings: BiomeSettings,
    watch: PartWatch,
    base: Base<Resource>,
}

impl VoxelTerrainBiome {
    pub(super) fn compile(&self, read: ReadPattern) -> Biome {
        // Scripts can change the arrays without a signal. Godot 4.4 has no lock on connections.
        report::is_main_thread().then(|| self.follow_parts());
        Biome {
            settings: self.settings,
            empty_before: 0,
            scatters: parts::compile(&self.scatters, |one| VoxelTerrainScatter::compile(one, read)),
            structures: parts::compile(&self.structures, |one| {
                VoxelTerrainStructure::compile(one, read)
            }),
        }
    }

    pub(super) fn structures(&self) -> &parts::List<VoxelTerrainStructure> {
        &self.structures
    }

    fn follow_parts(&self) {
        let all = [parts::resources(&self.scatters), parts::resources(&self.structures)];
        self.watch.follow(self.base().instance_id(), all.concat());
    }

    fn parts_changed(&mut self) {
        self.follow_parts();
        super::settings_lock::emit_changed_afterwards(self.base().instance_id());
    }
}

settings_api! {
    VoxelTerrainBiome {
        temperature: f64, get_temperature, set_temperature;
        moisture: f64, get_moisture, set_moisture;
        base_height: i64, get_base_height, set_base_height;
        hill_height: i64, get_hill_height, set_hill_height;
        hill_width: i64, get_hill_width, set_hill_width;
        mountain_height: i64, get_mountain_height, set_mountain_height;
        mountain_width: i64, get_mountain_width, set_mountain_width;
        surface_block: i64, get_surface_block, set_surface_block;
        soil_block: i64, get_soil_block, set_soil_block;
    }

    #[func]
    fn set_scatters(&mut self, scatters: Array<Option<Gd<VoxelTerrainScatter>>>) {
        if parts::fits("VoxelTerrainBiome.scatters", scatters.len()) {
            self.scatters = scatters;
            self.parts_changed();
        }
    }

    #[func]
    fn set_structures(&mut self, structures: Array<Option<Gd<VoxelTerrainStructure>>>) {
        if parts::fits("VoxelTerrainBiome.structures", structures.len()) {
            self.structures = structures;
            self.parts_changed();
        }
    }
}
