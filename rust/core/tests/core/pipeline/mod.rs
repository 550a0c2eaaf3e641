//! The ring and the workers, against meshing the layers directly.

mod history;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use voxel_arena_core::blocks::{Block, BlockTable, ShapeId};
use voxel_arena_core::executor::Executor;
use voxel_arena_core::glam::{IVec3, Vec3};
use voxel_arena_core::layer::{Editable, Layer};
use voxel_arena_core::meshing::{MeshSettings, Section, SectionMesh};
use voxel_arena_core::pipeline::{Delivery, Pipeline, PipelineOptions};
use voxel_arena_core::voxel::{CellBox, Tile};

use crate::support::mesh::*;
use crate::support::scene::{STONE, WOOD, settings};
use crate::support::{id, plain, span};

/// Turns a hang into a failure.
fn without_hanging(test: impl FnOnce() + Send + 'static) {
    let (running, ended) = channel::<()>();
    let thread = std::thread::spawn(move || {
        let _running = running;
        test();
    });
    assert_ne!(ended.recv_timeout(Duration::from_secs(120)), Err(RecvTimeoutError::Timeout));
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}

/// What the engine's side keeps.
struct World {
    layers: Vec<Layer>,
    settings: MeshSettings,
    pipeline: Pipeline,
    shown: Meshes,
}

impl World {
    fn new(workers: &Executor, options: PipelineOptions) -> Self {
        let pipeline = Pipeline::new(workers.clone(), settings(), options);
        Self {
            layers: vec![Layer::default()],
            settings: settings(),
            pipeline,
            shown: Meshes::new(),
        }
    }

    /// Idle, with its settings and its layer sent.
    fn with_threads(count: usize) -> Self {
        let mut world = Self::new(&Executor::new(count), PipelineOptions::default());
        world.flush();
        world
    }

    fn write(&mut self, at: [i32; 3], block: u32) {
        self.layers[0].write(at.into(), plain(block)).unwrap();
    }

    fn fill(&mut self, region: CellBox, block: u32) {
        self.layers[0].fill_box(region, plain(block)).unwrap();
    }

    fn set_settings(&mut self, settings: MeshSettings) {
        self.settings = settings.clone();
        self.pipeline.set_settings(settings);
    }

    fn commit(&mut self) {
        self.pipeline.commit(&mut Vec::from_iter(&mut self.layers));
    }

    /// Takes the worker's next report, which holds all of a small edit, and leaves that waiting.
    fn mesh_without_showing(&mut self) {
        self.commit();
        assert!(self.pipeline.wait());
    }

    /// Shows the next delivery, and gives its sections.
    fn show(&mut self, backlog_first: bool) -> Option<HashSet<Section>> {
        let Delivery { results, .. } = self.pipeline.next_delivery(backlog_first)?;
        let sections = results.iter().map(|result| result.section).collect();
        self.shown.extend(results.into_iter().map(|result| (result.section, result.mesh)));
        self.shown.retain(|_, mesh| !mesh.is_empty());
        Some(sections)
    }

    fn flush(&mut self) -> Vec<HashSet<Section>> {
        let mut deliveries = Vec::new();
        loop {
            self.commit();
            deliveries.extend(std::iter::from_fn(|| self.show(false)));
            if self.pipeline.is_idle(self.layers.iter()) {
                return deliveries;
            }
            assert!(self.pipeline.wait());
        }
    }

    #[track_caller]
    fn assert_settles(&mut self) {
        self.flush();
        assert_eq!(self.pipeline.take_panics(), [""; 0]);
        let expected = mesh_all(&self.layers, &self.settings);
        for section in expected.keys().chain(self.shown.keys()) {
            assert!(self.shown.get(section) == expected.get(section), "{section:?} differs");
        }
    }
}

fn sections(cells: &[[i32; 3]]) -> HashSet<Section> {
    cells.iter().map(|&cell| Section::of(cell.into())).collect()
}

fn settings_variant(variant: u8) -> MeshSettings {
    let mut tiled = BlockTable::default();
    tiled.define(id(STONE), Block { tile: Some(Tile::from_bits(5)), ..Block::default() });
    match variant {
        0 => settings(),
        1 => MeshSettings { blocks: Arc::new(tiled), ..settings() },
        2 => MeshSettings { cell_size: Vec3::new(0.5, 2.0, 1.0), ..settings() },
        _ => MeshSettings { collision: false, ambient_occlusion: 0.0, ..settings() },
    }
}

/// One cell thick, over `side` by `side` sections and clear of their outer borders.
fn floor(side: i32) -> CellBox {
    span([1, 1, 1], [16 * side - 2, 1, 16 * side - 2])
}

