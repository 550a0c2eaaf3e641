//! Reading, writing and repairing one file. Any thread may do each.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use glam::IVec3;

use super::catalog::{Batch, Catalog};
use super::error::{DatabaseError, Result};
use super::layer_matching::Claim;
use super::lock_file::LockFile;
use super::repair::repair;
use super::status::{READ_RETRY_INTERVAL, Status};
use super::tables::{Index, Tables};
use super::unsaved::{self, Unsaved};
use crate::blocks::BlockNames;
use crate::formats::file;
use crate::formats::row::{self, Row};
use crate::lock;
use crate::voxel::CellSet;

/// The longest that a call waits for a file that is locked.
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

/// Locks are taken in this order: `writer`, `reader`, the file's users or a store, `lock_file`,
/// `catalog`, `status`. Only the first two are held while the disk works.
pub(super) struct Database {
    path: PathBuf,
    /// False without threads, where nothing can change while it waits.
    may_wait: bool,
    /// Whether the last write found the file read-only, and had no edits for it.
    is_read_only: AtomicBool,
    writer: Mutex<Option<Tables>>,
    reader: Mutex<Option<Tables>>,
    lock_file: Mutex<Option<LockFile>>,
    catalog: Mutex<Catalog>,
    status: Mutex<Status>,
}

impl Database {
    /// Touches no file yet.
    pub fn new(path: PathBuf, may_wait: bool) -> Self {
        let (is_read_only, writer, reader, lock_file, catalog, status) = Default::default();
        Self { path, may_wait, is_read_only, writer, reader, lock_file, catalog, status }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn catalog(&self) -> MutexGuard<'_, Catalog> {
        lock(&self.catalog)
    }

    pub fn status(&self) -> MutexGuard<'_, Status> {
        lock(&self.status)
    }

    /// Whether this process may write the file, which it then may until [`Self::close`].
    pub fn lock_for_writing(&self) -> bool {
        let mut lock_file = lock(&self.lock_file);
        if lock_file.is_none() {
            *lock_file = LockFile::take(&self.path);
        }
        lock_file.is_some()
    }

    /// Lets go of the file once no write is running, if `unused` then gives a guard that keeps new
    /// users out. So none of those sees a file that is half closed.
    pub fn close<G>(&self, unused: impl FnOnce() -> Option<G>) {
        let (mut writer, mut reader) = (lock(&self.writer), lock(&self.reader));
        if let Some(guard) = unused() {
            *lock(&self.lock_file) = None;
            self.catalog().set_index(None);
            self.status().reset();
            self.is_read_only.store(false, Relaxed);
            drop(guard);
            self.disconnect(&mut writer, &mut reader);
        }
    }

    /// Forgets what it has read, since another process may have written the file.
    pub fn reopen(&self) {
        let (mut writer, mut reader) = (lock(&self.writer), lock(&self.reader));
        self.catalog().set_index(None);
        self.status().request_reload();
        self.disconnect(&mut writer, &mut reader);
    }

    fn disconnect(&self, writer: &mut Option<Tables>, reader: &mut Option<Tables>) {
        *reader = None;
        writer.take().into_iter().for_each(|tables| tables.close(&self.path));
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
                self.status().end_outage();
            }
            Ok(())
        })
    }

    /// Like [`Self::open`], but a file that will not become readable by itself counts as empty.
    pub fn grant(&self, claim: &Arc<Claim>, names: &BlockNames) -> Result<()> {
        let opened = self.open();
        self.status().ignore_permanent_error(opened)?;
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
            let (tables, (stored, unsaved)) = (tables.ok_or(DatabaseError::Moved)?, look_up());
            let Some((rows, old_blocks)) = stored else { return Ok((Row::default(), unsaved)) };
            let row = tables.find(rows, coords)?;
            // Unless a write has just removed the row, another process has, or the file is damaged.
            if row.is_none() && matches!(look_up(), (Some(_), newer) if newer.is_empty()) {
                if lock(&self.lock_file).is_some() {
                    return Err(DatabaseError::Damaged);
                }
                let index = tables.index()?;
                self.catalog().set_index(Some(index));
            }
            Ok((row.map(|row| row.resolved(names, &old_blocks)).unwrap_or_default(), unsaved))
        };
        let (stored, unsaved) = look_up();
        let found = stored.map(|_| self.with_reader(read));
        let found = found.map(|found| self.status().ignore_permanent_error(found)).transpose()?;
        let (row, unsaved) = found.flatten().unwrap_or((Row::default(), unsaved));
        Ok(row.then(&unsaved::combined(unsaved.parts(coords), names).row))
    }

    /// Repairs the file if `work` finds damage, and keeps track of outages.
    fn with_reader<T>(&self, work: impl Fn(Option<&Tables>) -> Result<T>) -> Result<T> {
        self.may_wait.then(|| self.status().check_recent_read()).transpose()?;
        let attempt = || {
            let mut reader = lock(&self.reader);
            let tables = reader.take().map_or_else(|| Tables::open(&self.path), |t| Ok(Some(t)))?;
            work(tables.as_ref()).inspect(|_| *reader = tables)
        };
        let repairs = self.status().repairs();
        let outcome = attempt().or_else(|cause| {
            if !self.status().may_repair(&cause) {
                return Err(cause);
            }
            self.repair(&mut lock(&self.writer), cause, repairs).and_then(|()| attempt())
        });
        self.status().note_read(&outcome);
        outcome
    }

    /// Tries `read` again while it fails, until the outage has lasted for [`LOCK_TIMEOUT`].
    pub fn retry_until_timeout<T>(&self, mut read: impl FnMut() -> Result<T>) -> Result<T> {
        let started = Instant::now();
        loop {
            let outcome = read();
            let since = self.status().outage_start().map_or(started, |since| since.min(started));
            if outcome.is_ok() || !self.wait_to_retry(since) {
                return outcome;
            }
        }
    }

    /// False, at once, if there is no time left for another try.
    fn wait_to_retry(&self, since: Instant) -> bool {
        let has_time = self.may_wait && since.elapsed() + READ_RETRY_INTERVAL < LOCK_TIMEOUT;
        has_time.then(|| std::thread::sleep(READ_RETRY_INTERVAL / 4)).is_some()
    }

    /// Does nothing if another thread has repaired it since `repairs`.
    fn repair(
        &self,
        writer: &mut Option<Tables>,
        cause: DatabaseError,
        repairs: u32,
    ) -> Result<()> {
        let mut reader = lock(&self.reader);
        if self.status().repairs() != repairs {
            return Ok(());
        }
        if !self.lock_for_writing() {
            return Err(cause);
        }
        self.disconnect(writer, &mut reader);
        let outcome = repair(&self.path, &cause);
        self.status().note_repair(outcome)?;
        let index = Tables::open(&self.path)?.map(|tables| tables.index()).transpose()?;
        self.catalog().set_index(index);
        Ok(())
    }
}

