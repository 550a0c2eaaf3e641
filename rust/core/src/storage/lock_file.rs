//! Keeps two running games from writing one database.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::tables::with_suffix;

/// The system unlocks it when a game is killed, so one that is left behind does no harm.
pub(super) struct LockFile(Option<(File, PathBuf)>);

impl LockFile {
    /// None if another process has it. Where no lock can be made, writing will tell the cause.
    pub fn take(database: &Path) -> Option<Self> {
        let path = with_suffix(database, "-lock");
        _ = path.parent().map(fs::create_dir_all);
        let Ok(file) = File::create(&path) else { return Some(Self(None)) };
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        (!is_taken).then(|| Self(Some((file, path))))
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        _ = self.0.as_ref().map(|(_, path)| fs::remove_file(path));
    }
}
