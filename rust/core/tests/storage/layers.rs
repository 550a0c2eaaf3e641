//! A layer's name, source, parent or lifetime never decides whether its voxels survive.

use voxel_arena_core::formats;
use voxel_arena_core::grid::Grid;

use super::*;

/// A script adds these layers, and each gives its block at `HERE`.
fn blocks_of(path: &Path, layers: &[(&str, Option<&str>)]) -> Vec<u32> {
    let mut game = finite_game(path);
    let ids = Vec::from_iter((2..).zip(layers).map(|(id, &(name, key))| game.add(id, name, key)));
    let blocks = ids.into_iter().map(|id| game.block_in(id, HERE)).collect();
    game.quit();
    blocks
}

fn scene_of(cells: &[[i32; 3]]) -> Vec<u8> {
    let mut grid = Grid::default();
    cells.iter().for_each(|&at| _ = grid.set(at.into(), plain(4), None));
    formats::layer::encode(&grid.into())
}

#[test]
fn a_renamed_layer_is_found_by_its_key_or_by_its_last_name() {
    let (_folder, path) = new_file();
    let mut game = finite_game(&path);
    let old = game.add(2, "Ground", None);
    game.with_id(old).write(HERE.into(), plain(7)).unwrap();
    game.world.rename_layer(old, "Old".into());
    let new = game.add(3, "Ground", None);
    game.with_id(new).write(HERE.into(), plain(8)).unwrap();
    assert_eq!(
        [old, new].map(|id| game.with_id(id).storage_key().to_owned()),
        ["Ground", "Ground2"]
    );
    game.quit();

    assert_eq!(blocks_of(&path, &[("Ground", None), ("Old", None)]), [8, 7]);
    assert_eq!(blocks_of(&path, &[("Old", None), ("Other", None)]), [7, 0]);
    assert_eq!(blocks_of(&path, &[("Old", None), ("Ground", None)]), [7, 8]);
    assert_eq!(blocks_of(&path, &[("Old", Some("from a scene"))]), [7]);
    assert_eq!(blocks_of(&path, &[("Third name", Some("from a scene"))]), [7]);
}

#[test]
fn a_save_finds_a_renamed_layer() {
    let mut game = Game::new(Executor::inline(), None);
    game.write(HERE, 7);
    let mut save = game.world.to_save(Vec::new()).unwrap();
    game.layer().clear();
    game.world.rename_layer(GROUND, "Renamed".into());
    let namesake = game.add(2, NAME, None);
    game.world.match_layers(&mut save).unwrap();
    game.world.load(save).unwrap();
    assert_eq!([GROUND, namesake].map(|id| game.block_in(id, HERE)), [7, 0]);
}

#[test]
fn a_finite_layer_keeps_only_what_differs_from_its_scene() {
    let (_folder, path) = new_file();
    let open = |scene: &[[i32; 3]]| {
        let mut game = finite_game(&path);
        game.layer().set_scene_data(&scene_of(scene)).unwrap();
        game.layer().with_stored_voxels();
        game
    };
    let cells = [[0, 0, 0], [1, 0, 0], [2, 0, 0], [3, 0, 0]];
    let mut game = open(&cells[..2]);
    game.write(cells[0], 0);
    game.write(cells[2], 7);
    game.quit();
    let mut game = open(&[cells[0], cells[2], cells[3]]);
    assert_eq!(cells.map(|at| game.block(at)), [0, 0, 7, 4]);
    game.layer().clear();
    game.quit();
    assert_eq!(open(&[cells[0], cells[2], cells[3]]).layer().grid().voxel_count(), 0);
}

#[test]
fn voxels_from_before_a_database_go_only_into_one_without_rows_and_the_scene_stays() {
    let (_folder, path) = new_file();
    for block in [7, 8] {
        let mut game = Game::new(Executor::inline(), None);
        game.layer().set_scene_data(&scene_of(&[THERE])).unwrap();
        game.write(HERE, block);
        game.world.set_database_path(Some(path.clone()));
        game.wait_for_autosave();
        assert_eq!((game.block(HERE), game.block(THERE), row_count(&path)), (7, 4, 1));
    }
}

#[test]
fn a_layer_that_is_not_persistent_is_neither_read_nor_written() {
    let (_folder, path) = saved_game();
    let mut game = finite_game(&path);
    game.world.set_persistent(GROUND, false);
    game.write([500, 0, 0], 9);
    assert_eq!((game.save(), game.block(HERE), row_count(&path)), (Ok(()), 0, 2));
    game.world.set_database_path(None);
    assert_eq!(game.block([500, 0, 0]), 9);
}

#[test]
fn a_layer_takes_its_voxels_to_another_world() {
    let (_folder, path) = saved_game();
    let (mut game, mut other) = (Game::open(&path), Game::new(Executor::inline(), None));
    other.world.remove_layer(GROUND);
    other.world.add_layer(game.world.remove_layer(GROUND).unwrap());
    other.write(HERE, 9);
    assert_eq!([other.block(HERE), other.block(THERE)], [9, 8]);
    other.quit();
    game.quit();
    assert_eq!(Game::open(&path).block(HERE), 7);
}

