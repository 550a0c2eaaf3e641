//! A source whose cells come from a script's `_generate` and `_generate_coarse`.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use godot::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{Chunk, ChunkSize, CoarseArea, CoarseLand, Source};
use voxel_arena_core::terrain::{chunk_from_ids, sample_coarse};
use voxel_arena_core::voxel::Cell;

use super::VoxelSource;
use super::failures::Failures;
use super::script_runner::ScriptRunner;
use crate::convert::ToEngine;

pub const METHOD: &str = "_generate";
const COARSE_METHOD: &str = "_generate_coarse";
/// How long the far view may keep the script to itself.
const COARSE_TURN: Duration = Duration::from_micros(500);

pub struct ScriptSource {
    runner: Arc<ScriptRunner>,
    has_method: bool,
    failures: Failures,
    has_coarse: bool,
    is_coarse_stopped: AtomicBool,
}

impl ScriptSource {
    pub(super) fn new(source: &Gd<VoxelSource>, runner: Arc<ScriptRunner>) -> Self {
        Self {
            has_method: source.has_method(METHOD),
            failures: Failures::default(),
            has_coarse: runner.can_run() && source.has_method(COARSE_METHOD),
            is_coarse_stopped: AtomicBool::new(false),
            runner,
        }
    }

    /// What the script returns and whether it ran into an error, or why it must not be called again.
    fn call(&self, coords: IVec3) -> Result<(Variant, bool), &'static str> {
        if !self.has_method {
            return Err(
                "has no such method: extend VoxelSource in a script that defines it, or _decorate",
            );
        }
        let _turn = self.runner.take_turn().ok_or("has a call that never returns")?;
        let origin = ChunkSize::DEFAULT.cells_of(coords).min.engine();
        let (result, has_failed) =
            self.runner.run(METHOD, vslice![origin, ChunkSize::DEFAULT.side()]);
        Ok((result.ok_or("must take an origin (Vector3i) and a size (int)")?, has_failed))
    }

    /// After its first mistake it gives air, since it is called by the hundred thousand.
    fn sample(&self, origin: IVec3, size: i32, step: i32) -> Option<Arc<Chunk>> {
        if self.runner.is_stopped() || self.is_coarse_stopped.load(Relaxed) {
            return None;
        }
        let (result, has_raised) =
            self.runner.run(COARSE_METHOD, vslice![origin.engine(), size, step]);
        let result =
            result.ok_or("it must take an origin (Vector3i), a size and a step (int)".into());
        let chunk = result.and_then(|result| chunk_of(&result));
        self.is_coarse_stopped.store(has_raised || chunk.is_err(), Relaxed);
        // Godot has logged an error that it raised.
        if let Some(cause) = chunk.as_ref().err().filter(|_| !has_raised) {
            let problem =
                format_args!("gave a bad result: {cause}. It gives air until it is changed");
            self.runner.report(COARSE_METHOD, problem);
        }
        chunk.ok()?
    }
}

/// A function that ends in an error gives none.
fn has_ids(result: &Variant) -> bool {
    result.get_type() == VariantType::PACKED_INT32_ARRAY && result.booleanize()
}

fn chunk_of(result: &Variant) -> Result<Option<Arc<Chunk>>, String> {
    // gdext would turn any other value into an empty array.
    if result.get_type() != VariantType::PACKED_INT32_ARRAY {
        let name = godot::global::type_string(result.get_type().ord().into());
        return Err(format!("its type is {name}, but must be PackedInt32Array"));
    }
    let ids = result.to::<PackedInt32Array>();
    chunk_from_ids(ids.as_slice()).map_err(|cause| cause.to_string())
}

impl Source for ScriptSource {
    fn generate(&self, coords: IVec3) -> Option<Arc<Chunk>> {
        if self.runner.is_stopped() {
            return None;
        }
        let (result, has_raised) =
            self.call(coords).map_err(|cause| self.runner.stop(METHOD, cause)).ok()?;
        let chunk = chunk_of(&result);
        let is_first = self.failures.note(coords, has_raised || chunk.is_err());
        if is_first && has_raised && !has_ids(&result) {
            let gives_cells = |at| self.call(at).is_ok_and(|(result, _)| has_ids(&result));
            self.runner.stop_unless_it_works(METHOD, coords, gives_cells);
        }
        let is_new = (has_raised || chunk.is_err()) && self.runner.tell();
        // Godot has logged an error that it raised.
        if let Some(cause) = chunk.as_ref().err().filter(|_| is_new && !has_raised) {
            let origin = ChunkSize::DEFAULT.cells_of(coords).min.engine();
            self.runner.report(
                METHOD,
                format_args!("gave a bad result at {origin}: {cause}. Such chunks are air"),
            );
        }
        chunk.ok()?
    }

    fn has_coarse(&self) -> bool {
        self.has_coarse
    }

    fn generate_coarse(
        &self,
        area: CoarseArea,
        opacity: &dyn Fn(Cell) -> u8,
        is_cancelled: &dyn Fn() -> bool,
    ) -> CoarseLand {
        let mut turn = None::<(Instant, _)>;
        let mut sample = |origin, size, step| {
            turn.take_if(|turn| turn.0.elapsed() > COARSE_TURN);
            if turn.is_none() {
                turn = self.runner.take_turn().map(|guard| (Instant::now(), guard));
            }
            turn.as_ref().filter(|_| !is_cancelled())?;
            self.sample(origin, size, step)
        };
        sample_coarse(area, &mut sample, opacity)
    }

    fn identity(&self) -> String {
        self.runner.identity().into()
    }

    fn checksum(&self) -> u32 {
        self.runner.checksum()
    }

    fn is_parallel(&self) -> bool {
        false
    }

    fn has_failed(&self, coords: IVec3) -> bool {
        self.runner.is_stopped() || self.failures.contains(coords)
    }

    fn is_stuck(&self) -> bool {
        self.runner.is_stuck(METHOD)
    }
}
