//! Random histories of edits, commits and deliveries.

use std::time::Instant;

use proptest::prelude::*;
use voxel_arena_core::grid::{ChunkSize, Grid};
use voxel_arena_core::layer::{Editable, Placement};

use super::*;
use crate::support::edits::{Edit, any_cell_edit, any_edit};
use crate::support::scene::any_placement;
use crate::support::{any_chunk_size, any_point, for_all};

/// Layers go by a number that wraps around.
#[derive(Clone, Debug)]
enum Step {
    Edit(usize, Edit),
    Burst(usize, Vec<Edit>),
    /// Too many sections for one small edit.
    Beams(usize, u32),
    Commit,
    Show(bool),
    Help,
    Flush,
    Add(ChunkSize),
    Remove(usize),
    /// Puts the layer that was removed last back, at the bottom.
    Restore,
    Swap(usize, usize),
    Place(usize, Placement),
    Settings(u8),
    Focus(IVec3),
}

fn any_step() -> impl Strategy<Value = Step> {
    let layer = || 0..6_usize;
    let burst = prop::collection::vec(any_cell_edit(), 1..30);
    prop_oneof![
        10 => (layer(), any_edit()).prop_map(|(layer, edit)| Step::Edit(layer, edit)),
        5 => (layer(), burst).prop_map(|(layer, edits)| Step::Burst(layer, edits)),
        1 => (layer(), 0..3_u32).prop_map(|(layer, block)| Step::Beams(layer, block)),
        10 => Just(Step::Commit),
        5 => any::<bool>().prop_map(Step::Show),
        5 => Just(Step::Help),
        3 => Just(Step::Flush),
        2 => any_chunk_size().prop_map(Step::Add),
        1 => layer().prop_map(Step::Remove),
        1 => Just(Step::Restore),
        2 => (layer(), layer()).prop_map(|(a, b)| Step::Swap(a, b)),
        2 => (layer(), any_placement()).prop_map(|(layer, place)| Step::Place(layer, place)),
        1 => (0..4_u8).prop_map(Step::Settings),
        1 => any_point(-99..99).prop_map(Step::Focus),
    ]
}

fn play(world: &mut World, steps: Vec<Step>) {
    let mut removed = Vec::new();
    for step in steps {
        let count = world.layers.len();
        match step {
            Step::Edit(layer, edit) => _ = edit.apply(&mut world.layers[layer % count]),
            Step::Burst(layer, edits) => {
                edits.iter().for_each(|edit| _ = edit.apply(&mut world.layers[layer % count]));
            }
            Step::Beams(layer, block) => {
                for beam in [span([-60, -1, 0], [60, 0, 0]), span([0, 0, -60], [0, 0, 60])] {
                    world.layers[layer % count].fill_box(beam, plain(block)).unwrap();
                }
            }
            Step::Commit => world.commit(),
            Step::Show(backlog_first) => _ = world.show(backlog_first),
            Step::Help => world.pipeline.help_until(Instant::now() + Duration::from_millis(3)),
            Step::Flush => _ = world.flush(),
            Step::Add(size) => world.layers.push(Layer::new(Grid::new(size))),
            Step::Remove(layer) if count > 1 => removed.push(world.layers.remove(layer % count)),
            Step::Remove(_) => {}
            Step::Restore => _ = world.layers.splice(..0, removed.pop()),
            Step::Swap(a, b) => world.layers.swap(a % count, b % count),
            Step::Place(layer, place) => world.layers[layer % count].set_placement(place).unwrap(),
            Step::Settings(variant) => world.set_settings(settings_variant(variant)),
            Step::Focus(cell) => world.pipeline.set_focus(cell),
        }
    }
}

#[test]
fn any_history_ends_with_the_meshes_of_the_layers() {
    let options =
        (prop::sample::select(&[2, 8, 1024]), prop::sample::select(&[1, 20_000, 8 << 20]))
            .prop_map(|(ring_slots, max_waiting_bytes)| PipelineOptions {
                ring_slots,
                max_waiting_bytes,
            });
    without_hanging(move || {
        let steps = prop::collection::vec(any_step(), 1..50);
        for_all(60, (options, 1..=4_usize, steps), |(options, threads, steps)| {
            let workers = Executor::new(threads);
            let mut world = World::new(&workers, options);
            play(&mut world, steps);
            world.assert_settles();
            workers.shut_down();
        });
    });
}
