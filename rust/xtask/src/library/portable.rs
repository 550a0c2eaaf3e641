//! Building the libraries that are shipped, on Linux: stripped, small, and content with old systems.
//!
//! Link-time optimisation makes them smaller. It takes minutes, which everyday builds are spared.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::facts::{OLDEST_GLIBC, OLDEST_MACOS, dotted};
use super::toolchain::{Toolchain, build_std};
use super::{PACKAGE, Platform, bindings};
use crate::{process, workspace};

/// It needs nothing of Microsoft's to link, and has fast thread-locals, which MinGW's lacks.
pub const WINDOWS_TARGET: &str = "x86_64-pc-windows-gnullvm";

/// Has Cargo build a library that is shipped. Players need no Visual C++ runtime.
pub fn for_shipping(cargo: &mut Command) -> &mut Command {
    cargo
        .args(["--release", "--package", PACKAGE])
        // A package with settings of its own takes no `strip` from its profile.
        .args(["--config", &format!("profile.release.package.{PACKAGE}.strip='symbols'")])
        .env("CARGO_PROFILE_RELEASE_LTO", "fat")
        .env("CARGO_TARGET_AARCH64_PC_WINDOWS_MSVC_RUSTFLAGS", "-Ctarget-feature=+crt-static")
        .env("CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS", "-Ctarget-feature=+crt-static")
}

/// The link optimises as the last crate does, and for size it would vectorise none of the core's loops.
/// So that crate is optimised for speed, with each of its own functions marked to stay small.
pub const SPEED_AT_LINK: [&str; 2] = ["-Copt-level=3", "-Cllvm-args=-force-attribute=optsize"];

/// Godot's web templates load side modules, and have no exceptions for a panic to unwind with.
const WEB_FLAGS: &str = "-Clink-arg=-sSIDE_MODULE=2 -Zdefault-visibility=hidden \
    -Zlink-native-libraries=no -Cpanic=abort -Zemscripten-wasm-eh=false";

/// Returns the library's path.
pub fn build(platform: &Platform, toolchain: &Toolchain) -> Result<PathBuf> {
    eprintln!("Building {}", platform.library());
    let target = match platform.os {
        "windows" => WINDOWS_TARGET,
        "macos" => "universal2-apple-darwin",
        _ => platform.triples[0],
    };
    let mut cargo = cargo_for(platform.os, target, toolchain)?;
    for_shipping(bindings::restrict(&mut cargo)?);
    // Either would replace the flags that a target needs.
    cargo.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    if platform.os == "web" {
        // At a higher level it runs Binaryen, of which conda-forge's is too old for it.
        cargo.args(["--", "-Clink-arg=-O1"]);
    } else if platform.os != "macos" {
        cargo.arg("--").args(SPEED_AT_LINK);
    }
    process::run(&mut cargo)?;
    Ok(workspace::cargo_target_dir().join(target).join("release").join(platform.cargo_name()))
}

fn cargo_for(os: &str, target: &str, toolchain: &Toolchain) -> Result<Command> {
    let mut cargo = toolchain.command(if os == "web" { "cargo" } else { "cargo-zigbuild" })?;
    // Only `zigbuild` joins two processors in one library, and it takes no flags for one crate.
    cargo.args([if os == "macos" { "zigbuild" } else { "rustc" }, "--target"]);
    match os {
        // A library needs the glibc that it was linked against.
        "linux" => cargo.arg(format!("{target}.{}", dotted(&OLDEST_GLIBC))),
        "macos" => cargo.arg(target).env("MACOSX_DEPLOYMENT_TARGET", dotted(&OLDEST_MACOS)),
        "web" => build_std(cargo.arg(target), "std,panic_abort")
            .env("CARGO_TARGET_WASM32_UNKNOWN_EMSCRIPTEN_RUSTFLAGS", WEB_FLAGS)
            .env("CFLAGS_wasm32_unknown_emscripten", "-fPIC -fvisibility=hidden"),
        _ => build_std(cargo.arg(target), "std"),
    };
    Ok(cargo)
}
