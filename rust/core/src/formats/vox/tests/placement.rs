//! Where voxels land.

use glam::{IVec3, Mat3, UVec3, Vec3};
use proptest::prelude::*;

use super::build::*;
use super::{colors, extent, read, seeded, voxels};

#[test]
fn z_up_becomes_y_up_without_a_mirror() {
    let axes = model([3; 3], &[[1, 1, 1, 1], [2, 1, 1, 2], [1, 2, 1, 3], [1, 1, 2, 4]]);
    let expected = [([0, 0, -1], 1), ([1, 0, -1], 2), ([0, 0, -2], 3), ([0, 1, -1], 4)];
    assert_eq!(voxels(&read(&file(&[axes]))), expected);
}

#[test]
fn the_pivot_is_half_the_size_rounded_down_even_without_a_graph() {
    let scene = read(&file(&[model([4, 5, 7], &[[0, 0, 0, 1]])]));
    assert_eq!(voxels(&scene), [([-2, -3, 1], 1)]);
}

#[test]
fn the_rotation_byte_names_rows_not_columns() {
    // Rows (0, 1, 0), (0, 0, -1) and (-1, 0, 0) send the centre (1.5, 2.5, 3.5) to (2.5, -3.5, -1.5).
    let turned = transform(0, 1, &[("_r", "105")]);
    let scene = read(&file(&[model([8; 3], &[[5, 6, 7, 1]]), turned, shape(1, &[0])]));
    assert_eq!(voxels(&scene), [([2, -2, 3], 1)]);
}

#[test]
fn a_shared_shape_is_placed_each_time_and_may_span_more_than_256() {
    let scene = read(&file(&[
        dot(1),
        group(0, &[1, 2]),
        transform(1, 3, &[("_t", "-500 0 0")]),
        transform(2, 3, &[("_t", "500 0 0")]),
        shape(3, &[0]),
    ]));
    assert_eq!(voxels(&scene), [([-500, 0, -1], 1), ([500, 0, -1], 1)]);
}

#[test]
fn nodes_are_found_by_id_not_by_position() {
    let scene = read(&file(&[dot(1), dot(2), shape(70, &[1]), transform(0, 70, &[])]));
    assert_eq!(colors(&scene), [2]);
}

#[test]
fn the_overlap_winner_comes_last_in_both_versions() {
    let chunks = [dot(1), dot(2), group(0, &[1, 2]), shape(1, &[0]), shape(2, &[1])];
    assert_eq!(colors(&read(&versioned_file(150, &chunks))), [1, 2]);
    assert_eq!(colors(&read(&versioned_file(200, &chunks))), [2, 1]);
}

#[test]
fn only_the_first_frame_of_models_is_read() {
    assert_eq!(colors(&read(&file(&[dot(1), dot(2)]))), [1]);
    assert_eq!(colors(&read(&file(&[dot(1), dot(2), shape(0, &[1, 0])]))), [2]);
}

#[test]
fn the_earliest_keyframe_places_the_model() {
    let frames: [Pairs; 2] = [&[("_f", "9"), ("_t", "9 0 0")], &[("_f", "7"), ("_t", "7 0 0")]];
    let scene = read(&file(&[dot(1), animated(0, &[], 1, 0, &frames), shape(1, &[0])]));
    assert_eq!(voxels(&scene), [([7, 0, -1], 1)]);
}

/// A rotation byte and its matrix, from all 48 turns and mirrors.
fn rotations() -> impl Strategy<Value = (usize, Mat3)> {
    (Just([0, 1, 2]).prop_shuffle(), 0..8_usize).prop_map(|(columns, signs)| {
        let row = |i: usize| Vec3::AXES[columns[i]] * [1.0, -1.0][(signs >> i) & 1];
        let byte = columns[0] | (columns[1] << 2) | (signs << 4);
        (byte, Mat3::from_cols(row(0), row(1), row(2)).transpose())
    })
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn nested_transforms_move_voxel_centres_as_matrices_do(
        chain in prop::collection::vec((rotations(), [-999..999, -999..999, -999..999]), 0..4),
        cells in prop::collection::vec([0..5_u8, 0..6, 0..7], 1..6),
        sides in [5..=256_u32, 6..=256, 7..=256],
    ) {
        let stored: Vec<_> = cells.iter().map(|&[x, y, z]| [x, y, z, 1]).collect();
        let mut chunks = vec![model(sides, &stored), shape(chain.len() as u32, &[0])];
        for (id, ((byte, _), [x, y, z])) in (0..).zip(&chain) {
            let (rotation, translation) = (byte.to_string(), format!("{x} {y} {z}"));
            chunks.push(transform(id, id + 1, &[("_r", &rotation), ("_t", &translation)]));
        }
        let expected = cells.iter().map(|cell| {
            let mut centre = Vec3::from(cell.map(f32::from)) + 0.5;
            centre -= (UVec3::from(sides) / 2).as_vec3();
            for &((_, matrix), translation) in chain.iter().rev() {
                centre = matrix * centre + IVec3::from(translation).as_vec3();
            }
            let cell = centre.floor().as_ivec3();
            ([cell.x, cell.z, -cell.y - 1], 1)
        });

        let scene = read(&file(&chunks));
        prop_assert_eq!(voxels(&scene), expected.collect::<Vec<_>>());
        prop_assert_eq!(scene.instance_boxes().next(), extent(&scene));
    }
}
