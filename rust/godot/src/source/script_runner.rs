//! Calls the methods of a source's script, on the executor's threads and one at a time.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::lock;

use super::exported::{describe, exported_values};
use super::turns::{Turn, Turns};
use super::watch::forward_changes;
use super::{VoxelSource, error_watch};
use crate::report;
use crate::watch::Watch;

/// How long one call may keep the main thread waiting. It may never end.
const PATIENCE: Duration = Duration::from_secs(10);
/// How many chunks above and below a failed one, and the origin, a script is tried.
const TRIAL_HEIGHTS: [i32; 11] = [-1, 0, 1, -2, 2, -3, 3, -4, -8, 8, -32];

pub(super) struct ScriptRunner {
    id: InstanceId,
    /// How messages name it.
    label: String,
    identity: String,
    checksum: u32,
    can_run: bool,
    is_stopped: AtomicBool,
    /// Whether an error of its own has been logged.
    is_told: AtomicBool,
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

impl ScriptRunner {
    pub(super) fn new(source: &Gd<VoxelSource>) -> Self {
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
            can_run,
            is_stopped: AtomicBool::new(!can_run),
            is_told: AtomicBool::new(false),
            turns: Turns::of(source.instance_id()),
            _alive: KeepAlive(forward_changes(source), source.clone()),
        }
    }

    pub(super) fn identity(&self) -> &str {
        &self.identity
    }

    pub(super) fn checksum(&self) -> u32 {
        self.checksum
    }

    /// False in the editor, unless it is a tool script.
    pub(super) fn can_run(&self) -> bool {
        self.can_run
    }

    /// Whether it is called no more.
    pub(super) fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    /// Waits for the right to [`Self::run`]. None if a call never returns.
    pub(super) fn take_turn(&self) -> Option<Turn<'_>> {
        self.turns.take()
    }

    /// What the method returns, and whether it ran into an error. None if it cannot be called so.
    pub(super) fn run(&self, method: &str, arguments: &[Variant]) -> (Option<Variant>, bool) {
        let Ok(mut source) = Gd::<Resource>::try_from_instance_id(self.id) else {
            return (None, false);
        };
        *lock(&self.turns.running_since) = Some(Instant::now());
        let call = || source.try_call(method, arguments).ok();
        let outcome = report::generating(self.is_told.load(Relaxed), call);
        *lock(&self.turns.running_since) = None;
        outcome
    }

    /// Stops a script whose first call, for `coords`, has failed, unless it `works` for some other
    /// chunk. It would log an error for every one. Godot can keep those of the trial out of the log
    /// only by muting all errors, and then does not tell of them either.
    pub(super) fn stop_unless_it_works(
        &self,
        method: &str,
        coords: IVec3,
        works: impl Fn(IVec3) -> bool,
    ) {
        let places = TRIAL_HEIGHTS.into_iter().flat_map(|y| {
            [coords + IVec3::new(1, y, 1), coords + IVec3::new(-1, y, -1), IVec3::new(2, y, 3)]
        });
        if !error_watch::muted(|| places.filter(|&at| at != coords).any(works)) {
            self.is_stopped.store(true, Relaxed);
            godot_warn!(
                "VoxelSource.{method}: {} has failed, and gives no cells elsewhere either. It is not called again until it is changed.",
                self.label
            );
        }
    }

    /// Calls it no more.
    pub(super) fn stop(&self, method: &str, cause: impl Display) {
        if !self.is_stopped.swap(true, Relaxed) {
            self.report(
                method,
                format_args!("{cause}. It is not called again until it is changed"),
            );
        }
    }

    /// Notes that an error of its own is being logged, and says whether that is the first.
    pub(super) fn tell(&self) -> bool {
        !self.is_told.swap(true, Relaxed)
    }

    pub(super) fn report(&self, method: &str, problem: impl Display) {
        report::error(&format!("VoxelSource.{method}"), format_args!("{} {problem}", self.label));
    }

    /// See [`Source::is_stuck`](voxel_arena_core::grid::Source::is_stuck).
    pub(super) fn is_stuck(&self, method: &str) -> bool {
        let is_stuck =
            lock(&self.turns.running_since).is_some_and(|since| since.elapsed() > PATIENCE);
        if is_stuck {
            self.turns.abandon();
            self.stop(method, format_args!("has not returned for {PATIENCE:?}"));
        }
        is_stuck
    }
}
