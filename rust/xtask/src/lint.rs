//! `cargo xtask lint`: formatting, lints and GDScript's types.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::godot::{Godot, Sandbox, log};
use crate::library::toolchain::{Toolchain, build_std};
use crate::project::Project;
use crate::{files, flags, library, process, workspace};

const TYPE_CHECK_TIMEOUT: Duration = Duration::from_secs(120);

/// Godot skips warnings under `addons/`: by `exclude_addons` before 4.6, then by `directory_rules`.
const STRICT_TYPES: &str = "[debug]
gdscript/warnings/untyped_declaration=2
gdscript/warnings/exclude_addons=false
gdscript/warnings/directory_rules={}
";

pub fn run(flags: &flags::Lint) -> Result<()> {
    let mut failed = Vec::new();
    let mut step = |name: &'static str, check: &dyn Fn() -> Result<()>| {
        eprintln!("Checking with {name}");
        if let Err(error) = check() {
            eprintln!("{error:#}");
            failed.push(name);
        }
    };
    if !flags.godot_only {
        step("rustfmt", &|| process::run(workspace::cargo().args(["fmt", "--all", "--check"])));
        step("clippy", &clippy);
    }
    step("gdformat", &|| gdtoolkit("gdformat", &["--check"]));
    step("gdlint", &|| gdtoolkit("gdlint", &[]));
    step("Godot's analyser", &|| check_types(flags.no_build));
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}

/// One at a time, since Cargo would join the features of all.
pub fn check_targets(triples: &[String]) -> Result<()> {
    let toolchain = Toolchain::fetch()?;
    triples.iter().try_for_each(|triple| {
        let mut cargo = toolchain.command("cargo")?;
        library::bindings::restrict(cargo.args(["check", "--package", library::PACKAGE]))?;
        build_std(&mut cargo, "std").args(["--target", triple]);
        // SQLite's C code needs each system's own headers, so it is taken as already built.
        process::run(cargo.env("LIBSQLITE3_SYS_USE_PKG_CONFIG", "1"))
    })
}

fn clippy() -> Result<()> {
    let arguments = ["--workspace", "--all-targets", "--", "-D", "warnings"];
    process::run(library::bindings::cargo("clippy")?.args(arguments))
}

fn gdtoolkit(tool: &str, options: &[&str]) -> Result<()> {
    let program = which::which(tool)
        .with_context(|| format!("{tool} is missing; `pip install gdtoolkit` provides it"))?;
    process::run(
        Command::new(program).current_dir(workspace::root()).args(options).args(all_scripts()?),
    )
}

/// Relative to the checkout, and without the projects' links to the addon.
fn all_scripts() -> Result<Vec<PathBuf>> {
    let root = workspace::root();
    let mut scripts = Vec::new();
    for dir in [&workspace::addon(), Project::demo().dir(), Project::tests().dir()] {
        for file in files::list(dir)? {
            if files::has_extension(&file, "gd") && !file.starts_with(workspace::ADDON) {
                scripts.push(dir.strip_prefix(&root)?.join(file));
            }
        }
    }
    Ok(scripts)
}

fn check_types(no_build: bool) -> Result<()> {
    let godot = Godot::find_or_fetch()?;
    // The scripts name the extension's classes.
    library::provide(no_build)?;
    let (project, typed_folder) = match Project::demo() {
        demo if demo.exists() => (demo, "res://"),
        _ => (Project::tests(), "res://addons"),
    };
    let imported = project.import(&godot)?;
    log::ensure_none(&imported.problems, "the import")?;
    let sandbox = Sandbox::new()?;
    let copy = imported.copy_into(&sandbox)?;
    fs::write(copy.join("override.cfg"), STRICT_TYPES)?;

    let mut command = sandbox.command(&godot, &copy);
    command
        .args(["--headless", "--script"])
        .arg(Project::tests().dir().join("harness/compile_scripts.gd"))
        .args(["--", typed_folder]);
    let problems = log::problems_of_run(command, TYPE_CHECK_TIMEOUT, false)?;
    log::ensure_none(&problems, "the type check")
}
