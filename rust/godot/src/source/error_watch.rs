//! Notices that a source's script raised an error.
//!
//! Its caller cannot tell: a typed function that fails returns an empty array, which means air.
//! Only a `Logger` hears of it, on the thread that failed. That class came with Godot 4.5, after
//! the API that this library is built for, so a script extends it.

use std::sync::{Mutex, Once};

use godot::classes::{ClassDb, Engine, Os, Script};
use godot::prelude::*;
use voxel_arena_core::lock;

use crate::{callable, optional_class, report};

const LOGGER: &str = "@tool
extends Logger
var on_error: Callable
func _log_error(
	_function: String, _file: String, _line: int, _code: String, _rationale: String,
	_editor_notify: bool, error_type: int, _script_backtraces: Array[ScriptBacktrace]
) -> void:
	if error_type != ERROR_TYPE_WARNING:
		on_error.call()
";

/// From now on errors reach [`report::fail_generating`]. Godot frees the logger with the scripts.
pub fn start() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        let script = optional_class::instantiate("GDScript");
        let Some(script) = script.filter(|_| ClassDb::singleton().class_exists("Logger")) else {
            return;
        };
        let mut script = script.cast::<Script>();
        script.set_source_code(LOGGER);
        script.reload();
        let logger = script.try_call("new", &[]).ok();
        if let Some(mut logger) = logger.and_then(|logger| logger.try_to::<Gd<RefCounted>>().ok()) {
            let on_error =
                callable::thread_safe("VoxelArena.on_error", |_| report::fail_generating());
            logger.set("on_error", &on_error.to_variant());
            Os::singleton().call("add_logger", vslice![logger]);
        }
    });
}

/// Logs no error of any thread during `run`.
pub fn muted<T>(run: impl FnOnce() -> T) -> T {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let (_alone, mut engine) = (lock(&ONE_AT_A_TIME), Engine::singleton());
    let was_printing = engine.is_printing_error_messages();
    engine.set_print_error_messages(false);
    let result = run();
    engine.set_print_error_messages(was_printing);
    result
}
