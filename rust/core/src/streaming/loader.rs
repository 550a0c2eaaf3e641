//! The threads that make an endless layer's areas from its source and its edits.
//!
//! They are not the meshing workers, so that neither a slow source nor a disk delays an edit.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use glam::IVec3;

use super::lock;
use super::store::Store;
use crate::formats::record;
use crate::pipeline::Workers;
use crate::world::{ChunkSize, Edits, Grid, Source, Supplier};

/// Generating is several times faster than meshing, so more threads would only wait.
const MAX_THREADS: usize = 3;
/// How often a waiting thread asks the source whether it gives up.
const ASK_EVERY: Duration = Duration::from_millis(100);

type Answer = (IVec3, Grid);

struct Job {
    area: IVec3,
    size: ChunkSize,
    answers: Sender<Answer>,
}

struct Shared {
    source: Arc<dyn Source>,
    store: Arc<Store>,
    /// None while the threads are to end.
    jobs: Mutex<Option<VecDeque<Job>>>,
    has_jobs: Condvar,
}

impl Shared {
    fn work(&self) {
        while let Some(Job { area, size, answers }) = self.next_job() {
            _ = answers.send((area, self.make(area, size)));
        }
    }

    fn next_job(&self) -> Option<Job> {
        let is_idle =
            |jobs: &mut Option<VecDeque<Job>>| jobs.as_ref().is_some_and(|j| j.is_empty());
        let jobs = self.has_jobs.wait_while(lock(&self.jobs), is_idle);
        jobs.unwrap_or_else(PoisonError::into_inner).as_mut()?.pop_front()
    }

    /// All that is sent until the senders have gone. None if the source gave up first.
    fn collect<T>(&self, receiver: &Receiver<T>) -> Option<Vec<T>> {
        let mut all = Vec::new();
        loop {
            match receiver.recv_timeout(ASK_EVERY) {
                Ok(next) => all.push(next),
                Err(RecvTimeoutError::Disconnected) => return Some(all),
                Err(RecvTimeoutError::Timeout) if self.source.gives_up() => return None,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    fn make(&self, area: IVec3, size: ChunkSize) -> Grid {
        let mut grid = Grid::new(record::SIZE);
        for (coords, _) in record::SIZE.split(size.max(record::SIZE).cells_of(area)) {
            let generated = catch_unwind(AssertUnwindSafe(|| self.source.generate(coords)));
            grid.put(coords, generated.unwrap_or_default());
            grid = self.store.read(coords).applied_to(grid);
        }
        if size == record::SIZE { grid } else { grid.resized(size) }
    }
}

pub(super) struct Loader {
    shared: Arc<Shared>,
    /// Each with a channel that closes as it ends, since joining cannot time out.
    threads: Vec<(JoinHandle<()>, Receiver<()>)>,
    answers: (Sender<Answer>, Receiver<Answer>),
}

impl Loader {
    pub fn new(source: Arc<dyn Source>, store: Arc<Store>) -> Self {
        let shared = Shared { source, store, jobs: Mutex::default(), has_jobs: Condvar::new() };
        Self { shared: Arc::new(shared), threads: Vec::new(), answers: channel() }
    }

    fn queue(&mut self, add: impl FnOnce(&mut VecDeque<Job>)) {
        add(lock(&self.shared.jobs).get_or_insert_default());
        self.shared.has_jobs.notify_all();
        if self.threads.is_empty() {
            let most = if self.shared.source.is_parallel() { MAX_THREADS } else { 1 };
            self.threads.resize_with(Workers::default_count().min(most), || {
                let (shared, (running, ended)) = (self.shared.clone(), channel());
                let work = move || {
                    shared.work();
                    drop(running);
                };
                let thread = std::thread::Builder::new().name("voxel-arena-load".into());
                (thread.spawn(work).expect("the system can start threads"), ended)
            });
        }
    }
}

impl Supplier for Loader {
    fn fetch(&mut self, areas: &[IVec3], size: ChunkSize) -> Vec<Answer> {
        let (answers, receiver) = channel();
        for &area in areas {
            let answers = answers.clone();
            self.queue(|jobs| jobs.push_front(Job { area, size, answers }));
        }
        drop(answers);
        self.shared.collect(&receiver).unwrap_or_else(|| {
            // Another thread takes the place of the one that is stuck.
            self.threads.clear();
            self.queue(|_| {});
            areas.iter().map(|&area| (area, self.shared.make(area, size))).collect()
        })
    }

    fn request(&mut self, areas: &[IVec3], size: ChunkSize) {
        let answers = self.answers.0.clone();
        let job = |&area: &IVec3| Job { area, size, answers: answers.clone() };
        self.queue(|jobs| jobs.extend(areas.iter().map(job)));
    }

    fn receive(&mut self) -> Option<Answer> {
        self.answers.1.try_recv().ok()
    }

    fn cancel(&mut self) -> Vec<IVec3> {
        lock(&self.shared.jobs).iter_mut().flat_map(|jobs| jobs.drain(..)).map(|j| j.area).collect()
    }

    fn stop(&mut self) {
        lock(&self.shared.jobs).take();
        self.shared.has_jobs.notify_all();
        for (thread, ended) in self.threads.drain(..) {
            if self.shared.collect(&ended).is_some() {
                _ = thread.join();
            }
        }
        self.answers = channel();
    }

    fn keep(&mut self, edits: &Edits) {
        self.shared.store.keep(edits);
    }
}

impl Drop for Loader {
    /// Joining first leaves the last reference to the source on this thread.
    fn drop(&mut self) {
        self.stop();
    }
}

impl std::fmt::Debug for Loader {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Loader").finish_non_exhaustive()
    }
}
