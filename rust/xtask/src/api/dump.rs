//! Asks a running editor for the extension's classes; `tests/api/dump.gd` answers.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::addon::Addon;
use crate::godot::{Godot, Sandbox, log};
use crate::project::Project;
use crate::{files, install, workspace};

const TIMEOUT: Duration = Duration::from_secs(300);
const SETTINGS: &str = "config_version=5
[editor_plugins]
enabled=PackedStringArray(\"res://api/plugin.cfg\")
";

pub struct Class {
    pub name: String,
    pub base: String,
    pub can_instantiate: bool,
    /// In Godot's BBCode, as all help here.
    pub help: String,
    pub members: Vec<Member>,
}

pub struct Member {
    pub kind: Kind,
    pub name: String,
    pub signature: String,
    pub help: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Property,
    Method,
    /// A property's getter or setter.
    Accessor,
    Signal,
    Constant,
}

/// Sorted, since Godot's order depends on the linker's.
pub fn take(godot: &Godot) -> Result<Vec<Class>> {
    let sandbox = Sandbox::new()?;
    let project = sandbox.new_dir("api")?;
    files::write(&project.join("project.godot"), "config_version=5\n")?;
    // The language server would parse every script of the addon first.
    let mut addon = Addon::read(&workspace::addon())?;
    addon.files.retain(|name, _| !name.contains(".gd") || name == workspace::MANIFEST);
    addon.files.retain(|name, _| !name.starts_with("starter/") && name != "plugin.cfg");
    install::copy_into(&project, &addon)?;
    // Godot leaves out an extension's help in the session in which it first caches its own.
    let mut import = sandbox.command(godot, &project);
    import.args(["--headless", "--import"]);
    log::ensure_none(&log::problems_of_run(import, TIMEOUT, false)?, "the import")?;

    files::write(&project.join("project.godot"), SETTINGS)?;
    files::copy_tree(&Project::tests().dir().join("api"), &project.join("api"), |_| true)?;
    let output = sandbox.new_dir("dump")?.join("classes.json");
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port().to_string();
    let mut editor = sandbox.command(godot, &project);
    editor.args(["--headless", "--editor", "--lsp-port", &port, "--"]).arg(&output).arg(&port);
    log::ensure_none(&log::problems_of_run(editor, TIMEOUT, false)?, "reading the API")?;
    parse(&serde_json::from_slice(&fs::read(output).context("the editor wrote no classes")?)?)
}

fn parse(dump: &Value) -> Result<Vec<Class>> {
    let mut classes = list(dump).map(Class::parse).collect::<Result<Vec<_>>>()?;
    ensure!(!classes.is_empty(), "the editor has none of the extension's classes");
    classes.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(classes)
}

impl Class {
    fn parse(class: &Value) -> Result<Self> {
        let mut members = list(&class["members"]).map(Member::parse).collect::<Result<Vec<_>>>()?;
        members.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        Ok(Self {
            name: text(class, "name"),
            base: text(class, "base"),
            can_instantiate: class["can_instantiate"] == true,
            help: text(class, "help"),
            members,
        })
    }
}

impl Member {
    fn parse(member: &Value) -> Result<Self> {
        let kind = match text(member, "kind").as_str() {
            "property" => Kind::Property,
            "method" => Kind::Method,
            "accessor" => Kind::Accessor,
            "signal" => Kind::Signal,
            "constant" => Kind::Constant,
            other => bail!("'{other}' is no kind of member"),
        };
        let [name, signature, help] = ["name", "signature", "help"].map(|key| text(member, key));
        Ok(Self { kind, name, signature, help })
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn text(value: &Value, key: &str) -> String {
    value[key].as_str().unwrap_or_default().to_owned()
}

#[cfg(test)]
pub fn sample() -> Vec<Class> {
    use serde_json::json;

    let member = |kind, name, signature, help| json!({"kind": kind, "name": name, "signature": signature, "help": help});
    let members = [
        member("constant", "KEEP", "const KEEP = -2", "Leaves a cell."),
        member("method", "fill", "func fill(id: int = 1) -> void", "Fills [member size] cells."),
        member("accessor", "get_size", "func get_size() -> int", ""),
        member("property", "size", "var size: int = 16", "A side."),
    ];
    let class = json!({
        "name": "Box", "base": "Node", "can_instantiate": true, "help": "A box.", "members": members
    });
    parse(&json!([class])).unwrap()
}
