//! Ground for bodies and waits for edits, while deliveries lag behind.

use std::collections::HashMap;

use proptest::prelude::*;
use voxel_arena_core::executor::Executor;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::layer::Editable;
use voxel_arena_core::meshing::{Collider, Mesher, Section};
use voxel_arena_core::streaming::Interest;
use voxel_arena_core::voxel::CellBox;
use voxel_arena_core::world::{BodyCells, LayerId, SectionShapes, Tick, WorldLayer};

use crate::support::game::{Floor, Game};
use crate::support::scene::settings;
use crate::support::{any_box, for_all, plain, span};

/// How many triangles each section has.
#[derive(Debug, Default, PartialEq)]
struct Shapes(HashMap<Section, usize>);

impl SectionShapes for Shapes {
    fn has(&self, section: Section) -> bool {
        self.0.contains_key(&section)
    }

    fn set(&mut self, section: Section, collider: &Collider) {
        self.0.insert(section, collider.triangles.len());
        self.0.retain(|_, count| *count > 0);
    }

    fn remove(&mut self, section: Section) {
        self.0.remove(&section);
    }
}

/// One frame, which shows at most so many deliveries.
fn frame(game: &mut Game, shapes: &mut Shapes, most: usize) {
    let (now, observers) = (game.now, &game.observers[..]);
    game.world.tick(&Tick { now, observers, has_time: &|| true, wants_area_events: false });
    let meshes = game.world.meshes_mut();
    for _ in 0..most {
        let results = meshes.next_delivery().into_iter().flat_map(|delivery| delivery.results);
        results.for_each(|result| shapes.set(result.section, &result.mesh.collider));
        meshes.confirm_shown();
    }
}

fn true_count(game: &mut Game, section: Section) -> usize {
    game.layer().load_area(section.cells().grown(1)).unwrap();
    let mesh = Mesher::default().mesh(&game.world.layers().stack(), section, &settings());
    mesh.collider.triangles.len()
}

#[test]
fn a_body_gets_the_true_ground_and_leaves_no_trace() {
    let step = (any_box(-20..20, 6), 0..2_u32, any_box(-20..20, 1), 0..3_usize);
    for_all(30, (any::<bool>(), prop::collection::vec(step, 1..12)), |(is_endless, steps)| {
        let play = |has_body: bool| {
            let source = is_endless.then(|| Floor::new(20, "floor") as _);
            let (mut game, mut shapes) = (Game::new(Executor::inline(), source), Shapes::default());
            game.world.add_layer(WorldLayer::new(LayerId(2), "House".into()));
            game.world.layers_mut()[1].fill_box(span([-15; 3], [-10; 3]), plain(2)).unwrap();
            game.observers = vec![Interest::around(IVec3::splat(20), 16, 8)];
            for &(cells, block, body, most) in &steps {
                game.layer().fill_box(cells, plain(block)).unwrap();
                let had_none = !Section::touching(body).any(|at| shapes.has(at));
                let bodies = [BodyCells { next_step: body, ahead: body }];
                while has_body && game.world.update_ground(&bodies, &mut shapes, true) != [true] {}
                for section in Section::touching(body).filter(|_| has_body && had_none) {
                    let count = shapes.0.get(&section).copied().unwrap_or(0);
                    assert_eq!(count, true_count(&mut game, section));
                }
                frame(&mut game, &mut shapes, most);
            }
            for _ in 0..130 {
                frame(&mut game, &mut shapes, 20);
                game.world.update_ground(&[], &mut shapes, true);
            }
            assert_eq!(game.world.may_lack_ground(true), is_endless);
            shapes
        };
        assert_eq!(play(true), play(false));
    });
}

#[test]
fn a_wait_ends_once_its_edits_show_although_others_never_stop() {
    for_all(10, (any_box(-40..40, 70), 1..4_usize), |(cells, most): (CellBox, _)| {
        let (mut game, mut shapes) = (Game::new(Executor::inline(), None), Shapes::default());
        game.layer().fill_box(cells, plain(1)).unwrap();
        let wait = game.world.wait_for_idle(0);
        let has_ended = (0..2000).any(|step| {
            for x in (1000..1320).step_by(32) {
                game.layer().fill_box(span([x, 5, 5], [x, 5, 5]), plain(step % 2)).unwrap();
            }
            frame(&mut game, &mut shapes, most);
            assert!(!game.world.is_idle(true));
            game.world.take_ended_waits(true);
            game.world.take_shown_waits(false, Default::default(), true) == [wait]
        });
        assert!(has_ended);
        for section in Section::touching(cells) {
            let count = shapes.0.get(&section).copied().unwrap_or(0);
            assert_eq!(count, true_count(&mut game, section));
        }
    });
}
