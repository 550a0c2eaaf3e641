//! Calls a script's `_generate` on one of the executor's threads.

use std::fmt::Display;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{Chunk, ChunkSize, CoarseArea, CoarseLand, Source};
use voxel_arena_core::terrain::{chunk_from_ids, sample_coarse};
use voxel_arena_core::voxel::{Cell, CellSet};

use super::exported::{describe, exported_values};
use super::turns::Turns;
use super::watch::forward_changes;
use super::{VoxelSource, error_watch};
use crate::convert::ToEngine;
use crate::report;
use crate::watch::Watch;
use voxel_arena_core::lock;

pub const METHOD: &str = "_generate";
const COARSE_METHOD: &str = "_generate_coarse";
/// How long the far view may keep the script to itself.
const COARSE_TURN: Duration = Duration::from_micros(500);
/// How long one call may keep the main thread waiting. It may never end.
const PATIENCE: Duration = Duration::from_secs(10);
/// How many chunks above and below a failed one, and the origin, a script is tried.
const TRIAL_HEIGHTS: [i32; 11] = [-1, 0, 1, -2, 2, -3, 3, -4, -8, 8, -32];

pub struct ScriptSource {
    id: InstanceId,
    /// How messages name it.
    label: String,
    identity: String,
    checksum: u32,
    is_stopped: AtomicBool,
    has_reported_result: AtomicBool,
    was_called: AtomicBool,
    /// The chunks whose last call ran into an error.
    failed: Mutex<CellSet>,
    has_coarse: bool,
    is_coarse_stopped: AtomicBool,
    turns: Arc<Turns>,
    _alive: KeepAlive,
}

#[allow(dead_code, reason = "it is only dropped")]
struct KeepAlive(Vec<Watch>, Gd<VoxelSource>);

#[allow(unsafe_code, reason = "gdext has no handle that threads can share")]
// SAFETY: Nothing is done with it but dropping it, for which Godot counts references atomically
// and locks a signal's connections.
unsafe impl Send for KeepAlive {}
#[allow(unsafe_code, reason = "gdext has no handle that threads can share")]
// SAFETY: Nothing can be done through a shared reference.
unsafe impl Sync for KeepAlive {}

impl ScriptSource {
    pub fn new(source: &Gd<VoxelSource>) -> Self {
        let script = source.get_script();
        let path = script.as_ref().map(|script| script.get_path().to_string()).unwrap_or_default();
        let can_run =
            !Engine::singleton().is_editor_hint() || script.is_none_or(|script| script.is_tool());
        if can_run {
            error_watch::start();
        }
        Self {
            id: source.instance_id(),
            label: if path.is_empty() { "the source".into() } else { format!("'{path}'") },
            identity: format!("{path}({})", exported_values(source).join(", ")),
            checksum: GString::from(&format!("{path} {}", describe(&source.to_variant(), 0)))
                .hash_u32(),
            is_stopped: AtomicBool::new(!can_run),
            has_reported_result: AtomicBool::new(false),
            was_called: AtomicBool::new(false),
            failed: Mutex::default(),
            has_coarse: can_run && source.has_method(COARSE_METHOD),
            is_coarse_stopped: AtomicBool::new(false),
            turns: Turns::of(source.instance_id()),
            _alive: KeepAlive(forward_changes(source), source.clone()),
        }
    }

