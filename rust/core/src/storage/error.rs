use std::io;
use std::path::PathBuf;

use rusqlite::ErrorCode;

use crate::formats::file::is_sharing_violation;
use crate::voxel::InputError;

pub(super) type Result<T, E = DatabaseError> = std::result::Result<T, E>;

/// Why a database cannot be used. Each message can follow "Cannot use 'name': ".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum DatabaseError {
    #[error("it is locked by another program")]
    Locked,
    #[error("another world is writing it; give each world a file of its own")]
    InUse,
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
    #[error("its folder cannot be made")]
    NoFolder,
    #[error("it cannot be opened as a file")]
    CannotOpen,
    #[error("it is damaged")]
    Damaged,
    #[error("{0}")]
    Other(String),
}

impl DatabaseError {
    /// Whether a read that failed so is worth waiting for. After any other the game goes on
    /// without the file's rows, and loads them if it can be read later.
    pub(super) fn is_temporary(&self) -> bool {
        matches!(self, Self::Locked | Self::Full | Self::Other(_))
    }
}

impl From<rusqlite::Error> for DatabaseError {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode as E;
        match error.sqlite_error_code() {
            Some(E::DatabaseBusy | E::DatabaseLocked) => Self::Locked,
            Some(E::ReadOnly | E::PermissionDenied) => Self::ReadOnly,
            Some(E::DiskFull) => Self::Full,
            Some(E::NotADatabase) => Self::Foreign,
            Some(E::CannotOpen) => Self::CannotOpen,
            // The queries are fixed, so a missing column or a wrong type means damage too.
            Some(E::DatabaseCorrupt | E::Unknown | E::ConstraintViolation | E::TooBig) | None => {
                Self::Damaged
            }
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<io::Error> for DatabaseError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            kind if kind == io::ErrorKind::ResourceBusy || is_sharing_violation(&error) => {
                Self::Locked
            }
            io::ErrorKind::StorageFull => Self::Full,
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => Self::ReadOnly,
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<DatabaseError> for InputError {
    fn from(error: DatabaseError) -> Self {
        Self::Database(error.to_string())
    }
}

/// What the user should hear of work that nobody waited for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// It comes once, until the cause changes or the database works again.
    Failed(DatabaseError),
    /// The file was damaged, and has been replaced by one with all that could be read.
    Repaired {
        /// Where the damaged file is kept.
        copy: PathBuf,
        /// How many rows could not be read, if that is known.
        lost: Option<u32>,
    },
    /// A layer has rows of version 1 that were made on another source.
    OtherSource(String),
    /// A piece of debris cannot be decoded, for this reason. Its row is left as it is.
    UnreadableDebris(String),
}
