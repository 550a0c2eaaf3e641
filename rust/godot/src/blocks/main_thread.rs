//! Work that must wait for the main thread, or for a frame.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use voxel_arena_core::lock;

use crate::callable;
use crate::watch;

/// How long another thread waits for the main one, which may itself be waiting for that thread.
const TIMEOUT: Duration = Duration::from_secs(2);

/// Carries work that holds Godot objects, which a thread-safe `Callable` cannot capture.
#[derive(GodotClass)]
#[class(tool, no_init, internal, base = RefCounted)]
struct VoxelArenaTask {
    work: Option<Box<dyn FnOnce()>>,
}

fn callable(work: Box<dyn FnOnce()>) -> Callable {
    let run = callable::thread_safe("VoxelArena.task", |args| {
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

/// Has the main thread do `work`, and waits for that. None if it is blocked, and then it never does.
pub fn run<T: 'static>(work: impl FnOnce() -> T + 'static) -> Option<T> {
    /// Set from a timeout until the main thread goes on, so that many calls wait only once.
    static IS_BLOCKED: AtomicBool = AtomicBool::new(false);
    if godot::sys::is_main_thread() {
        return Some(work());
    }
    let (waiting, (sender, result)) = (Arc::new(Mutex::new(Some(work))), mpsc::channel());
    let own = waiting.clone();
    defer(move || {
        let work = lock(&own).take();
        IS_BLOCKED.store(false, Relaxed);
        work.map(|work| sender.send(work()));
    });
    let timeout = if IS_BLOCKED.load(Relaxed) { Duration::ZERO } else { TIMEOUT };
    result.recv_timeout(timeout).ok().or_else(|| {
        let has_begun =
            lock(&waiting).take().inspect(|_| IS_BLOCKED.store(true, Relaxed)).is_none();
        has_begun.then(|| result.recv().ok())?
    })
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
