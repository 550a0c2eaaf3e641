//! The platforms that the addon can hold a library for.

use std::env::consts::{ARCH, OS};

use anyhow::{Context, Result};

use super::PACKAGE;

/// `os` and `arch` are Godot's feature tags.
#[derive(Debug)]
pub struct Platform {
    pub os: &'static str,
    pub arch: &'static str,
    /// Rust's names for it. A universal library is joined from several builds.
    pub triples: &'static [&'static str],
}

const MACOS_ARM64: &str = "aarch64-apple-darwin";
const MACOS_X86_64: &str = "x86_64-apple-darwin";

pub const PLATFORMS: &[Platform] = &[
    Platform { os: "linux", arch: "x86_64", triples: &["x86_64-unknown-linux-gnu"] },
    Platform { os: "linux", arch: "arm64", triples: &["aarch64-unknown-linux-gnu"] },
    Platform { os: "windows", arch: "x86_64", triples: &["x86_64-pc-windows-msvc"] },
    Platform { os: "windows", arch: "arm64", triples: &["aarch64-pc-windows-msvc"] },
    Platform { os: "macos", arch: "x86_64", triples: &[MACOS_X86_64] },
    Platform { os: "macos", arch: "arm64", triples: &[MACOS_ARM64] },
    Platform { os: "macos", arch: "universal", triples: &[MACOS_ARM64, MACOS_X86_64] },
    Platform { os: "android", arch: "arm64", triples: &["aarch64-linux-android"] },
    Platform { os: "android", arch: "x86_64", triples: &["x86_64-linux-android"] },
    Platform { os: "web", arch: "wasm32", triples: &["wasm32-unknown-emscripten"] },
];

impl Platform {
    pub fn host() -> Result<&'static Self> {
        let found = PLATFORMS.iter().find(|it| (it.os, it.arch) == (OS, Self::host_arch()));
        found.with_context(|| format!("the addon has no place for a library for {OS} on {ARCH}"))
    }

    pub fn host_arch() -> &'static str {
        if ARCH == "aarch64" { "arm64" } else { ARCH }
    }

    pub fn of_triple(triple: &str) -> Result<&'static Self> {
        PLATFORMS.iter().find(|platform| platform.triples == [triple]).with_context(|| {
            let known = PLATFORMS.iter().filter(|platform| platform.triples.len() == 1);
            let known = Vec::from_iter(known.map(|platform| platform.triples[0]));
            format!("the target is {triple}, but must be one of {}", known.join(", "))
        })
    }

    /// Whether `package --all` builds it. The others need an SDK, or are part of the universal one.
    pub fn is_shipped(&self) -> bool {
        matches!(
            (self.os, self.arch),
            ("linux" | "web", _) | ("windows", "x86_64") | ("macos", "universal")
        )
    }

    /// The library's path in the addon.
    pub fn library(&self) -> String {
        let (prefix, extension) = self.affixes();
        format!("bin/{prefix}{PACKAGE}.{}.{}.{extension}", self.os, self.arch)
    }

    /// The file name that Cargo gives the library.
    pub fn cargo_name(&self) -> String {
        let (prefix, extension) = self.affixes();
        format!("{prefix}{PACKAGE}.{extension}")
    }

    fn affixes(&self) -> (&'static str, &'static str) {
        match self.os {
            "windows" => ("", "dll"),
            "macos" => ("lib", "dylib"),
            "web" => ("", "wasm"),
            _ => ("lib", "so"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::workspace;

    #[test]
    fn the_manifest_lists_every_platform() {
        let manifest = fs::read_to_string(workspace::addon().join(workspace::MANIFEST)).unwrap();
        for platform in PLATFORMS {
            let tags = format!("{}.{}", platform.os, platform.arch).replace(".universal", "");
            let tags = tags.replace("web.", "web.nothreads.");
            let entry = format!("{tags} = \"{}\"", platform.library());
            assert!(manifest.lines().any(|line| line == entry), "{entry}");
        }
        assert_eq!(manifest.matches("\"bin/").count(), PLATFORMS.len());
    }

    #[test]
    fn a_triple_names_one_architecture() {
        assert_eq!(Platform::of_triple(MACOS_ARM64).unwrap().arch, "arm64");
        let error = Platform::of_triple("aarch64-apple-ios").unwrap_err();
        assert!(error.to_string().contains("aarch64-linux-android"));
    }
}
