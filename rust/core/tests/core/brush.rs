//! Brushes against references that look at one cell at a time.

use std::collections::{HashMap, HashSet};

use proptest::prelude::*;
use voxel_arena_core::blocks::{Block, BlockTable, BuiltInShape, ShapeId};
use voxel_arena_core::brush::shapes::{self, Tip};
use voxel_arena_core::brush::{Action, Mask, Mirror, paint};
use voxel_arena_core::glam::{BVec3, IVec3};
use voxel_arena_core::grid::{Grid, Line};
use voxel_arena_core::layer::{Editable, Layer, Placement};
use voxel_arena_core::voxel::limits::MAX_COORDINATE;
use voxel_arena_core::voxel::{Cell, CellBox, Face, Metadata, PointType, Tile, Transform};

use crate::support::{SIDES, any_box, any_chunk_size, any_point, for_all, id, plain, span, voxel};

const SLAB: u32 = 3;

fn blocks() -> BlockTable {
    let mut table = BlockTable::default();
    let shape = ShapeId::BuiltIn(BuiltInShape::named("slab_bottom").unwrap());
    table.define(id(SLAB), Block { shape, ..Block::undefined(id(SLAB)) });
    table
}

fn cells_of(mask: &Mask) -> HashSet<IVec3> {
    let run = |(start, length): (IVec3, i32)| (0..length).map(move |x| start + IVec3::X * x);
    let cells: HashSet<_> = mask.runs().flat_map(run).collect();
    assert_eq!(mask.len(), cells.len() as u64);
    assert_eq!(mask.bounds(), CellBox::around(cells.iter().copied().map(CellBox::single)));
    assert!(cells.iter().all(|&cell| mask.contains(cell)));
    cells
}

fn any_layer() -> impl Strategy<Value = (i32, IVec3, Vec<(CellBox, u32)>)> {
    let boxes = prop::collection::vec((any_box(-8..4, 9), 0..4_u32), 1..8);
    (any_chunk_size().prop_map(|size| size.side()), any_point(-20..20), boxes)
}

fn layer_of((side, position, boxes): &(i32, IVec3, Vec<(CellBox, u32)>)) -> Layer {
    let size = voxel_arena_core::grid::ChunkSize::new((*side).into()).unwrap();
    let mut layer = Layer::new(Grid::new(size));
    layer.set_placement(Placement { position: *position, ..Placement::default() }).unwrap();
    boxes.iter().for_each(|&(region, block)| layer.fill_box(region, plain(block)).unwrap());
    layer
}

/// Grows a set until it stops, or leaves `fence`.
fn grown(start: IVec3, accepts: impl Fn(IVec3) -> bool) -> Option<HashSet<IVec3>> {
    let fence = span([-40; 3], [40; 3]);
    let mut cells: HashSet<_> = [start].into_iter().filter(|&cell| accepts(cell)).collect();
    let mut rim = cells.clone();
    while !rim.is_empty() {
        let next = rim.iter().flat_map(|&cell| SIDES.map(|side| cell + side));
        rim = next.filter(|&cell| accepts(cell) && cells.insert(cell)).collect();
        rim.iter().all(|&cell| fence.contains(cell)).then_some(())?;
    }
    Some(cells)
}

#[test]
fn a_sweep_is_its_tip_at_each_cell_of_the_line() {
    let cases = (any_point(-20..20), any_point(-20..20), 1..11_i32, any::<bool>());
    for_all(60, cases, |(from, to, size, is_round)| {
        let cube = CellBox::cube(IVec3::splat(-((size - 1) / 2)), size);
        let centre = (cube.min + cube.max).as_dvec3() / 2.0;
        let is_in =
            |at: &IVec3| !is_round || at.as_dvec3().distance(centre) <= f64::from(size) / 2.0;
        let line = Line::new(from, to).unwrap().cells();
        let expected = line.flat_map(|cell| cube.cells().filter(is_in).map(move |at| cell + at));
        let mask = shapes::sweep(from, to, Tip { size, is_round }).unwrap();
        assert_eq!(cells_of(&mask), expected.collect());
    });
}

#[test]
fn a_hollow_box_is_the_sides_of_its_thick_axes() {
    for_all(200, (any_box(-20..20, 6), any::<bool>()), |(region, is_hollow)| {
        let thick: Vec<_> = (0..3).filter(|&axis| region.size()[axis] > 2).collect();
        let is_side =
            |at: IVec3| thick.iter().any(|&a| at[a] == region.min[a] || at[a] == region.max[a]);
        let expected = region.cells().filter(|&at| !is_hollow || thick.len() < 2 || is_side(at));
        assert_eq!(cells_of(&shapes::cuboid(region, is_hollow).unwrap()), expected.collect());
    });
}

#[test]
fn searches_take_what_a_plain_one_does() {
    for_all(150, (any_layer(), any_point(-4..4), 0..6_usize), |(layer, start, side)| {
        let (layer, side) = (layer_of(&layer), Face::ALL[side]);
        let block = |at| layer.get(at).unwrap().block();
        let is_alike = |at| block(at).is_some() && block(at) == block(start);
        let is_level = |at: IVec3| at[side.axis()] == start[side.axis()];
        let found = |mask: Option<Mask>| mask.as_ref().map(cells_of);

        let flood = grown(start, is_alike);
        assert_eq!(found(shapes::flood(&layer, start, u64::MAX)), flood);
        if let Some(fewer) = flood.unwrap().len().checked_sub(1) {
            assert!(shapes::flood(&layer, start, fewer as u64).is_none());
        }
        let is_bare = |at| at == start || block(at + side.normal()).is_none();
        let face = shapes::face(&layer, start, side, u64::MAX).unwrap();
        let expected = grown(start, |at| is_level(at) && is_alike(at) && is_bare(at)).unwrap();
        assert_eq!(cells_of(&face), expected);
        let prism = expected.iter().flat_map(|&at| (-1..=2).map(move |n| at + side.normal() * n));
        assert_eq!(found(shapes::extrude(&face, side, -1..=2)), Some(prism.collect()));
        let air = grown(start, |at| is_level(at) && block(at).is_none());
        assert_eq!(found(shapes::enclosure(&[&layer], start, side, u64::MAX)), air);
    });
}

