//! The compilers for other platforms, which are fetched into the user's cache folder.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use crate::{files, process, workspace};

/// From conda-forge. It has no standard library for the other targets, so those take [`build_std`].
const RUST: &[&str] = &[
    "rust=1.94.0",
    "rust-src",
    "rust-std-aarch64-apple-darwin",
    "rust-std-aarch64-unknown-linux-gnu",
    "rust-std-x86_64-apple-darwin",
    "rust-std-x86_64-unknown-linux-gnu",
    "pip",
];
/// From PyPI. Zig compiles SQLite and links, and carries every system's C library.
const ZIG: &[&str] = &["cargo-zigbuild==0.24.1", "ziglang==0.17.1"];
const EMSCRIPTEN: &[&str] = &["emscripten=4.0.9"];

/// Folders of programs, which go before the PATH.
#[derive(Default)]
pub struct Toolchain {
    folders: Vec<PathBuf>,
}

impl Toolchain {
    /// The user's own Rust, which can build for this machine.
    pub fn installed() -> Result<Self> {
        which::which("cargo-zigbuild").context(
            "linking for older Linux systems takes cargo-zigbuild and Zig; \
             `pip install cargo-zigbuild` provides both",
        )?;
        Ok(Self::default())
    }

    /// Rust and Zig for every platform.
    pub fn fetch() -> Result<Self> {
        Ok(Self { folders: vec![environment(RUST, ZIG)?] })
    }

    pub fn with_emscripten(mut self) -> Result<Self> {
        self.folders.push(environment(EMSCRIPTEN, &[])?);
        Ok(self)
    }

    /// One of its programs, to be run in the checkout.
    pub fn command(&self, program: &str) -> Result<Command> {
        let own = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(self.folders.iter().cloned().chain(env::split_paths(&own)))?;
        let mut command = workspace::command(program);
        // `cargo xtask` has set these to the user's own.
        command.env("PATH", path).env_remove("CARGO").env_remove("RUSTC");
        Ok(command)
    }
}

/// Has Cargo compile these crates of the standard library too, which stable Rust does only if told so.
pub fn build_std<'a>(cargo: &'a mut Command, crates: &str) -> &'a mut Command {
    cargo.env("RUSTC_BOOTSTRAP", "1").arg(format!("-Zbuild-std={crates}"))
}

/// The folder of programs of an environment with these packages, which is made if need be.
fn environment(from_conda: &[&str], from_pypi: &[&str]) -> Result<PathBuf> {
    let name = Sha256::digest([from_conda, from_pypi].concat().join(" "));
    let home = workspace::cache_dir()?.join(format!("toolchain-{name:.8x}"));
    let _lock = files::lock(&home.with_extension("lock"))?;
    let complete = home.join("complete");
    if !complete.exists() {
        install(&home, from_conda, from_pypi)?;
        files::write(&complete, "")?;
    }
    Ok(home.join("bin"))
}

fn install(home: &Path, from_conda: &[&str], from_pypi: &[&str]) -> Result<()> {
    let micromamba = which::which("micromamba").context(
        "the compilers for other platforms are fetched with micromamba, which is missing; \
         see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html",
    )?;
    eprintln!("Fetching {} into {}", from_conda[0], home.display());
    files::remove_dir_if_present(home)?;
    let create = ["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"];
    process::run(Command::new(micromamba).args(create).arg(home).args(from_conda))?;
    if from_pypi.is_empty() {
        return Ok(());
    }
    // Pip would otherwise skip what it finds on `PYTHONPATH`.
    let pip = ["-I", "-m", "pip", "install", "--quiet", "--root-user-action=ignore"];
    process::run(Command::new(home.join("bin/python")).args(pip).args(from_pypi))
}
