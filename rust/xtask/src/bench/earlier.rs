//! The addon as it was at an earlier commit.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{process, workspace};

/// Builds `commit` in a clone of its own, and returns the folder of its addon.
pub fn build_addon(commit: &str) -> Result<PathBuf> {
    let (root, clone) = (workspace::root(), workspace::output_dir().join("against"));
    let git = |folder: &PathBuf, arguments: &[&str]| {
        process::read(Command::new("git").arg("-C").arg(folder).args(arguments))
    };
    let id = git(&root, &["rev-parse", "--verify", &format!("{commit}^{{commit}}")])?;
    std::fs::create_dir_all(&clone)?;
    git(&clone, &["init"])?;
    git(&clone, &["fetch", &root.to_string_lossy(), id.trim()])?;
    git(&clone, &["checkout", "--force", "--detach", id.trim()])?;
    let mut cargo = workspace::cargo();
    cargo.current_dir(&clone).env("CARGO_TARGET_DIR", clone.join("target"));
    process::run(cargo.args(["xtask", "build"]))?;
    Ok(clone.join(workspace::ADDON))
}
