use godot::prelude::*;
use voxel_arena_core::terrain::Stratum;

use super::properties::settings_api;
use crate::report::Report;

/// A band of one block under the soil of a [VoxelTerrainSource].
///
/// It belongs in [member VoxelTerrainSource.strata], and rises and falls with the surface.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelTerrainStratum {
    /// The id of its cells.
    #[export(range = (1.0, 8_388_607.0, hide_slider))]
    #[var(get, set)]
    block: PhantomVar<i64>,
    /// How many cells deep it is.
    #[export(range = (1.0, 4096.0))]
    #[var(get, set)]
    thickness: PhantomVar<i64>,

    pub(super) settings: Stratum,
    base: Base<Resource>,
}

settings_api! {
    VoxelTerrainStratum {
        block: i64, get_block, set_block;
        thickness: i64, get_thickness, set_thickness;
    }
}
