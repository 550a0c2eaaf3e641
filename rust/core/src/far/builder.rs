//! Making tiles, on a thread of its own: that may wait for a disk or a script, and delays no edit.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use glam::IVec3;

use super::columns::Columns;
use super::looks::Looks;
use super::mesh::{FarMesh, mesh};
use super::tile::Holes;
use super::{FarLayer, Tile};
use crate::executor::{Executor, Priority, SteppedJob};
use crate::grid::{Chunk, Source};
use crate::lock;
use crate::meshing::{MeshSettings, Section};
use crate::voxel::CellBox;

/// The longest pause after a tile while the near view is being meshed, and about a world's turn in a frame.
const MAX_PAUSE: Duration = Duration::from_millis(4);

/// What the far view is told of the layers. It knows only the visible ones, and counts them from the top.
pub enum Change {
    /// A layer that takes the next number.
    Add(Box<FarLayer>),
    /// The numbers of the layers that stay, in the order in which they are numbered from now on.
    Keep(Vec<usize>),
    /// A finite layer's chunk, or one that an endless layer has loaded, with its coordinates.
    Chunk(usize, IVec3, Option<Arc<Chunk>>),
    /// An edit that an endless layer's store has, in the layer's own cells.
    Edit(usize, CellBox),
}

/// A tile to make, and then what it is made of.
#[derive(Clone)]
pub(super) struct Build {
    pub tile: Tile,
    pub holes: Holes,
    /// Kept for the finest tiles, whose holes change as an observer moves.
    pub columns: Option<Arc<Columns>>,
}

impl Build {
    /// Those of its holes that make a difference to its mesh.
    pub fn cutting_holes(&self) -> impl Iterator<Item = &Section> {
        let heights = self.columns.as_ref().map_or(i32::MIN..i32::MAX, |columns| columns.heights());
        let cuts = move |cells: CellBox| cells.min.y < heights.end && cells.max.y >= heights.start;
        self.holes.iter().filter(move |cube| cuts(cube.cells()))
    }
}

/// Tiles that replace all others in a region at once.
pub(super) struct Job {
    pub region: Tile,
    pub builds: Vec<Build>,
}

pub(super) struct Finished {
    pub job: Job,
    /// None if the region keeps its meshes.
    pub meshes: Option<Vec<FarMesh>>,
    /// False if a database could not be read.
    pub is_read: bool,
}

/// A job gives its meshes one by one, and then what is left of it.
pub(super) enum Output {
    Mesh(FarMesh),
    End(Finished),
}

#[derive(Default)]
struct Queue {
    settings: Option<(MeshSettings, Looks)>,
    changes: Vec<Change>,
    jobs: VecDeque<Job>,
    finished: VecDeque<Finished>,
    is_running: bool,
    paused_until: Option<Instant>,
    worker: SteppedJob,
}

#[derive(Default)]
struct Inputs {
    layers: Vec<FarLayer>,
    settings: MeshSettings,
    looks: Looks,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    /// Only the running thread takes it.
    inputs: Mutex<Inputs>,
    is_closed: AtomicBool,
}

pub(super) struct Builder {
    shared: Arc<Shared>,
    executor: Executor,
    /// To tell whether the thread is stuck in one.
    sources: Vec<Weak<dyn Source>>,
}

impl Builder {
    pub fn new(executor: Executor) -> Self {
        Self { shared: Arc::default(), executor, sources: Vec::new() }
    }

    pub fn set_settings(&self, settings: MeshSettings, looks: Looks) {
        self.edit(|queue| queue.settings = Some((settings, looks)));
    }

    pub fn send(&mut self, changes: Vec<Change>) {
        for change in &changes {
            if let Change::Add(layer) = change {
                self.sources.retain(|source| source.strong_count() > 0);
                self.sources.extend(layer.source());
            }
        }
        self.edit(|queue| queue.changes.extend(changes));
    }

    pub fn start(&self, job: Job, is_urgent: bool) {
        self.edit(|queue| queue.jobs.insert(if is_urgent { 0 } else { queue.jobs.len() }, job));
    }

    /// Has no tile begun during this frame's turn, in which the near view's threads need the cores.
    pub fn pause(&self) {
        lock(&self.shared.queue).paused_until = Some(Instant::now() + MAX_PAUSE);
    }

    /// For a job that needs no work.
    pub fn finish(&self, job: Job, meshes: Option<Vec<FarMesh>>) {
        lock(&self.shared.queue).finished.push_back(Finished { job, meshes, is_read: true });
    }

    pub fn has_finished(&self) -> bool {
        !lock(&self.shared.queue).finished.is_empty()
    }

    /// Those of the oldest job that has finished.
    pub fn next_holes(&self) -> Holes {
        let queue = lock(&self.shared.queue);
        let builds = queue.finished.front().into_iter().flat_map(|first| &first.job.builds);
        builds.flat_map(|build| &build.holes).copied().collect()
    }

    pub fn next_output(&self) -> Option<Output> {
        let finished = &mut lock(&self.shared.queue).finished;
        let mesh = finished.front_mut()?.meshes.as_mut().and_then(Vec::pop);
        mesh.map(Output::Mesh).or_else(|| finished.pop_front().map(Output::End))
    }

