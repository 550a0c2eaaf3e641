//! Rays against the triangles that the mesher makes, and at their edge cases.

use proptest::prelude::*;
use voxel_arena_core::glam::{DVec3, IVec3, Vec3};
use voxel_arena_core::meshing::{RayFilter, RayHit, raycast};
use voxel_arena_core::voxel::limits::MAX_COORDINATE;
use voxel_arena_core::voxel::{Cell, Face};

use crate::support::mesh::*;
use crate::support::scene::*;
use crate::support::{any_box, for_all, id, plain, span, voxel};

fn cast(scene: &Scene, from: [f64; 3], to: [f64; 3]) -> Option<RayHit> {
    raycast(&scene.layer_refs(), &blocks(), [from.into(), to.into()], RayFilter::default())
}

fn assert_rays_meet_the_mesh(cells: impl Strategy<Value = Cell>) {
    let point = |reach: f32| [-reach..reach, -reach..reach, -reach..reach].prop_map(Vec3::from);
    let rays = prop::collection::vec((point(1.0), point(4.0), 0.8..2.0_f32), 60);
    for_all(20, (any_plans((any_box(-4..3, 3), cells), 20), rays), |(plans, rays)| {
        let scene = Scene::new(&plans);
        let triangles = triangles(&drawn(&scene.mesh()));
        for (heading, target, length) in rays {
            let from = heading.normalize_or(Vec3::Y) * 20.0;
            let path = (target - from) * length;
            let fronts = triangles.iter().filter(|triangle| triangle.normal().dot(path) < 0.0);
            let mut met =
                Vec::from_iter(fronts.filter_map(|t| Some((t.crossing(from, path)?, t.normal()))));
            met.retain(|hit| hit.0 <= 1.0);
            let nearest = met.iter().map(|hit| hit.0).reduce(f32::min);
            let hit = cast(&scene, from.as_dvec3().into(), (from + path).as_dvec3().into());
            assert_eq!(hit.is_some(), nearest.is_some(), "from {from} along {path}: {hit:?}");
            let (Some(hit), Some(nearest)) = (hit, nearest) else { continue };

            let expected = from + path * nearest;
            assert!(hit.position.as_vec3().abs_diff_eq(expected, 5e-3), "{hit:?}, not {expected}");
            met.retain(|other| other.0 < nearest + 1e-4);
            assert!(met.iter().any(|other| other.1.abs_diff_eq(hit.normal.as_vec3(), 1e-3)));
            let is_source = |p: &Piece| p.layer == hit.layer && voxel(p.block, p.code) == hit.voxel;
            assert!(scene.at(hit.cell).iter().any(is_source), "{hit:?}");
            assert!(hit.side.normal().as_dvec3().dot(hit.normal) > 0.0, "{hit:?}");
        }
    });
}

#[test]
fn rays_meet_cubes_where_the_mesh_is() {
    assert_rays_meet_the_mesh(any_cube(MIRAGE));
}

#[test]
fn rays_meet_shapes_where_the_mesh_is() {
    assert_rays_meet_the_mesh(
        prop_oneof![9 => any_solid(), 1 => Just(plain(shaped(LEAVES, "cross")))],
    );
}

#[test]
fn rays_meet_smoothed_cells_where_the_mesh_is() {
    assert_rays_meet_the_mesh(any_smoothed(prop_oneof![5 => any_cube(MIRAGE), 1 => any_solid()]));
}

#[test]
fn a_ray_from_a_whole_number_origin_hits_the_cell_below() {
    let scene = Scene::of_cells(&[([0; 3], plain(STONE))]);
    for (x, y) in [(0.5, 5.0), (0.0, 5.0), (0.0, 2.0), (0.5, 1.0), (0.0, 1.0)] {
        let hit = cast(&scene, [x, y, x], [x, -5.0, x]).unwrap();
        assert_eq!((hit.cell, hit.side, hit.normal), (IVec3::ZERO, Face::PosY, DVec3::Y));
        assert_eq!(hit.position, DVec3::new(x, 1.0, x));
    }
    assert_eq!(cast(&scene, [0.5, 1.0, 0.5], [0.5, 5.0, 0.5]), None, "it leaves the face");
    assert_eq!(cast(&scene, [1.0, 5.0, 0.5], [1.0, -5.0, 0.5]), None, "it is in the next column");
}

