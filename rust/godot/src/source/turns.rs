//! Calling a script from one thread at a time, for which it is written.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, TryLockError, Weak};
use std::time::{Duration, Instant};

use godot::obj::InstanceId;
use voxel_arena_core::lock;

/// A lock that a call which never returns can be made to give up.
#[derive(Default)]
pub(super) struct Turns {
    running: Mutex<()>,
    /// Held while waiting for that, so that no thread gets two turns in a row while another waits.
    waiting: Mutex<()>,
    is_abandoned: AtomicBool,
    /// When the running call began.
    pub running_since: Mutex<Option<Instant>>,
}

impl Turns {
    /// All layers with the source share them, also across its changes.
    pub fn of(source: InstanceId) -> Arc<Self> {
        static ALL: Mutex<Vec<(InstanceId, Weak<Turns>)>> = Mutex::new(Vec::new());
        let mut all = lock(&ALL);
        all.retain(|(_, turns)| {
            turns.upgrade().is_some_and(|turns| !turns.is_abandoned.load(Relaxed))
        });
        all.iter()
            .find(|known| known.0 == source)
            .and_then(|known| known.1.upgrade())
            .unwrap_or_else(|| {
                let turns = Arc::default();
                all.push((source, Arc::downgrade(&turns)));
                turns
            })
    }

    /// Waits for the next. None once they are abandoned.
    pub fn take(&self) -> Option<MutexGuard<'_, ()>> {
        let _next = lock(&self.waiting);
        while !self.is_abandoned.load(Relaxed) {
            match self.running.try_lock() {
                Ok(turn) => return Some(turn),
                Err(TryLockError::Poisoned(turn)) => return Some(turn.into_inner()),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_micros(20)),
            }
        }
        None
    }

    /// Ends all waiting.
    pub fn abandon(&self) {
        self.is_abandoned.store(true, Relaxed);
    }
}
