//! The change log, against replaying it onto copies.

use proptest::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{Edits, Grid};
use voxel_arena_core::layer::{Cause, Editable, Granularity, Layer, Recording};

use crate::support::edits::any_edit;
use crate::support::{any_chunk_size, for_all, plain};

#[test]
fn each_reader_can_rebuild_the_layer_at_its_own_pace() {
    let step = (any_edit(), prop::sample::select(Cause::ALL), any::<[bool; 3]>());
    for_all(60, (any_chunk_size(), prop::collection::vec(step, 1..25)), |(size, steps)| {
        let mut layer = Layer::new(Grid::new(size));
        let mut readers =
            [(); 3].map(|()| (layer.subscribe(Cause::ALL, Granularity::Edits), Grid::default()));
        for (edit, cause, reads) in steps {
            _ = layer.with_cause(cause, |layer| edit.apply(layer));
            for ((cursor, copy), _) in readers.iter_mut().zip(reads).filter(|reader| reader.1) {
                let entries = layer.take_changes(cursor);
                let edits = entries.iter().fold(Edits::default(), |all, e| all.then(&e.edits()));
                *copy = edits.applied_to(std::mem::take(copy));
                assert!(copy == layer.grid() && !layer.has_changes(cursor));
            }
        }
    });
}

#[test]
fn a_reader_gets_only_its_causes_also_within_one_chunk() {
    let mut layer = Layer::default();
    let cursor = layer.subscribe(&[Cause::Edit], Granularity::Edits);
    for (x, cause) in [Cause::Edit, Cause::Remote, Cause::Edit, Cause::Load].into_iter().enumerate()
    {
        layer.with_cause(cause, |layer| layer.write(IVec3::X * x as i32, plain(1))).unwrap();
    }
    let written = layer.take_changes(&cursor).into_iter().map(|entry| entry.edits().written);
    let cells = written.flat_map(|grid| Vec::from_iter(grid.voxels().map(|voxel| voxel.0.x)));
    assert_eq!(Vec::from_iter(cells), [0, 2]);
}

#[test]
fn a_cell_that_another_peer_overwrites_leaves_a_running_recording() {
    let mut layer = Layer::default();
    let recording = Recording::begin(&mut layer);
    for at in [IVec3::X, IVec3::Y, IVec3::Z] {
        layer.write(at, plain(1)).unwrap();
    }
    for at in [IVec3::Y, IVec3::Z] {
        layer.with_cause(Cause::Remote, |layer| layer.write(at, plain(2))).unwrap();
    }
    layer.write(IVec3::Z, plain(3)).unwrap();
    let mut changes = recording.end(&mut layer).unwrap().changes().unwrap();
    changes.sort_by_key(|change| change.0.z);
    assert_eq!(changes, [(IVec3::X, plain(0), plain(1)), (IVec3::Z, plain(2), plain(3))]);
}
