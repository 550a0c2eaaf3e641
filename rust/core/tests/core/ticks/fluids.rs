use super::*;

#[test]
fn a_source_of_reach_7_wets_113_cells_and_none_once_it_is_gone() {
    let mut game = plane();
    game.write([0, 0, 0], WATER);
    for wet in [1, 5, 13, 25, 41, 61, 85] {
        game.step(4);
        assert_eq!(game.count(WATER), wet);
        game.step(1);
    }
    game.step(100);
    assert_eq!(game.count(WATER), 113);
    assert_eq!(
        [[0, 0, 0], [1, 0, 0], [-3, 0, 4], [4, 0, 4]].map(|at| game.level(at)),
        [8, 7, 1, 0]
    );
    game.write([0, 0, 0], 0);
    game.step(100);
    assert_eq!(game.count(WATER), 0);
}

#[test]
fn a_stream_takes_the_nearest_drop_and_turns_to_a_nearer_one() {
    let mut game = plane();
    game.fill([-20, -2, -20], [20, -2, 20], STONE);
    game.write([6, -1, 0], 0);
    game.write([0, 0, 0], WATER);
    game.step(100);
    assert_eq!((game.count(WATER), game.level([6, -1, 0])), (8, 7));
    game.write([0, -1, -4], 0);
    game.step(100);
    assert_eq!((game.count(WATER), game.level([0, -1, -4])), (6, 7));
}

#[test]
fn a_fall_over_the_edge_of_a_finite_world_ends_and_follows_new_ground() {
    let mut game = plane();
    game.write([20, 0, 0], WATER);
    game.write([30, 0, 0], SAND);
    game.step(1000);
    assert_eq!((game.count(WATER), game.get([30, -80, 0])), (82, plain(SAND)));
    game.write([30, -100, 0], STONE);
    game.step(30);
    assert_eq!(game.get([30, -99, 0]), plain(SAND));
}

#[test]
fn water_follows_a_layer_that_moves_hides_or_goes() {
    let mut game = plane();
    game.write([0, 0, 0], WATER);
    game.add_layer(2, IVec3::ZERO).fill_box(span([1, 0, -9], [1, 0, 9]), plain(STONE)).unwrap();
    let mut wet_after = |change: &dyn Fn(&mut World)| {
        change(&mut game.world);
        game.step(100);
        game.count(WATER)
    };
    let place = |x, visible| {
        let placement = Placement { position: IVec3::X * x, visible, ..Placement::default() };
        move |world: &mut World| world.layers_mut()[1].set_placement(placement).unwrap()
    };
    assert_eq!(
        [(0, true), (1, true), (1, false), (0, true)]
            .map(|(x, visible)| wet_after(&place(x, visible))),
        [64, 77, 113, 64]
    );
    assert_eq!(wet_after(&|world| drop(world.remove_layer(LayerId(2)))), 113);
}

#[test]
fn painting_or_smoothing_a_stream_makes_no_source() {
    let (mut game, all) = (plane(), span([-9, 0, -9], [9, 0, 9]));
    game.write([0, 0, 0], WATER);
    game.step(100);
    game.layer().smooth_box(all, voxel_arena_core::voxel::PointType::SMOOTH_XYZ).unwrap();
    game.layer()
        .update(IVec3::X, |cell| cell.with_attributes(cell.attributes().with_user_data(9)))
        .unwrap();
    assert_eq!((game.level([1, 0, 0]), game.level([2, 0, 0])), (7, 6));
    game.layer().replace_block(all, Some(id(WATER)), Some(id(STONE))).unwrap();
    assert_eq!(game.get([2, 0, 0]), plain(STONE));
}

#[test]
fn nothing_moves_past_the_coordinate_limit() {
    let (mut game, end) = (plane(), voxel_arena_core::voxel::limits::MAX_COORDINATE);
    game.fill([end - 9, -end, end - 9], [end, -end, end], STONE);
    game.write([end, 1 - end, end], WATER);
    game.write([0, 5 - end, 0], SAND);
    game.step(100);
    assert!(game.layer().bounds().unwrap().within_limits("it").is_ok());
    assert_eq!(game.get([0, -end, 0]), plain(SAND));
}
