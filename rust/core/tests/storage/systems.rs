//! Where systems differ: paths, case, and files that another program has open.

use voxel_arena_core::formats::file::write_atomically;

use super::*;

#[test]
fn a_long_path_with_any_letters_takes_a_database_and_a_save() {
    let root = tempfile::tempdir().unwrap();
    for depth in [0, 5, 6, 7, 12] {
        let folder = root.path().join("Żółć 世界 🧱 and some more/".repeat(depth));
        let (database, save) = (folder.join("Größe.db"), folder.join("Größe.vxa"));
        let mut game = Game::open(&database);
        game.write(HERE, 7);
        game.quit();
        assert_eq!(Game::open(&database).block(HERE), 7);
        [b"old", b"new"].into_iter().for_each(|bytes| write_atomically(&save, bytes).unwrap());
        assert_eq!(fs::read(save).unwrap(), b"new");
    }
}

#[test]
fn another_spelling_of_a_path_is_the_same_database() {
    let (folder, path) = new_file();
    fs::create_dir(folder.path().join("saves")).unwrap();
    let name = path.file_name().unwrap().to_str().unwrap();
    let name = if cfg!(windows) { name.to_uppercase() } else { name.into() };
    let mut first = Game::open(&path);
    first.write(HERE, 7);
    first.save().unwrap();
    first.write(HERE, 9);
    let held = lock(&path);
    assert_eq!(first.save(), Err(DatabaseError::Locked));
    // Only a world of the same database sees what is submitted, and not yet written.
    let mut second = Game::open(&folder.path().join("saves/..").join(name));
    assert_eq!(second.block(HERE), 9);
    drop(held);
}

#[cfg(windows)]
mod windows {
    use std::io::ErrorKind;
    use std::os::windows::fs::OpenOptionsExt;

    use super::*;

    /// As a backup or a virus scanner does.
    fn hold(path: &Path) -> fs::File {
        fs::File::options().read(true).share_mode(0).open(path).unwrap()
    }

    #[test]
    fn a_save_waits_a_moment_for_a_file_that_is_open_and_then_names_the_cause() {
        let (folder, path) = new_file();
        write_atomically(&path, b"old").unwrap();
        let held = hold(&path);
        assert_eq!(write_atomically(&path, b"new").unwrap_err().kind(), ErrorKind::ResourceBusy);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(50));
            drop(held);
        });
        write_atomically(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }

    #[test]
    fn a_database_that_is_open_elsewhere_is_waited_for_and_not_taken_for_empty() {
        let (_folder, path) = saved_game();
        let held = hold(&path);
        let mut game = Game::open(&path);
        assert!(game.layer().read_cell(HERE.into()).is_err());
        drop(held);
        game.run_for(Duration::from_secs(1));
        assert_eq!(game.block(HERE), 7);
    }

    #[test]
    fn a_database_can_be_deleted_as_soon_as_it_is_left() {
        for _ in 0..20 {
            let (_folder, path) = new_file();
            let mut game = Game::new(Executor::new(1), Some(Flat::native(0, 1)));
            game.world.set_database_path(Some(path.clone()));
            game.write(HERE, 7);
            game.frame();
            game.world.set_database_path(None);
            fs::remove_file(&path).unwrap();
        }
    }
}
