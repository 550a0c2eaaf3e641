//! Writing a file all or nothing.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Leaves at `path` either what was there or all of `bytes`, whenever the process or the disk fails.
///
/// A process that is killed meanwhile can leave a hidden file ending in `.tmp` beside it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a link, it is the file that is replaced and not the link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
    }
    // A rename would replace it on Unix, and fail on Windows.
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let mut temporary =
        tempfile::Builder::new().suffix(".tmp").make_in(folder, |path| File::create_new(path))?;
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
