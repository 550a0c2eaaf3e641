//! The landscape brushes, on land whose heights and blocks are known.

use std::collections::{BTreeMap, HashSet};

use voxel_arena_core::blocks::{AlphaMode, Block, BlockTable, BuiltInShape, ShapeId};
use voxel_arena_core::brush::landscape::SculptMode::{Erode, Flatten, Raise};
use voxel_arena_core::brush::landscape::{
    Path, Scatter, Sculpt, SculptMode, Stroke, StrokeOptions,
};
use voxel_arena_core::brush::shapes::{self, Tip};
use voxel_arena_core::brush::{Action, Mirror, Mix, paint};
use voxel_arena_core::glam::{BVec3, DVec3, IVec3, ivec3};
use voxel_arena_core::grid::{Grid, Pattern};
use voxel_arena_core::layer::{Editable, Layer, Placement};
use voxel_arena_core::voxel::limits::MAX_COORDINATE;
use voxel_arena_core::voxel::{CellBox, Face, InputError, Metadata, Tile};

use crate::support::{any_chunk_size, any_point, for_all, id, plain, span, voxel};

const TURF: u32 = 71;
const SOIL: u32 = 52;
const ROCK: u32 = 43;
const WOOD: u32 = 34;
const LEAF: u32 = 25;
const FERN: u32 = 16;
const WATER: u32 = 87;
const ROAD: u32 = 98;
/// Leaves that are plain cubes, as in a `.vox` model.
const SOLID_LEAF: u32 = 109;

/// Built things that do not collide.
const LADDER: u32 = 110;
const TORCH: u32 = 111;

const AREA: CellBox = CellBox { min: ivec3(-24, 0, -24), max: ivec3(24, 0, 24) };

fn blocks() -> BlockTable {
    let (mut table, cube) = (BlockTable::default(), Block::default());
    let tile = |slot| Tile::or_none("tile", slot).unwrap();
    let mut turf = Block { tile: tile(1), ..cube };
    turf.face_tiles[Face::NegY.index()] = tile(2);
    let mut water = cube;
    water.motion.fluid_reach = 7;
    let cross = ShapeId::BuiltIn(BuiltInShape::named("cross").unwrap());
    table.define(id(TURF), turf);
    table.define(id(SOIL), Block { tile: tile(2), ..cube });
    table.define(id(LEAF), Block { alpha_mode: AlphaMode::Cutout, ..cube });
    table.define(id(FERN), Block { shape: cross, ..cube });
    table.define(id(WATER), water);
    let panel = ShapeId::BuiltIn(BuiltInShape::named("panel").unwrap());
    table.define(id(LADDER), Block { shape: panel, collidable: false, ..cube });
    let mut torch = Block { shape: cross, collidable: false, ..cube };
    torch.light.emission = 14;
    table.define(id(TORCH), torch);
    table
}

fn hills(at: IVec3) -> i32 {
    12 + ((at.x + at.z / 2).rem_euclid(24) - 12).abs() / 2 + (at.z.rem_euclid(14) - 7).abs() / 2
}

fn fill(layer: &mut Layer, from: [i32; 3], to: [i32; 3], block: u32) {
    layer.fill_box(span(from, to), plain(block)).unwrap();
}

fn stratum(depth: i32) -> u32 {
    match depth {
        ..0 => 0,
        0 => TURF,
        1..4 => SOIL,
        _ => ROCK,
    }
}

/// From a height of -10 up.
fn land_in(mut layer: Layer, height: impl Fn(IVec3) -> i32) -> Layer {
    for at in AREA.cells() {
        let top = height(at);
        (-10..=top).for_each(|y| layer.write(at.with_y(y), plain(stratum(top - y))).unwrap());
    }
    layer
}

fn land(height: impl Fn(IVec3) -> i32) -> Layer {
    land_in(Layer::default(), height)
}

fn block(layer: &Layer, at: IVec3) -> u32 {
    layer.get(at).unwrap().block().map_or(0, |id| id.get())
}

