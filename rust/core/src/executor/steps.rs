//! A long job that is done a step at a time, so that it can share the only thread with a frame.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

type Step = Box<dyn FnMut() -> bool + Send>;

/// A job of [`Executor::spawn_steps`](super::Executor::spawn_steps).
#[derive(Clone, Default)]
pub struct SteppedJob(Option<Arc<Mutex<Option<Step>>>>);

impl SteppedJob {
    pub(super) fn deferred(step: impl FnMut() -> bool + Send + 'static) -> Self {
        Self(Some(Arc::new(Mutex::new(Some(Box::new(step))))))
    }

    /// Does the next step of a deferred job, for a caller that would otherwise wait for ever. False
    /// if there is none, as when the job has a thread.
    pub fn run_step(&self) -> bool {
        let Some(mut job) = self.0.as_ref().and_then(|job| job.try_lock().ok()) else {
            return false;
        };
        let Some(step) = job.as_mut() else { return false };
        if !catch_unwind(AssertUnwindSafe(step)).unwrap_or(false) {
            *job = None;
        }
        true
    }
}
