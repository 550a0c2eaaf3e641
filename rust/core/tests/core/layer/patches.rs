//! Recording edits, and playing them both ways.

use std::collections::BTreeSet;

use proptest::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::Grid;
use voxel_arena_core::layer::{Direction, Editable, Layer, Patch, Recording};
use voxel_arena_core::voxel::{Cell, InputError, PackedVoxel};

use crate::support::edits::{Edit, any_edit};
use crate::support::model::Model;
use crate::support::{any_chunk_size, for_all, plain, span};

/// A patch is about voxels, and not about where their layer stands.
fn any_edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec(
        any_edit().prop_filter("no moves", |e| !matches!(e, Edit::Move(_))),
        0..12,
    )
}

fn edit(layer: &mut Layer, edits: &[Edit]) {
    edits.iter().for_each(|edit| _ = edit.apply(layer));
}

fn end_patch(recording: Recording, layer: &mut Layer) -> Patch {
    Patch { layers: Vec::from_iter(recording.end(layer).map(|patch| ("Ground".into(), patch))) }
}

fn record(layer: &mut Layer, edits: &[Edit]) -> Patch {
    let recording = Recording::begin(layer);
    edit(layer, edits);
    end_patch(recording, layer)
}

fn play(patch: &Patch, layer: &mut Layer, direction: Direction) {
    patch.play(&mut [("Ground", layer)], direction).unwrap();
}

#[test]
fn a_patch_holds_exactly_the_changes_and_plays_both_ways() {
    let sizes = [any_chunk_size(), any_chunk_size()];
    for_all(50, (sizes, any_edits(), any_edits()), |([size, later_size], earlier, edits)| {
        let mut layer = Layer::new(Grid::new(size));
        edit(&mut layer, &[Edit::Move(IVec3::new(0, 3, -4))]);
        edit(&mut layer, &earlier);
        let before = Model::read(&layer);
        let patch = record(&mut layer, &edits);
        let after = Model::read(&layer);

        let bits = |cell: Cell| Vec::from_iter(cell.shapes().map(Some).map(PackedVoxel::to_bits));
        let changes = patch.layers.iter().flat_map(|(_, patch)| patch.changes().unwrap());
        let mut changes =
            Vec::from_iter(changes.map(|(at, a, b)| (at.to_array(), bits(a), bits(b))));
        changes.sort_unstable();
        let differing = before
            .positions()
            .chain(after.positions())
            .filter(|&at| before.get(at) != after.get(at));
        let expected =
            differing.map(|at| (at.to_array(), before.get(at).shapes, after.get(at).shapes));
        assert!(changes.into_iter().eq(BTreeSet::from_iter(expected)));

        play(&patch, &mut layer, Direction::Revert);
        before.assert_matches(&layer);
        layer.set_chunk_size(later_size);
        play(&patch, &mut layer, Direction::Apply);
        after.assert_matches(&layer);
    });
}

#[test]
fn recordings_nest() {
    for_all(30, (any_chunk_size(), [any_edits(), any_edits(), any_edits()]), |(size, edits)| {
        let mut layer = Layer::new(Grid::new(size));
        edit(&mut layer, &[Edit::Box(span([-5; 3], [1; 3]), 1)]);
        let start = Model::read(&layer);
        let outer = Recording::begin(&mut layer);
        edit(&mut layer, &edits[0]);
        let middle = Model::read(&layer);
        let inner = Recording::begin(&mut layer);
        edit(&mut layer, &edits[1]);
        play(&end_patch(inner, &mut layer), &mut layer, Direction::Revert);
        middle.assert_matches(&layer);
        edit(&mut layer, &edits[2]);
        play(&end_patch(outer, &mut layer), &mut layer, Direction::Revert);
        start.assert_matches(&layer);
    });
}

#[test]
fn a_recording_outlasts_a_change_of_chunk_size_and_a_clear() {
    for_all(15, ([any_chunk_size(), any_chunk_size()], any_edits()), |([from, to], edits)| {
        let mut layer = Layer::new(Grid::new(from));
        edit(&mut layer, &edits);
        let before = Model::read(&layer);
        let dig = Edit::Sphere(IVec3::ZERO, 2.0, 0);
        let patch = record(
            &mut layer,
            &[dig, Edit::Resize(to), Edit::Clear, Edit::Write(IVec3::ONE, 9, 0)],
        );
        play(&patch, &mut layer, Direction::Revert);
        before.assert_matches(&layer);
    });
}

#[test]
fn edits_that_cancel_out_leave_no_patch() {
    let (mut layer, region) = (Layer::default(), span([-20; 3], [20; 3]));
    edit(&mut layer, &[Edit::Box(region, 1)]);
    let edits = [
        Edit::Erase(IVec3::ZERO),
        Edit::Box(region.grown(20), 2),
        Edit::Clear,
        Edit::Box(region, 1),
    ];
    assert!(record(&mut layer, &edits).layers.is_empty());
}

#[test]
fn reverting_leaves_later_edits_of_other_cells_alone() {
    let mut layer = Layer::default();
    let patch =
        record(&mut layer, &[Edit::Write(IVec3::ZERO, 1, 0), Edit::Write(IVec3::splat(2), 1, 0)]);
    layer.write(IVec3::ONE, plain(2)).unwrap();
    play(&patch, &mut layer, Direction::Revert);
    assert_eq!(layer.used_cells().unwrap(), [IVec3::ONE]);
}

#[test]
fn a_patch_that_names_a_missing_layer_changes_nothing() {
    let mut patch = record(&mut Layer::default(), &[Edit::Write(IVec3::ZERO, 1, 0)]);
    patch.layers.push(("Sky".into(), patch.layers[0].1.clone()));
    let mut layer = Layer::default();
    let outcome = patch.play(&mut [("Ground", &mut layer)], Direction::Apply);
    assert_eq!(outcome, Err(InputError::MissingLayer("Sky".into())));
    assert!(layer.grid().is_empty());
}
