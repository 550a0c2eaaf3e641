//! A collider's parts are few and small, and an edit leaves most of them as they were.

use std::collections::HashSet;

use proptest::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::layer::{Editable, Layer};
use voxel_arena_core::meshing::{Collider, Mesher, Section};
use voxel_arena_core::voxel::CellBox;

use crate::support::scene::{STONE, settings};
use crate::support::{any_point, for_all, plain};

/// A section that is filled at random up to some height.
fn any_rubble(heights: std::ops::Range<i32>) -> impl Strategy<Value = (i32, Vec<bool>)> {
    (heights, prop::collection::vec(any::<bool>(), 4096))
}

fn layer_of((height, filled): &(i32, Vec<bool>)) -> Layer {
    let mut layer = Layer::default();
    for (cell, &is_filled) in CellBox::cube(IVec3::ZERO, 16).cells().zip(filled) {
        if is_filled && cell.y < *height {
            layer.write(cell, plain(STONE)).unwrap();
        }
    }
    layer
}

fn collider_of(layer: &Layer) -> Collider {
    Mesher::default().mesh(&[layer], Section::at(IVec3::ZERO), &settings()).collider
}

#[test]
fn parts_hold_every_triangle_once_and_are_few_and_small() {
    for_all(20, any_rubble(0..17), |rubble| {
        let collider = collider_of(&layer_of(&rubble));
        let parts = Vec::from_iter(collider.parts().map(|part| part.triangles));
        assert!(parts.concat() == collider.triangles);
        assert!(parts.iter().all(|part| (1..=1280).contains(&part.len())));
        assert!(parts.len() <= 16);
    });
}

#[test]
fn a_part_keeps_its_fingerprint_only_if_it_keeps_its_triangles() {
    for_all(20, (any_rubble(1..17), any_point(0..16)), |(rubble, cell)| {
        let mut layer = layer_of(&rubble);
        let before = collider_of(&layer);
        layer.write(cell, plain(STONE)).unwrap();
        for new in collider_of(&layer).parts() {
            for old in before.parts() {
                assert_eq!(new.fingerprint == old.fingerprint, new.triangles == old.triangles);
            }
        }
    });
}

#[test]
fn an_edit_in_a_corner_leaves_most_triangles_in_parts_that_exist() {
    for_all(20, any_rubble(4..17), |rubble| {
        let mut layer = layer_of(&rubble);
        let mut with = |block| {
            layer.write(IVec3::ONE, plain(block)).unwrap();
            collider_of(&layer)
        };
        let (before, after) = (with(0), with(STONE));
        let known = HashSet::<u64>::from_iter(before.parts().map(|part| part.fingerprint));
        let new = after.parts().filter(|part| !known.contains(&part.fingerprint));
        let rebuilt: usize = new.map(|part| part.triangles.len()).sum();
        assert!((1..after.triangles.len() / 2).contains(&rebuilt), "{rebuilt}");
    });
}
