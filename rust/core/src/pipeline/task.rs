//! The worker's half: draining the ring, and meshing what that made dirty.

use std::any::Any;
use std::mem::take;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use glam::IVec3;

use super::command::{Batch, Command};
use super::job::{MeshInput, MeshJob, message_of};
use super::light_queue::{LightInput, Waker};
use super::outbox::Outbox;
use super::recent_worst::RecentWorst;
use super::replica::Replica;
use super::ring::Consumer;
use super::shared_work::{SLICE, SharedWork};
use super::work_queue::WorkQueue;
use crate::executor::{Executor, Priority};
use crate::light::LightJob;
use crate::lock;
use crate::meshing::MeshSettings;

/// A step takes no further edit once it has this many sections for each thread.
const EDITED_PER_THREAD: usize = 16;
/// Of a large change to the light, a step takes this many sections for each thread.
const LIT_PER_THREAD: usize = 8;
/// No edit of more sections is meshed by its commit: those may be far richer than the last ones were.
/// It takes in all single cells but those on a section's edge.
const MAX_SECTIONS_AT_ONCE: usize = 2;
/// How much of a slow edit's time is still expected after each further one.
const EDIT_DECAY: f32 = 0.5;

/// A deferred step is part of a frame, and so as short as it can be.
fn step_size(executor: &Executor, per_thread: usize) -> usize {
    if executor.is_deferred() { 1 } else { executor.worker_count() * per_thread }
}

/// One world's work. Whoever raises `wakes` from 0 schedules it, so only one step runs at a time.
pub(super) struct Task {
    wakes: AtomicUsize,
    /// Never contended.
    worker: Mutex<Worker>,
    /// Set while a step meshes the backlog.
    shared: RwLock<Option<SharedWork>>,
    pub outbox: Outbox,
    pub is_closed: AtomicBool,
    /// The section around which the backlog is meshed first.
    pub focus: [AtomicI32; 3],
}

impl Task {
    pub fn new(ring: Consumer, batches: Receiver<Batch>, outbox: Outbox) -> Self {
        let worker = Worker {
            ring,
            batches,
            uncommitted: Vec::new(),
            settings: MeshSettings::default(),
            replica: Replica::default(),
            queue: WorkQueue::default(),
            slowest_edited: RecentWorst::default(),
        };
        Self {
            wakes: AtomicUsize::new(0),
            worker: Mutex::new(worker),
            shared: RwLock::new(None),
            outbox,
            is_closed: AtomicBool::new(false),
            focus: Default::default(),
        }
    }

    pub fn wake(self: &Arc<Self>, executor: &Executor) {
        if self.wakes.fetch_add(1, SeqCst) == 0 {
            self.clone().schedule(executor);
        }
    }

    /// Like [`Self::wake`], for a small edit. If no step is due and that should take no more than
    /// `time`, it is meshed on this thread.
    pub fn run_or_wake(self: &Arc<Self>, executor: &Executor, time: Duration) {
        if self.wakes.fetch_add(1, SeqCst) == 0 {
            self.clone().step(executor, Some(time));
        }
    }

    fn schedule(self: Arc<Self>, executor: &Executor) {
        let own = executor.clone();
        executor.spawn(Priority::Meshing, move || self.step(&own, None));
    }

    /// See [`SharedWork::help`]. It does nothing unless the workers are at a backlog.
    pub fn help(&self, deadline: Instant) {
        if let Ok(Some(shared)) = self.shared.try_read().as_deref() {
            shared.help(&self.outbox, deadline);
        }
    }

    /// Drains the ring and meshes for a while, then queues up again if there is more to do. It queues
    /// up at once if the work should take longer than a `limit`.
    fn step(self: Arc<Self>, executor: &Executor, limit: Option<Duration>) {
        if self.is_closed.load(SeqCst) {
            return;
        }
        let wakes = self.wakes.load(SeqCst);
        let mut worker = lock(&self.worker);
        let must_yield = || {
            self.wakes.load(SeqCst) != wakes
                || self.is_closed.load(SeqCst)
                || executor.is_stopped()
                || executor.is_deferred()
                // A step that has begun counts too: rayon may have put this one on top of it.
                || executor.unfinished(Priority::Meshing) > 1
        };
        let step = AssertUnwindSafe(|| worker.step(&self, executor, limit, must_yield));
        let has_more = catch_unwind(step)
            .map_err(|panic| worker.report_panic(&self, &*panic))
            .unwrap_or(false);
        drop(worker);
        if has_more || self.wakes.fetch_sub(wakes, SeqCst) != wakes {
            self.schedule(executor);
        }
    }
}

