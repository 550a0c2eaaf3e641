//! A long job that is done a step at a time, so that it can share the only thread with a frame.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// A step that is shorter has only waited, and says nothing of the next.
const IDLE_STEP: Duration = Duration::from_micros(20);

struct Steps {
    step: Box<dyn FnMut() -> bool + Send>,
    /// What one has lately taken at worst.
    time: Duration,
}

/// A job of [`Executor::spawn_steps`](super::Executor::spawn_steps).
#[derive(Clone, Default)]
pub struct SteppedJob(Option<Arc<Mutex<Option<Steps>>>>);

impl SteppedJob {
    pub(super) fn deferred(step: impl FnMut() -> bool + Send + 'static) -> Self {
        Self(Some(Arc::new(Mutex::new(Some(Steps { step: Box::new(step), time: Duration::ZERO })))))
    }

    /// How long its next step may take. None once it has ended.
    pub(super) fn step_time(&self) -> Option<Duration> {
        // One that is running, for a caller that waits for it, fits in no time.
        self.0.as_ref()?.try_lock().map_or(Some(Duration::MAX), |job| Some(job.as_ref()?.time))
    }

    /// Does the next step of a deferred job, for a caller that would otherwise wait for ever. False
    /// if there is none, as when the job has a thread.
    pub fn run_step(&self) -> bool {
        let Some(mut job) = self.0.as_ref().and_then(|job| job.try_lock().ok()) else {
            return false;
        };
        let (Some(Steps { step, time }), started) = (job.as_mut(), Instant::now()) else {
            return false;
        };
        if !catch_unwind(AssertUnwindSafe(step)).unwrap_or(false) {
            *job = None;
        } else if started.elapsed() > IDLE_STEP {
            *time = started.elapsed().max(time.mul_f32(0.8));
        }
        true
    }
}
