//! A source to whose chunks a script's `_decorate` adds.

use std::sync::Arc;

use godot::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{Chunk, CoarseArea, CoarseLand, Source};
use voxel_arena_core::terrain::{SourceChunk, add_decorations};
use voxel_arena_core::voxel::Cell;

use super::chunk::{Patterns, VoxelSourceChunk};
use super::failures::Failures;
use super::script::ScriptSource;
use super::script_runner::ScriptRunner;

pub const METHOD: &str = "_decorate";

pub(super) struct DecoratedSource {
    base: Arc<dyn Source>,
    /// The script's `_generate_coarse`, if it has one that does not belong to `base`.
    coarse: Option<ScriptSource>,
    runner: Arc<ScriptRunner>,
    patterns: Arc<Patterns>,
    failures: Failures,
}

impl DecoratedSource {
    pub(super) fn new(
        base: Arc<dyn Source>,
        coarse: Option<ScriptSource>,
        runner: Arc<ScriptRunner>,
        patterns: Arc<Patterns>,
    ) -> Self {
        Self { base, coarse, runner, patterns, failures: Failures::default() }
    }

    /// The decorated chunk and whether the script ran into an error, or why it must not be called again.
    fn call(
        &self,
        coords: IVec3,
        plain: Option<Arc<Chunk>>,
    ) -> Result<(Option<Arc<Chunk>>, bool), &'static str> {
        let _turn = self.runner.take_turn().ok_or("has a call that never returns")?;
        let run = |object| self.runner.run(METHOD, vslice![object]);
        let (chunk, (result, has_failed)) =
            VoxelSourceChunk::lend(SourceChunk::new(coords, plain), self.patterns.clone(), run);
        let result = result.ok_or("must take a chunk (VoxelSourceChunk)")?;
        if result.get_type() == VariantType::OBJECT {
            return Err("must not await");
        }
        Ok((chunk.chunk().cloned(), has_failed))
    }

    fn decorate(&self, coords: IVec3, plain: Option<Arc<Chunk>>) -> Option<Arc<Chunk>> {
        if self.runner.is_stopped() {
            return plain;
        }
        let called =
            self.call(coords, plain.clone()).map_err(|cause| self.runner.stop(METHOD, cause));
        let Ok((decorated, has_failed)) = called else { return plain };
        if self.failures.note(coords, has_failed) && has_failed {
            let adds_cells = |at| {
                let plain = self.base.generate(at);
                self.call(at, plain.clone()).is_ok_and(|(decorated, _)| decorated != plain)
            };
            self.runner.stop_unless_it_works(METHOD, coords, adds_cells);
        }
        if has_failed {
            self.runner.tell();
        }
        if has_failed { plain } else { decorated }
    }
}

impl Source for DecoratedSource {
    fn generate(&self, coords: IVec3) -> Option<Arc<Chunk>> {
        self.decorate(coords, self.base.generate(coords))
    }

    fn has_coarse(&self) -> bool {
        self.base.has_coarse() || self.coarse.is_some()
    }

    fn generate_coarse(
        &self,
        area: CoarseArea,
        opacity: &dyn Fn(Cell) -> u8,
        is_cancelled: &dyn Fn() -> bool,
    ) -> CoarseLand {
        let own = self.coarse.as_ref().map(|own| own.generate_coarse(area, opacity, is_cancelled));
        if !self.base.has_coarse() {
            return own.unwrap_or_default();
        }
        let mut land = self.base.generate_coarse(area, opacity, is_cancelled);
        // A script's `_generate` would take seconds for those chunks.
        if self.base.is_parallel() {
            let mut decorate =
                |coords, plain| if is_cancelled() { plain } else { self.decorate(coords, plain) };
            add_decorations(&*self.base, area, &mut land, &mut decorate);
        }
        land.runs.splice(..0, own.into_iter().flat_map(|own| own.runs));
        land
    }

    fn identity(&self) -> String {
        format!("{} decorated by {}", self.base.identity(), self.runner.identity())
    }

    fn checksum(&self) -> u32 {
        self.base.checksum().rotate_left(1) ^ self.runner.checksum()
    }

    fn is_parallel(&self) -> bool {
        false
    }

    fn has_failed(&self, coords: IVec3) -> bool {
        self.runner.is_stopped() || self.failures.contains(coords) || self.base.has_failed(coords)
    }

    fn is_stuck(&self) -> bool {
        self.runner.is_stuck(METHOD)
    }
}
