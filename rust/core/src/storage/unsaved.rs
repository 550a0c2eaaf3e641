//! The edits of one layer that no database has yet.

use std::sync::{Arc, Mutex};

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::formats::{layer, record};
use crate::grid::Edits;
use crate::lock;

/// Compressed edits, to be written together.
#[derive(Clone, Default)]
pub(super) struct Batch {
    /// Set if all the layer's rows are to go first. Each such request is an allocation of its own.
    pub clearing: Option<Arc<()>>,
    /// The edits of each record, as layer data.
    pub records: FxHashMap<IVec3, Arc<[u8]>>,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.clearing.is_none() && self.records.is_empty()
    }
}

pub(super) fn unpack(bytes: &[u8]) -> Edits {
    layer::decode(bytes).expect("what was packed in memory unpacks")
}

#[derive(Default)]
struct State {
    /// Newer than `batch`. Each finds some edits when it is called.
    queue: Vec<Box<dyn FnOnce() -> Edits + Send>>,
    is_packing: bool,
    batch: Batch,
}

/// Adding edits only queues them. The thread that next needs them merges and compresses them.
#[derive(Default)]
pub(super) struct Unsaved {
    /// Held while packing, so that edits stay in order. It is taken before `state`.
    packing: Mutex<()>,
    state: Mutex<State>,
}

impl Unsaved {
    pub fn push(&self, edits: impl FnOnce() -> Edits + Send + 'static) {
        lock(&self.state).queue.push(Box::new(edits));
    }

    pub fn needs_packing(&self) -> bool {
        !lock(&self.state).queue.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        let state = lock(&self.state);
        state.queue.is_empty() && !state.is_packing && state.batch.is_empty()
    }

    /// Packs the queue, and lets `work` read or change the result.
    pub fn with_batch<T>(&self, work: impl FnOnce(&mut Batch) -> T) -> T {
        let (_packing, mut state) = (lock(&self.packing), lock(&self.state));
        let queue = std::mem::take(&mut state.queue);
        state.is_packing = !queue.is_empty();
        drop(state);
        let edits = queue.into_iter().fold(Edits::default(), |all, next| all.then(&next()));
        debug_assert_eq!(edits.written.size(), record::SIZE);
        for coords in edits.chunks() {
            let older = lock(&self.state).batch.records.get(&coords).cloned();
            let older = older.map(|bytes| unpack(&bytes)).unwrap_or_default();
            let bytes = layer::encode(&older.then(&edits.of_chunk(coords)));
            lock(&self.state).batch.records.insert(coords, bytes.into());
        }
        let mut state = lock(&self.state);
        state.is_packing = false;
        work(&mut state.batch)
    }

    /// Forgets what the database now has, unless it has changed again.
    pub fn confirm(&self, saved: &Batch) {
        let batch = &mut lock(&self.state).batch;
        batch.clearing.take_if(|now| saved.clearing.as_ref().is_some_and(|s| Arc::ptr_eq(s, now)));
        for (coords, bytes) in &saved.records {
            if batch.records.get(coords).is_some_and(|now| Arc::ptr_eq(bytes, now)) {
                batch.records.remove(coords);
            }
        }
    }

    /// The memory of what is packed.
    pub fn bytes(&self) -> usize {
        lock(&self.state).batch.records.values().map(|bytes| bytes.len()).sum()
    }
}
