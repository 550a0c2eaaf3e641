use std::fmt::Display;

use godot::classes::Image;
use godot::prelude::*;
use voxel_arena_core::terrain::{Biome, Definition, Ore, Settings};

use super::biome::VoxelTerrainBiome;
use super::height_sources::{self, MapReader};
use super::ore::VoxelTerrainOre;
use super::parts::{self, PartWatch, ReadPattern};
use super::properties::settings_api;
use super::queries::{Queries, QueryCache};
use super::scatter::VoxelTerrainScatter;
use super::stratum::VoxelTerrainStratum;
use super::structure::VoxelTerrainStructure;
use crate::report::{self, Report};

/// Endless land: hills, mountains, biomes, rivers, caves and ores, with trees and buildings on it.
///
/// Set it as [member VoxelLayer.source]. Its default ids are those of the starter blocks, and
/// `starter/starter_world.tres` in the addon is a whole world of them. A script that extends it can add
/// to it in [method VoxelSource._decorate]. The same settings give the same cells on every platform
/// and in every release. All lengths are in the layer's own cells.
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

    /// An image whose brightness, or red, is the height of the land, in place of the hills and
    /// mountains. Its X and Y are the cells' X and Z, and its edges go on for ever. Import the file
    /// as "Voxel Height Map", or use [method load_height_map], to keep all of its bits.
    #[export_group(name = "Own Shape")]
    #[export]
    #[var(set)]
    height_map: Option<Gd<Image>>,
    /// How many cells white lies above black, which is at [member base_height].
    #[export(range = (1.0, 16_384.0))]
    #[var(get, set)]
    height_map_height: PhantomVar<i64>,
    /// How many cells a pixel is across. Heights blend between pixels.
    #[export(range = (0.01, 1024.0, 0.01, exp))]
    #[var(get, set)]
    height_map_pixel_size: PhantomVar<f64>,
    /// If `true`, the image's middle lies at the origin, and otherwise its first pixel.
    #[export]
    #[var(get, set)]
    height_map_centered: PhantomVar<bool>,
    /// A [FastNoiseLite] that takes the place of the hills and mountains: its value from -1 to 1,
    /// times [member hill_height]. With a [member height_map], it is added to that. It has a seed
    /// of its own.
    // The class is named only as text, since an export template may lack its module.
    #[var(set, hint = RESOURCE_TYPE, hint_string = "FastNoiseLite", usage_flags = [STORAGE, EDITOR])]
    height_noise: Option<Gd<Resource>>,

    /// Up to 64 kinds of land. If there are any, their hills, mountains, surface and soil take the
    /// place of those here. After changing the array in place, call [method Resource.emit_changed].
    #[export_group(name = "Biomes")]
    #[export]
    #[var(set)]
    biomes: Array<Option<Gd<VoxelTerrainBiome>>>,
    /// About how many cells a biome is across. The more their heights differ, the larger this must
    /// be for each to reach its own.
    #[export(range = (32.0, 16_384.0))]
    #[var(get, set)]
    biome_size: PhantomVar<i64>,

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

    /// If `true`, rivers wind from the low hills to the sea, joining as they go. Their water is at
    /// [member water_level], so land with no sea within about four times [member river_spacing] has
    /// none.
    #[export_group(name = "Rivers")]
    #[export]
    #[var(get, set)]
    rivers_enabled: PhantomVar<bool>,
    /// How many cells a large river is across. It counts as at most a quarter of [member
    /// river_spacing].
    #[export(range = (4.0, 128.0))]
    #[var(get, set)]
    river_width: PhantomVar<i64>,
    /// About how many cells lie between rivers.
    #[export(range = (128.0, 4096.0))]
    #[var(get, set)]
    river_spacing: PhantomVar<i64>,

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
    /// From 0, for none, to 1: how many chambers there are beside the tunnels, and how large. They
    /// have ledges, and overhanging mouths where they reach the surface.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(get, set)]
    cave_chambers: PhantomVar<f64>,

    /// Up to 64 kinds of veins in the rock. After changing the array in place, call [method
    /// Resource.emit_changed].
    #[export_group(name = "Ores")]
    #[export]
    #[var(set)]
    ores: Array<Option<Gd<VoxelTerrainOre>>>,

    /// Up to 64 kinds of things that stand on the ground, such as trees, in every biome. Where they
    /// overlap, the earlier one is kept. After changing the array in place, call
    /// [method Resource.emit_changed].
    #[export_group(name = "Scatters and Structures")]
    #[export]
    #[var(set)]
    scatters: Array<Option<Gd<VoxelTerrainScatter>>>,
    /// Up to 64 kinds of buildings, on the ground or under it, in every biome. After changing the
    /// array in place, call [method Resource.emit_changed].
    #[export]
    #[var(set)]
    structures: Array<Option<Gd<VoxelTerrainStructure>>>,

    settings: Settings,
    watch: PartWatch,
    map_reader: MapReader,
    queries: QueryCache,
    base: Base<Resource>,
}