fn cells_of(layer: &Layer, blocks: &[u32]) -> HashSet<IVec3> {
    let cells = layer.grid().voxels().map(|voxel| voxel.0 + layer.placement().position);
    cells.filter(|&at| blocks.contains(&block(layer, at))).collect()
}

fn turf_height(layer: &Layer, at: IVec3) -> i32 {
    (-30..60).rev().find(|&y| block(layer, at.with_y(y)) == TURF).expect("a column has turf")
}

fn options() -> StrokeOptions {
    let (mirror, slopes) = (Mirror::default(), 0.0..=90.0);
    StrokeOptions { floor: -1, mirror, keeps_to_block: false, slopes, is_preview: false }
}

fn dab(to: IVec3, size: u16) -> Path {
    Path { from: to, to, size }
}

fn brush(mode: SculptMode, softness: f32) -> Sculpt {
    Sculpt { mode, softness, surface: id(TURF), soil: None }
}

fn only(layer: &mut Layer) -> (&mut [Layer], usize) {
    (std::slice::from_mut(layer), 0)
}

fn sculpt(layer: &mut Layer, path: Path, mode: SculptMode, softness: f32) {
    Stroke::new(options()).sculpt(only(layer), path, brush(mode, softness), &blocks()).unwrap();
}

fn plant_tree(layer: &mut Layer, [x, y, z]: [i32; 3], leaf: u32) {
    fill(layer, [x - 2, y + 3, z - 2], [x + 2, y + 5, z + 2], leaf);
    fill(layer, [x, y, z], [x, y + 4, z], WOOD);
}

fn pattern(build: impl Fn(&mut Layer)) -> Pattern {
    let mut layer = Layer::default();
    build(&mut layer);
    layer.copy(layer.bounds().unwrap().grown(1)).unwrap()
}

fn scatter(layer: &mut Layer, scatter: &Scatter, options: StrokeOptions, removes: bool) {
    let path = dab(ivec3(0, turf_height(layer, IVec3::ZERO), 0), 41);
    let layers = (std::slice::from_mut(layer), 0);
    Stroke::new(options).scatter(layers, path, scatter, removes, &blocks()).unwrap();
}

#[test]
fn sculpting_moves_each_column_with_its_turf_and_soil() {
    let cases =
        (any_chunk_size(), any_point(-40..40), any_point(-8..8), 3..24_u16, -9..20_i16, 0..2);
    for_all(12, cases, |(size, position, at, diameter, amount, mode)| {
        let mut layer = Layer::new(Grid::new(size));
        layer.set_placement(Placement { position, ..Placement::default() }).unwrap();
        let mut layer = land_in(layer, hills);
        let (diameter, level) = (diameter | 1, 14 + i32::from(amount));
        let brush = [Raise(amount), Flatten(level)][mode as usize];
        sculpt(&mut layer, dab(at.with_y(hills(at)), diameter), brush, 0.0);
        for column in AREA.cells() {
            let is_inside = 4 * column.distance_squared(at.with_y(0)) <= i32::from(diameter).pow(2);
            let moved = [hills(column) + i32::from(amount), level][mode as usize];
            let top = if is_inside { moved } else { hills(column) };
            for y in -10..50 {
                assert_eq!(block(&layer, column.with_y(y)), stratum(top - y), "{column} {y}");
            }
        }
    });
}

#[test]
fn a_stroke_gives_the_same_land_at_any_speed() {
    for mode in [Raise(6), Raise(-5), Flatten(20), Erode(3)] {
        let (mut fast, mut slow) = (land(hills), land(hills));
        let at = |x| ivec3(x, hills(ivec3(x, 0, 0)), 0);
        sculpt(&mut fast, Path { from: at(-8), to: at(8), size: 13 }, mode, 0.8);
        let mut stroke = Stroke::new(options());
        for x in (-8..8).chain((-8..8).rev()) {
            let path = Path { from: at(x), to: at(x + 1), size: 13 };
            stroke.sculpt(only(&mut slow), path, brush(mode, 0.8), &blocks()).unwrap();
        }
        assert!(fast.grid() != land(hills).grid() && fast.grid() == slow.grid(), "{mode:?}");
    }
}

