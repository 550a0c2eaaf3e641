//! What scripts ask a terrain with nothing loaded.

use std::sync::{Arc, Mutex};

use godot::prelude::*;
use voxel_arena_core::glam::{IVec2, Vec3Swizzles};
use voxel_arena_core::lock;
use voxel_arena_core::terrain::{Definition, Land, Settings, StructureSite};
use voxel_arena_core::voxel::InputError;
use voxel_arena_core::voxel::limits::{MAX_COORDINATE, check_cell, check_range};

use super::biome::VoxelTerrainBiome;
use super::parts::List;
use super::structure::VoxelTerrainStructure;
use crate::convert::{ToCore, ToEngine, cell_box};

/// A terrain's land, and the resources behind its indices.
pub(super) struct Queries {
    land: Land,
    biomes: Vec<InstanceId>,
    structures: Vec<Option<InstanceId>>,
}

fn place(x: i64, z: i64) -> Result<IVec2, InputError> {
    let limit = i64::from(MAX_COORDINATE);
    let check = |name, value| check_range(name, value, -limit..=limit);
    Ok(IVec2::new(check("x", x)?, check("z", z)?))
}

impl Queries {
    pub(super) fn new(
        definition: &Definition,
        biomes: &List<VoxelTerrainBiome>,
        structures: &List<VoxelTerrainStructure>,
    ) -> Result<Self, String> {
        let biomes = Vec::from_iter(biomes.iter_shared().flatten());
        let mut all = Vec::from_iter(structures.iter_shared());
        biomes.iter().for_each(|biome| all.extend(biome.bind().structures().iter_shared()));
        Ok(Self {
            land: Land::new(definition).map_err(|cause| cause.to_string())?,
            biomes: biomes.iter().map(Gd::instance_id).collect(),
            structures: all.iter().map(|one| one.as_ref().map(Gd::instance_id)).collect(),
        })
    }

    pub(super) fn height(&self, x: i64, z: i64) -> Result<i32, InputError> {
        Ok(self.land.top(place(x, z)?))
    }

    pub(super) fn biome(
        &self,
        x: i64,
        z: i64,
    ) -> Result<Option<Gd<VoxelTerrainBiome>>, InputError> {
        let id = self.biomes.get(self.land.biome(place(x, z)?));
        Ok(id.and_then(|&id| Gd::try_from_instance_id(id).ok()))
    }

    pub(super) fn nearest(
        &self,
        structure: Option<Gd<VoxelTerrainStructure>>,
        near: Vector3i,
    ) -> Result<Option<Vector3i>, String> {
        let wanted = Some(structure.ok_or("structure is null")?.instance_id());
        let listed =
            Vec::from_iter((0..self.structures.len()).filter(|&at| self.structures[at] == wanted));
        if listed.is_empty() {
            return Err("structure is not among the structures of the terrain or its biomes".into());
        }
        let near = check_cell("near", near.core()).map_err(|cause| cause.to_string())?;
        Ok(self.land.nearest_structure(&listed, near.xz()).map(|site| site.root().engine()))
    }

    pub(super) fn sites(
        &self,
        from: Vector3i,
        to: Vector3i,
    ) -> Result<Array<VarDictionary>, InputError> {
        let describe = |site: StructureSite| {
            let id = self.structures.get(site.structure).copied().flatten();
            let structure = id.and_then(|id| Gd::<Resource>::try_from_instance_id(id).ok());
            vdict! {
                "structure" => &structure.to_variant(),
                "origin" => site.cells.min.engine(),
                "size" => site.cells.size().engine(),
                "transform" => site.turns,
            }
        };
        Ok(self.land.structure_sites(cell_box(from, to)?)?.into_iter().map(describe).collect())
    }
}

/// A count of changes, the settings, and the lengths of the lists that a script may append to.
type State = (u64, Settings, [usize; 2]);

/// It also keeps that there are none, so that bad settings are reported once.
#[derive(Default)]
pub(super) struct QueryCache(Mutex<Option<(State, Option<Arc<Queries>>)>>);

impl QueryCache {
    pub(super) fn get(
        &self,
        state: State,
        make: impl FnOnce() -> Option<Queries>,
    ) -> Option<Arc<Queries>> {
        let mut known = lock(&self.0);
        known.take_if(|known| known.0 != state);
        known.get_or_insert_with(|| (state, make().map(Arc::new))).1.clone()
    }
}
