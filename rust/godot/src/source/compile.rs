use std::sync::Arc;

use godot::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{Chunk, Source};

use super::script::{self, ScriptSource};
use super::{VoxelSource, VoxelTerrainSource};
use crate::report::Report;

/// The source as it is now, for other threads. Call this on the main thread, drop the result
/// there, and call it again after `changed`.
pub fn compile(source: &Gd<VoxelSource>) -> Arc<dyn Source> {
    match source.clone().upcast::<Resource>().try_cast::<VoxelTerrainSource>() {
        Ok(mut terrain) if !source.has_method(script::METHOD) => {
            let compiled = terrain.bind_mut().compile();
            match compiled.or_report("VoxelTerrainSource") {
                Some(terrain) => Arc::new(terrain),
                None => Arc::new(Air { has_failed: true }),
            }
        }
        _ if source.get_script().is_none() => Arc::new(Air { has_failed: false }),
        _ => Arc::new(ScriptSource::new(source)),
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
