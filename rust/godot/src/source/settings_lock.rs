//! Lets scripts on other threads read a terrain while the main thread changes it.
//!
//! gdext panics at a setter if another thread's read has overlapped one of this thread's. So
//! [`super::call_guard`] runs each method of these classes under one lock.

use std::cell::Cell;
use std::sync::RwLock;

use godot::prelude::*;

use crate::watch;

/// Their names begin with this.
pub(super) const CLASS_PREFIX: &str = "VoxelTerrain";

static LOCK: RwLock<()> = RwLock::new(());

thread_local! {
    static IS_HELD: Cell<bool> = const { Cell::new(false) };
    static CHANGED: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

pub(super) fn run(is_setter: bool, method: impl FnOnce()) {
    // A method that logs an error or frees a part may run a script, which may call another.
    if IS_HELD.replace(true) {
        return method();
    }
    let reading = (!is_setter).then(|| LOCK.read());
    let writing = is_setter.then(|| LOCK.write());
    method();
    drop((reading, writing));
    IS_HELD.set(false);
    CHANGED.take().into_iter().for_each(watch::emit_changed);
}

/// For a setter: has its resource emit `changed` once it is unlocked and unbound, since a handler
/// may wait for a thread that reads it.
pub(super) fn emit_changed_afterwards(resource: InstanceId) {
    CHANGED.set(Some(resource));
}
