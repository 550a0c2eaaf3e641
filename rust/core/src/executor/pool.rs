use std::collections::VecDeque;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::thread::{self, Builder, JoinHandle};
use std::time::Duration;

use crossbeam_queue::SegQueue;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::blocking::BlockingThreads;
use super::job::{self, Job, JobHandle};
use super::steps::SteppedJob;
use super::turn::Turn;
use crate::lock;

/// Which jobs a free worker takes first, from the most urgent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    /// Turning edits and loaded areas into meshes.
    Meshing,
    /// Work done ahead, which its owner can also do itself.
    Background,
    /// Searches for paths.
    Paths,
}

/// Runs the jobs of all worlds. Its threads start when first needed, and sleep without work.
#[derive(Clone)]
pub struct Executor(Arc<Shared>);

#[derive(Default)]
struct Shared {
    /// 0 runs each job on the thread that spawns it, or calls [`Executor::run_deferred`].
    worker_count: usize,
    deferred: Option<Deferred>,
    /// Our own, because rayon's global pool cannot be stopped when the library unloads.
    workers: Mutex<Option<(ThreadPool, Vec<JoinHandle<()>>)>>,
    /// By priority. Rayon's own queue would let a job that spawns its next step keep its thread.
    queues: [SegQueue<Job>; 3],
    /// How many jobs of each priority are queued or running.
    unfinished: [AtomicUsize; 3],
    blocking: Arc<BlockingThreads>,
    is_running_inline: AtomicBool,
    is_stopped: AtomicBool,
    turn: Turn,
}

/// The jobs that would have threads of their own. They take turns with each other and the queues.
#[derive(Default)]
struct Deferred {
    jobs: Mutex<VecDeque<SteppedJob>>,
    goes_first: AtomicBool,
}

impl Deferred {
    fn run_step(&self, time: Duration) -> bool {
        let mut jobs = lock(&self.jobs);
        jobs.retain(|job| job.step_time().is_some());
        // Those that are passed over stay in front, so each is soon the first of a frame.
        let place = jobs.iter().position(|job| job.step_time().is_some_and(|needed| needed < time));
        let Some(job) = place.and_then(|place| jobs.remove(place)) else { return false };
        drop(jobs);
        job.run_step();
        lock(&self.jobs).push_back(job);
        true
    }
}

impl Shared {
    fn give_way(&self) {
        if self.worker_count > 0 {
            self.turn.give_way();
        }
    }

    fn run_next(&self) -> bool {
        self.give_way();
        let mut queues = self.queues.iter().zip(&self.unfinished);
        let Some((job, unfinished)) = queues.find_map(|(queue, count)| Some((queue.pop()?, count)))
        else {
            return false;
        };
        job::run(job);
        unfinished.fetch_sub(1, SeqCst);
        true
    }

    fn start_workers(&self) -> (ThreadPool, Vec<JoinHandle<()>>) {
        let mut threads = Vec::new();
        let pool =
            ThreadPoolBuilder::new().num_threads(self.worker_count).spawn_handler(|worker| {
                let builder = Builder::new().name(format!("voxel-arena-{}", worker.index()));
                builder.spawn(|| worker.run()).map(|thread| threads.push(thread))
            });
        (pool.build().expect("the system can start threads"), threads)
    }
}

impl Default for Executor {
    /// Leaves a core for the main thread, whose frames stretch by whole time slices if it must
    /// share one.
    fn default() -> Self {
        Self::new((thread::available_parallelism().map_or(1, usize::from) - 1).min(12))
    }
}

impl Executor {
    /// Has `count` workers, but at least one.
    pub fn new(count: usize) -> Self {
        Self(Arc::new(Shared { worker_count: count.max(1), ..Shared::default() }))
    }

    /// Has no threads: all jobs are done, in order, before the call that spawned them returns.
    pub fn inline() -> Self {
        Self(Arc::default())
    }

    /// Like [`Self::inline`], but the jobs of [`Self::spawn`] and [`Self::spawn_steps`] wait for
    /// [`Self::run_deferred`], so that they can be kept within a frame's budget.
    pub fn deferred() -> Self {
        Self(Arc::new(Shared { deferred: Some(Deferred::default()), ..Shared::default() }))
    }

    /// Whether it is [`Self::deferred`].
    pub fn is_deferred(&self) -> bool {
        self.0.deferred.is_some()
    }

    /// Runs one short job or step that is deferred, and says whether there was any.
    pub fn run_deferred(&self) -> bool {
        self.run_deferred_within(Duration::MAX)
    }