#[test]
fn no_ray_slips_through_the_seams_of_a_floor() {
    let [top, bottom] = ["slab_top", "slab_bottom"].map(|name| plain(shaped(STONE, name)));
    let slabs = top.merged_with(voxel(shaped(WOOD, "slab_bottom"), 0));
    let floors = [plain(STONE), smooth(plain(STONE), 7), top, slabs].map(|cell| (cell, 0.0));
    for (cell, height) in floors.into_iter().chain([(bottom, -0.5)]) {
        let scene = Scene::of_boxes(&[(span([-24, -1, -24], [24, -1, 24]), cell)]);
        for target in [(0.0, 0.0), (16.0, -16.0), (3.0, 0.5)].map(|(x, z)| DVec3::new(x, height, z))
        {
            for offset in span([-3, 1, -3], [3, 3, 3]).cells().map(|at| at.as_dvec3()) {
                let hit = cast(&scene, (target + offset).into(), (target - offset).into()).unwrap();
                assert!(hit.position.abs_diff_eq(target, 1e-6), "{hit:?} from {offset}");
                assert_eq!((hit.cell.y, hit.side), (-1, Face::PosY), "{cell:?} from {offset}");
            }
        }
    }
}

#[test]
fn a_ray_reaches_exactly_to_its_end() {
    let scene = Scene::of_cells(&[([0; 3], plain(STONE))]);
    assert!(cast(&scene, [0.5, 9.0, 0.5], [0.5, 1.0, 0.5]).is_some());
    assert_eq!(cast(&scene, [0.5, 9.0, 0.5], [0.5, 1.001, 0.5]), None);
}

#[test]
fn rays_that_are_no_segment_miss() {
    let scene = Scene::of_cells(&[([0; 3], plain(STONE))]);
    let above = [0.5, 5.0, 0.5];
    assert_eq!(cast(&scene, above, above), None);
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        assert_eq!(cast(&scene, above, [0.5, bad, 0.5]), None);
        assert_eq!(cast(&scene, [bad, 5.0, 0.5], [0.5; 3]), None);
    }
}

#[test]
fn endless_rays_end() {
    let far = MAX_COORDINATE;
    let scene = Scene::of_cells(&[([0; 3], plain(STONE)), ([far, 0, 0], plain(WOOD))]);
    let cell = |from, to| cast(&scene, from, to).map(|hit| hit.cell);
    assert_eq!(cell([0.5, 5.0, 0.5], [0.5, -1e30, 0.5]), Some(IVec3::ZERO));
    assert_eq!(cell([0.5, 5.0, 0.5], [1e30, 1e30, 1e30]), None);
    assert_eq!(cell([2.5, 0.5, 0.5], [1e30, 0.5, 0.5]), Some(IVec3::X * far));
    assert_eq!(cell([0.5, 1e9, 0.5], [0.5, -1e9, 0.5]), Some(IVec3::ZERO));
}

#[test]
fn excluded_blocks_and_the_voxel_around_the_start_let_a_ray_pass() {
    let sunken = plain(WATER).merged_with(voxel(shaped(STONE, "slab_bottom"), 0));
    let scene = Scene::of_cells(&[([0, 2, 0], plain(WATER)), ([0; 3], sunken)]);
    let ray = [DVec3::new(0.5, 9.0, 0.5), DVec3::new(0.5, -9.0, 0.5)];
    let filter = RayFilter { excluded: &[id(WATER)], ..RayFilter::default() };
    let hit = raycast(&scene.layer_refs(), &blocks(), ray, filter).unwrap();
    assert_eq!((hit.position.y, hit.voxel), (0.5, voxel(shaped(STONE, "slab_bottom"), 0)));
    assert_eq!(cast(&scene, [0.5, 2.5, 0.5], [0.5, -9.0, 0.5]).unwrap().position.y, 1.0);
}
