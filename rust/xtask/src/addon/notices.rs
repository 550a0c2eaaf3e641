//! The licences of the crates that are linked into the libraries.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::library::{PACKAGE, Platform};
use crate::{process, workspace};

/// gdext's crates are published without it.
const MPL: &str = include_str!("../../licenses/MPL-2.0.txt");
const FILE_NAME_STARTS: [&str; 5] = ["COPYING", "COPYRIGHT", "LICEN", "NOTICE", "UNLICENSE"];

const INTRODUCTION: &str = "\
Voxel Arena's libraries contain the Rust crates below, unmodified, and Rust's standard library
(MIT OR Apache-2.0, https://github.com/rust-lang/rust). The source code of each crate is at the
address beside it. They also contain SQLite, which is in the public domain, and parts of LLVM's
runtime (Apache-2.0 WITH LLVM-exception). The one for Windows x86-64 has MinGW-w64's start-up code
(ZPL-2.1, https://www.mingw-w64.org). Ship this file with a game that uses the addon.

";

struct Crate {
    /// The name and the version.
    title: String,
    license: String,
    source: String,
    texts: Vec<String>,
}

pub fn write(platforms: &[&Platform]) -> Result<String> {
    let mut crates = BTreeMap::new();
    let triples = BTreeSet::from_iter(platforms.iter().flat_map(|platform| platform.triples));
    for triple in triples {
        // The metadata also has what only tests and macros use.
        let linked = cargo(&format!(
            "tree --package {PACKAGE} --edges normal,no-proc-macro --prefix none --target {triple}"
        ))?;
        let metadata = cargo(&format!("metadata --format-version 1 --filter-platform {triple}"))?;
        let metadata: Value = serde_json::from_str(&metadata)?;
        for package in metadata["packages"].as_array().context("Cargo lists no packages")? {
            let title = format!("{} v{}", text(package, "name"), text(package, "version"));
            let is_ours = package["source"].is_null();
            if !is_ours && linked.lines().any(|line| line.trim_end_matches(" (*)") == title) {
                crates.insert(title.clone(), Crate::read(title, package)?);
            }
        }
    }
    render(&Vec::from_iter(crates.into_values()))
}

fn cargo(arguments: &str) -> Result<String> {
    process::read(workspace::cargo().args(arguments.split(' ')).args(["--color", "never"]))
}

fn text<'a>(package: &'a Value, key: &str) -> &'a str {
    package[key].as_str().unwrap_or_default()
}

impl Crate {
    fn read(title: String, package: &Value) -> Result<Self> {
        let license = text(package, "license").to_owned();
        let folder = Path::new(text(package, "manifest_path")).with_file_name("");
        let texts = match license_texts(&folder)? {
            texts if !texts.is_empty() => texts,
            _ if license == "MPL-2.0" => vec![MPL.to_owned()],
            _ => vec![license_in_source(&folder).with_context(|| {
                format!("{title} comes without the text of its licence, '{license}'")
            })?],
        };
        let (name, version) = (text(package, "name"), text(package, "version"));
        let source = format!("https://crates.io/crates/{name}/{version}");
        Ok(Self { title, license, source, texts })
    }
}

fn license_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if entry.path().is_file() && FILE_NAME_STARTS.iter().any(|start| name.starts_with(start)) {
            texts.insert(name, String::from_utf8_lossy(&fs::read(entry.path())?).replace('\r', ""));
        }
    }
    Ok(texts.into_values().collect())
}

/// The MIT licence, where it is the first comment of a crate's code.
fn license_in_source(folder: &Path) -> Option<String> {
    let source = fs::read_to_string(folder.join("src/lib.rs")).ok()?;
    let text = source.strip_prefix("// MIT License")?.split_inclusive("SOFTWARE.").next()?;
    Some(format!("MIT License{}", text.replace('\r', "").replace("// ", "").replace("//", "")))
}

/// Lists the crates, then each different text once.
fn render(crates: &[Crate]) -> Result<String> {
    let mut notices = INTRODUCTION.to_owned();
    let mut users = BTreeMap::<_, Vec<_>>::new();
    for Crate { title, license, source, texts } in crates {
        writeln!(notices, "{title} ({license}): {source}")?;
        for text in texts {
            users.entry(text.trim_matches('\n')).or_default().push(title.as_str());
        }
    }
    let rule = "=".repeat(80);
    for (text, titles) in users {
        writeln!(notices, "\n{rule}\n{}\n{rule}\n\n{text}", titles.join("\n"))?;
    }
    Ok(notices)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn linked_crates_come_with_their_texts() {
        let notices = write(&[Platform::host().unwrap()]).unwrap();
        for wanted in ["godot-core v", "(MPL-2.0)", "rayon v", "\nCopyright(c) 2023 Contributors"] {
            assert!(notices.contains(wanted), "{wanted}");
        }
        for unwanted in ["godot-macros", "proptest", "xflags", "voxel_arena_core"] {
            assert!(!notices.contains(unwanted), "{unwanted}");
        }
        assert_eq!(notices.matches(MPL.trim()).count(), 1);
    }

    #[test]
    fn a_crate_without_a_text_is_refused() {
        let dir = tempfile::tempdir().unwrap();
        let package = json!({"license": "MIT", "manifest_path": dir.path().join("Cargo.toml")});
        assert!(Crate::read("bare v1".into(), &package).is_err());
    }
}
