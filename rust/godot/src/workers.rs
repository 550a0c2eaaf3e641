//! The worker threads, which start when the first world needs them.

use std::sync::OnceLock;

use voxel_arena_core::pipeline::Workers;

static WORKERS: OnceLock<Workers> = OnceLock::new();

pub fn shared() -> Workers {
    let start = || Workers::new(Workers::default_count()).expect("the system can start threads");
    WORKERS.get_or_init(start).clone()
}

pub fn shut_down() {
    if let Some(workers) = WORKERS.get() {
        workers.shut_down();
    }
}
