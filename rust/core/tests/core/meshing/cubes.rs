//! Worlds of cubes against a mesher that looks at one side at a time.

use std::collections::{HashMap, HashSet};

use proptest::prelude::*;
use voxel_arena_core::glam::{IVec3, Vec3};
use voxel_arena_core::layer::Placement;
use voxel_arena_core::meshing::{IndexBuffer, MeshSettings, Mesher, Section, bake};
use voxel_arena_core::voxel::limits::MAX_COORDINATE;
use voxel_arena_core::voxel::{Cell, CellBox};

use crate::support::mesh::*;
use crate::support::scene::*;
use crate::support::{for_all, plain, span};

fn any_cube_plans() -> impl Strategy<Value = Vec<Plan>> {
    any_plans((any_fill_box(), any_cube(MIRAGE)), 40)
}

fn of_block(drawn: &[Drawn], wanted: impl Fn(u32) -> bool) -> Vec<Triangle> {
    drawn.iter().filter(|drawn| wanted(drawn.block())).map(|drawn| drawn.triangle).collect()
}

#[test]
fn surfaces_and_colliders_cover_exactly_the_faces_of_a_naive_mesher() {
    for_all(60, any_cube_plans(), |plans| {
        let scene = Scene::new(&plans);
        let meshes = scene.mesh();
        let drawn = drawn(&meshes);
        for block in STONE..=MIRAGE {
            let faces = unit_faces(&of_block(&drawn, |found| found == block));
            assert!(faces == scene.drawn_faces(block), "the faces of block {block} differ");
        }
        assert!(unit_faces(&colliders(&meshes)) == scene.solid_faces(), "the colliders differ");
    });
}

#[test]
fn opaque_surfaces_and_colliders_are_watertight_across_sections() {
    for_all(60, any_cube_plans(), |plans| {
        let meshes = Scene::new(&plans).mesh();
        assert_watertight(&of_block(&drawn(&meshes), is_opaque));
        assert_watertight(&colliders(&meshes));
    });
}

#[test]
fn no_vertex_lies_inside_the_outline_of_any_quad() {
    for_all(40, any_cube_plans(), |plans| {
        let drawn = drawn(&Scene::new(&plans).mesh());
        let corners = |drawn: &Drawn| drawn.triangle.0.map(|corner| corner.as_ivec3());
        let vertices: HashSet<IVec3> = drawn.iter().flat_map(corners).collect();
        let edges = drawn.iter().flat_map(|drawn| {
            let [a, b, c] = corners(drawn);
            [(a, b), (b, c), (c, a)].map(|(from, to)| (drawn.polygon, from, to))
        });
        let edges: HashSet<_> = edges.collect();
        for &(_, from, to) in edges.iter().filter(|&&(p, a, b)| !edges.contains(&(p, b, a))) {
            let mut inner = CellBox::new(from, to).cells().filter(|&at| at != from && at != to);
            assert_eq!(inner.find(|at| vertices.contains(at)), None, "from {from} to {to}");
        }
    });
}

/// From 0 to 3, at the lattice point `corner` of the face whose front is the cell `front`.
fn naive_shade(scene: &Scene, front: IVec3, normal: IVec3, corner: IVec3) -> f32 {
    let outwards = ((corner - front) * 2 - 1) * (1 - normal.abs());
    let steps = Vec::from_iter(IVec3::AXES.map(|axis| axis * outwards));
    let is_opaque = |step| scene.at(front + step).iter().any(|piece| piece.is_opaque_cube());
    match steps.into_iter().filter(|&step| step != IVec3::ZERO && is_opaque(step)).count() {
        2 => 3.0,
        sides => (sides + usize::from(is_opaque(outwards))) as f32,
    }
}

#[test]
fn ambient_occlusion_at_every_lattice_point_is_that_of_its_corner() {
    let strengths = prop_oneof![Just(0.0_f32), Just(1.0), 0.0..1.0_f32];
    for_all(40, (any_cube_plans(), strengths), |(plans, ambient_occlusion)| {
        let scene = Scene::new(&plans);
        let meshes = mesh_all(&scene.layers, &MeshSettings { ambient_occlusion, ..settings() });
        for Drawn { triangle, attributes, .. } in drawn(&meshes) {
            let alphas = Vec3::from(attributes.map(|vertex| f32::from(vertex.color[3])));
            let normal = triangle.normal();
            for corner in triangle.lattice().cells().filter(|at| triangle.contains(at.as_vec3())) {
                let inside = corner.as_vec3().lerp(triangle.centre(), 0.01);
                let front = (inside + normal / 2.0).floor().as_ivec3();
                let shade = naive_shade(&scene, front, normal.round().as_ivec3(), corner);
                let expected = 255.0 * (1.0 - ambient_occlusion * shade / 3.0);
                let actual = triangle.weights(corner.as_vec3()).dot(alphas);
                assert!((actual - expected).abs() < 0.6, "{actual}, not {expected}, at {corner}");
            }
        }
    });
}

#[test]
fn see_through_blocks_hide_only_their_own_kind() {
    for (neighbour, faces) in [(GLASS, 10.0), (STONE, 11.0), (LEAVES, 12.0)] {
        let scene = Scene::of_cells(&[([15, 0, 0], plain(GLASS)), ([16, 0, 0], plain(neighbour))]);
        assert_eq!(area(&triangles(&drawn(&scene.mesh()))), faces, "beside block {neighbour}");
    }
}