#[test]
fn erasing_across_a_border_leaves_no_face_behind() {
    without_hanging(|| {
        let mut world = World::with_threads(2);
        world.write([15, 0, 0], STONE);
        for (x, block, faces) in [(16, STONE, 10.0), (16, 0, 6.0), (15, 0, 0.0)] {
            world.write([x, 0, 0], block);
            world.flush();
            assert_eq!(area(&triangles(&drawn(&world.shown))), faces);
            assert_eq!(area(&colliders(&world.shown)), faces);
        }
        assert!(world.shown.is_empty());
    });
}

#[test]
fn an_edit_at_a_corner_arrives_with_all_its_neighbours_at_once() {
    without_hanging(|| {
        let mut world = World::with_threads(1);
        world.fill(span([-2; 3], [1; 3]), STONE);
        world.flush();
        world.write([0; 3], 0);
        assert_eq!(world.flush(), [Section::touching(span([-1; 3], [0; 3])).collect()]);
    });
}

#[test]
fn an_edit_rebuilds_the_sections_within_the_reach_of_the_settings() {
    without_hanging(|| {
        for (reach, rebuilt) in [(1, &[20][..]), (5, &[4, 20])] {
            let mut world = World::with_threads(1);
            world.set_settings(MeshSettings { reach, ..settings() });
            world.fill(span([0, 8, 8], [47, 8, 8]), STONE);
            world.flush();
            world.write([20, 8, 8], WOOD);
            let rebuilt = Vec::from_iter(rebuilt.iter().map(|&x| [x, 8, 8]));
            assert_eq!(world.flush(), [sections(&rebuilt)]);
        }
    });
}

#[test]
fn an_edit_stays_whole_while_its_sections_also_wait_in_the_backlog() {
    without_hanging(|| {
        let mut world = World::with_threads(4);
        world.fill(floor(6), STONE);
        world.mesh_without_showing();
        // Each wait takes a report of at least one section, or finds the worker done.
        assert!(Section::touching(floor(6).grown(16)).all(|_| world.pipeline.wait()));
        world.write([16, 1, 5], 0);
        world.mesh_without_showing();

        let edited = sections(&[[15, 1, 5], [16, 1, 5]]);
        let mut deliveries = Vec::from_iter(std::iter::from_fn(|| world.show(true)));
        deliveries.retain(|delivery| !delivery.is_disjoint(&edited));
        assert_eq!(deliveries, [edited]);
        world.assert_settles();
    });
}

#[test]
fn waiting_edits_that_share_a_section_arrive_together() {
    without_hanging(|| {
        let mut world = World::with_threads(1);
        for x in [15, 47, 31] {
            world.fill(span([x, 5, 5], [x + 1, 5, 5]), STONE);
            world.mesh_without_showing();
        }
        assert_eq!(world.flush(), [sections(&[0, 16, 32, 48].map(|x| [x, 5, 5]))]);
    });
}

#[test]
fn many_edits_to_a_section_cost_one_rebuild() {
    without_hanging(|| {
        let mut world = World::with_threads(2);
        for (side, block) in [(14, STONE), (3, WOOD)] {
            span([1; 3], [side; 3]).cells().for_each(|at| world.write(at.into(), block));
            assert_eq!(world.flush(), [sections(&[[1; 3]])]);
        }
        world.write([1; 3], WOOD);
        assert!(world.pipeline.is_idle(world.layers.iter()), "that write changed nothing");
    });
}

#[test]
fn results_of_old_settings_are_dropped() {
    without_hanging(|| {
        let mut world = World::with_threads(1);
        world.write([5; 3], STONE);
        world.mesh_without_showing();
        world.set_settings(settings_variant(2));
        assert_eq!(world.show(false), None);
        assert_eq!(world.flush().len(), 1);
        world.assert_settles();
    });
}

#[test]
fn a_section_emptied_under_old_settings_still_goes() {
    without_hanging(|| {
        let mut world = World::with_threads(1);
        world.write([5; 3], STONE);
        world.flush();
        world.write([5; 3], 0);
        world.mesh_without_showing();
        world.set_settings(settings_variant(2));
        world.flush();
        assert!(world.shown.is_empty());
    });
}

#[test]
fn places_that_are_edited_every_frame_take_turns() {
    without_hanging(|| {
        let mut world = World::with_threads(1);
        let places = [[5, 5, 5], [105, 5, 5], [205, 5, 5]];
        let mut served = HashSet::new();
        for frame in 0..3 {
            for place in places {
                world.write(place, 1 + frame);
                world.mesh_without_showing();
            }
            served.extend(world.show(false).unwrap());
        }
        assert_eq!(served, sections(&places));
    });
}

