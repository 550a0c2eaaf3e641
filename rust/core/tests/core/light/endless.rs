//! Light in worlds of which only a part is loaded.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use voxel_arena_core::grid::{Chunk, ChunkSize, Source};
use voxel_arena_core::streaming::Interest;
use voxel_arena_core::world::Tick;

use super::*;
use crate::support::game::Floor;

const ROOF: i32 = 500;

/// Ground with a cave and a lamp, under a roof that ends at x = 4 and has a hole.
struct Land;

impl Land {
    fn cell(at: IVec3) -> Cell {
        plain(match at.to_array() {
            [x, ROOF, z] if x < 5 && (x, z) != (-6, 2) => STONE,
            [3, -6, 3] => LAMP,
            [_, -7..-3, -4..9] => 0,
            [_, ..0, _] => STONE,
            _ => 0,
        })
    }
}

impl Source for Land {
    fn generate(&self, coords: IVec3) -> Option<Arc<Chunk>> {
        let size = ChunkSize::DEFAULT;
        match coords.y {
            ..-1 => return Some(Arc::new(Chunk::uniform(size, plain(STONE)))),
            y if y != -1 && y != ROOF >> 4 => return None,
            _ => {}
        }
        let mut chunk = Chunk::uniform(size, Cell::AIR);
        size.cells_of(coords)
            .cells()
            .for_each(|at| _ = chunk.set(size.index_of(at), Self::cell(at), None));
        (chunk.voxel_count() > 0).then(|| Arc::new(chunk))
    }