struct Worker {
    ring: Consumer,
    batches: Receiver<Batch>,
    uncommitted: Vec<Command>,
    settings: MeshSettings,
    replica: Replica,
    queue: WorkQueue,
    /// Of meshing or lighting a section of a small edit.
    slowest_edited: RecentWorst,
}

impl Worker {
    /// Says whether work remains that can start at once.
    fn step(
        &mut self,
        task: &Arc<Task>,
        executor: &Executor,
        limit: Option<Duration>,
        must_yield: impl Fn() -> bool + Sync,
    ) -> bool {
        self.drain();
        self.update_light(task, executor);
        if limit.is_some_and(|limit| self.time_for_edits() > limit) {
            return true;
        }
        let started = Instant::now();
        let lit = self.light_edits(executor);
        let threads = executor.worker_count();
        let focus = IVec3::from(task.focus.each_ref().map(|axis| axis.load(SeqCst)));
        self.queue.dirty.set_focus(focus);

        let capacity = task.outbox.capacity(&self.queue.report);
        let mut edits: Vec<Vec<MeshJob>> = Vec::new();
        while edits.iter().map(Vec::len).sum::<usize>() < step_size(executor, EDITED_PER_THREAD)
            && let Some(edit) = self.queue.take_edit(capacity)
        {
            edits.extend(self.light_first(executor, &edit).then_some(edit));
        }
        if !edits.is_empty() {
            // The rest gets only a small share beside edits, which are awaited.
            let others = std::iter::from_fn(|| self.queue.take_other(capacity)).take(threads);
            let mut others = Vec::from_iter(others);
            others.retain(|&job| self.light_first(executor, &[job]));
            let sections = edits.iter().map(Vec::len).sum::<usize>() + others.len() + lit;
            self.mesh_edits(executor, &edits, others);
            let shared_by = if limit.is_some() { 1 } else { threads.min(sections) };
            let latest = started.elapsed() * shared_by as u32 / sections as u32;
            self.slowest_edited.record(latest, EDIT_DECAY);
        } else if self.queue.has_work_for(capacity) {
            self.mesh_backlog(task, executor, must_yield);
        }

        if self.queue.is_done() {
            // The last one stays, since the next edit is likely to be near. The one before it is
            // packed after the report, which a single edit would otherwise wait a tenth longer for.
            self.replica.pack_arenas(2);
            task.outbox.send(self.queue.take_report(self.replica.bytes_with_one_arena()));
            self.replica.pack_arenas(1);
        } else {
            task.outbox.send(self.queue.take_report(self.replica.bytes()));
        }
        self.queue.has_work_for(capacity) || self.queue.has_light_backlog()
    }

    /// About how long one thread would take to light and to mesh all that is dirty, if that can be told.
    fn time_for_edits(&self) -> Duration {
        let (meshes, light) = (self.queue.dirty.len(), self.queue.light.as_ref());
        let sections = meshes + light.map_or(0, |light| light.dirty().edit_count());
        if meshes > MAX_SECTIONS_AT_ONCE {
            Duration::MAX
        } else {
            self.slowest_edited.get() * sections as u32
        }
    }

    /// Finds the sections whose light is dirty.
    fn update_light(&mut self, task: &Arc<Task>, executor: &Executor) {
        let WorkQueue { light: Some(light), view, .. } = &mut self.queue else { return };
        let input = LightInput { replica: &self.replica, settings: &self.settings, view };
        let (task, own) = (Arc::downgrade(task), executor.clone());
        let wake: Waker = Arc::new(move || _ = task.upgrade().inspect(|task| task.wake(&own)));
        let released = light.update(input, executor, &wake);
        released.into_iter().rev().for_each(|job| self.queue.put_back(job));
    }

    /// Lights what small edits have changed, or else a part of what large ones have. Gives the number
    /// of sections.
    fn light_edits(&mut self, executor: &Executor) -> usize {
        let WorkQueue { light: Some(light), view, .. } = &mut self.queue else { return 0 };
        let input = LightInput { replica: &self.replica, settings: &self.settings, view };
        let jobs = light.take_edited(step_size(executor, LIT_PER_THREAD), input);
        let count = jobs.len();
        executor.map(jobs, LightJob::run).into_iter().for_each(|result| light.finish(result));
        count
    }

    /// Lights the sections of some jobs, and says whether it could. If not, they come again later.
    fn light_first(&mut self, executor: &Executor, jobs: &[MeshJob]) -> bool {
        let WorkQueue { light: Some(light), view, .. } = &mut self.queue else { return true };
        let input = LightInput { replica: &self.replica, settings: &self.settings, view };
        let results = light.take_for(jobs, input).map(|jobs| executor.map(jobs, LightJob::run));
        results.map(|all| all.into_iter().for_each(|result| light.finish(result))).is_some()
    }

