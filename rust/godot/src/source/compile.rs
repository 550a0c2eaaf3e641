use std::sync::Arc;

use godot::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{Chunk, Source};
use voxel_arena_core::terrain::Terrain;

use super::decorator::{self, DecoratedSource};
use super::parts::ReadPattern;
use super::script::{self, ScriptSource};
use super::script_runner::ScriptRunner;
use super::watch::exported_resources;
use super::{VoxelSource, VoxelTerrainSource};
use crate::pattern::VoxelPattern;
use crate::report::Report;

/// The source as it is now, for other threads. Call this on the main thread, drop the result
/// there, and call it again after `changed`.
pub fn compile(source: &Gd<VoxelSource>, read: ReadPattern) -> Arc<dyn Source> {
    let terrain = source.clone().upcast::<Resource>().try_cast::<VoxelTerrainSource>().ok();
    let (generates, decorates) =
        (source.has_method(script::METHOD), source.has_method(decorator::METHOD));
    let runner = std::cell::LazyCell::new(|| Arc::new(ScriptRunner::new(source)));
    let base: Arc<dyn Source> = match terrain {
        Some(terrain) if !generates => native(&terrain, read),
        _ if !generates && (decorates || source.get_script().is_none()) => {
            Arc::new(Air { has_failed: false })
        }
        _ => Arc::new(ScriptSource::new(source, runner.clone())),
    };
    if !decorates || !runner.can_run() {
        return base;
    }
    let patterns = exported_resources(source)
        .into_iter()
        .filter_map(|one| one.try_cast::<VoxelPattern>().ok());
    let patterns = patterns.map(|pattern| (pattern.instance_id(), read(&pattern)));
    let coarse = (!generates).then(|| ScriptSource::new(source, runner.clone()));
    Arc::new(DecoratedSource::new(
        base,
        coarse.filter(Source::has_coarse),
        runner.clone(),
        Arc::new(patterns.collect()),
    ))
}

fn native(terrain: &Gd<VoxelTerrainSource>, read: ReadPattern) -> Arc<dyn Source> {
    let definition = terrain.bind().definition(read);
    let compiled = definition.and_then(|all| Terrain::new(all).map_err(|cause| cause.to_string()));
    match compiled.or_report("VoxelTerrainSource") {
        Some(terrain) => Arc::new(terrain),
        None => Arc::new(Air { has_failed: true }),
    }
}

/// A source with no script. It also stands in for a terrain whose lists were spoilt in place.
struct Air {
    has_failed: bool,
}

impl Source for Air {
    fn generate(&self, _: IVec3) -> Option<Arc<Chunk>> {
        None
    }

    fn identity(&self) -> String {
        "air".into()
    }

    fn has_failed(&self, _: IVec3) -> bool {
        self.has_failed
    }

    fn is_parallel(&self) -> bool {
        true
    }
}
