//! Voxel light against known values, and against a naive flood of the whole world.

mod atlas;
mod endless;
mod naive;

use naive::{GLASS, KINDS, LAMP, RED_TORCH, SLAB, STONE};
use proptest::prelude::*;
use voxel_arena_core::executor::Executor;
use voxel_arena_core::glam::{DVec3, IVec3, ivec3};
use voxel_arena_core::layer::{Compositing, Editable, Placement, stack};
use voxel_arena_core::light::Light;
use voxel_arena_core::meshing::{MeshSettings, Section};
use voxel_arena_core::voxel::{Cell, CellBox};
use voxel_arena_core::world::{LayerId, WorldLayer};

use crate::support::game::{GROUND, Game};
use crate::support::{any_box, any_chunk_size, any_point, for_all, plain, span, voxel};

const UPPER: LayerId = LayerId(2);

fn settings(lighting: bool) -> MeshSettings {
    MeshSettings { blocks: naive::blocks(), lighting, collision: false, ..Default::default() }
}

fn lit(mut game: Game) -> Game {
    game.world.remesh();
    game.world.meshes_mut().set_settings(settings(true));
    game
}

fn finite() -> Game {
    lit(Game::new(Executor::inline(), None))
}

fn fill(game: &mut Game, layer: LayerId, cells: CellBox, cell: Cell) {
    let layer = game.world.layers_mut().with_id(layer).unwrap();
    cells.cells().for_each(|at| layer.write(at, cell).unwrap());
}

fn levels(light: Light) -> [u8; 4] {
    [light.sky(), light.block().x, light.block().y, light.block().z].map(|level| level as u8)
}

fn read(game: &mut Game, at: impl Into<IVec3>) -> [u8; 4] {
    levels(game.world.light().get(at.into()).unwrap())
}

fn assert_lit_as(game: &mut Game, cells: CellBox, expected: Vec<[u8; 4]>) {
    for (at, expected) in cells.cells().zip(expected) {
        assert_eq!(read(game, at), expected, "at {at}");
    }
}

#[test]
fn a_lamp_in_the_open_lights_4089_cells() {
    for block in [LAMP, RED_TORCH] {
        let mut game = finite();
        game.write([3, -1, 16], block);
        game.settle();
        let cells = CellBox::single(ivec3(3, -1, 16)).grown(17).cells();
        assert_eq!(cells.filter(|&at| read(&mut game, at)[1] > 0).count(), 4089);
    }
}

#[test]
fn a_removed_lamp_leaves_the_light_of_another() {
    let mut game = finite();
    game.write([0, 0, 0], LAMP);
    game.write([10, 0, 0], LAMP);
    game.settle();
    game.write([0, 0, 0], 0);
    game.settle();
    assert_eq!(read(&mut game, [0, 0, 0]), [15, 5, 5, 5]);
}

/// Its inside is from 1 to 5 on each axis.
fn room(roof: u32) -> Game {
    let mut game = finite();
    fill(&mut game, GROUND, span([0; 3], [6, 5, 6]), plain(STONE));
    fill(&mut game, GROUND, span([1; 3], [5; 3]), Cell::AIR);
    fill(&mut game, GROUND, span([0, 6, 0], [6; 3]), plain(roof));
    game.settle();
    game
}

#[test]
fn a_roof_of_slabs_keeps_the_sky_out_and_one_of_glass_does_not() {
    for (roof, sky) in [(SLAB, 0), (GLASS, 15)] {
        let mut game = room(roof);
        assert!(span([1; 3], [5; 3]).cells().all(|at| read(&mut game, at)[0] == sky));
    }
}

#[test]
fn blending_leaks_through_no_slab_edge_or_corner() {
    let mut game = room(SLAB);
    for edge in [span([0, 0, 0], [0, 5, 0]), span([0, 0, 6], [6, 0, 6])] {
        fill(&mut game, GROUND, edge, Cell::AIR);
    }
    game.settle();
    for at in span([0; 3], [20; 3]).cells() {
        let point = DVec3::splat(1.002) + at.as_dvec3() * 0.2498;
        assert_eq!(game.world.light().sample(point).w, 0.0, "at {point}");
    }
    assert_eq!(game.world.light().sample(DVec3::new(3.0, 6.6, 3.0)).w.round(), 15.0);
}

#[test]
fn a_sample_is_a_cell_s_light_at_its_centre_and_changes_smoothly() {
    let mut game = finite();
    game.write([10, 0, 0], RED_TORCH);
    game.settle();
    for step in 0..=100 {
        let x = 10.5 + f64::from(step) / 10.0;
        let red = game.world.light().sample(DVec3::new(x, 0.5, 0.5)).x;
        assert!((f64::from(red) - (25.5 - x)).abs() < 0.02, "{red} at {x}");
    }
}

