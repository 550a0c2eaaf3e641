//! Files that cannot be used for a while, or at all.

use voxel_arena_core::streaming::Interest;

use super::*;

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
fn a_place_is_not_ready_until_a_locked_file_is_read_and_an_erase_holds() {
    for is_finite in [false, true] {
        let (_folder, path) = saved_game();
        let other = lock(&path);
        let mut game = if is_finite { finite_game(&path) } else { Game::open(&path) };
        game.world.wait_for_area(Some(Interest::of_box(span(HERE, HERE)).unwrap()));
        game.write(HERE, 0);
        for _ in 0..6 {
            game.frame();
            assert!(game.world.take_ended_waits(true).is_empty());
        }
        assert!(game.layer().read_cell(THERE.into()).is_err());
        assert_eq!(game.layer().saved_contents(), Err(DatabaseError::Locked));
        assert_eq!(game.problems(), [Problem::Failed(DatabaseError::Locked)]);

        drop(other);
        game.run_for(Duration::from_secs(1));
        assert_eq!(game.world.take_ended_waits(true).len(), 1);
        assert_eq!([game.block(HERE), game.block(THERE)], [0, 8]);
        game.quit();
        assert_eq!(Game::open(&path).block(HERE), 0);
    }
}

#[test]
fn a_missing_folder_is_made_and_a_closed_database_is_one_file() {
    let (folder, _) = new_file();
    let mut game = Game::open(&folder.path().join("saves/1/world.db"));
    game.write(HERE, 7);
    game.quit();
    assert_eq!(fs::read_dir(folder.path().join("saves/1")).unwrap().count(), 1);
}

#[test]
fn a_read_never_waits_for_a_write() {
    let (_folder, path) = saved_game();
    let mut game = Game::open(&path);
    game.write(HERE, 9);
    game.save().unwrap();
    let _write_in_progress = lock(&path);
    assert_eq!(game.block(THERE), 8);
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
    let manifest = format!("5658414d{:08x}02", crc32fast::hash(&[2]).swap_bytes());
    run(&format!("PRAGMA user_version = 3; UPDATE manifest SET data = x'{manifest}'"));
    assert_waits(&path, DatabaseError::Newer(3), remove);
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
    fs::write(&missing, "a file in the folder's place").unwrap();
    assert_waits(&missing.join("a.db"), DatabaseError::NoFolder, || {
        fs::remove_file(&missing).unwrap()
    });
    assert_eq!(Game::open(&missing).save(), Err(DatabaseError::CannotOpen));
}

#[test]
fn an_edit_is_written_within_a_quarter_of_a_second_under_steady_editing() {
    let (_folder, path) = saved_game();
    let mut game = Game::open(&path);
    for frame in 1..30 {
        game.write(THERE, 100 + frame);
        game.frame();
        let (_folder, copy) = copy_of(&path);
        let age = FRAME * (100 + frame - Game::open(&copy).block(THERE).max(100));
        assert!(age < Duration::from_millis(125));
    }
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
