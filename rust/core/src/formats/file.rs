//! Writing a file all or nothing.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

const PREFIX: &str = ".voxel_arena-";
const SUFFIX: &str = ".tmp";
/// How long another program may keep a file from being renamed.
const RENAME_TIMEOUT: Duration = Duration::from_secs(1);

/// Called after each write to a save or a database. A browser keeps a file only if it is told to.
pub static ON_WRITTEN: OnceLock<fn()> = OnceLock::new();

pub(crate) fn note_written() {
    ON_WRITTEN.get().inspect(|on_written| on_written());
}

/// Whether Windows has refused a file because another program has it open.
pub(crate) fn is_sharing_violation(error: &io::Error) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
}

/// Windows renames no file that is open, and replaces none. Virus scanners and indexers open each
/// new file for a moment, so it waits for them.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let is_open = |error: &io::Error| {
        is_sharing_violation(error)
            || cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied
    };
    let started = Instant::now();
    loop {
        match fs::rename(from, to) {
            Err(error) if is_open(&error) && started.elapsed() < RENAME_TIMEOUT => {
                std::thread::sleep(Duration::from_millis(10));
            }
            Err(error) if is_open(&error) => {
                let cause = "it is open elsewhere, or may not be replaced";
                return Err(io::Error::new(io::ErrorKind::ResourceBusy, cause));
            }
            outcome => return outcome,
        }
    }
}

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
    rename(temporary.path(), &path)?;
    temporary.disable_cleanup(true);
    // Its lock would keep readers out on Windows.
    drop(temporary);
    note_written();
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
