//! `cargo xtask test`: the Rust tests, the GDScript suites, the demo's scripted round, the check of
//! the public API, and the way from the zip to an exported game.

mod filter;
mod judge;
mod marker;
mod report;
mod runner;
mod rust;
mod shipping;
mod suite;
mod wine;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::{iter, thread};

use anyhow::Result;

use self::filter::Filter;
use self::report::Report;
use self::runner::Runner;
use self::suite::{Kind, Suite};
use crate::godot::display::Display;
use crate::godot::{Godot, Sandbox};
use crate::project::Project;
use crate::{api, demo, flags, library};

pub fn run(flags: &flags::Test) -> Result<ExitCode> {
    let mut report = Report::default();
    if flags.wine {
        wine::run(flags.filter.as_deref(), &mut report)?;
        return Ok(report.close());
    }
    if !flags.godot_only {
        rust::run(flags.filter.as_deref(), &mut report)?;
    }
    if let Err(error) = run_in_godot(flags, &mut report) {
        report.record("running Godot", &[format!("{error:#}")], &[]);
    }
    Ok(report.close())
}

fn run_in_godot(flags: &flags::Test, report: &mut Report) -> Result<()> {
    let filter = Filter::new(flags.filter.as_deref().unwrap_or_default());
    let suites = suite::discover(Project::tests().dir(), &filter)?;
    let plays_demo = Project::demo().exists() && filter.matches("demo", "scripted_round");
    let (checks_api, ships) = (filter.matches("api", ""), filter.matches("shipping", ""));
    if suites.is_empty() && !plays_demo && !checks_api && !ships {
        return Ok(());
    }
    let godot = Godot::find_or_fetch()?;
    library::provide(flags.no_build)?;
    let sandbox = Sandbox::new()?;

    run_suites(&suites, &godot, flags, report)?;
    if plays_demo {
        let project = stage(&Project::demo(), &godot, &sandbox, report)?;
        let problems = demo::play_scripted(sandbox.command(&godot, &project), None, flags.verbose)?;
        report.record("demo::scripted_round", &problems, &[]);
    }
    if checks_api {
        match api::check(&godot) {
            Ok(checks) => checks.iter().for_each(|(name, found)| report.record(name, found, &[])),
            Err(error) => report.record("api", &[format!("{error:#}")], &[]),
        }
    }
    if ships {
        shipping::run(&godot, flags.verbose, report)?;
    }
    Ok(())
}

/// Runs a suite on each core. Each core has a copy of the project and a `user://` of its own.
fn run_suites(
    suites: &[Suite],
    godot: &Godot,
    flags: &flags::Test,
    report: &mut Report,
) -> Result<()> {
    let needs_display = !flags.no_pixels && suites.iter().any(|suite| suite.kind == Kind::Pixels);
    // The slow kinds are last in the list. Starting with them keeps every core busy to the end.
    let waiting = Mutex::new(suites.iter().rev());
    let next = || waiting.lock().ok()?.next();
    let run_waiting = || -> Result<Report> {
        let (sandbox, mut report) = (Sandbox::new()?, Report::default());
        let runner = Runner {
            godot,
            sandbox: &sandbox,
            project: stage(&Project::tests(), godot, &sandbox, &mut report)?,
            display: if needs_display { Display::open()? } else { None },
            verbose: flags.verbose,
        };
        iter::from_fn(next).try_for_each(|suite| runner.run(suite, &mut report))?;
        Ok(report)
    };
    let cores = if flags.verbose { 1 } else { thread::available_parallelism()?.get() };
    thread::scope(|scope| {
        let runs = Vec::from_iter((0..cores.min(suites.len())).map(|_| scope.spawn(run_waiting)));
        for run in runs {
            report.merge(run.join().expect("a runner panicked")?);
        }
        Ok(())
    })
}

/// Returns this run's own copy of `project`. A bad import fails the run, but does not end it.
fn stage(
    project: &Project,
    godot: &Godot,
    sandbox: &Sandbox,
    report: &mut Report,
) -> Result<PathBuf> {
    let imported = project.import(godot)?;
    if !imported.problems.is_empty() {
        let name = format!("importing {}", project.dir().display());
        report.record(&name, &imported.problems, &[]);
    }
    imported.copy_into(sandbox)
}