#[test]
fn a_file_has_one_writer_and_the_next_never_writes_an_earlier_clear() {
    for outlives_the_first in [false, true] {
        let (_folder, path) = saved_game();
        let (mut first, mut copy) = (Game::open(&path), Game::open(&path));
        copy.layer().clear();
        copy.write([2, 0, 0], 9);
        assert_eq!((copy.block(THERE), copy.save()), (0, Err(DatabaseError::InUse)));
        copy.run_for(Duration::from_secs(5));
        assert_eq!(copy.problems(), [Problem::Failed(DatabaseError::InUse)]);
        first.write(HERE, 5);
        if outlives_the_first {
            first.quit();
            copy.wait_for_autosave();
            assert_eq!([HERE, THERE, [2, 0, 0]].map(|at| copy.block(at)), [5, 8, 9]);
            copy.quit();
        } else {
            copy.quit();
            first.quit();
        }
        let mut game = Game::open(&path);
        assert_eq!([HERE, THERE].map(|at| game.block(at)), [5, 8]);
        assert_eq!(game.block([2, 0, 0]) == 9, outlives_the_first);
    }
}

#[test]
fn a_world_in_play_takes_the_file_from_one_that_is_not() {
    let (_folder, path) = saved_game();
    let (_cached, mut game) = (Game::open(&path), Game::open(&path));
    game.world.set_in_play(true);
    game.write(HERE, 9);
    assert_eq!(game.save(), Ok(()));
}

#[test]
fn a_client_gets_its_own_world_back() {
    let (_folder, path) = saved_game();
    let mut game = finite_game(&path);
    game.world.set_client(true);
    game.world.stash_own_edits();
    let servers = game.add(2, "Server's", None);
    for id in [GROUND, servers] {
        game.with_id(id).write(HERE.into(), plain(9)).unwrap();
    }
    game.world.set_client(false);
    assert_eq!([GROUND, servers].map(|id| game.block_in(id, HERE)), [7, 0]);
    assert_eq!((game.save(), row_count(&path)), (Ok(()), 2));
}

#[test]
fn a_copy_that_takes_over_tells_the_players_voxels_from_the_scenes() {
    let (_folder, path) = new_file();
    let (mut first, mut copy) = (finite_game(&path), Game::new(Executor::inline(), None));
    first.layer().with_stored_voxels().write(HERE.into(), plain(7)).unwrap();
    copy.layer().set_scene_data(&first.layer().scene_data()).unwrap();
    copy.world.set_database_path(Some(path.clone()));
    first.quit();
    for block in [0, 7] {
        copy.wait_for_autosave();
        copy.write(HERE, block);
    }
    copy.quit();
    assert_eq!(finite_game(&path).block(HERE), 7);
}

#[test]
fn edits_that_wait_for_another_writer_keep_their_block_names() {
    let (_folder, path) = new_file();
    let (first, mut next) = (finite_game(&path), finite_game(&path));
    next.world.set_blocks(named(&[(1, "stone"), (2, "water")]));
    next.write(HERE, 1);
    next.world.set_blocks(named(&[(2, "stone"), (1, "water")]));
    assert_eq!(next.block(HERE), 2);
    first.quit();
    next.wait_for_autosave();
    assert_eq!(next.block(HERE), 2);
}

#[cfg(unix)]
#[test]
fn voxels_from_before_a_locked_file_outlive_their_world_beneath_newer_ones() {
    let (_folder, path) = new_file();
    finite_game(&path).save().unwrap();
    let (other, mut game) = (lock(&path), Game::new(Executor::inline(), None));
    [HERE, THERE].into_iter().for_each(|at| game.write(at, 1));
    game.world.set_database_path(Some(path.clone()));
    game.write(HERE, 2);
    game.quit();
    drop(other);
    assert_eq!([HERE, THERE].map(|at| finite_game(&path).block(at)), [2, 1]);
}

#[test]
fn a_copy_shows_what_its_original_did_with_any_file() {
    let (dug, frozen, later) = ([2, -1, 2], [3, -1, 3], [50, 50, 50]);
    for (is_endless, file) in [false, true].into_iter().flat_map(|e| [0, 1, 2].map(|f| (e, f))) {
        let ((_folder, path), (_other_folder, other)) = (new_file(), new_file());
        let open = |path: &Path| {
            let mut game = finite_game(path);
            game.world.set_source(GROUND, is_endless.then(|| Flat::native(0, 2)));
            game
        };
        let mut first = open(&path);
        first.world.set_source(GROUND, is_endless.then(|| Flat::native(0, 1)));
        [(HERE, 7), (dug, 0)].into_iter().for_each(|(at, block)| first.write(at, block));
        first.save().unwrap();
        first.world.set_source(GROUND, is_endless.then(|| Flat::native(0, 2)));
        first.write(THERE, 8);

        let mut copy = open(&path);
        let data = first.layer().data_for_copy().unwrap_or_else(|| first.layer().scene_data());
        copy.layer().set_scene_data(&data).unwrap();
        if file > 0 {
            copy.world.set_database_path((file == 2).then(|| other.clone()));
        }
        first.write(later, 9);
        first.save().unwrap();
        let seen = |game: &mut Game| [HERE, THERE, dug, frozen, later].map(|at| game.block(at));
        let land = u32::from(is_endless);
        assert_eq!(seen(&mut copy), [7, 8, 0, land, 0], "{is_endless} {file}");
        copy.write(HERE, 5);
        copy.quit();
        first.quit();
        assert_eq!(seen(&mut open(&path)), [7, 8, 0, land, 9]);
        if file == 2 {
            assert_eq!(seen(&mut open(&other)), [5, 8, 0, land, 0]);
        }
    }
}
