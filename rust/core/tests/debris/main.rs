//! Islands against a naive flood fill, and solids against their cells.

mod around;
mod blast;
#[allow(dead_code, reason = "the other topics use the rest")]
#[path = "../core/support/mod.rs"]
mod support;
mod undo_and_weld;

use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::vec;
use proptest::prelude::*;
use support::{SIDES, any_box, any_chunk_size, any_point, for_all, id, plain, span, voxel};
use voxel_arena_core::blocks::{Block, BlockDestruction, BlockTable, BuiltInShape, ShapeId};
use voxel_arena_core::debris::{Anchor, Convex, Island, MAX_SHAPES, Scene, Search, Solid};
use voxel_arena_core::glam::{DVec3, IVec3};
use voxel_arena_core::grid::{ChunkSize, Grid};
use voxel_arena_core::layer::stack::shown_cell;
use voxel_arena_core::layer::{Editable, Layer, Placement};
use voxel_arena_core::voxel::{Cell, CellBox, Metadata};

type At = [i32; 3];
type Contents = BTreeMap<At, (Cell, Option<Metadata>)>;

/// A layer's position and visibility, and boxes to fill with a block or with air.
type Recipe = (IVec3, bool, Vec<(CellBox, u32)>);

fn any_layers() -> impl Strategy<Value = (ChunkSize, Vec<Recipe>)> {
    let rod = (any_point(-12..12), 1..90)
        .prop_map(|(at, len)| CellBox::new(at - IVec3::X * 40, at + IVec3::X * (len - 40)));
    let part = prop_oneof![6 => any_box(-12..12, 4), 1 => any_box(-12..8, 10), 1 => rod];
    let recipe = (any_point(-5..5), prop::bool::weighted(0.85), vec((part, 0..5u32), 0..40));
    (any_chunk_size(), vec(recipe, 1..4))
}

fn build((size, recipes): &(ChunkSize, Vec<Recipe>)) -> Vec<Layer> {
    let build = |(position, visible, parts): &Recipe| {
        let mut layer = Layer::new(Grid::new(*size));
        let placement =
            Placement { position: *position, visible: *visible, ..Placement::default() };
        layer.set_placement(placement).unwrap();
        for (&(cells, block), mark) in parts.iter().zip(0..) {
            layer.fill_box(cells, plain(block)).unwrap();
            layer.set_metadata(cells.min, Metadata::new(&[mark]).ok()).unwrap();
            let decorate = |cell: Cell| {
                cell.merged_with(voxel(9, 3))
                    .with_attributes(cell.attributes().with_user_data(mark))
            };
            layer.update(cells.max, decorate).unwrap();
        }
        layer
    };
    recipes.iter().map(build).collect()
}

fn contents(grid: &Grid, position: IVec3) -> Contents {
    grid.voxels().map(|(at, cell, data)| ((at + position).into(), (cell, data.cloned()))).collect()
}

fn contents_of(layer: &Layer) -> Contents {
    contents(layer.grid(), layer.placement().position)
}

fn shown_cells(layers: &[Layer]) -> BTreeSet<At> {
    let visible = layers.iter().filter(|layer| layer.placement().visible);
    visible.flat_map(|layer| contents_of(layer).into_keys()).collect()
}

fn flood_all(mut cells: BTreeSet<At>) -> Vec<BTreeSet<At>> {
    let mut groups = Vec::new();
    while let Some(start) = cells.pop_first() {
        let (mut group, mut open) = (BTreeSet::new(), vec![start]);
        while let Some(at) = open.pop() {
            group.insert(at);
            let neighbours = SIDES.map(|side| (IVec3::from(at) + side).to_array());
            open.extend(neighbours.into_iter().filter(|next| cells.remove(next)));
        }
        groups.push(group);
    }
    groups
}

fn detach(layers: &mut [Layer], search: &Search) -> Vec<Island> {
    let stack = Vec::from_iter(&*layers);
    let islands = search.find(Scene::new(&stack, &BlockTable::default()), false).unwrap();
    let pieces = islands.copy(&stack);
    layers.iter_mut().for_each(|layer| islands.erase(layer));
    pieces
}

