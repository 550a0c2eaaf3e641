//! The figures of `get_stats` among the debugger's monitors, summed over all worlds in the tree.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use godot::classes::{Engine, Os, Performance};
use godot::prelude::*;

use crate::handle::WorldHandle;

const KEYS: [&str; 7] = [
    "chunks",
    "triangles",
    "far_triangles",
    "collision_triangles",
    "pending_chunks",
    "voxel_bytes",
    "last_frame_usec",
];

static ARE_ADDED: AtomicBool = AtomicBool::new(false);

fn monitor_id(key: &str) -> StringName {
    StringName::from(&format!("Voxel Arena/{key}"))
}

fn total(key: &str) -> i64 {
    let worlds = WorldHandle::all().into_iter().filter(|world| world.is_in_tree());
    let stats =
        worlds.filter_map(|world| world.node::<Node>()).map(|mut w| w.call("get_stats", &[]));
    stats
        .filter_map(|stats| stats.try_to::<VarDictionary>().ok()?.get(key)?.try_to::<i64>().ok())
        .sum()
}

/// Adds them, unless they are there already or no debugger could show them. They cost nothing
/// until one asks.
pub fn add() {
    let can_be_debugged = Os::singleton().is_debug_build() && !Engine::singleton().is_editor_hint();
    if can_be_debugged && !ARE_ADDED.swap(true, Relaxed) {
        for key in KEYS {
            let read = Callable::from_fn("VoxelArena.monitor", move |_| total(key));
            Performance::singleton().add_custom_monitor(&monitor_id(key), &read);
        }
    }
}

/// Godot would otherwise free them after the library has gone.
pub fn remove() {
    if ARE_ADDED.swap(false, Relaxed) {
        for key in KEYS {
            Performance::singleton().remove_custom_monitor(&monitor_id(key));
        }
    }
}
