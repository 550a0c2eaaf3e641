//! Reading, writing and repairing one file. Any thread may do each.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use glam::IVec3;

use super::catalog::{Batch, Catalog, Claim};
use super::error::{DatabaseError, Problem, Result};
use super::lock_file::LockFile;
use super::repair::repair;
use super::tables::{Index, Tables};
use super::unsaved::{self, Unsaved};
use crate::blocks::BlockNames;
use crate::formats::row::{self, Row};
use crate::lock;
use crate::voxel::CellSet;

/// The longest that a call waits for a file that is locked.
const PATIENCE: Duration = Duration::from_secs(2);
/// After a failed read, others fail at once for this long.
const READ_RETRY_INTERVAL: Duration = Duration::from_millis(100);

/// Reads have failed since some time.
struct Outage {
    cause: DatabaseError,
    since: Instant,
    /// None if the next read is to try at once.
    last_try: Option<Instant>,
}

#[derive(Default)]
struct Status {
    outage: Option<Outage>,
    /// What the user was last told of.
    failure: Option<DatabaseError>,
    problems: Vec<Problem>,
    /// Whether a layer went on without rows that it could not read.
    has_skipped_rows: bool,
    /// Whether the last write found the file read-only, and had no edits for it.
    is_read_only: bool,
    revision: Revision,
    /// Rises with each repair.
    repairs: u32,
}

/// Tells a world what it has missed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    /// Rises when reads work again.
    pub recoveries: u32,
    /// Rises when what was read before may be wrong.
    pub reloads: u32,
}

/// Its locks are taken in the order of its fields. The last two are never held while the disk works.
pub(super) struct Database {
    path: PathBuf,
    /// False without threads, where nothing can change while it waits.
    may_wait: bool,
    writer: Mutex<Option<Tables>>,
    reader: Mutex<Option<Tables>>,
    lock_file: Mutex<Option<LockFile>>,
    catalog: Mutex<Catalog>,
    status: Mutex<Status>,
}

impl Database {
    /// Touches no file yet.
    pub fn new(path: PathBuf, may_wait: bool) -> Self {
        let (writer, reader, lock_file, catalog, status) = Default::default();
        Self { path, may_wait, writer, reader, lock_file, catalog, status }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn catalog(&self) -> MutexGuard<'_, Catalog> {
        lock(&self.catalog)
    }

    /// Whether this process may write the file, which it then may until [`Self::close`].
    pub fn lock_for_writing(&self) -> bool {
        let mut lock_file = lock(&self.lock_file);
        if lock_file.is_none() {
            *lock_file = LockFile::take(&self.path);
        }
        lock_file.is_some()
    }

    /// Lets go of the file if `is_unused`, which is asked once no write is running.
    pub fn close(&self, is_unused: impl FnOnce() -> bool) {
        let (mut writer, mut reader) = (lock(&self.writer), lock(&self.reader));
        if is_unused() {
            self.disconnect(&mut writer, &mut reader);
            *lock(&self.lock_file) = None;
            let status = &mut *lock(&self.status);
            (status.outage, status.failure, status.has_skipped_rows) = (None, None, false);
        }
    }

    /// Forgets what it has read, since another process may have written the file.
    pub fn reopen(&self) {
        self.disconnect(&mut lock(&self.writer), &mut lock(&self.reader));
        lock(&self.status).revision.reloads += 1;
    }

    fn disconnect(&self, writer: &mut Option<Tables>, reader: &mut Option<Tables>) {
        *reader = None;
        writer.take().into_iter().for_each(|tables| tables.close(&self.path));
        self.catalog().set_index(None);
    }
}

/// Reading.
impl Database {
    /// Reads the index, unless it has it.
    pub fn open(&self) -> Result<()> {
        if self.catalog().index().is_some() {
            return Ok(());
        }
        self.with_reader(|tables| {
            if self.catalog().index().is_none() {
                let index = tables.map_or_else(|| Ok(Index::default()), Tables::index)?;
                self.catalog().set_index(Some(index));
            }
            Ok(())
        })
    }

