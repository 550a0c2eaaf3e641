//! Shapes against the regions that define them.

use std::sync::Arc;

use voxel_arena_core::blocks::{Block, BlockTable, BuiltInShape, MaterialId, Polygon, Shape};
use voxel_arena_core::glam::{DVec3, IVec3, Vec2, Vec3};
use voxel_arena_core::meshing::{Material, MeshSettings, Section, raycast};
use voxel_arena_core::voxel::{Cell, Face};

use crate::support::mesh::*;
use crate::support::regions::{Region, SOLIDS, sample_points};
use crate::support::scene::*;
use crate::support::{SIDES, for_all, id, orientations, plain, voxel};

fn surface_of(name: &str, code: u32, joined: impl Fn(IVec3) -> bool) -> Vec<Triangle> {
    let (blocks, voxel) = (blocks(), voxel(shaped(STONE, name), code));
    let shape = blocks.shape(&blocks.block(voxel.block()), voxel, |side| joined(side.normal()));
    shape.triangles().map(|[a, b, c]| Triangle([a, c, b])).collect()
}

/// A line from a point inside leaves once more than it enters, and from outside just as often.
fn assert_encloses(surface: &[Triangle], region: &Region, case: &str) {
    assert_watertight(surface);
    for point in sample_points(5) {
        let met =
            surface.iter().filter(|t| t.crossing(point, Vec3::X).is_some_and(|far| far > 0.0));
        let winding: f32 = met.map(|triangle| triangle.normal().x.signum()).sum();
        assert_eq!(winding, f32::from(region.holds(point)), "{case} at {point}");
    }
}

#[test]
fn the_built_in_shapes_go_by_their_names() {
    let names = Vec::from_iter(shape_names());
    assert_eq!(Vec::from_iter(BuiltInShape::all().map(BuiltInShape::name)), names);
    assert_eq!(BuiltInShape::named("cube"), Some(BuiltInShape::CUBE));
    assert_eq!(BuiltInShape::named("sphere"), None);
}

#[test]
fn each_solid_encloses_its_region_in_every_orientation() {
    for ((name, expected), code) in SOLIDS.iter().flat_map(|s| orientations().map(move |c| (s, c)))
    {
        let (surface, case) = (surface_of(name, code, |_| false), format!("{name} under {code}"));
        assert_encloses(&surface, &Region::new(name, code, |_| false), &case);
        assert!((volume(&surface) - expected).abs() < 1e-5, "{case}");
    }
}

#[test]
fn pipes_walls_and_panes_enclose_their_arms() {
    for (arms, code) in (0..64).flat_map(|arms| [0, 33, 84].map(|code| (arms, code))) {
        let joined = |step| (0..6).any(|side| SIDES[side] == step && arms >> side & 1 == 1);
        for name in ["pipe", "wall", "pane"] {
            let case = format!("{name} under {code} with arms {arms:06b}");
            assert_encloses(
                &surface_of(name, code, joined),
                &Region::new(name, code, joined),
                &case,
            );
        }
    }
}

#[test]
fn pipes_and_walls_join_their_own_kind_and_full_cubes() {
    let (pipe, wall) = (shaped(STONE, "pipe"), shaped(STONE, "wall"));
    let cases = [
        (pipe, shaped(WOOD, "pipe"), IVec3::NEG_Y, true),
        (pipe, GLASS, IVec3::NEG_X, true),
        (pipe, wall, IVec3::NEG_X, false),
        (pipe, shaped(STONE, "slab_top"), IVec3::NEG_Y, false),
        (wall, shaped(WOOD, "wall"), IVec3::NEG_Z, true),
        (wall, WOOD, IVec3::NEG_X, true),
        (wall, pipe, IVec3::NEG_X, false),
    ];
    for (block, neighbour, step, joins) in cases {
        let scene = Scene::of_cells(&[([0; 3], plain(block)), (step.into(), plain(neighbour))]);
        let own = drawn(&scene.mesh()).into_iter().filter(|drawn| drawn.block() == block);
        let reach = own.flat_map(|d| d.triangle.0).map(|corner| (corner - 0.5).dot(step.as_vec3()));
        let expected = if joins { 0.5 } else { 0.125 };
        assert_eq!(reach.fold(0.0, f32::max), expected, "{block} beside {neighbour}");
    }
}

#[test]
fn shapes_can_merge_unless_their_regions_overlap() {
    let any = || (0..SOLIDS.len(), 0..96_u32);
    for_all(400, [any(), any()], |pair| {
        let [a, b] = pair.map(|(shape, code)| Region::new(SOLIDS[shape].0, code, |_| false));
        let overlaps = sample_points(24).any(|point| a.holds(point) && b.holds(point));
        let [a, b] = pair.map(|(shape, code)| voxel(shaped(STONE, SOLIDS[shape].0), code));
        assert_eq!(blocks().can_merge(Cell::plain(Some(a)), b), !overlaps);
    });
}

#[test]
fn only_a_cell_with_one_shape_can_take_another() {
    let [corner, plant, top] = ["slab_corner", "cross", "slab_top"].map(|name| shaped(STONE, name));
    let can_merge = |cell, block| blocks().can_merge(cell, voxel(block, 0));
    assert!(can_merge(plain(corner), top));
    assert!(!can_merge(Cell::AIR, top));
    assert!(!can_merge(plain(corner).merged_with(voxel(corner, 1)), top));
    assert!(!can_merge(plain(plant), top) && !can_merge(plain(plant), plant));
}

