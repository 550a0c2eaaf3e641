//! Where things are in the checkout.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

/// The addon's folder, both in the checkout and in a project that uses it.
pub const ADDON: &str = "addons/voxel_arena";

/// The file in that folder that makes Godot load the library.
pub const MANIFEST: &str = "voxel_arena.gdextension";

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn root() -> PathBuf {
    // The value at run time stays right when several checkouts share a target folder.
    let xtask = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let root = Path::new(&xtask).ancestors().nth(2);
    root.expect("xtask is in rust/xtask").to_owned()
}

pub fn addon() -> PathBuf {
    root().join(ADDON)
}

/// Where xtask keeps its own output. Unlike Cargo's, it is the same for every run in a checkout.
pub fn output_dir() -> PathBuf {
    root().join("target")
}

pub fn cargo_target_dir() -> PathBuf {
    env::var_os("CARGO_TARGET_DIR")
        .and_then(|dir| std::path::absolute(dir).ok())
        .unwrap_or_else(output_dir)
}

/// For what is fetched once for all checkouts.
pub fn cache_dir() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this user has no cache folder")?.join("voxel_arena"))
}

/// Runs a program in the checkout.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root()).env("CARGO_TARGET_DIR", cargo_target_dir());
    command
}

pub fn cargo() -> Command {
    command(env::var_os("CARGO").unwrap_or("cargo".into()))
}
