//! What vertices carry: tiles, UVs, normals and tangents.

use std::sync::Arc;

use voxel_arena_core::blocks::{AlphaMode, Block, BlockTable, BuiltInShape, MaterialId, ShapeId};
use voxel_arena_core::glam::{IVec3, Vec2, Vec3};
use voxel_arena_core::meshing::{Material, MeshSettings, Section};
use voxel_arena_core::voxel::{Attributes, Cell, PointType, Tile};

use crate::support::mesh::*;
use crate::support::scene::*;
use crate::support::{SIDES, id, matrix_of, orientations, plain, span, voxel};

fn tile(slot: u32) -> Option<Tile> {
    Some(Tile::from_bits(slot))
}

fn settings_of(definitions: &[Block]) -> MeshSettings {
    let mut blocks = BlockTable::default();
    definitions.iter().zip(1..).for_each(|(&block, number)| blocks.define(id(number), block));
    MeshSettings { blocks: Arc::new(blocks), ..MeshSettings::default() }
}

/// A block whose six sides have the tiles 10 to 15.
fn die(shape: BuiltInShape) -> Block {
    let face_tiles = [10, 11, 12, 13, 14, 15].map(tile);
    Block { face_tiles, shape: ShapeId::BuiltIn(shape), ..Block::default() }
}

fn uv_at(drawn: &Drawn, point: Vec3) -> Vec2 {
    let weights = drawn.triangle.weights(point);
    (0..3).map(|corner| Vec2::from(drawn.attributes[corner].uv) * weights[corner]).sum()
}

fn is_same_texel(a: Vec2, b: Vec2) -> bool {
    (a - b).abs_diff_eq((a - b).round(), 1e-3)
}

#[test]
fn each_side_shows_its_own_tile_upright_and_once_a_cell() {
    let scene = Scene::of_boxes(&[(span([-3, 2, 14], [1, 4, 18]), plain(1))]);
    let drawn = drawn(&mesh_all(&scene.layers, &settings_of(&[die(BuiltInShape::CUBE)])));
    assert_eq!(area(&triangles(&drawn)), 110.0);
    for drawn in drawn {
        let (normal, point) = (drawn.triangle.normal(), drawn.triangle.centre());
        let side = SIDES.iter().position(|side| side.as_vec3() == normal).unwrap();
        assert_eq!(drawn.attributes[0].finish.tile(), tile(10 + side as u32));

        let down = if normal.y == 0.0 { Vec3::NEG_Y } else { Vec3::Z * normal.y };
        let right = normal.cross(down);
        let uv = uv_at(&drawn, point);
        assert!(is_same_texel(uv, Vec2::new(right.dot(point), down.dot(point))));
        assert!(
            (uv_at(&drawn, point + right + down * 2.0) - uv).abs_diff_eq(Vec2::new(1.0, 2.0), 1e-3)
        );
    }
}

#[test]
fn a_turned_block_looks_like_the_unturned_one_under_that_transform() {
    let at = IVec3::new(-7, 3, 21);
    let centre = at.as_vec3() + 0.5;
    for shape in BuiltInShape::all() {
        let settings = settings_of(&[die(shape)]);
        let mesh = |code| {
            let scene = Scene::of_cells(&[(at.into(), Cell::plain(Some(voxel(1, code))))]);
            drawn(&mesh_all(&scene.layers, &settings))
        };
        let unturned = mesh(0);
        for code in (0..96).filter(|code| shape == BuiltInShape::CUBE || code & 8 == 0) {
            let back = matrix_of(code).transpose();
            for turned in mesh(code) {
                let [a, b, c] = turned.triangle.0;
                let point = a * 0.23 + b * 0.36 + c * 0.41;
                let (source, normal) =
                    (back * (point - centre) + centre, back * turned.triangle.normal());
                let is_source = |d: &&Drawn| {
                    d.triangle.contains(source) && d.triangle.normal().dot(normal) > 0.99
                };
                let original = unturned.iter().find(is_source).unwrap();
                let case = format!("{} under {code}", shape.name());
                assert_eq!(turned.attributes[0].finish, original.attributes[0].finish, "{case}");
                assert!(is_same_texel(uv_at(&turned, point), uv_at(original, source)), "{case}");
            }
        }
    }
}

