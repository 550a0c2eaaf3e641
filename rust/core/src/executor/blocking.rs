//! Threads for jobs that may wait for a disk or a script.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

use super::job::{self, Job};
use crate::lock;

/// How long a shutdown waits for running jobs. A script that never returns must not hang the exit.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(2);

/// Room for GDScript's deepest recursion, which then ends in an error. Only what is used takes memory.
const STACK_BYTES: usize = 64 << 20;

/// Starts a thread whenever none is free, so that no job waits for another.
#[derive(Default)]
pub(super) struct BlockingThreads {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    jobs: VecDeque<Job>,
    running: usize,
    threads: Vec<JoinHandle<()>>,
    is_stopped: bool,
}

impl BlockingThreads {
    pub fn spawn(self: &Arc<Self>, job: Job) {
        let mut state = lock(&self.state);
        if state.is_stopped {
            drop(state);
            // The caller may wait for it, as a save at exit does.
            return job::run(job);
        }
        state.jobs.push_back(job);
        if state.jobs.len() + state.running > state.threads.len() {
            let own = self.clone();
            let builder = Builder::new().name("voxel-arena-io".into()).stack_size(STACK_BYTES);
            let thread = builder.spawn(move || own.work());
            state.threads.push(thread.expect("the system can start threads"));
        }
        self.changed.notify_one();
    }

    fn work(&self) {
        let is_idle = |state: &mut State| state.jobs.is_empty() && !state.is_stopped;
        let mut state = lock(&self.state);
        loop {
            state = self.changed.wait_while(state, is_idle).unwrap_or_else(PoisonError::into_inner);
            let Some(job) = state.jobs.pop_front() else { return self.changed.notify_all() };
            state.running += 1;
            drop(state);
            job::run(job);
            state = lock(&self.state);
            state.running -= 1;
        }
    }

    pub fn shut_down(&self) {
        let mut state = lock(&self.state);
        state.is_stopped = true;
        self.changed.notify_all();
        let is_busy = |state: &mut State| state.running + state.jobs.len() > 0;
        let waited = self.changed.wait_timeout_while(state, SHUTDOWN_TIMEOUT, is_busy);
        let (mut state, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        let threads = std::mem::take(&mut state.threads);
        drop(state);
        threads.into_iter().filter(|_| !wait.timed_out()).for_each(|thread| _ = thread.join());
    }
}
