//! Real processes, killed at random moments.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Instant;
use std::{io, process, thread};

use super::*;

const CHILD_PATH: &str = "VOXEL_TEST_DATABASE";

/// In a child, the path that it is to use. It then ends with its parent.
pub fn path_of_child() -> Option<PathBuf> {
    let path = env::var_os(CHILD_PATH)?;
    thread::spawn(|| {
        _ = io::stdin().read_line(&mut String::new());
        process::exit(0);
    });
    println!("\nready");
    Some(path.into())
}

/// Runs `test` as a child, and gives its further lines once it is ready.
pub fn spawn(test: &str, path: &Path) -> (Child, impl Iterator<Item = String> + use<>) {
    let mut child = Command::new(env::current_exe().unwrap())
        .args(["--exact", test, "--nocapture"])
        .env(CHILD_PATH, path)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line == "ready"));
    (child, lines)
}

fn two_layers(executor: Executor, path: &Path) -> (Game, [LayerId; 2]) {
    let mut game = Game::new(executor, Some(Flat::native(0, 1)));
    game.world.set_database_path(Some(path.into()));
    let props = game.add(2, "Props", None);
    (game, [GROUND, props])
}

/// Where the one chest is in a frame: far from the last place, and in the other layer.
fn place_of(frame: u32) -> (usize, [i32; 3]) {
    (frame as usize % 2, [400 * (frame % 7) as i32, 99, 0])
}

/// The chest's block id is its frame.
fn frame_of(game: &mut Game, layers: [LayerId; 2]) -> u32 {
    let found = (0..14).map(place_of).map(|(layer, at)| game.block_in(layers[layer], at));
    let found = Vec::from_iter(found.filter(|&block| block != 0));
    let clock = game.block(THERE);
    assert_eq!(found, Vec::from_iter((clock > 0).then_some(clock)), "it is no frame's world");
    clock
}

/// Moves the chest in each frame, and prints each frame that `save_database` has confirmed.
fn keep_playing(path: &Path) -> ! {
    let (mut game, layers) = two_layers(Executor::new(1), path);
    let mut frame = frame_of(&mut game, layers);
    loop {
        for ((layer, at), block) in [(place_of(frame), 0), (place_of(frame + 1), frame + 1)] {
            game.with_id(layers[layer]).write(at.into(), plain(block)).unwrap();
        }
        frame += 1;
        game.write(THERE, frame);
        game.frame();
        if frame.is_multiple_of(32) {
            game.save().unwrap();
            println!("{frame}");
        }
    }
}

#[test]
fn a_killed_game_leaves_the_world_of_one_frame() {
    path_of_child().inspect(|path| keep_playing(path));
    let ((_folder, path), mut random, mut confirmed) = (new_file(), Random::new(), 0);
    for round in 0..scaled(100) {
        let (mut child, mut lines) =
            spawn("kills::a_killed_game_leaves_the_world_of_one_frame", &path);
        // Every other round is killed after a save, however slow the disk is.
        let first = Vec::from_iter(lines.by_ref().take(round % 2));
        thread::sleep(Duration::from_micros(random.below(20_000) as u64));
        child.kill().unwrap();
        child.wait().unwrap();
        confirmed = first.into_iter().chain(lines).last().map_or(confirmed, |n| n.parse().unwrap());

        let (mut game, layers) = two_layers(Executor::inline(), &path);
        assert!(frame_of(&mut game, layers) >= confirmed, "round {round}");
        assert_eq!(game.problems(), [], "round {round}");
    }
    assert!(confirmed >= 50 * 32);
}

#[test]
fn a_second_process_writes_only_once_the_first_is_gone() {
    if let Some(path) = path_of_child() {
        let mut game = Game::open(&path);
        game.write(THERE, 9);
        game.save().unwrap();
        println!("saved");
        thread::sleep(Duration::MAX);
    }
    let (_folder, path) = saved_game();
    let mut game = Game::open(&path);
    assert_eq!(game.block(THERE), 8);
    let (mut child, mut lines) =
        spawn("kills::a_second_process_writes_only_once_the_first_is_gone", &path);
    assert_eq!(lines.next().unwrap(), "saved");
    game.write(HERE, 5);
    assert_eq!(game.save(), Err(DatabaseError::InUse));
    child.kill().unwrap();
    child.wait().unwrap();
    game.save().unwrap();
    assert_eq!([game.block(HERE), game.block(THERE)], [5, 9]);
}

#[test]
fn edits_outlive_their_world_until_a_lock_ends() {
    let (_folder, path) = saved_game();
    let mut game = Game::new(Executor::new(1), Some(Flat::native(0, 1)));
    game.world.set_database_path(Some(path.clone()));
    let other = lock(&path);
    game.write([500, 0, 0], 9);
    game.quit();
    drop(other);
    let started = Instant::now();
    while row_count(&path) < 3 {
        assert!(started.elapsed() < Duration::from_secs(60), "they are never written");
        thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(Game::open(&path).block([500, 0, 0]), 9);
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_loses_nothing() {
    if let Some(path) = env::var_os(CHILD_PATH) {
        let mut game = Game::open(path.as_ref());
        (0..3000).for_each(|x| game.write([16 * x + 1, -1, 1], 9));
        assert!(game.save().is_err());
        return assert_eq!([HERE, THERE].map(|at| game.block(at)), [9, 8]);
    }
    let (_folder, path) = saved_game();
    let output = Command::new("sh")
        .args(["-c", r#"trap "" XFSZ; ulimit -f 100; exec "$@""#, "sh"])
        .arg(env::current_exe().unwrap())
        .args(["--exact", "kills::a_write_that_fails_halfway_loses_nothing"])
        .env(CHILD_PATH, &path)
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    assert_eq!((Game::open(&path).block(HERE), row_count(&path)), (7, 2));
}
