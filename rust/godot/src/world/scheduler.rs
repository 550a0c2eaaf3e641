//! Giving busy worlds their turn in each frame. An idle world is not called at all.
//!
//! It follows the tree's `process_frame` rather than processing the nodes, so that edits also show
//! while the game is paused, and so that all worlds share one budget.

use std::sync::Mutex;
use std::time::Instant;

use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::{SharedWorld, VoxelWorld};
use crate::registry::lock;
use crate::watch;

/// The worlds whose turn comes in the next frame. The tree is connected unless it is empty.
static BUSY: Mutex<Vec<InstanceId>> = Mutex::new(Vec::new());

/// What the worlds have spent of one frame.
pub struct FrameBudget {
    pub started: Instant,
    /// Whether any has done a step. The first is allowed whatever it costs.
    pub has_progressed: bool,
}

/// Commits a world's edits at the end of this frame, so that they are meshed during the next.
pub fn commit_soon(world: InstanceId) {
    let commit = Callable::from_sync_fn("VoxelArena.commit", move |_| {
        if let Some(shared) = SharedWorld::find(world) {
            VoxelWorld::end_frame(&shared);
            enlist(world);
        }
    });
    commit.call_deferred(&[]);
}

/// Gives a world a turn in the next frame.
pub fn enlist(world: InstanceId) {
    let Some(mut tree) =
        Engine::singleton().get_main_loop().filter(|tree| tree.has_signal("process_frame"))
    else {
        return;
    };
    let mut busy = lock(&BUSY);
    if busy.is_empty() {
        watch::connect(
            &mut tree,
            "process_frame",
            &Callable::from_fn("VoxelArena.frame", |_| run_frame()),
            ConnectFlags::ONE_SHOT,
        );
    }
    if !busy.contains(&world) {
        busy.push(world);
    }
}

fn run_frame() {
    let mut worlds = std::mem::take(&mut *lock(&BUSY));
    // Each in turn goes first, so that none is starved.
    worlds.rotate_left(1);
    let mut budget = FrameBudget { started: Instant::now(), has_progressed: false };
    for shared in worlds.into_iter().filter_map(SharedWorld::find) {
        if VoxelWorld::take_turn(&shared, &mut budget) {
            enlist(shared.id);
        }
    }
}
