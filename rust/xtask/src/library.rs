//! `cargo xtask build`: compiles the extension and puts it into the addon.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::{files, process, workspace};

const PACKAGE: &str = "voxel_arena";

pub fn build() -> Result<()> {
    process::run(workspace::cargo().args(["build", "--release", "--package", PACKAGE]))?;
    let built = workspace::cargo_target_dir()
        .join("release")
        .join(format!("{DLL_PREFIX}{PACKAGE}{DLL_SUFFIX}"));
    let installed = installed_path();
    let _lock = files::lock(&workspace::output_dir().join("library.lock"))?;
    replace(&installed, &built).with_context(|| format!("cannot write {}", installed.display()))
}

/// Builds the library or, with `no_build`, makes sure that an earlier build left one.
pub fn provide(no_build: bool) -> Result<()> {
    if !no_build {
        return build();
    }
    ensure!(installed_path().exists(), "the addon has no library yet; run `cargo xtask build`");
    Ok(())
}

fn installed_path() -> PathBuf {
    workspace::addon().join("bin").join(installed_name())
}

fn installed_name() -> String {
    let arch = if ARCH == "aarch64" { "arm64" } else { ARCH };
    format!("{DLL_PREFIX}{PACKAGE}.{OS}.{arch}{DLL_SUFFIX}")
}

/// Replaces by renaming, since writing into a library crashes any Godot that has it loaded.
fn replace(installed: &Path, built: &Path) -> Result<()> {
    if fs::read(installed).ok() == Some(fs::read(built)?) {
        // An untouched file spares the projects an import.
        return Ok(());
    }
    files::create_parent(installed)?;
    let incoming = installed.with_extension("new");
    fs::copy(built, &incoming)?;
    if fs::rename(&incoming, installed).is_err() {
        // Windows lets a loaded library be moved, but not replaced.
        fs::rename(installed, installed.with_extension("old"))?;
        fs::rename(&incoming, installed)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    #[test]
    fn the_manifest_lists_this_platforms_library() {
        let manifest = workspace::addon().join("voxel_arena.gdextension");
        let entry = format!("\"bin/{}\"", installed_name());
        assert!(fs::read_to_string(manifest).unwrap().contains(&entry));
    }

    #[test]
    fn replacing_leaves_an_open_library_as_it_was() {
        let dir = tempfile::tempdir().unwrap();
        let (built, installed) = (dir.path().join("built"), dir.path().join("bin/library"));
        fs::write(&built, "first").unwrap();
        replace(&installed, &built).unwrap();
        let open = fs::File::open(&installed).unwrap();

        fs::write(&built, "second").unwrap();
        replace(&installed, &built).unwrap();

        assert_eq!(io::read_to_string(open).unwrap(), "first");
        assert_eq!(fs::read_to_string(installed).unwrap(), "second");
    }
}
