use std::time::Instant;

use godot::prelude::*;

use crate::budget::FrameBudget;
use crate::convert::cell_array;
use crate::handle::WorldHandle;
use crate::world::VoxelWorld;

/// Calls back until the world's budget is spent, but at least once. Says whether the world needs
/// another turn.
pub fn call_back(id: InstanceId, budget: &FrameBudget) -> bool {
    let (started, Some(handle)) = (Instant::now(), WorldHandle::find(id)) else { return false };
    // It waits for no lock: a world outside the tree may have been handed to a thread by now.
    match handle.try_lock().map(|mut world| world.paths().follow_frame()) {
        None => return true,
        Some(false) => return false,
        Some(true) => {}
    }
    // Any callback may free the world.
    while let Some(mut node) = handle.node::<VoxelWorld>() {
        let found = handle.try_lock().and_then(|mut world| world.paths().take_path());
        let Some((search, path)) = found else { break };
        let deadline = budget.deadline(node.bind().frame_budget());
        let callback = node.bind_mut().frame_state().path_callbacks.remove(&search);
        let call_start = Instant::now();
        if let Some(callback) = callback.filter(Callable::is_valid) {
            call_checked(&callback, cell_array(path));
        }
        // The next one is expected to take as long.
        if Instant::now() + call_start.elapsed() > deadline {
            break;
        }
    }
    handle.node::<VoxelWorld>().is_some_and(|mut node| {
        node.bind_mut().frame_state().add_work(started);
        !node.bind_mut().frame_state().path_callbacks.is_empty()
    })
}

/// Calls through a signal, for which Godot logs a wrong signature. `Callable.call` says nothing.
fn call_checked(callback: &Callable, path: Array<Vector3i>) {
    let mut emitter = RefCounted::new_gd();
    emitter.call("add_user_signal", vslice!["path_found"]);
    emitter.connect("path_found", callback);
    emitter.emit_signal("path_found", vslice![path]);
}