    fn identity(&self) -> String {
        "land".into()
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

fn look_from(game: &mut Game, cell: IVec3) {
    game.observers = vec![Interest::around(cell, 16, 0)];
}

fn on_land(executor: Executor) -> Game {
    let mut game = lit(Game::new(executor, Some(Arc::new(Land))));
    look_from(&mut game, IVec3::ZERO);
    game
}

/// What the workers have sent, which no read has had to make.
fn sent(game: &Game, at: impl Into<IVec3>) -> [u8; 4] {
    let at = at.into();
    levels(game.world.meshes().light().unwrap().get(Section::of(at)).unwrap().get(at))
}

#[test]
fn a_roof_that_is_not_loaded_shades_and_follows_its_edits() {
    for executor in [Executor::inline(), Executor::deferred(), Executor::new(2)] {
        let mut game = on_land(executor.clone());
        game.settle();
        assert_eq!(
            [[-12, 0, -12], [-6, 0, 2], [5, 0, 0]].map(|at| sent(&game, at)[0]),
            [0, 15, 15]
        );
        game.write([-12, ROOF, -12], 0);
        game.write([-6, 3000, 2], STONE);
        game.settle();
        assert!(!game.layer().is_cell_loaded(ivec3(0, ROOF, 0)));
        assert_eq!([[-12, 0, -12], [-6, 0, 2]].map(|at| sent(&game, at)[0]), [15, 4]);
        drop(game);
        executor.shut_down();
    }
}

#[test]
fn a_source_s_land_far_above_shades_alike_before_and_after_a_reload() {
    let mut game = on_land(Executor::inline());
    game.layer().fill_box(span([-48, -2000, -48], [47, -1990, 47]), Cell::AIR).unwrap();
    let (hall, cell) = (ivec3(0, -1995, 0), [1, -1995, -8]);
    game.layer().fill_box(span([-16, -1990, -16], [-1, -897, -1]), Cell::AIR).unwrap();
    let mut seen = Vec::new();
    for place in [hall, hall + 500, hall] {
        look_from(&mut game, place);
        game.settle();
        // An edited section counts from any height.
        game.write([-16, ROOF, -16], GLASS);
        game.settle();
        seen.extend((place == hall).then(|| sent(&game, cell)[0]));
    }
    assert_eq!(seen, [0, 0]);
}

#[test]
fn the_source_is_not_called_once_it_is_stopped_and_the_light_goes_on_later() {
    let (executor, floor) = (Executor::new(1), Floor::new(40, "floor"));
    let mut game = lit(Game::new(executor.clone(), Some(floor.clone())));
    game.observers = vec![Interest::around(IVec3::ZERO, 48, 0)];
    // The view itself has fewer chunks than that.
    while floor.calls.load(SeqCst) < 2000 {
        game.frame();
    }
    game.endless().stop_source();
    let calls = floor.calls.load(SeqCst);
    std::thread::sleep(std::time::Duration::from_millis(20));
    assert_eq!(floor.calls.load(SeqCst), calls);
    game.settle();
    assert_eq!(sent(&game, [0, 5, 0])[0], 15);
    drop(game);
    executor.shut_down();
}

#[test]
fn a_stored_roof_shades_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    for is_first in [true, false] {
        let mut game = on_land(Executor::inline());
        game.world.set_database_path(Some(folder.path().join("world.db")));
        if is_first {
            fill(&mut game, GROUND, span([5, 5000, -30], [40, 5000, 30]), plain(SLAB));
        }
        game.settle();
        assert_eq!(sent(&game, [12, 0, -10]), [0; 4]);
        game.save().unwrap();
    }
}

#[test]
fn a_read_outside_the_view_is_right_too() {
    let mut game = on_land(Executor::inline());
    look_from(&mut game, ivec3(900, 0, 0));
    game.settle();
    assert_eq!(
        [[-12, 0, -12], [4, -6, 3]].map(|at| read(&mut game, at)),
        [[0; 4], [0, 14, 14, 14]]
    );
    game.write([-12, ROOF, -12], 0);
    assert_eq!(read(&mut game, [-12, 0, -12])[0], 15);
}

#[test]
fn no_mesh_comes_before_its_right_light() {
    let executor = Executor::new(2);
    let (mut game, cells) = (on_land(executor.clone()), span([-16; 3], [15; 3]));
    let (expected, mut seen) = (naive::flood(cells, ROOF, |at| vec![Land::cell(at)]), 0);
    while seen < 4 {
        let (now, observers) = (game.now, &game.observers[..]);
        game.world.tick(&Tick { now, observers, has_time: &|| false, wants_area_events: false });
        while let Some(delivery) = game.world.meshes_mut().next_delivery() {
            for own in delivery.results.iter().filter_map(|r| r.section.cells().intersection(cells))
            {
                assert!(own.cells().all(|at| sent(&game, at) == expected[cells.index_of(at)]));
                seen += 1;
            }
            game.world.meshes_mut().confirm_shown();
        }
    }
    drop(game);
    executor.shut_down();
}

#[test]
fn light_is_that_of_a_naive_flood_after_any_edits_and_moves() {
    let height = prop_oneof![3 => Just(0), 1 => Just(50), 1 => Just(ROOF)];
    let step = (any_fill(), height, any_point(-1..2), 0..4);
    let values = (prop::collection::vec(step, 4..16), any_point(-9..9), any_chunk_size());
    for_all(8, values, |(steps, position, size)| {
        let mut game = on_land(Executor::inline());
        game.world.layers_mut().set_chunk_size(size).unwrap();
        game.world.add_layer(WorldLayer::new(UPPER, "Upper".into()));
        let placement = Placement { position, compositing: Compositing::Replace, visible: true };
        game.layer().set_placement(placement).unwrap();
        game.world.layers_mut().with_id(UPPER).unwrap().set_placement(placement).unwrap();
        let mut written = [HashMap::new(), HashMap::new()];
        game.settle();
        for ((is_upper, cells, cell), height, place, frames) in steps {
            let cells = cells.translated(IVec3::Y * height);
            fill(&mut game, if is_upper { UPPER } else { GROUND }, cells, cell);
            written[usize::from(is_upper)].extend(cells.cells().map(|at| (at, cell)));
            look_from(&mut game, place * 40);
            (0..frames * frames).for_each(|_| game.frame());
        }
        look_from(&mut game, IVec3::ZERO);
        game.settle();
        let shown = |at| {
            let upper = written[1].get(&at).filter(|cell| !cell.is_air());
            vec![
                upper.or(written[0].get(&at)).copied().unwrap_or_else(|| Land::cell(at - position)),
            ]
        };
        let cells = span([-8, -16, -8], [15; 3]);
        for (at, expected) in cells.cells().zip(naive::flood(cells, ROOF + 30, shown)) {
            assert_eq!(sent(&game, at), expected, "at {at}");
        }
    });
}