#[test]
fn erosion_wears_down_a_spike_and_a_cliff_and_leaves_a_plain() {
    let height = |at: IVec3| if at.x > 0 || at == ivec3(-8, 0, 0) { 20 } else { 10 };
    let mut layer = land(height);
    sculpt(&mut layer, dab(ivec3(-2, 10, 0), 31), Erode(3), 0.0);
    let row: Vec<_> = (-12..12).map(|x| turf_height(&layer, ivec3(x, 0, 0))).collect();
    assert!(row.windows(2).all(|pair| (0..=2).contains(&(pair[1] - pair[0]))), "{row:?}");
    assert_eq!((row[0], row[4], row[23]), (10, 10, 20));
}

#[test]
fn trees_and_plants_move_whole_with_the_ground() {
    for (leaf, amount) in [(LEAF, 7), (LEAF, -6), (SOLID_LEAF, 7), (SOLID_LEAF, -6)] {
        let (roots, fern) = ([ivec3(4, 0, 1), ivec3(-6, 0, -3), ivec3(0, 0, 9)], ivec3(1, 0, -4));
        let dress = |layer: &mut Layer| {
            for root in roots {
                plant_tree(layer, root.with_y(turf_height(layer, root) + 1).to_array(), leaf);
            }
            let at = fern.with_y(turf_height(layer, fern) + 1);
            layer.write(at, plain(FERN)).unwrap();
            layer.set_metadata(at, Some(Metadata::new(&[7]).unwrap())).unwrap();
        };
        let (mut dressed, mut bare) = (land(|_| 10), land(|_| 10));
        dress(&mut dressed);
        for layer in [&mut dressed, &mut bare] {
            sculpt(layer, dab(ivec3(0, 10, 0), 33), Raise(amount), 1.0);
        }
        dress(&mut bare);
        assert!(dressed.grid() == bare.grid(), "{leaf} {amount}");
    }
}

#[test]
fn a_building_stays_with_the_ground_under_it() {
    let mut layer = land(|_| 10);
    fill(&mut layer, [3, 10, -3], [9, 15, 3], WOOD);
    fill(&mut layer, [4, 11, -2], [8, 14, 2], 0);
    let site = span([3, -10, -3], [9, 30, 3]);
    let before = layer.copy(site).unwrap();
    for amount in [2, -9] {
        let start = ivec3(0, turf_height(&layer, IVec3::ZERO), 0);
        sculpt(&mut layer, dab(start, 31), Raise(amount), 0.5);
        assert_eq!(turf_height(&layer, IVec3::ZERO), start.y + i32::from(amount));
        assert!(layer.copy(site).unwrap() == before, "{amount}");
    }
}

#[test]
fn water_fills_what_is_dug_beside_it_and_gives_way_to_land() {
    let mut layer = land(|at| if at.x < 0 { 4 } else { 10 });
    fill(&mut layer, [-24, 5, -24], [-1, 9, 24], WATER);
    layer.write(ivec3(6, 11, 0), plain(FERN)).unwrap();
    let mut stroke = Stroke::new(options());
    for x in (-3..12).rev() {
        let path = dab(ivec3(x, if x < 0 { 4 } else { 10 }, 0), 3);
        stroke.sculpt(only(&mut layer), path, brush(Raise(-4), 0.0), &blocks()).unwrap();
    }
    let column = |layer: &Layer, x| Vec::from_iter((6..12).map(|y| block(layer, ivec3(x, y, 0))));
    for x in [0, 6, 12] {
        assert_eq!(column(&layer, x), [TURF, WATER, WATER, WATER, 0, 0]);
    }
    assert_eq!(block(&layer, ivec3(-2, 1, 0)), WATER);
    sculpt(&mut layer, dab(ivec3(-12, 4, 0), 3), Raise(6), 0.0);
    assert_eq!(column(&layer, -12), [ROCK, SOIL, SOIL, SOIL, TURF, 0]);
}

