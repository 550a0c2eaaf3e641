//! Where a world keeps the edits of its endless layers.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::DatabaseError;
use super::row_index::RowIndex;
use super::tables::Tables;
use super::unsaved::{Batch, Unsaved, unpack};
use crate::formats::{FormatError, layer};
use crate::grid::Edits;
use crate::lock;

/// What the user should hear of work that nobody waited for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// It comes once, until the cause changes or the database works again.
    Failed(DatabaseError),
    /// The row of a layer's record cannot be read.
    DamagedRow(String, IVec3, FormatError),
    /// A layer's edits were made on another source.
    OtherSource(String),
}

#[derive(Clone)]
struct Member {
    name: String,
    identity: String,
    unsaved: Weak<Unsaved>,
    /// Whether the identity was compared with the file's.
    is_checked: bool,
}

/// All that can be known without waiting for the file.
#[derive(Default)]
struct Status {
    members: Vec<Member>,
    /// By layer name, the edits of members that left before they could be saved.
    left_behind: FxHashMap<String, Arc<Unsaved>>,
    /// Until then the index is not to be trusted.
    was_opened: bool,
    failure: Option<DatabaseError>,
    /// Whether areas were loaded without their rows. No row is read again until a save has worked.
    has_missed_reads: bool,
    has_recovered: bool,
    damaged_rows: FxHashSet<(String, IVec3)>,
    problems: Vec<Problem>,
}

/// It is opened when first needed, and again after each failure.
pub struct Database {
    path: PathBuf,
    /// Taken before `status`.
    tables: Mutex<Option<Tables>>,
    status: Mutex<Status>,
    index: Arc<RowIndex>,
}

impl Database {
    /// Touches no file yet.
    pub fn new(path: PathBuf) -> Arc<Self> {
        let index = RowIndex::of(&path);
        Arc::new(Self { path, index, tables: Mutex::default(), status: Mutex::default() })
    }

