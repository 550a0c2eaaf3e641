//! `cargo xtask`: builds, runs, tests, lints and ships Voxel Arena.

mod addon;
mod api;
mod bench;
mod demo;
mod files;
mod godot;
mod install;
mod library;
mod lint;
mod package;
mod process;
mod project;
mod test;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;

use crate::flags::{Xtask, XtaskCmd};

mod flags {
    use std::path::PathBuf;

    xflags::xflags! {
        /// Builds, runs, tests, lints and ships Voxel Arena.
        cmd xtask {
            /// Put an optimised library into addons/voxel_arena.
            cmd build {
                /// Build for another platform, such as aarch64-linux-android.
                optional --target triple: String
                /// Build the library that `package` ships, which loads on older systems too.
                optional --portable
            }

            /// Build the addon and copy it into a Godot project, in place of any older copy.
            cmd install {
                /// The folder that holds project.godot.
                required project: PathBuf
                /// Use the library that is already in the addon.
                optional --no-build
            }

            /// Build the addon and write it to target/package as a zip.
            cmd package {
                /// On Linux: build for Windows, macOS, Linux and the web, with compilers that it fetches.
                optional --all
                /// Use the libraries that are already in the addon.
                optional --no-build
            }

            /// Rewrite the listing of the public API, and the class reference.
            cmd api {
                /// Also accept that listed members are removed or changed, which breaks games.
                optional --breaking
                /// Use the library that is already in the addon.
                optional --no-build
            }

            /// Open the menu of demos, or with no display play a scripted round of each.
            cmd demo {
                /// A MagicaVoxel file to open in the sandbox.
                optional model: PathBuf
                /// Use the library that is already in the addon.
                optional --no-build
            }

            /// Run the Rust tests, then the GDScript suites in Godot.
            cmd test {
                /// Part of a suite's or a test's name, or of both as `suite::test`.
                optional filter: String
                /// Skip the suites that need a window.
                optional --no-pixels
                /// Leave out the Rust tests.
                optional --godot-only
                /// On Linux: run only the core's tests, as Windows programs under Wine.
                optional --wine
                /// Use the library that is already in the addon.
                optional --no-build
                /// Show all that Godot prints, also for tests that pass.
                optional -v, --verbose
            }

            /// Measure speed and memory beside GridMap, in Godot.
            cmd bench {
                /// Part of a section's name, such as `hills` or `calls`.
                optional filter: String
                /// The folder of Zylann's Voxel Tools addon, to measure that too.
                optional --peer dir: PathBuf
                /// A commit of this project, to compare with in place of the peers.
                optional --against commit: String
                /// A MagicaVoxel file to time as well.
                repeated --vox model: PathBuf
                /// How often to run each case; 5 unless given.
                optional --runs count: usize
                /// Use the library that is already in the addon.
                optional --no-build
            }

            /// On Linux: check that the code compiles for other platforms, without linking it.
            cmd check {
                /// Such as aarch64-linux-android.
                repeated triples: String
            }

            /// Check the formatting, lints and types of all Rust and GDScript.
            cmd lint {
                /// Check only the GDScript.
                optional --godot-only
                /// Use the library that is already in the addon.
                optional --no-build
            }
        }
    }
}

fn main() -> ExitCode {
    run(Xtask::from_env_or_exit().subcommand).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(command: XtaskCmd) -> Result<ExitCode> {
    match command {
        XtaskCmd::Api(flags) => api::run(&flags)?,
        XtaskCmd::Bench(flags) => bench::run(&flags)?,
        XtaskCmd::Build(flags) => library::run(&flags)?,
        XtaskCmd::Check(flags) => lint::check_targets(&flags.triples)?,
        XtaskCmd::Demo(flags) => demo::run(&flags)?,
        XtaskCmd::Install(flags) => install::run(&flags)?,
        XtaskCmd::Lint(flags) => lint::run(&flags)?,
        XtaskCmd::Package(flags) => package::run(&flags)?,
        XtaskCmd::Test(flags) => return test::run(&flags),
    }
    Ok(ExitCode::SUCCESS)
}
