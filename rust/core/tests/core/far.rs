//! The far view shows each place once, and looks like the near one.

use std::sync::Arc;

use voxel_arena_core::executor::Executor;
use voxel_arena_core::glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use voxel_arena_core::grid::{Chunk, ChunkSize, CoarseArea, CoarseLand, Source};
use voxel_arena_core::layer::{Editable, Placement};
use voxel_arena_core::meshing::Surface;
use voxel_arena_core::streaming::Interest;
use voxel_arena_core::terrain::{Land, Settings, Terrain, sample_coarse};
use voxel_arena_core::voxel::{Cell, CellBox};
use voxel_arena_core::world::{LayerId, WorldLayer};

use crate::support::game::{Floor, Game};
use crate::support::mesh::{Drawn, read_surface};
use crate::support::scene::{LEAVES, STONE, WATER, WOOD};
use crate::support::{plain, span};

fn land(water_enabled: bool) -> Settings {
    let [ground, water_block] = [STONE, WATER].map(i64::from);
    let (surface_block, soil_block, rock_block, snow_block, shore_block) = [ground; 5].into();
    let blocks = Settings {
        surface_block,
        soil_block,
        rock_block,
        snow_block,
        shore_block,
        water_block,
        ..Settings::default()
    };
    Settings { water_enabled, caves_enabled: false, ..blocks }
}

fn on_land(water_enabled: bool) -> Game {
    Game::on(Arc::new(Terrain::new(land(water_enabled).into()).unwrap()))
}

fn stand(game: &mut Game, at: [i32; 3], far: i32) {
    game.observers = vec![Interest::around(at.into(), 48, 0).with_far(far)];
}

/// Each surface that is drawn, near and far, with its origin.
fn surfaces(game: &Game) -> Vec<(&Surface, Vec3)> {
    let near = game
        .shown
        .iter()
        .filter(|(at, _)| !game.world.far().is_some_and(|far| far.replaces(at.parent())));
    let near = near.flat_map(|(at, mesh)| {
        mesh.surfaces.iter().map(|surface| (surface, at.anchor().as_vec3()))
    });
    near.chain(game.far.values().map(|mesh| (&mesh.surface, mesh.origin))).collect()
}

/// The triangles that a line down through a place crosses, from the top, each with its height.
fn under(surfaces: &[(&Surface, Vec3)], place: IVec2) -> Vec<(f32, Drawn)> {
    let (point, mut drawn) =
        (place.extend(0).xzy().as_vec3() + Vec3::new(0.3137, 0.0, 0.5573), Vec::new());
    for &(surface, origin) in surfaces {
        let [low, high] = surface.bounds.map(|corner| (corner + origin).xz());
        if point.xz().clamp(low, high) == point.xz() {
            read_surface(surface, origin, &mut drawn);
        }
    }
    let hits = drawn
        .into_iter()
        .filter_map(|drawn| Some((drawn.triangle.crossing(point, Vec3::Y)?.round(), drawn)));
    let mut hits = Vec::from_iter(hits);
    hits.sort_by(|a, b| b.0.total_cmp(&a.0));
    hits
}

fn top(game: &Game, place: [i32; 2]) -> Option<(i32, u32)> {
    under(&surfaces(game), place.into()).first().map(|(y, drawn)| (*y as i32, drawn.block()))
}

#[test]
fn each_place_is_drawn_once_in_every_frame_of_a_flight() {
    let (mut game, land) = (on_land(false), Land::new(&land(false).into()).unwrap());
    stand(&mut game, [0, 0, 0], 700);
    game.settle();
    for frame in 0..150 {
        // Slowly, then faster than the near view loads, and then in jumps.
        let place = IVec2::new(3, 2)
            * [frame, 3 * frame - 100, 200 - frame / 10 % 2 * 30][frame as usize / 50];
        stand(&mut game, [place.x, land.top(place), place.y], 700);
        game.frame();
        let surfaces = surfaces(&game);
        for offset in span([-2, 0, -2], [2, 0, 2])
            .cells()
            .map(|at| at.xz() * at.xz().abs().max_element() * (9 + frame % 31))
        {
            let hits = under(&surfaces, place + offset);
            // Where the near view is cut off below the ground, the far one has a floor and a roof inside it.
            let is_cut = |y: f32| y % 32.0 == 0.0;
            let tops = hits
                .iter()
                .filter(|(y, drawn)| drawn.triangle.normal().y > 0.0 && !is_cut(*y))
                .count();
            let highest =
                hits.first().unwrap_or_else(|| panic!("a hole at {offset} in frame {frame}"));
            assert!(highest.1.triangle.normal().y > 0.0 && tops <= 1, "{offset} in frame {frame}");
            assert!(
                (highest.0 - land.top(place + offset) as f32).abs() < 12.0,
                "{offset} in frame {frame}"
            );
        }
    }
    game.settle();
    assert!(game.shown.len() < 200 && game.far.len() < 250, "what is left behind goes");
}

