//! A world's use of a file that other worlds may use too. One of them at a time writes it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use super::database::Database;
use super::error::{DatabaseError, Problem, Result};
use super::lock_file::is_same_database;
use super::status::Revision;
use crate::executor::Executor;
use crate::lock;

/// How long the background job waits after a failure.
const WRITE_RETRY_INTERVAL: Duration = Duration::from_millis(100);

/// Every file that is in use, or has edits to write.
static FILES: Mutex<Vec<Arc<SharedFile>>> = Mutex::new(Vec::new());

pub(super) struct SharedFile {
    pub database: Database,
    users: Mutex<Users>,
}

#[derive(Default)]
struct Users {
    count: usize,
    writer: Weak<DatabaseHandle>,
    /// Whether the background job is running.
    is_saving: bool,
    /// Whether another process had the file when it was last asked for.
    is_used_elsewhere: bool,
    /// Rises with each submission of edits.
    submissions: u64,
}

impl SharedFile {
    pub fn close_if_unused(&self) {
        let unused = || {
            Some(lock(&self.users)).filter(|u| u.count == 0 && !self.database.catalog().has_edits())
        };
        if unused().is_some() {
            self.database.close(unused);
        }
    }

    /// Says whether the job has ended.
    fn end_job_if_done(&self, executor: &Executor) -> bool {
        let mut users = lock(&self.users);
        let is_wanted = users.count > 0 || self.database.catalog().has_edits();
        let may_go_on = !executor.is_inline() && !executor.is_stopped();
        users.is_saving = is_wanted && may_go_on && self.database.needs_saving();
        !users.is_saving
    }
}

/// Has a last try at the edits whose world is gone, and gives the files that fail.
pub fn save_all_databases() -> Vec<(PathBuf, DatabaseError)> {
    let files = lock(&FILES).clone();
    let save = |file: &Arc<SharedFile>| {
        let has_edits = file.database.catalog().has_edits();
        let outcome = if has_edits { file.database.save_until_timeout() } else { Ok(()) };
        file.database.close(|| Some(()));
        Some((file.database.path().into(), outcome.err()?))
    };
    files.iter().filter_map(save).collect()
}

/// What one world has of its file.
pub struct DatabaseHandle {
    id: u64,
    file: Arc<SharedFile>,
    executor: Executor,
    is_in_play: AtomicBool,
    /// The file's submissions as of its own last one.
    submissions: AtomicU64,
}

impl DatabaseHandle {
    /// Opens no file yet. The first handle of a file is its writer.
    pub fn new(path: PathBuf, executor: Executor) -> Arc<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let mut files = lock(&FILES);
        files.retain(|file| Arc::strong_count(file) > 1 || file.database.catalog().has_edits());
        let file = files.iter().find(|file| is_same_database(file.database.path(), &path)).cloned();
        let file = file.unwrap_or_else(|| {
            let database = Database::new(path, !executor.is_inline());
            files.push(Arc::new(SharedFile { database, users: Mutex::default() }));
            files[files.len() - 1].clone()
        });
        let mut users = lock(&file.users);
        let (id, submissions) = (NEXT_ID.fetch_add(1, Relaxed), users.submissions.into());
        let is_in_play = false.into();
        let handle = Arc::new(Self { id, file: file.clone(), executor, is_in_play, submissions });
        users.count += 1;
        if users.writer.strong_count() == 0 {
            users.writer = Arc::downgrade(&handle);
        }
        handle
    }

    pub(super) fn id(&self) -> u64 {
        self.id
    }

    pub(super) fn file(&self) -> &Arc<SharedFile> {
        &self.file
    }

    /// Where its file is.
    pub fn path(&self) -> &Path {
        self.file.database.path()
    }

    /// A world that is in play takes the file from one that is not.
    pub fn set_in_play(&self, is_in_play: bool) {
        self.is_in_play.store(is_in_play, Relaxed);
    }

    /// Becomes the writer if it can, and says whether it is.
    pub fn become_writer(self: &Arc<Self>) -> bool {
        // Dropping the last reference to another handle takes the lock, so that comes after it.
        let writer = lock(&self.file.users).writer.upgrade();
        let may_write = writer.is_none_or(|writer| {
            writer.id == self.id
                || self.is_in_play.load(Relaxed) && !writer.is_in_play.load(Relaxed)
        });
        if !may_write {
            return false;
        }
        let (is_locked, mut users) =
            (self.file.database.lock_for_writing(), lock(&self.file.users));
        users.writer = Arc::downgrade(self);
        let was_used_elsewhere = std::mem::replace(&mut users.is_used_elsewhere, !is_locked);
        drop(users);
        if was_used_elsewhere && is_locked {
            self.file.database.reopen();
        }
        is_locked
    }

    /// Whether another world has submitted edits since the last call.
    pub fn take_is_outdated(&self) -> bool {
        let submissions = lock(&self.file.users).submissions;
        self.submissions.swap(submissions, Relaxed) != submissions
    }

    /// Notes whether a submission had any edits.
    pub(super) fn count_submission(&self, submitted: bool) {
        lock(&self.file.users).submissions += u64::from(submitted);
        self.submissions.fetch_add(u64::from(submitted), Relaxed);
    }

    /// Has the file opened and written in the background, until that has worked.
    pub fn save_in_background(&self) {
        if !self.file.database.needs_saving()
            || std::mem::replace(&mut lock(&self.file.users).is_saving, true)
        {
            return;
        }
        let (file, executor) = (self.file.clone(), self.executor.clone());
        self.executor.spawn_blocking(move || {
            loop {
                // A panic must not end the saving.
                let has_failed =
                    !matches!(catch_unwind(AssertUnwindSafe(|| file.database.save())), Ok(Ok(())));
                if has_failed && !executor.is_inline() {
                    std::thread::sleep(WRITE_RETRY_INTERVAL);
                }
                if file.end_job_if_done(&executor) {
                    return file.close_if_unused();
                }
            }
        });
    }

    /// Whether the background job is running.
    pub fn is_saving(&self) -> bool {
        lock(&self.file.users).is_saving
    }

    /// Writes now, and waits for a lock. A failure is for the caller to report.
    pub fn save(&self) -> Result<()> {
        self.file.database.save_until_timeout().inspect_err(|_| self.retry())
    }

    /// Tries once to write what was submitted. A failure becomes a problem.
    pub fn try_save_once(&self) {
        if self.file.database.catalog().has_changes() && self.file.database.save().is_err() {
            self.retry();
        }
    }

    fn retry(&self) {
        if !self.executor.is_inline() {
            self.save_in_background();
        }
    }

    /// Compare it with an earlier one.
    pub fn revision(&self) -> Revision {
        self.file.database.status().revision()
    }

    /// The problems since the last call.
    pub fn take_problems(&self) -> Vec<Problem> {
        self.file.database.status().take_problems()
    }
}

impl Drop for DatabaseHandle {
    fn drop(&mut self) {
        if self.file.database.catalog().has_edits() {
            self.retry();
        }
        lock(&self.file.users).count -= 1;
        self.file.close_if_unused();
    }
}
