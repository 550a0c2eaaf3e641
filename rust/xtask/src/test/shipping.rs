//! Goes a user's way in new projects outside the checkout: from the zip to an exported game.
//! The suites are in `tests/shipping`, and each builds on what those before it left.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use zip::ZipArchive;

use super::report::Report;
use super::runner::Runner;
use super::suite::{Kind, Suite};
use crate::addon::Addon;
use crate::godot::{Godot, Sandbox, log};
use crate::library::Platform;
use crate::project::Project;
use crate::{files, install, package};

const EDITOR_TIMEOUT: Duration = Duration::from_secs(300);

/// The addon's plugin is not enabled: the first suite does that, as a user would.
const SETTINGS: &str = r#"config_version=5
[application]
config/name="My Game"
run/main_scene="res://shipping/main.tscn"
[editor_plugins]
enabled=PackedStringArray("res://harness/editor/plugin.cfg")
[physics]
3d/physics_engine="Jolt Physics"
"#;

/// As in a fresh clone of a game that already uses the addon.
const SETTINGS_WITH_PLUGIN: &str = r#"config_version=5
[editor_plugins]
enabled=PackedStringArray("res://addons/voxel_arena/plugin.cfg")
"#;

/// Each preset's name, and what the export dialog writes for its default resource mode.
const PRESETS: [(&str, &str); 2] = [
    ("game", "export_filter=\"all_resources\""),
    (
        "server",
        "dedicated_server=true\nexport_filter=\"customized\"\ncustomized_files={\"res://\": \"strip\"}",
    ),
];

/// The server's template lacks these: some that the addon never uses, and some that only a feature does.
const LEFT_OUT: [&str; 5] =
    ["AnimationPlayer", "CSGBox3D", "GLTFDocument", "GridMap", "SceneMultiplayer"];

/// Each runs in a process of its own, and they share a `user://`.
const PLAYED: [&str; 2] = ["game", "restart"];

pub fn run(godot: &Godot, verbose: bool, report: &mut Report) -> Result<()> {
    let (sandbox, addon) = (Sandbox::new()?, Addon::gather()?);
    let zip = sandbox.new_dir("download")?.join("addon.zip");
    package::write_zip(&addon, &zip)?;

    let (installed, unzipped) = (sandbox.new_dir("installed")?, sandbox.new_dir("unzipped")?);
    install::copy_into(&installed, &addon)?;
    unzip(&zip, &unzipped)?;
    for (way, project) in [("install", installed), ("unzipping", unzipped)] {
        files::write(&project.join("project.godot"), SETTINGS_WITH_PLUGIN)?;
        let import = with_arguments(sandbox.command(godot, &project), &["--headless", "--import"]);
        let problems = log::problems_of_run(import, EDITOR_TIMEOUT, verbose)?;
        report.record(&format!("shipping::first_import_after_{way}"), &problems, &[]);
    }

    let project = new_game_project(&sandbox, &zip)?;
    let runner = Runner { godot, sandbox: &sandbox, project, display: None, verbose };
    let in_project = || sandbox.command(godot, &runner.project);
    let editor = || with_arguments(in_project(), &["--headless", "--editor", "--"]);
    let failed_before = report.failed();
    runner.run_in(&suite("first_start")?, "editor", &editor, report)?;
    if report.failed() > failed_before {
        report.skip("shipping::playing", PLAYED.len(), "the first start failed");
        return Ok(());
    }
    let played = || with_arguments(in_project(), &["--headless", "--"]);
    for name in PLAYED {
        runner.run_in(&suite(name)?, "project", &played, report)?;
    }

    let Some(template) = godot.release_template().filter(|_| cfg!(target_os = "linux")) else {
        let reason =
            "they need Linux and its release template; install that, or set GODOT_TEMPLATE";
        report.skip("shipping::exports", PRESETS.len(), reason);
        return Ok(());
    };
    let smaller = sandbox.new_dir("template")?.join("godot");
    files::write(&smaller, without_classes(fs::read(&template)?))?;
    files::write(&runner.project.join("export_presets.cfg"), presets([&template, &smaller]))?;
    PRESETS.iter().try_for_each(|(preset, _)| export_and_play(&runner, preset, report))
}

fn unzip(zip: &Path, project: &Path) -> Result<()> {
    Ok(ZipArchive::new(File::open(zip)?)?.extract(project)?)
}

fn new_game_project(sandbox: &Sandbox, zip: &Path) -> Result<PathBuf> {
    let project = sandbox.new_dir("my game")?;
    unzip(zip, &project)?;
    files::write(&project.join("project.godot"), SETTINGS)?;
    for folder in ["harness", "support", "shipping"] {
        files::copy_tree(&Project::tests().dir().join(folder), &project.join(folder), |_| true)?;
    }
    Ok(project)
}

fn export_and_play(runner: &Runner, preset: &str, report: &mut Report) -> Result<()> {
    // A player's machine, with a `user://` of its own.
    let machine = Sandbox::new()?;
    let folder = machine.new_dir(preset)?;
    let program = folder.join(preset);
    let mut export = runner.sandbox.command(runner.godot, &runner.project);
    export.args(["--headless", "--export-release", preset]).arg(&program);
    let problems = log::problems_of_run(export, EDITOR_TIMEOUT, runner.verbose)?;
    report.record(&format!("shipping::export_{preset}"), &problems, &[]);
    if !program.exists() {
        return Ok(());
    }
    // A dedicated server is headless without being told.
    let arguments: &[&str] = if preset == "server" { &["--"] } else { &["--headless", "--"] };
    let exported = || {
        let mut command = machine.confine(Command::new(&program));
        command.current_dir(&folder).env("GODOT_SILENCE_ROOT_WARNING", "1").args(arguments);
        command
    };
    for name in PLAYED.into_iter().chain(["exported"]) {
        runner.run_in(&suite(name)?, &format!("exported {preset}"), &exported, report)?;
    }
    Ok(())
}

/// Renames the classes [`LEFT_OUT`] in a program, since building Godot without them takes an hour.
fn without_classes(mut program: Vec<u8>) -> Vec<u8> {
    for class in LEFT_OUT {
        let places = Vec::from_iter(memchr::memmem::find_iter(&program, &format!("{class}\0")));
        places.into_iter().for_each(|start| program[start + class.len() - 1] = b'_');
    }
    program
}

fn presets(templates: [&Path; 2]) -> String {
    let preset = |(index, ((name, resources), template))| {
        format!(
            r#"[preset.{index}]
name="{name}"
platform="Linux"
runnable=false
{resources}
include_filter=""
exclude_filter=""
[preset.{index}.options]
custom_template/release={template:?}
binary_format/architecture="{}"
"#,
            Platform::host_arch()
        )
    };
    PRESETS.into_iter().zip(templates).enumerate().map(preset).collect()
}

fn suite(name: &str) -> Result<Suite> {
    Suite::read(Project::tests().dir(), &format!("shipping/{name}_test"), Kind::Headless)
}

fn with_arguments(mut command: Command, arguments: &[&str]) -> Command {
    command.args(arguments);
    command
}
