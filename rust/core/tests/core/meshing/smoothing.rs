//! Smoothing against its formula, one corner at a time.

use proptest::prelude::*;
use voxel_arena_core::glam::{IVec3, Vec2, Vec3};
use voxel_arena_core::voxel::{Cell, CellBox};

use crate::support::mesh::*;
use crate::support::scene::*;
use crate::support::{SIDES, for_all, plain, span, voxel};

/// The mean of the midpoints between each filled cell and each empty one next to it, along the
/// axes that every filled cell allows, if all of those are plain cubes.
fn smooth_position(scene: &Scene, corner: IVec3) -> Vec3 {
    let around = CellBox::new(corner - 1, corner);
    let (mut midpoints, mut axes) = (Vec::new(), 7);
    for cell in around.cells() {
        match scene.at(cell) {
            [] => continue,
            [only] if only.is_cube() => axes &= only.point_type,
            _ => axes = 0,
        }
        let neighbours = SIDES.map(|side| cell + side).into_iter();
        let empty = neighbours.filter(|&next| around.contains(next) && scene.at(next).is_empty());
        midpoints.extend(empty.map(|next| (cell + next).as_vec3() / 2.0 + 0.5));
    }
    let mean = midpoints.iter().sum::<Vec3>() / midpoints.len() as f32;
    let moves = [0, 1, 2].map(|axis| axes >> axis & 1 == 1 && !midpoints.is_empty());
    Vec3::select(moves.into(), mean, corner.as_vec3())
}

/// Checks each corner against the formula, and gives the triangles as they were before they moved.
fn unsmoothed(scene: &Scene, triangles: &[Triangle]) -> Vec<Triangle> {
    let back = |corner: Vec3| {
        let expected = smooth_position(scene, corner.round().as_ivec3());
        assert!(corner.abs_diff_eq(expected, 1e-4), "{corner}, not {expected}");
        corner.round()
    };
    triangles.iter().map(|triangle| Triangle(triangle.0.map(back))).collect()
}

#[test]
fn every_face_of_the_blocky_world_is_there_with_its_corners_moved() {
    for_all(30, any_plans((any_fill_box(), any_smoothed(any_cube(MIRAGE))), 30), |plans| {
        let scene = Scene::new(&plans);
        let meshes = scene.mesh();
        let drawn = drawn(&meshes);
        for block in STONE..=MIRAGE {
            let own = Vec::from_iter(drawn.iter().filter(|d| d.block() == block).copied());
            assert!(unit_faces(&unsmoothed(&scene, &triangles(&own))) == scene.drawn_faces(block));
        }
        assert!(unit_faces(&unsmoothed(&scene, &colliders(&meshes))) == scene.solid_faces());
    });
}

#[test]
fn smooth_and_blocky_cells_meet_without_cracks() {
    for_all(40, any_plans((any_fill_box(), any_smoothed(any_cube(WOOD))), 30), |plans| {
        let meshes = Scene::new(&plans).mesh();
        assert_watertight(&triangles(&drawn(&meshes)));
        assert_watertight(&colliders(&meshes));
    });
}

#[test]
fn shapes_pin_the_corners_that_they_touch() {
    let cells = any_smoothed(prop_oneof![3 => any_cube(WOOD), 1 => any_solid()]);
    for_all(20, any_plans((any_fill_box(), cells), 20), |plans| {
        let scene = Scene::new(&plans);
        let mut drawn = drawn(&scene.mesh());
        drawn.retain(|drawn| drawn.block() < 10);
        assert_eq!(unsmoothed(&scene, &triangles(&drawn)).len(), drawn.len());
    });
}

#[test]
fn flat_ground_stays_put_and_a_step_becomes_a_slope() {
    let ground = smooth(plain(STONE), 7);
    let scene = Scene::of_boxes(&[
        (span([-9, -3, -9], [9, -1, 9]), ground),
        (span([0, 0, -9], [9, 0, 9]), ground),
    ]);
    let meshes = scene.mesh();
    for triangles in [triangles(&drawn(&meshes)), colliders(&meshes)] {
        for (x, height) in [(-4.3, 0.0), (-1.1, 0.0), (0.0, 0.5), (1.1, 1.0), (5.7, 1.0)] {
            let above = Vec3::new(x, 5.0, 0.3);
            let hits = triangles.iter().filter_map(|t| t.crossing(above, Vec3::NEG_Y));
            let found = above.y - hits.fold(f32::INFINITY, f32::min);
            assert!((found - height).abs() < 1e-5, "the ground is at {found} where x is {x}");
        }
    }
}

#[test]
fn smoothed_vertices_have_sound_frames() {
    let cubes = prop::option::of((0..96_u32).prop_map(|code| voxel(STONE, code)));
    let cells = any_smoothed(cubes.prop_map(Cell::plain));
    for_all(15, any_plans((any_fill_box(), cells), 30), |plans| {
        for drawn in drawn(&Scene::new(&plans).mesh()) {
            let flat = Triangle(drawn.triangle.0.map(Vec3::round));
            let uvs = drawn.attributes.map(|vertex| Vec2::from(vertex.uv).round());
            let (facing, [right, down]) = (flat.normal(), flat.texture_axes(uvs));
            for [normal, tangent, binormal] in [0, 1, 2].map(|corner| drawn.frame(corner)) {
                assert!(tangent.dot(right) > 0.0 && tangent.dot(down).abs() < 1e-3, "{tangent}");
                assert!(binormal.dot(down) < 0.0, "{binormal}");
                assert!(normal.dot(facing) > 0.05, "{normal} on a side that looks {facing}");
                assert!(normal.dot(tangent).abs() < 1e-3, "{tangent} is not across {normal}");
            }
        }
    });
}