/// Writing.
impl Database {
    /// Whether [`Self::save`] has anything to do.
    pub fn needs_saving(&self) -> bool {
        let is_writer = lock(&self.lock_file).is_some();
        let catalog = self.catalog();
        // A read-only file is read as it is, of whatever version.
        let is_read_only = self.is_read_only.load(Relaxed) && !catalog.has_edits();
        catalog.index().is_none() || is_writer && !catalog.is_saved() && !is_read_only
    }

    /// Writes all that was submitted, in one transaction. On a failure it stays in memory.
    pub fn save(&self) -> Result<()> {
        self.status().allow_read_now();
        self.open().inspect_err(|_| self.pack())?;
        let (mut writer, repairs) = (lock(&self.writer), self.status().repairs());
        if self.catalog().index().is_none() {
            // The file was closed meanwhile.
            drop(writer);
            return self.save();
        }
        let outcome = self.write(&mut writer).or_else(|cause| {
            if !self.status().may_repair(&cause) {
                return Err(cause);
            }
            self.repair(&mut writer, cause, repairs).and_then(|()| self.write(&mut writer))
        });
        writer.take_if(|_| outcome.is_err());
        drop(writer);
        if outcome == Err(DatabaseError::Moved) {
            self.reopen();
        }
        let is_needless = outcome == Err(DatabaseError::ReadOnly) && !self.catalog().has_edits();
        self.is_read_only.store(is_needless, Relaxed);
        let outcome = if is_needless { Ok(()) } else { outcome };
        self.status().note_write(&outcome);
        outcome.inspect_err(|_| self.pack())
    }

    /// Like [`Self::save`], but it waits for a lock, and a failure is for the caller to report.
    pub fn save_until_timeout(&self) -> Result<()> {
        let (started, mut outcome) = (Instant::now(), self.save());
        while outcome == Err(DatabaseError::Locked) && self.wait_to_retry(started) {
            outcome = self.save();
        }
        self.status().drop_failures(outcome.as_ref().err());
        outcome
    }

    fn write(&self, writer: &mut Option<Tables>) -> Result<()> {
        if lock(&self.lock_file).is_none() {
            return if self.catalog().has_edits() { Err(DatabaseError::InUse) } else { Ok(()) };
        }
        if self.catalog().is_saved() {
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
        file::note_written();
        Ok(())
    }

    /// Compresses what could not be written, so that a long outage takes little memory.
    fn pack(&self) {
        let _no_write_meanwhile = lock(&self.writer);
        let unpacked =
            Vec::from_iter(self.catalog().all_unsaved().flat_map(Unsaved::take_unpacked));
        for (coords, parts) in unpacked {
            let part = unsaved::packed(coords, &parts, &Arc::default());
            self.catalog()
                .all_unsaved()
                .for_each(|u| u.replace(coords, &parts, Some(part.clone())));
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
            let update = unsaved::combined(parts, &context.names);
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