    /// Where its file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn join(&self, name: &str, identity: &str, unsaved: &Arc<Unsaved>) {
        self.leave(unsaved);
        let (name, identity, unsaved) = (name.into(), identity.into(), Arc::downgrade(unsaved));
        lock(&self.status).members.push(Member { name, identity, unsaved, is_checked: false });
    }

    pub(super) fn leave(&self, unsaved: &Arc<Unsaved>) {
        lock(&self.status).members.retain(|member| member.unsaved.as_ptr() != Arc::as_ptr(unsaved));
    }

    /// Takes over the edits of a layer that has left, to save them when it can.
    pub(super) fn adopt(&self, name: &str, identity: &str, batch: Batch) {
        if !batch.is_empty() {
            let unsaved = Arc::new(Unsaved::default());
            unsaved.with_batch(|empty| *empty = batch);
            self.join(name, identity, &unsaved);
            lock(&self.status).left_behind.insert(name.into(), unsaved);
        }
    }

    /// Gives back what it has adopted under a name, and not saved yet.
    pub(super) fn disown(&self, name: &str) -> Batch {
        let Some(unsaved) = lock(&self.status).left_behind.remove(name) else {
            return Batch::default();
        };
        self.leave(&unsaved);
        unsaved.with_batch(|batch| batch.clone())
    }

    /// Whether edits would be lost if it were dropped.
    pub fn has_adopted_edits(&self) -> bool {
        lock(&self.status).left_behind.values().any(|unsaved| !unsaved.is_empty())
    }

    fn with_tables<T>(
        &self,
        work: impl FnOnce(&Tables) -> Result<T, DatabaseError>,
    ) -> Result<T, DatabaseError> {
        let mut slot = lock(&self.tables);
        let tables = match slot.take() {
            Some(tables) => tables,
            None => {
                let tables = Tables::open(&self.path)?;
                self.index.read_from(&tables)?;
                lock(&self.status).was_opened = true;
                tables
            }
        };
        work(&tables).inspect(|_| *slot = Some(tables))
    }

    fn note_failure(&self, error: &DatabaseError) {
        let mut status = lock(&self.status);
        if status.failure.replace(error.clone()).as_ref() != Some(error) {
            status.problems.push(Problem::Failed(error.clone()));
        }
    }

    pub(super) fn read(&self, name: &str, coords: IVec3) -> Option<Edits> {
        let Status { has_missed_reads, was_opened, .. } = *lock(&self.status);
        if has_missed_reads || was_opened && !self.index.has(name, coords) {
            return None;
        }
        let row = self.with_tables(|tables| tables.read(name, coords)).inspect_err(|error| {
            self.note_failure(error);
            lock(&self.status).has_missed_reads = true;
        });
        row.ok()??.map_err(|cause| self.note_damage(name, coords, cause)).ok()
    }

    fn note_damage(&self, name: &str, coords: IVec3, cause: FormatError) {
        let mut status = lock(&self.status);
        if status.damaged_rows.insert((name.into(), coords)) {
            status.problems.push(Problem::DamagedRow(name.into(), coords, cause));
        }
    }

    /// Fails if rows are being left out of reads.
    pub(super) fn check_reads(&self) -> Result<(), DatabaseError> {
        let status = lock(&self.status);
        status.failure.clone().filter(|_| status.has_missed_reads).map_or(Ok(()), Err)
    }

    /// The coordinates of a layer's rows.
    pub(super) fn records(&self, name: &str) -> Result<Vec<IVec3>, DatabaseError> {
        if !lock(&self.status).was_opened {
            self.with_tables(|_| Ok(())).inspect_err(|error| {
                self.note_failure(error);
                lock(&self.status).has_missed_reads = true;
            })?;
        }
        Ok(self.index.rows(name))
    }

    /// A file that is only locked may have some, and any other that fails counts as having none.
    pub(super) fn may_have_rows(&self, name: &str) -> bool {
        self.records(name).map_or_else(|e| e == DatabaseError::Locked, |rows| !rows.is_empty())
    }

    /// Whether [`Self::save`] has anything to do.
    pub fn needs_saving(&self) -> bool {
        let status = lock(&self.status);
        let is_behind =
            |m: &Member| !m.is_checked || m.unsaved.upgrade().is_some_and(|u| !u.is_empty());
        status.has_missed_reads || status.members.iter().any(is_behind)
    }

    /// Writes the edits that its layers have passed on, in one transaction. On a failure they stay
    /// in memory, and the caller is to report it.
    pub fn save(&self) -> Result<(), DatabaseError> {
        let outcome = self.try_save();
        let mut status = lock(&self.status);
        status
            .problems
            .retain(|p| !matches!((p, &outcome), (Problem::Failed(a), Err(b)) if a == b));
        status.failure = outcome.clone().err();
        outcome
    }

    /// Like [`Self::save`], but only if it is needed, and a failure becomes a [`Problem`].
    pub fn save_unattended(&self) {
        if !self.needs_saving() {
            return;
        }
        match self.try_save() {
            Ok(()) => lock(&self.status).failure = None,
            Err(error) => self.note_failure(&error),
        }
    }

    fn try_save(&self) -> Result<(), DatabaseError> {
        // The file may have been made writable since it was opened.
        lock(&self.tables).take_if(|tables| tables.is_read_only());
        self.with_tables(|tables| {
            let members = lock(&self.status).members.clone();
            members.iter().try_for_each(|member| self.check_source(tables, member))?;
            let mut status = lock(&self.status);
            status.has_recovered |= std::mem::take(&mut status.has_missed_reads);
            drop(status);

            let living =
                members.iter().filter_map(|member| Some((member, member.unsaved.upgrade()?)));
            let packed = living.map(|(m, unsaved)| (m, unsaved.with_batch(|b| b.clone()), unsaved));
            let batches = Vec::from_iter(packed.filter(|(_, batch, _)| !batch.is_empty()));
            if batches.is_empty() {
                return Ok(());
            }
            tables.begin()?;
            batches.iter().try_for_each(|(member, batch, _)| self.write(tables, member, batch))?;
            tables.commit()?;
            for (member, batch, unsaved) in batches {
                self.index.note_saved(&member.name, &batch);
                unsaved.confirm(&batch);
            }
            Ok(())
        })
    }

    fn check_source(&self, tables: &Tables, member: &Member) -> Result<(), DatabaseError> {
        if !member.is_checked {
            let differs = tables.source(&member.name)?.is_some_and(|old| old != member.identity);
            let status = &mut *lock(&self.status);
            status.problems.extend(differs.then(|| Problem::OtherSource(member.name.clone())));
            let is_same = |m: &&mut Member| m.name == member.name && m.identity == member.identity;
            status.members.iter_mut().filter(is_same).for_each(|member| member.is_checked = true);
        }
        Ok(())
    }

    fn write(&self, tables: &Tables, member: &Member, batch: &Batch) -> Result<(), DatabaseError> {
        let name = &member.name;
        tables.set_source(name, &member.identity)?;
        if batch.clearing.is_some() {
            tables.clear(name)?;
        }
        for (&coords, bytes) in &batch.records {
            match tables.read(name, coords)? {
                Some(Ok(old)) => {
                    tables.write(name, coords, &layer::encode(&old.then(&unpack(bytes))))?
                }
                Some(Err(cause)) => {
                    self.note_damage(name, coords, cause);
                    tables.set_aside(name, coords)?;
                    tables.write(name, coords, bytes)?;
                }
                None => tables.write(name, coords, bytes)?,
            }
        }
        Ok(())
    }

    /// The problems since the last call.
    pub fn take_problems(&self) -> Vec<Problem> {
        std::mem::take(&mut lock(&self.status).problems)
    }

    /// Whether it can be read again since the last call, so that its layers need a refresh.
    pub fn take_recovery(&self) -> bool {
        std::mem::take(&mut lock(&self.status).has_recovered)
    }
}