    /// Like [`Self::run_deferred`], but passes over the steps that may take longer than `time`.
    pub fn run_deferred_within(&self, time: Duration) -> bool {
        self.0.deferred.as_ref().is_some_and(|deferred| {
            deferred.goes_first.fetch_not(SeqCst) && deferred.run_step(time)
                || self.0.run_next()
                || deferred.run_step(time)
        })
    }

    /// Whether any job is deferred.
    pub fn has_deferred(&self) -> bool {
        self.0.deferred.as_ref().is_some_and(|deferred| {
            !lock(&deferred.jobs).is_empty() || self.0.queues.iter().any(|queue| !queue.is_empty())
        })
    }

    /// Whether it has no threads.
    pub fn is_inline(&self) -> bool {
        self.0.worker_count == 0
    }

    /// How many jobs of [`Self::spawn`] run at once.
    pub fn worker_count(&self) -> usize {
        self.0.worker_count.max(1)
    }

    /// Runs a job that never waits, after those queued at its priority. After a shutdown it is
    /// dropped.
    pub fn spawn(&self, priority: Priority, job: impl FnOnce() + Send + 'static) {
        let (shared, mut workers) = (self.0.clone(), lock(&self.0.workers));
        if self.is_stopped() {
            return;
        }
        shared.unfinished[priority as usize].fetch_add(1, SeqCst);
        shared.queues[priority as usize].push(Box::new(job));
        if !self.is_inline() {
            let (pool, _) = workers.get_or_insert_with(|| shared.start_workers());
            return pool.spawn(move || _ = shared.run_next());
        }
        drop(workers);
        if !self.is_deferred() && !shared.is_running_inline.swap(true, SeqCst) {
            while shared.run_next() {}
            shared.is_running_inline.store(false, SeqCst);
        }
    }

    /// Runs a job that may wait for a disk or a script. It gets a thread of its own, so that it
    /// delays no edit.
    pub fn spawn_blocking(&self, job: impl FnOnce() + Send + 'static) -> JobHandle {
        let (job, handle) = JobHandle::attach(job);
        if self.is_inline() {
            job::run(job)
        } else {
            self.0.blocking.spawn(job)
        }
        handle
    }

    /// Like [`Self::spawn_blocking`], for a long job: it calls `step` until that returns false.
    pub fn spawn_steps(&self, mut step: impl FnMut() -> bool + Send + 'static) -> SteppedJob {
        let Some(deferred) = &self.0.deferred else {
            let shared = self.0.clone();
            self.spawn_blocking(move || {
                shared.give_way();
                while step() {
                    shared.give_way();
                }
            });
            return SteppedJob::default();
        };
        let job = SteppedJob::deferred(step);
        lock(&deferred.jobs).push_back(job.clone());
        job
    }

    /// Within a job of [`Self::spawn`]: shares `items` among the free workers.
    pub fn map<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        work: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        let give_way = |_: &T| self.give_way();
        match rayon::current_thread_index() {
            Some(_) => items.into_par_iter().with_max_len(1).inspect(give_way).map(work).collect(),
            None => items.into_iter().map(work).collect(),
        }
    }

    /// Runs `work` on the calling thread and at once on up to `extra` new ones, and waits for all.
    /// It is for a caller that cannot wait behind meshing.
    pub fn run_on_threads(&self, extra: usize, work: impl Fn() + Sync) {
        thread::scope(|scope| {
            // A thread that cannot start leaves its share to the others.
            for _ in 0..extra.min(self.0.worker_count) {
                _ = Builder::new().spawn_scoped(scope, &work);
            }
            work();
        });
    }

    /// Runs the main thread's share of a frame, to which the other threads [`Self::give_way`].
    pub fn with_jobs_yielding<T>(&self, work: impl FnOnce() -> T) -> T {
        self.0.turn.run(work)
    }

    /// For a job to call between its parts. If it has taken the main thread's core during a turn, it
    /// gives that back.
    pub fn give_way(&self) {
        self.0.give_way();
    }

    /// How many jobs of a priority are queued or running.
    pub fn unfinished(&self, priority: Priority) -> usize {
        self.0.unfinished[priority as usize].load(SeqCst)
    }

    /// Whether [`Self::shut_down`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.is_stopped.load(SeqCst)
    }

    /// Lets the queued jobs end, and joins the threads. Deferred jobs are dropped.
    pub fn shut_down(&self) {
        self.0.is_stopped.store(true, SeqCst);
        let workers = lock(&self.0.workers).take();
        if let Some((pool, threads)) = workers {
            drop(pool);
            threads.into_iter().for_each(|thread| _ = thread.join());
        }
        self.0.blocking.shut_down();
        if let Some(deferred) = &self.0.deferred {
            let _dropped_unlocked = std::mem::take(&mut *lock(&deferred.jobs));
            self.0.queues.iter().for_each(|queue| while queue.pop().is_some() {});
        }
    }
}
