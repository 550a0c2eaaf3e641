//! `cargo xtask install`: copies the addon into a user's project.

use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};

use crate::addon::{Addon, FILE_LIST};
use crate::{files, flags, library, workspace};

/// The `config_version` of Godot 4's projects.
const OLDEST_PROJECT_FORMAT: u32 = 5;

pub fn run(flags: &flags::Install) -> Result<()> {
    let project = match flags.project.parent() {
        Some(folder) if flags.project.ends_with("project.godot") => folder,
        _ => &flags.project,
    };
    // Before the build, which takes minutes.
    check_project(project)?;
    library::provide(flags.no_build)?;
    for name in copy_into(project, &Addon::gather()?)? {
        println!("Removed the older copy's {name}");
    }
    println!(
        "Installed Voxel Arena {} in {}\n\
         If the project is open, reload it. To paint, enable the plugin in Project > Project \
         Settings > Plugins.",
        workspace::VERSION,
        project.join(workspace::ADDON).display()
    );
    Ok(())
}

fn check_project(project: &Path) -> Result<()> {
    let (shown, settings) = (project.display(), project.join("project.godot"));
    ensure!(settings.is_file(), "{shown} is no Godot project: it has no project.godot");
    let settings = fs::read(&settings).with_context(|| format!("cannot read {shown}"))?;
    let format = String::from_utf8_lossy(&settings)
        .lines()
        .find_map(|line| line.strip_prefix("config_version=")?.trim().parse::<u32>().ok());
    ensure!(
        format.is_none_or(|format| format >= OLDEST_PROJECT_FORMAT),
        "{shown} is a Godot 3 project, but the addon needs Godot 4.4 or later"
    );
    let folder = fs::canonicalize(project.join(workspace::ADDON)).ok();
    ensure!(
        folder != Some(fs::canonicalize(workspace::addon())?),
        "{shown} uses this checkout's addon itself; `cargo xtask build` updates that"
    );
    Ok(())
}

/// Returns the files of an older copy that it removed.
pub fn copy_into(project: &Path, addon: &Addon) -> Result<Vec<String>> {
    let folder = project.join(workspace::ADDON);
    let older = fs::read_to_string(folder.join(FILE_LIST)).unwrap_or_default();
    let mut removed = Vec::new();
    for name in older.lines().filter(|name| !addon.files.contains_key(*name)) {
        let is_inside = Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
        if is_inside && folder.join(name).is_file() {
            remove(&folder, name).with_context(|| format!("cannot remove {name}"))?;
            removed.push(name.to_owned());
        }
    }
    for (name, content) in &addon.files {
        let path = folder.join(name);
        let written = if name.starts_with("bin/") {
            library::replace(&path, content)
        } else if fs::read(&path).is_ok_and(|old| old == *content) {
            continue;
        } else {
            files::write(&path, content)
        };
        written.with_context(|| format!("cannot install {name}"))?;
    }
    announce_extension(project)?;
    Ok(removed)
}

/// Removes a file, what Godot made beside it, and the folders that this leaves empty.
fn remove(folder: &Path, name: &str) -> Result<()> {
    for suffix in ["", ".uid", ".import"] {
        let path = folder.join(format!("{name}{suffix}"));
        if path.is_file() {
            fs::remove_file(path)?;
        }
    }
    for parent in Path::new(name).ancestors().skip(1) {
        // This fails on a folder that still holds something.
        let _ = fs::remove_dir(folder.join(parent));
    }
    Ok(())
}

/// Adds the addon to the extensions that Godot loads at its start. Only the editor discovers one by
/// itself, so without this a game could not use the addon until the editor had run.
pub fn announce_extension(project: &Path) -> Result<()> {
    let path = project.join(".godot/extension_list.cfg");
    let ours = format!("res://{}/{}", workspace::ADDON, workspace::MANIFEST);
    let list = fs::read_to_string(&path).unwrap_or_default();
    if list.lines().any(|line| line == ours) {
        return Ok(());
    }
    let lines = list.lines().chain([ours.as_str()]);
    files::write(&path, String::from_iter(lines.flat_map(|line| [line, "\n"])))
}

#[cfg(test)]
mod tests;
