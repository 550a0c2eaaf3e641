use godot::prelude::*;
use voxel_arena_core::terrain::Ore;

use super::properties::settings_api;
use crate::report::Report;

/// Veins of one block in the rock of a [VoxelTerrainSource].
///
/// It belongs in [member VoxelTerrainSource.ores], and replaces only
/// [member VoxelTerrainSource.rock_block].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelTerrainOre {
    /// The id of its cells.
    #[export(range = (1.0, 8_388_607.0, hide_slider))]
    #[var(get, set)]
    block: PhantomVar<i64>,
    /// The lowest Y that it takes.
    #[export(range = (-16_384.0, 16_384.0))]
    #[var(get, set)]
    min_height: PhantomVar<i64>,
    /// The highest Y that it takes.
    #[export(range = (-16_384.0, 16_384.0))]
    #[var(get, set)]
    max_height: PhantomVar<i64>,
    /// How many cells a vein has, before caves and other veins take some.
    #[export(range = (1.0, 1024.0))]
    #[var(get, set)]
    vein_size: PhantomVar<i64>,
    /// How much of the rock between those heights it takes, from 0 to 1.
    #[export(range = (0.0, 1.0, 0.0001))]
    #[var(get, set)]
    share: PhantomVar<f64>,

    pub(super) settings: Ore,
    base: Base<Resource>,
}

settings_api! {
    VoxelTerrainOre {
        block: i64, get_block, set_block;
        min_height: i64, get_min_height, set_min_height;
        max_height: i64, get_max_height, set_max_height;
        vein_size: i64, get_vein_size, set_vein_size;
        share: f64, get_share, set_share;
    }
}