#[test]
fn a_stamp_takes_what_a_paste_writes() {
    for_all(60, (any_layer(), any_point(-20..20), 0..96_u32), |(layer, origin, code)| {
        let pattern = layer_of(&layer).copy(span([-6, -3, -4], [5, 4, 1])).unwrap();
        let (transform, mut pasted) = (Transform::from_bits(code), Layer::default());
        pasted.paste(&pattern, origin, transform).unwrap();
        let expected = pasted.used_cells().unwrap().into_iter().collect();
        assert_eq!(cells_of(&shapes::stamp(&pattern, origin, transform).unwrap()), expected);
    });
}

#[test]
fn painting_changes_each_cell_and_each_image_once() {
    let actions = prop::sample::select(vec![
        Action::Place(voxel(2, 0)),
        Action::Erase,
        Action::Replace(voxel(1, 0)),
        Action::Merge(voxel(2, 0)),
        Action::Tile(Some(Tile::from_bits(5))),
        Action::Smooth(PointType::SMOOTH_XYZ),
    ]);
    let mirrors = (any::<[bool; 3]>(), any_point(-3..3));
    for_all(120, (any_layer(), any_box(-9..2, 12), actions, mirrors), |case| {
        let (layer, region, action, (axes, sum)) = case;
        let (mut layer, blocks, axes) = (layer_of(&layer), blocks(), BVec3::from(axes));
        let mask = shapes::cuboid(region, true).unwrap();
        let is_taken = |at: IVec3| {
            let flips = span([0; 3], [1; 3]).cells().map(|c| c.cmpeq(IVec3::ONE) & axes);
            flips.into_iter().any(|flip| mask.contains(IVec3::select(flip, sum - at, at)))
        };
        let expected: HashMap<_, _> = (span([-16; 3], [16; 3]).cells())
            .map(|at| (at, layer.get(at).unwrap()))
            .map(|(at, old)| (at, if is_taken(at) { action.result(old, &blocks) } else { old }))
            .collect();
        paint(&mut layer, &mask, action, Mirror { axes, sum }, &blocks).unwrap();
        expected.iter().for_each(|(&at, &cell)| assert_eq!(layer.get(at).unwrap(), cell, "{at}"));
        let filled = expected.values().filter(|cell| !cell.is_air()).count();
        assert_eq!(layer.grid().voxel_count(), filled as u64);
    });
}

#[test]
fn actions_respect_what_is_there() {
    let (blocks, upper) = (blocks(), voxel(SLAB, Transform::FLIP_Y.code().into()));
    let result = |action: Action, cell| action.result(cell, &blocks);
    assert_eq!(result(Action::Place(upper), plain(1)), plain(1));
    assert_eq!(result(Action::Replace(upper), Cell::AIR), Cell::AIR);
    assert_eq!(result(Action::Replace(upper), plain(1)), Cell::plain(Some(upper)));
    assert_eq!(
        result(Action::Replace(voxel(2, 0)), Cell::plain(Some(voxel(1, 3)))).first(),
        Some(voxel(2, 3))
    );
    assert_eq!(result(Action::Merge(upper), plain(SLAB)).partner(), Some(upper));
    assert_eq!(result(Action::Merge(upper), plain(1)), plain(1));
}

#[test]
fn a_mirror_flips_shapes_and_attributes_keep_metadata() {
    let (mut layer, blocks) = (Layer::default(), blocks());
    let mask = shapes::cuboid(CellBox::single(IVec3::Y), false).unwrap();
    let mirror = Mirror { axes: BVec3::new(false, true, false), sum: IVec3::ZERO };
    paint(&mut layer, &mask, Action::Place(voxel(SLAB, 0)), mirror, &blocks).unwrap();
    let image = layer.get(IVec3::NEG_Y).unwrap().first().unwrap();
    assert_eq!(image.transform(), Transform::FLIP_Y);

    layer.set_metadata(IVec3::Y, Metadata::new(b"chest").ok()).unwrap();
    paint(&mut layer, &mask, Action::Smooth(PointType::SMOOTH_XYZ), mirror, &blocks).unwrap();
    assert!(layer.metadata(IVec3::Y).unwrap().is_some());
    paint(&mut layer, &mask, Action::Replace(voxel(1, 0)), mirror, &blocks).unwrap();
    assert!(layer.metadata(IVec3::Y).unwrap().is_none());
}

#[test]
fn what_is_too_large_or_too_far_is_refused() {
    let (edge, tip) = (IVec3::splat(MAX_COORDINATE), Tip { size: 3, is_round: false });
    assert!(shapes::sweep(-edge, edge, tip).is_none());
    assert!(shapes::cuboid(CellBox::new(-edge, edge), true).is_none());
    let (mut layer, mask) = (Layer::default(), shapes::sweep(edge, edge, tip).unwrap());
    let place = Action::Place(voxel(1, 0));
    assert!(paint(&mut layer, &mask, place, Mirror::default(), &blocks()).is_err());
    assert!(layer.grid().is_empty());
}