#[test]
fn a_building_in_another_layer_keeps_the_ground_under_it() {
    for (amount, visible, target) in [(6, true, 0), (-6, true, 1), (6, false, 0)] {
        let mut house = Layer::default();
        house
            .set_placement(Placement { position: ivec3(3, 5, 1), visible, ..Placement::default() })
            .unwrap();
        // It has no floor, and the ground's own block.
        fill(&mut house, [3, 11, -3], [9, 15, 3], ROCK);
        fill(&mut house, [4, 11, -2], [8, 14, 2], 0);
        plant_tree(&mut house, [-6, 11, 0], LEAF);
        fill(&mut house, [-3, 60, 4], [3, 60, 9], ROCK);
        let (before, mut layers) = (house.grid().clone(), [land(|_| 10), house]);
        layers.swap(0, target);
        let (path, brush) = (dab(ivec3(0, 10, 0), 31), brush(Raise(amount), 0.0));
        Stroke::new(options()).sculpt((&mut layers, target), path, brush, &blocks()).unwrap();
        for at in span([-10, 0, -10], [10, 0, 10]).cells() {
            let is_under = span([3, 0, -3], [9, 0, 3]).contains(at) || at == ivec3(-6, 0, 0);
            let rise = if is_under && visible { 0 } else { amount.into() };
            assert_eq!(turf_height(&layers[target], at), 10 + rise, "{at} {amount}");
        }
        assert!(*layers[1 - target].grid() == before);
    }
}

#[test]
fn built_things_that_do_not_collide_are_no_plants() {
    let dressed = || {
        let mut layer = land(|_| 10);
        fill(&mut layer, [2, 11, 0], [2, 13, 0], LADDER);
        fill(&mut layer, [-2, 11, 0], [-2, 11, 0], TORCH);
        fill(&mut layer, [0, 11, 0], [0, 11, 0], FERN);
        layer
    };
    let built = |layer: &Layer| cells_of(layer, &[LADDER, TORCH]);
    let (start, road) = (ivec3(0, 10, 0), voxel(ROAD, 0));
    for (action, y) in [(Action::Replace(road), 10), (Action::Place(road), 11), (Action::Erase, 10)]
    {
        let (mut layer, mut stroke) = (dressed(), Stroke::new(options()));
        let flat = shapes::cuboid(span([-5, y, -1], [5, y, 1]), false).unwrap();
        stroke.drape(only(&mut layer), &flat, (10, start), &action.into(), &blocks()).unwrap();
        assert_eq!(built(&layer), built(&dressed()), "{action:?}");
        assert!(cells_of(&layer, &[FERN]).is_empty());
    }

    let mut layer = dressed();
    fill(&mut layer, [5, 8, -3], [9, 10, 3], WATER);
    sculpt(&mut layer, dab(start, 11), Raise(-2), 0.0);
    assert_eq!(block(&layer, ivec3(0, 9, 0)), WATER);
    assert_eq!(built(&layer), built(&dressed()).iter().map(|at| at - 2 * IVec3::Y).collect());

    let mut layer = dressed();
    let mats = [(pattern(|layer| fill(layer, [0; 3], [1, 0, 0], WOOD)), 1)];
    scatter(&mut layer, &Scatter::new(&mats, 2.0).unwrap(), options(), false);
    assert_eq!(built(&layer), built(&dressed()));
}

#[test]
fn a_channel_fills_an_older_pit_as_high_as_it_holds() {
    let (lake, pit) = (span([-20, 0, -5], [-10, 0, 5]), span([0, 0, -9], [20, 0, 9]));
    // With a notch in its rim, the pit would overflow above that.
    for notch in [10, 8] {
        let mut layer = land(|at| match at {
            _ if lake.contains(at) || pit.contains(at) => 4,
            _ if at.x > 20 && at.z == 0 => notch,
            _ => 10,
        });
        fill(&mut layer, [-20, 5, -5], [-10, 9, 5], WATER);
        layer.write(ivec3(9, 5, 0), plain(FERN)).unwrap();
        let mut stroke = Stroke::new(options());
        for x in -9..-1 {
            let path = dab(ivec3(x, 10, 0), 3);
            stroke.sculpt(only(&mut layer), path, brush(Raise(-4), 0.0), &blocks()).unwrap();
        }
        let mut water = cells_of(&layer, &[WATER]);
        water.retain(|at| at.x >= 0);
        assert_eq!(water, span([0, 5, -9], [20, notch.min(9), 9]).cells().collect());
    }
}

