use voxel_arena_core::layer::Direction;
use voxel_arena_core::voxel::Metadata;

use super::*;

#[test]
fn ten_blocks_land_as_ten_with_their_metadata() {
    let mut game = plane();
    for number in 0..10 {
        let at = IVec3::new(3, 11 + number * number / 4 + number, 3);
        game.layer().write(at, plain(SAND)).unwrap();
        game.layer().set_metadata(at, Metadata::new(&[number as u8]).ok()).unwrap();
    }
    game.step(40);
    let value = |y| {
        game.world.layers()[0].metadata(IVec3::new(3, y, 3)).unwrap().unwrap().value().unwrap()[0]
    };
    assert!((0..10).map(value).eq(0..10));
    assert_eq!(game.count(SAND), 10);
}

#[test]
fn a_column_falls_as_one_across_sections() {
    let mut game = plane();
    game.fill([0, 10, 0], [0, 50, 0], SAND);
    game.step(3);
    assert_eq!(
        game.layer().find_cells(span([0, 0, 0], [0, 60, 0]), id(SAND)).unwrap(),
        Vec::from_iter(span([0, 7, 0], [0, 47, 0]).cells())
    );
}

#[test]
fn sand_sinks_in_a_lake_and_leaves_its_surface_level() {
    let mut game = plane();
    game.fill([-6, 0, -6], [6, 7, 6], STONE);
    game.fill([-5, 0, -5], [5, 7, 5], WATER);
    game.fill([-1, 12, -1], [1, 14, 1], SAND);
    game.step(100);
    assert_eq!((game.count(SAND), game.get([0, 2, 0])), (27, plain(SAND)));
    assert_eq!((game.count(WATER), game.layer().bounds().unwrap().max.y), (11 * 11 * 8 - 27, 7));
}

#[test]
fn edits_between_the_steps_of_a_tick_lose_no_block() {
    for_all(20, prop::collection::vec((1..40_u32, any_point(-20..20)), 60), |edits| {
        let mut game = plane();
        game.fill([-18, 10, -18], [18, 20, 18], SAND);
        game.fill([-3, 25, -3], [3, 25, 3], BRINE);
        let mut placed = Vec::new();
        for (steps, at) in edits {
            if !game.world.ticks().is_running() {
                game.world.ticks().begin(&[], 0);
            }
            (0..steps).for_each(|_| _ = game.world.ticks().step());
            game.world.ticks().end_steps();
            if game.get(at.into()) != plain(SAND) {
                game.write(at.into(), STONE);
                placed.push(at);
            }
            assert_eq!(game.count(SAND), 37 * 37 * 11);
        }
        assert!(placed.into_iter().all(|at| game.get(at.into()) == plain(STONE)));
    });
}

#[test]
fn undoing_a_dig_puts_the_sand_that_fell_in_back_on_top() {
    for depth in 1..6 {
        let mut game = plane();
        game.fill([0, 0, 0], [1, depth - 1, 0], STONE);
        game.fill([0, depth, 0], [1, depth + 2, 0], SAND);
        game.layer().set_metadata(IVec3::Y * (depth + 1), Metadata::new(&[7]).ok()).unwrap();
        let before = game.layer().grid().clone();
        game.world.layers_mut().begin_patch().unwrap();
        game.fill([0, 0, 0], [1, depth - 1, 0], 0);
        let patch = game.world.layers_mut().end_patch().unwrap();
        game.step(20);
        game.world.ticks().play_under_fallen(&patch, Direction::Revert).unwrap();
        assert!(*game.layer().grid() == before);
    }
}