    /// Like [`Self::open`], but a file that will not become readable by itself counts as empty.
    pub fn grant(&self, claim: &Arc<Claim>, names: &BlockNames) -> Result<()> {
        self.unless_lasting(self.open())?;
        let mut catalog = self.catalog();
        catalog.name_old_blocks(names);
        catalog.grant(claim);
        Ok(())
    }

    /// A record's row, with all that was submitted. The claim must have been given to [`Self::grant`].
    pub fn read(&self, claim: &Claim, coords: IVec3, names: &Arc<BlockNames>) -> Result<Row> {
        // The file's row counts unless the record's unsaved edits begin by removing it.
        let look_up = || {
            let catalog = self.catalog();
            let unsaved = catalog.unsaved(claim, Some(coords));
            let is_stored =
                |rows: &&String| catalog.stored(rows).is_some_and(|s| s.contains(coords));
            let rows = claim.grant.get().map(|grant| &grant.rows).filter(is_stored);
            let old_blocks = catalog.index().map(|index| index.manifest.old_blocks.clone());
            (rows.filter(|_| !unsaved.is_clearing()).zip(old_blocks), unsaved)
        };
        let read = |tables: Option<&Tables>| {
            let tables = tables.ok_or(DatabaseError::Moved)?;
            let (stored, unsaved) = look_up();
            let Some((rows, old_blocks)) = stored else {
                return Ok(with_unsaved(Row::default(), &unsaved, coords, names));
            };
            let row = match (tables.find(rows, coords)?, look_up()) {
                (Some(row), _) => row.resolved(names, &old_blocks),
                (None, (Some(_), newer)) if newer.is_empty() => return Err(DatabaseError::Damaged),
                // A write has just removed it.
                (None, _) => Row::default(),
            };
            Ok(with_unsaved(row, &unsaved, coords, names))
        };
        let (stored, unsaved) = look_up();
        let row =
            stored.map(|_| self.unless_lasting(self.with_reader(read))).transpose()?.flatten();
        Ok(row.unwrap_or_else(|| with_unsaved(Row::default(), &unsaved, coords, names)))
    }

    fn unless_lasting<T>(&self, outcome: Result<T>) -> Result<Option<T>> {
        outcome.map(Some).or_else(|cause| {
            lock(&self.status).has_skipped_rows |= !cause.is_temporary();
            if cause.is_temporary() { Err(cause) } else { Ok(None) }
        })
    }

    /// Repairs the file if `work` finds damage, and keeps track of outages.
    fn with_reader<T>(&self, work: impl Fn(Option<&Tables>) -> Result<T>) -> Result<T> {
        let status = lock(&self.status);
        let (repairs, known) = (status.repairs, status.outage.as_ref().map(|o| o.cause.clone()));
        if let Some(Outage { cause, last_try: Some(last_try), .. }) = &status.outage
            && *cause != DatabaseError::Damaged
            && self.may_wait
            && last_try.elapsed() < READ_RETRY_INTERVAL
        {
            return Err(cause.clone());
        }
        drop(status);
        let attempt = || {
            let mut reader = lock(&self.reader);
            let tables = reader.take().map_or_else(|| Tables::open(&self.path), |t| Ok(Some(t)))?;
            work(tables.as_ref()).inspect(|_| *reader = tables)
        };
        let outcome = attempt().or_else(|cause| match cause {
            DatabaseError::Damaged | DatabaseError::Foreign if known.as_ref() != Some(&cause) => {
                self.repair(&mut lock(&self.writer), &cause, repairs).and_then(|()| attempt())
            }
            _ => Err(cause),
        });
        let (status, now) = (&mut *lock(&self.status), Instant::now());
        match &outcome {
            // A file that cannot be repaired stays damaged, though its other rows can be read.
            Ok(_) if known == Some(DatabaseError::Damaged) => {}
            Ok(_) => {
                status.revision.recoveries += u32::from(status.outage.take().is_some());
                status.revision.reloads += u32::from(std::mem::take(&mut status.has_skipped_rows));
                status.failure.take_if(|failure| known.as_ref() == Some(failure));
            }
            Err(cause) => {
                let since = status.outage.as_ref().map_or(now, |outage| outage.since);
                status.outage = Some(Outage { cause: cause.clone(), since, last_try: Some(now) });
                status.note_failure(cause);
            }
        }
        outcome
    }