#[test]
fn steady_editing_near_the_focus_starves_no_far_section() {
    without_hanging(|| {
        let mut world = World::with_threads(1);
        let far = floor(6).translated(IVec3::X * 1000);
        world.fill(far, STONE);
        let mut unseen: HashSet<_> = Section::touching(far).collect();
        for frame in 0..2000 {
            world.fill(floor(6), 1 + frame % 2);
            world.write([-100, 5, 5], 1 + frame % 2);
            world.mesh_without_showing();
            while let Some(delivery) = world.show(false) {
                unseen.retain(|section| !delivery.contains(section));
            }
            if unseen.is_empty() {
                return;
            }
        }
        panic!("{unseen:?} never came");
    });
}

#[test]
fn edits_come_before_the_backlog_and_that_begins_at_the_focus() {
    without_hanging(|| {
        let mut world = World::with_threads(1);
        world.pipeline.set_focus(IVec3::new(70, 1, 40));
        world.fill(floor(6), STONE);
        world.write([-100, 5, 5], STONE);
        assert_eq!(world.flush()[..2], [sections(&[[-100, 5, 5]]), sections(&[[70, 1, 40]])]);
    });
}

#[test]
fn meshing_pauses_while_results_pile_up() {
    without_hanging(|| {
        let workers = Executor::new(1);
        let capped = PipelineOptions { max_waiting_bytes: 50_000, ..PipelineOptions::default() };
        let mut neglected = World::new(&workers, capped);
        neglected.fill(floor(16), STONE);
        neglected.commit();
        // Worlds take turns, so by the end of this the first has had time for all of its work.
        let mut busy = World::new(&workers, PipelineOptions::default());
        busy.fill(floor(17), STONE);
        busy.flush();
        workers.shut_down();

        while neglected.show(false).is_some() {}
        let sizes = || neglected.shown.values().map(SectionMesh::bytes);
        assert!(sizes().sum::<usize>() <= capped.max_waiting_bytes + sizes().max().unwrap());
        assert!(neglected.pipeline.pending() > 200);
    });
}

#[test]
fn waiting_ends_when_a_commit_met_a_full_ring() {
    without_hanging(|| {
        let options = PipelineOptions { ring_slots: 2, ..PipelineOptions::default() };
        let mut world = World::new(&Executor::new(1), options);
        for round in 0..50 {
            for x in [5, 105] {
                world.write([x, 5, 5], 1 + round);
                world.commit();
            }
            // The worker's last word is taken before the wait begins.
            while world.show(false).is_none() {
                std::thread::yield_now();
            }
            while world.show(false).is_some() {}
            assert!(world.pipeline.is_idle(world.layers.iter()) || world.pipeline.wait());
            world.flush();
        }
        world.assert_settles();
    });
}

#[test]
fn a_layer_that_was_lent_to_another_world_brings_its_edits_back() {
    without_hanging(|| {
        let (mut home, mut other) = (World::with_threads(1), World::with_threads(1));
        home.write([5; 3], STONE);
        home.flush();
        std::mem::swap(&mut home.layers, &mut other.layers);
        other.write([6; 3], WOOD);
        other.assert_settles();
        std::mem::swap(&mut home.layers, &mut other.layers);
        home.assert_settles();
        other.assert_settles();
    });
}

#[test]
fn a_panicking_job_is_reported_and_the_rest_goes_on() {
    without_hanging(|| {
        let mut blocks = BlockTable::default();
        blocks.define(id(9), Block { shape: ShapeId::Mesh(99), ..Block::default() });
        let mut world = World::with_threads(1);
        world.set_settings(MeshSettings { blocks: Arc::new(blocks), ..settings() });
        world.write([4; 3], STONE);
        world.write([5; 3], 9);
        world.write([21, 5, 5], STONE);
        world.flush();
        assert_eq!(world.pipeline.take_panics().len(), 1);
        assert_eq!(HashSet::from_iter(world.shown.keys().copied()), sections(&[[21, 5, 5]]));

        world.write([5; 3], STONE);
        world.assert_settles();
    });
}

#[test]
fn dropping_worlds_and_shutting_down_with_work_pending_ends_cleanly() {
    without_hanging(|| {
        for threads in [1, 2, 4] {
            let workers = Executor::new(threads);
            let [dropped, mut kept] = [(); 2].map(|()| {
                let mut world = World::new(&workers, PipelineOptions::default());
                world.fill(floor(32), STONE);
                world.commit();
                world
            });
            let chunk = Arc::downgrade(dropped.layers[0].grid().chunk(IVec3::ZERO).unwrap());
            drop(dropped);
            workers.shut_down();
            assert!(chunk.upgrade().is_none(), "the replica outlived its world");

            kept.write([5; 3], WOOD);
            kept.commit();
            assert!(!kept.pipeline.wait());
            workers.shut_down();
        }
    });
}

