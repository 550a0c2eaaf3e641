//! Tile rules, against a naive version that finds a tile's up and right from the mesh's own UVs.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use proptest::prelude::*;
use voxel_arena_core::blocks::{
    AlphaMode, Block, BlockTable, BuiltInShape, MatchMode, RuleTile, ShapeId, TileRule,
};
use voxel_arena_core::glam::{IVec2, IVec3, Vec2, Vec3};
use voxel_arena_core::meshing::MeshSettings;
use voxel_arena_core::voxel::{Attributes, Cell, Tile};

use crate::support::mesh::*;
use crate::support::scene::*;
use crate::support::{for_all, id, plain, span, voxel};

/// Clockwise from the top, as right and down.
const AROUND: [(i32, i32); 8] =
    [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
const PLAIN_TILE: u16 = 999;

fn tile(slot: u16) -> Tile {
    Tile::from_bits(slot.into())
}

/// Each tile's slot is its peering bits.
fn template_rule(mode: MatchMode, joined: &[u32], joins_steps: bool) -> TileRule {
    let bits = mode.template().1.into_iter().flatten();
    let tiles = bits.map(|bits| RuleTile { tile: tile(bits.into()), bits, weight: 1.0 });
    let joined = joined.iter().map(|&block| id(block)).collect();
    TileRule::new(mode, &Vec::from_iter(tiles), joined, joins_steps).unwrap()
}

fn own_rule(mode: MatchMode, tiles: &[(u8, f32)]) -> Option<TileRule> {
    let tiles =
        (0..).zip(tiles).map(|(n, &(bits, weight))| RuleTile { tile: tile(n), bits, weight });
    TileRule::new(mode, &Vec::from_iter(tiles), vec![id(STONE)], false)
}

/// Stone, glass and stone slabs have `rule` on all faces; wood has none.
fn settings_with(rule: TileRule) -> MeshSettings {
    let (mut table, rule) = (BlockTable::default(), Arc::new(rule));
    for number in [STONE, WOOD, GLASS, slab()] {
        let name = if number == slab() { "slab_bottom" } else { "cube" };
        let block = Block {
            color: [number as u8, 0, 0, 255],
            tile: Some(tile(PLAIN_TILE)),
            shape: ShapeId::BuiltIn(BuiltInShape::named(name).unwrap()),
            alpha_mode: if number == GLASS { AlphaMode::Blend } else { AlphaMode::Opaque },
            ..Block::default()
        };
        let rules = std::array::from_fn(|_| (number != WOOD).then(|| rule.clone()));
        let block = table.with_tile_rules(block, rules);
        table.define(id(number), block);
    }
    MeshSettings { blocks: Arc::new(table), ..MeshSettings::default() }
}

fn slab() -> u32 {
    shaped(STONE, "slab_bottom")
}

fn slot_of(drawn: &Drawn) -> u16 {
    drawn.attributes[0].finish.tile().unwrap().get()
}

/// The cells whose faces a triangle covers some of.
fn cells_under(triangle: Triangle) -> impl Iterator<Item = IVec3> {
    let normal = triangle.normal();
    triangle.lattice().cells().filter_map(move |corner| {
        let origin = corner.as_vec3() + Vec3::new(0.21, 0.34, 0.47);
        let point = origin + normal * triangle.crossing(origin, normal)?;
        Some((point - normal * 0.01).floor().as_ivec3())
    })
}

#[test]
fn the_templates_have_each_set_of_neighbours_once() {
    for (mode, count) in MatchMode::ALL.into_iter().zip([1, 16, 47]) {
        let rule = template_rule(mode, &[], false);
        let chosen = (0..=255_u8).map(|bits| {
            let place = |step: IVec2| AROUND.iter().position(|&at| at == step.into()).unwrap();
            rule.choose(IVec3::ZERO, |step| bits >> place(step) & 1 == 1).get()
        });
        assert_eq!(BTreeSet::from_iter(chosen).len(), count);
        assert_eq!(mode.template().1.into_iter().flatten().count(), count);
    }
}

#[test]
fn each_face_shows_the_tile_of_its_neighbours() {
    let block = prop::sample::select(vec![STONE, STONE, STONE, WOOD, GLASS, slab()]);
    let cell =
        (block, prop_oneof![Just(0), 0..96_u32]).prop_map(|(block, code)| voxel(block, code));
    let cell = prop::option::weighted(0.8, cell).prop_map(Cell::plain);
    let cases = (any_plans((any_fill_box(), cell), 20), any::<bool>(), any::<bool>());
    for_all(24, cases, |(plans, has_corners, joins_steps)| {
        let mode = if has_corners { MatchMode::CornersAndSides } else { MatchMode::Sides };
        let settings = settings_with(template_rule(mode, &[STONE, slab()], joins_steps));
        let scene = Scene::new(&plans);
        let opaque = |cell| scene.at(cell).iter().find(|piece| piece.is_opaque_cube());
        let holds = |cell| match opaque(cell) {
            Some(cube) => cube.block == STONE,
            None => scene.at(cell).iter().any(|piece| piece.block == slab()),
        };
        for drawn in drawn(&mesh_all(&scene.layers, &settings)) {
            let uvs = drawn.attributes.map(|vertex| Vec2::from(vertex.uv));
            let [right, down] = drawn.triangle.texture_axes(uvs).map(|v| v.round().as_ivec3());
            let out = drawn.triangle.normal().round().as_ivec3();
            for cell in cells_under(drawn.triangle) {
                let joins = |(x, y): (i32, i32)| {
                    let at = cell + right * x + down * y;
                    let is_step = holds(at + out) || opaque(at).is_none() && holds(at - out);
                    holds(at) || joins_steps && is_step
                };
                let counts = |(x, y)| match x == 0 || y == 0 {
                    true => joins((x, y)),
                    false => has_corners && joins((x, y)) && joins((x, 0)) && joins((0, y)),
                };
                let bits = (0..8).map(|bit| u16::from(counts(AROUND[bit])) << bit).sum();
                let expected = if drawn.block() == WOOD { PLAIN_TILE } else { bits };
                assert_eq!(slot_of(&drawn), expected, "at {cell} towards {out}");
            }
        }
    });
}

#[test]
fn tiled_cubes_stay_watertight_and_merge_where_their_tiles_are_equal() {
    let settings = settings_with(template_rule(MatchMode::CornersAndSides, &[STONE], false));
    let mesh = |block| {
        let scene = Scene::of_boxes(&[(span([2; 3], [13; 3]), plain(block))]);
        triangles(&drawn(&mesh_all(&scene.layers, &settings)))
    };
    assert_watertight(&mesh(STONE));
    // Each side has four corners, four edges and a middle.
    assert_eq!([mesh(STONE).len(), mesh(WOOD).len()], [6 * 9 * 2, 6 * 2]);
}

#[test]
fn variants_come_by_their_weights_with_no_pattern() {
    let settings =
        settings_with(own_rule(MatchMode::None, &[(0, 6.0), (0, 0.0), (0, 2.0)]).unwrap());
    let scene = Scene::of_boxes(&[(span([-32, 0, -32], [31, 0, 31]), plain(STONE))]);
    let drawn = drawn(&mesh_all(&scene.layers, &settings));
    let tops = drawn.iter().filter(|drawn| drawn.triangle.normal().y > 0.5);
    let slots: HashMap<_, _> =
        tops.flat_map(|d| cells_under(d.triangle).map(|cell| (cell, slot_of(d)))).collect();
    assert_eq!(BTreeSet::from_iter(slots.values().copied()), [0, 2].into());
    let share = slots.values().filter(|&&slot| slot == 0).count() as f32 / 4096.0;
    assert!((share - 0.75).abs() < 0.03, "{share}");
    for step in [IVec3::X, IVec3::Z, IVec3::new(1, 0, 1), IVec3::X * 16, IVec3::Z * 16] {
        let pairs = slots.iter().filter_map(|(&at, slot)| Some(slots.get(&(at + step))? == slot));
        let pairs = Vec::from_iter(pairs);
        let alike = pairs.iter().filter(|&&is_alike| is_alike).count() as f32 / pairs.len() as f32;
        assert!((alike - 0.625).abs() < 0.04, "{alike} at {step}");
    }
}

#[test]
fn a_missing_tile_gives_way_to_the_nearest_and_a_painted_one_wins() {
    let nine = [28, 124, 112, 31, 255, 241, 7, 199, 193].map(|bits| (bits, 1.0));
    let rule = own_rule(MatchMode::CornersAndSides, &nine).unwrap();
    assert_eq!(rule.choose(IVec3::ZERO, |step| step != IVec2::ONE), tile(4));
    assert_eq!(rule.choose(IVec3::ZERO, |step| step.x == 0 && step.y > 0 || step.y == 0), tile(1));
    assert_eq!(rule.inner_tile(), tile(4));
    assert!(own_rule(MatchMode::Sides, &[(0, 0.0)]).is_none());

    let painted = plain(STONE).with_attributes(Attributes::default().with_tile(Some(tile(77))));
    let scene = Scene::of_cells(&[([0; 3], painted)]);
    assert!(drawn(&mesh_all(&scene.layers, &settings_with(rule))).iter().all(|d| slot_of(d) == 77));
}