#[test]
fn equal_faces_merge_and_colliders_ignore_block_type() {
    let floor = span([1, 1, 1], [14, 1, 14]);
    let uniform = Scene::of_boxes(&[(floor, plain(STONE))]).mesh();
    assert_eq!(drawn(&uniform).len(), 12);

    let tiles = floor.cells().map(|at| (at.into(), plain(1 + (at.x + at.z) as u32 % 2)));
    let chequered = Scene::of_cells(&Vec::from_iter(tiles)).mesh();
    let section = Section::of(floor.min);
    assert_eq!(chequered[&section].collider, uniform[&section].collider);
    assert_eq!(colliders(&chequered).len(), 12);
}

#[test]
fn rock_has_faces_only_where_something_opens_it() {
    let rock = (span([-16; 3], [31; 3]), plain(STONE));
    let inner = Section::of(IVec3::ZERO);
    let beside = CellBox::single(IVec3::new(16, 3, 3));
    let inner_area = |plans: &[Plan]| {
        let mesh = Mesher::default().mesh(&Scene::new(plans).layer_refs(), inner, &settings());
        let meshes = HashMap::from([(inner, mesh)]);
        (area(&triangles(&drawn(&meshes))), area(&colliders(&meshes)))
    };
    let plan = |fills: &[_]| Plan { fills: fills.to_vec(), ..Plan::default() };
    assert_eq!(inner_area(&[plan(&[rock])]), (0.0, 0.0));
    assert_eq!(inner_area(&[plan(&[rock, (beside, Cell::AIR)])]), (1.0, 1.0));
    assert_eq!(inner_area(&[plan(&[rock]), plan(&[(beside, plain(MIRAGE))])]), (0.0, 1.0));
}

#[test]
fn a_mesher_forgets_what_it_meshed_before() {
    let cells = any_smoothed(prop_oneof![any_cube(MIRAGE), any_solid()]);
    for_all(20, any_plans((any_fill_box(), cells), 20), |plans| {
        let scene = Scene::new(&plans);
        for (section, mesh) in scene.mesh() {
            assert!(Mesher::default().mesh(&scene.layer_refs(), section, &settings()) == mesh);
        }
    });
}

#[test]
fn vertices_stay_exact_at_the_coordinate_limit() {
    for cell in [MAX_COORDINATE, -MAX_COORDINATE].map(IVec3::splat) {
        let fills = vec![(CellBox::single(cell), plain(shaped(STONE, "pole")))];
        let placement = Placement { position: -cell, ..Placement::default() };
        let meshes = Scene::new(&[Plan { fills, placement, ..Plan::default() }]).mesh();
        let section = Section::of(cell);
        let corner = (cell - section.anchor()).as_vec3();
        let expected = [Vec3::new(0.375, 0.0, 0.375), Vec3::new(0.625, 1.0, 0.625)];
        assert_eq!(meshes[&section].surfaces[0].bounds.map(|bound| bound - corner), expected);
    }
}

#[test]
fn indices_widen_past_65536_vertices() {
    let poles = Scene::of_boxes(&[(span([0; 3], [15; 3]), plain(shaped(STONE, "slab_corner")))]);
    let meshes = poles.mesh();
    let surface = &meshes[&Section::of(IVec3::ZERO)].surfaces[0];
    assert!(surface.positions.len() > 1 << 16 && matches!(surface.indices, IndexBuffer::Wide(_)));
    assert_eq!(area(&triangles(&drawn(&meshes))), 4096.0 * 1.5);
}

#[test]
fn baking_keeps_area_and_place() {
    let cells = any_smoothed(prop_oneof![any_cube(MIRAGE), any_solid()]);
    for_all(15, any_plans((any_fill_box(), cells), 12), |plans| {
        let scene = Scene::new(&plans);
        let mut baked = Vec::new();
        for (_, surface) in bake(&scene.layer_refs(), &settings(), false) {
            read_surface(&surface, Vec3::ZERO, &mut baked);
        }
        let sorted = |drawn: &[Drawn]| {
            let bits = |drawn: &Drawn| drawn.triangle.0.map(|p| p.to_array().map(f32::to_bits));
            let mut triangles = Vec::from_iter(drawn.iter().map(bits));
            triangles.sort_unstable();
            triangles
        };
        assert!(sorted(&baked) == sorted(&drawn(&scene.mesh())));
    });
}

#[test]
fn baking_scales_and_places_far_sections() {
    let scene = Scene::of_boxes(&[(span([511, -2000, 0], [512, -1999, 1]), plain(STONE))]);
    let settings = MeshSettings { cell_size: Vec3::new(2.0, 0.5, 1.0), ..settings() };
    let [(_, surface)] = &bake(&scene.layer_refs(), &settings, false)[..] else {
        panic!("one block has one look");
    };
    let mut baked = Vec::new();
    read_surface(surface, Vec3::ZERO, &mut baked);
    assert_eq!(area(&triangles(&baked)), 2.0 * (4.0 + 8.0 + 2.0));
    assert_eq!(surface.bounds, [Vec3::new(1022.0, -1000.0, 0.0), Vec3::new(1026.0, -999.0, 2.0)]);
}
