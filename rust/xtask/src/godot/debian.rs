//! Unpacks Godot, with software OpenGL and Vulkan, from Debian's packages into a private folder.
//! It needs no root, and leaves the system's packages and apt sources as they are.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{files, process};

/// The first release with Godot 4.6.
const RELEASE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const LIBRARIES: &str = "usr/lib/x86_64-linux-gnu";
const LOADER: &str = "ld-linux-x86-64.so.2";

/// Each is the name both of a package and of the program in it.
const PROGRAMS: [&str; 3] = ["godot", "godot-template-debug", "godot-template-release"];
const SUPPORT_PACKAGES: [&str; 7] = [
    "libegl1",
    "libgl1",
    "libgl1-mesa-dri",
    "libglx-mesa0",
    "libvulkan1",
    "mesa-vulkan-drivers",
    "patchelf",
];

pub fn is_host() -> bool {
    cfg!(all(target_os = "linux", target_arch = "x86_64"))
        && fs::read_to_string("/etc/os-release")
            .is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
}

/// Returns the path of a launcher in `home`, which is filled first if need be.
pub fn fetch(home: &Path) -> Result<PathBuf> {
    let launcher = home.join("godot");
    if launcher.exists() {
        return Ok(launcher);
    }
    eprintln!("Fetching Godot from Debian's packages into {}", home.display());
    let (apt, root) = (home.join("apt"), home.join("root"));
    // An interrupted attempt may have left it half patched. Its downloads are still good.
    files::remove_dir_if_present(&root)?;
    unpack(&download(&apt)?, &root)?;
    relink(&root)?;
    // Last, since it marks the folder as complete.
    write_launcher(&launcher, &root)?;
    files::remove_dir_if_present(&apt)?;
    Ok(launcher)
}

/// Where the release template is, if `launcher` is one that [`fetch`] returned.
pub fn release_template(launcher: &Path) -> PathBuf {
    launcher.with_file_name("root/usr/bin/godot-template-release")
}

/// Returns the package files. Apt starts from an empty state, so they include every dependency.
fn download(dir: &Path) -> Result<Vec<PathBuf>> {
    let archives = dir.join("cache/archives");
    fs::create_dir_all(archives.join("partial"))?;
    fs::create_dir_all(dir.join("lists/partial"))?;
    fs::write(dir.join("status"), "")?;
    let source = format!("deb [signed-by={KEYRING}] {} {RELEASE} main\n", mirror()?);
    fs::write(dir.join("sources.list"), source)?;
    let settings = dir.join("apt.conf");
    fs::write(&settings, apt_settings(dir))?;

    let apt_get = || {
        let mut command = Command::new("apt-get");
        command.arg("--config-file").arg(&settings);
        command
    };
    process::run(apt_get().args(["update", "--error-on=any"]))?;
    process::run(
        apt_get()
            .args(["install", "-y", "--download-only", "--no-install-recommends"])
            .args(PROGRAMS)
            .args(SUPPORT_PACKAGES),
    )?;
    let packages = files::list(&archives)?.into_iter();
    Ok(packages
        .filter(|file| files::has_extension(file, "deb"))
        .map(|file| archives.join(file))
        .collect())
}

fn mirror() -> Result<String> {
    let mut command = Command::new("apt-get");
    command.args(["indextargets", "--no-release-info", "--format", "$(REPO_URI)"]);
    process::read(&mut command)?
        .lines()
        .find(|uri| uri.ends_with("/debian/"))
        .map(str::to_owned)
        .context("apt's sources name no Debian mirror")
}

fn apt_settings(dir: &Path) -> String {
    let dir = dir.display();
    // The hooks tend the system's own lists, and apt's usual user may not write to a home folder.
    format!(
        r#"#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
APT::Sandbox::User "root";
Dir::Cache "{dir}/cache";
Dir::Etc::SourceList "{dir}/sources.list";
Dir::Etc::SourceParts "/dev/null";
Dir::State::Lists "{dir}/lists";
Dir::State::status "{dir}/status";
"#
    )
}

fn unpack(packages: &[PathBuf], root: &Path) -> Result<()> {
    for (index, package) in packages.iter().enumerate() {
        eprint!("\rUnpacking {} of {}", index + 1, packages.len());
        process::run(Command::new("dpkg-deb").arg("-x").arg(package).arg(root))?;
    }
    eprintln!();
    Ok(())
}

/// The programs need a newer glibc than the host's, so they get the unpacked loader. Patching
/// them, instead of starting them through that loader, lets Godot start itself again.
fn relink(root: &Path) -> Result<()> {
    let libraries = root.join(LIBRARIES);
    let loader = libraries.join(LOADER);
    let patchelf = || {
        let mut command = Command::new(&loader);
        command.arg("--library-path").arg(&libraries);
        command.arg(root.join("usr/bin/patchelf"));
        command
    };
    let search_path = format!("{0}:{0}/pulseaudio", libraries.display());
    for program in PROGRAMS {
        process::run(
            patchelf()
                .arg("--set-interpreter")
                .arg(&loader)
                .args(["--force-rpath", "--set-rpath", &search_path])
                .arg(root.join("usr/bin").join(program)),
        )?;
    }
    // A library's own RUNPATH would hide the program's RPATH from it.
    for entry in fs::read_dir(&libraries)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let has_runpath = name.starts_with("libpulse") || name.starts_with("libLLVM.so");
        if has_runpath && entry.file_type()?.is_file() {
            process::run(patchelf().arg("--remove-rpath").arg(entry.path()))?;
        }
    }
    Ok(())
}

fn write_launcher(launcher: &Path, root: &Path) -> Result<()> {
    let root = root.to_string_lossy().replace('\'', r"'\''");
    let script = format!(
        r#"#!/bin/sh
root='{root}'
export LIBGL_DRIVERS_PATH="$root/{LIBRARIES}/dri"
export VK_DRIVER_FILES="$root/usr/share/vulkan/icd.d/lvp_icd.json"
export XKB_CONFIG_ROOT="$root/usr/share/X11/xkb"
export __EGL_VENDOR_LIBRARY_DIRS="$root/usr/share/glvnd/egl_vendor.d"
exec "$root/usr/bin/godot" "$@"
"#
    );
    let incoming = launcher.with_extension("new");
    fs::write(&incoming, script)?;
    process::run(Command::new("chmod").arg("+x").arg(&incoming))?;
    Ok(fs::rename(incoming, launcher)?)
}