#[test]
fn the_cut_takes_what_a_naive_flood_finds_loose() {
    let wide = any_point(0..16)
        .prop_map(|more| CellBox::new(IVec3::new(-55, -20, -20), IVec3::new(40, 4, 4) + more));
    let region = prop_oneof![any_box(-16..-4, 30), wide];
    let limits = (0..12i64, prop_oneof![0..6i64, Just(1024)]);
    let cases = (any_layers(), region, prop::option::of(any_box(-12..12, 9)), limits);
    for_all(80, cases, |(recipe, region, anchor, (min_voxels, max_bodies))| {
        let mut layers = build(&recipe);
        let before: Vec<_> = layers.iter().map(contents_of).collect();
        let is_held = |&at: &At| {
            let mut near =
                SIDES.into_iter().chain([IVec3::ZERO]).map(|side| side + IVec3::from(at));
            !region.contains(at.into()) || near.any(|at| anchor.is_some_and(|a| a.contains(at)))
        };
        let mut loose = flood_all(shown_cells(&layers));
        loose.retain(|group| !group.iter().any(is_held));

        let anchor = anchor.map(|a| Anchor::new(a.min.as_dvec3(), (a.max + 1).as_dvec3()).unwrap());
        let search = Search::new(region, anchor.unwrap_or_default(), min_voxels, max_bodies);
        let pieces = detach(&mut layers, &search.unwrap());

        let share = |index: usize, wanted: &dyn Fn(&At) -> bool| -> Contents {
            before[index].clone().into_iter().filter(|(at, _)| wanted(at)).collect()
        };
        let crumbs = loose.iter().filter(|group| (group.len() as i64) < min_voxels);
        let mut gone: BTreeSet<_> = crumbs.flatten().copied().collect();

        let mut sizes: Vec<_> = loose.iter().map(BTreeSet::len).collect();
        sizes.retain(|&size| size as i64 >= min_voxels);
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        sizes.truncate(max_bodies as usize);
        assert_eq!(pieces.len(), sizes.len());
        for (piece, size) in pieces.iter().zip(sizes) {
            let held = |(index, grid): &(usize, Grid)| {
                (*index, contents(grid, layers[*index].placement().position))
            };
            let held: Vec<_> = piece.layers.iter().map(held).collect();
            let cell = held[0].1.keys().next().unwrap();
            let group = loose.swap_remove(loose.iter().position(|g| g.contains(cell)).unwrap());
            let expected: Vec<_> = (0..layers.len())
                .filter(|&index| layers[index].placement().visible)
                .map(|index| (index, share(index, &|at| group.contains(at))))
                .filter(|(_, voxels)| !voxels.is_empty())
                .collect();
            assert_eq!((group.len(), held), (size, expected));
            gone.extend(group);
        }
        for (index, layer) in layers.iter().enumerate() {
            let stays = |at: &At| !layer.placement().visible || !gone.contains(at);
            assert_eq!(contents_of(layer), share(index, &stays));
        }
    });
}

#[test]
fn a_flat_anchor_holds_what_stands_on_it_and_an_empty_one_nothing() {
    let count_loose = |a: [f64; 3], b: [f64; 3]| {
        let mut layers = [Layer::default()];
        layers[0].write(IVec3::ZERO, plain(1)).unwrap();
        let anchor = Anchor::new(a.into(), b.into()).unwrap();
        detach(&mut layers, &Search::new(span([-4; 3], [4; 3]), anchor, 1, 64).unwrap()).len()
    };
    assert_eq!(count_loose([-1e9, 0.0, -1e9], [1e9, 0.0, 1e9]), 0);
    assert_eq!(count_loose([-9.0, -0.1, -9.0], [9.0, -1.0, 9.0]), 1);
    assert_eq!(count_loose([1.0, 1.0, 0.0], [2.0, 2.0, 1.0]), 1, "an edge holds nothing");
    assert_eq!(count_loose([0.0; 3], [0.0; 3]), 1);
}

#[test]
fn only_the_part_of_the_box_with_voxels_is_limited() {
    let search = Search::new(span([-400; 3], [400; 3]), Anchor::default(), 1, 64).unwrap();
    let mut layer = Layer::default();
    layer.write(IVec3::ZERO, plain(1)).unwrap();
    let blocks = BlockTable::default();
    assert!(search.find(Scene::new(&[&layer], &blocks), false).is_ok());
    layer.write(IVec3::splat(300), plain(1)).unwrap();
    assert!(search.find(Scene::new(&[&layer], &blocks), false).is_err());
}

fn boxes_of(solid: &Solid) -> Vec<CellBox> {
    let cells = |shape: &Convex| match shape {
        Convex::Box(low, high) => CellBox::new(low.as_ivec3(), high.as_ivec3() - 1),
        Convex::Hull(_) => panic!("cubes need no hull"),
    };
    solid.shapes.iter().map(cells).collect()
}

