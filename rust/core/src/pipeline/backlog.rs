//! Meshing the backlog on several threads at once.
//!
//! Each thread takes the next section as it gets free. In batches, the threads would spend a fifth of
//! their time waiting for each other.

use std::sync::Mutex;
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

/// The worker's state, while it is lent to all threads that mesh.
pub(super) struct Backlog {
    replica: Replica,
    settings: MeshSettings,
    progress: Mutex<Progress>,
}

pub(super) struct Progress {
    pub queue: WorkQueue,
    /// What a section has lately taken at worst.
    pub section_time: Duration,
    reported: Instant,
}

impl Backlog {
    pub fn new(
        replica: Replica,
        settings: MeshSettings,
        queue: WorkQueue,
        section_time: Duration,
    ) -> Self {
        let progress = Progress { queue, section_time, reported: Instant::now() };
        Self { replica, settings, progress: Mutex::new(progress) }
    }

    pub fn into_parts(self) -> (Replica, WorkQueue, Duration) {
        let mut progress = lock(&self.progress);
        (self.replica, std::mem::take(&mut progress.queue), progress.section_time)
    }

    /// Meshes one section after another, for as long as there are any and the caller `goes_on`.
    pub fn mesh(
        &self,
        outbox: &Outbox,
        mut goes_on: impl FnMut(&Progress) -> bool,
        pause: impl Fn(),
    ) {
        let input = MeshInput::new(&self.replica, &self.settings);
        let mut progress = lock(&self.progress);
        while goes_on(&progress) {
            let Progress { queue, reported, .. } = &mut *progress;
            let capacity = outbox.capacity(&queue.report);
            let Some((job, light)) =
                queue.take_other_with_light(capacity, &self.replica, &self.settings)
            else {
                return;
            };
            let started = Instant::now();
            // Only while a job remains, so that only the step's last report has nothing pending.
            if started - *reported >= SLICE {
                *reported = started;
                outbox.send(queue.take_report(self.replica.bytes()));
            }
            drop(progress);
            let (outcome, light) = (input.run(job), light.map(LightJob::run));
            let time = started.elapsed();
            pause();
            progress = lock(&self.progress);
            progress.queue.finish_light(light);
            progress.queue.finish_other(job, outcome);
            progress.section_time = time.max(progress.section_time.mul_f32(0.98));
        }
    }
}
