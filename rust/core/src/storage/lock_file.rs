//! Keeps two running games from writing one database.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::tables::with_suffix;

/// The system unlocks it when a game is killed, so one that is left behind does no harm.
pub(super) struct LockFile(Option<(File, PathBuf)>);

impl LockFile {
    /// None if another process has it. Where no lock can be made, writing will tell the cause.
    pub fn take(database: &Path) -> Option<Self> {
        let path = path_of(database);
        _ = path.parent().map(fs::create_dir_all);
        // Windows may refuse to truncate a file that is locked.
        let opened = File::options().write(true).create(true).truncate(false).open(&path);
        let Ok(file) = opened else { return Some(Self(None)) };
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        (!is_taken).then(|| Self(Some((file, path))))
    }
}

fn path_of(database: &Path) -> PathBuf {
    with_suffix(database, "-lock")
}

/// Whether two paths name one database: through a link, say, or where the system ignores case. One
/// that is not written yet is known by its lock.
pub(super) fn is_same_database(a: &Path, b: &Path) -> bool {
    let is_same = |a: &Path, b: &Path| {
        fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
    };
    a == b || is_same(a, b) || is_same(&path_of(a), &path_of(b))
}

impl Drop for LockFile {
    fn drop(&mut self) {
        _ = self.0.as_ref().map(|(_, path)| fs::remove_file(path));
    }
}
