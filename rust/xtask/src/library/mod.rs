//! `cargo xtask build`: compiles the extension and puts it into the addon.

pub mod bindings;
pub mod facts;
mod platform;
pub mod portable;
pub mod toolchain;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use self::platform::{PLATFORMS, Platform};
use self::toolchain::Toolchain;
use crate::{files, flags, process, workspace};

pub const PACKAGE: &str = "voxel_arena";

pub fn run(flags: &flags::Build) -> Result<()> {
    match &flags.target {
        Some(triple) if flags.portable => build_shipped(|it| it.triples.contains(&&**triple)),
        Some(triple) => build_for(triple),
        None if flags.portable => build_portable(),
        None => build(),
    }
}

fn build() -> Result<()> {
    process::run(bindings::cargo("build")?.args(["--release", "--package", PACKAGE]))?;
    put_into_addon(&built_for_host(), Platform::host()?)
}

/// Builds a library that also loads on older systems than this one.
pub fn build_portable() -> Result<()> {
    let host = Platform::host()?;
    if !cfg!(target_os = "linux") {
        return build_for(host.triples[0]);
    }
    put_into_addon(&portable::build(host, &Toolchain::installed()?)?, host)
}

/// Builds the wanted ones among the libraries that are shipped, with compilers that it fetches.
pub fn build_shipped(is_wanted: impl Fn(&Platform) -> bool) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "libraries for other platforms are built only on Linux");
    let shipped = PLATFORMS.iter().filter(|platform| platform.is_shipped());
    let wanted = Vec::from_iter(shipped.clone().filter(|platform| is_wanted(platform)));
    let known = Vec::from_iter(shipped.flat_map(|platform| platform.triples).copied());
    ensure!(!wanted.is_empty(), "with --portable, the target must be one of {}", known.join(", "));
    let mut toolchain = Toolchain::fetch()?;
    if wanted.iter().any(|platform| platform.os == "web") {
        toolchain = toolchain.with_emscripten()?;
    }
    wanted.into_iter().try_for_each(|it| put_into_addon(&portable::build(it, &toolchain)?, it))
}

fn build_for(triple: &str) -> Result<()> {
    let platform = Platform::of_triple(triple)?;
    process::run(
        portable::for_shipping(&mut bindings::cargo("rustc")?)
            .args(["--target", triple, "--"])
            .args(portable::SPEED_AT_LINK),
    )?;
    let folder = workspace::cargo_target_dir().join(triple).join("release");
    put_into_addon(&folder.join(platform.cargo_name()), platform)
}

/// Builds the library or, with `no_build`, makes sure that an earlier build left one.
pub fn provide(no_build: bool) -> Result<()> {
    if !no_build {
        return build();
    }
    let installed = workspace::addon().join(Platform::host()?.library());
    ensure!(installed.exists(), "the addon has no library yet; run `cargo xtask build`");
    Ok(())
}

fn built_for_host() -> PathBuf {
    workspace::cargo_target_dir().join(format!("release/{DLL_PREFIX}{PACKAGE}{DLL_SUFFIX}"))
}

fn put_into_addon(built: &Path, platform: &Platform) -> Result<()> {
    let installed = workspace::addon().join(platform.library());
    let _lock = files::lock(&workspace::output_dir().join("library.lock"))?;
    let content = fs::read(built).with_context(|| format!("cannot read {}", built.display()))?;
    replace(&installed, &content).with_context(|| format!("cannot write {}", installed.display()))
}

/// Replaces by renaming, since writing into a library crashes any Godot that has it loaded.
pub fn replace(installed: &Path, content: &[u8]) -> Result<()> {
    if fs::read(installed).is_ok_and(|old| old == content) {
        // An untouched file spares the projects an import.
        return Ok(());
    }
    files::create_parent(installed)?;
    let incoming = installed.with_extension("new");
    fs::write(&incoming, content)?;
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
    fn replacing_leaves_an_open_library_as_it_was() {
        let dir = tempfile::tempdir().unwrap();
        let installed = dir.path().join("bin/library");
        replace(&installed, b"first").unwrap();
        let open = fs::File::open(&installed).unwrap();

        replace(&installed, b"second").unwrap();

        assert_eq!(io::read_to_string(open).unwrap(), "first");
        assert_eq!(fs::read_to_string(installed).unwrap(), "second");
    }
}
