//! Lending a source to another thread, until its layer takes it back.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, TryLockError, Weak};
use std::time::Duration;

use super::Source;
use crate::lock;

/// It does not keep the source alive, so a script's last reference is never dropped by a borrower.
#[derive(Debug)]
pub struct SourceLease {
    source: Weak<dyn Source>,
    in_use: Mutex<()>,
    has_ended: AtomicBool,
}

impl SourceLease {
    /// The caller must [`Self::end`] it before letting go of `source`.
    pub fn new(source: &Arc<dyn Source>) -> Self {
        Self { source: Arc::downgrade(source), in_use: Mutex::default(), has_ended: false.into() }
    }

    /// None once it has ended.
    pub fn with<T>(&self, work: impl FnOnce(&dyn Source) -> T) -> Option<T> {
        let _in_use = lock(&self.in_use);
        let source = self.source.upgrade().filter(|_| !self.has_ended())?;
        Some(work(&*source))
    }

    /// Waits for the running call, unless that is stuck.
    pub fn end(&self) {
        self.has_ended.store(true, SeqCst);
        while matches!(self.in_use.try_lock(), Err(TryLockError::WouldBlock)) && !self.is_stuck() {
            std::thread::sleep(Duration::from_micros(50));
        }
    }

    /// See [`Self::end`].
    pub fn has_ended(&self) -> bool {
        self.has_ended.load(SeqCst)
    }

    /// Ends it if a call is stuck, so that its layer gives a new one, and says so.
    pub fn end_if_stuck(&self) -> bool {
        self.is_stuck().then(|| self.end()).is_some()
    }

    fn is_stuck(&self) -> bool {
        self.source.upgrade().is_some_and(|source| source.is_stuck())
    }
}
