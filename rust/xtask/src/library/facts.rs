//! What decides whether a library is fit to ship, read from its file.

use anyhow::{Context, Result, ensure};
use object::read::elf::ElfFile64;
use object::read::macho::{FatArch, MachOFatFile32};
use object::read::pe::{ImageNtHeaders, ImageOptionalHeader};
use object::{Architecture, File, NameOrOrdinal, Object};

use super::Platform;

/// That of Debian 11 and Ubuntu 20.04.
pub const OLDEST_GLIBC: [u32; 2] = [2, 31];
pub const OLDEST_MACOS: [u32; 2] = [11, 0];
const OLDEST_WINDOWS: [u32; 2] = [10, 0];
const ENTRY_SYMBOL: &str = "gdext_rust_init";
/// For each architecture.
const MOST_BYTES: usize = 10_000_000;

/// How the names of the libraries begin that every such system has, in lower case.
fn system_libraries(os: &str) -> &[&str] {
    match os {
        "linux" => &["ld-linux", "libc.so", "libdl.so", "libm.so", "libpthread.so"],
        "android" => &["libc.so", "libdl.so", "liblog.so", "libm.so"],
        "macos" => &["/usr/lib/libsystem.", "/usr/lib/libiconv.", "/usr/lib/libcharset."],
        "windows" => {
            &["api-ms-win-", "bcryptprimitives.", "kernel32.", "ntdll.", "userenv.", "ws2_32."]
        }
        _ => &[],
    }
}

/// Returns a summary, or fails if the library should not be shipped.
pub fn verify(platform: &Platform, library: &[u8]) -> Result<String> {
    if platform.arch != "universal" {
        return Facts::read(library)?.verify(platform.os, platform.arch);
    }
    let parts = MachOFatFile32::parse(library).context("it is no universal library")?;
    let summaries = [("arm64", Architecture::Aarch64), ("x86_64", Architecture::X86_64)].map(
        |(arch, architecture)| {
            let part = parts.arches().iter().find(|part| part.architecture() == architecture);
            let part = part.with_context(|| format!("it lacks {arch}"))?.data(library)?;
            Ok(format!("{arch}: {}", Facts::read(part)?.verify(platform.os, arch)?))
        },
    );
    Ok(Result::<Vec<_>>::from_iter(summaries)?.join("; "))
}

#[derive(Clone, Debug)]
struct Facts {
    bytes: usize,
    /// Godot's name for it.
    arch: &'static str,
    has_entry: bool,
    /// Whether it has symbols that only a debugger needs. Only ELF tells.
    has_symbols: bool,
    dependencies: Vec<String>,
    /// The version of glibc or of the system that it needs.
    needs: Vec<u32>,
}

impl Facts {
    fn read(library: &[u8]) -> Result<Self> {
        let file = File::parse(library).context("it is no library")?;
        let needs = match &file {
            File::Elf64(elf) => newest_glibc(elf)?,
            File::Pe64(pe) => {
                let header = pe.nt_headers().optional_header();
                vec![
                    header.major_subsystem_version().into(),
                    header.minor_subsystem_version().into(),
                ]
            }
            File::MachO64(mach) => {
                let (build, _) = mach.build_version()?.context("it names no system")?;
                let version = build.minos.get(mach.endian());
                vec![version.major().into(), version.minor().into()]
            }
            _ => Vec::new(),
        };
        let entry =
            format!("{}{ENTRY_SYMBOL}", if matches!(file, File::MachO64(_)) { "_" } else { "" });
        let entry = NameOrOrdinal::Name(entry.as_bytes());
        let dependencies = file.import_libraries()?.map(|library| {
            library.map(|library| String::from_utf8_lossy(library.name()).to_lowercase())
        });
        Ok(Self {
            bytes: library.len(),
            arch: match file.architecture() {
                Architecture::X86_64 => "x86_64",
                Architecture::Aarch64 => "arm64",
                Architecture::Wasm32 => "wasm32",
                _ => "another processor",
            },
            has_entry: file.exports()?.flatten().any(|export| export.name() == entry),
            has_symbols: matches!(file, File::Elf64(_)) && file.symbols().next().is_some(),
            dependencies: dependencies.collect::<Result<_, _>>()?,
            needs,
        })
    }

