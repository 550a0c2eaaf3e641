use voxel_arena_core::layer::Direction;
use voxel_arena_core::ticks::CallKind;
use voxel_arena_core::voxel::Metadata;

use super::*;

impl Game {
    pub fn schedule(&mut self, at: [i32; 3], delay: u32) {
        self.world.ticks().schedule(GROUND, at.into(), delay).unwrap();
    }

    /// Which of the next ticks, counted from 1, make a scheduled call.
    pub fn scheduled_within(&mut self, ticks: u32) -> Vec<u32> {
        (1..=ticks)
            .filter(|_| self.step(1).iter().any(|call| call.kind == CallKind::Scheduled))
            .collect()
    }
}

#[test]
fn random_ticks_hit_each_cell_alike_and_only_blocks_that_take_them() {
    let [mut game, mut twin] = [plane(), plane()];
    assert_eq!(game.step(50), []);
    twin.step(50);
    [&mut game, &mut twin].into_iter().for_each(|game| game.fill([0, 0, 0], [31, 15, 15], CROP));
    let (calls, mut by_height) = (game.step(2000), [0; 16]);
    calls.iter().for_each(|call| by_height[call.cell.y as usize] += 1);
    assert_eq!((calls.len(), twin.step(2000) == calls), (2000 * 2 * 3, true));
    assert!(by_height.iter().all(|count| (650..850).contains(count)), "{by_height:?}");
}

#[test]
fn a_scheduled_tick_comes_once_and_on_time_also_after_a_load() {
    for delay in [1, 7, 1024, 2500] {
        let mut game = plane();
        game.write([0, 0, 0], CROP);
        game.schedule([0, 0, 0], delay);
        game.schedule([0, 0, 0], delay + 5);
        assert_eq!(game.scheduled_within(delay / 2), []);
        game.layer().set_metadata(IVec3::ZERO, Metadata::new(&[1]).ok()).unwrap();
        let (mut loaded, left) = (game.reloaded(), delay - delay / 2);
        assert_eq!(
            [game.scheduled_within(left + 9), loaded.scheduled_within(left + 9)],
            [[left]; 2]
        );
        assert_eq!(game.layer().metadata(IVec3::ZERO).unwrap(), Metadata::new(&[1]).ok().as_ref());
    }
}

#[test]
fn the_sooner_tick_counts_and_goes_and_returns_with_its_voxel() {
    let mut game = plane();
    game.write([0, 0, 0], CROP);
    game.schedule([0, 0, 0], 50);
    game.step(45);
    game.schedule([0, 0, 0], 10);
    assert_eq!(game.scheduled_within(20), [5]);
    game.schedule([0, 0, 0], 50);
    game.schedule([0, 0, 0], 10);
    game.world.layers_mut().begin_patch().unwrap();
    game.write([0, 0, 0], 0);
    let patch = game.world.layers_mut().end_patch().unwrap();
    assert_eq!(game.scheduled_within(60), []);
    game.world.layers_mut().play(&patch, Direction::Revert).unwrap();
    assert_eq!(game.scheduled_within(60), [10]);
}

#[test]
fn scheduling_is_no_change_to_meshes_neighbors_or_undo() {
    let mut game = plane();
    game.write([1, 0, 0], SENSOR);
    game.world.layers_mut().begin_patch().unwrap();
    game.write([0, 0, 0], CROP);
    let patch = game.world.layers_mut().end_patch().unwrap();
    game.step(1);
    game.settle();
    game.world.layers_mut().take_changes(false);
    game.schedule([0, 0, 0], 9);
    assert!(game.world.is_idle(true) && !game.world.layers().has_changed_boxes());
    assert_eq!(game.step(2), []);
    game.world.layers_mut().play_unless_changed(&patch, Direction::Revert).unwrap();
    assert_eq!(game.get([0, 0, 0]), Cell::AIR);
}

#[test]
fn each_changed_neighbor_is_told_once_across_layers_and_saves() {
    let mut game = with_rules(Game::new(Executor::inline(), None));
    let told = |calls: Vec<BlockCall>| {
        Vec::from_iter(calls.into_iter().map(|call| (call.cell, call.kind)))
    };
    let expected = |sides: &[IVec3]| {
        Vec::from_iter(sides.iter().map(|&side| (IVec3::ZERO, CallKind::Neighbor(side))))
    };
    game.write([0, 0, 0], SENSOR);
    game.write([-1, 0, 0], STONE);
    game.write([1, 1, 0], STONE);
    assert_eq!(told(game.step(3)), expected(&[IVec3::NEG_X]));
    game.write([-1, 0, 0], 0);
    game.write([0, 0, 1], STONE);
    let both = expected(&[IVec3::NEG_X, IVec3::Z]);
    assert_eq!([told(game.reloaded().step(3)), told(game.step(3))], [both.clone(), both]);
    assert_eq!(game.reloaded().step(3), []);
    game.add_layer(2, IVec3::splat(5)).write(IVec3::Y, plain(STONE)).unwrap();
    assert_eq!(told(game.step(3)), expected(&[IVec3::Y]));
}

#[test]
fn a_fluids_script_hears_of_another_whichever_arrives() {
    for (still, arriving) in [(LAVA, WATER), (WATER, LAVA)] {
        let mut game = plane();
        game.fill([-1, 0, -1], [6, 0, 1], STONE);
        game.fill([1, 0, 0], [5, 0, 0], 0);
        game.write([0, 0, 0], still);
        game.write([1, 0, 0], STONE);
        game.step(1);
        game.write([1, 0, 0], arriving);
        game.world.layers_mut().begin_patch().unwrap();
        game.step_with(1, |world, layer, call| {
            let (layer, CallKind::Neighbor(other)) =
                (world.layers_mut().with_id(layer).unwrap(), call.kind)
            else {
                panic!()
            };
            if layer.get(other).unwrap().holds(id(WATER)) {
                layer.write(call.cell, plain(STONE)).unwrap();
            }
        });
        assert_eq!((game.count(LAVA), game.count(WATER)), (0, 1));
        assert_eq!(game.world.layers_mut().end_patch().unwrap().layers, []);
    }
}