#[test]
fn no_ray_slips_between_levels() {
    let mut game = on_land(false);
    stand(&mut game, [20, 30, -5], 400);
    game.settle();
    let mut drawn = Vec::new();
    surfaces(&game)
        .into_iter()
        .for_each(|(surface, origin)| read_surface(surface, origin, &mut drawn));
    for ray in 0..300 {
        // From all sides, at the borders of the near view and of the first two levels.
        let angle =
            |turns: f32| Vec3::new((ray as f32 * turns).cos(), 0.0, (ray as f32 * turns).sin());
        let border = (angle(0.7) * [60.0, 64.0, 330.0][ray % 3] / 32.0).round() * 32.0
            + Vec3::new(0.13, 0.0, 0.37);
        let height = top(&game, [border.x as i32, border.z as i32]).unwrap().0 as f32;
        let (target, direction) = (border.with_y(height - 0.6), angle(2.3) - Vec3::Y);
        let hits = drawn.iter().filter(|drawn| drawn.triangle.0[0].distance_squared(target) < 9e4);
        let hits = hits.filter_map(|drawn| {
            Some((drawn.triangle.crossing(target, direction)?, drawn.triangle))
        });
        let (_, first) = hits.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        assert!(first.normal().dot(direction) < 0.0, "ray {ray} sees the back of {first:?}");
    }
}

#[test]
fn the_sea_keeps_its_level() {
    let (mut game, land) = (on_land(true), Land::new(&land(true).into()).unwrap());
    stand(&mut game, [0, 0, 0], 3000);
    game.settle();
    let (surfaces, mut seas) = (surfaces(&game), [0; 2]);
    for place in span([-12, 0, -12], [12, 0, 12])
        .cells()
        .map(|at| at.xz() * 163)
        .filter(|&at| land.top(at) < -9)
    {
        let y = under(&surfaces, place)[0].0;
        assert!(y >= -4.0);
        seas[usize::from(y == -4.0)] += 1;
    }
    assert!(seas[1] > 10 && seas[1] > 4 * seas[0], "{seas:?}");
}

const PILLARS: [[i32; 2]; 5] = [[70, -3], [-333, 40], [15, 700], [1501, 16], [-2000, -2001]];

fn build_pillars(layer: &mut WorldLayer) {
    for [x, z] in PILLARS {
        layer.fill_box(span([x, -30, z], [x, 299, z]), plain(WOOD)).unwrap();
    }
}

fn pillars(game: &Game) -> [bool; 5] {
    PILLARS.map(|place| top(game, place) == Some((300, WOOD)))
}

#[test]
fn a_pillar_shows_at_every_level_after_a_restart_too_and_loads_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for is_first in [true, false] {
        let mut game = on_land(true);
        game.layer()
            .set_placement(Placement { position: IVec3::new(5, -3, 9), ..Placement::default() })
            .unwrap();
        game.world.set_database_path(Some(folder.path().join("world.db")));
        stand(&mut game, [0, 0, 0], 3000);
        game.settle();
        if is_first {
            build_pillars(game.layer());
            (0..25).for_each(|_| game.frame());
        }
        assert_eq!(pillars(&game), [true; 5]);
        assert!(!game.layer().is_cell_loaded(IVec3::new(1501, 100, 16)));
        if is_first {
            game.save().unwrap();
        } else {
            game.layer().clear();
            game.settle();
            assert_eq!(pillars(&game), [false; 5]);
        }
    }
}

#[test]
fn finite_layers_show_together_and_follow_their_changes() {
    for side in [4, 16, 64] {
        let mut game = Game::new(Executor::new(1), None);
        game.world.layers_mut().set_chunk_size(ChunkSize::new(side).unwrap()).unwrap();
        game.layer().fill_box(span([1400, -3, -20], [1600, -1, 60]), plain(STONE)).unwrap();
        game.layer().fill_box(span([1400, 0, -20], [1600, 0, 60]), plain(LEAVES)).unwrap();
        game.world.add_layer(WorldLayer::new(LayerId(2), "Towers".into()));
        let towers = |game: &mut Game, edit: &dyn Fn(&mut WorldLayer)| {
            edit(game.world.layers_mut().with_id(LayerId(2)).unwrap());
            game.settle();
        };
        stand(&mut game, [0, 0, 0], 3000);
        towers(&mut game, &build_pillars);
        assert_eq!((pillars(&game), top(&game, [1450, 0])), ([true; 5], Some((1, LEAVES))));
        assert_eq!(
            under(&surfaces(&game), IVec2::new(1450, 0)).len(),
            2,
            "its top and its underside"
        );
        towers(&mut game, &|layer| {
            layer.fill_box(span([15, -30, 700], [15, 299, 700]), Cell::AIR).unwrap()
        });
        assert_eq!(pillars(&game), [true, true, false, true, true]);
        towers(&mut game, &|layer| {
            layer.set_placement(Placement { visible: false, ..layer.placement() }).unwrap()
        });
        assert_eq!(pillars(&game), [false; 5]);
    }
}

