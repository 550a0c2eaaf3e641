//! Writing a file all or nothing.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

const PREFIX: &str = ".voxel_arena-";
const SUFFIX: &str = ".tmp";

/// Leaves at `path` either what was there or all of `bytes`, whenever the process or the disk fails.
///
/// It makes the folder, and removes the temporary files that a killed process has left there.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a link, it is the file that is replaced and not the link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    remove_leftovers(folder);
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
    }
    // A rename would replace it on Unix, and fail on Windows.
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let mut temporary = tempfile::Builder::new()
        .prefix(PREFIX)
        .suffix(SUFFIX)
        .make_in(folder, |path| File::create_new(path))?;
    // The lock tells other saves that it is no leftover.
    _ = temporary.as_file().try_lock();
    if let Some(old) = old {
        // Memory cards and network shares can refuse this, which is no reason not to save.
        _ = temporary.as_file().set_permissions(old.permissions());
    }
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&path)?;
    // The rename is in the folder. Not every system can sync one, and the file is whole either way.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_ours = entry
            .file_name()
            .to_str()
            .is_some_and(|n| n.starts_with(PREFIX) && n.ends_with(SUFFIX));
        if is_ours && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            _ = fs::remove_file(entry.path());
        }
    }
}