    fn mesh_edits(&mut self, executor: &Executor, edits: &[Vec<MeshJob>], others: Vec<MeshJob>) {
        let input = MeshInput::new(&self.replica, &self.settings);
        let jobs = Vec::from_iter(edits.iter().flatten().copied().chain(others));
        let mut outcomes = executor.map(jobs, |job| (job, input.run(job))).into_iter();
        for edit in edits {
            self.queue.finish_edit(outcomes.by_ref().take(edit.len()));
        }
        outcomes.for_each(|(job, outcome)| self.queue.finish_other(job, outcome));
    }

    fn mesh_backlog(
        &mut self,
        task: &Task,
        executor: &Executor,
        must_yield: impl Fn() -> bool + Sync,
    ) {
        let (replica, queue) = (take(&mut self.replica), take(&mut self.queue));
        let lent = || task.shared.write().unwrap_or_else(PoisonError::into_inner);
        *lent() = Some(SharedWork::new(replica, self.settings.clone(), queue));
        let start = Instant::now();
        let may_go_on = || {
            executor.give_way();
            start.elapsed() < SLICE || !must_yield()
        };
        if let Some(shared) = &*task.shared.read().unwrap_or_else(PoisonError::into_inner) {
            executor
                .map(vec![(); executor.worker_count()], |()| shared.mesh(&task.outbox, may_go_on));
        }
        let (replica, queue, panic) = lent().take().expect("it was lent above").into_parts();
        (self.replica, self.queue) = (replica, queue);
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    }

    /// Drops the current work, so that neither the game aborts nor a flush waits for ever.
    fn report_panic(&mut self, task: &Task, panic: &(dyn Any + Send)) {
        self.queue.abandon();
        self.queue.report.panics.push(message_of(panic));
        task.outbox.send(self.queue.take_report(0));
    }

    fn drain(&mut self) {
        let mut commands = take(&mut self.uncommitted);
        commands.extend(self.ring.drain().map(Command::from_slot));
        let committed =
            commands.iter().rposition(|command| matches!(command, Command::Commit { .. }));
        for command in commands.drain(..committed.map_or(0, |last| last + 1)) {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.apply(command))) {
                self.queue.report.panics.push(message_of(&*panic));
            }
        }
        self.uncommitted = commands;
    }

    fn apply(&mut self, command: Command) {
        let reach = self.settings.reach;
        let changed = &mut |cells| self.queue.mark(cells, reach);
        match command {
            Command::Write { chunk, index, write } => {
                self.replica.write(chunk, index as usize, write, &self.settings.blocks, changed);
            }
            Command::Drop { chunk } => self.replica.drop_chunk(chunk, changed),
            Command::Commit { serial } => self.queue.serial = serial,
            Command::TakeBatch { serial } => {
                let batch = self.batches.try_iter().find(|batch| batch.serial == serial);
                self.apply_batch(batch.expect("a batch is sent before its serial"));
            }
        }
    }

    fn apply_batch(&mut self, batch: Batch) {
        let reach = self.settings.reach;
        if let Some((epoch, settings)) = batch.settings {
            self.replica.pack_arenas(0);
            self.queue.set_lighting(settings.lighting);
            (self.queue.epoch, self.settings) = (epoch, settings);
            self.replica.report_all(&mut |cells| self.queue.dirty.mark(cells, reach));
        }
        let changed = &mut |cells| self.queue.mark(cells, reach);
        if let Some(layers) = batch.layers {
            self.replica.set_layers(layers, changed);
        }
        batch.chunks.into_iter().for_each(|update| self.replica.receive(update, changed));
        if let Some(light) = &mut self.queue.light {
            batch.endless.into_iter().for_each(|endless| light.restart(Some(endless)));
            batch.endless_edits.into_iter().for_each(|cells| light.note_change(cells));
            batch.view.iter().for_each(|&(section, detail)| light.note_view(section, detail));
        }
        self.queue.view.update(batch.view);
        if let Some(resumed) = batch.resumed {
            self.queue.resume(resumed, self.settings.reach);
        }
        if let Some(y) = batch.slice_height.filter(|&y| y != self.settings.slice_height) {
            self.move_ceiling(y);
        }
    }

    fn move_ceiling(&mut self, y: i32) {
        let old = std::mem::replace(&mut self.settings.slice_height, y);
        let (low, high) = (old.min(y), old.max(y));
        // The lower of the two levels gains or loses its cap, whatever lies on it.
        self.replica.report_filled_between(low, high, &mut |cells| {
            let mut around = cells.grown(self.settings.reach);
            (around.min.y, around.max.y) = (around.min.y.max(low), around.max.y.min(high));
            self.queue.dirty.mark(around, 0);
        });
    }
}

#[cfg(test)]
mod tests;