    /// Tries `read` again while it fails, until the outage has lasted for [`PATIENCE`].
    pub fn patiently<T>(&self, mut read: impl FnMut() -> Result<T>) -> Result<T> {
        let started = Instant::now();
        loop {
            let outcome = read();
            let since =
                lock(&self.status).outage.as_ref().map_or(started, |o| o.since.min(started));
            if outcome.is_ok() || !self.has_patience(since) {
                return outcome;
            }
            std::thread::sleep(READ_RETRY_INTERVAL / 4);
        }
    }

    fn has_patience(&self, since: Instant) -> bool {
        self.may_wait && since.elapsed() + READ_RETRY_INTERVAL < PATIENCE
    }

    /// Fails if a layer has gone on without rows that it could not read.
    pub fn check_reads(&self) -> Result<()> {
        let status = lock(&self.status);
        let outage = status.outage.as_ref().filter(|_| status.has_skipped_rows);
        outage.map_or(Ok(()), |outage| Err(outage.cause.clone()))
    }

    /// Does nothing if another thread has repaired it since `repairs`.
    fn repair(
        &self,
        writer: &mut Option<Tables>,
        cause: &DatabaseError,
        repairs: u32,
    ) -> Result<()> {
        let mut reader = lock(&self.reader);
        if lock(&self.status).repairs != repairs {
            return Ok(());
        }
        if !self.lock_for_writing() {
            return Err(cause.clone());
        }
        *reader = None;
        writer.take().into_iter().for_each(|tables| tables.close(&self.path));
        let problem = repair(&self.path, cause)?;
        let index = Tables::open(&self.path)?.map(|tables| tables.index()).transpose()?;
        self.catalog().set_index(index);
        let mut status = lock(&self.status);
        status.repairs += 1;
        status.problems.push(problem);
        Ok(())
    }
}

fn with_unsaved(row: Row, unsaved: &Unsaved, coords: IVec3, names: &Arc<BlockNames>) -> Row {
    row.then(&unsaved::combined(unsaved.parts(coords), Some(names)).row)
}

/// Writing.
impl Database {
    /// Whether [`Self::save`] has anything to do.
    pub fn needs_saving(&self) -> bool {
        let is_writer = lock(&self.lock_file).is_some();
        let catalog = self.catalog();
        // A read-only file is read as it is, of whatever version.
        let is_read_only = lock(&self.status).is_read_only && !catalog.has_edits();
        catalog.index().is_none() || is_writer && !catalog.is_saved() && !is_read_only
    }

    /// Writes all that was submitted, in one transaction. On a failure it stays in memory.
    pub fn save(&self) -> Result<()> {
        lock(&self.status).outage.iter_mut().for_each(|outage| outage.last_try = None);
        let outcome = self.open().and_then(|()| {
            let (mut writer, repairs) = (lock(&self.writer), lock(&self.status).repairs);
            if self.catalog().index().is_none() {
                // The file was closed meanwhile.
                drop(writer);
                return self.save();
            }
            let outcome = self.write(&mut writer).or_else(|cause| match cause {
                DatabaseError::Damaged | DatabaseError::Foreign => {
                    self.repair(&mut writer, &cause, repairs).and_then(|()| self.write(&mut writer))
                }
                _ => Err(cause),
            });
            outcome.inspect_err(|_| *writer = None)
        });
        if outcome == Err(DatabaseError::Moved) {
            self.reopen();
        }
        let is_needless = outcome == Err(DatabaseError::ReadOnly) && !self.catalog().has_edits();
        let mut guard = lock(&self.status);
        let status = &mut *guard;
        status.is_read_only = is_needless;
        match &outcome {
            Err(cause) if !is_needless => status.note_failure(cause),
            _ => {
                status.failure = None;
                // A file that can be written is no longer locked.
                status.revision.recoveries +=
                    u32::from(status.outage.take_if(|o| o.cause.is_temporary()).is_some());
            }
        }
        drop(guard);
        if is_needless { Ok(()) } else { outcome.inspect_err(|_| self.pack()) }
    }

