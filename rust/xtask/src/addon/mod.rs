//! The addon as a user gets it, in a zip or straight into a project.

mod notices;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::library::{PLATFORMS, Platform};
use crate::{files, workspace};

/// Names the addon's own files, one a line, so that an upgrade can tell them from the user's.
/// Godot shows and exports no file that starts with a dot.
pub const FILE_LIST: &str = ".files";

pub struct Addon {
    /// By their paths in the addon's folder.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Those whose library is at hand.
    pub platforms: Vec<&'static Platform>,
}

impl Addon {
    /// The checkout's addon, with its licence and those of the crates in its libraries.
    pub fn gather() -> Result<Self> {
        let mut addon = Self::read(&workspace::addon())?;
        let notices = notices::write(&addon.platforms)?;
        addon.files.insert("THIRD_PARTY_NOTICES.txt".into(), notices.into());
        addon.files.insert("LICENSE".into(), fs::read(workspace::root().join("LICENSE"))?);
        Ok(addon.with_file_list())
    }

    /// The files of `folder`, with a manifest that lists exactly the libraries among them.
    pub fn read(folder: &Path) -> Result<Self> {
        let is_at_hand = |platform: &&Platform| folder.join(platform.library()).is_file();
        let platforms = Vec::from_iter(PLATFORMS.iter().filter(is_at_hand));
        ensure!(!platforms.is_empty(), "the addon has no library yet; run `cargo xtask build`");
        let libraries = Vec::from_iter(platforms.iter().map(|platform| platform.library()));

        let mut files = BTreeMap::new();
        for name in files::list(folder)?.iter().map(|file| files::with_slashes(file)) {
            let is_hidden = name.split('/').any(|part| part.starts_with('.'));
            // Godot on Windows leaves copies of a loaded library there.
            let is_leftover = name.starts_with("bin/") && !libraries.contains(&name);
            if !is_hidden && !is_leftover {
                let content = fs::read(folder.join(&name));
                files.insert(name.clone(), content.with_context(|| format!("cannot read {name}"))?);
            }
        }
        let manifest = fs::read_to_string(folder.join(workspace::MANIFEST))?;
        files.insert(workspace::MANIFEST.into(), keep_libraries(&manifest, &libraries).into());
        Ok(Self { files, platforms })
    }

    pub fn with_file_list(mut self) -> Self {
        let list: String = self.files.keys().flat_map(|name| [name, "\n"]).collect();
        self.files.insert(FILE_LIST.into(), list.into());
        self
    }
}

fn keep_libraries(manifest: &str, libraries: &[String]) -> String {
    let mut in_libraries = false;
    let is_kept = |line: &&str| {
        if line.starts_with('[') {
            in_libraries = line.trim() == "[libraries]";
        }
        let path = line.split('"').nth(1).filter(|_| in_libraries);
        path.is_none_or(|path| libraries.iter().any(|library| library == path))
    };
    manifest.lines().filter(is_kept).flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// An addon with a Windows library and the given further files, each holding its own name.
    pub fn sample(names: &[&str]) -> Addon {
        let dir = tempfile::tempdir().unwrap();
        let manifest = fs::read(workspace::addon().join(workspace::MANIFEST)).unwrap();
        files::write(&dir.path().join(workspace::MANIFEST), manifest).unwrap();
        for name in names.iter().chain(&["bin/voxel_arena.windows.x86_64.dll"]) {
            files::write(&dir.path().join(name), name).unwrap();
        }
        Addon::read(dir.path()).unwrap().with_file_list()
    }

    #[test]
    fn the_manifest_keeps_all_but_the_absent_libraries() {
        let addon = sample(&[]);
        let manifest = str::from_utf8(&addon.files[workspace::MANIFEST]).unwrap();
        let libraries = Vec::from_iter(manifest.lines().filter(|line| line.contains("bin/")));
        assert_eq!(libraries, ["windows.x86_64 = \"bin/voxel_arena.windows.x86_64.dll\""]);
        for kept in ["entry_symbol = \"", "[libraries]", "[icons]", "VoxelWorld = \"icons/"] {
            assert!(manifest.contains(kept), "{kept}");
        }
    }

    #[test]
    fn leftovers_and_hidden_files_stay_behind() {
        let addon = sample(&["bin/~voxel_arena.windows.x86_64.dll", "a/.DS_Store", "a/b.gd"]);
        let listed = "a/b.gd\nbin/voxel_arena.windows.x86_64.dll\nvoxel_arena.gdextension\n";
        assert_eq!(addon.files[FILE_LIST], listed.as_bytes());
    }

    #[test]
    fn the_plugin_has_the_workspaces_version() {
        let plugin = fs::read_to_string(workspace::addon().join("plugin.cfg")).unwrap();
        assert!(plugin.contains(&format!("version=\"{}\"", workspace::VERSION)));
    }
}
