//! What names and states become.

use voxel_arena_core::blocks::{AlphaMode, BuiltInShape};
use voxel_arena_core::formats::import::{Imported, ModelFile};
use voxel_arena_core::formats::save::SavedBlock;
use voxel_arena_core::glam::{IVec3, Vec3};
use voxel_arena_core::grid::ChunkSize;
use voxel_arena_core::voxel::{Cell, Face, Transform};

use super::build::{Build, litematic};
use super::{Existing, import};
use crate::samples::voxel;

/// One cell of Minecraft, or of Luanti if `state` is a name, a space and its `param2`.
fn place(state: &str) -> (Cell, SavedBlock) {
    let file = match state.split_once(' ') {
        Some((name, param2)) => Build::row(&[name]).mts(4, param2.parse().unwrap()),
        None => Build::row(&[state]).sponge(),
    };
    let Imported { layers, mut blocks } = import(&file).unwrap();
    (layers[0].1.get(IVec3::ZERO), blocks.remove(0))
}

/// The corners of the cell that the geometry reaches: the lower four, then the upper four, each as
/// north-west, north-east, south-west and south-east.
fn corners(state: &str) -> String {
    let (cell, block) = place(state);
    let shape = BuiltInShape::named(&block.shape).unwrap().geometry(|_| false);
    let points = cell.shapes().flat_map(|voxel| shape.oriented(voxel.transform()).triangles());
    let points = Vec::from_iter(points.flatten());
    let level = |y| {
        let corners =
            [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(|(x, z)| Vec3::new(x, y, z));
        String::from_iter(corners.map(|corner| if points.contains(&corner) { '#' } else { '.' }))
    };
    format!("{} {}", level(0.0), level(1.0))
}

#[test]
fn shapes_lie_as_they_do_in_their_games() {
    for (state, expected) in [
        ("oak_stairs[facing=north,half=bottom,shape=straight]", "#### ##.."),
        ("oak_stairs[facing=east]", "#### .#.#"),
        ("oak_stairs[facing=south]", "#### ..##"),
        ("oak_stairs[facing=west,half=top]", "#.#. ####"),
        ("oak_stairs[facing=north,shape=inner_left]", "#### ###."),
        ("oak_stairs[facing=east,half=top,shape=inner_right]", ".### ####"),
        ("oak_slab[type=bottom]", "#### ...."),
        ("oak_slab[type=top]", ".... ####"),
        ("oak_slab[type=double]", "#### ####"),
        ("oak_door[facing=east,half=upper,open=false]", "#.#. #.#."),
        ("oak_door[facing=east,hinge=left,open=true]", "##.. ##.."),
        ("oak_door[facing=east,hinge=right,open=true]", "..## ..##"),
        ("oak_trapdoor[facing=north,half=top,open=false]", ".... ####"),
        ("oak_trapdoor[facing=north,half=top,open=true]", "..## ..##"),
        ("ladder[facing=west]", ".#.# .#.#"),
        ("vine[east=true,north=true,south=false]", "##.# ##.#"),
        ("repeater[facing=west]", "#### ...."),
        ("stairs:stair_wood 0", "#### ##.."),
        ("stairs:stair_wood 1", "#### .#.#"),
        ("stairs:stair_wood 4", "#### ..##"),
        ("stairs:stair_wood 20", "##.. ####"),
        ("stairs:stair_wood 21", "#.#. ####"),
        ("stairs:stair_outer_wood 0", "#### #..."),
        ("stairs:stair_inner_wood 1", "#### ##.#"),
        ("stairs:slab_wood 9", "##.. ##.."),
        ("stairs:slab_wood 12", "#.#. #.#."),
        ("stairs:slab_wood 18", ".#.# .#.#"),
        ("stairs:slab_wood 20", ".... ####"),
        ("doors:door_wood_a 1", "#.#. #.#."),
        ("doors:trapdoor_open 0", "##.. ##.."),
        ("default:ladder_wood 4", "##.. ##.."),
    ] {
        assert_eq!(corners(state), expected, "{state}");
    }
}

#[test]
fn logs_and_torches_point_their_way() {
    for (state, top) in [
        ("oak_log[axis=x]", Face::PosX),
        ("oak_log[axis=y]", Face::PosY),
        ("oak_log[axis=z]", Face::PosZ),
        ("default:tree 3", Face::PosY),
        ("default:tree 12", Face::PosX),
        ("default:tree 7", Face::NegZ),
        ("wall_torch[facing=north]", Face::NegZ),
        ("lantern[hanging=true]", Face::NegY),
        ("stone_button[face=floor,facing=east]", Face::PosY),
        ("default:torch 1", Face::PosY),
        ("default:torch_wall 2", Face::NegX),
    ] {
        assert_eq!(place(state).0.first().unwrap().transform().face(Face::PosY), top, "{state}");
    }
}

#[test]
fn a_name_tells_the_shape_and_the_light() {
    for (state, shape, light) in [
        ("mod:maple_fence", "fence", 0),
        ("default:fence_wood 0", "fence", 0),
        ("cobblestone_wall", "wall", 0),
        ("red_stained_glass_pane", "pane", 0),
        ("grass", "cross", 0),
        ("flowers:rose 0", "cross", 0),
        ("fire_coral", "cross", 0),
        ("grass_block", "cube", 0),
        ("default:dirt_with_grass 0", "cube", 0),
        ("snow", "panel", 0),
        ("snow_block", "cube", 0),
        ("light_blue_wool", "cube", 0),
        ("bedrock", "cube", 0),
        ("light[level=15]", "cube", 15),
        ("glowstone", "cube", 15),
        ("sea_lantern", "cube", 15),
        ("default:meselamp 0", "cube", 15),
        ("redstone_lamp[lit=true]", "cube", 15),
        ("redstone_lamp[lit=false]", "cube", 0),
        ("furnace", "cube", 0),
        ("furnace[lit=true]", "cube", 13),
        ("lantern", "peg", 15),
        ("wall_torch", "peg", 14),
        ("soul_torch", "peg", 10),
        ("lava", "cube", 15),
    ] {
        let block = place(state).1;
        assert_eq!((&block.shape[..], block.light.emission), (shape, light), "{state}");
        assert!(BuiltInShape::named(shape).is_some(), "{shape}");
    }
}

#[test]
fn glass_water_and_plants_let_light_and_bodies_through_as_they_should() {
    let [glass, water, poppy, ladder] = ["glass", "water", "poppy", "ladder"].map(|n| place(n).1);
    assert!(glass.alpha_mode == AlphaMode::Blend && glass.color[3] < 0.5 && glass.collidable);
    assert!(water.alpha_mode == AlphaMode::Blend && !water.collidable);
    assert!(!poppy.collidable && ladder.path.is_climbable);
    for (state, level) in [("water[level=0]", 8), ("water[level=5]", 3), ("lava[level=6]", 1)] {
        let (cell, block) = place(state);
        assert_eq!(block.motion.fluid_level(cell.attributes().flow_distance()), level, "{state}");
    }
}

#[test]
fn colours_are_plausible() {
    let color = |name| place(name).1.color;
    let strongest = |name| (0..3).max_by(|&a, &b| color(name)[a].total_cmp(&color(name)[b]));
    for (name, channel) in
        [("red_wool", 0), ("bricks", 0), ("oak_leaves", 1), ("grass_block", 1), ("water", 2)]
    {
        assert_eq!(strongest(name), Some(channel), "{name}");
    }
    let by_brightness =
        ["black_wool", "dark_oak_planks", "oak_log", "oak_planks", "birch_planks", "snow"];
    assert!(by_brightness.map(|name| color(name)[..3].iter().sum::<f32>()).is_sorted());
    assert_eq!(color("spruce_stairs"), color("spruce_planks"));
    assert_ne!(color("mod:foo"), color("mod:baz"));
}

#[test]
fn states_make_no_further_blocks_in_any_format() {
    let build =
        Build::row(&["a:stairs[facing=east]", "a:stairs[facing=north,half=top]", "a:log[axis=x]"]);
    let sponge = import(&build.sponge()).unwrap();
    assert_eq!(Vec::from_iter(sponge.blocks.iter().map(|b| &b.name)), ["a:log", "a:stairs"]);
    let region = litematic(vec![("", build.region([0; 3], [1; 3]))]);
    for file in [build.structure(("palette", build.palette_list())), region] {
        assert_eq!(import(&file).unwrap().layers, sponge.layers);
    }
}

#[test]
fn a_users_block_is_turned_for_its_own_shape() {
    let cases = [
        ("a:slab[type=top]", "slab_top", Transform::IDENTITY),
        ("a:slab[type=double]", "cube", Transform::IDENTITY),
        ("a:stairs[facing=east,shape=inner_left]", "ramp", Transform::TURN_90),
        ("a:carpet[]", "cross", Transform::IDENTITY),
        ("a:door[facing=west]", "", Transform::TURN_90),
    ];
    for (state, shape, transform) in cases {
        let named = vec![(state.split_once('[').unwrap().0, 77, shape)];
        let (file, existing) =
            (Build::row(&[state]).sponge(), Existing { named, ..Existing::default() });
        let imported =
            ModelFile::read(&file).unwrap().import("", ChunkSize::DEFAULT, false, &existing);
        let Imported { layers, blocks } = imported.unwrap();
        let expected = Cell::plain(Some(voxel(77, transform.code())));
        assert_eq!((layers[0].1.get(IVec3::ZERO), blocks.len()), (expected, 0), "{state}");
    }
}
