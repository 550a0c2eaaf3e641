//! The mesher's quick ways, on the scenes that take them and on those that nearly do.

use std::collections::HashMap;

use proptest::prelude::*;
use voxel_arena_core::glam::{IVec3, Vec3};
use voxel_arena_core::meshing::{MeshSettings, Mesher, Section, words};
use voxel_arena_core::voxel::{Attributes, Cell, CellBox, PointType};

use crate::support::mesh::*;
use crate::support::scene::*;
use crate::support::{any_chunk_size, any_point, for_all, plain, span};

/// A body of one block around a section, with a few other cells in it or on layers of their own.
fn any_flawed_body() -> impl Strategy<Value = Vec<Plan>> {
    let coordinate =
        || prop_oneof![2 => 0..16, 1 => prop::sample::select(&[-2, -1, 0, 15, 16, 17])];
    let flaw = ([coordinate(), coordinate(), coordinate()], any_cube(MIRAGE), 0..3_usize);
    let block = prop_oneof![Just(STONE), Just(WATER), 0..=MIRAGE];
    (block, prop::collection::vec(flaw, 0..3), any_chunk_size(), any_placement()).prop_map(
        |(block, flaws, size, placement)| {
            let body = vec![(span([-2; 3], [17; 3]), plain(block))];
            let mut plans =
                vec![Plan::default(), Plan { size, placement, fills: body }, Plan::default()];
            for (at, cell, layer) in flaws {
                plans[layer].fills.push((CellBox::single(at.into()), cell));
            }
            plans
        },
    )
}

#[test]
fn a_section_within_rock_or_water_shows_every_flaw() {
    let section = Section::of(IVec3::ZERO);
    let own = |mut faces: Vec<UnitFace>| {
        faces.retain(|face| section.cells().contains(face.0.into()));
        faces
    };
    for_all(60, any_flawed_body(), |plans| {
        let scene = Scene::new(&plans);
        let mesh = Mesher::default().mesh(&scene.layer_refs(), section, &settings());
        let meshes = HashMap::from([(section, mesh)]);
        for block in STONE..=MIRAGE {
            let mut drawn = drawn(&meshes);
            drawn.retain(|drawn| drawn.block() == block);
            assert_eq!(unit_faces(&triangles(&drawn)), own(scene.drawn_faces(block)));
        }
        assert_eq!(unit_faces(&colliders(&meshes)), own(scene.solid_faces()));
    });
}

#[test]
fn chunks_of_every_index_width_are_read_cell_for_cell() {
    let counts = prop::sample::select(&[1, 3, 12, 200, 600]);
    let positions = prop_oneof![Just(IVec3::ZERO), any_point(-20..20)];
    for_all(25, (counts, any_chunk_size(), positions), |(count, size, position)| {
        let region = span([-1; 3], [16; 3]);
        let cell_at = |at: IVec3| {
            // Every third row is of one value.
            let mixed = (at + 1).dot(IVec3::new(7 * (at.y % 3).abs(), 131, 1031)) as u32;
            let kind = (mixed.wrapping_mul(0x9E37_79B1) >> 12) % (count + 1);
            let attributes = Attributes::new(PointType::NORMAL, None, kind as u8);
            if kind == 0 { Cell::AIR } else { plain(1000 + kind / 256).with_attributes(attributes) }
        };
        let fills = region.cells().map(|at| (CellBox::single(at), cell_at(at))).collect();
        let mut plan = Plan { size, fills, ..Plan::default() };
        plan.placement.position = position;
        let scene = Scene::new(&[plan]);
        let found = words(scene.layers[0].grid(), &blocks(), region.translated(-position));
        for (at, word) in region.cells().zip(found) {
            assert_eq!(word.user_data(), cell_at(at).attributes().user_data(), "at {at}");
        }
        let meshes = scene.mesh();
        assert!(unit_faces(&colliders(&meshes)) == scene.solid_faces());
        for drawn in drawn(&meshes) {
            let byte = drawn.attributes[0].finish.user_data();
            let at = (drawn.triangle.centre() - drawn.triangle.normal() / 2.0).floor().as_ivec3();
            assert_eq!(byte, cell_at(at).attributes().user_data(), "at {at}");
        }
    });
}

#[test]
fn one_mesher_serves_worlds_of_different_cell_sizes() {
    let scene = Scene::of_cells(&[
        ([1, 2, 3], plain(shaped(STONE, "ramp"))),
        ([5, 2, 3], smooth(plain(STONE), 7)),
    ]);
    let (section, mut warm) = (Section::of(IVec3::ZERO), Mesher::default());
    for cell_size in [Vec3::ONE, Vec3::new(2.0, 0.5, 1.0), Vec3::ONE] {
        let settings = MeshSettings { cell_size, ..settings() };
        let mesh = |mesher: &mut Mesher| mesher.mesh(&scene.layer_refs(), section, &settings);
        assert!(mesh(&mut warm) == mesh(&mut Mesher::default()));
    }
}
