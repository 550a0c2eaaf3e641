//! `cargo xtask demo`: opens the menu of `godot_project`, or its sandbox on a model.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::godot::{Godot, Sandbox, display, log};
use crate::project::Project;
use crate::{flags, library, process};

const SCRIPTED_TIMEOUT: Duration = Duration::from_secs(300);

pub fn run(flags: &flags::Demo) -> Result<()> {
    let model = flags.model.as_deref().map(model_argument).transpose()?;
    let project = Project::demo();
    ensure!(project.exists(), "no project in {}", project.dir().display());
    let godot = Godot::find_or_fetch()?;
    library::provide(flags.no_build)?;
    log::ensure_none(&project.import(&godot)?.problems, "the import")?;

    if display::is_present() {
        return process::run(godot.command(project.dir()).arg("--").args(model));
    }
    eprintln!("There is no display, so each demo plays a scripted round");
    let sandbox = Sandbox::new()?;
    let problems = play_scripted(sandbox.command(&godot, project.dir()), model, true)?;
    log::ensure_none(&problems, "the demo")
}

/// Lets the demo play by itself, headless, and returns what went wrong.
pub fn play_scripted(
    mut godot: Command,
    model_argument: Option<OsString>,
    echo: bool,
) -> Result<Vec<String>> {
    godot.args(["--headless", "--", "--scripted"]).args(model_argument);
    log::problems_of_run(godot, SCRIPTED_TIMEOUT, echo)
}

fn model_argument(model: &Path) -> Result<OsString> {
    ensure!(model.is_file(), "{} is not a file", model.display());
    let mut argument = OsString::from("--model=");
    // Godot changes its working directory to the project's.
    argument.push(std::path::absolute(model)?);
    Ok(argument)
}