#[test]
fn a_cave_is_sculpted_only_from_inside() {
    let cliff = || {
        let mut layer = land(|at| if at.x > 0 { 24 } else { 10 });
        fill(&mut layer, [1, 11, -3], [20, 14, 3], 0);
        layer
    };
    let (mut outside, mut inside) = (cliff(), cliff());
    sculpt(&mut outside, dab(ivec3(-1, 10, 0), 17), Raise(2), 0.0);
    assert_eq!(turf_height(&outside, ivec3(5, 0, 0)), 26);
    let cave = span([1, 10, -3], [20, 15, 3]);
    assert!(outside.copy(cave).unwrap() == cliff().copy(cave).unwrap());
    sculpt(&mut inside, dab(ivec3(10, 10, 0), 11), Raise(9), 0.0);
    assert_eq!(cells_of(&inside, &[TURF]), cells_of(&cliff(), &[TURF]));
    assert!((5..21).all(|y| block(&inside, ivec3(10, y, 0)) == ROCK));
}

#[test]
fn new_ground_gets_the_soil_that_its_turf_shows() {
    let (mut empty, mut lawn) = (Layer::default(), Layer::default());
    fill(&mut lawn, [-9, -1, -9], [9, -1, 9], TURF);
    for layer in [&mut empty, &mut lawn] {
        sculpt(layer, dab(ivec3(0, -1, 0), 15), Raise(5), 1.0);
        let column = Vec::from_iter((0..6).map(|y| block(layer, ivec3(0, y, 0))));
        assert_eq!(column, [SOIL, SOIL, SOIL, SOIL, TURF, 0]);
        assert!(cells_of(layer, &[TURF]).iter().all(|&at| block(layer, at + IVec3::Y) == 0));
    }
    assert_eq!(empty.bounds().unwrap().min.y, 0);
    let sculpt = Sculpt { soil: Some(id(ROCK)), ..brush(Raise(2), 0.0) };
    Stroke::new(options())
        .sculpt(only(&mut empty), dab(ivec3(40, -1, 0), 1), sculpt, &blocks())
        .unwrap();
    assert_eq!([0, 1].map(|y| block(&empty, ivec3(40, y, 0))), [ROCK, TURF]);
}

#[test]
fn a_pit_in_a_thin_lawn_has_walls() {
    let mut layer = Layer::default();
    fill(&mut layer, [-9, 0, -9], [9, 0, 9], TURF);
    sculpt(&mut layer, dab(IVec3::ZERO, 7), Raise(-4), 0.0);
    assert_eq!(turf_height(&layer, IVec3::ZERO), -4);
    let pond = shapes::enclosure(&[&layer], ivec3(0, -2, 0), Face::PosY, 1000);
    assert_eq!(pond.map(|cells| cells.len()), Some(37));
}

#[test]
fn mirrors_that_overlap_do_nothing_twice() {
    let mut layer = land(|_| 10);
    let mirror = Mirror { axes: BVec3::TRUE, sum: IVec3::ZERO };
    let (path, options) = (dab(ivec3(3, 10, 2), 12), StrokeOptions { mirror, ..options() });
    Stroke::new(options.clone())
        .sculpt(only(&mut layer), path, brush(Raise(5), 1.0), &blocks())
        .unwrap();
    let ferns = [(pattern(|layer| fill(layer, [0; 3], [0; 3], FERN)), 1)];
    let (ferns, layers) = (Scatter::new(&ferns, 0.3).unwrap(), std::slice::from_mut(&mut layer));
    let path = dab(ivec3(12, 10, 12), 15);
    Stroke::new(options).scatter((layers, 0), path, &ferns, false, &blocks()).unwrap();
    let cells = cells_of(&layer, &[TURF, FERN]);
    assert!(
        cells
            .iter()
            .all(|at| cells.contains(&at.with_x(-at.x)) && cells.contains(&at.with_z(-at.z)))
    );
    assert_eq!(cells_of(&layer, &[TURF]).iter().map(|at| at.y).max(), Some(15));
    assert!(cells_of(&layer, &[FERN]).len() > 100);
}