#[test]
fn normals_and_tangents_agree_with_the_geometry_and_the_uvs() {
    for cell_size in [Vec3::ONE, Vec3::new(2.0, 0.5, 1.25)] {
        for shape in BuiltInShape::all() {
            let turned = |code| ([code as i32 * 2, 0, 0], Cell::plain(Some(voxel(1, code))));
            let scene = Scene::of_cells(&Vec::from_iter(orientations().map(turned)));
            let settings = MeshSettings { cell_size, ..settings_of(&[die(shape)]) };
            for drawn in drawn(&mesh_all(&scene.layers, &settings)) {
                let uvs = drawn.attributes.map(|vertex| vertex.uv.into());
                let [along_u, along_v] = drawn.triangle.texture_axes(uvs);
                for [normal, tangent, binormal] in [0, 1, 2].map(|corner| drawn.frame(corner)) {
                    let case = format!("{} in cells of {cell_size}", shape.name());
                    assert!(normal.abs_diff_eq(drawn.triangle.normal(), 1e-3), "{case}");
                    assert!(tangent.abs_diff_eq(along_u, 1e-3), "{tangent}, not {along_u}: {case}");
                    // A normal map's green points up the image, and so against V.
                    assert!(binormal.dot(along_v) < 0.0, "{case}");
                }
            }
        }
    }
}

#[test]
fn a_painted_tile_beats_a_sides_which_beats_the_blocks() {
    for shape in ["cube", "slab_bottom"].map(|name| BuiltInShape::named(name).unwrap()) {
        let mut block = Block { tile: tile(4095), face_tiles: [None; 6], ..die(shape) };
        block.face_tiles[2] = tile(7);
        let painted = plain(1).with_attributes(Attributes::new(PointType::NORMAL, tile(0), 255));
        let cells = [([0, 0, 0], plain(1)), ([1, 0, 0], painted), ([2, 0, 0], plain(2))];
        let drawn = drawn(&mesh_all(&Scene::of_cells(&cells).layers, &settings_of(&[block])));
        assert!(drawn.len() >= 24);
        for Drawn { triangle, attributes, .. } in drawn {
            let expected = match (triangle.centre() - triangle.normal() * 0.01).x as i32 {
                0 if triangle.normal() == Vec3::Y => (tile(7), 0),
                0 => (tile(4095), 0),
                1 => (tile(0), 255),
                _ => (None, 0),
            };
            for vertex in attributes {
                assert_eq!((vertex.finish.tile(), vertex.finish.user_data()), expected);
            }
        }
    }
}

#[test]
fn each_material_gets_one_surface_that_carries_its_blocks_looks() {
    let lamp = Block {
        color: [10, 20, 30, 51],
        alpha_mode: AlphaMode::Blend,
        double_sided: true,
        roughness: 0.2,
        metallic: 1.0,
        emission: 4.0,
        ..Block::default()
    };
    let custom = Block { material: Some(MaterialId(3)), ..Block::default() };
    let scene =
        Scene::of_cells(&[1, 2, 3, 4].map(|block| ([2 * block as i32, 0, 0], plain(block))));
    let meshes = mesh_all(&scene.layers, &settings_of(&[custom, lamp]));
    let surfaces = &meshes[&Section::of(IVec3::ZERO)].surfaces;
    let standard = |alpha_mode, double_sided| Material::Standard { alpha_mode, double_sided };
    assert_eq!(
        Vec::from_iter(surfaces.iter().map(|surface| (surface.material, surface.triangle_count()))),
        [
            (standard(AlphaMode::Opaque, false), 24),
            (standard(AlphaMode::Blend, true), 12),
            (Material::Custom(MaterialId(3)), 12)
        ]
    );
    let (color, finish) = (surfaces[1].attributes[0].color, surfaces[1].attributes[0].finish);
    assert_eq!(color, [10, 20, 30, 255]);
    assert_eq!([finish.opacity(), finish.roughness(), finish.metallic()], [0.2, 0.2, 1.0]);
    assert!((finish.emission() - 4.0).abs() < 0.05);
}

#[test]
fn faces_that_look_alike_share_their_vertices() {
    let scene = Scene::of_boxes(&[
        (span([1, 1, 1], [12, 1, 12]), plain(STONE)),
        (span([4, 2, 4], [6, 4, 5]), plain(STONE)),
        (span([9, 2, 2], [9, 2, 9]), plain(STONE)),
    ]);
    let surface = &scene.mesh()[&Section::at(IVec3::ZERO)].surfaces[0];
    let vertex = |at: usize| (surface.positions[at], surface.frames[at], surface.attributes[at]);
    for at in 0..surface.positions.len() {
        assert!((0..at).all(|earlier| vertex(earlier) != vertex(at)), "{:?}", vertex(at));
    }
}
