//! The SQLite file. `docs/formats.md` specifies its tables.

use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};
use std::time::Duration;

use glam::IVec3;
use rusqlite::{Connection, OpenFlags, OptionalExtension, params};
use rustc_hash::FxHashMap;

use super::error::{DatabaseError, Result};
use crate::formats::file::is_sharing_violation;
use crate::formats::manifest::{LayerEntry, Manifest, Totals};
use crate::formats::row::{self, StoredRow};
use crate::voxel::CellSet;

/// Raise the manifest's version with it, or earlier releases take the new number for damage.
pub(super) const VERSION: i32 = 2;
/// SQLite's default, which every release has used.
pub(super) const PAGE_BYTES: usize = 4096;
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"VXAD");
/// The one table of version 1 that is still in use.
const CHUNKS: &str = "CREATE TABLE chunks (
    layer TEXT NOT NULL, x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER NOT NULL,
    edits BLOB NOT NULL, PRIMARY KEY (layer, x, y, z))";
const UPGRADE: &str = "
    DROP TABLE IF EXISTS layers;
    ALTER TABLE chunks ADD is_frozen INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX unfrozen ON chunks (layer, x, y, z) WHERE is_frozen = 0;
    CREATE TABLE manifest (data BLOB NOT NULL);
    CREATE TABLE manifest_copy (data BLOB NOT NULL);";
const OLD_LAYERS: &str = "SELECT name, source FROM layers";
const MANIFEST_TABLES: [&str; 2] = ["manifest", "manifest_copy"];
/// Short, since the main thread may be the one that waits. Callers try again.
const BUSY_TIMEOUT: Duration = Duration::from_millis(20);

/// A browser has no readers on other threads, and stores each file of a database by itself.
const JOURNAL_MODE: &str = if cfg!(target_family = "wasm") { "DELETE" } else { "WAL" };
/// Windows' usual limit of 260, less room for the suffixes of SQLite's other files.
const SHORT_PATH_BYTES: usize = 240;

/// The coordinates of some rows, by their column `layer`.
pub(super) type Keys = FxHashMap<String, CellSet>;

/// All that is known of a file without reading its rows, so that untouched chunks need no query.
#[derive(Default)]
pub(super) struct Index {
    /// 0 if the file is missing or empty.
    pub version: i32,
    pub manifest: Manifest,
    pub rows: Keys,
    /// The rows that had no frozen cells when the file was opened.
    pub unfrozen: Keys,
}

/// The path of one of the files that belong to a database.
pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// Changes when another file takes the path. Windows lets nobody replace an open file.
fn file_id(path: &Path) -> Option<u64> {
    let file = fs::metadata(path).ok();
    #[cfg(unix)]
    return file.map(|file| std::os::unix::fs::MetadataExt::ino(&file));
    #[cfg(not(unix))]
    file.map(|_| 0)
}

fn open_connection(path: &Path, flags: OpenFlags) -> Result<Connection> {
    let opened = match path.parent().zip(path.file_name()) {
        // Windows takes a long path only in the form that this gives, and SQLite does not make it.
        Some((folder, name)) if cfg!(windows) && path.as_os_str().len() > SHORT_PATH_BYTES => {
            let path = fs::canonicalize(folder)?.join(name);
            Connection::open_with_flags_and_vfs(path, flags, "win32-longpath")
        }
        _ => Connection::open_with_flags(path, flags),
    };
    // SQLite gives no cause, but a backup's hold on the file passes.
    let is_held = || fs::File::open(path).is_err_and(|error| is_sharing_violation(&error));
    opened.map_err(|error| match error.into() {
        DatabaseError::CannotOpen if is_held() => DatabaseError::Locked,
        error => error,
    })
}

/// An open file. Dropping it rolls back what is not committed.
pub(super) struct Tables {
    connection: Connection,
    file_id: Option<u64>,
}

