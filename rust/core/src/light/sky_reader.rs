//! Reading the parts of endless layers that may shade the view, but are not loaded.
//!
//! That may wait for a disk or a script, so it has a thread of its own.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use glam::{IVec2, IVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::executor::Executor;
use crate::formats::record;
use crate::grid::{ChunkSize, Grid, Source};
use crate::layer::{LayerKey, Placement};
use crate::lock;
use crate::meshing::{CellSource, ChunkRef, Section};
use crate::storage::{DatabaseError, Store};
use crate::voxel::{CellBox, CellSet};

/// How often a database that could not be read is tried again.
const RETRY_INTERVAL: Duration = Duration::from_millis(100);

/// Where the cells of a visible endless layer come from. It keeps neither alive, since the layer may
/// let go of them at any time.
#[derive(Clone, Debug)]
pub struct EndlessCells {
    key: LayerKey,
    /// Changes when its edits do in ways that its log does not hold.
    edition: u64,
    placement: Placement,
    /// The world Y above which its source has nothing.
    top: i32,
    source: Weak<dyn Source>,
    store: Weak<Store>,
}

impl PartialEq for EndlessCells {
    fn eq(&self, other: &Self) -> bool {
        (self.key, self.edition, self.placement) == (other.key, other.edition, other.placement)
    }
}

impl EndlessCells {
    /// `store` must get the layer's edits before the workers do.
    pub fn new(
        (key, edition, placement): (LayerKey, u64, Placement),
        source: &Arc<dyn Source>,
        store: &Arc<Store>,
    ) -> Self {
        let top = source.max_height() + placement.position.y;
        let (source, store) = (Arc::downgrade(source), Arc::downgrade(store));
        Self { key, edition, placement, top, source, store }
    }

    /// See [`Source::is_stuck`].
    pub fn is_stuck(&self) -> bool {
        self.source.upgrade().is_some_and(|source| source.is_stuck())
    }
}

/// What a section's light waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Awaited {
    /// The list of the edited records.
    Edits,
    /// Sections at this place on the map.
    Column(IVec2),
}

pub(super) enum Answer {
    /// The world cells of each edited record.
    Edits(Vec<CellBox>),
    /// The Y of some sections at one place, and each layer's records there.
    Column(IVec2, Vec<i32>, Vec<(LayerKey, Grid)>),
}

/// A layer, or in its place the records that were read for it.
pub(super) struct WithRecords<'a, L>(&'a L, Option<&'a Grid>);

impl<'a, L: CellSource> WithRecords<'a, L> {
    pub fn new(layer: &'a L, records: &'a [(LayerKey, Grid)]) -> Self {
        Self(layer, records.iter().find(|own| Some(own.0) == layer.key()).map(|own| &own.1))
    }
}

impl<L: CellSource> CellSource for WithRecords<'_, L> {
    fn placement(&self) -> Placement {
        self.0.placement()
    }

    fn chunk_size(&self) -> ChunkSize {
        self.1.map_or(self.0.chunk_size(), Grid::size)
    }

    fn chunk(&self, coords: IVec3) -> Option<ChunkRef<'_>> {
        match self.1 {
            Some(records) => records.chunk(coords).map(|chunk| ChunkRef::Packed(chunk)),
            None => self.0.chunk(coords),
        }
    }
}

#[derive(Default)]
struct State {
    /// None asks for [`Answer::Edits`].
    requests: VecDeque<Option<(IVec2, Vec<i32>)>>,
    answers: VecDeque<Answer>,
    is_running: bool,
    has_recovered: bool,
}

struct Shared {
    layers: Vec<EndlessCells>,
    state: Mutex<State>,
    notify: Box<dyn Fn() + Send + Sync>,
}

/// Dropping it ends its thread's work.
pub struct SkyReader {
    shared: Arc<Shared>,
    executor: Executor,
    has_edits: bool,
    /// By place, the sections that are being read and have not changed since they were asked for.
    asked: FxHashMap<IVec2, Vec<i32>>,
}

impl SkyReader {
    /// Its thread calls `notify` whenever it has news.
    pub fn new(
        layers: Vec<EndlessCells>,
        executor: Executor,
        notify: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let shared = Arc::new(Shared { layers, state: Mutex::default(), notify: Box::new(notify) });
        let reader = Self { shared, executor, has_edits: false, asked: FxHashMap::default() };
        reader.push(None);
        reader
    }

