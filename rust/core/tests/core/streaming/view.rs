use proptest::prelude::*;
use voxel_arena_core::layer::Placement;
use voxel_arena_core::meshing::{MeshSettings, Mesher, Section};

use super::*;
use crate::support::scene::settings;
use crate::support::{any_chunk_size, any_point, for_all};

const VIEW: i32 = 24;
const COLLISION: i32 = 4;
/// An observer's step and the slack, along each axis.
const MARGIN: i32 = 8 + 16;

fn observe(game: &mut Game, observers: &[IVec3]) {
    game.observers = observers.iter().map(|&at| Interest::around(at, VIEW, COLLISION)).collect();
}

fn distance(observers: &[IVec3], cells: CellBox) -> f32 {
    let to = |at: &IVec3| (at.clamp(cells.min, cells.max) - *at).as_vec3().length();
    observers.iter().map(to).fold(f32::MAX, f32::min)
}

#[test]
fn what_is_near_is_shown_as_a_finite_layer_would_be_and_what_is_far_is_gone() {
    let observers =
        prop::collection::vec(any_point(-60..60).prop_map(|at| at.with_y(at.y / 8)), 0..3);
    let leg = (observers, 1..12, any_point(-3..3), prop::option::weighted(0.2, any_chunk_size()));
    for_all(25, (any_point(-9..9), prop::collection::vec(leg, 1..5)), |(position, legs)| {
        let executor = if position.x % 3 == 0 { Executor::deferred() } else { Executor::new(2) };
        let source = Floor::new(70, "");
        let (mut game, mut finite) =
            (Game::new(executor.clone(), Some(source.clone())), source.as_layer());
        let placement = Placement { position, ..Placement::default() };
        game.layer().set_placement(placement).and(finite.set_placement(placement)).unwrap();
        for (observers, frames, dig, size) in &legs {
            observe(&mut game, observers);
            (0..*frames).for_each(|_| game.frame());
            let hole =
                CellBox::single(observers.first().unwrap_or(dig).with_y(position.y) + dig).grown(2);
            game.layer().fill_box(hole, Cell::AIR).and(finite.fill_box(hole, Cell::AIR)).unwrap();
            size.inspect(|&size| game.layer().set_chunk_size(size));
        }
        game.settle();
        executor.shut_down();

        let observers = &legs[legs.len() - 1].0;
        let is_within = |cells, reach: i32| distance(observers, cells) <= reach as f32;
        for section in Section::touching(span([-110, -20, -110], [110, 20, 110])) {
            let view = game.world.meshes().pipeline().unwrap().view();
            let collision = view.is_collidable(section);
            assert!(collision || !is_within(section.cells(), COLLISION));
            assert!(!collision || is_within(section.cells(), COLLISION + 2 * MARGIN));
            let Some(_) = view.detail(section) else {
                assert!(!is_within(section.cells(), VIEW));
                continue;
            };
            assert!(is_within(section.cells(), VIEW + 2 * MARGIN));
            let expected = Mesher::default().mesh(
                &[&finite],
                section,
                &MeshSettings { collision, ..settings() },
            );
            assert!(
                game.shown.get(&section).cloned().unwrap_or_default() == expected,
                "{section:?}"
            );
        }
        assert_eq!(game.announced.len(), game.endless().loaded().len());
        let is_near = |&[min, max]: &[IVec3; 2]| is_within(CellBox { min, max }, VIEW + 3 * MARGIN);
        assert!(game.announced.iter().all(is_near));
    });
}

#[test]
fn each_section_is_meshed_once_and_pacing_over_a_border_loads_nothing_again() {
    let source = Floor::new(70, "");
    let mut game = Game::on(source.clone());
    let mut settle_at = |x| {
        observe(&mut game, &[IVec3::X * x]);
        game.settle();
        (source.calls.load(Relaxed), game.deliveries, game.shown.len())
    };
    let (_, deliveries, shown) = settle_at(0);
    assert_eq!(deliveries, shown);

    let mut pace = || [-5, 5].map(&mut settle_at)[1];
    assert_eq!(pace(), pace());
}

#[test]
fn streaming_is_no_edit() {
    let mut game = Game::on(Floor::new(70, ""));
    game.settle();
    game.world.layers_mut().begin_patch().unwrap();
    observe(&mut game, &[IVec3::ZERO]);
    while game.shown.len() < 10 {
        game.frame();
        assert!(game.world.is_idle(true));
    }
    let layers = game.world.layers_mut();
    assert_eq!(
        (layers.end_patch().unwrap().layers, layers.take_changes(false).0),
        (vec![], vec![])
    );
}

#[test]
fn ground_keeps_up_with_an_observer_whose_scenery_cannot() {
    for far in [0, 2000] {
        let mut game = Game::on(Floor::new(2000, ""));
        for x in (-60..500).map(|x: i32| x.max(0)) {
            game.observers = vec![Interest::around(IVec3::X * x, 400, 32).with_far(far)];
            game.frame();
            let view = game.world.meshes().pipeline().unwrap().view();
            assert!(x == 0 || view.is_collidable(Section::of(IVec3::X * x)), "{x}, far {far}");
            assert!(!game.world.is_view_complete());
        }
    }
}
