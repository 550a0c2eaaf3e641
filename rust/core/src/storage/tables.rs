//! The SQLite file. `docs/formats.md` specifies its tables.

use std::path::Path;
use std::time::Duration;

use glam::IVec3;
use rusqlite::ffi::SQLITE_READONLY_DBMOVED;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, OptionalExtension, params};
use rustc_hash::FxHashMap;

use crate::formats::{FormatError, layer};
use crate::grid::Edits;
use crate::voxel::CellSet;
use crate::voxel::limits::MAX_COORDINATE;

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"VXAD");
const VERSION: i32 = 1;
const SCHEMA: &str = "
    CREATE TABLE layers (name TEXT PRIMARY KEY NOT NULL, source TEXT NOT NULL);
    CREATE TABLE chunks (
        layer TEXT NOT NULL, x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER NOT NULL,
        edits BLOB NOT NULL, PRIMARY KEY (layer, x, y, z)
    );
    CREATE TABLE damaged_chunks (layer TEXT, x INTEGER, y INTEGER, z INTEGER, edits BLOB);";
/// Long enough for another program's brief use, and short enough not to hang an exit.
const BUSY_TIMEOUT: Duration = Duration::from_millis(250);

/// Why a database cannot be used. Each message can follow "Cannot use 'name': ".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum DatabaseError {
    #[error("it is locked by another program")]
    Locked,
    #[error("it is read-only")]
    ReadOnly,
    #[error("it was moved or deleted while in use")]
    Moved,
    #[error("the disk is full")]
    Full,
    #[error("it is not a Voxel Arena database")]
    Foreign,
    #[error("it has schema version {0}, from a newer Voxel Arena; update the addon")]
    Newer(i32),
    #[error("its folder does not exist")]
    NoFolder,
    #[error("it cannot be opened as a file")]
    CannotOpen,
    #[error("it is damaged")]
    Damaged,
    #[error("{0}")]
    Other(String),
}

impl From<rusqlite::Error> for DatabaseError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            _ if error
                .sqlite_error()
                .is_some_and(|e| e.extended_code.get() == SQLITE_READONLY_DBMOVED) =>
            {
                Self::Moved
            }
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked,
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => Self::ReadOnly,
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::NotADatabase) => Self::Foreign,
            Some(ErrorCode::CannotOpen) => Self::CannotOpen,
            Some(ErrorCode::DatabaseCorrupt) => Self::Damaged,
            _ => Self::Other(error.to_string()),
        }
    }
}

type Result<T, E = DatabaseError> = std::result::Result<T, E>;

/// An open file. Dropping it rolls back what is not committed.
pub(super) struct Tables(Connection);

impl Tables {
    /// Makes the tables if the file is new or empty, and writes to no other.
    pub fn open(path: &Path) -> Result<Self> {
        let flags = match std::fs::metadata(path) {
            Ok(file) if !file.is_file() => return Err(DatabaseError::CannotOpen),
            // SQLite would take it for empty, and overwrite it.
            Ok(file) if file.len() == 1 => return Err(DatabaseError::Foreign),
            Ok(file) if file.permissions().readonly() => OpenFlags::SQLITE_OPEN_READ_ONLY,
            _ if !path.parent().is_some_and(Path::is_dir) => return Err(DatabaseError::NoFolder),
            _ => OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE,
        };
        let tables = Self(Connection::open_with_flags(path, flags)?);
        tables.0.busy_timeout(BUSY_TIMEOUT)?;
        // A rollback journal leaves a single file. These make a commit outlast a power cut.
        tables.0.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; BEGIN")?;
        let number = |query| tables.0.query_row(query, [], |row| row.get::<_, i32>(0));
        match (number("PRAGMA application_id")?, number("PRAGMA user_version")?) {
            (APPLICATION_ID, VERSION) => {}
            (APPLICATION_ID, version) if version > VERSION => {
                return Err(DatabaseError::Newer(version));
            }
            (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => {
                tables.0.pragma_update(None, "application_id", APPLICATION_ID)?;
                tables.0.pragma_update(None, "user_version", VERSION)?;
                tables.0.execute_batch(SCHEMA)?;
            }
            _ => return Err(DatabaseError::Foreign),
        }
        tables.commit().map(|()| tables)
    }

    /// The coordinates of the rows, by layer.
    pub fn index(&self) -> Result<FxHashMap<String, CellSet>> {
        let mut index = FxHashMap::<String, CellSet>::default();
        let mut statement = self.0.prepare("SELECT layer, x, y, z FROM chunks")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            // A row whose key is damaged belongs to no chunk.
            if let Ok((name, x, y, z)) = <(String, i32, i32, i32)>::try_from(row)
                && [x, y, z].iter().all(|at| (-MAX_COORDINATE..MAX_COORDINATE).contains(at))
            {
                index.entry(name).or_default().insert(IVec3::new(x, y, z));
            }
        }
        Ok(index)
    }

    /// The edits of one record; the inner error is that of a damaged row.
    pub fn read(&self, name: &str, at: IVec3) -> Result<Option<Result<Edits, FormatError>>> {
        let query = "SELECT CAST(edits AS BLOB) FROM chunks WHERE (layer, x, y, z) = (?, ?, ?, ?)";
        let bytes: Option<Option<Vec<u8>>> = (self.0.prepare_cached(query)?)
            .query_row(params![name, at.x, at.y, at.z], |row| row.get(0))
            .optional()?;
        Ok(bytes.map(|bytes| {
            let edits = layer::decode(&bytes.unwrap_or_default())?;
            let is_in_place = edits.chunks().into_iter().eq([at]);
            is_in_place.then_some(edits).ok_or(FormatError::Damaged("it has no edits of its own"))
        }))
    }

    pub fn write(&self, name: &str, at: IVec3, edits: &[u8]) -> Result<()> {
        let query = "INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, ?, ?)";
        self.0.prepare_cached(query)?.execute(params![name, at.x, at.y, at.z, edits])?;
        Ok(())
    }

    /// Keeps a copy of a row that is about to be replaced unread.
    pub fn set_aside(&self, name: &str, at: IVec3) -> Result<()> {
        let query = "INSERT INTO damaged_chunks
            SELECT * FROM chunks WHERE (layer, x, y, z) = (?, ?, ?, ?)";
        self.0.execute(query, params![name, at.x, at.y, at.z])?;
        Ok(())
    }

    pub fn clear(&self, name: &str) -> Result<()> {
        self.0.execute("DELETE FROM chunks WHERE layer = ?", [name])?;
        Ok(())
    }

    /// The identity of the source that the layer's edits were last saved with.
    pub fn source(&self, name: &str) -> Result<Option<String>> {
        let query = "SELECT source FROM layers WHERE name = ?";
        Ok(self.0.query_row(query, [name], |row| row.get(0)).optional()?)
    }

    pub fn set_source(&self, name: &str, source: &str) -> Result<()> {
        self.0.execute("INSERT OR REPLACE INTO layers VALUES (?, ?)", [name, source])?;
        Ok(())
    }

    pub fn is_read_only(&self) -> bool {
        self.0.is_readonly(MAIN_DB).unwrap_or(true)
    }

    pub fn begin(&self) -> Result<()> {
        Ok(self.0.execute_batch("BEGIN IMMEDIATE")?)
    }

    pub fn commit(&self) -> Result<()> {
        Ok(self.0.execute_batch("COMMIT")?)
    }
}
