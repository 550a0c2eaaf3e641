//! The arena words that scripts read.

use std::collections::HashSet;

use voxel_arena_core::blocks::{Block, BlockTable};
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{ChunkSize, Grid};
use voxel_arena_core::meshing::{Arena, words};
use voxel_arena_core::voxel::{Attributes, Cell, CellBox, PointType, Tile, Word};

use crate::support::scene::*;
use crate::support::{SIDES, any_box, any_chunk_size, for_all, id, plain, span, voxel};

fn word_at(scene: &Scene, at: [i32; 3]) -> u32 {
    words(scene.layers[0].grid(), &blocks(), CellBox::single(at.into()))[0].0
}

#[test]
fn a_chunk_of_side_eight_reads_back_as_512_words() {
    let size = ChunkSize::new(8).unwrap();
    let highest = Attributes::new(PointType::SMOOTH_XYZ, Some(Tile::from_bits(4095)), 255);
    let blocks = [(span([1, 0, 1], [3, 0, 3]), 1), (span([4; 3], [6; 3]), 0xFF01_FFEF)];
    let mut grid = Grid::new(size);
    for (region, attributes) in [(blocks[0].0, Attributes::default()), (blocks[1].0, highest)] {
        region.cells().for_each(|at| _ = grid.set(at, plain(1).with_attributes(attributes), None));
    }
    let words = words(&grid, &BlockTable::default(), size.cells_of(IVec3::ZERO));
    assert_eq!(words.len(), 512);
    for (index, word) in (0..).zip(words) {
        let at = IVec3::new(index % 8, index / 8 % 8, index / 64);
        let expected =
            blocks.iter().find(|block| block.0.contains(at)).map_or(0, |(region, bits)| {
                let open = (0..6).filter(|&side| !region.contains(at + SIDES[side]));
                open.fold(*bits, |word: u32, side| word | 1 << (17 + side))
            });
        assert_eq!(word, Word(expected), "at {at}");
    }
}

#[test]
fn visible_faces_are_those_of_a_naive_mesher() {
    let fills = proptest::collection::vec((any_fill_box(), any_cube(MIRAGE)), 1..40);
    for_all(30, (any_chunk_size(), fills, any_box(-8..0, 20)), |(size, fills, region)| {
        let scene = Scene::new(&[Plan { size, fills, ..Plan::default() }]);
        let faces: HashSet<_> =
            (STONE..=MIRAGE).flat_map(|block| scene.drawn_faces(block)).collect();
        for (at, word) in region.cells().zip(words(scene.layers[0].grid(), &blocks(), region)) {
            let visible = (0..6).filter(|&side| faces.contains(&(at.into(), SIDES[side].into())));
            let filled = u32::from(!scene.at(at).is_empty());
            assert_eq!(
                word.0,
                visible.fold(filled, |word, side| word | 1 << (17 + side)),
                "at {at}"
            );
        }
    });
}

#[test]
fn the_seventh_bit_is_for_faces_inside_the_cell() {
    let ramp = plain(shaped(STONE, "ramp"));
    let slabs = plain(shaped(STONE, "slab_bottom")).merged_with(voxel(shaped(WOOD, "slab_top"), 0));
    let scene = Scene::of_cells(&[([0; 3], ramp), ([0, -1, 0], plain(STONE)), ([5; 3], slabs)]);
    assert_eq!(word_at(&scene, [0; 3]) >> 17, 0b101_0011);
    assert_eq!(word_at(&scene, [0, -1, 0]) >> 17, 0b011_1011);
    assert_eq!(word_at(&scene, [5; 3]) >> 17, 0b011_1111);
}

#[test]
fn an_arena_holds_the_blocks_tile_but_packs_only_a_painted_one() {
    let mut blocks = BlockTable::default();
    blocks.define(id(1), Block { tile: Some(Tile::from_bits(9)), ..Block::default() });
    let paint = |slot| Attributes::default().with_tile(Some(Tile::from_bits(slot)));
    let cells = [
        plain(1),
        plain(1).with_attributes(paint(9)),
        plain(1).with_attributes(paint(0)),
        plain(2),
        Cell::AIR,
    ];
    let mut grid = Grid::default();
    (0..).zip(cells).for_each(|(x, cell)| _ = grid.set(IVec3::X * x, cell, None));

    let chunk = grid.chunk(IVec3::ZERO).unwrap();
    let arena = Arena::new(chunk, &blocks);
    assert_eq!([0, 1, 2, 3, 4].map(|index| arena.word(index).0), [9 << 5 | 1, 9 << 5 | 1, 1, 1, 0]);
    assert!(arena.pack() == **chunk);
}
