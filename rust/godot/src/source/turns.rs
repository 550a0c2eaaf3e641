//! Calling a script from one thread at a time, for which it is written.

use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::time::Instant;

use godot::obj::InstanceId;
use voxel_arena_core::lock;

/// A fair lock that a call which never returns can be made to give up.
#[derive(Default)]
pub(super) struct Turns {
    state: Mutex<State>,
    changed: Condvar,
    /// When the running call began.
    pub running_since: Mutex<Option<Instant>>,
}

#[derive(Default)]
struct State {
    asked: u64,
    ended: u64,
    is_abandoned: bool,
}

/// Dropping it gives the next thread its turn.
pub(super) struct Turn<'a>(&'a Turns);

impl Turns {
    /// All layers with the source share them, also across its changes.
    pub fn of(source: InstanceId) -> Arc<Self> {
        static ALL: Mutex<Vec<(InstanceId, Weak<Turns>)>> = Mutex::new(Vec::new());
        let mut all = lock(&ALL);
        all.retain(|(_, turns)| {
            turns.upgrade().is_some_and(|turns| !lock(&turns.state).is_abandoned)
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
    pub fn take(&self) -> Option<Turn<'_>> {
        let mut state = lock(&self.state);
        let earlier = state.asked;
        state.asked += 1;
        let waited =
            self.changed.wait_while(state, |state| state.ended < earlier && !state.is_abandoned);
        let is_abandoned = waited.unwrap_or_else(PoisonError::into_inner).is_abandoned;
        (!is_abandoned).then(|| Turn(self))
    }

    /// Ends all waiting.
    pub fn abandon(&self) {
        lock(&self.state).is_abandoned = true;
        self.changed.notify_all();
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        lock(&self.0.state).ended += 1;
        self.0.changed.notify_all();
    }
}