    fn edit(&self, change: impl FnOnce(&mut Queue)) {
        let mut queue = lock(&self.shared.queue);
        change(&mut queue);
        if !std::mem::replace(&mut queue.is_running, true) {
            drop(queue);
            let (shared, executor) = (self.shared.clone(), self.executor.clone());
            let mut worker = Worker { shared, executor, begun: None };
            let worker = self.executor.spawn_steps(move || worker.step());
            lock(&self.shared.queue).worker = worker;
        }
    }
}

impl Drop for Builder {
    /// No script is called once its world has gone.
    fn drop(&mut self) {
        self.shared.is_closed.store(true, Relaxed);
        let is_stuck =
            || self.sources.iter().filter_map(Weak::upgrade).any(|source| source.is_stuck());
        let worker = std::mem::take(&mut lock(&self.shared.queue).worker);
        worker.run_step();
        while lock(&self.shared.queue).is_running && !is_stuck() {
            std::thread::sleep(Duration::from_micros(200));
        }
    }
}

struct Worker {
    shared: Arc<Shared>,
    executor: Executor,
    /// A job, and how many of its tiles are made.
    begun: Option<(Finished, usize)>,
}

impl Worker {
    /// Makes a tile, or begins a job. False once there is nothing to do.
    fn step(&mut self) -> bool {
        let is_closed = self.shared.is_closed.load(Relaxed);
        match self.begun.take().filter(|_| !is_closed) {
            None => return self.begin_job(is_closed),
            Some((finished, made)) if made == finished.job.builds.len() => {
                lock(&self.shared.queue).finished.push_back(finished);
            }
            // The near view needs the only thread.
            begun if self.executor.is_deferred() && self.is_meshing() => self.begun = begun,
            Some((mut finished, made)) => {
                let mesh = self.make_tile(&mut finished.job.builds[made], &mut finished.is_read);
                finished.meshes.get_or_insert_default().extend(mesh);
                self.begun = Some((finished, made + 1));
            }
        }
        true
    }

    fn is_meshing(&self) -> bool {
        self.executor.unfinished(Priority::Meshing) > 0
    }

    fn begin_job(&mut self, is_closed: bool) -> bool {
        let mut queue = lock(&self.shared.queue);
        let (settings, changes, job) =
            (queue.settings.take(), std::mem::take(&mut queue.changes), queue.jobs.pop_front());
        if is_closed || settings.is_none() && changes.is_empty() && job.is_none() {
            queue.is_running = false;
            return false;
        }
        drop(queue);
        let mut inputs = lock(&self.shared.inputs);
        if let Some(settings) = settings {
            (inputs.settings, inputs.looks) = settings;
            inputs.layers.iter_mut().for_each(FarLayer::forget_looks);
        }
        _ = catch_unwind(AssertUnwindSafe(|| changes.into_iter().for_each(|c| inputs.apply(c))));
        self.begun = job.map(|job| (Finished { job, meshes: Some(Vec::new()), is_read: true }, 0));
        true
    }

    fn make_tile(&self, build: &mut Build, is_read: &mut bool) -> Option<FarMesh> {
        let (Shared { queue, inputs, is_closed }, has_thread) =
            (&*self.shared, !self.executor.is_inline());
        let paused_until = lock(queue).paused_until.filter(|_| has_thread);
        paused_until.inspect(|&end| std::thread::sleep(end - Instant::now()));
        let started = Instant::now();
        let is_cancelled = || {
            self.executor.give_way();
            is_closed.load(Relaxed)
        };
        // The panic hook reports a failure, which leaves the tile empty.
        let make = || lock(inputs).build(build, is_read, &is_cancelled);
        let mesh = catch_unwind(AssertUnwindSafe(make)).unwrap_or_default();
        if has_thread && self.is_meshing() {
            std::thread::sleep(started.elapsed().min(MAX_PAUSE));
        }
        mesh
    }
}

impl Inputs {
    fn apply(&mut self, change: Change) {
        match change {
            Change::Add(layer) => self.layers.push(*layer),
            Change::Keep(numbers) => {
                let mut old = Vec::from_iter(self.layers.drain(..).map(Some));
                self.layers.extend(numbers.into_iter().filter_map(|number| old[number].take()));
            }
            Change::Chunk(layer, coords, chunk) => self.layers[layer].put_chunk(coords, chunk),
            Change::Edit(layer, cells) => self.layers[layer].note_edit(cells),
        }
    }

    fn build(
        &mut self,
        build: &mut Build,
        is_read: &mut bool,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<FarMesh> {
        let tile = build.tile;
        let columns = build.columns.take().unwrap_or_else(|| {
            let (mut spans, mut floors) = (Vec::new(), Vec::new());
            for layer in &mut self.layers {
                let (floor, is_layer_read) =
                    layer.add_spans(tile, &self.looks, &mut spans, is_cancelled);
                floors.extend(floor);
                *is_read &= is_layer_read;
            }
            Arc::new(Columns::new(spans, tile.area().step, floors.into_iter().min(), &self.looks))
        });
        let mesh = mesh(tile, &columns, &build.holes, &self.settings);
        build.columns = (tile.level == 1).then_some(columns);
        mesh
    }
}
