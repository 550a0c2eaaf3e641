//! Downloads an official build of Godot.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha512};
use tempfile::TempDir;
use zip::ZipArchive;

use crate::{files, process};

const RELEASE_URL: &str =
    "https://github.com/godotengine/godot-builds/releases/download/4.6.3-stable";

struct Build<'a> {
    archive: &'a str,
    /// The program inside the archive.
    program: &'a str,
    sha512: &'a str,
}

/// The checksums are from `releases/godot-4.6.3-stable.json` in `godotengine/godot-builds`.
fn build_for(os: &str, arch: &str) -> Option<Build<'static>> {
    Some(match (os, arch) {
        ("linux", "x86_64") => Build {
            archive: "Godot_v4.6.3-stable_linux.x86_64.zip",
            program: "Godot_v4.6.3-stable_linux.x86_64",
            sha512: "a035258da32b77f966a5376f9fa29c30a6adde826a85ba918e1605bd1fc9823eba7d85f1dd5e748956bd2ba72827c0025ffa11bb82aec91128c407a2e723c99c",
        },
        ("linux", "aarch64") => Build {
            archive: "Godot_v4.6.3-stable_linux.arm64.zip",
            program: "Godot_v4.6.3-stable_linux.arm64",
            sha512: "447381de9ccc68aa02f37e279322289f7ddf88ce9b839ed88a97c73e01cdcda46e026897e5d88722e08491f71b3d74f72dfeb22ec7e3add6fd3e9bfbbdad6751",
        },
        ("windows", "x86_64") => Build {
            archive: "Godot_v4.6.3-stable_win64.exe.zip",
            program: "Godot_v4.6.3-stable_win64_console.exe",
            sha512: "d44ea7ef5bab754cacd49d581b6062836b2eea12a82e1d183aebfad9cd8c7db2bd82513337bd657d6d2d5c04d46239c0570b029faf1343e81e8a2fa7b85dd83b",
        },
        ("windows", "aarch64") => Build {
            archive: "Godot_v4.6.3-stable_windows_arm64.exe.zip",
            program: "Godot_v4.6.3-stable_windows_arm64_console.exe",
            sha512: "927f182b0a722e6fa80f70262c89862adedcd539c9700a5526749a30a6bcec0b979d0d9faa0fed9d8b4362dc8b4ee0e3b0ddc708995906705ea004062bc7d294",
        },
        ("macos", _) => Build {
            archive: "Godot_v4.6.3-stable_macos.universal.zip",
            program: "Godot.app/Contents/MacOS/Godot",
            sha512: "0155bbc8dcf179edab4ef08e3dbbd4480d7434ab1990cb3fb25517d453b1b65787c7fe6dfc8824b15ff25e1fdcec59e8584f765054106894fee00311868c3964",
        },
        _ => return None,
    })
}

/// Returns the path of the program in `cache`, which is filled first if need be.
pub fn fetch(cache: &Path) -> Result<PathBuf> {
    let build = build_for(OS, ARCH).with_context(|| format!("no build for {OS} on {ARCH}"))?;
    build.fetch(RELEASE_URL, cache)
}

impl Build<'_> {
    fn fetch(&self, release_url: &str, cache: &Path) -> Result<PathBuf> {
        let home = cache.join(self.archive.trim_end_matches(".zip"));
        let program = home.join(self.program);
        if program.exists() {
            return Ok(program);
        }
        eprintln!("Fetching {} into {}", self.archive, cache.display());
        // The cache gets the build whole or not at all.
        let work = TempDir::new_in(cache)?;
        let (archive, unpacked) = (work.path().join(self.archive), work.path().join("unpacked"));
        download(&format!("{release_url}/{}", self.archive), &archive)?;
        self.verify(&archive)?;
        ZipArchive::new(File::open(&archive)?)?.extract(&unpacked)?;
        ensure!(
            unpacked.join(self.program).exists(),
            "{} does not hold {}",
            self.archive,
            self.program
        );
        files::remove_dir_if_present(&home)?;
        fs::rename(unpacked, home)?;
        Ok(program)
    }

    fn verify(&self, archive: &Path) -> Result<()> {
        let mut hasher = Sha512::new();
        io::copy(&mut File::open(archive)?, &mut hasher)?;
        let found = format!("{:x}", hasher.finalize());
        ensure!(
            found == self.sha512,
            "the SHA-512 of {} is {found}, but should be {}",
            self.archive,
            self.sha512
        );
        Ok(())
    }
}

/// Curl comes with Windows and macOS, knows the system's certificates and proxies, and spares
/// every `cargo xtask` the build of a TLS stack.
fn download(url: &str, file: &Path) -> Result<()> {
    let mut curl = Command::new("curl");
    curl.args(["--fail", "--location", "--progress-bar"])
        .args(["--speed-limit", "1", "--speed-time", "60"])
        .arg("--output")
        .arg(file)
        .arg(url);
    if cfg!(test) {
        curl.args(["--silent", "--noproxy", "127.0.0.1"]);
    }
    process::run(&mut curl).with_context(|| format!("cannot download {url}"))
}

#[cfg(test)]
mod tests;
