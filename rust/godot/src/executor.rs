use std::sync::LazyLock;

use godot::classes::Os;
use godot::prelude::*;
use voxel_arena_core::executor::Executor;

/// All worlds share it. It has threads unless Godot has none, as on the web.
pub static EXECUTOR: LazyLock<Executor> = LazyLock::new(|| {
    if Os::singleton().has_feature("nothreads") {
        Executor::deferred()
    } else {
        Executor::default()
    }
});
