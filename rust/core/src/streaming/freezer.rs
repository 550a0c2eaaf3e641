//! Giving old edits the cells that they were made on, in the background.

use glam::IVec3;

use super::load_queue::{LoadQueue, Request, Task};
use crate::formats::record;
use crate::storage::Store;

/// How many records are frozen in one frame.
const FREEZES_AT_ONCE: usize = 16;

#[derive(Default)]
pub(super) struct Freezer {
    /// Records that may have no frozen cells.
    records: Vec<IVec3>,
    /// Whether the database's are among them yet.
    has_listed: bool,
}

impl Freezer {
    /// Takes on all that a store holds, which must have no database yet.
    pub fn add_all(&mut self, store: &Store, queue: &LoadQueue) {
        let (records, source) = (store.own_records().unwrap_or_default(), queue.source());
        if !source.is_parallel() {
            return self.records.extend(records);
        }
        for coords in records.into_iter().filter(|&coords| !source.has_failed(coords)) {
            let source = source.clone();
            store.freeze(coords, move || source.generate(coords));
        }
    }

    /// To be called when the store may have other rows.
    pub fn list_again(&mut self) {
        self.has_listed = false;
    }

    /// Asks for a few, if nothing loads.
    pub fn step(&mut self, store: &Store, queue: &LoadQueue) {
        if !self.has_listed
            && let Some(records) = store.unfrozen(|| queue.source().identity())
        {
            self.has_listed = true;
            self.records.extend(records);
        }
        if !self.records.is_empty() && queue.is_idle() {
            let next = self.records.drain(self.records.len().saturating_sub(FREEZES_AT_ONCE)..);
            let request = |area| Request { area, chunk_size: record::SIZE, task: Task::Freeze };
            queue.edit(|waiting| waiting.extend(next.map(request)));
        }
    }
}
