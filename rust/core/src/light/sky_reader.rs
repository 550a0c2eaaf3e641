//! Reading the parts of endless layers that may shade the view, but are not loaded.
//!
//! That may wait for a disk or a script, so it has a thread of its own.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use glam::{IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::EndlessSource;
use super::endless_source::{Read, Records};
use crate::executor::{Executor, SteppedJob};
use crate::lock;
use crate::meshing::Section;
use crate::voxel::CellBox;

/// How often a database that could not be read is tried again.
const RETRY_INTERVAL: Duration = Duration::from_millis(100);

/// What a section's light waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Awaited {
    /// The list of the edited records.
    Edits,
    /// Sections at this place on the map.
    Column(IVec2),
}

struct Request {
    awaited: Awaited,
    /// Of a column's sections.
    ys: Vec<i32>,
    is_urgent: bool,
}

pub(super) enum Answer {
    /// The world cells of each edited record.
    Edits(Vec<CellBox>),
    /// The Y of some sections at one place, and each layer's records there.
    Column(IVec2, Vec<i32>, Vec<Records>),
}

#[derive(Default)]
struct State {
    requests: VecDeque<Request>,
    answers: VecDeque<Answer>,
    is_running: bool,
    job: SteppedJob,
    has_recovered: bool,
}

struct Shared {
    layers: Vec<EndlessSource>,
    state: Mutex<State>,
    notify: Box<dyn Fn() + Send + Sync>,
}

/// Dropping it ends its thread's work. So does a layer that takes back its source: a new reader must
/// then be made.
pub struct SkyReader {
    shared: Arc<Shared>,
    executor: Executor,
    has_edits: bool,
    /// By place, the sections that are being read and have not changed since they were asked for.
    asked: FxHashMap<IVec2, Vec<i32>>,
}

impl SkyReader {
    /// Its thread calls `notify` whenever it has an answer, or has become outdated.
    pub fn new(
        layers: Vec<EndlessSource>,
        executor: Executor,
        notify: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let shared = Arc::new(Shared { layers, state: Mutex::default(), notify: Box::new(notify) });
        let reader = Self { shared, executor, has_edits: false, asked: FxHashMap::default() };
        reader.push(Awaited::Edits, Vec::new());
        reader
    }

    /// Whether a database that could not be read now can be, so that its answers lack edits.
    pub fn is_outdated(&self) -> bool {
        lock(&self.shared.state).has_recovered
    }

    /// Without threads, answers a request now. Says whether it did.
    pub(super) fn run_step(&self) -> bool {
        let job = lock(&self.shared.state).job.clone();
        job.run_step()
    }

    /// Has what a section waits for read before the rest.
    pub fn prioritize(&self, section: Section) {
        for request in &mut lock(&self.shared.state).requests {
            if let Awaited::Column(place) = request.awaited {
                request.is_urgent |= place.chebyshev_distance(section.coords.xz()) <= 1;
            }
        }
    }

    /// The highest section in which a source may have cells.
    pub(super) fn top(&self) -> Result<i32, Awaited> {
        let tops = self.shared.layers.iter().map(|layer| layer.top() >> 4);
        self.has_edits.then(|| tops.max().unwrap_or(i32::MIN)).ok_or(Awaited::Edits)
    }

    /// Each place has one request at a time, so that no answer can be taken for a later one.
    pub(super) fn request(&mut self, place: IVec2, ys: Vec<i32>) -> Awaited {
        if let Entry::Vacant(entry) = self.asked.entry(place) {
            entry.insert(ys.clone());
            self.push(Awaited::Column(place), ys);
        }
        Awaited::Column(place)
    }

    /// Takes back the requests that are not begun and no longer needed, and names them.
    pub(super) fn cancel(&mut self, is_needed: impl Fn(IVec2, &[i32]) -> bool) -> Vec<Awaited> {
        let mut cancelled = Vec::new();
        lock(&self.shared.state).requests.retain(|request| match request.awaited {
            Awaited::Column(place) if !is_needed(place, &request.ys) => {
                self.asked.remove(&place);
                cancelled.push(request.awaited);
                false
            }
            _ => true,
        });
        cancelled
    }

    /// Drops what is being read of a section that has changed.
    pub(super) fn forget(&mut self, Section { coords, .. }: Section) {
        self.asked.entry(coords.xz()).and_modify(|ys| ys.retain(|&y| y != coords.y));
    }

    pub(super) fn receive(&mut self) -> Option<Answer> {
        let mut answer = lock(&self.shared.state).answers.pop_front()?;
        match &mut answer {
            Answer::Edits(_) => self.has_edits = true,
            Answer::Column(place, ys, _) => *ys = self.asked.remove(place).unwrap_or_default(),
        }
        Some(answer)
    }

    fn push(&self, awaited: Awaited, ys: Vec<i32>) {
        let mut state = lock(&self.shared.state);
        state.requests.push_back(Request { awaited, ys, is_urgent: false });
        if !std::mem::replace(&mut state.is_running, true) {
            drop(state);
            let (shared, executor) = (Arc::downgrade(&self.shared), self.executor.clone());
            let mut failed = None;
            let job = self.executor.spawn_steps(move || {
                let shared = shared.upgrade().filter(|_| !executor.is_stopped());
                shared.is_some_and(|shared| read_next(&shared, &mut failed, &executor))
            });
            lock(&self.shared.state).job = job;
        }
    }
}

/// Says whether to go on. Where a database cannot be read it answers without the edits, so that
/// nothing waits for ever, and then keeps trying the request that has `failed`.
fn read_next(shared: &Shared, failed: &mut Option<Request>, executor: &Executor) -> bool {
    let mut state = lock(&shared.state);
    let next = state.requests.iter().position(|request| request.is_urgent).unwrap_or(0);
    let request = state.requests.remove(next);
    let is_retry = request.is_none();
    let Some(request) = request.or_else(|| failed.take().filter(|_| !executor.is_inline())) else {
        state.is_running = false;
        return false;
    };
    drop(state);
    let answer = catch_unwind(AssertUnwindSafe(|| answer(&request, &shared.layers)));
    let Some(Read { value, is_whole }) = answer.unwrap_or_else(|_| self::answer(&request, &[]))
    else {
        return false;
    };
    *failed = failed.take().or((!is_whole).then_some(request));
    match (is_retry, is_whole) {
        (false, _) => lock(&shared.state).answers.push_back(value),
        (true, true) => lock(&shared.state).has_recovered = true,
        (true, false) => std::thread::sleep(RETRY_INTERVAL),
    }
    (!is_retry || is_whole).then(&shared.notify);
    true
}

fn answer(request: &Request, layers: &[EndlessSource]) -> Option<Read<Answer>> {
    let mut is_whole = true;
    let value = match request.awaited {
        Awaited::Edits => {
            let all = Option::<Vec<_>>::from_iter(layers.iter().map(EndlessSource::edited_cells))?;
            is_whole &= all.iter().all(|read| read.is_whole);
            Answer::Edits(all.into_iter().flat_map(|read| read.value).collect())
        }
        Awaited::Column(place) => {
            let sections = || request.ys.iter().map(|&y| Section::at(place.extend(y).xzy()));
            let all =
                Option::<Vec<_>>::from_iter(layers.iter().map(|layer| layer.records(sections())))?;
            is_whole &= all.iter().all(|read| read.is_whole);
            Answer::Column(
                place,
                request.ys.clone(),
                all.into_iter().map(|read| read.value).collect(),
            )
        }
    };
    Some(Read { value, is_whole })
}
