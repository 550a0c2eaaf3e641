//! Work that must wait for the main thread, or for a frame.

use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::watch;

/// Carries work that holds Godot objects, which a thread-safe `Callable` cannot capture.
#[derive(GodotClass)]
#[class(tool, no_init, internal, base = RefCounted)]
struct VoxelArenaTask {
    work: Option<Box<dyn FnOnce()>>,
}

fn callable(work: Box<dyn FnOnce()>) -> Callable {
    let run = Callable::from_sync_fn("VoxelArena.task", |args| {
        let task = args.first().and_then(|task| task.try_to::<Gd<VoxelArenaTask>>().ok());
        if let Some(work) = task.and_then(|mut task| task.bind_mut().work.take()) {
            work();
        }
    });
    run.bind(vslice![Gd::from_object(VoxelArenaTask { work: Some(work) })])
}

/// Has the main thread do `work` when it is next idle.
pub fn defer(work: impl FnOnce() + 'static) {
    callable(Box::new(work)).call_deferred(&[]);
}

/// Has the main thread do `work` at the start of the next frame.
pub fn next_frame(work: impl FnOnce() + 'static) {
    let tree = Engine::singleton().get_main_loop().filter(|tree| tree.has_signal("process_frame"));
    if let Some(mut tree) = tree {
        watch::connect(
            &mut tree,
            "process_frame",
            &callable(Box::new(work)),
            ConnectFlags::ONE_SHOT,
        );
    }
}