    /// Like [`Self::save`], but it waits for a lock, and a failure is for the caller to report.
    pub fn save_patiently(&self) -> Result<()> {
        let started = Instant::now();
        let mut outcome = self.save();
        while outcome == Err(DatabaseError::Locked) && self.has_patience(started) {
            outcome = self.save();
        }
        let is_told = |cause: &DatabaseError| outcome.as_ref().err().is_none_or(|own| own == cause);
        lock(&self.status)
            .problems
            .retain(|p| !matches!(p, Problem::Failed(cause) if is_told(cause)));
        outcome
    }

    fn write(&self, writer: &mut Option<Tables>) -> Result<()> {
        if lock(&self.lock_file).is_none() || self.catalog().is_saved() {
            return Ok(());
        }
        let mut reader = lock(&self.reader);
        if writer.iter().chain(&*reader).any(|tables| tables.has_moved(&self.path)) {
            return Err(DatabaseError::Moved);
        }
        if writer.is_none() {
            *reader = None;
            *writer = Some(Tables::open_for_writing(&self.path)?);
        }
        drop(reader);
        let batch = self.catalog().begin_write();
        let Some((tables, mut batch)) = writer.as_ref().zip(batch) else {
            return Err(DatabaseError::Moved);
        };
        tables.begin(batch.version)?;
        let kept = write_rows(tables, &mut batch)?;
        tables.commit(&batch.manifest)?;
        self.catalog().end_write(&batch, kept);
        tables.checkpoint();
        Ok(())
    }

    /// Compresses what could not be written, so that a long outage takes little memory.
    fn pack(&self) {
        let _no_write_meanwhile = lock(&self.writer);
        let unpacked =
            Vec::from_iter(self.catalog().all_unsaved().flat_map(Unsaved::take_unpacked));
        for (coords, parts) in unpacked {
            let part = unsaved::packed(coords, &parts);
            self.catalog()
                .all_unsaved()
                .for_each(|u| u.replace(coords, &parts, Some(part.clone())));
        }
    }

    pub fn revision(&self) -> Revision {
        lock(&self.status).revision
    }

    pub fn add_problem(&self, problem: Problem) {
        lock(&self.status).problems.push(problem);
    }

    /// The problems since the last call.
    pub fn take_problems(&self) -> Vec<Problem> {
        std::mem::take(&mut lock(&self.status).problems)
    }
}

impl Status {
    fn note_failure(&mut self, cause: &DatabaseError) {
        if self.failure.replace(cause.clone()).as_ref() != Some(cause) {
            self.problems.push(Problem::Failed(cause.clone()));
        }
    }
}

/// Gives, for each layer, the records that have a row afterwards.
fn write_rows(tables: &Tables, Batch { manifest, layers, .. }: &mut Batch) -> Result<Vec<CellSet>> {
    let mut all_kept = Vec::new();
    for (rows, unsaved, before) in layers {
        if unsaved.is_clearing() {
            tables.clear(rows)?;
        }
        before.iter().for_each(|coords| manifest.totals.change(rows, coords, false));
        // Neighbours then share pages.
        let mut records = Vec::from_iter(unsaved.records());
        records.sort_unstable_by_key(|(coords, _)| coords.to_array());
        let mut kept = CellSet::default();
        for (coords, parts) in records {
            let context = unsaved::context_of(parts).expect("submitted parts have a context");
            let is_stored = before.contains(coords) && !unsaved.is_clearing();
            let old = is_stored.then(|| tables.find(rows, coords)?.ok_or(DatabaseError::Damaged));
            let old =
                old.transpose()?.map(|old| old.resolved(&context.names, &manifest.old_blocks));
            let update = unsaved::combined(parts, Some(&context.names));
            let Some(new) =
                unsaved::updated(coords, old.unwrap_or_default(), update, &context.scene)
            else {
                tables.delete(rows, coords)?;
                continue;
            };
            let bytes = row::encode(rows, coords, &new, &context.names);
            tables.write(rows, coords, &bytes, new.frozen.is_some())?;
            manifest.totals.change(rows, coords, true);
            kept.insert(coords);
        }
        all_kept.push(kept);
    }
    Ok(all_kept)
}