#[test]
fn a_solid_weighs_and_covers_its_cells() {
    for_all(40, any_layers(), |recipe| {
        let layers = build(&recipe);
        let cells: Vec<_> = shown_cells(&layers).into_iter().map(IVec3::from).collect();
        let mut blocks = BlockTable::default();
        for number in 1..10 {
            let destruction = BlockDestruction { density: number as f32, ..Default::default() };
            blocks.define(id(number), Block { destruction, ..Block::default() });
        }
        let stack = Vec::from_iter(&layers);
        let solid = Solid::of(&stack, &blocks);
        let Some(solid) = solid else { return assert!(cells.is_empty()) };
        let weigh = |at: IVec3| {
            let shown = stack.iter().filter_map(|layer| shown_cell(layer, at));
            f64::from(shown.flat_map(Cell::shapes).map(|shape| shape.block().get()).max().unwrap())
        };
        let mass = cells.iter().map(|&at| weigh(at)).sum::<f64>();
        let centre =
            cells.iter().map(|&at| (at.as_dvec3() + 0.5) * weigh(at)).sum::<DVec3>() / mass;
        assert_eq!(solid.mass, mass);
        assert!(solid.centre.abs_diff_eq(centre, 1e-9));
        let boxes = boxes_of(&solid);
        assert!(cells.iter().all(|&at| boxes.iter().any(|cells| cells.contains(at))));
        assert_eq!(boxes.iter().map(|cells| cells.volume()).sum::<u64>(), cells.len() as u64);
    });
}

#[test]
fn a_room_with_too_many_boxes_in_its_walls_is_covered_and_stays_hollow() {
    let mut layer = Layer::default();
    let room = span([0; 3], [59; 3]);
    let inside = room.grown(-2);
    let walls = room.cells().filter(|&at| !inside.contains(at) && at.element_sum() % 2 == 0);
    walls.for_each(|at| layer.write(at, plain(1)).unwrap());
    assert!(layer.grid().voxel_count() > MAX_SHAPES as u64);
    let boxes = boxes_of(&Solid::of(&[&layer], &BlockTable::default()).unwrap());
    assert!(boxes.len() <= MAX_SHAPES);
    assert!(boxes.iter().all(|cells| cells.intersection(inside).is_none()));
    boxes.into_iter().for_each(|cells| layer.fill_box(cells, Cell::AIR).unwrap());
    assert!(layer.grid().is_empty());
}

#[test]
fn voxels_far_apart_cost_no_more_than_near_ones() {
    let mut layer = Layer::default();
    for step in -200..=200 {
        layer.write(IVec3::new(step, -step, step) * 41_000, plain(1)).unwrap();
    }
    let solid = Solid::of(&[&layer], &BlockTable::default()).unwrap();
    assert_eq!((solid.mass, solid.centre), (401.0, DVec3::splat(0.5)));
    assert!(solid.shapes.len() <= MAX_SHAPES);
}

#[test]
fn shapes_weigh_what_they_enclose() {
    let solid_of = |name: &str, code: u32| {
        let mut blocks = BlockTable::default();
        let shape = ShapeId::BuiltIn(BuiltInShape::named(name).unwrap());
        blocks.define(id(1), Block { shape, ..Block::default() });
        let mut layer = Layer::default();
        layer.write(IVec3::ZERO, Cell::plain(Some(voxel(1, code)))).unwrap();
        Solid::of(&[&layer], &blocks).unwrap()
    };
    let volumes = [
        ("slab_top", 0.5),
        ("stair", 0.75),
        ("ramp", 0.5),
        ("ramp_tip", 1.0 / 6.0),
        ("ramp_valley", 2.0 / 3.0),
        ("pole", 1.0 / 16.0),
    ];
    for (name, volume) in volumes {
        for code in support::orientations() {
            assert!((solid_of(name, code).mass - volume).abs() < 1e-5, "{name} under {code}");
        }
    }
    let ramp = solid_of("ramp", 0);
    assert!(ramp.centre.abs_diff_eq(DVec3::new(0.5, 1.0 / 3.0, 2.0 / 3.0), 1e-5));
    assert!(matches!(&ramp.shapes[..], [Convex::Hull(corners)] if corners.len() == 6));
    assert_eq!(solid_of("slab_top", 0).shapes, [Convex::Box(DVec3::Y * 0.5, DVec3::ONE)]);
    assert_eq!(solid_of("cross", 0).shapes, [Convex::Box(DVec3::ZERO, DVec3::ONE)]);
}
