//! The Linux library that is shipped: stripped, small, and content with an old glibc.

use std::env::consts::ARCH;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use object::Endianness;
use object::elf::SHT_SYMTAB;
use object::read::elf::{ElfFile64, SectionHeader};

use super::{PACKAGE, bindings};
use crate::{files, process, workspace};

/// That of Debian 11 and Ubuntu 20.04.
const NEWEST_GLIBC: [u32; 2] = [2, 31];
const MOST_BYTES: usize = 10_000_000;

/// A library needs the glibc that it was linked against, and Zig carries the old ones. Link-time
/// optimisation takes minutes, which everyday builds are spared, and makes it smaller.
pub fn build() -> Result<()> {
    which::which("cargo-zigbuild").context(
        "linking for older Linux systems takes cargo-zigbuild and Zig; \
         `pip install cargo-zigbuild` provides both",
    )?;
    let linker = workspace::output_dir().join("zig-linker");
    let target = format!("{ARCH}-linux-gnu.{}", dotted(&NEWEST_GLIBC));
    files::write(
        &linker,
        format!("#!/bin/sh\nexec cargo-zigbuild zig cc -- -target {target} \"$@\"\n"),
    )?;
    process::run(Command::new("chmod").arg("+x").arg(&linker))?;
    process::run(
        bindings::cargo("rustc")?
            .env("CARGO_PROFILE_RELEASE_LTO", "fat")
            .args(["--release", "--package", PACKAGE, "--", "-Cstrip=symbols"])
            .arg(format!("-Clinker={}", linker.display())),
    )
}

/// What decides whether a Linux library is fit to ship.
#[derive(Debug)]
pub struct Facts {
    bytes: usize,
    is_stripped: bool,
    /// The newest version of glibc that any of its symbols needs.
    glibc: Vec<u32>,
}

impl Facts {
    pub fn read(library: &[u8]) -> Result<Self> {
        let elf = ElfFile64::<Endianness>::parse(library).context("it is no 64-bit ELF file")?;
        let (sections, endian) = (elf.elf_section_table(), elf.endian());
        let mut glibc = Vec::new();
        if let Some((mut needs, link)) = sections.gnu_verneed(endian, library)? {
            let strings = sections.strings(endian, library, link)?;
            while let Some((_, mut versions)) = needs.next()? {
                while let Some(version) = versions.next()? {
                    let name = String::from_utf8_lossy(version.name(endian, strings)?);
                    glibc = glibc.max(glibc_version(&name));
                }
            }
        }
        let is_stripped = sections.iter().all(|section| section.sh_type(endian) != SHT_SYMTAB);
        Ok(Self { bytes: library.len(), is_stripped, glibc })
    }

    /// Returns a summary, or fails if the library should not be shipped.
    pub fn verify(&self) -> Result<String> {
        let (glibc, megabytes) = (dotted(&self.glibc), self.bytes as f64 / 1e6);
        ensure!(
            self.glibc[..] <= NEWEST_GLIBC[..],
            "it needs glibc {glibc}, which is newer than {}",
            dotted(&NEWEST_GLIBC)
        );
        ensure!(self.is_stripped, "it is not stripped");
        ensure!(self.bytes < MOST_BYTES, "at {megabytes:.1} MB it is not under 10 MB");
        Ok(format!("{megabytes:.1} MB, stripped, needs glibc {glibc}"))
    }
}

/// Empty for another library's version.
fn glibc_version(name: &str) -> Vec<u32> {
    match name.strip_prefix("GLIBC_") {
        Some("ABI_DT_RELR") => vec![2, 36],
        // Any other name without a number is newer still.
        Some(version) => version.split('.').map(|part| part.parse().unwrap_or(u32::MAX)).collect(),
        None => Vec::new(),
    }
}

fn dotted(version: &[u32]) -> String {
    Vec::from_iter(version.iter().map(u32::to_string)).join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verify(bytes: usize, is_stripped: bool, version: &str) -> Result<String> {
        Facts { bytes, is_stripped, glibc: glibc_version(version) }.verify()
    }

    #[test]
    fn each_limit_is_enforced() {
        for version in ["GLIBC_2.31", "GLIBC_2.4", "GLIBC_2.2.5", "GCC_4.2.0"] {
            assert!(verify(MOST_BYTES - 1, true, version).is_ok(), "{version}");
        }
        for version in ["GLIBC_2.32", "GLIBC_2.100", "GLIBC_ABI_DT_RELR", "GLIBC_PRIVATE"] {
            assert!(verify(1, true, version).is_err(), "{version}");
        }
        assert!(verify(MOST_BYTES, true, "GLIBC_2.31").is_err());
        assert!(verify(1, false, "GLIBC_2.31").is_err());
    }

    #[test]
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    fn the_facts_of_a_real_program_are_read() {
        let facts = Facts::read(&std::fs::read(std::env::current_exe().unwrap()).unwrap()).unwrap();
        assert!(!facts.is_stripped);
        assert!(facts.glibc > vec![2, 16], "{facts:?}");
        assert!(Facts::read(b"MZ").is_err());
    }
}
