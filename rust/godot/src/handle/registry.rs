//! A node's handle, found by its instance id.
//!
//! Binding a node costs a system call with gdext's `experimental-threads`, several times the rest
//! of a per-cell call. It also fails while the node is handling a notification.

use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use godot::obj::InstanceId;
use rustc_hash::FxHashMap;

pub(super) struct Registry<T>(LazyLock<RwLock<FxHashMap<InstanceId, Arc<T>>>>);

impl<T> Registry<T> {
    pub const fn new() -> Self {
        Self(LazyLock::new(RwLock::default))
    }

    pub fn insert(&self, id: InstanceId, state: T) -> Arc<T> {
        let state = Arc::new(state);
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(id, state.clone());
        state
    }

    pub fn all(&self) -> Vec<Arc<T>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).values().cloned().collect()
    }

    pub fn remove(&self, id: InstanceId) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).remove(&id);
    }

    #[inline]
    pub fn get(&self, id: InstanceId) -> Option<Arc<T>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(&id).cloned()
    }
}
