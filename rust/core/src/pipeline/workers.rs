//! The threads that all worlds share.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::thread::JoinHandle;

use crossbeam_queue::SegQueue;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::task::Task;

/// A rayon pool of our own, because the global one cannot be stopped when the library unloads.
#[derive(Clone)]
pub struct Workers(Arc<Shared>);

struct Shared {
    pool: RwLock<Option<ThreadPool>>,
    threads: Mutex<Vec<JoinHandle<()>>>,
    count: usize,
    /// Worlds take turns through this queue. Rayon's own would let a busy one keep its thread.
    ready: SegQueue<Arc<Task>>,
    /// Those that are ready or running.
    steps: AtomicUsize,
    offered: SegQueue<Box<dyn FnOnce() + Send>>,
}

impl Workers {
    /// Starts `count` threads, but at least one. They sleep while there is no work.
    pub fn new(count: usize) -> Result<Self, ThreadPoolBuildError> {
        let count = count.max(1);
        let mut threads = Vec::new();
        let pool = ThreadPoolBuilder::new()
            .num_threads(count)
            .spawn_handler(|worker| {
                let builder =
                    std::thread::Builder::new().name(format!("voxel-arena-{}", worker.index()));
                threads.push(builder.spawn(|| worker.run())?);
                Ok(())
            })
            .build()?;
        let (pool, threads) = (RwLock::new(Some(pool)), Mutex::new(threads));
        let (ready, steps, offered) = Default::default();
        Ok(Self(Arc::new(Shared { pool, threads, count, ready, steps, offered })))
    }

    /// Leaves a core for the main thread, whose frames stretch by whole time slices if it must
    /// share one.
    pub fn default_count() -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        (cores - 1).clamp(1, 12)
    }

    /// How many threads there are.
    pub fn count(&self) -> usize {
        self.0.count
    }

    /// Lets each task finish the sections in hand, and joins the threads.
    pub fn shut_down(&self) {
        drop(self.0.pool.write().unwrap_or_else(PoisonError::into_inner).take());
        for thread in self.0.threads.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
            _ = thread.join();
        }
    }

    pub(super) fn is_running(&self) -> bool {
        self.0.pool.read().is_ok_and(|pool| pool.is_some())
    }

    /// Whether a running step should give way to another, or to a shutdown. One that has begun
    /// counts too, since rayon may have put the caller on top of it, on the same thread.
    pub(super) fn is_contended(&self) -> bool {
        self.0.steps.load(SeqCst) > 1 || !self.is_running()
    }

    /// Has `task` take one step, after the tasks that are waiting already.
    pub(super) fn schedule(&self, task: Arc<Task>) {
        self.0.steps.fetch_add(1, SeqCst);
        self.add_work(|shared| shared.ready.push(task));
    }

    /// Has a short job done when no meshing waits, or never if the threads are shut down.
    pub fn offer(&self, job: impl FnOnce() + Send + 'static) {
        self.add_work(|shared| shared.offered.push(Box::new(job)));
    }

    fn add_work(&self, enqueue: impl FnOnce(&Shared)) {
        if let Ok(Some(pool)) = self.0.pool.read().as_deref() {
            enqueue(&self.0);
            let workers = self.clone();
            pool.spawn(move || {
                if let Some(task) = workers.0.ready.pop() {
                    task.step(&workers);
                    workers.0.steps.fetch_sub(1, SeqCst);
                } else if let Some(job) = workers.0.offered.pop() {
                    // The panic hook has reported it, and rayon would abort.
                    _ = catch_unwind(AssertUnwindSafe(job));
                }
            });
        }
    }
}
