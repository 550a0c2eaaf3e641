use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, io, process, thread};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rusqlite::Connection;
use tempfile::TempDir;
use voxel_arena_core::formats::FormatError;
use voxel_arena_core::storage::Problem;

use super::*;

const CHILD_PATH: &str = "VOXEL_TEST_DATABASE";
const HERE: [i32; 3] = [1, -1, 1];
const THERE: [i32; 3] = [-100, 40, 7];

/// With block 7 `HERE` and block 8 `THERE`.
fn saved_game() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my world #1%20.db");
    let mut game = Game::open(&path);
    game.write(HERE, 7);
    game.write(THERE, 8);
    game.save().unwrap();
    (folder, path)
}

fn count(path: &Path, table: &str) -> i64 {
    let query = format!("SELECT count(*) FROM {table}");
    Connection::open(path).unwrap().query_row(&query, [], |row| row.get(0)).unwrap()
}

#[test]
fn the_fixture_of_version_1_opens() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    fs::write(&path, include_bytes!("../../../../../tests/fixtures/formats/database_v1.db"))
        .unwrap();
    let mut game = Game::open(&path);
    assert_eq!(
        [HERE, [2, -1, 1], [3, -1, 1], THERE].map(|at| game.get(at)),
        [7, 0, 2, 8].map(plain)
    );
    assert_eq!((game.save(), game.problems()), (Ok(()), vec![]));
}

#[test]
fn only_edited_chunks_are_stored_and_they_then_leave_memory() {
    let (_folder, path) = saved_game();
    let mut game = Game::open(&path);
    game.layer().load_area(span([-40; 3], [40; 3])).unwrap();
    game.write([-5, 0, -5], 9);
    game.unload();
    game.endless().store().pack();
    assert!(game.endless().stored_bytes() > 0);
    game.frame();
    assert_eq!(
        (count(&path, "chunks"), game.endless().stored_bytes(), game.layer().grid().voxel_count()),
        (3, 0, 0)
    );
}

#[test]
fn another_source_gives_a_warning_and_keeps_the_edits() {
    let (_folder, path) = saved_game();
    let mut game = Game::open_on(&path, Floor::new(3, "other"));
    for expected in [vec![Problem::OtherSource(NAME.into())], vec![]] {
        game.save().unwrap();
        assert_eq!(game.problems(), expected);
    }
    assert_eq!(game.get(THERE), plain(8));
}

/// An edit fails to be saved, which leaves the file as it is, and is saved after `repair`.
fn assert_waits(path: &Path, cause: DatabaseError, repair: impl FnOnce()) -> Game {
    let bytes = fs::read(path).ok();
    let mut game = Game::open(path);
    game.get(HERE);
    game.write([2, -1, 1], 9);
    game.unload();
    (0..2).for_each(|_| game.world.save_before_leaving());
    assert_eq!(game.problems(), [Problem::Failed(cause.clone())]);
    assert_eq!(game.save(), Err(cause));
    assert_eq!(game.get([2, -1, 1]), plain(9));
    assert!(fs::read(path).ok() == bytes);

    repair();
    game.save().unwrap();
    assert_eq!(Game::open(path).get([2, -1, 1]), plain(9));
    game
}

// Windows lets no other handle read a locked file.
#[cfg(unix)]
#[test]
fn a_locked_database_is_read_and_written_once_it_is_free() {
    let (_folder, path) = saved_game();
    let other = Connection::open(&path).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let mut blind = Game::open(&path);
    assert_eq!(blind.layer().saved_contents(), Err(DatabaseError::Locked));

    let mut game = assert_waits(&path, DatabaseError::Locked, || drop(other));
    assert_eq!([HERE, [2, -1, 1]].map(|at| game.get(at)), [7, 9].map(plain));
}

#[test]
fn a_read_only_database_is_still_read() {
    let (_folder, path) = saved_game();
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    assert_eq!(Game::open(&path).get(HERE), plain(7));
    assert_waits(&path, DatabaseError::ReadOnly, || fs::set_permissions(&path, writable).unwrap());
}

#[test]
fn foreign_and_newer_files_are_left_alone() {
    let (folder, path) = saved_game();
    let run = |sql: &str| Connection::open(&path).unwrap().execute_batch(sql).unwrap();
    let remove = || fs::remove_file(&path).unwrap();
    run("PRAGMA user_version = 2");
    assert_waits(&path, DatabaseError::Newer(2), remove);
    remove();
    run("CREATE TABLE scores (name)");
    assert_waits(&path, DatabaseError::Foreign, remove);
    for text in
        ["x", "A letter that is longer than the header of a database would be. ".repeat(9).as_str()]
    {
        fs::write(&path, text).unwrap();
        assert_waits(&path, DatabaseError::Foreign, remove);
    }
    let missing = folder.path().join("saves");
    assert_waits(&missing.join("a.db"), DatabaseError::NoFolder, || {
        fs::create_dir(&missing).unwrap()
    });
    assert_eq!(Game::open(&missing).save(), Err(DatabaseError::CannotOpen));
}

