use std::collections::HashSet;
use std::time::{Duration, Instant};

use proptest::prelude::*;
use voxel_arena_core::meshing::{MeshSettings, Mesher, Section};
use voxel_arena_core::pipeline::{Pipeline, PipelineOptions, Workers};
use voxel_arena_core::streaming::{Event, Interest, Streamer};
use voxel_arena_core::world::Placement;

use super::*;
use crate::support::mesh::Meshes;
use crate::support::scene::settings;
use crate::support::{any_chunk_size, any_point, for_all};

const VIEW: i32 = 24;
const COLLISION: i32 = 4;
/// An observer's step and the slack, along each axis.
const MARGIN: i32 = 8 + 16;

struct World {
    layer: Layer,
    source: Arc<Floor>,
    streamer: Streamer,
    pipeline: Pipeline,
    shown: Meshes,
    deliveries: usize,
    announced: HashSet<[IVec3; 2]>,
}

impl World {
    fn new() -> Self {
        let (mut layer, source) = (Layer::default(), Floor::new(70, ""));
        Stream::new(&mut layer, source.clone(), 0);
        let pipeline =
            Pipeline::new(Workers::new(2).unwrap(), settings(), PipelineOptions::default());
        let (streamer, shown, deliveries, announced) = Default::default();
        Self { layer, source, streamer, pipeline, shown, deliveries, announced }
    }

    fn frame(&mut self, observers: &[IVec3]) {
        let layers = &mut [&mut self.layer];
        let interests =
            Vec::from_iter(observers.iter().map(|&at| Interest::around(at, VIEW, COLLISION)));
        self.streamer.follow(layers, self.pipeline.view_mut());
        self.streamer.set_interests(layers, &interests);
        self.streamer.step(layers, self.pipeline.view_mut());
        self.pipeline.commit(layers);
        while let Some(delivery) = self.pipeline.next_delivery(false) {
            self.deliveries += delivery.results.len();
            self.shown.extend(delivery.results.into_iter().map(|r| (r.section, r.mesh)));
        }
        self.shown.retain(|_, mesh| !mesh.is_empty());
        for event in self.streamer.events.drain(..) {
            match event {
                Event::Loaded(_, cells) => assert!(self.announced.insert([cells.min, cells.max])),
                Event::Unloaded(_, cells) => {
                    assert!(self.announced.remove(&[cells.min, cells.max]))
                }
                Event::Collision(_) => {}
            }
        }
    }

    fn settle(&mut self, observers: &[IVec3]) {
        let started = Instant::now();
        loop {
            self.frame(observers);
            let view = self.pipeline.view();
            if self.streamer.is_done()
                && view.awaited() == 0
                && self.shown.keys().all(|&section| view.detail(section).is_some())
                && self.pipeline.is_idle([&self.layer].into_iter())
            {
                return assert_eq!(self.pipeline.take_panics(), [""; 0]);
            }
            assert!(started.elapsed() < Duration::from_secs(120), "it hangs");
            std::thread::yield_now();
        }
    }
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
        let mut world = World::new();
        let mut finite = world.source.as_layer();
        for layer in [&mut world.layer, &mut finite] {
            layer.set_placement(Placement { position, ..Placement::default() }).unwrap();
        }
        for (observers, frames, dig, size) in &legs {
            (0..*frames).for_each(|_| world.frame(observers));
            let hole = CellBox::single(observers.first().unwrap_or(dig).with_y(position.y) + dig);
            for layer in [&mut world.layer, &mut finite] {
                layer.fill_box(hole.grown(2), Cell::AIR).unwrap();
            }
            size.inspect(|&size| world.layer.set_chunk_size(size));
        }
        let observers = &legs[legs.len() - 1].0;
        world.settle(observers);

        let is_within = |cells, reach: i32| distance(observers, cells) <= reach as f32;
        for section in Section::touching(span([-110, -20, -110], [110, 20, 110])) {
            let view = world.pipeline.view();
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
                world.shown.get(&section).cloned().unwrap_or_default() == expected,
                "{section:?}"
            );
        }
        assert_eq!(world.announced.len(), world.layer.endless().unwrap().loaded().len());
        let is_near = |&[min, max]: &[IVec3; 2]| is_within(CellBox { min, max }, VIEW + 3 * MARGIN);
        assert!(world.announced.iter().all(is_near));
    });
}

#[test]
fn each_section_is_meshed_once_and_pacing_over_a_border_loads_nothing_again() {
    let mut world = World::new();
    world.settle(&[IVec3::ZERO]);
    assert_eq!(world.deliveries, world.shown.len());

    let pace = |world: &mut World| {
        [-5, 5].into_iter().for_each(|x| world.settle(&[IVec3::X * x]));
        (world.source.calls.load(Relaxed), world.deliveries)
    };
    assert_eq!(pace(&mut world), pace(&mut world));
}

#[test]
fn streaming_is_no_edit() {
    let mut world = World::new();
    world.settle(&[]);
    world.layer.set_recording_depth(1);
    while world.shown.len() < 10 {
        world.frame(&[IVec3::ZERO]);
        assert!(world.pipeline.is_idle([&world.layer].into_iter()));
    }
    assert_eq!((world.layer.end_recording(), world.layer.take_changed_box()), (None, None));
}