#[test]
fn a_source_with_no_coarse_form_shows_what_has_been_loaded() {
    let mut game = Game::on(Floor::new(2000, "floor"));
    for x in [0, 600] {
        stand(&mut game, [x, 0, 0], 1000);
        game.settle();
    }
    assert!(!game.layer().is_cell_loaded(IVec3::ZERO));
    assert_eq!([0, 300].map(|x| top(&game, [x, 0]).is_some()), [true, false]);
}

/// A slope of one block with another on top, which rises from the sea.
struct Sampled;

impl Sampled {
    fn height(place: IVec2) -> i32 {
        place.x.div_euclid(5) + 3
    }

    fn cube(origin: IVec3, size: i32, step: i32) -> Option<Arc<Chunk>> {
        let (mut chunk, all) =
            (Chunk::uniform(ChunkSize::DEFAULT, Cell::AIR), CellBox::cube(IVec3::ZERO, size));
        let [low, high] = [all.min, all.max].map(|at| origin + at * step);
        if high.y < Self::height(low.xz()) {
            return Some(Arc::new(Chunk::uniform(ChunkSize::DEFAULT, plain(STONE))));
        }
        for at in (low.y <= Self::height(high.xz()).max(-7)).then_some(all)?.cells() {
            let cell = origin + at * step;
            let blocks = [STONE, LEAVES, if cell.y <= -7 { WATER } else { 0 }];
            let block = blocks[((cell.y - Self::height(cell.xz())).signum() + 1) as usize];
            chunk.set(ChunkSize::DEFAULT.index_of(at), plain(block), None);
        }
        Some(Arc::new(chunk))
    }
}

impl Source for Sampled {
    fn generate(&self, coords: IVec3) -> Option<Arc<Chunk>> {
        Self::cube(coords * 16, 16, 1)
    }

    fn has_coarse(&self) -> bool {
        true
    }

    fn generate_coarse(
        &self,
        area: CoarseArea,
        opacity: &dyn Fn(Cell) -> u8,
        _is_cancelled: &dyn Fn() -> bool,
    ) -> CoarseLand {
        sample_coarse(area, &mut Self::cube, opacity)
    }

    fn identity(&self) -> String {
        "slope".into()
    }

    fn is_parallel(&self) -> bool {
        false
    }
}

#[test]
fn samples_give_true_heights_and_top_blocks() {
    let mut game = Game::on(Arc::new(Sampled));
    stand(&mut game, [0, 0, 0], 700);
    game.settle();
    for x in [128, 400, 688] {
        assert_eq!(top(&game, [x, 32]), Some((Sampled::height(IVec2::new(x, 32)) + 1, LEAVES)));
        assert_eq!(top(&game, [-x, 32]).map(|top| top.0), Some(-6));
    }
}

#[test]
fn samples_find_a_deep_sea_bed_and_a_thin_roof() {
    let block = |y| match y {
        ..-200 => STONE,
        -200..0 => WATER,
        301..=303 => WOOD,
        _ => 0,
    };
    let mut sample = |origin: IVec3, size, step: i32| {
        let mut chunk = Chunk::uniform(ChunkSize::DEFAULT, Cell::AIR);
        for at in CellBox::cube(IVec3::ZERO, size).cells() {
            chunk.set(ChunkSize::DEFAULT.index_of(at), plain(block(origin.y + at.y * step)), None);
        }
        Some(Arc::new(chunk))
    };
    let (area, opacity) = (CoarseArea { origin: IVec2::ZERO, step: 2 }, [255, 128]);
    let land = sample_coarse(area, &mut sample, &|cell| opacity[usize::from(cell == plain(WATER))]);
    let runs = land.runs.iter().filter(|run| run.column == 0).map(|run| (run.top, run.cell));
    let expected = [(304, WOOD), (0, WATER), (-200, STONE)].map(|(y, block)| (y, plain(block)));
    assert_eq!(Vec::from_iter(runs.take(3)), expected);
}

#[test]
fn with_no_far_distance_there_is_no_far_view() {
    let mut game = on_land(true);
    stand(&mut game, [0, 0, 0], 300);
    assert_eq!(game.world.view_progress(&game.observers, true), 0.0);
    game.settle();
    stand(&mut game, [5000, 0, 0], 300);
    assert_eq!(game.world.view_progress(&game.observers, true), 0.0);
    stand(&mut game, [0, 0, 0], 0);
    assert!(game.world.view_progress(&game.observers, true) < 1.0);
    game.settle();
    assert!(game.world.far().is_none() && game.far.is_empty());
    assert_eq!(game.world.view_progress(&game.observers, true), 1.0);
}
