//! Copying and pasting.

use proptest::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{ChunkSize, Grid};
use voxel_arena_core::layer::{Editable, Layer};
use voxel_arena_core::voxel::{CellBox, Transform};

use crate::support::edits::{Edit, any_cell_edit};
use crate::support::model::Model;
use crate::support::{any_point, for_all, matrix_of, orientations, span};

/// With the codes that composing gives, so that turning back restores them exactly.
fn canonical(edit: Edit) -> Edit {
    match edit {
        Edit::Write(at, block, code) => Edit::Write(at, block, code & !8),
        Edit::Merge(at, block, code) => Edit::Merge(at, block, code & !8),
        other => other,
    }
}

#[test]
fn a_paste_turns_every_cell_and_the_inverse_paste_turns_it_back() {
    let edits = prop::collection::vec(any_cell_edit().prop_map(canonical), 80);
    let (region, size) = (span([-2, -3, -4], [1, 3, 5]), ChunkSize::new(4).unwrap());
    for_all(3, (edits, any_point(-9..9)), |(edits, origin)| {
        let mut source = Layer::default();
        edits.iter().for_each(|edit| _ = edit.apply(&mut source));
        let pattern = source.copy(region).unwrap();
        let mut original = Model::read(&source);
        original.cells.retain(|&at, _| region.contains(at.into()));

        for code in orientations() {
            let transform = Transform::from_bits(code);
            let [mut turned, mut back] = [(); 2].map(|()| Layer::new(Grid::new(size)));
            turned.paste(&pattern, origin + 100, transform).unwrap();
            let mut expected = original.clone();
            expected.apply(&Edit::Paste(region, origin + 100, code));
            expected.apply(&Edit::Box(region, 0));
            expected.assert_matches(&turned);

            let extent = (matrix_of(code) * region.size().as_vec3()).abs().as_ivec3();
            let copy = turned.copy(CellBox::new(origin + 100, origin + 99 + extent)).unwrap();
            back.paste(&copy, region.min, transform.inverse()).unwrap();
            original.assert_matches(&back);
        }
    });
}

#[test]
fn a_pattern_keeps_its_air_as_size_but_does_not_paste_it() {
    let mut layer = Layer::default();
    Edit::Box(span([0; 3], [2, 0, 0]), 1).apply(&mut layer).unwrap();
    Edit::Write(IVec3::new(1, 5, 0), 2, 0).apply(&mut layer).unwrap();
    let pattern = layer.copy(span([0, 5, 0], [2, 5, 0])).unwrap();
    assert_eq!(pattern.size(), IVec3::new(3, 1, 1));
    layer.paste(&pattern, IVec3::ZERO, Transform::IDENTITY).unwrap();
    assert_eq!(layer.get_box(span([0; 3], [2, 0, 0])).unwrap(), [1, 2, 1]);
}
