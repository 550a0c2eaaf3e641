//! Runs GDScript suites, each in Godot processes of its own.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use super::judge::{Judge, Verdict};
use super::marker::Marker;
use super::report::Report;
use super::suite::{Kind, Setup, Suite, Threads};
use crate::godot::display::Display;
use crate::godot::{Godot, Sandbox};
use crate::process::{Event, Watched};
use crate::workspace;

const TEST_TIMEOUT: Duration = Duration::from_secs(60);

/// Longer, since a software renderer compiles its shaders first.
const START_TIMEOUT: Duration = Duration::from_secs(180);

const MAIN_SCRIPT: &str = "res://harness/main.gd";

pub struct Runner<'a> {
    pub godot: &'a Godot,
    pub sandbox: &'a Sandbox,
    pub project: PathBuf,
    pub display: Option<Display>,
    pub verbose: bool,
}

impl Runner<'_> {
    pub fn run(&self, suite: &Suite, report: &mut Report) -> Result<()> {
        let setups = suite.setups();
        if suite.tests.is_empty() {
            report.record(&suite.name, &["it has no test_* method".into()], &[]);
        } else if suite.kind == Kind::Pixels && self.display.is_none() {
            let count = suite.tests.len() * setups.len();
            report.skip(
                &suite.name,
                count,
                "there is no display and no Xvfb, or --no-pixels is given",
            );
        } else {
            for setup in setups {
                self.run_in(suite, &setup.label(), &|| self.command(suite, setup), report)?;
            }
        }
        Ok(())
    }

    /// Runs a suite in a program that starts the harness, and whose command line has its `--`.
    /// After a crash or a hang, goes on with the remaining tests in a new process.
    pub fn run_in(
        &self,
        suite: &Suite,
        label: &str,
        program: &dyn Fn() -> Command,
        report: &mut Report,
    ) -> Result<()> {
        let mut remaining = suite.tests.as_slice();
        while !remaining.is_empty() {
            let (mut judged, mut suite_failed) = (0, false);
            let mut command = program();
            command
                .arg(format!("--suite=res://{}.gd", suite.name))
                .arg(format!("--tests={}", remaining.join(",")))
                .arg(format!("--checkout={}", workspace::root().display()))
                .arg(format!("--temp={}", self.sandbox.new_dir("suite")?.display()));
            self.judge_process(command, |verdict| {
                let name = match &verdict.test {
                    Some(test) => format!("{}::{test} [{label}]", suite.name),
                    None => format!("{} [{label}], outside its tests", suite.name),
                };
                judged += usize::from(verdict.test.is_some());
                suite_failed |= verdict.test.is_none();
                match verdict.skipped.filter(|_| verdict.problems.is_empty()) {
                    Some(reason) => report.skip(&name, 1, &reason),
                    None => report.record(&name, &verdict.problems, &verdict.printed),
                }
            })?;
            if judged == 0 {
                if !suite_failed {
                    report.record(&suite.name, &["Godot quit before any test".into()], &[]);
                }
                break;
            }
            remaining = remaining.get(judged..).unwrap_or_default();
        }
        Ok(())
    }

    fn judge_process(&self, command: Command, mut on_verdict: impl FnMut(Verdict)) -> Result<()> {
        let mut godot = Watched::spawn(command)?;
        godot.set_timeout(START_TIMEOUT);
        let mut judge = Judge::default();
        loop {
            let line = match godot.next_event()? {
                Event::Line(line) => line,
                Event::Ended(ending) => {
                    judge.close(ending).into_iter().for_each(on_verdict);
                    return Ok(());
                }
            };
            match Marker::parse(&line) {
                Some(Marker::Begin(_) | Marker::End) => godot.set_timeout(TEST_TIMEOUT),
                Some(Marker::Timeout(limit)) => godot.set_timeout(limit),
                None if self.verbose => println!("{line}"),
                _ => {}
            }
            if let Some(verdict) = judge.read(&line) {
                on_verdict(verdict);
            }
        }
    }

    fn command(&self, suite: &Suite, setup: Setup) -> Command {
        let mut command = self.sandbox.command(self.godot, &self.project);
        if let Some(fps) = suite.fixed_fps {
            command.args(["--fixed-fps", &fps.to_string()]);
        }
        // Godot has no options for the physics engine or its threads, so `project.godot` ties those to
        // feature tags. Child processes inherit them.
        let part = if suite.kind == Kind::Pixels { "renderer" } else { "physics" };
        let threaded = match setup.threads {
            Threads::Default => "",
            Threads::More => ",threaded_physics,interpolation",
            Threads::None => ",voxel_arena_nothreads",
        };
        command.env("GODOT_EDITOR_CUSTOM_FEATURES", format!("{}_{part}{threaded}", setup.base));
        match (suite.kind, setup.base) {
            (Kind::Headless, physics) => {
                command
                    .args(["--headless", "--script", MAIN_SCRIPT, "--"])
                    .arg(format!("--physics={physics}"));
            }
            (Kind::Pixels, renderer) => {
                if setup.threads == Threads::More {
                    command.args(["--render-thread", "separate"]);
                }
                if let Some(display) = &self.display {
                    display.attach(&mut command);
                }
                let screenshots = workspace::output_dir().join("screenshots");
                command
                    .args(["--rendering-method", renderer, "--audio-driver", "Dummy"])
                    .args(["--script", MAIN_SCRIPT, "--"])
                    .arg(format!("--renderer={renderer}"))
                    .arg(format!("--screenshots={}", screenshots.display()));
            }
            (Kind::Editor, _) => {
                command.args(["--headless", "--editor", "--"]);
            }
        }
        command
    }
}
