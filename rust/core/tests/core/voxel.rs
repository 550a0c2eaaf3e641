//! Bit formats, orientations and the rules of one cell.

use std::collections::HashSet;

use proptest::prelude::*;
use voxel_arena_core::glam::{IVec3, Mat3, Vec3};
use voxel_arena_core::voxel::{
    Attributes, BlockId, Cell, CellSet, Face, PackedVoxel, PointType, Tile, Transform, Word,
};

use crate::support::{SIDES, any_point, for_all, id, matrix_of, plain, voxel};

fn transform(code: u32) -> Transform {
    Transform::from_bits(code)
}

#[test]
fn each_field_of_the_word_has_its_own_bits() {
    let cases = [
        ([0, 0, 0, 0], 0x0000_0001),
        ([15, 0, 0, 0], 0x0000_001F),
        ([0, 4095, 0, 0], 0x0001_FFE1),
        ([0, 0, 127, 0], 0x00FE_0001),
        ([0, 0, 0, 255], 0xFF00_0001),
        ([1, 1, 1, 1], 0x0102_0023),
        ([15, 4095, 127, 255], u32::MAX),
    ];
    for (fields @ [point, tile, faces, user], bits) in cases {
        let word = Word::make(point, tile, faces, user).unwrap();
        let read: [i64; 4] = [
            word.point_field().into(),
            word.tile().get().into(),
            word.visible_faces().get().into(),
            word.user_data().into(),
        ];
        assert_eq!((word.0, read, word.is_filled()), (bits, fields, true));
    }
    assert!(!Word::EMPTY.is_filled());
}

#[test]
fn fields_past_their_bounds_are_refused() {
    for (field, past) in [16, 4096, 128, 256].into_iter().enumerate() {
        for value in [-1, past, 1 << 32] {
            let [point, tile, faces, user] =
                [0, 1, 2, 3].map(|i| if i == field { value } else { 0 });
            assert!(Word::make(point, tile, faces, user).is_err(), "field {field} took {value}");
        }
    }
    assert!([-1, 8].into_iter().all(|value| PointType::new(value).is_err()));
    assert!([-2, 4096, 1 << 16].into_iter().all(|slot| Tile::or_none("slot", slot).is_err()));
    assert!([-1, 128, 256].into_iter().all(|code| Transform::new("transform", code).is_err()));
}

#[test]
fn a_packed_voxel_keeps_its_block_and_its_code() {
    for (block, code) in
        [1, 2, 255, 8_388_607].into_iter().flat_map(|b| (0..128).map(move |c| (b, c)))
    {
        let stored = if code >> 5 == 3 { code & 31 } else { code };
        let (packed, bits) = (voxel(block, code), i64::from(block << 8 | stored));
        assert_eq!(i64::from(PackedVoxel::to_script(Some(packed))), bits);
        assert_eq!((packed.block().get(), packed.transform().code().into()), (block, stored));
        assert_eq!(PackedVoxel::from_script(bits | 128), Ok(Some(packed)), "the flag is ignored");
    }
}

#[test]
fn negative_values_and_block_zero_are_no_voxel() {
    for packed in [-1, -256, i64::MIN, 0, 127, 255] {
        assert_eq!(PackedVoxel::from_script(packed), Ok(None));
    }
    assert_eq!((PackedVoxel::to_script(None), Cell::AIR.stored()), (-1, -1));
}

#[test]
fn block_ids_are_never_cut_short() {
    for block in [8_388_608, -5, (1 << 32) + 1] {
        assert!(BlockId::new("block", block).is_err() && BlockId::or_air("block", block).is_err());
    }
    assert!(BlockId::new("block", 0).is_err());
    assert!(PackedVoxel::from_script(1 << 31).is_err());
    let message = BlockId::or_air("block_id", -5).unwrap_err().to_string();
    assert_eq!(message, "block_id is -5, but must be 0 to 8388607");
}

#[test]
fn every_code_means_tip_then_turn_then_flip() {
    for code in 0..128 {
        let (transform, matrix) = (transform(code), matrix_of(code));
        assert_eq!(transform.matrix(), matrix, "code {code}");
        assert_eq!(transform.is_mirrored(), matrix.determinant() < 0.0);
        assert_eq!(
            transform.offset(IVec3::new(1, 2, 3)).as_vec3(),
            matrix * Vec3::new(1.0, 2.0, 3.0)
        );
        for (face, side) in Face::ALL.into_iter().zip(SIDES) {
            assert_eq!(transform.face(face).normal().as_vec3(), matrix * side.as_vec3());
            assert_eq!(transform.source_face(transform.face(face)), face);
        }
    }
    assert_eq!(Transform::TIP_X.face(Face::PosY), Face::PosZ);
    assert_eq!(Transform::TIP_Z.face(Face::PosY), Face::PosX);
    let images: HashSet<_> = Transform::all().map(|t| t.offset(IVec3::new(1, 2, 3))).collect();
    assert_eq!((Transform::all().count(), images.len()), (48, 48));
}