#[test]
fn a_draped_stroke_lies_on_the_ground_of_any_layer() {
    let start = ivec3(-20, hills(ivec3(-20, 0, 0)), 0);
    let road = |up| {
        AREA.cells()
            .filter(|at| at.x.abs() <= 20 && at.z.abs() <= 1)
            .map(move |at| at.with_y(hills(at) + up))
    };
    for (action, up, target) in
        [(Action::Replace(voxel(ROAD, 0)), 0, 0), (Action::Place(voxel(ROAD, 0)), 1, 1)]
    {
        let mut layers = [land(hills), Layer::default()];
        plant_tree(&mut layers[0], [0, hills(ivec3(0, 0, 2)) + 1, 2], SOLID_LEAF);
        let (tree, mut stroke) =
            (cells_of(&layers[0], &[WOOD, SOLID_LEAF]), Stroke::new(options()));
        layers[target].write(ivec3(9, hills(ivec3(9, 0, 0)) + 1, 0), plain(FERN)).unwrap();
        let flat =
            shapes::cuboid(span([-20, start.y + up, -1], [20, start.y + up, 1]), false).unwrap();
        for _ in 0..2 {
            stroke
                .drape((&mut layers, target), &flat, (start.y, start), &action.into(), &blocks())
                .unwrap();
        }
        assert_eq!(cells_of(&layers[target], &[ROAD, FERN]), road(up).collect());
        assert_eq!(cells_of(&layers[0], &[WOOD, SOLID_LEAF]), tree);
    }
}

#[test]
fn a_drag_aims_at_the_ground_as_it_was() {
    for amount in [8, -8] {
        let (mut layer, mut stroke) = (land(|_| 10), Stroke::new(options()));
        stroke
            .sculpt(
                only(&mut layer),
                dab(ivec3(0, 10, 0), 25),
                brush(Raise(amount), 0.0),
                &blocks(),
            )
            .unwrap();
        let ray = [DVec3::new(0.5, 41.0, 30.5), DVec3::new(0.0, -1.0, -1.0).normalize()];
        let distance = f64::from(30 - amount) * 2_f64.sqrt();
        assert_eq!(stroke.aim(&[&layer], ray, distance, &blocks()), Some(ivec3(0, 10, 0)));
    }
}

#[test]
fn a_mix_keeps_to_its_weights() {
    let mut layer = Layer::default();
    let weights = [(TURF, 6), (SOIL, 3), (WOOD, 0), (ROCK, 1)];
    let mix = Mix::new(weights.map(|(block, weight)| (Action::Place(voxel(block, 0)), weight)));
    let ball = shapes::sweep(IVec3::ZERO, IVec3::ZERO, Tip { size: 33, is_round: true }).unwrap();
    paint(&mut layer, &ball, mix.unwrap(), Mirror::default(), &blocks()).unwrap();
    assert_eq!(layer.grid().voxel_count(), ball.len());
    for (block, weight) in weights {
        let share = cells_of(&layer, &[block]).len() as f64 / ball.len() as f64;
        assert!((share - f64::from(weight) / 10.0).abs() < 0.015, "{block}: {share}");
    }
}