#[test]
fn a_plate_shades_all_below_it_however_far() {
    let mut game = finite();
    fill(&mut game, GROUND, span([-20, 8_000_000, -20], [20, 8_000_000, 20]), plain(STONE));
    game.write([0, 0, 0], GLASS);
    game.settle();
    for y in [7_999_999, 4_000_000, 0, -8_000_000] {
        assert_eq!([0, 17, 21].map(|x| read(&mut game, [x, y, 0])[0]), [0, 11, 15]);
    }
    game.write([0, 8_000_000, 0], 0);
    game.settle();
    assert_eq!([4_000_000, 0].map(|y| read(&mut game, [1, y, 0])[0]), [14, 14]);
}

#[test]
fn light_comes_and_goes_with_its_setting() {
    let mut game = room(STONE);
    for lighting in [false, true, false] {
        game.world.remesh();
        game.world.meshes_mut().set_settings(settings(lighting));
        game.settle();
        assert_eq!(game.world.meshes().light().is_some(), lighting);
        assert_eq!(read(&mut game, [3, 3, 3])[0], if lighting { 0 } else { 15 });
    }
}

#[test]
fn a_lamp_remeshes_no_more_than_any_block() {
    let [lamp, stone] = [LAMP, STONE].map(|block| {
        let mut game = finite();
        fill(&mut game, GROUND, span([-20, 0, -20], [20, 0, 20]), plain(STONE));
        game.settle();
        game.deliveries = 0;
        game.write([5, 2, 5], block);
        game.settle();
        game.deliveries
    });
    assert_eq!((lamp, stone), (1, 1));
}

#[test]
fn a_moving_layer_leaves_no_light_behind() {
    let mut game = finite();
    game.write([0, 7, 7], LAMP);
    for x in 0..100 {
        game.layer()
            .set_placement(Placement { position: IVec3::X * x, ..Default::default() })
            .unwrap();
        game.settle();
    }
    let map = game.world.meshes().light().unwrap();
    assert!(
        Section::touching(span([-32; 3], [79, 32, 32])).all(|section| map.get(section).is_none())
    );
}

/// A layer, a box and what fills it. Most are plates, which make roofs and walls.
fn any_fill() -> impl Strategy<Value = (bool, CellBox, Cell)> {
    let block = prop_oneof![3 => Just(0), 3 => Just(STONE), 8 => 1..=KINDS.len() as u32];
    let cells = (any_box(-14..8, 22), 0..5usize).prop_map(|(mut cells, axis)| {
        match axis {
            3 => cells.max.y = cells.min.y,
            4 => cells.max = cells.min,
            _ => cells.max[axis] = cells.min[axis] + cells.size()[axis] / 12,
        }
        cells
    });
    let cell = (block, 0..96u32).prop_map(|(b, code)| Cell::plain((b > 0).then(|| voxel(b, code))));
    (any::<bool>(), cells, cell)
}

#[test]
fn light_is_that_of_a_naive_flood_after_any_edits() {
    let rounds = prop::collection::vec(prop::collection::vec(any_fill(), 1..12), 3);
    let upper = (any_point(-9..9), any::<bool>());
    for_all(10, (rounds, upper, any_chunk_size()), |(rounds, (position, replaces), size)| {
        let (mut game, blocks) = (finite(), naive::blocks());
        game.world.add_layer(WorldLayer::new(UPPER, "Upper".into()));
        game.world.layers_mut().set_chunk_size(size).unwrap();
        let compositing = Compositing::ALL[usize::from(replaces)];
        for (round, fills) in rounds.into_iter().enumerate() {
            let position = position * (round as i32 / 2);
            let placement = Placement { position, compositing, visible: true };
            game.world.layers_mut().with_id(UPPER).unwrap().set_placement(placement).unwrap();
            for (is_upper, cells, cell) in fills {
                fill(&mut game, if is_upper { UPPER } else { GROUND }, cells, cell);
                game.frame();
            }
            game.settle();
            let (cells, layers) = (span([-18; 3], [20; 3]), game.world.layers().stack());
            let shown = |at| stack::composite(&layers, &blocks, at).map(|shown| shown.1).collect();
            let expected = naive::flood(cells, 40, shown);
            assert_lit_as(&mut game, cells, expected);
        }
    });
}

#[test]
fn two_halves_close_a_side_also_between_sections() {
    // These turn a slab to fill the lower and the upper half along X.
    let halves = (0..96).filter(|&code| crate::support::matrix_of(code).y_axis.x != 0.0);
    let sign = |code: &u32| crate::support::matrix_of(*code).y_axis.x > 0.0;
    let (low, high): (Vec<_>, Vec<_>) = halves.partition(sign);
    for y in [7, 15] {
        let mut game = finite();
        for (y, code) in [(y, low[0]), (y + 1, high[0])] {
            let half = Cell::plain(Some(voxel(SLAB, code)));
            fill(&mut game, GROUND, span([-16, y, -16], [16, y, 16]), half);
        }
        game.settle();
        assert_eq!([y + 1, y, y - 20].map(|y| read(&mut game, [0, y, 0])[0]), [15, 0, 0]);
    }
}