impl Tables {
    /// None if there is no file. It changes nothing.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let flags = match fs::metadata(path) {
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(None),
            Err(_) => return Err(DatabaseError::CannotOpen),
            Ok(file) if !file.is_file() => return Err(DatabaseError::CannotOpen),
            // SQLite would take it for empty, and overwrite it.
            Ok(file) if file.len() == 1 => return Err(DatabaseError::Foreign),
            Ok(file) if file.permissions().readonly() => OpenFlags::SQLITE_OPEN_READ_ONLY,
            Ok(_) => OpenFlags::SQLITE_OPEN_READ_WRITE,
        };
        Self::connect(path, flags).map(Some)
    }

    /// Makes the file if need be, and starts its write-ahead log, under which no reader waits for
    /// a write. No other connection may be reading.
    pub fn open_for_writing(path: &Path) -> Result<Self> {
        if fs::metadata(path).is_ok_and(|file| file.permissions().readonly()) {
            return Err(DatabaseError::ReadOnly);
        }
        path.parent().map(fs::create_dir_all).transpose().map_err(|_| DatabaseError::NoFolder)?;
        let tables = Self::connect(path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI)?;
        tables.version()?;
        tables.set_journal_mode(JOURNAL_MODE)?;
        // The first two make a commit outlast a power cut. The third leaves no old row for a repair
        // to find.
        tables
            .run("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON")?;
        Ok(tables)
    }

    fn connect(path: &Path, flags: OpenFlags) -> Result<Self> {
        let connection = open_connection(path, flags)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.execute_batch("PRAGMA cell_size_check = ON")?;
        Ok(Self { connection, file_id: file_id(path) })
    }

    fn run(&self, sql: &str) -> Result<()> {
        Ok(self.connection.execute_batch(sql)?)
    }

    /// It changes only the header. Readers wait for it, so it does not wait for the disk.
    fn set_journal_mode(&self, mode: &str) -> Result<()> {
        self.run("PRAGMA synchronous = OFF")?;
        Ok(self.connection.pragma_update_and_check(None, "journal_mode", mode, |_| Ok(()))?)
    }

    /// Leaves a single file, which can be read from a read-only folder too.
    pub fn close(self, path: &Path) {
        if !self.has_moved(path) && self.checkpoint() {
            _ = self.set_journal_mode("DELETE");
        }
    }

    pub fn has_moved(&self, path: &Path) -> bool {
        file_id(path) != self.file_id
    }

    /// Refuses a file that is not ours.
    fn version(&self) -> Result<i32> {
        let number = |query| self.connection.query_row(query, [], |row| row.get::<_, i32>(0));
        match (number("PRAGMA application_id")?, number("PRAGMA user_version")?) {
            // The header has no checksum.
            (APPLICATION_ID, version) if version > VERSION => match self.version_of_tables() {
                Some(own) if (own ^ version).count_ones() == 1 => Err(DatabaseError::Damaged),
                _ => Err(DatabaseError::Newer(version)),
            },
            (APPLICATION_ID, version) if version > 0 => Ok(version),
            (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => Ok(0),
            _ => Err(DatabaseError::Foreign),
        }
    }

    /// None unless they are of a version that we know.
    fn version_of_tables(&self) -> Option<i32> {
        match self.manifest("manifest") {
            Ok(bytes) => Manifest::decode(&bytes).is_ok().then_some(VERSION),
            Err(_) => self.connection.prepare(OLD_LAYERS).is_ok().then_some(1),
        }
    }

    fn manifest(&self, table: &str) -> rusqlite::Result<Vec<u8>> {
        self.connection.query_row(&format!("SELECT data FROM {table}"), [], |row| row.get(0))
    }

    pub fn index(&self) -> Result<Index> {
        let _one_state = self.connection.unchecked_transaction()?;
        let version = self.version()?;
        if version == 0 {
            return Ok(Index::default());
        }
        let (rows, totals) = self.keys("")?;
        if version == 1 {
            let manifest = Manifest { totals, layers: self.old_layers()?, ..Manifest::default() };
            return Ok(Index { version, manifest, unfrozen: rows.clone(), rows });
        }
        let [manifest, copy] = MANIFEST_TABLES.map(|table| self.manifest(table));
        let bytes = manifest?;
        let manifest = Manifest::decode(&bytes).ok().filter(|manifest| manifest.totals == totals);
        let manifest = manifest.filter(|_| copy == Ok(bytes)).ok_or(DatabaseError::Damaged)?;
        Ok(Index { version, manifest, rows, unfrozen: self.keys("WHERE is_frozen = 0")?.0 })
    }

    fn keys(&self, filter: &str) -> Result<(Keys, Totals)> {
        let (mut keys, mut totals) = (Keys::default(), Totals::default());
        let mut query =
            self.connection.prepare(&format!("SELECT layer, x, y, z FROM chunks {filter}"))?;
        for key in query.query_map([], |row| <(String, i32, i32, i32)>::try_from(row))? {
            let (layer, x, y, z) = key?;
            totals.change(&layer, IVec3::new(x, y, z), true);
            // A damaged page can lead a scan in circles.
            if !keys.entry(layer).or_default().insert(IVec3::new(x, y, z)) {
                return Err(DatabaseError::Damaged);
            }
        }
        Ok((keys, totals))
    }

    /// Version 1 has no totals, so SQLite's own check must tell of missing rows.
    fn old_layers(&self) -> Result<Vec<LayerEntry>> {
        let check = self.connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0));
        if check != Ok("ok".to_owned()) {
            return Err(check.err().map_or(DatabaseError::Damaged, DatabaseError::from));
        }
        let mut query = self.connection.prepare(OLD_LAYERS)?;
        let layers = query.query_map([], |row| Ok(old_layer(row.get(0)?, row.get(1)?)))?;
        Ok(layers.collect::<Result<_, _>>()?)
    }

    pub fn find(&self, layer: &str, at: IVec3) -> Result<Option<StoredRow>> {
        let query = "SELECT edits FROM chunks WHERE (layer, x, y, z) = (?, ?, ?, ?)";
        let bytes: Option<Vec<u8>> = (self.connection.prepare_cached(query)?)
            .query_row(params![layer, at.x, at.y, at.z], |row| row.get(0))
            .optional()?;
        bytes
            .map(|bytes| row::decode(layer, at, &bytes).map_err(|_| DatabaseError::Damaged))
            .transpose()
    }

    /// Begins a transaction, and within it brings the tables from `version` to the present one.
    pub fn begin(&self, version: i32) -> Result<()> {
        self.run("BEGIN IMMEDIATE")?;
        if self.version()? != version {
            return Err(DatabaseError::Moved);
        }
        if version == 0 {
            self.connection.pragma_update(None, "application_id", APPLICATION_ID)?;
            self.run(CHUNKS)?;
        }
        if version < VERSION {
            self.run(UPGRADE)?;
            self.connection.pragma_update(None, "user_version", VERSION)?;
        }
        Ok(())
    }

    pub fn write(&self, layer: &str, at: IVec3, bytes: &[u8], is_frozen: bool) -> Result<()> {
        let query = "INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, ?, ?, ?)";
        let values = params![layer, at.x, at.y, at.z, bytes, is_frozen];
        Ok(self.connection.prepare_cached(query)?.execute(values).map(drop)?)
    }

    pub fn delete(&self, layer: &str, at: IVec3) -> Result<()> {
        let query = "DELETE FROM chunks WHERE (layer, x, y, z) = (?, ?, ?, ?)";
        let values = params![layer, at.x, at.y, at.z];
        Ok(self.connection.prepare_cached(query)?.execute(values).map(drop)?)
    }

    pub fn clear(&self, layer: &str) -> Result<()> {
        Ok(self.connection.execute("DELETE FROM chunks WHERE layer = ?", [layer]).map(drop)?)
    }

    pub fn commit(&self, manifest: &Manifest) -> Result<()> {
        let bytes = manifest.encode();
        for table in MANIFEST_TABLES {
            let query = format!("REPLACE INTO {table} (rowid, data) VALUES (1, ?)");
            self.connection.prepare_cached(&query)?.execute([&bytes])?;
        }
        self.run("COMMIT")
    }

    /// Moves the log into the file, so that a copy of that alone is whole. Says whether it could.
    pub fn checkpoint(&self) -> bool {
        let is_busy = |row: &rusqlite::Row<'_>| row.get(0);
        self.connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], is_busy) == Ok(false)
    }
}

/// A layer of version 1, which went by its name.
pub(super) fn old_layer(name: String, old_source: String) -> LayerEntry {
    LayerEntry { key: name.clone(), rows: name.clone(), name, old_source }
}