#[test]
fn undefined_blocks_are_solid_cubes_in_colours_of_their_own() {
    let blocks = Vec::from_iter((1..=50).map(|block| BlockTable::default().block(id(block))));
    assert!(blocks.iter().all(|block| block.is_opaque_cube() && block.collidable));
    assert!((0..50).all(|i| blocks[..i].iter().all(|other| other.color != blocks[i].color)));
}

/// A box from the cell's lowest corner, as the loose triangles of an imported mesh.
fn box_mesh(size: Vec3) -> Vec<Polygon> {
    let halves = Face::ALL.into_iter().flat_map(|face| {
        let [a, b, c, d] = face.corners().map(|corner| corner.as_vec3() * size);
        [Polygon::tiled(&[a, b, c]), Polygon::tiled(&[a, c, d])]
    });
    halves.collect()
}

/// Block 1 is the mesh; others are cubes.
fn settings_with(polygons: Vec<Polygon>) -> MeshSettings {
    let mut blocks = BlockTable::default();
    let shape = blocks.add_mesh(Arc::new(Shape::from_polygons(polygons)));
    blocks.define(id(1), Block { shape, color: [255, 102, 0, 255], ..Block::default() });
    MeshSettings { blocks: Arc::new(blocks), ..MeshSettings::default() }
}

#[test]
fn a_custom_mesh_is_drawn_and_collides_in_every_orientation() {
    let settings = settings_with(box_mesh(Vec3::new(0.5, 0.25, 0.75)));
    for code in orientations() {
        let scene = Scene::of_cells(&[([0; 3], Cell::plain(Some(voxel(1, code))))]);
        let meshes = mesh_all(&scene.layers, &settings);
        for surface in [triangles(&drawn(&meshes)), colliders(&meshes)] {
            assert_watertight(&surface);
            assert!((volume(&surface) - 0.5 * 0.25 * 0.75).abs() < 1e-5, "under {code}");
        }
    }
}

#[test]
fn a_custom_mesh_keeps_its_uvs_colours_and_materials() {
    let mut polygons = box_mesh(Vec3::splat(0.5));
    polygons[0].material = Some(MaterialId(4));
    for vertex in &mut polygons[0].vertices {
        (vertex.uv, vertex.color) = (Vec2::new(0.125, 7.0), [51, 255 / 2 + 1, 255, 255]);
    }
    let meshes = mesh_all(&Scene::of_cells(&[([3; 3], plain(1))]).layers, &settings_with(polygons));
    let [standard, own] = &meshes[&Section::of(IVec3::ZERO)].surfaces[..] else {
        panic!("there is a surface for each material");
    };
    assert_eq!((standard.triangle_count(), own.material), (11, Material::Custom(MaterialId(4))));
    assert!(own.attributes.iter().all(|v| v.uv == [0.125, 7.0] && v.color == [51, 51, 0, 255]));
}

#[test]
fn a_custom_mesh_hides_a_neighbour_only_where_it_covers_the_whole_side() {
    for (size, faces) in [(Vec3::new(1.0, 0.3, 1.0), 5.0), (Vec3::new(0.99, 0.3, 1.0), 6.0)] {
        let scene = Scene::of_cells(&[([0; 3], plain(1)), ([0, -1, 0], plain(2))]);
        let meshes = mesh_all(&scene.layers, &settings_with(box_mesh(size)));
        let without_bottom = size.x * size.z + 2.0 * size.y * (size.x + size.z);
        assert!((area(&triangles(&drawn(&meshes))) - without_bottom - faces).abs() < 1e-4);
    }
}

#[test]
fn rays_and_merging_use_a_custom_meshs_true_shape() {
    let blocks = settings_with(box_mesh(Vec3::new(1.0, 0.3, 1.0))).blocks;
    let scene = Scene::of_cells(&[([0; 3], plain(1))]);
    let ray = [DVec3::new(0.2, 4.0, 0.7), DVec3::new(0.2, -4.0, 0.7)];
    let hit = raycast(&scene.layer_refs(), &blocks, ray, Default::default()).unwrap();
    assert!((hit.position.y - 0.3).abs() < 1e-6);
    assert_eq!([16, 32].map(|code| blocks.can_merge(plain(1), voxel(1, code))), [true, false]);
}

#[test]
fn polygons_with_no_area_or_no_place_are_left_out() {
    let spoilt = |change: fn(&mut Polygon)| {
        let mut polygon = Polygon::tiled(&Face::PosY.corners().map(|corner| corner.as_vec3()));
        change(&mut polygon);
        Shape::from_polygons(vec![polygon]).is_empty()
    };
    assert!(!spoilt(|_| {}));
    assert!(spoilt(|polygon| polygon.vertices.truncate(2)));
    assert!(spoilt(|polygon| polygon.vertices.iter_mut().for_each(|v| v.position.x = 0.0)));
    assert!(spoilt(|polygon| polygon.vertices[1].position.x = f32::INFINITY));
    assert!(spoilt(|polygon| polygon.vertices[3].position.x = f32::NAN));
}
