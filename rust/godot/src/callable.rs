//! Callables for builds with threads and without.

use godot::prelude::*;

/// A callable that any thread may call.
pub fn thread_safe(
    name: &'static str,
    function: impl FnMut(&[&Variant]) + Send + Sync + 'static,
) -> Callable {
    #[cfg(not(target_family = "wasm"))]
    return Callable::from_sync_fn(name, function);
    // Without threads, gdext lacks the other.
    #[cfg(target_family = "wasm")]
    Callable::from_fn(name, function)
}