    fn verify(&self, os: &str, arch: &str) -> Result<String> {
        ensure!(self.arch == arch, "it is for {}", self.arch);
        ensure!(self.has_entry, "it does not export {ENTRY_SYMBOL}");
        for name in &self.dependencies {
            let is_of_system = system_libraries(os).iter().any(|start| name.starts_with(start));
            ensure!(is_of_system, "it needs {name}, which players may not have");
        }
        ensure!(!self.has_symbols, "it is not stripped");
        let summary = format!("{:.1} MB", self.bytes as f64 / 1e6);
        ensure!(self.bytes < MOST_BYTES, "at {summary} it is not under 10 MB");
        let (system, oldest) = match os {
            "linux" => ("glibc", OLDEST_GLIBC),
            "macos" => ("macOS", OLDEST_MACOS),
            "windows" => ("Windows", OLDEST_WINDOWS),
            _ => return Ok(summary),
        };
        let (needs, oldest_text) = (dotted(&self.needs), dotted(&oldest));
        ensure!(self.needs[..] <= oldest[..], "it needs {system} {needs}, not {oldest_text}");
        Ok(format!("{summary}, for {system} {oldest_text} and later"))
    }
}

fn newest_glibc(elf: &ElfFile64) -> Result<Vec<u32>> {
    let (sections, endian, mut newest) = (elf.elf_section_table(), elf.endian(), Vec::new());
    if let Some((mut needs, link)) = sections.gnu_verneed(endian, elf.data())? {
        let strings = sections.strings(endian, elf.data(), link)?;
        while let Some((_, mut versions)) = needs.next()? {
            while let Some(version) = versions.next()? {
                let name = String::from_utf8_lossy(version.name(endian, strings)?);
                newest = newest.max(glibc_version(&name));
            }
        }
    }
    Ok(newest)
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

pub fn dotted(version: &[u32]) -> String {
    Vec::from_iter(version.iter().map(u32::to_string)).join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit() -> Facts {
        let (bytes, dependencies, needs) = (MOST_BYTES - 1, Vec::new(), Vec::new());
        Facts { bytes, arch: "arm64", has_entry: true, has_symbols: false, dependencies, needs }
    }

    #[test]
    fn each_limit_is_enforced() {
        let with = |name: &str| Facts { dependencies: vec![name.into()], ..fit() };
        let needing = |name| Facts { needs: glibc_version(name), ..fit() };
        for version in ["GLIBC_2.31", "GLIBC_2.4", "GLIBC_2.2.5", "GCC_4.2.0"] {
            assert!(needing(version).verify("linux", "arm64").is_ok(), "{version}");
        }
        assert!(with("kernel32.dll").verify("windows", "arm64").is_ok());
        let too_new = ["GLIBC_2.32", "GLIBC_2.100", "GLIBC_ABI_DT_RELR", "GLIBC_PRIVATE"];
        let unfit = [
            ("linux", Facts { bytes: MOST_BYTES, ..fit() }),
            ("linux", Facts { has_symbols: true, ..fit() }),
            ("linux", Facts { arch: "x86_64", ..fit() }),
            ("web", Facts { has_entry: false, ..fit() }),
            ("macos", Facts { needs: vec![11, 1], ..fit() }),
            ("windows", with("vcruntime140.dll")),
            ("windows", with("libunwind.dll")),
        ];
        for (os, facts) in unfit.into_iter().chain(too_new.map(|name| ("linux", needing(name)))) {
            assert!(facts.verify(os, "arm64").is_err(), "{facts:?}");
        }
    }

    #[test]
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    fn the_facts_of_a_real_program_are_read() {
        let facts = Facts::read(&std::fs::read(std::env::current_exe().unwrap()).unwrap()).unwrap();
        assert!(facts.has_symbols && !facts.has_entry, "{facts:?}");
        assert!(facts.needs > vec![2, 16] && facts.dependencies.contains(&"libc.so.6".into()));
        assert!(Facts::read(b"MZ").is_err());
    }
}
