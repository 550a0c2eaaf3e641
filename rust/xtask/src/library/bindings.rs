//! The part of Godot's API that the library is compiled against.
//!
//! gdext looks up every method that it has bindings for when it loads, and fails if Godot lacks one.
//! So it is given only those that our sources or its own name. An export template may then leave the
//! other classes out, and a build takes half as long.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex_lite::Regex;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{files, process, workspace};

/// The crates of gdext that call Godot, or write code that does.
const CALLERS: [&str; 3] = ["godot", "godot-core", "godot-macros"];
/// gdext's generated code needs it.
const NATIVE_STRUCTURE: &str = "ObjectID";

/// A Cargo command such as `build`, which compiles the library against that part.
pub fn cargo(subcommand: &str) -> Result<Command> {
    let mut cargo = workspace::cargo();
    restrict(cargo.arg(subcommand))?;
    Ok(cargo)
}

/// The same for a command that has its subcommand.
pub fn restrict(cargo: &mut Command) -> Result<&mut Command> {
    cargo.args(["--no-default-features", "--features", "voxel_arena/used-api"]);
    Ok(cargo.env("GDRUST_GODOT_API_JSON", write()?))
}

/// The file is named after its contents, since gdext notices only a new name.
fn write() -> Result<PathBuf> {
    let api = serde_json::from_str(&gdextension_api::version_4_4::load_extension_api_json())?;
    let text = used_part(api, &Names::in_source(&sources()?)).to_string();
    let name = format!("godot_api/{:.16x}.json", Sha256::digest(&text));
    let path = workspace::cargo_target_dir().join(name);
    if !path.exists() {
        files::write(&path.with_extension("new"), text)?;
        fs::rename(path.with_extension("new"), &path)?;
    }
    Ok(path)
}

fn sources() -> Result<String> {
    let metadata = process::read(workspace::cargo().args(["metadata", "--format-version", "1"]))?;
    let (metadata, mut text) = (serde_json::from_str::<Value>(&metadata)?, String::new());
    for package in items(&metadata["packages"]) {
        if CALLERS.iter().chain([&super::PACKAGE]).any(|&name| package["name"] == name) {
            let manifest = package["manifest_path"].as_str().context("a crate has no manifest")?;
            let folder = Path::new(manifest).with_file_name("src");
            for file in files::list(&folder)?.iter().filter(|f| files::has_extension(f, "rs")) {
                text += &fs::read_to_string(folder.join(file))?;
            }
        }
    }
    Ok(text)
}

/// What some Rust code may use of Godot.
struct Names {
    words: BTreeSet<String>,
    /// In lower case and with no underscores, so that a class and its module are the same.
    classes: BTreeSet<String>,
}

impl Names {
    fn in_source(source: &str) -> Self {
        static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
            [r"(?m)^\s*//.*", r"\w+", r"classes::(\w+|\{[^;]*\})"]
                .map(|pattern| Regex::new(pattern).expect("it is valid"))
        });
        let [comment, word, import] = &*PATTERNS;
        let code = comment.replace_all(source, "");
        let imported = import.find_iter(&code).flat_map(|path| word.find_iter(path.as_str()));
        // gdext puts `raw_` before the methods that it wraps, and `_ex` after those with defaults.
        let method = |word: &str| word.trim_start_matches("raw_").trim_end_matches("_ex").into();
        Self {
            words: word.find_iter(&code).map(|word| method(word.as_str())).collect(),
            classes: imported.map(|name| name.as_str().replace('_', "").to_lowercase()).collect(),
        }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn name_of(item: &Value) -> &str {
    item["name"].as_str().unwrap_or_default()
}

fn retain(list: &mut Value, keeps: impl Fn(&Value) -> bool) {
    list.as_array_mut().into_iter().for_each(|list| list.retain(&keeps));
}

/// Its parent, and the types that its methods take or give. An enum counts as its class.
fn types_in(class: &Value) -> impl Iterator<Item = &str> {
    let values = items(&class["methods"])
        .flat_map(|method| items(&method["arguments"]).chain([&method["return_value"]]));
    let types = values.map(|value| &value["type"]).chain([&class["inherits"]]);
    types.filter_map(|name| name.as_str()?.rsplit("::").next()?.split('.').next())
}

fn used_part(mut api: Value, names: &Names) -> Value {
    for class in api["classes"].as_array_mut().into_iter().flatten() {
        // Signals are connected by name here, but gdext itself needs these.
        retain(&mut class["signals"], |s| {
            ["script_changed", "process_frame"].contains(&name_of(s))
        });
        retain(&mut class["methods"], |m| names.words.contains(name_of(m).trim_start_matches('_')));
    }
    let all = BTreeMap::from_iter(items(&api["classes"]).map(|class| (name_of(class), class)));
    // The trait with a class's virtual methods has an `I` before its name.
    let is_imported = |name: &&str| {
        ["", "i"]
            .iter()
            .any(|start| names.classes.contains(&format!("{start}{name}").to_lowercase()))
    };
    let (mut wanted, mut used) =
        (Vec::from_iter(all.keys().copied().filter(is_imported)), BTreeSet::new());
    while let Some(name) = wanted.pop() {
        if let Some(class) = all.get(name).filter(|_| used.insert(name.to_owned())) {
            wanted.extend(types_in(class));
        }
    }
    retain(&mut api["classes"], |class| used.contains(name_of(class)));
    retain(&mut api["singletons"], |class| used.contains(name_of(class)));
    retain(&mut api["native_structures"], |structure| name_of(structure) == NATIVE_STRUCTURE);
    api
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_class_is_kept_if_it_is_imported_or_a_kept_method_needs_it() {
        let getter = |name, of| json!({ "name": name, "return_value": { "type": of } });
        let methods = [getter("get_mode", "enum::Camera3D.Mode"), getter("get_map", "GridMap")];
        let api = json!({ "classes": [
            { "name": "Node" }, { "name": "Camera3D" }, { "name": "GridMap" },
            { "name": "SubViewport", "inherits": "Node", "methods": methods },
        ]});
        let source = "use godot::classes::sub_viewport::Size;\n// get_map\nport.get_mode_ex()";
        let used = used_part(api, &Names::in_source(source));
        let classes = Vec::from_iter(items(&used["classes"]).map(name_of));
        assert_eq!(classes, ["Node", "Camera3D", "SubViewport"]);
        assert_eq!(used["classes"][2]["methods"], json!([methods[0]]));
    }
}
