use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

pub(super) type Job = Box<dyn FnOnce() + Send>;

/// A panic ends only the job. The panic hook has reported it.
pub(super) fn run(job: Job) {
    _ = catch_unwind(AssertUnwindSafe(job));
}

/// Tells when a job has ended and has dropped all that it held.
pub struct JobHandle(Receiver<()>);

impl JobHandle {
    pub(super) fn attach(job: impl FnOnce() + Send + 'static) -> (Job, Self) {
        let (running, ended) = channel();
        let job = move || {
            let _running = running;
            job();
        };
        (Box::new(job), Self(ended))
    }

    /// Whether the job has ended.
    pub fn is_done(&self) -> bool {
        self.0.try_recv() == Err(TryRecvError::Disconnected)
    }

    /// Blocks until [`Self::is_done`].
    pub fn wait(self) {
        _ = self.0.recv();
    }
}