impl VoxelTerrainSource {
    pub(super) fn definition(&self, read: ReadPattern) -> Result<Definition, String> {
        // Scripts can change the arrays without a signal. Godot 4.4 has no lock on connections.
        report::is_main_thread().then(|| self.follow_parts());
        let noise = self.height_noise.as_ref().map(height_sources::read_noise);
        let map = self.height_map.as_ref().map(|image| self.map_reader.read(image));
        let biomes = self
            .biomes
            .iter_shared()
            .enumerate()
            .filter_map(|(place, one)| Some((place, one?)))
            .enumerate();
        let no_ore = Ore { share: 0.0, ..Ore::default() };
        Ok(Definition {
            settings: self.settings,
            strata: self.strata.iter_shared().flatten().map(|one| one.bind().settings).collect(),
            biomes: biomes
                .map(|(at, (place, one))| Biome {
                    empty_before: place - at,
                    ..one.bind().compile(read)
                })
                .collect(),
            ores: self
                .ores
                .iter_shared()
                .map(|ore| ore.map_or(no_ore, |ore| ore.bind().settings))
                .collect(),
            scatters: parts::compile(&self.scatters, |one| VoxelTerrainScatter::compile(one, read)),
            structures: parts::compile(&self.structures, |one| {
                VoxelTerrainStructure::compile(one, read)
            }),
            height_map: map.transpose().map_err(|cause| format!("in height_map, {cause}"))?,
            height_noise: noise.transpose().map_err(|cause| format!("in height_noise, {cause}"))?,
        })
    }

    fn follow_parts(&self) {
        let all = [
            parts::resources(&self.strata),
            parts::resources(&self.biomes),
            parts::resources(&self.ores),
            parts::resources(&self.scatters),
            parts::resources(&self.structures),
            self.height_map
                .clone()
                .map(Gd::upcast)
                .into_iter()
                .chain(self.height_noise.clone())
                .collect(),
        ];
        self.watch.follow(self.base().instance_id(), all.concat());
    }

    fn parts_changed(&mut self) {
        self.queries = QueryCache::default();
        self.follow_parts();
        super::settings_lock::emit_changed_afterwards(self.base().instance_id());
    }

    /// None means that an error was logged.
    fn ask<T, E: Display>(
        &self,
        member: &str,
        ask: impl FnOnce(&Queries) -> Result<T, E>,
    ) -> Option<T> {
        let state =
            (self.watch.changes(), self.settings, [self.biomes.len(), self.structures.len()]);
        let make = || {
            Queries::new(
                &self.definition(&|pattern| pattern.bind().pattern().clone())?,
                &self.biomes,
                &self.structures,
            )
        };
        ask(&*self.queries.get(state, || make().or_report(member))?).or_report(member)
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
        cave_chambers: f64, get_cave_chambers, set_cave_chambers;
        biome_size: i64, get_biome_size, set_biome_size;
        rivers_enabled: bool, get_rivers_enabled, set_rivers_enabled;
        river_width: i64, get_river_width, set_river_width;
        river_spacing: i64, get_river_spacing, set_river_spacing;
        height_map_height: i64, get_height_map_height, set_height_map_height;
        height_map_pixel_size: f64, get_height_map_pixel_size, set_height_map_pixel_size;
        height_map_centered: bool, get_height_map_centered, set_height_map_centered;
    }

