//! Keeps a run's files apart from the user's and from other runs'.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use super::Godot;

/// The variables from which Godot derives `user://`, its settings and its temporary folder.
const FOLDER_VARIABLES: &[(&str, &str)] = if cfg!(windows) {
    &[("APPDATA", "data"), ("LOCALAPPDATA", "cache"), ("TEMP", "temp"), ("TMP", "temp")]
} else if cfg!(target_os = "macos") {
    &[("HOME", "home"), ("TMPDIR", "temp")]
} else {
    &[
        ("XDG_DATA_HOME", "data"),
        ("XDG_CONFIG_HOME", "config"),
        ("XDG_CACHE_HOME", "cache"),
        ("TMPDIR", "temp"),
    ]
};

/// A temporary folder that is removed on drop.
pub struct Sandbox {
    dir: TempDir,
}

impl Sandbox {
    pub fn new() -> Result<Self> {
        let dir = TempDir::with_prefix("voxel_arena-")?;
        for (_, folder) in FOLDER_VARIABLES {
            fs::create_dir_all(dir.path().join(folder))?;
        }
        Ok(Self { dir })
    }

    /// Runs `project` with default settings and a `user://` inside this sandbox.
    pub fn command(&self, godot: &Godot, project: &Path) -> Command {
        self.confine(godot.command(project))
    }

    /// The same for a command of any other kind, such as an exported game.
    pub fn confine(&self, mut command: Command) -> Command {
        for (variable, folder) in FOLDER_VARIABLES {
            command.env(variable, self.dir.path().join(folder));
        }
        command
    }

    /// Makes an empty folder whose name starts with `purpose`.
    pub fn new_dir(&self, purpose: &str) -> Result<PathBuf> {
        Ok(TempDir::with_prefix_in(format!("{purpose}-"), self.dir.path())?.keep())
    }
}
