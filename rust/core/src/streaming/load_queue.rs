//! The areas that the executor is to make from a source and a layer's edits.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use glam::IVec3;

use crate::executor::{Executor, SteppedJob};
use crate::formats::record;
use crate::grid::{ChunkSize, Grid, Source, SourceLease};
use crate::lock;
use crate::storage::{DatabaseError, Store};

/// Generating is several times faster than meshing, so more threads would only wait.
const MAX_THREADS: usize = 3;
/// How often a waiting thread asks whether the source is stuck.
const STUCK_CHECK_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Request {
    pub area: IVec3,
    pub chunk_size: ChunkSize,
    pub task: Task,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Task {
    /// Gives the area with its edits.
    Load,
    /// Gives it as the source makes it.
    Generate,
    /// The same, for comparing sources.
    Sample,
    /// Only has its edited records keep what the source makes there.
    Freeze,
}

#[derive(Default)]
pub(super) struct Area {
    pub cells: Grid,
    /// What the source makes there, by records.
    pub generated: Grid,
}

pub(super) type Answer = (Request, Result<Area, DatabaseError>);

#[derive(Default)]
struct State {
    waiting: VecDeque<Request>,
    running: Vec<Request>,
    done: VecDeque<Answer>,
    /// How many of the executor's jobs are taking requests.
    jobs: usize,
    /// Rises when those jobs are abandoned.
    generation: u32,
    /// The one that was started last.
    job: SteppedJob,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

/// Each request gets exactly one answer, unless it is cancelled.
pub(super) struct LoadQueue {
    shared: Arc<Shared>,
    source: Arc<dyn Source>,
    lease: Option<Arc<SourceLease>>,
    store: Arc<Store>,
    executor: Executor,
}

impl LoadQueue {
    pub fn new(source: Arc<dyn Source>, store: Arc<Store>, executor: Executor) -> Self {
        Self { shared: Arc::default(), source, lease: None, store, executor }
    }

    pub fn source(&self) -> &Arc<dyn Source> {
        &self.source
    }

    pub fn is_idle(&self) -> bool {
        lock(&self.shared.state).jobs == 0
    }

    pub fn set_source(&mut self, source: Arc<dyn Source>) {
        self.stop();
        self.end_lease();
        self.source = source;
    }

    /// The same one, until it has ended.
    pub fn lease(&mut self) -> Arc<SourceLease> {
        self.lease.take_if(|lease| lease.has_ended());
        self.lease.get_or_insert_with(|| Arc::new(SourceLease::new(&self.source))).clone()
    }

    pub fn end_lease(&mut self) {
        self.lease.take().inspect(|lease| lease.end());
    }

    /// Lets `change` add, remove or reorder the requests that are not begun.
    pub fn edit<T>(&self, change: impl FnOnce(&mut VecDeque<Request>) -> T) -> T {
        let mut state = lock(&self.shared.state);
        let result = change(&mut state.waiting);
        let most = if self.source.is_parallel() { self.executor.worker_count() } else { 1 };
        let new_jobs = (most.min(MAX_THREADS) - state.jobs).min(state.waiting.len());
        state.jobs += new_jobs;
        let generation = state.generation;
        drop(state);
        for _ in 0..new_jobs {
            let (shared, mut source, store) =
                (self.shared.clone(), Some(self.source.clone()), self.store.clone());
            let step = move || shared.answer_next(&mut source, &store, generation);
            let job = self.executor.spawn_steps(step);
            lock(&self.shared.state).job = job;
        }
        result
    }

    /// An answer that is ready.
    pub fn receive(&self) -> Option<Answer> {
        lock(&self.shared.state).done.pop_front()
    }

    /// The next answer. None if no request is left.
    pub fn wait(&self) -> Option<Answer> {
        self.wait_while(|state| state.done.is_empty() && state.jobs > 0).done.pop_front()
    }

    /// Like [`Self::wait`], but none once `deadline` has passed with no answer.
    pub fn wait_until(&self, deadline: Instant) -> Option<Answer> {
        let Shared { state, changed } = &*self.shared;
        let must_wait = |state: &mut State| state.done.is_empty() && state.jobs > 0;
        self.run_deferred_while(|state| must_wait(state) && Instant::now() < deadline);
        let waited = changed.wait_timeout_while(lock(state), deadline - Instant::now(), must_wait);
        waited.unwrap_or_else(PoisonError::into_inner).0.done.pop_front()
    }

    /// Waits for the source's running calls, and forgets every request and answer.
    pub fn stop(&self) {
        self.edit(VecDeque::clear);
        self.wait_while(|state| state.jobs > 0).done.clear();
    }

    fn run_deferred_while(&self, must_wait: impl Fn(&mut State) -> bool) {
        let job = lock(&self.shared.state).job.clone();
        while must_wait(&mut lock(&self.shared.state)) && job.run_step() {}
    }

    fn wait_while(&self, must_wait: impl Fn(&mut State) -> bool) -> MutexGuard<'_, State> {
        self.run_deferred_while(&must_wait);
        let Shared { state, changed } = &*self.shared;
        loop {
            let waited = changed.wait_timeout_while(lock(state), STUCK_CHECK_INTERVAL, &must_wait);
            let (guard, wait) = waited.unwrap_or_else(PoisonError::into_inner);
            if !wait.timed_out() {
                return guard;
            }
            drop(guard);
            if self.source.is_stuck() {
                // New jobs take the places of the stuck ones.
                let mut state = lock(state);
                let running = std::mem::take(&mut state.running);
                (state.jobs, state.generation) = (0, state.generation + 1);
                drop(state);
                self.edit(|waiting| waiting.extend(running));
            }
        }
    }
}

impl Drop for LoadQueue {
    /// Leaves the last reference to the source, which may be a script, on this thread.
    fn drop(&mut self) {
        self.stop();
        self.end_lease();
    }
}

impl Shared {
    /// Says whether the job goes on.
    fn answer_next(
        &self,
        source: &mut Option<Arc<dyn Source>>,
        store: &Store,
        generation: u32,
    ) -> bool {
        let mut state = lock(&self.state);
        if state.generation != generation {
            return false;
        }
        let Some((request, source)) = state.waiting.pop_front().zip(source.as_deref()) else {
            // Dropped before the queue's owner can see that this job has ended.
            *source = None;
            state.jobs -= 1;
            self.changed.notify_all();
            return false;
        };
        state.running.push(request);
        drop(state);
        let area = make_area(request, source, store);
        let mut state = lock(&self.state);
        if state.generation == generation {
            state.running.retain(|&other| other != request);
            state.done.push_back((request, area));
            self.changed.notify_all();
        }
        true
    }
}

fn make_area(request: Request, source: &dyn Source, store: &Store) -> Result<Area, DatabaseError> {
    let (Request { area, chunk_size, task }, mut made) = (request, Area::default());
    for (coords, _) in record::SIZE.split(chunk_size.max(record::SIZE).cells_of(area)) {
        let own = matches!(task, Task::Load | Task::Freeze)
            .then(|| store.read_own(coords))
            .transpose()?;
        let is_unfrozen =
            own.as_ref().is_some_and(|own| own.frozen.is_none() && !own.edits.is_empty());
        if task == Task::Freeze && !is_unfrozen {
            continue;
        }
        let generated = catch_unwind(AssertUnwindSafe(|| source.generate(coords)));
        let has_failed = generated.is_err() || source.has_failed(coords);
        let generated = generated.unwrap_or_default();
        if is_unfrozen && (task == Task::Freeze || store.has_database()) && !has_failed {
            let generated = generated.clone();
            store.freeze(coords, move || generated.clone());
        }
        made.generated.put(coords, generated.clone());
        let row = own.map(|own| store.over_scene(coords, &own)).unwrap_or_default();
        made.cells.put(coords, row.frozen.or(generated));
        made.cells = row.edits.applied_to(made.cells);
    }
    if chunk_size != record::SIZE {
        made.cells = made.cells.resized(chunk_size);
    }
    Ok(made)
}
