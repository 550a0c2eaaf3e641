use std::sync::LazyLock;

use voxel_arena_core::executor::Executor;

/// All worlds share it.
pub static EXECUTOR: LazyLock<Executor> = LazyLock::new(Executor::default);
