//! Searches on the workers.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};

use glam::IVec3;

use super::{Search, Snapshot, Walker};
use crate::blocks::BlockTable;
use crate::executor::{Executor, Priority};
use crate::lock;

/// Names a search among those of its queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SearchId(u64);

/// A search gets its tables only when it begins, since thousands may wait.
enum Task {
    New(Snapshot, Arc<BlockTable>, Walker, [IVec3; 2]),
    Begun(Box<Search<Snapshot>>),
}

#[derive(Default)]
struct Shared {
    waiting: VecDeque<(SearchId, Task)>,
    ended: VecDeque<(SearchId, Vec<IVec3>)>,
    /// How many jobs are spawned and have not ended.
    jobs: usize,
}

/// Runs searches from the oldest on, in jobs so short that meshing never waits for one. Dropping
/// it ends them.
pub struct SearchQueue {
    executor: Executor,
    shared: Arc<Mutex<Shared>>,
    started: u64,
    taken: u64,
}

impl SearchQueue {
    /// Has no searches.
    pub fn new(executor: Executor) -> Self {
        Self { executor, shared: Arc::default(), started: 0, taken: 0 }
    }

    /// Takes what [`Search::new`] does.
    pub fn start(
        &mut self,
        land: Snapshot,
        blocks: Arc<BlockTable>,
        walker: Walker,
        ends: [IVec3; 2],
    ) -> SearchId {
        self.started += 1;
        let id = SearchId(self.started);
        lock(&self.shared).waiting.push_back((id, Task::New(land, blocks, walker, ends)));
        spawn_jobs(&self.shared, &self.executor);
        id
    }

    /// The result of a search that has ended.
    pub fn take_path(&mut self) -> Option<(SearchId, Vec<IVec3>)> {
        lock(&self.shared).ended.pop_front().inspect(|_| self.taken += 1)
    }

    /// How many results are yet to be taken.
    pub fn pending(&self) -> u64 {
        self.started - self.taken
    }
}

fn spawn_jobs(shared: &Arc<Mutex<Shared>>, executor: &Executor) {
    // Meshing shares its work among the workers that are free.
    let is_meshing = executor.unfinished(Priority::Meshing) > 0;
    let most = if is_meshing { 1 } else { executor.worker_count() };
    let mut state = lock(shared);
    let count = most.saturating_sub(state.jobs).min(state.waiting.len());
    state.jobs += count;
    drop(state);
    for _ in 0..count {
        let (shared, own) = (Arc::downgrade(shared), executor.clone());
        executor.spawn(Priority::Paths, move || run_job(&shared, &own));
    }
}

fn run_job(shared: &Weak<Mutex<Shared>>, executor: &Executor) {
    let Some(shared) = shared.upgrade() else { return };
    let next = lock(&shared).waiting.pop_front();
    if let Some((id, task)) = next {
        let mut search = match task {
            Task::New(land, blocks, walker, ends) => Search::new(land, blocks, walker, ends).into(),
            Task::Begun(search) => search,
        };
        match search.advance_briefly() {
            Some(path) => lock(&shared).ended.push_back((id, path)),
            None => lock(&shared).waiting.push_front((id, Task::Begun(search))),
        }
    }
    lock(&shared).jobs -= 1;
    spawn_jobs(&shared, executor);
}
