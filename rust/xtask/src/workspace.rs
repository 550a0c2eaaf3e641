//! Where things are in the checkout.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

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

pub fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(root()).env("CARGO_TARGET_DIR", cargo_target_dir());
    cargo
}
