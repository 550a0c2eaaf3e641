//! Giving busy worlds their turn in each frame. An idle world is not called at all.
//!
//! It follows the tree's `process_frame` rather than processing the nodes, so that edits also show
//! while the game is paused, and so that all worlds share one budget.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::Instant;

use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use voxel_arena_core::lock;

use crate::budget::{FrameBudget, with_budget};
use crate::executor::EXECUTOR;
use crate::{callable, report, watch};

/// Without threads, jobs get this much of a frame's budget before the worlds' turns, which then show
/// the last frame's edits. They also get what the turns leave.
const EARLY_JOBS_SHARE: f32 = 0.25;

/// The worlds whose turn comes in the next frame. The tree is connected unless it is empty.
static BUSY: Mutex<Vec<InstanceId>> = Mutex::new(Vec::new());
/// The worlds that may lack ground in the next physics step.
static NEEDS_GROUND: Mutex<Vec<InstanceId>> = Mutex::new(Vec::new());
static IS_PHYSICS_CONNECTED: AtomicBool = AtomicBool::new(false);
/// Where the core's clock begins.
pub static START: LazyLock<Instant> = LazyLock::new(Instant::now);
/// Set when the library loads.
pub static FRAME_WORK: OnceLock<FrameWork> = OnceLock::new();

/// What is done for a world, which may have been freed meanwhile.
pub struct FrameWork {
    pub after_edits: fn(InstanceId, &mut FrameBudget),
    /// Says whether the world needs another turn.
    pub take_turn: fn(InstanceId, &mut FrameBudget) -> bool,
    /// Without threads: runs jobs for a share of the world's budget.
    pub run_jobs: fn(InstanceId, &mut FrameBudget, f32),
    pub help_workers: fn(InstanceId, &FrameBudget),
    /// Gives those of some worlds that need it again.
    pub before_physics: fn(Vec<InstanceId>) -> Vec<InstanceId>,
}

/// Calls a world once this frame's scripts have run, and gives it a turn in the next frame.
pub fn wake(world: InstanceId) {
    let deferred = callable::thread_safe("VoxelArena.wake", move |_| {
        FRAME_WORK.get().inspect(|work| with_budget(|budget| (work.after_edits)(world, budget)));
        add(world);
    });
    deferred.call_deferred(&[]);
    if add_for_physics(&[world])
        && report::is_main_thread()
        && Engine::singleton().is_in_physics_frame()
    {
        Callable::from_fn("VoxelArena.ground", |_| run_physics()).call_deferred(&[]);
    }
}

/// Says whether they are the first.
fn add_for_physics(worlds: &[InstanceId]) -> bool {
    let engine = Engine::singleton();
    let tree = engine.get_main_loop().filter(|tree| tree.has_signal("physics_frame"));
    let Some(mut tree) = tree.filter(|_| !engine.is_editor_hint()) else { return false };
    let mut listed = lock(&NEEDS_GROUND);
    let is_first = listed.is_empty() && !worlds.is_empty();
    listed.extend(worlds);
    drop(listed);
    if is_first && !IS_PHYSICS_CONNECTED.swap(true, Relaxed) {
        let run = callable::thread_safe("VoxelArena.physics_frame", |_| {
            IS_PHYSICS_CONNECTED.store(false, Relaxed);
            // Scripts move characters after this call, and may move or add any body before the next.
            if run_physics() {
                Callable::from_fn("VoxelArena.ground", |_| run_physics()).call_deferred(&[]);
            }
        });
        watch::connect(&mut tree, "physics_frame", &run, ConnectFlags::ONE_SHOT);
    }
    is_first
}

/// Says whether any world needs it again.
fn run_physics() -> bool {
    let mut worlds = std::mem::take(&mut *lock(&NEEDS_GROUND));
    worlds.sort_unstable();
    worlds.dedup();
    let worlds = FRAME_WORK.get().map(|work| (work.before_physics)(worlds)).unwrap_or_default();
    add_for_physics(&worlds);
    !worlds.is_empty()
}

fn add(world: InstanceId) {
    let tree = Engine::singleton().get_main_loop().filter(|tree| tree.has_signal("process_frame"));
    let (Some(mut tree), mut busy) = (tree, lock(&BUSY)) else { return };
    if busy.is_empty() {
        let run = Callable::from_fn("VoxelArena.frame", |_| with_budget(run_frame));
        watch::connect(&mut tree, "process_frame", &run, ConnectFlags::ONE_SHOT);
    }
    if !busy.contains(&world) {
        busy.push(world);
    }
}

fn run_frame(budget: &mut FrameBudget) {
    let mut worlds = std::mem::take(&mut *lock(&BUSY));
    // Each in turn goes first, so that none is starved.
    worlds.rotate_left(1);
    let (Some(work), Some(&first)) = (FRAME_WORK.get(), worlds.first()) else { return };
    let run_jobs = |budget: &mut FrameBudget, share| {
        EXECUTOR.is_deferred().then(|| (work.run_jobs)(first, budget, share));
    };
    run_jobs(budget, EARLY_JOBS_SHARE);
    for &world in &worlds {
        if (work.take_turn)(world, budget) {
            add(world);
        }
    }
    run_jobs(budget, 1.0);
    worlds.iter().for_each(|&world| (work.help_workers)(world, budget));
    // The jobs of a world that is freed or idle need frames too.
    if EXECUTOR.has_deferred() && lock(&BUSY).is_empty() {
        add(first);
    }
}
