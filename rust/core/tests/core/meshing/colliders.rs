//! Colliders have no more vertices than their surface needs, and still no T-junctions.

use std::collections::HashSet;

use proptest::prelude::*;
use voxel_arena_core::glam::{IVec3, Vec3};
use voxel_arena_core::meshing::Mesher;
use voxel_arena_core::voxel::{Cell, CellBox};

use crate::support::mesh::*;
use crate::support::scene::*;
use crate::support::{for_all, plain, span, voxel};

/// A sheet wider than a section, across any axis, with holes, islands and cells that touch only
/// at their corners.
fn any_sheet(cells: impl Strategy<Value = Cell>) -> impl Strategy<Value = Vec<(CellBox, Cell)>> {
    let patch = (-2..18, -2..18, prop_oneof![3 => Just((0, 0)), 1 => (0..9, 0..9)], cells);
    (0..3_usize, -1..2, any::<bool>(), prop::collection::vec(patch, 1..250)).prop_map(
        |(axis, level, is_backed, patches)| {
            let at = |u, v| {
                let mut cell = [level, u, v];
                cell.rotate_right(axis);
                cell
            };
            let back = is_backed.then(|| (span(at(-2, -2), at(18, 18)), plain(STONE)));
            let patches = patches.into_iter();
            let patches =
                patches.map(|(u, v, (w, h), cell)| (span(at(u, v), at(u + w, v + h)), cell));
            back.into_iter().chain(patches).collect()
        },
    )
}

fn stone_or_air() -> impl Strategy<Value = Cell> {
    (0..=STONE).prop_map(plain)
}

#[test]
fn any_outline_is_covered_once_and_watertight() {
    for_all(60, any_sheet(stone_or_air()), |fills| {
        let scene = Scene::of_boxes(&fills);
        let triangles = colliders(&scene.mesh());
        assert!(unit_faces(&triangles) == scene.solid_faces());
        assert_watertight(&triangles);
    });
}

#[test]
fn a_vertex_is_a_corner_of_the_surface_or_of_its_part_in_a_section() {
    for_all(30, any_plans((any_fill_box(), any_cube(MIRAGE)), 40), |plans| {
        let scene = Scene::new(&plans);
        let is_solid = |cell| scene.at(cell).iter().any(|piece| piece.is_collidable());
        let corners = colliders(&scene.mesh()).into_iter().flat_map(|triangle| triangle.0);
        for point in HashSet::<IVec3>::from_iter(corners.map(Vec3::as_ivec3)) {
            for (axis, step) in IVec3::AXES.into_iter().enumerate() {
                let mut before = CellBox::new(point - 1, point - step).cells();
                let changes = before.any(|cell| is_solid(cell) != is_solid(cell + step));
                assert!(changes || point[axis] % 16 == 0, "{point} could slide along {step}");
            }
        }
    });
}

#[test]
fn a_floor_has_two_triangles_a_side_in_each_section() {
    let floor = Scene::of_boxes(&[(span([-16, 3, -16], [31, 3, 31]), plain(STONE))]);
    assert_eq!(colliders(&floor.mesh()).len(), 2 * (2 * 9 + 4 * 3));
}

#[test]
fn cubes_meet_smoothed_cells_and_other_shapes_without_t_junctions() {
    let halves = Cell::AIR
        .merged_with(voxel(shaped(STONE, "ramp_corner_inner"), 0))
        .merged_with(voxel(shaped(WOOD, "ramp_tip"), 0));
    for odd in [halves, smooth(plain(STONE), 7), smooth(plain(STONE), 1)] {
        for_all(12, any_sheet(prop_oneof![2 => stone_or_air(), 1 => Just(odd)]), |fills| {
            assert_watertight(&colliders(&Scene::of_boxes(&fills).mesh()));
        });
    }
}

#[test]
fn the_colliders_of_chunks_meet_each_other() {
    for_all(24, (any_sheet(stone_or_air()), 2..6_u32), |(fills, shift)| {
        let (scene, mut mesher) = (Scene::of_boxes(&fills), Mesher::default());
        let mut triangles = Vec::new();
        for coords in scene.layers[0].bounds().iter().flat_map(|all| all.coarsened(shift).cells()) {
            let cube = CellBox::cube(coords << shift, 1 << shift);
            let placed = |corner| cube.min.as_vec3() + Vec3::from(corner);
            let own = mesher.chunk_collider(&scene.layer_refs(), cube, &settings());
            triangles.extend(own.into_iter().map(|corners| Triangle(corners.map(placed))));
        }
        assert!(unit_faces(&triangles) == scene.solid_faces());
        assert_watertight(&triangles);
    });
}
