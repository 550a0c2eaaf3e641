//! Meshing the backlog on several threads at once.
//!
//! Each thread takes the next section as it gets free. In batches, the threads would spend a fifth of
//! their time waiting for each other.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::job::MeshInput;
use super::outbox::Outbox;
use super::replica::Replica;
use super::work_queue::WorkQueue;
use crate::light::LightJob;
use crate::lock;
use crate::meshing::MeshSettings;

/// The backlog reports this often, and its workers yield no sooner. Both wake threads, which costs
/// more than most sections do.
pub(super) const SLICE: Duration = Duration::from_micros(500);
/// How much of a slow section's time is still expected after each further one.
const DECAY: f32 = 0.98;

type Panic = Box<dyn Any + Send>;

/// The worker's state, while it is lent to all threads that mesh.
pub(super) struct SharedWork {
    replica: Replica,
    settings: MeshSettings,
    progress: Mutex<Progress>,
}

struct Progress {
    queue: WorkQueue,
    reported: Instant,
    /// Whether a worker has left. The main thread then leaves too, so that the step can end.
    is_ending: bool,
    panic: Option<Panic>,
}

impl SharedWork {
    pub fn new(replica: Replica, settings: MeshSettings, queue: WorkQueue) -> Self {
        let progress = Progress { queue, reported: Instant::now(), is_ending: false, panic: None };
        Self { replica, settings, progress: Mutex::new(progress) }
    }

    /// With the panic of any thread that had one.
    pub fn into_parts(self) -> (Replica, WorkQueue, Option<Panic>) {
        let progress = self.progress.into_inner().unwrap_or_else(PoisonError::into_inner);
        (self.replica, progress.queue, progress.panic)
    }

    /// For a worker: meshes a section, and more for as long as it `may_go_on` after each.
    pub fn mesh(&self, outbox: &Outbox, may_go_on: impl Fn() -> bool) {
        self.mesh_while(outbox, |_| true, may_go_on);
        lock(&self.progress).is_ending = true;
    }

    /// For the main thread: while a large edit waits, meshes the sections that should be done by
    /// `deadline`. It stops while the workers still have room to go on, since it must show the results too.
    pub fn help(&self, outbox: &Outbox, deadline: Instant) {
        let may_begin = |Progress { queue, is_ending, .. }: &Progress| {
            !is_ending
                && queue.dirty.len() > 0
                && outbox.is_nearly_empty()
                && Instant::now() + queue.slowest_section.get() < deadline
        };
        self.mesh_while(outbox, may_begin, || true);
    }

    /// `may_go_on` is asked without the lock.
    fn mesh_while(
        &self,
        outbox: &Outbox,
        may_begin: impl Fn(&Progress) -> bool,
        may_go_on: impl Fn() -> bool,
    ) {
        let input = MeshInput::new(&self.replica, &self.settings);
        let work = || while self.mesh_next(&input, outbox, &may_begin) && may_go_on() {};
        if let Err(panic) = catch_unwind(AssertUnwindSafe(work)) {
            lock(&self.progress).panic = Some(panic);
        }
    }

    /// Says whether there was a section to mesh.
    fn mesh_next(
        &self,
        input: &MeshInput<'_>,
        outbox: &Outbox,
        may_begin: impl Fn(&Progress) -> bool,
    ) -> bool {
        let mut progress = lock(&self.progress);
        if !may_begin(&progress) {
            return false;
        }
        let (started, Progress { queue, reported, .. }) = (Instant::now(), &mut *progress);
        let capacity = outbox.capacity(&queue.report);
        let next = queue.take_other_with_light(capacity, &self.replica, &self.settings);
        let Some((job, light)) = next else { return false };
        // Only while a job remains, so that only the step's last report has nothing pending.
        if started - *reported >= SLICE {
            *reported = started;
            outbox.send(queue.take_report(self.replica.bytes()));
        }
        drop(progress);

        let (outcome, light) = (input.run(job), light.map(LightJob::run));
        let (time, queue) = (started.elapsed(), &mut lock(&self.progress).queue);
        queue.finish_light(light);
        queue.finish_other(job, outcome);
        queue.slowest_section.record(time, DECAY);
        true
    }
}
