//! Finding, fetching and running the engine.

mod debian;
pub mod display;
pub mod log;
mod official;
mod sandbox;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub use self::sandbox::Sandbox;
use crate::library::Platform;
use crate::{files, process, workspace};

const OLDEST_SUPPORTED: (u32, u32) = (4, 4);
const NAMES_ON_PATH: [&str; 3] = ["godot", "godot4", "Godot"];

/// An editor build of Godot that is new enough for the addon.
pub struct Godot {
    program: PathBuf,
    version: String,
}

impl Godot {
    /// Takes Godot from `GODOT`, else from the PATH, else from a cache that it fills if need be.
    pub fn find_or_fetch() -> Result<Self> {
        let godot = if let Some(name) = env::var_os("GODOT").filter(|name| !name.is_empty()) {
            which::which(&name)
                .map_err(anyhow::Error::from)
                .and_then(Self::probe)
                .with_context(|| format!("cannot use GODOT={}", name.display()))?
        } else if let Some(godot) = Self::on_path() {
            godot
        } else {
            let fetched = fetch().context("cannot fetch Godot; set GODOT to one of your own")?;
            Self::probe(fetched)?
        };
        eprintln!("Using Godot {} ({})", godot.version, godot.program.display());
        Ok(godot)
    }

    pub fn version(&self) -> &str {
        &self.version
    }

    /// Runs `project` with the user's own settings and `user://`; compare [`Sandbox::command`].
    pub fn command(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.env("GODOT_SILENCE_ROOT_WARNING", "1").arg("--path").arg(project);
        command
    }

    /// The Linux release template of this version: from `GODOT_TEMPLATE`, else one that was
    /// fetched with this Godot, else one that the user installed.
    pub fn release_template(&self) -> Option<PathBuf> {
        if let Some(path) = env::var_os("GODOT_TEMPLATE").filter(|path| !path.is_empty()) {
            return std::path::absolute(path).ok();
        }
        let installed = dirs::data_dir().map(|data| {
            let folder = data.join("godot/export_templates").join(release_name(&self.version));
            folder.join(format!("linux_release.{}", Platform::host_arch()))
        });
        [Some(debian::release_template(&self.program)), installed]
            .into_iter()
            .flatten()
            .find(|path| path.is_file())
    }

    fn on_path() -> Option<Self> {
        NAMES_ON_PATH
            .into_iter()
            .flat_map(|name| which::which_all(name).into_iter().flatten())
            .find_map(|program| {
                Self::probe(program)
                    .inspect_err(|error| eprintln!("Skipping a Godot on the PATH: {error:#}"))
                    .ok()
            })
    }

    fn probe(program: PathBuf) -> Result<Self> {
        let output = process::read(Command::new(&program).arg("--version"))?;
        let version = supported_version(&output).with_context(|| program.display().to_string())?;
        let version = version.to_owned();
        Ok(Self { program, version })
    }
}

/// Picks the version out of what `--version` printed, which wrappers may have added to.
fn supported_version(output: &str) -> Result<&str> {
    let (version, number) = output
        .lines()
        .find_map(|line| {
            let mut parts = line.split('.').map(str::parse::<u32>);
            Some((line.trim(), (parts.next()?.ok()?, parts.next()?.ok()?)))
        })
        .context("it prints no Godot version")?;
    let (major, minor) = OLDEST_SUPPORTED;
    ensure!(number >= OLDEST_SUPPORTED, "version {version} is older than {major}.{minor}");
    Ok(version)
}

/// The numbers of a version and the word after them, as in `4.6.3.stable`.
fn release_name(version: &str) -> String {
    let numbers = version.split('.').take_while(|part| part.parse::<u32>().is_ok()).count();
    Vec::from_iter(version.split('.').take(numbers + 1)).join(".")
}

fn fetch() -> Result<PathBuf> {
    let cache = workspace::cache_dir()?;
    let _lock = files::lock(&cache.join("fetch.lock"))?;
    if debian::is_host() {
        debian::fetch(&cache.join("godot-debian"))
    } else {
        official::fetch(&cache)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_is_named_without_its_build() {
        assert_eq!(release_name("4.4.stable.official.4c311cbee"), "4.4.stable");
        assert_eq!(release_name("4.6.3.rc1.debian4.6.3"), "4.6.3.rc1");
    }

    #[test]
    fn versions_from_4_4_on_are_supported() {
        for version in ["4.4.stable.official", "4.10.1.rc1", "5.0.dev"] {
            let output = format!("a wrapper's note\n{version}\r\n");
            assert_eq!(supported_version(&output).unwrap(), version);
        }
        for output in ["4.3.stable.official", "3.6.stable", "usage: godot", ""] {
            assert!(supported_version(output).is_err(), "{output}");
        }
    }
}
