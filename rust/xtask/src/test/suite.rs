//! Finds the GDScript suites, and says what each runs under.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::filter::Filter;
use crate::files;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Headless,
    Pixels,
    Editor,
}

/// One of the ways in which Godot is started for a suite.
#[derive(Clone, Copy)]
pub struct Setup {
    /// The physics engine, the renderer or `editor`.
    pub base: &'static str,
    pub threads: Threads,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Threads {
    Default,
    /// Physics and rendering have their own, and physics is interpolated.
    More,
    /// The addon has none, as on the web.
    None,
}

impl Kind {
    const ALL: [Self; 3] = [Self::Headless, Self::Pixels, Self::Editor];

    fn folder(self) -> &'static str {
        match self {
            Self::Headless => "suites",
            Self::Pixels => "pixels",
            Self::Editor => "editor",
        }
    }
}

impl Setup {
    pub fn label(self) -> String {
        match self.threads {
            Threads::Default => self.base.into(),
            Threads::More => format!("{}, threaded", self.base),
            Threads::None => format!("{}, without threads", self.base),
        }
    }
}

pub struct Suite {
    /// The script's path in the project, without `.gd`.
    pub name: String,
    pub kind: Kind,
    pub tests: Vec<String>,
    pub fixed_fps: Option<u32>,
    also_threaded: bool,
    also_without_threads: bool,
}

/// The suites with only the tests that `filter` accepts. A suite that declares no test is
/// returned too, so that it can be reported.
pub fn discover(project: &Path, filter: &Filter) -> Result<Vec<Suite>> {
    let mut suites = Vec::new();
    for kind in Kind::ALL {
        let folder = project.join(kind.folder());
        for file in files::list(&folder)? {
            let path = files::with_slashes(&file);
            let Some(stem) = path.strip_suffix("_test.gd") else {
                continue;
            };
            let name = format!("{}/{stem}_test", kind.folder());
            let mut suite = Suite::read(project, &name, kind)?;
            let is_wanted_but_empty = suite.tests.is_empty() && filter.matches(&suite.name, "");
            suite.tests.retain(|test| filter.matches(&suite.name, test));
            if !suite.tests.is_empty() || is_wanted_but_empty {
                suites.push(suite);
            }
        }
    }
    Ok(suites)
}

impl Suite {
    /// A suite with all its tests, given the script's path in `project` without `.gd`.
    pub fn read(project: &Path, name: &str, kind: Kind) -> Result<Self> {
        let source = fs::read_to_string(project.join(format!("{name}.gd")))?;
        Ok(Self::parse(name.to_owned(), kind, &source))
    }

    /// Reads the text, since asking Godot would cost a start for each suite that is not wanted.
    fn parse(name: String, kind: Kind, source: &str) -> Self {
        let tests = source
            .lines()
            .filter_map(|line| line.strip_prefix("func ")?.split_once('('))
            .map(|(function, _)| function.trim().to_owned())
            .filter(|function| function.starts_with("test_"))
            .collect();
        let fixed_fps = source.lines().find_map(|line| {
            let (_, value) = line.strip_prefix("const FIXED_FPS")?.split_once('=')?;
            value.split_whitespace().next()?.parse().ok()
        });
        let [also_threaded, also_without_threads] =
            ["const ALSO_THREADED", "const ALSO_WITHOUT_THREADS"]
                .map(|start| source.lines().any(|line| line.starts_with(start)));
        Self { name, kind, tests, fixed_fps, also_threaded, also_without_threads }
    }

    pub fn setups(&self) -> Vec<Setup> {
        let bases: &[_] = match self.kind {
            Kind::Headless => &["jolt", "godot"],
            Kind::Pixels => &["gl_compatibility", "forward_plus", "mobile"],
            Kind::Editor => &["editor"],
        };
        let in_each = |threads| bases.iter().map(move |&base| Setup { base, threads });
        in_each(Threads::Default)
            .chain(in_each(Threads::More).filter(|_| self.also_threaded))
            .chain(in_each(Threads::None).take(self.also_without_threads.into()))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_top_level_test_methods_count() {
        let source = "const FIXED_FPS := 60  # Why.\nfunc test_a():\nfunc helper():\n\
                      #func test_off():\n\tfunc test_inner():\nfunc test_b() -> void:";
        let suite = Suite::parse(String::new(), Kind::Headless, source);
        assert_eq!(suite.tests, ["test_a", "test_b"]);
        assert_eq!(suite.fixed_fps, Some(60));
    }
}