#[test]
fn a_damaged_row_costs_its_chunk_alone_and_is_kept() {
    for damage in
        ["CAST(edits || 'x' AS BLOB)", "17", "x''", "(SELECT edits FROM chunks WHERE x != 0)"]
    {
        let (_folder, path) = saved_game();
        let sql = format!("UPDATE chunks SET edits = {damage} WHERE x = 0");
        Connection::open(&path).unwrap().execute_batch(&sql).unwrap();
        let mut game = Game::open(&path);
        for _ in 0..2 {
            assert_eq!([HERE, THERE].map(|at| game.get(at)), [2, 8].map(plain));
            game.unload();
        }
        game.frame();
        let problems = game.problems();
        let is_named =
            |at: &IVec3, cause: &FormatError| *at == IVec3::NEG_Y && *cause != FormatError::Empty;
        assert!(
            matches!(&problems[..], [Problem::DamagedRow(_, at, cause)] if is_named(at, cause))
        );
        game.write(THERE, 9);
        game.save().unwrap();
        assert_eq!(count(&path, "damaged_chunks"), 0);

        game.write(HERE, 9);
        game.save().unwrap();
        assert_eq!((count(&path, "damaged_chunks"), Game::open(&path).get(HERE)), (1, plain(9)));
    }
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_loses_nothing() {
    const TEST: &str = "streaming::database::a_write_that_fails_halfway_loses_nothing";
    if let Some(path) = env::var_os(CHILD_PATH) {
        let mut game = Game::open(path.as_ref());
        (0..3000).for_each(|x| game.write([16 * x + 1, -1, 1], 9));
        assert!(game.save().is_err() && game.endless().stored_bytes() > 0);
        game.get(HERE);
        game.unload();
        return assert_eq!([HERE, THERE].map(|at| game.get(at)), [9, 8].map(plain));
    }
    let (_folder, path) = saved_game();
    let output = Command::new("sh")
        .args(["-c", r#"trap "" XFSZ; ulimit -f 100; exec "$@""#, "sh"])
        .arg(env::current_exe().unwrap())
        .args(["--exact", TEST])
        .env(CHILD_PATH, &path)
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    assert_eq!((Game::open(&path).get(HERE), count(&path, "chunks")), (plain(7), 2));
}

/// In chunks of their own, so that a transaction has several rows.
fn counters() -> impl Iterator<Item = [i32; 3]> {
    (0..8).map(|x| [16 * x, 99, 0])
}

fn read_counter(game: &mut Game) -> u32 {
    let values = Vec::from_iter(counters().map(|at| game.get(at).block().map_or(0, |b| b.get())));
    assert!(values.iter().all(|&value| value == values[0]), "half a transaction: {values:?}");
    values[0]
}

/// Raises the counters and prints each saved value, until it is killed or its parent is gone.
fn keep_saving(path: &Path) -> ! {
    thread::spawn(|| {
        _ = io::stdin().read_line(&mut String::new());
        process::exit(0);
    });
    let mut game = Game::open(path);
    println!("\nready");
    loop {
        let next = read_counter(&mut game) + 1;
        counters().for_each(|at| game.write(at, next));
        game.save().unwrap();
        println!("{next}");
    }
}

#[test]
fn a_killed_game_keeps_all_that_was_confirmed() {
    const TEST: &str = "streaming::database::a_killed_game_keeps_all_that_was_confirmed";
    if let Some(path) = env::var_os(CHILD_PATH) {
        keep_saving(path.as_ref());
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
    let mut confirmed = 0;
    for round in 0..200 {
        let mut child = Command::new(env::current_exe().unwrap())
            .args(["--exact", TEST, "--nocapture"])
            .env(CHILD_PATH, &path)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.any(|line| line == "ready"));
        // Every other round is killed after a save, however slow the disk is.
        let first = Vec::from_iter(lines.by_ref().take(round % 2));
        thread::sleep(Duration::from_micros(random.next_u64() % 15_000));
        child.kill().unwrap();
        child.wait().unwrap();
        confirmed =
            first.into_iter().chain(lines).last().map_or(confirmed, |line| line.parse().unwrap());

        let mut game = Game::open(&path);
        assert!(read_counter(&mut game) >= confirmed, "round {round}");
        assert_eq!(game.problems(), [], "round {round}");
    }
    assert!(confirmed >= 100);
}

#[test]
fn an_autosave_reaches_every_chunk_that_was_edited_before_it_under_steady_editing() {
    let (_folder, path) = saved_game();
    let mut game = Game::open(&path);
    game.frame();
    game.write(THERE, 9);
    while game.now <= Duration::from_secs(2) + FRAME {
        let block = 1 + (game.now.as_millis() / FRAME.as_millis()) as u32;
        counters().for_each(|at| game.write(at, block));
        game.frame();
    }
    let mut saved = Game::open(&path);
    assert_eq!(saved.get(THERE), plain(9));
    assert!(read_counter(&mut saved) > 0);
}

// Windows deletes no open file.
#[cfg(unix)]
#[test]
fn a_file_that_is_deleted_in_play_is_named_as_the_cause() {
    let (_folder, path) = saved_game();
    let mut game = Game::open(&path);
    game.get(HERE);
    fs::remove_file(&path).unwrap();
    game.write(HERE, 9);
    assert_eq!([game.save(), game.save()], [Err(DatabaseError::Moved), Ok(())]);
    assert_eq!(Game::open(&path).get(HERE), plain(9));
}
