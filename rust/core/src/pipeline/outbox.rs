//! The way back to the main thread, and how much waits there.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::Sender;

use super::results::Report;

/// What may be meshed, given the results that wait for the main thread.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Capacity {
    None,
    /// Small edits, and the view but for its scenery.
    ForUrgent,
    ForAll,
}

pub(super) struct Outbox {
    reports: Sender<Report>,
    max_waiting_bytes: usize,
    /// Of results that the main thread has not taken yet.
    waiting_bytes: AtomicUsize,
}

impl Outbox {
    pub fn new(reports: Sender<Report>, max_waiting_bytes: usize) -> Self {
        Self { reports, max_waiting_bytes, waiting_bytes: AtomicUsize::new(0) }
    }

    pub fn send(&self, report: Report) {
        self.waiting_bytes.fetch_add(report.bytes(), SeqCst);
        // The world may have been freed meanwhile.
        _ = self.reports.send(report);
    }

    /// Notes that the main thread has taken results. Says whether the backlog may be waiting for that.
    pub fn release(&self, bytes: usize) -> bool {
        bytes > 0 && self.waiting_bytes.fetch_sub(bytes, SeqCst) > self.max_waiting_bytes
    }

    /// Whether so little waits that the workers have room for long.
    pub fn is_nearly_empty(&self) -> bool {
        self.waiting_bytes.load(SeqCst) <= self.max_waiting_bytes / 4
    }

    /// Urgent work may use twice the limit, so that a congested backlog does not hold it up.
    pub fn capacity(&self, unsent: &Report) -> Capacity {
        let waiting = self.waiting_bytes.load(SeqCst) + unsent.bytes();
        if waiting <= self.max_waiting_bytes {
            Capacity::ForAll
        } else if waiting / 2 <= self.max_waiting_bytes {
            Capacity::ForUrgent
        } else {
            Capacity::None
        }
    }
}
