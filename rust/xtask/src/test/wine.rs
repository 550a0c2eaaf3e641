//! Runs the core's tests as Windows programs, under Wine.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::report::Report;
use super::rust;
use crate::library::portable::WINDOWS_TARGET;
use crate::library::toolchain::{Toolchain, build_std};
use crate::{files, process, workspace};

/// Rust's standard library takes random numbers from this function, which Wine 8 lacks.
const BCRYPT_PRIMITIVES: &str = "
    unsigned char SystemFunction036(void *, unsigned);
    __declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) {
        return SystemFunction036(bytes, count);
    }";

pub fn run(filter: Option<&str>, report: &mut Report) -> Result<()> {
    which::which("wine").context("Wine is missing; Debian's packages are wine and wine64")?;
    let (toolchain, home) = (Toolchain::fetch()?, workspace::output_dir().join("wine"));
    build_missing_library(&toolchain, &home)?;
    let mut cargo = toolchain.command("cargo-zigbuild")?;
    cargo.args(["test", "--no-fail-fast", "--tests", "--package", "voxel_arena_core"]);
    build_std(&mut cargo, "std").args(["--target", WINDOWS_TARGET]);
    cargo.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNULLVM_RUNNER", "wine");
    // Nobody debugs these, and Zig would write a database of symbols for each.
    cargo.env("CARGO_PROFILE_DEV_DEBUG", "false");
    with_settings(&mut cargo, &home);
    rust::follow(cargo, "cargo test under Wine", filter, report)
}

fn build_missing_library(toolchain: &Toolchain, home: &Path) -> Result<()> {
    files::write(&home.join("bcryptprimitives.c"), BCRYPT_PRIMITIVES)?;
    let arguments = "zig cc -- -target x86_64-windows-gnu -shared -Os bcryptprimitives.c -ladvapi32 \
                     -o bcryptprimitives.dll";
    process::run(toolchain.command("cargo-zigbuild")?.current_dir(home).args(arguments.split(' ')))
}

fn with_settings(command: &mut Command, home: &Path) {
    command
        .env("WINEPREFIX", home.join("prefix"))
        .env("WINEPATH", home)
        .env("WINEDEBUG", "-all")
        // Wine would ask to download .NET and a browser.
        .env("WINEDLLOVERRIDES", "mscoree,mshtml=")
        // In any other encoding, it refuses most file names.
        .env("LC_ALL", "C.UTF-8");
}
