//! The Godot projects of the checkout: giving them the addon, importing them, and copying them.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::godot::{Godot, Sandbox, log};
use crate::{files, install, workspace};

const IMPORT_TIMEOUT: Duration = Duration::from_secs(300);

pub struct Project {
    dir: PathBuf,
}

/// A project that is ready to run, and that no other run imports while this value lives.
pub struct Imported<'a> {
    project: &'a Project,
    /// What Godot complained of. Most of the project may work all the same.
    pub problems: Vec<String>,
    _lock: File,
}

impl Project {
    pub fn tests() -> Self {
        let dir = workspace::root().join("tests");
        Self { dir }
    }

    pub fn demo() -> Self {
        let dir = workspace::root().join("godot_project");
        Self { dir }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn exists(&self) -> bool {
        self.dir.join("project.godot").exists()
    }

    /// Imports in place, so that new `.uid` and `.import` files land where git sees them.
    pub fn import(&self, godot: &Godot) -> Result<Imported<'_>> {
        // One lock for all projects, since they share the addon's files.
        let lock = files::lock(&workspace::output_dir().join("import.lock"))?;
        let addon = self.dir.join(workspace::ADDON);
        attach_addon(&addon).with_context(|| format!("cannot create {}", addon.display()))?;

        let stamp = self.dir.join(".godot/xtask_imported");
        let fingerprint = self.fingerprint(godot)?;
        let mut problems = Vec::new();
        if !fs::read_to_string(&stamp).is_ok_and(|last| last == fingerprint) {
            problems = self.run_importer(godot)?;
            if problems.is_empty() {
                fs::write(stamp, fingerprint)?;
            }
            if !addon.is_symlink() {
                return_sidecars(&addon)?;
            }
        }
        Ok(Imported { project: self, problems, _lock: lock })
    }

    fn run_importer(&self, godot: &Godot) -> Result<Vec<String>> {
        eprintln!("Importing {}", self.dir.display());
        install::announce_extension(&self.dir)?;
        let sandbox = Sandbox::new()?;
        let mut command = sandbox.command(godot, &self.dir);
        command.args(["--headless", "--import"]);
        log::problems_of_run(command, IMPORT_TIMEOUT, false)
    }

    /// Changes whenever an import could have something to do.
    fn fingerprint(&self, godot: &Godot) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        godot.version().hash(&mut hasher);
        for file in files::list(&self.dir)? {
            if file.starts_with(".godot") || files::has_extension(&file, "uid") {
                continue;
            }
            file.hash(&mut hasher);
            let path = self.dir.join(&file);
            if files::has_extension(&file, "gd") {
                // An import takes seconds, and learns nothing from the body of a script.
                let source = fs::read_to_string(path).unwrap_or_default();
                script_header(&source).hash(&mut hasher);
            } else if let Ok(metadata) = fs::metadata(path) {
                (metadata.len(), metadata.modified()?).hash(&mut hasher);
            }
        }
        Ok(format!("{:016x}", hasher.finish()))
    }
}

impl Imported<'_> {
    /// Copies the project, addon included, so that neither a test that writes to `res://` nor
    /// a later edit or build reaches another run.
    pub fn copy_into(self, sandbox: &Sandbox) -> Result<PathBuf> {
        let copy = sandbox.new_dir("project")?;
        files::copy_tree(&self.project.dir, &copy, |_| true)?;
        Ok(copy)
    }
}

/// The lines that Godot's cache of global classes depends on.
fn script_header(source: &str) -> Vec<&str> {
    const KEYWORDS: [&str; 4] = ["@abstract", "@tool", "class_name ", "extends "];
    let is_header = |line: &&str| KEYWORDS.iter().any(|keyword| line.contains(keyword));
    source.lines().filter(is_header).collect()
}

#[cfg(unix)]
fn attach_addon(link: &Path) -> Result<()> {
    let target = Path::new("../..").join(workspace::ADDON);
    if !fs::read_link(link).is_ok_and(|found| found == target) {
        files::remove_dir_if_present(link)?;
        files::create_parent(link)?;
        std::os::unix::fs::symlink(target, link)?;
    }
    Ok(())
}

/// Links need special rights on Windows, so there the project gets a copy.
#[cfg(not(unix))]
fn attach_addon(copy: &Path) -> Result<()> {
    files::mirror_tree(&workspace::addon(), copy)
}

/// Brings the files that Godot made in a copy of the addon back to the original.
fn return_sidecars(copy: &Path) -> Result<()> {
    let original = workspace::addon();
    files::copy_tree(copy, &original, |file| {
        let is_sidecar = files::has_extension(file, "uid") || files::has_extension(file, "import");
        is_sidecar && !original.join(file).exists()
    })
}
