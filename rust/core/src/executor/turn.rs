//! Giving the main thread its core back during its turn.
//!
//! A job that has taken that core would keep it for a whole time slice. A lower priority would prevent
//! that, but starve the jobs on a busy machine.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::Duration;

/// Most turns end within this.
const PAUSE: Duration = Duration::from_millis(1);
/// A job pauses no more often in one turn, since the main thread may be waiting for it.
const MAX_PAUSES: usize = 3;

thread_local! {
    /// The last turn in which this thread paused, and how often it did.
    static PAUSES: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// The main thread's share of a frame.
#[derive(Default)]
pub(super) struct Turn {
    is_running: AtomicBool,
    number: AtomicUsize,
    /// The core on which it began.
    core: AtomicUsize,
}

#[cfg(any(target_os = "linux", target_os = "android"))]
fn current_core() -> Option<usize> {
    Some(rustix::thread::sched_getcpu())
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
fn current_core() -> Option<usize> {
    None
}

impl Turn {
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        self.number.fetch_add(1, Relaxed);
        self.core.store(current_core().unwrap_or_default(), Relaxed);
        let before = self.is_running.swap(true, Relaxed);
        let result = work();
        self.is_running.store(before, Relaxed);
        result
    }

    /// Linux ignores a yield to a thread that has had its share of the core, so there a job sleeps.
    pub fn give_way(&self) {
        if !self.is_running.load(Relaxed) {
            return;
        }
        let (number, (last, count)) = (self.number.load(Relaxed), PAUSES.get());
        let count = if last == number { count } else { 0 };
        if count < MAX_PAUSES && current_core() == Some(self.core.load(Relaxed)) {
            PAUSES.set((number, count + 1));
            thread::sleep(PAUSE);
        } else {
            thread::yield_now();
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_job_on_the_main_core_pauses_only_in_a_turn_and_only_so_often() {
        let turn = Turn::default();
        let give_way_often = || {
            for _ in 0..100 {
                turn.core.store(current_core().unwrap(), Relaxed);
                turn.give_way();
            }
            PAUSES.get()
        };
        assert_eq!(give_way_often(), (0, 0));
        assert_eq!(turn.run(give_way_often), (1, MAX_PAUSES));
        assert_eq!(turn.run(give_way_often), (2, MAX_PAUSES));
    }
}