#[test]
fn the_smallest_options_still_work() {
    without_hanging(|| {
        let options = PipelineOptions { ring_slots: 0, max_waiting_bytes: 0 };
        let mut world = World::new(&Executor::new(0), options);
        world.fill(floor(6), STONE);
        world.assert_settles();
    });
}

#[test]
fn at_rest_the_worker_shares_chunks_and_keeps_one_arena() {
    const ARENA: usize = 4096 * 13;
    without_hanging(|| {
        let mut world = World::with_threads(2);
        let empty = world.pipeline.bytes();
        assert!(empty < 32 << 10, "{empty}");

        world.fill(floor(10), STONE);
        world.flush();
        let shared = world.pipeline.bytes() - empty;
        assert!(shared < 100 * 128, "{shared}");

        Section::touching(floor(10)).for_each(|s| world.write((s.cells().min + 5).into(), WOOD));
        world.assert_settles();
        let edited = world.pipeline.bytes() - empty - shared;
        assert!(edited < world.layers[0].grid().bytes() + ARENA, "{edited}");

        world.layers[0].clear();
        world.assert_settles();
        let cleared = world.pipeline.bytes() - empty;
        assert!(cleared < 100 * 64, "{cleared}");
    });
}

#[test]
fn a_resumed_pipeline_meshes_only_what_changed_and_empties_what_it_took_over() {
    without_hanging(|| {
        let (workers, lone) = (Executor::new(2), [40, 40, 40]);
        for knows_changes in [true, false] {
            let mut world = World::new(&workers, PipelineOptions::default());
            world.fill(floor(4), STONE);
            world.write(lone, STONE);
            world.shown = mesh_all(&world.layers, &world.settings);
            world.write(lone, 0);
            let changed = knows_changes.then(|| vec![span(lone, lone)]);
            world.pipeline.resume(world.shown.keys().copied().collect(), changed);
            let meshed = world.flush().into_iter().flatten().count();
            assert_eq!(meshed, if knows_changes { 1 } else { 17 });
            world.assert_settles();
        }
    });
}

#[test]
fn each_collider_of_the_backlog_is_previewed_once_before_its_delivery() {
    without_hanging(|| {
        let mut world = World::with_threads(2);
        world.fill(span([0, 1, 0], [95, 1, 95]), STONE);
        world.commit();
        let mut previewed = Vec::new();
        while previewed.len() < 36 {
            assert!(world.pipeline.wait());
            previewed.extend(std::iter::from_fn(|| Some(world.pipeline.preview()?.section)));
        }
        assert_eq!(Vec::from_iter(world.flush().into_iter().flatten()), previewed);
        assert!(world.pipeline.preview().is_none());
    });
}

#[test]
fn only_a_small_edit_with_time_for_it_is_meshed_by_its_commit() {
    // No job runs unless it is asked to, so any other result was made by the commit.
    let mut world = World::new(&Executor::deferred(), PipelineOptions::default());
    world.fill(span([0, 0, 0], [40, 3, 40]), STONE);
    let is_meshed_at_once = |world: &mut World, edit: &dyn Fn(&mut World), time| {
        world.flush();
        edit(world);
        world.pipeline.commit_within(&mut Vec::from_iter(&mut world.layers), time);
        let is_shown = world.show(false).is_some();
        world.assert_settles();
        is_shown
    };
    let ample = Duration::from_secs(60);
    assert!(is_meshed_at_once(&mut world, &|world| world.write([15, 4, 9], WOOD), ample));
    let little = Duration::from_nanos(1);
    assert!(!is_meshed_at_once(&mut world, &|world| world.write([5, 4, 5], WOOD), little));
    let fill = |world: &mut World| world.fill(span([0, 3, 0], [9, 4, 9]), WOOD);
    assert!(!is_meshed_at_once(&mut world, &fill, ample));
    let behind_others = |world: &mut World| {
        world.fill(span([20, 3, 20], [29, 4, 29]), WOOD);
        world.commit();
        world.write([2, 8, 2], WOOD);
    };
    assert!(!is_meshed_at_once(&mut world, &behind_others, ample));
}

#[test]
fn the_backlog_gives_the_sections_of_one_mesh_in_a_row() {
    let mut world = World::new(&Executor::inline(), PipelineOptions::default());
    world.fill(span([-40, -20, -40], [40, 20, 40]), STONE);
    let mut parents = Vec::from_iter(world.flush().into_iter().flatten().map(Section::parent));
    parents.dedup();
    assert_eq!(parents.len(), HashSet::<_>::from_iter(&parents).len());
}
