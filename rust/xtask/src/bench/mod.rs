//! `cargo xtask bench`: runs Voxel Arena and its peers in alternation, and prints how they compare.

mod earlier;
mod plan;
mod table;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use plan::{Case, Row};

use crate::godot::display::Display;
use crate::godot::{Godot, Sandbox, log};
use crate::process::Watched;
use crate::project::Project;
use crate::{files, flags, library, workspace};

const DEFAULT_RUNS: usize = 5;
const TIMEOUT: Duration = Duration::from_secs(600);
/// Where Voxel Tools expects to be.
const PEER_FOLDER: &str = "addons/zylann.voxel";

/// For each case, each figure's value in each run.
type Samples = BTreeMap<Case, BTreeMap<String, Vec<f64>>>;

pub fn run(flags: &flags::Bench) -> Result<()> {
    let godot = Godot::find_or_fetch()?;
    library::provide(flags.no_build)?;
    let (sandbox, tests) = (Sandbox::new()?, Project::tests());
    let project = tests.import(&godot)?.copy_into(&sandbox)?;
    if let Some(peer) = &flags.peer {
        install_peer(peer, &project)?;
    }
    let mut earlier_project = project.clone();
    if let Some(commit) = &flags.against {
        // Both run today's scripts, so that only the addon differs.
        earlier_project = tests.import(&godot)?.copy_into(&sandbox)?;
        let addon = earlier_project.join(workspace::ADDON);
        files::remove_dir_if_present(&addon)?;
        files::copy_tree(&earlier::build_addon(commit)?, &addon, |_| true)?;
    }
    let models: Vec<PathBuf> =
        flags.vox.iter().map(std::path::absolute).collect::<Result<_, _>>()?;
    let filter = flags.filter.as_deref().unwrap_or_default();
    let mut sections = plan::sections(flags.peer.is_some(), &models);
    sections.retain(|section| section.name.contains(filter));
    if flags.against.is_some() {
        sections.iter_mut().flat_map(|section| &mut section.rows).for_each(Row::add_earlier);
    }
    ensure!(!sections.is_empty(), "no part of the benchmark is called '{filter}'");

    for section in sections {
        let mut cases: Vec<_> = section.rows.iter().flat_map(Row::cases).collect();
        cases.sort();
        cases.dedup();
        let needs_window = cases.iter().any(|case| case.needs_window());
        let display = if needs_window { Display::open()? } else { None };
        if needs_window && display.is_none() {
            println!("\n{}: left out, since there is no display and no Xvfb", section.name);
            continue;
        }
        let mut samples = Samples::new();
        // Each round runs every case once, so that a slow spell of the machine hits all alike.
        for round in 0..flags.runs.unwrap_or(DEFAULT_RUNS).max(1) {
            for &case in cases.iter().filter(|case| round == 0 || !case.runs_once()) {
                let mut command = sandbox
                    .command(&godot, if case.is_earlier() { &earlier_project } else { &project });
                display.iter().for_each(|display| display.attach(&mut command));
                command.args(case.arguments());
                command.env("GODOT_EDITOR_CUSTOM_FEATURES", case.physics_feature());
                for (figure, value) in figures_of(case, command)? {
                    samples.entry(case.clone()).or_default().entry(figure).or_default().push(value);
                }
            }
        }
        println!("\n{}", table::render(&section, &samples)?);
    }
    Ok(())
}

/// Takes the addon's own folder, or a project that holds it.
fn install_peer(folder: &Path, project: &Path) -> Result<()> {
    let addon =
        Some(folder.join(PEER_FOLDER)).filter(|inner| inner.is_dir()).unwrap_or(folder.into());
    let manifest =
        files::list(&addon)?.into_iter().find(|file| files::has_extension(file, "gdextension"));
    let manifest =
        manifest.with_context(|| format!("{} holds no .gdextension file", addon.display()))?;
    files::copy_tree(&addon, &project.join(PEER_FOLDER), |_| true)?;
    let list = project.join(".godot/extension_list.cfg");
    let ours = fs::read_to_string(&list)?;
    Ok(fs::write(
        list,
        format!("{}\nres://{PEER_FOLDER}/{}\n", ours.trim_end(), manifest.display()),
    )?)
}

fn figures_of(case: &Case, command: std::process::Command) -> Result<BTreeMap<String, f64>> {
    let mut godot = Watched::spawn(command)?;
    godot.set_timeout(TIMEOUT);
    let mut log = log::Log::default();
    let ending = godot.follow(|line| log.push(&line))?;
    log.messages.iter().for_each(|message| eprintln!("In {case:?}: {message}"));
    let line = log.printed.iter().rfind(|line| line.starts_with('{'));
    Ok(serde_json::from_str(
        line.with_context(|| format!("in {case:?}, Godot {ending} with no figures"))?,
    )?)
}