#[test]
fn plants_are_scattered_at_their_density_and_in_no_rows() {
    let ferns =
        Scatter::new(&[(pattern(|layer| fill(layer, [0; 3], [0; 3], FERN)), 1)], 0.25).unwrap();
    let mut layer = land(hills);
    scatter(&mut layer, &ferns, options(), false);
    let placed = cells_of(&layer, &[FERN]);
    assert!(placed.iter().all(|&at| at.y == hills(at) + 1));
    let columns: HashSet<_> = placed.iter().map(|at| at.with_y(0)).collect();
    // The brush covers 1,313 columns.
    assert!((280..380).contains(&columns.len()), "{}", columns.len());
    // In rows, some offset would lead from most plants to another.
    for offset in span([-8, 0, 0], [8, 0, 8]).cells().filter(|&offset| offset != IVec3::ZERO) {
        let pairs = columns.iter().filter(|&at| columns.contains(&(at + offset))).count();
        assert!(pairs * 100 < columns.len() * 36, "{offset}: {pairs}");
    }
    scatter(&mut layer, &ferns, options(), false);
    assert_eq!(cells_of(&layer, &[FERN]), placed, "a second stroke adds none");
    scatter(&mut layer, &ferns, options(), true);
    assert!(layer.grid() == land(hills).grid());
}

#[test]
fn trees_keep_off_roads_cliffs_water_and_each_other() {
    let height = |at: IVec3| 10 + 3 * (at.z - 8).clamp(0, 6);
    let dressed = || {
        let mut layer = land(height);
        fill(&mut layer, [3, 10, -24], [8, 10, 8], ROAD);
        fill(&mut layer, [-24, 11, -24], [-10, 11, 8], WATER);
        layer
    };
    let trees =
        Scatter::new(&[(pattern(|layer| plant_tree(layer, [0; 3], LEAF)), 1)], 1.0).unwrap();
    let masks = StrokeOptions { keeps_to_block: true, slopes: 0.0..=30.0, ..options() };
    let mut layer = dressed();
    let mut preview = Stroke::new(StrokeOptions { is_preview: true, ..masks.clone() });
    let layers = (std::slice::from_mut(&mut layer), 0);
    preview.scatter(layers, dab(ivec3(0, 10, 0), 41), &trees, false, &blocks()).unwrap();
    assert!(layer.grid() == dressed().grid());
    scatter(&mut layer, &trees, masks.clone(), false);
    let mut trunks = BTreeMap::new();
    cells_of(&layer, &[WOOD]).iter().for_each(|at| *trunks.entry([at.x, at.z]).or_insert(0) += 1);
    let roots: HashSet<_> =
        trunks.keys().map(|&[x, z]| ivec3(x, height(ivec3(x, 0, z)), z)).collect();
    assert!(roots.len() > 10 && trunks.values().all(|&cells| cells == 5), "{trunks:?}");
    for &root in &roots {
        assert_eq!([0, 1].map(|up| block(&dressed(), root + IVec3::Y * up)), [TURF, 0]);
        assert!(!(7..16).contains(&root.z), "{root}");
        assert!(roots.iter().all(|&other| other == root || (other - root).abs().max_element() > 2));
    }
    assert_eq!(
        roots,
        preview.marks().iter().filter(|mark| mark.1 == 1.0).map(|mark| mark.0).collect()
    );
    scatter(&mut layer, &trees, masks, true);
    assert!(layer.grid() == dressed().grid());
}

#[test]
fn a_dab_that_is_too_long_or_too_far_out_changes_nothing() {
    let mut layer = Layer::default();
    let mut raise = |path| {
        Stroke::new(options()).sculpt(only(&mut layer), path, brush(Raise(3), 0.0), &blocks())
    };
    let long = Path { from: ivec3(4000, 0, 4000), to: IVec3::ZERO, size: 9 };
    assert_eq!(raise(long), Err(InputError::EditTooLarge));
    assert!(raise(dab(ivec3(MAX_COORDINATE, -1, 0), 9)).is_err());
    assert!(raise(dab(IVec3::MAX, 9)).is_err());
    assert!(layer.grid().is_empty());
    sculpt(&mut layer, dab(ivec3(MAX_COORDINATE - 1, -1, 0), 3), Raise(3), 0.0);
    assert_eq!(layer.grid().voxel_count(), 27);
}
