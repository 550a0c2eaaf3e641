//! The search from an edit outwards, against a naive flood.

use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use voxel_arena_core::blocks::{Block, BlockDestruction, BlockTable};
use voxel_arena_core::debris::{Base, LowestSolid, Scene, SearchAround};
use voxel_arena_core::executor::Executor;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::layer::stack::shown_cell;
use voxel_arena_core::layer::{Editable, Layer};
use voxel_arena_core::voxel::{Cell, CellBox};

use crate::support::game::{self, Game};
use crate::support::{SIDES, any_box, for_all, id, plain, span};
use crate::{At, any_layers, build, flood_all, shown_cells};

const WATER: u32 = 3;
const ANCHOR: u32 = 4;

fn blocks() -> Arc<BlockTable> {
    let mut blocks = BlockTable::default();
    let destruction = BlockDestruction { is_anchor: true, ..Default::default() };
    blocks.define(id(WATER), Block { collidable: false, ..Block::default() });
    blocks.define(id(ANCHOR), Block { destruction, ..Block::default() });
    blocks.into()
}

fn cells_with(layers: &[Layer], is_wanted: impl Fn(u32) -> bool) -> BTreeSet<At> {
    let has_one = |&at: &At| {
        let shown = layers.iter().filter_map(|layer| shown_cell(layer, at.into()));
        shown.flat_map(Cell::shapes).any(|shape| is_wanted(shape.block().get()))
    };
    shown_cells(layers).into_iter().filter(has_one).collect()
}

fn beside(at: &At) -> impl Iterator<Item = At> + use<> {
    SIDES.map(|side| (IVec3::from(*at) + side).to_array()).into_iter()
}

#[test]
fn it_takes_what_a_naive_flood_finds_unsupported() {
    let cases = (
        any_layers(),
        any_box(-12..6, 16),
        any_box(-12..12, 8),
        prop_oneof![1..200i64, Just(99_999)],
    );
    for_all(150, cases, |(recipe, edit, unloaded, max_cells)| {
        let (mut layers, blocks) = (build(&recipe), blocks());
        let (before, solid) = (shown_cells(&layers), cells_with(&layers, |block| block != WATER));
        let (water, anchors) = (&before - &solid, cells_with(&layers, |block| block == ANCHOR));
        let floor = solid.iter().map(|at| at[1]).min().unwrap_or(i32::MAX);
        let touches =
            |cells: CellBox, at: &At| beside(at).chain([*at]).any(|at| cells.contains(at.into()));
        let is_held = |group: &BTreeSet<At>| {
            let is_on_floor = |&[x, y, z]: &At| {
                y <= floor && (water.contains(&[x, y, z]) || !water.contains(&[x, y - 1, z]))
            };
            group.len() as i64 > max_cells
                || group
                    .iter()
                    .any(|at| anchors.contains(at) || touches(unloaded, at) || is_on_floor(at))
        };
        let is_near = |group: &BTreeSet<At>| group.iter().any(|at| touches(edit, at));
        let loose = flood_all(solid.clone()).into_iter().filter(|g| is_near(g) && !is_held(g));
        let loose: BTreeSet<At> = loose.flatten().collect();
        let carried = flood_all(water.clone()).into_iter().filter(|group| {
            let holders =
                Vec::from_iter(group.iter().flat_map(beside).filter(|at| solid.contains(at)));
            !is_held(group)
                && holders.iter().all(|at| loose.contains(at))
                && (is_near(group) || !holders.is_empty())
        });
        let gone = &loose | &carried.flatten().collect();

        let level = LowestSolid::default().level(&mut Vec::from_iter(&mut layers), &blocks, false);
        let stack = Vec::from_iter(&layers);
        let scene = Scene { layers: &stack, blocks: &blocks, unloaded: &|_| vec![unloaded] };
        let search = SearchAround::new(vec![edit], max_cells).unwrap();
        let islands = search.find(scene, Base::Floor(level)).unwrap();
        let pieces = islands.copy(&stack);
        let count = |layers: &[Layer]| layers.iter().map(|l| l.grid().voxel_count()).sum::<u64>();
        let in_pieces = pieces.iter().flat_map(|piece| &piece.layers).map(|l| l.1.voxel_count());
        let left = count(&layers) - in_pieces.sum::<u64>();
        layers.iter_mut().for_each(|layer| islands.erase(layer));
        assert_eq!((shown_cells(&layers), count(&layers)), (&before - &gone, left));
    });
}

#[test]
fn the_floor_follows_every_edit() {
    for_all(40, (any_layers(), vec((any_box(-20..12, 14), 0..4u32), 12)), |(recipe, edits)| {
        let (mut layers, blocks, mut floor) = (build(&recipe), blocks(), LowestSolid::default());
        for (cells, block) in edits {
            layers[0].fill_box(cells, plain(block)).unwrap();
            let lowest = cells_with(&layers, |block| block != WATER).iter().map(|at| at[1]).min();
            assert_eq!(
                floor.level(&mut Vec::from_iter(&mut layers), &blocks, false),
                lowest.unwrap_or(i32::MAX)
            );
        }
    });
}

#[test]
fn water_that_has_run_off_a_level_does_not_make_it_fall() {
    let mut game = Game::new(Executor::inline(), None);
    game.layer().fill_box(span([0, 0, 0], [9, 1, 9]), plain(1)).unwrap();
    game.layer().fill_box(span([10, -30, 0], [10, 1, 0]), plain(WATER)).unwrap();
    assert_eq!(game.detach(span([4, 2, 4], [4, 2, 4]), &blocks()), []);
}

#[test]
fn in_an_endless_world_only_what_is_wholly_loaded_falls() {
    let mut game = Game::on(game::Floor::new(12, "floor"));
    game.layer().load_area(span([-16, 0, -16], [31, 47, 31])).unwrap();
    game.layer().fill_box(span([0, 20, 0], [40, 20, 0]), plain(2)).unwrap();
    game.layer().fill_box(span([0, 22, 0], [30, 22, 0]), plain(2)).unwrap();
    let pieces = game.detach(span([0, 21, 0], [0, 21, 0]), &blocks());
    assert_eq!(Vec::from_iter(pieces.iter().map(|p| p.layers[0].grid.voxel_count())), [31]);
}

#[test]
fn only_edits_that_remove_solid_voxels_are_followed() {
    let (mut game, blocks) = (Game::new(Executor::inline(), None), blocks());
    game.world.layers_mut().watch_removals(Some(blocks.clone()));
    for (cells, block) in [([0, 0], 1), ([2, 9], WATER), ([2, 9], 0), ([2, 9], 1), ([2, 9], 2)] {
        game.layer().fill_box(span([0, cells[0], 0], [3, cells[1], 3]), plain(block)).unwrap();
        assert!(!game.world.layers().has_removals());
    }
    // The stem comes and goes between two calls.
    for remove in [span([0, 1, 0], [0, 1, 0]), span([-32, 1, -32], [31, 1, 31])] {
        game.layer().fill_box(span([0, 2, 0], [3, 9, 3]), plain(2)).unwrap();
        game.write([0, 1, 0], 1);
        game.write([1, 1, 5], 1);
        game.layer().fill_box(remove, plain(WATER)).unwrap();
        let pieces = game.world.destruction(&blocks).detach_unsupported(false).unwrap();
        assert_eq!(Vec::from_iter(pieces.iter().map(|p| p.layers[0].grid.voxel_count())), [128]);
    }
}