    /// Whether a database that could not be read now can be, so that its answers lack edits.
    pub fn is_outdated(&self) -> bool {
        lock(&self.shared.state).has_recovered
    }

    /// The highest section in which a source may have cells.
    pub(super) fn top(&self) -> Result<i32, Awaited> {
        let tops = self.shared.layers.iter().map(|layer| layer.top >> 4);
        self.has_edits.then(|| tops.max().unwrap_or(i32::MIN)).ok_or(Awaited::Edits)
    }

    /// Each place has one request at a time, so that no answer can be taken for a later one.
    pub(super) fn request(&mut self, place: IVec2, ys: Vec<i32>) -> Awaited {
        if !self.asked.contains_key(&place) {
            self.asked.insert(place, ys.clone());
            self.push(Some((place, ys)));
        }
        Awaited::Column(place)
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

    fn push(&self, request: Option<(IVec2, Vec<i32>)>) {
        let mut state = lock(&self.shared.state);
        state.requests.push_back(request);
        if !std::mem::replace(&mut state.is_running, true) {
            drop(state);
            let (shared, executor) = (Arc::downgrade(&self.shared), self.executor.clone());
            self.executor.spawn_blocking(move || work(&shared, &executor));
        }
    }
}

/// Where a database cannot be read it answers without the edits, so that nothing waits for ever, and
/// then keeps trying.
fn work(shared: &Weak<Shared>, executor: &Executor) {
    let mut failed = None;
    while let Some(shared) = shared.upgrade().filter(|_| !executor.is_stopped()) {
        let mut state = lock(&shared.state);
        let request = state.requests.pop_front();
        if request.is_none() && (failed.is_none() || executor.is_inline()) {
            return state.is_running = false;
        }
        drop(state);
        if let Some(request) = request {
            let (answer, is_whole) = shared.answer(request.as_ref());
            failed = failed.or((!is_whole).then_some(request));
            lock(&shared.state).answers.push_back(answer);
        } else if failed.take_if(|request| shared.answer(request.as_ref()).1).is_some() {
            lock(&shared.state).has_recovered = true;
        } else {
            std::thread::sleep(RETRY_INTERVAL);
            continue;
        }
        (shared.notify)();
    }
}

impl Shared {
    /// Also says whether all could be read.
    fn answer(&self, request: Option<&(IVec2, Vec<i32>)>) -> (Answer, bool) {
        let (mut boxes, mut grids, mut is_whole) = (Vec::new(), Vec::new(), true);
        for layer in &self.layers {
            let (position, mut grid) = (layer.placement.position, Grid::new(record::SIZE));
            let Some((source, store)) = layer.source.upgrade().zip(layer.store.upgrade()) else {
                continue;
            };
            let Some((place, ys)) = request else {
                let records = store.retry_until_timeout(|| store.records());
                is_whole &= records.is_ok();
                let records = records.into_iter().flatten();
                boxes.extend(records.map(|at| record::SIZE.cells_of(at).translated(position)));
                continue;
            };
            let (sections, mut seen) =
                (ys.iter().map(|&y| place.extend(y).xzy()), CellSet::default());
            let cells = sections.map(|at| Section::at(at).cells().translated(-position));
            for (coords, _) in cells.flat_map(|cells| record::SIZE.split(cells)) {
                is_whole &=
                    !seen.insert(coords) || read(&*source, &store, coords, &mut grid).is_ok();
            }
            grids.push((layer.key, grid));
        }
        let column = |(place, ys): &(IVec2, Vec<i32>)| Answer::Column(*place, ys.clone(), grids);
        (request.map_or(Answer::Edits(boxes), column), is_whole)
    }
}

/// Puts one record into `grid`, without its edits if those cannot be read.
fn read(
    source: &dyn Source,
    store: &Store,
    coords: IVec3,
    grid: &mut Grid,
) -> Result<(), DatabaseError> {
    let row = store.retry_until_timeout(|| store.read(coords));
    let generate =
        || catch_unwind(AssertUnwindSafe(|| source.generate(coords))).unwrap_or_default();
    grid.put(coords, row.as_ref().ok().and_then(|row| row.frozen.clone()).or_else(generate));
    *grid = row?.edits.applied_to(std::mem::take(grid));
    Ok(())
}
