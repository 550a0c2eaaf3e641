//! Each format against a plain map of its cells.

use std::collections::BTreeMap;

use voxel_arena_core::formats::import::ModelFile;
use voxel_arena_core::grid::ChunkSize;

use super::build::*;
use super::{Existing, import, names, random};

fn map<const N: usize>(cells: [([i32; 3], &str); N]) -> BTreeMap<[i32; 3], String> {
    cells.map(|(at, name)| (at, name.into())).into()
}

#[test]
fn every_format_gives_the_cells_that_were_written() {
    // On both sides of each width of a litematic's indices, and of a varint's second byte.
    for entries in [2, 4, 5, 8, 9, 32, 33, 128, 129, 300] {
        let build = Build::random([7, 5, 19], entries, random(entries as u64));
        let files = [
            nbt(build.sponge_fields(1)),
            nbt(build.sponge_fields(2)),
            nbt(build.sponge_fields(3)),
            nbt([("Schematic", compound(build.sponge_fields(3)))]),
            build.structure(("palette", build.palette_list())),
            build.structure(("palettes", list([build.palette_list(), list([])]))),
            litematic(vec![("Main", build.region([0; 3], [1; 3]))]),
            litematic(vec![("Main", build.region([6, 4, 18], [-1; 3]))]),
        ];
        for (index, file) in files.iter().enumerate() {
            assert_eq!(names(file), build.names(|at| at), "file {index} of {entries}");
            assert_eq!(names(&gzip(&file[..])), names(file));
        }
        for version in 1..=4 {
            assert_eq!(names(&build.mts(version, 0)), build.names(|[x, y, z]| [x, y, 18 - z]));
        }
    }
}

#[test]
fn a_side_may_be_longer_than_a_signed_short() {
    let build = Build::random([40_000, 1, 1], 3, random(0));
    assert_eq!(names(&build.sponge()), build.names(|at| at));
}

#[test]
fn a_later_region_wins_but_its_air_does_not() {
    let (first, second) =
        (Build::row(&["a:a"; 3]), Build::row(&["minecraft:air", "b:b", "cave_air"]));
    let regions =
        [("A", first.region([-4, 2, 0], [1; 3])), ("B", second.region([-2, 2, 0], [-1, 1, 1]))];
    let file = litematic(regions.into());
    assert_eq!(names(&file), map([([-4, 2, 0], "a:a"), ([-3, 2, 0], "b:b"), ([-2, 2, 0], "a:a")]));
    let apart =
        ModelFile::read(&file).unwrap().import("", ChunkSize::DEFAULT, true, &Existing::default());
    let layers = apart.unwrap().layers.into_iter().map(|(name, grid)| (name, grid.voxel_count()));
    assert_eq!(Vec::from_iter(layers), [("A".into(), 2), ("B".into(), 1)]);
}

#[test]
fn numeric_ids_become_the_states_of_later_versions() {
    let cases = [
        (1, 3, "diorite"),
        (5, 5, "dark_oak_planks"),
        (17, 5, "spruce_log[axis=x]"),
        (162, 8, "acacia_log[axis=z]"),
        (17, 14, "birch_wood"),
        (18, 13, "spruce_leaves"),
        (35, 14, "red_wool"),
        (43, 3, "cobblestone_slab[type=double]"),
        (126, 10, "birch_slab[type=top]"),
        (53, 1, "oak_stairs[facing=west]"),
        (203, 7, "purpur_stairs[facing=north,half=top]"),
        (50, 5, "torch"),
        (50, 2, "wall_torch[facing=west]"),
        (65, 2, "ladder[facing=north]"),
        (96, 7, "oak_trapdoor[facing=east,open=true]"),
        (9, 3, "water[level=3]"),
        (123, 0, "redstone_lamp[lit=false]"),
        (218, 1, "observer[facing=up]"),
        (234, 0, "black_shulker_box"),
        (251, 4, "yellow_concrete"),
    ];
    let old =
        import(&legacy(&cases.map(|case| case.0), &cases.map(|case| case.1), vec![])).unwrap();
    let new = import(&Build::row(&cases.map(|case| case.2)).sponge()).unwrap();
    assert_eq!((old.blocks, old.layers), (new.blocks, new.layers));
}

#[test]
fn the_halves_of_a_numeric_door_or_plant_agree() {
    let old = import(&legacy(&[64, 175, 64, 175], &[5, 1, 9, 8], sides([2, 2, 1]))).unwrap();
    let mut new = Build::row(&["oak_door[facing=south,open=true,hinge=right]", "lilac"]);
    new.size[1] = 2;
    new.cells.extend([([0, 1, 0], 0), ([1, 1, 0], 1)]);
    let new = import(&new.sponge()).unwrap();
    assert_eq!((old.blocks, old.layers), (new.blocks, new.layers));
}

#[test]
fn high_bits_of_ids_are_in_the_order_of_the_program_that_wrote_them() {
    let high = ("AddBlocks", byte_array(&[0x21, 0]));
    let row = |more| Vec::from_iter(names(&legacy(&[4, 0, 4], &[0; 3], more)).into_values());
    assert_eq!(row(vec![high.clone()]), ["legacy:260", "legacy:512", "minecraft:cobblestone"]);
    let mapping = ("SchematicaMapping", compound([("mod:marble", short(516))]));
    assert_eq!(row(vec![high, mapping]), ["mod:marble", "legacy:256", "minecraft:cobblestone"]);
}

#[test]
fn a_qubicle_file_is_the_same_in_every_encoding() {
    let (red, blue) = (0xff00_10f0, 0x0280_0000);
    let raw = vec![red, red, red, 0x00ff_ffff, 0, 0, 0, blue];
    let rle = vec![2, 3, red, 0, 6, 2, 3, 0, blue, 6];
    for (words, is_rle) in [(raw, false), (rle, true)] {
        for (is_bgra, is_right) in [(false, true), (true, true), (false, false)] {
            let file = qubicle([is_bgra, is_right, is_rle], &[([2; 3], [-1, 0, 5], words.clone())]);
            let [red, blue] = if is_bgra { ["#0010f0", "#800000"] } else { ["#f01000", "#000080"] };
            let [near, far] = if is_right { [5, 6] } else { [-6, -7] };
            let cells = [
                ([-1, 0, near], red),
                ([0, 0, near], red),
                ([-1, 1, near], red),
                ([0, 1, far], blue),
            ];
            assert_eq!(names(&file), map(cells));
        }
    }
}

#[test]
fn the_colours_of_a_true_colour_model_are_reduced_to_near_ones() {
    let mut random = random(0);
    let words = Vec::from_iter((0..10_000).map(|_| 0xff00_0000 | random(1 << 24) as u32));
    let imported =
        import(&qubicle([false, true, false], &[([10_000, 1, 1], [0; 3], words.clone())])).unwrap();
    assert_eq!(imported.layers[0].1.voxel_count(), 10_000);
    for (at, cell, _) in imported.layers[0].1.voxels() {
        let block = &imported.blocks[cell.block().unwrap().get() as usize - 1];
        let wanted = words[at.x as usize].to_le_bytes();
        assert!((0..3).all(|c| (block.color[c] * 255.0 - f32::from(wanted[c])).abs() < 16.0));
        assert_eq!(block.shape, "cube", "{}", block.name);
    }
}