    /// What the script returns and whether it ran into an error, or why it must not be called again.
    fn call(&self, origin: Vector3i) -> Result<(Variant, bool), &'static str> {
        let source = Gd::<Resource>::try_from_instance_id(self.id).ok();
        let mut source = (source.filter(|source| source.has_method(METHOD)))
            .ok_or("has no such method: extend VoxelSource in a script that defines it")?;
        let _turn = self.turns.take().ok_or("has a call that never returns")?;
        let (result, has_failed) =
            self.run(&mut source, METHOD, vslice![origin, ChunkSize::DEFAULT.side()]);
        Ok((result.ok_or("must take an origin (Vector3i) and a size (int)")?, has_failed))
    }

    fn run(
        &self,
        source: &mut Resource,
        method: &str,
        arguments: &[Variant],
    ) -> (Option<Variant>, bool) {
        *lock(&self.turns.running_since) = Some(Instant::now());
        let is_told = self.has_reported_result.load(Relaxed);
        let outcome = report::generating(is_told, || source.try_call(method, arguments).ok());
        *lock(&self.turns.running_since) = None;
        outcome
    }

    /// Whether a script whose first call, for `coords`, has failed gives any cells elsewhere. If
    /// not, it would log an error for every chunk. Godot can keep those of the trial out of the log
    /// only by muting all errors, and then does not tell of them either.
    fn works_elsewhere(&self, coords: IVec3) -> bool {
        let places = TRIAL_HEIGHTS.into_iter().flat_map(|y| {
            [coords + IVec3::new(1, y, 1), coords + IVec3::new(-1, y, -1), IVec3::new(2, y, 3)]
        });
        let gives_cells = |at| {
            let origin = ChunkSize::DEFAULT.cells_of(at).min.engine();
            self.call(origin).is_ok_and(|(result, _)| has_ids(&result))
        };
        error_watch::muted(|| places.filter(|&at| at != coords).any(gives_cells))
    }

    /// After its first mistake it gives air, since it is called by the hundred thousand.
    fn sample(
        &self,
        source: &mut Resource,
        origin: IVec3,
        size: i32,
        step: i32,
    ) -> Option<Arc<Chunk>> {
        if self.is_stopped.load(Relaxed) || self.is_coarse_stopped.load(Relaxed) {
            return None;
        }
        let (result, has_raised) =
            self.run(source, COARSE_METHOD, vslice![origin.engine(), size, step]);
        let result =
            result.ok_or("it must take an origin (Vector3i), a size and a step (int)".into());
        let chunk = result.and_then(|result| chunk_of(&result));
        self.is_coarse_stopped.store(has_raised || chunk.is_err(), Relaxed);
        // Godot has logged an error that it raised.
        if let Some(cause) = chunk.as_ref().err().filter(|_| !has_raised) {
            let problem = format_args!(
                "{} gave a bad result: {cause}. It gives air until it is changed",
                self.label
            );
            report::error("VoxelSource._generate_coarse", problem);
        }
        chunk.ok()?
    }

    fn stop(&self, cause: impl Display) {
        let problem = format_args!("{cause}. It gives air until it is changed");
        self.report_once(&self.is_stopped, problem);
    }

    fn report_once(&self, has_reported: &AtomicBool, problem: impl Display) {
        if !has_reported.swap(true, Relaxed) {
            report::error("VoxelSource._generate", format_args!("{} {problem}", self.label));
        }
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
        if self.is_stopped.load(Relaxed) {
            return None;
        }
        let origin = ChunkSize::DEFAULT.cells_of(coords).min.engine();
        let (result, has_raised) = self.call(origin).map_err(|cause| self.stop(cause)).ok()?;
        let (chunk, mut failed) = (chunk_of(&result), lock(&self.failed));
        _ = if has_raised || chunk.is_err() {
            failed.insert(coords)
        } else {
            failed.remove(coords)
        };
        drop(failed);
        let is_first = !self.was_called.swap(true, Relaxed);
        if is_first && has_raised && !has_ids(&result) && !self.works_elsewhere(coords) {
            self.is_stopped.store(true, Relaxed);
            godot_warn!(
                "VoxelSource._generate: {} has failed, and gives no cells elsewhere either. It gives air until it is changed.",
                self.label
            );
        }
        match &chunk {
            // Godot has logged that error.
            _ if has_raised => self.has_reported_result.store(true, Relaxed),
            Err(cause) => {
                let problem =
                    format_args!("gave a bad result at {origin}: {cause}. Such chunks are air");
                self.report_once(&self.has_reported_result, problem);
            }
            Ok(_) => {}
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
        let Ok(mut source) = Gd::<Resource>::try_from_instance_id(self.id) else {
            return CoarseLand::default();
        };
        let mut turn = None::<(Instant, _)>;
        let mut sample = |origin, size, step| {
            turn.take_if(|turn| turn.0.elapsed() > COARSE_TURN);
            if turn.is_none() {
                turn = self.turns.take().map(|guard| (Instant::now(), guard));
            }
            turn.as_ref().filter(|_| !is_cancelled())?;
            self.sample(&mut source, origin, size, step)
        };
        sample_coarse(area, &mut sample, opacity)
    }

    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn checksum(&self) -> u32 {
        self.checksum
    }

    fn is_parallel(&self) -> bool {
        false
    }

    fn has_failed(&self, coords: IVec3) -> bool {
        self.is_stopped.load(Relaxed) || lock(&self.failed).contains(coords)
    }

    fn is_stuck(&self) -> bool {
        let is_stuck =
            lock(&self.turns.running_since).is_some_and(|since| since.elapsed() > PATIENCE);
        if is_stuck {
            self.turns.abandon();
            self.stop(format_args!("has not returned for {PATIENCE:?}"));
        }
        is_stuck
    }
}
