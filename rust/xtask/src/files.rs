//! File operations that the standard library lacks.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// The files under `root`, relative to it, sorted, and through links. None if it does not exist.
pub fn list(root: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(root).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                files.push(entry.path().strip_prefix(root)?.to_owned());
            }
            Ok(_) => {}
            Err(error) if error.io_error().map(|e| e.kind()) == Some(ErrorKind::NotFound) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(files)
}

/// Copies the files that `wanted` accepts, given their relative paths.
pub fn copy_tree(from: &Path, to: &Path, wanted: impl Fn(&Path) -> bool) -> Result<()> {
    for file in list(from)?.iter().filter(|file| wanted(file)) {
        let (source, target) = (from.join(file), to.join(file));
        create_parent(&target)?;
        match fs::copy(&source, &target) {
            // An editor's temporary file may have gone since the listing.
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(error).with_context(|| format!("cannot copy {}", source.display()));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Makes `to` hold the same files as `from`. Equal files are left alone, as they may be in use.
#[cfg(any(test, not(unix)))]
pub fn mirror_tree(from: &Path, to: &Path) -> Result<()> {
    for stale in list(to)?.iter().filter(|file| !from.join(file).exists()) {
        fs::remove_file(to.join(stale))?;
    }
    copy_tree(from, to, |file| fs::read(from.join(file)).ok() != fs::read(to.join(file)).ok())
}

/// A relative path as Godot and zip files write it, on every system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    create_parent(path)?;
    fs::write(path, content).with_context(|| format!("cannot write {}", path.display()))
}

pub fn create_parent(path: &Path) -> Result<()> {
    let parent = path.parent().context("the path has no parent")?;
    fs::create_dir_all(parent).with_context(|| format!("cannot create {}", parent.display()))
}

pub fn remove_dir_if_present(dir: &Path) -> Result<()> {
    match fs::remove_dir_all(dir) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result.with_context(|| format!("cannot remove {}", dir.display())),
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

/// Keeps other processes from locking `path` until the returned file is dropped.
pub fn lock(path: &Path) -> Result<File> {
    create_parent(path)?;
    let file = File::create(path).with_context(|| format!("cannot create {}", path.display()))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            eprintln!("Waiting for another run, which holds {}", path.display());
            file.lock()?;
        }
        result => result?,
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mirroring_adds_updates_and_removes() {
        let dir = tempfile::tempdir().unwrap();
        for file in ["from/a/added", "from/changed", "to/changed", "to/stale"] {
            let path = dir.path().join(file);
            create_parent(&path).unwrap();
            fs::write(path, file).unwrap();
        }
        let to = dir.path().join("to");

        mirror_tree(&dir.path().join("from"), &to).unwrap();

        assert_eq!(list(&to).unwrap(), ["a/added", "changed"].map(Path::new));
        assert_eq!(fs::read(to.join("changed")).unwrap(), b"from/changed");
    }
}