    /// Returns the Y of the highest cell of ground at that place, in the layer's own cells. Rivers
    /// and levelled ground count, but not water, patterns or edits. It needs nothing loaded, and any
    /// thread may ask.
    #[func]
    fn get_height(&self, x: i64, z: i64) -> i64 {
        self.ask("VoxelTerrainSource.get_height", |land| land.height(x, z)).unwrap_or_default().into()
    }

    /// Returns the biome at that place, or `null` if there are no [member biomes]. Like
    /// [method get_height], it needs nothing loaded.
    #[func]
    fn get_biome(&self, x: i64, z: i64) -> Option<Gd<VoxelTerrainBiome>> {
        self.ask("VoxelTerrainSource.get_biome", |land| land.biome(x, z))?
    }

    /// Returns the cell in the middle of the copy of [param structure] that is nearest on the map to
    /// [param near]: just above the ground, or underground in its lowest layer. Returns `null` if
    /// there is none within 128 times its [member VoxelTerrainStructure.spacing]. It needs nothing loaded.
    #[func]
    fn find_structure(&self, structure: Option<Gd<VoxelTerrainStructure>>, near: Vector3i) -> Variant {
        let found = self.ask("VoxelTerrainSource.find_structure", |land| land.nearest(structure, near));
        found.flatten().map(|cell| cell.to_variant()).unwrap_or_default()
    }

    /// Returns a dictionary for each copy of a structure that reaches into a box. It has the
    /// `structure`, the copy's lowest corner `origin`, its `size`, and its `transform` as
    /// [method VoxelLayer.paste] takes it. It needs nothing loaded.
    #[func]
    fn get_structure_sites(&self, from: Vector3i, to: Vector3i) -> Array<VarDictionary> {
        self.ask("VoxelTerrainSource.get_structure_sites", |land| land.sites(from, to)).unwrap_or_default()
    }

    /// Reads an image file for [member height_map], with all 16 bits of a PNG, which Godot's own
    /// loader cuts to 8. Returns `null` on an error. An exported game has only the files that its
    /// players bring, and cannot read EXR: load the project's own as resources.
    #[func]
    fn load_height_map(path: GString) -> Option<Gd<Image>> {
        let image = height_sources::load_map(&path).map_err(|failure| failure.about("read", &path).message);
        image.or_report("VoxelTerrainSource.load_height_map")
    }

    #[func]
    fn set_height_map(&mut self, height_map: Option<Gd<Image>>) {
        let read = height_map.as_ref().map(|image| self.map_reader.read(image));
        if read.transpose().or_report("VoxelTerrainSource.height_map").is_some() {
            if height_map.is_none() {
                self.map_reader = MapReader::default();
            }
            self.height_map = height_map;
            self.parts_changed();
        }
    }

    #[func]
    fn set_height_noise(&mut self, height_noise: Option<Gd<Resource>>) {
        let read = height_noise.as_ref().map(height_sources::read_noise);
        if read.transpose().or_report("VoxelTerrainSource.height_noise").is_some() {
            self.height_noise = height_noise;
            self.parts_changed();
        }
    }

    #[func]
    fn set_strata(&mut self, strata: Array<Option<Gd<VoxelTerrainStratum>>>) {
        if parts::fits("VoxelTerrainSource.strata", strata.len()) {
            self.strata = strata;
            self.parts_changed();
        }
    }

    #[func]
    fn set_biomes(&mut self, biomes: Array<Option<Gd<VoxelTerrainBiome>>>) {
        if parts::fits("VoxelTerrainSource.biomes", biomes.len()) {
            self.biomes = biomes;
            self.parts_changed();
        }
    }

    #[func]
    fn set_ores(&mut self, ores: Array<Option<Gd<VoxelTerrainOre>>>) {
        if parts::fits("VoxelTerrainSource.ores", ores.len()) {
            self.ores = ores;
            self.parts_changed();
        }
    }

    #[func]
    fn set_scatters(&mut self, scatters: Array<Option<Gd<VoxelTerrainScatter>>>) {
        if parts::fits("VoxelTerrainSource.scatters", scatters.len()) {
            self.scatters = scatters;
            self.parts_changed();
        }
    }

    #[func]
    fn set_structures(&mut self, structures: Array<Option<Gd<VoxelTerrainStructure>>>) {
        if parts::fits("VoxelTerrainSource.structures", structures.len()) {
            self.structures = structures;
            self.parts_changed();
        }
    }
}