#[test]
fn composing_multiplies_matrices_and_gives_the_code_with_bit_three_clear() {
    for (first, then, both) in [(1, 4, 5), (4, 1, 7), (8, 0, 6)] {
        assert_eq!(transform(first).then(transform(then)).code(), both);
        assert_eq!(voxel(9, first).turned(transform(then)), voxel(9, both.into()));
    }
    for (first, then) in (0..128).flat_map(|first| (0..128).map(move |then| (first, then))) {
        let both = transform(first).then(transform(then));
        assert_eq!(both.matrix(), matrix_of(then) * matrix_of(first));
        assert_eq!(both.code() & 8, 0);
    }
}

#[test]
fn transforms_form_a_group() {
    for a in Transform::all() {
        assert_eq!([a.then(Transform::IDENTITY), Transform::IDENTITY.then(a)], [a; 2]);
        assert_eq!([a.then(a.inverse()), a.inverse().then(a)], [Transform::IDENTITY; 2]);
    }
    for_all(500, [0..128_u32, 0..128, 0..128], |codes| {
        let [a, b, c] = codes.map(transform);
        assert_eq!(a.then(b).then(c), a.then(b.then(c)));
    });
}

#[test]
fn the_nearest_orientation_ignores_scale_and_small_turns() {
    let askew = Mat3::from_axis_angle(Vec3::new(1.0, 2.0, -2.0) / 3.0, 0.6);
    let scale = Mat3::from_diagonal(Vec3::new(0.01, 3.0, 500.0));
    for transform in Transform::all() {
        assert_eq!(Transform::nearest(askew * transform.matrix() * scale), transform);
    }
    assert_eq!([Mat3::ZERO, Mat3::NAN].map(Transform::nearest), [Transform::IDENTITY; 2]);
}

#[test]
fn facing_turns_a_stair_to_rise_that_way() {
    for rise in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let transform = Transform::facing(rise + rise.cross(Vec3::Y) * 0.9 - Vec3::Y * 5.0);
        assert!(transform.code() < 4);
        assert_eq!(transform.matrix() * Vec3::Z, rise);
    }
    assert_eq!([Vec3::Y, Vec3::ZERO, Vec3::NAN].map(Transform::facing), [Transform::IDENTITY; 3]);
}

#[test]
fn the_smaller_shape_is_first_whichever_came_first() {
    let (small, large) = (voxel(1, 5), voxel(2, 0));
    let merged = Cell::plain(Some(large)).merged_with(small);
    assert_eq!(merged, Cell::plain(Some(small)).merged_with(large));
    assert_eq!((merged.first(), merged.partner()), (Some(small), Some(large)));
    assert_eq!((merged.block(), merged.stored()), (Some(id(1)), 1 << 8 | 128 | 5));
    assert_eq!(Cell::plain(Some(small)).stored(), 1 << 8 | 5);
}

#[test]
fn merging_into_air_or_a_merged_cell_leaves_just_the_new_voxel() {
    let marked = Attributes::default().with_user_data(7);
    let merged = plain(1).with_attributes(marked).merged_with(voxel(2, 0));
    assert_eq!(merged.attributes(), marked);
    assert_eq!(merged.merged_with(voxel(3, 0)), plain(3).with_attributes(marked));
    assert_eq!(Cell::AIR.with_attributes(marked).merged_with(voxel(3, 0)), plain(3));
}

#[test]
fn unmerging_removes_one_shape_and_keeps_the_other() {
    let merged = plain(1).merged_with(voxel(2, 0));
    assert_eq!(
        [1, 2, 3].map(|block| merged.without(voxel(block, 0))),
        [plain(2), plain(1), merged]
    );
    assert_eq!(plain(1).merged_with(voxel(1, 0)).without(voxel(1, 0)), plain(1));
    assert_eq!(plain(1).without(voxel(1, 0)), Cell::AIR);
}

#[test]
fn a_cell_set_is_a_set() {
    for_all(20, prop::collection::vec((any_point(-3..3), any::<bool>()), 0..400), |steps| {
        let (mut set, mut plain) = (CellSet::default(), HashSet::new());
        for (cell, adds) in steps.into_iter().map(|(cell, adds)| (cell * 3, adds)) {
            assert_eq!(set.contains(cell), plain.contains(&cell));
            match adds {
                true => assert_eq!(set.insert(cell), plain.insert(cell)),
                false => assert_eq!(set.remove(cell), plain.remove(&cell)),
            }
        }
        assert_eq!((set.len(), set.iter().collect()), (plain.len(), plain));
    });
}
