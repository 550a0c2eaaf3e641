//! A save is all or nothing.

use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, process, thread};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use tempfile::TempDir;
use voxel_arena_core::formats::file::write_atomically;
use voxel_arena_core::formats::save::Save;
use voxel_arena_core::glam::IVec3;

use crate::samples::{block, grid_of, metadata, save_of};

/// Set in a child process, to the file that it is to write.
const CHILD_PATH: &str = "VOXEL_ARENA_TEST_SAVE";

/// A save of about 250 KB, which differs throughout from one with another `id`.
fn world(id: u8) -> Save {
    let voxel = |x| (IVec3::X * x, block(id.into()), metadata(&vec![id; 60_000 + usize::from(id)]));
    save_of(grid_of((0..4).map(voxel)))
}

fn old_file() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("Bob's 世界 1.VXA");
    write_atomically(&path, &world(1).encode().unwrap()).unwrap();
    (folder, path)
}

fn load(path: &Path) -> Save {
    Save::decode(&fs::read(path).unwrap()).unwrap()
}

#[track_caller]
fn assert_only_file(path: &Path, save: &Save) {
    assert!(load(path) == *save);
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_file_is_made_and_replaced() {
    let (_folder, path) = old_file();
    assert_only_file(&path, &world(1));
    write_atomically(&path, &Save::default().encode().unwrap()).unwrap();
    assert_only_file(&path, &Save::default());
}

#[test]
fn a_path_that_cannot_be_a_file_is_an_error() {
    let (folder, path) = old_file();
    let kind = |path: &Path| write_atomically(path, b"new").unwrap_err().kind();
    assert_eq!(kind(folder.path()), ErrorKind::InvalidInput);
    assert!(write_atomically(&path.join("save"), b"new").is_err());
    assert!(write_atomically(&folder.path().join("n".repeat(300)), b"new").is_err());
    assert!(write_atomically(Path::new(""), b"new").is_err());
    assert_only_file(&path, &world(1));
}

#[test]
fn a_read_only_file_is_kept() {
    let (_folder, path) = old_file();
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    let result = write_atomically(&path, b"new");
    fs::set_permissions(&path, writable).unwrap();
    assert_eq!(result.unwrap_err().kind(), ErrorKind::PermissionDenied);
    assert_only_file(&path, &world(1));
}

#[cfg(unix)]
#[test]
fn a_link_and_permissions_outlast_a_save() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (folder, path) = old_file();
    let link = folder.path().join("link");
    symlink(&path, &link).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_keeps_the_old_file() {
    if let Some(path) = env::var_os(CHILD_PATH) {
        let result = write_atomically(path.as_ref(), &world(2).encode().unwrap());
        return println!("{:?}", result.map_err(|error| error.kind()));
    }
    let (_folder, path) = old_file();
    let output = Command::new("sh")
        .args(["-c", r#"trap "" XFSZ; ulimit -f 100; exec "$@""#, "sh"])
        .arg(env::current_exe().unwrap())
        .args(["--exact", "files::a_write_that_fails_halfway_keeps_the_old_file", "--nocapture"])
        .env(CHILD_PATH, &path)
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("Err(FileTooLarge)"), "{output:?}");
    assert_only_file(&path, &world(1));
}

/// Saves two worlds in turn, until it is killed or its parent is gone.
fn keep_saving(path: &Path) -> ! {
    let files = [2, 1].map(|id| world(id).encode().unwrap());
    thread::spawn(|| {
        _ = io::stdin().read_line(&mut String::new());
        process::exit(0);
    });
    println!("ready");
    loop {
        files.iter().for_each(|bytes| write_atomically(path, bytes).unwrap());
    }
}

#[test]
fn a_killed_save_leaves_the_old_or_the_new_file() {
    if let Some(path) = env::var_os(CHILD_PATH) {
        keep_saving(path.as_ref());
    }
    let (_folder, path) = old_file();
    let worlds = [1, 2].map(world);
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
    for round in 0..200 {
        let mut child = Command::new(env::current_exe().unwrap())
            .args(["--exact", "files::a_killed_save_leaves_the_old_or_the_new_file", "--nocapture"])
            .env(CHILD_PATH, &path)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().ends_with("ready")));
        thread::sleep(Duration::from_micros(random.next_u64() % 8000));
        assert!(child.try_wait().unwrap().is_none(), "the child stopped saving");
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(worlds.contains(&load(&path)), "round {round}");
    }
    write_atomically(&path, &worlds[0].encode().unwrap()).unwrap();
    assert_only_file(&path, &worlds[0]);
}
