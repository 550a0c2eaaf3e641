//! Whether a file works, and what its users have yet to hear of that.

use std::time::{Duration, Instant};

use super::error::{DatabaseError, Problem, Result};

/// After a failed read, others fail at once for this long.
pub(super) const READ_RETRY_INTERVAL: Duration = Duration::from_millis(100);
/// A repair reads the whole file, so one that fails is not tried again sooner.
const REPAIR_RETRY_INTERVAL: Duration = Duration::from_secs(5);

/// Tells a world what it has missed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    /// Rises when reads work again.
    pub recoveries: u32,
    /// Rises when what was read before may be wrong.
    pub reloads: u32,
}

/// Reads have failed since some time.
struct Outage {
    cause: DatabaseError,
    since: Instant,
    /// None if the next read is to try at once.
    last_try: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Status {
    outage: Option<Outage>,
    /// The failure that the user was last told of.
    reported: Option<DatabaseError>,
    problems: Vec<Problem>,
    /// Whether a layer went on without rows that it could not read.
    has_skipped_rows: bool,
    revision: Revision,
    repairs: u32,
    last_failed_repair: Option<Instant>,
}

impl Status {
    /// For a file that is closed. Problems that nobody has taken stay.
    pub fn reset(&mut self) {
        let Self { problems, revision, repairs, .. } = std::mem::take(self);
        *self = Self { problems, revision, repairs, ..Self::default() };
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn request_reload(&mut self) {
        self.revision.reloads += 1;
    }

    /// Fails if a read has only just failed. Damage to one row says nothing of the others.
    pub fn check_recent_read(&self) -> Result<()> {
        let is_recent =
            |outage: &&Outage| outage.last_try.is_some_and(|at| at.elapsed() < READ_RETRY_INTERVAL);
        let outage =
            self.outage.as_ref().filter(is_recent).filter(|o| o.cause != DatabaseError::Damaged);
        outage.map_or(Ok(()), |outage| Err(outage.cause.clone()))
    }

    pub fn allow_read_now(&mut self) {
        self.outage.iter_mut().for_each(|outage| outage.last_try = None);
    }

    pub fn outage_start(&self) -> Option<Instant> {
        self.outage.as_ref().map(|outage| outage.since)
    }

    pub fn note_read<T>(&mut self, outcome: &Result<T>) {
        match outcome {
            // The other rows of a file that cannot be repaired can still be read.
            Ok(_) if self.outage.as_ref().is_some_and(|o| o.cause == DatabaseError::Damaged) => {}
            Ok(_) => self.end_outage(),
            Err(cause) => {
                let (since, last_try) =
                    (self.outage_start().unwrap_or_else(Instant::now), Some(Instant::now()));
                self.outage = Some(Outage { cause: cause.clone(), since, last_try });
                self.note_write(outcome);
            }
        }
    }

    pub fn end_outage(&mut self) {
        if let Some(outage) = self.outage.take() {
            self.revision.recoveries += 1;
            self.revision.reloads += u32::from(std::mem::take(&mut self.has_skipped_rows));
            self.reported.take_if(|reported| *reported == outage.cause);
        }
    }

    pub fn note_write<T>(&mut self, outcome: &Result<T>) {
        let cause = outcome.as_ref().err().cloned();
        if std::mem::replace(&mut self.reported, cause.clone()) != cause {
            self.problems.extend(cause.map(Problem::Failed));
        }
        if outcome.is_ok() && self.outage.as_ref().is_some_and(|outage| outage.cause.is_temporary())
        {
            self.end_outage();
        }
    }

    /// Turns an error that will not pass by itself into no value, and remembers that.
    pub fn ignore_permanent_error<T>(&mut self, outcome: Result<T>) -> Result<Option<T>> {
        outcome.map(Some).or_else(|cause| {
            self.has_skipped_rows |= !cause.is_temporary();
            if cause.is_temporary() { Err(cause) } else { Ok(None) }
        })
    }

    /// Fails if [`Self::ignore_permanent_error`] has hidden rows from a layer.
    pub fn check_reads(&self) -> Result<()> {
        let outage = self.outage.as_ref().filter(|_| self.has_skipped_rows);
        outage.map_or(Ok(()), |outage| Err(outage.cause.clone()))
    }

    /// How often the file has been repaired.
    pub fn repairs(&self) -> u32 {
        self.repairs
    }

    /// Whether a failure calls for a repair. A foreign file is searched for our rows only once.
    pub fn may_repair(&self, cause: &DatabaseError) -> bool {
        match cause {
            DatabaseError::Damaged => {
                self.last_failed_repair.is_none_or(|at| at.elapsed() > REPAIR_RETRY_INTERVAL)
            }
            DatabaseError::Foreign => self.reported.as_ref() != Some(cause),
            _ => false,
        }
    }

    pub fn note_repair(&mut self, outcome: Result<Problem>) -> Result<()> {
        let is_foreign = outcome == Err(DatabaseError::Foreign);
        self.last_failed_repair = (outcome.is_err() && !is_foreign).then(Instant::now);
        self.problems.push(outcome?);
        self.repairs += 1;
        self.end_outage();
        Ok(())
    }

    pub fn add_problem(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    /// Drops the failures that a caller has waited out, or reports itself as `cause`.
    pub fn drop_failures(&mut self, cause: Option<&DatabaseError>) {
        self.problems
            .retain(|p| !matches!(p, Problem::Failed(own) if cause.is_none_or(|c| c == own)));
    }

    /// The problems since the last call.
    pub fn take_problems(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.problems)
    }
}
