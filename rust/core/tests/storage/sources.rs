//! An edited chunk stays as the player saw it, and what is not loaded is not air.

use std::sync::atomic::Ordering::Relaxed;

use voxel_arena_core::grid::Sphere;
use voxel_arena_core::layer::Direction;

use super::*;

const INSIDE: [i32; 3] = [5, 5, 5];

fn build_room(game: &mut Game) {
    game.block(INSIDE);
    game.layer().fill_box(span([2; 3], [8; 3]), plain(7)).unwrap();
    game.layer().fill_box(span([3; 3], [7; 3]), plain(0)).unwrap();
}

#[test]
fn a_room_stays_hollow_in_databases_and_saves_when_the_land_rises() {
    for make in [Flat::native, Flat::script] {
        let (_folder, path) = new_file();
        let (mut stored, mut unstored) = (Game::open_on(&path, make(0, 1)), Game::on(make(0, 1)));
        [&mut stored, &mut unstored].into_iter().for_each(build_room);
        stored.quit();
        let mut loaded = Game::on(make(20, 1));
        loaded.world.load(unstored.world.to_save(Vec::new()).unwrap()).unwrap();
        for mut game in [Game::open_on(&path, make(20, 1)), loaded] {
            assert_eq!([INSIDE, [2; 3], [20, 5, 5]].map(|at| game.block(at)), [0, 7, 1]);
        }
    }
}

#[test]
fn a_room_from_before_the_database_is_frozen_too() {
    for make in [Flat::native, Flat::script] {
        let ((_folder, path), mut game) = (new_file(), Game::on(make(0, 1)));
        build_room(&mut game);
        game.world.set_database_path(Some(path.clone()));
        game.wait_for_autosave();
        game.quit();
        assert_eq!(Game::open_on(&path, make(20, 1)).block(INSIDE), 0);
    }
}

#[test]
fn edits_with_no_database_follow_the_source_as_a_scenes_do() {
    let mut game = Game::on(Flat::native(0, 1));
    build_room(&mut game);
    game.world.set_source(GROUND, Some(Flat::native(20, 1)));
    assert_eq!(game.block(INSIDE), 1);
}

#[test]
fn the_air_of_a_source_that_has_failed_is_not_frozen() {
    struct Failed;
    impl Source for Failed {
        fn generate(&self, _: IVec3) -> Option<Arc<Chunk>> {
            None
        }
        fn identity(&self) -> String {
            "failed".into()
        }
        fn is_parallel(&self) -> bool {
            false
        }
        fn has_failed(&self, _: IVec3) -> bool {
            true
        }
    }
    let (_folder, path) = new_file();
    let mut game = Game::open_on(&path, Arc::new(Failed));
    build_room(&mut game);
    game.quit();
    assert_eq!(Game::open_on(&path, Flat::native(20, 1)).block([0; 3]), 1);
}

#[test]
fn a_reverted_dig_leaves_no_row_unless_the_source_has_changed() {
    for (height, is_loaded) in [(0, true), (0, false), (9, true)] {
        let (_folder, path) = new_file();
        let mut game = Game::open_on(&path, Flat::native(0, 1));
        game.world.layers_mut().begin_patch().unwrap();
        game.layer().fill_sphere(Sphere::new(IVec3::ZERO, 20.0).unwrap(), plain(0)).unwrap();
        let patch = game.world.layers_mut().end_patch().unwrap();
        game.wait_for_autosave();
        assert!(row_count(&path) > 10);
        game.world.set_source(GROUND, Some(Flat::native(height, 1 + height as u32)));
        is_loaded.then(|| game.layer().load_area(span([-20; 3], [20; 3])).unwrap());
        game.world.layers_mut().play(&patch, Direction::Revert).unwrap();
        game.wait_for_autosave();
        game.unload();
        assert_eq!((row_count(&path) == 0, game.block(HERE)), (height == 0, 1));
    }
}

#[test]
fn leaving_asks_the_source_nothing() {
    let ((_folder, path), floor) = (new_file(), Floor::new(500, "floor"));
    let mut game = Game::open_on(&path, floor.clone());
    for x in 0..30 {
        game.block([16 * x, 0, 0]);
        game.write([16 * x, 0, 0], 9);
    }
    let calls = floor.calls.load(Relaxed);
    game.quit();
    assert_eq!((floor.calls.load(Relaxed), row_count(&path)), (calls, 30));
}

#[test]
fn saved_means_freed() {
    let (_folder, path) = new_file();
    let mut game = Game::open(&path);
    (0..2000).for_each(|x| game.write([16 * x, 99, 0], 9));
    game.frame();
    game.wait_for_autosave();
    assert_eq!((game.layer().bytes(), row_count(&path)), (0, 2000));
    assert_eq!(game.block([16 * 1999, 99, 0]), 9);
}

#[test]
fn reads_load_into_a_bounded_cache_also_within_one_frame() {
    let mut game = Game::on(Flat::native(0, 1));
    for x in 0..10_000 {
        assert_eq!(game.block([16 * x, -1, 0]), 1);
    }
    assert!(game.endless().loaded().len() <= 4096);
    game.settle();
    assert_eq!((game.endless().loaded().len(), game.announced.len()), (512, 512));
}
