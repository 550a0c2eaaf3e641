use std::path::Path;
use std::sync::Arc;

use voxel_arena_core::grid::{Chunk, ChunkSize, Source};
use voxel_arena_core::streaming::Interest;

use super::*;

/// Stone below height 0. On it, a wall of water where X is negative, and sand that hangs in the air.
struct Shore;

impl Source for Shore {
    fn generate(&self, coords: IVec3) -> Option<Arc<Chunk>> {
        let size = ChunkSize::DEFAULT;
        let mut chunk = Chunk::uniform(size, plain(u32::from(coords.y < 0)));
        for at in size.cells_of(coords).cells().filter(|_| coords.y == 0) {
            let block = if at.x < 0 && at.y == 0 {
                WATER
            } else if at.y == 9 {
                SAND
            } else {
                0
            };
            chunk.set(size.index_of(at), plain(block), None);
        }
        Some(Arc::new(chunk))
    }

    fn identity(&self) -> String {
        "shore".into()
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

fn shore(path: &Path) -> Game {
    let mut game = with_rules(Game::open_on(path, Arc::new(Shore)));
    go_to(&mut game, 0);
    game
}

fn go_to(game: &mut Game, x: i32) {
    game.observers = vec![Interest::around(IVec3::new(x, 0, 0), 56, 0).with_ticks(24)];
    game.settle();
}

#[test]
fn generated_land_lies_still_until_it_is_touched_and_stores_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = shore(&folder.path().join("world.db"));
    let revision = game.layer().revision();
    game.step(200);
    assert_eq!(game.layer().revision(), revision);
    assert!(game.layer().store().unwrap().records().unwrap().is_empty());
    game.write([20, 8, 1], WEED);
    game.write([28, 8, 12], WEED);
    game.step(20);
    assert_eq!([[20, 0, 1], [28, 0, 12], [24, 9, 6]].map(|at| game.get(at)), [plain(SAND); 3]);
    assert_eq!(game.level([0, 0, 0]), 0);
    game.write([0, 1, 0], STONE);
    game.step(50);
    assert_eq!(game.level([0, 0, 0]), 7);
}

#[test]
fn things_wait_outside_the_range_and_go_on_after_a_restart_too() {
    for restarts in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.db");
        let mut game = shore(&path);
        // The range ends at 31.
        game.write([29, 0, 0], WATER);
        game.write([40, 5, 0], SAND);
        game.write([-9, 3, 0], CROP);
        game.write([40, 3, 20], SENSOR);
        game.write([40, 4, 20], STONE);
        game.schedule([-9, 3, 0], 130);
        assert_eq!(
            game.step(100).iter().filter(|call| call.script == ScriptId(SENSOR.into())).count(),
            0
        );
        assert_eq!(
            (game.level([31, 0, 0]), game.level([32, 0, 0]), game.get([40, 5, 0])),
            (6, 0, plain(SAND))
        );
        go_to(&mut game, 500);
        game.step(100);
        if restarts {
            game.save().unwrap();
            drop(game);
            game = shore(&path);
        }
        go_to(&mut game, 16);
        assert_eq!(
            game.step(1).iter().filter(|call| call.script == ScriptId(SENSOR.into())).count(),
            1
        );
        assert_eq!(game.scheduled_within(100), [29]);
        assert_eq!((game.level([36, 0, 0]), game.get([40, 0, 0])), (1, plain(SAND)));
        game.save().unwrap();
        game.step(100);
        assert!(!game.layer().store().unwrap().has_edits());
    }
}

#[test]
fn a_finite_layer_waits_for_the_ground_to_load() {
    let mut game = with_rules(Game::on(Arc::new(Shore)));
    game.add_layer(2, IVec3::ZERO).write(IVec3::new(200, 5, 0), plain(SAND)).unwrap();
    go_to(&mut game, 0);
    game.step(20);
    assert!(game.cells_of(LayerId(2)).contains_key(&[200, 5, 0]));
    game.observers.push(Interest::around(IVec3::new(200, 0, 0), 48, 0));
    game.settle();
    game.step(20);
    assert!(game.cells_of(LayerId(2)).contains_key(&[200, 0, 0]));
}

#[test]
fn a_client_does_not_tick() {
    let mut game = plane();
    game.world.set_client(true);
    game.write([0, 5, 0], SAND);
    game.step(3);
    assert_eq!(game.get([0, 5, 0]), plain(SAND));
}

#[test]
fn a_sea_follows_a_dam_in_a_layer_that_is_cleared() {
    let mut game = with_rules(Game::on(Arc::new(Shore)));
    game.add_layer(2, IVec3::ZERO).fill_box(span([0, 0, -60], [0, 0, 60]), plain(STONE)).unwrap();
    go_to(&mut game, 0);
    game.step(50);
    assert_eq!(game.level([1, 0, 0]), 0);
    game.world.layers_mut()[1].clear();
    game.step(50);
    assert_eq!(game.level([1, 0, 0]), 6);
}
