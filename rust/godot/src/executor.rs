use std::sync::LazyLock;

use godot::classes::Os;
use godot::prelude::*;
use voxel_arena_core::executor::Executor;

/// A custom feature tag that has a desktop work as the web does. Godot's own cannot be set.
const NO_THREADS: &str = "voxel_arena_nothreads";

/// All worlds share it.
pub static EXECUTOR: LazyLock<Executor> = LazyLock::new(|| {
    if cfg!(target_family = "wasm") || Os::singleton().has_feature(NO_THREADS) {
        Executor::deferred()
    } else {
        Executor::default()
    }
});
