//! The built-in terrain, against a version that decides each cell alone.

mod biomes;
mod ores;
mod own_shape;
mod rivers;
mod source_chunk;
mod structures;
mod whole_world;

use std::collections::HashSet;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rayon::prelude::*;
use voxel_arena_core::glam::{IVec2, IVec3, Vec3Swizzles, ivec2, ivec3};
use voxel_arena_core::grid::{ChunkSize, Grid, Pattern, Source};
use voxel_arena_core::terrain::{
    Cover, Definition, IdsError, Land, Scatter, ScatterSettings, Settings, Stratum, Terrain,
    chunk_from_ids,
};
use voxel_arena_core::voxel::limits::MAX_COORDINATE;
use voxel_arena_core::voxel::{
    BlockId, Cell, CellBox, Face, InputError, Metadata, PackedVoxel, Transform,
};

const SIZE: ChunkSize = ChunkSize::DEFAULT;
const TRUNK: i64 = 9;
const STRATA: [Stratum; 2] =
    [Stratum { block: 7, thickness: 2 }, Stratum { block: 11, thickness: 19 }];

fn block(id: i64) -> Cell {
    Cell::of_block(BlockId::or_air("id", id).unwrap())
}

/// A lopsided tree with an even side, a turned voxel and metadata.
fn tree() -> Pattern {
    let mut grid = Grid::new(SIZE);
    for at in CellBox::new(ivec3(0, 4, 0), ivec3(5, 6, 3)).cells() {
        grid.set(at, block(15), None);
    }
    for y in 0..5 {
        grid.set(ivec3(3, y, 2), block(TRUNK), None);
    }
    let stair = PackedVoxel::new(BlockId::new("id", 24).unwrap(), Transform::from_bits(1));
    grid.set(ivec3(4, 1, 4), Cell::plain(Some(stair)), Metadata::new(b"nest").ok());
    Pattern::new(ivec3(6, 7, 5), grid).unwrap()
}

fn scatters() -> [Scatter; 3] {
    let trees = ScatterSettings { spacing: 6, patch_width: 40, sink: 1, ..Default::default() };
    let on_shore = ScatterSettings { ground_block: 6, random_turn: false, ..Default::default() };
    let [trees, on_shore] = [trees, on_shore].map(|settings| Scatter { pattern: tree(), settings });
    [trees, Scatter::default(), on_shore]
}

fn terrain_of(
    settings: Settings,
    strata: &[Stratum],
    scatters: &[Scatter],
) -> Result<Terrain, InputError> {
    Terrain::new(Definition { strata: strata.into(), scatters: scatters.into(), ..settings.into() })
}

fn terrain(settings: Settings) -> Terrain {
    terrain_of(settings, &STRATA, &scatters()).unwrap()
}

fn generate(terrain: &Terrain, chunks: impl Iterator<Item = IVec3>) -> Grid {
    let mut grid = Grid::new(SIZE);
    chunks.for_each(|coords| grid.put(coords, terrain.generate(coords)));
    grid
}

/// A square of columns, from under the default caves to over the default mountains.
fn chunks_around(column: IVec2, radius: i32) -> CellBox {
    CellBox::new((column - radius).extend(-6).xzy(), (column + radius).extend(9).xzy())
}

/// The places from `-radius` to `radius`, `step` apart.
fn places(radius: i32, step: usize) -> impl Iterator<Item = IVec2> {
    let line = move || (-radius..=radius).step_by(step);
    line().flat_map(move |z| line().map(move |x| ivec2(x, z)))
}

/// All chunks that touch a box.
fn generate_box(terrain: &Terrain, cells: CellBox) -> Grid {
    generate(terrain, SIZE.split(cells).map(|(coords, _)| coords))
}

/// The cells that are joined to `start` by faces, of those that `belong`.
fn flood(start: IVec3, belongs: impl Fn(IVec3) -> bool) -> HashSet<IVec3> {
    let (mut found, mut open) = (HashSet::from([start]), vec![start]);
    while let Some(at) = open.pop() {
        let beside = Face::ALL.map(|face| at + face.normal());
        open.extend(beside.into_iter().filter(|&next| belongs(next) && found.insert(next)));
    }
    found
}

fn assert_water_is_held(grid: &Grid, cells: CellBox) {
    for at in cells.grown(-1).cells().filter(|&at| grid.get(at) == block(16)) {
        for step in [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z, IVec3::NEG_Y] {
            assert!(!grid.get(at + step).is_air(), "water at {at} meets air");
        }
    }
}

fn naive_chunk(settings: Settings, terrain: &Terrain, coords: IVec3) -> Grid {
    let (land, cells) = (Land::new(&settings.into()).unwrap(), SIZE.cells_of(coords));
    let mut grid = Grid::new(SIZE);
    for at in cells.cells() {
        let ground = land.ground(at.xz());
        let (top, soil) = match ground.cover {
            Cover::Surface => (settings.surface_block, settings.soil_block),
            Cover::Snow => (settings.snow_block, settings.soil_block),
            Cover::Shore => (settings.shore_block, settings.shore_block),
            Cover::Cliff => (settings.rock_block, settings.rock_block),
        };
        let depth = i64::from(ground.height - at.y);
        let id = match depth - settings.soil_depth {
            _ if land.is_cave(at, ground) => 0,
            _ if depth < 0 => {
                let is_wet = settings.water_enabled && i64::from(at.y) <= settings.water_level;
                if is_wet { settings.water_block } else { 0 }
            }
            _ if depth == 0 => top,
            ..=0 => soil,
            1..=2 => STRATA[0].block,
            3..=21 => STRATA[1].block,
            _ => settings.rock_block,
        };
        grid.set(at, block(id), None);
    }
    for site in terrain.sites(cells.min.xz() - 40, cells.max.xz() + 40) {
        if site.cells.intersection(cells).is_some() {
            let turned = tree().turned(Transform::from_bits(site.turns.into()));
            for (offset, cell, metadata) in turned.grid().voxels() {
                let at = site.cells.min + offset;
                if cells.contains(at) && grid.get(at).is_air() {
                    grid.set(at, cell, metadata.cloned());
                }
            }
        }
    }
    grid
}

prop_compose! {
    fn any_settings()(
        seed in any::<i64>(),
        (base_height, hill_height, hill_width) in (-20..20i64, 0..40i64, 8..200i64),
        (mountain_height, mountain_coverage) in (0..60i64, 0.0..=1.0),
        (soil_depth, cliff_height, snow_level) in (0..20i64, 0..4i64, 0..40i64),
        (water_enabled, water_level) in (any::<bool>(), -40..30i64),
        (caves_enabled, cave_depth) in (prop::bool::weighted(0.8), 1..70i64),
        (cave_width, cave_spacing) in (2..20i64, 16..60i64),
        (cave_chambers, rivers_enabled) in (prop_oneof![Just(0.0), 0.0..=1.0], any::<bool>()),
    ) -> Settings {
        Settings {
            seed, base_height, hill_height, hill_width, mountain_height, mountain_coverage,
            soil_depth, cliff_height, snow_level, water_enabled, water_level, caves_enabled,
            cave_depth, cave_width, cave_spacing, cave_chambers, rivers_enabled, ..Settings::default()
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn chunks_equal_cells_decided_one_by_one(
        settings in any_settings(),
        x in prop_oneof![-3..3, Just(MAX_COORDINATE >> 4)],
        z in prop_oneof![-3..3, Just(-MAX_COORDINATE >> 4)],
    ) {
        let terrain = terrain(settings);
        for coords in (-9..9).map(|y| ivec3(x, y, z)) {
            let fast = generate(&terrain, [coords].into_iter());
            prop_assert!(fast == naive_chunk(settings, &terrain, coords), "at {coords}");
        }
    }

    #[test]
    fn the_top_is_the_highest_ground_and_water_is_held(settings in any_settings()) {
        let bare = terrain_of(settings, &[], &[]).unwrap();
        let grid = generate(&bare, CellBox::new(ivec3(-1, -10, -1), ivec3(0, 9, 0)).cells());
        let (land, water) = (Land::new(&settings.into()).unwrap(), block(settings.water_block));
        for place in CellBox::new(ivec3(-15, 0, -15), ivec3(14, 0, 14)).cells() {
            let mut column = (-160..160).rev().map(|y| place.with_y(y));
            for at in column.clone().filter(|&at| grid.get(at) == water) {
                for step in [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z, IVec3::NEG_Y] {
                    prop_assert!(!grid.get(at + step).is_air(), "water at {at} meets air");
                }
            }
            let top = column.find(|&at| ![Cell::AIR, water].contains(&grid.get(at)));
            prop_assert_eq!(top.map(|at| at.y), Some(land.top(place.xz())));
        }
    }
}

#[test]
fn order_threads_and_the_cache_change_nothing() {
    // Columns that are 64 apart share an entry of the cache.
    let areas = [ivec2(0, 0), ivec2(64, -128)].map(|column| chunks_around(column, 1));
    let mut chunks: Vec<_> = areas.into_iter().flat_map(CellBox::cells).collect();
    let in_order = generate(&terrain(Settings::default()), chunks.iter().copied());
    chunks.sort_by_key(|coords| crc32fast::hash(coords.to_string().as_bytes()));
    let shared = terrain(Settings::default());
    let is_same = |&coords: &IVec3| shared.generate(coords).as_ref() == in_order.chunk(coords);
    assert!(chunks.par_iter().all(is_same));
}

#[test]
fn trees_stand_on_their_ground_and_cross_borders() {
    let settings =
        ScatterSettings { spacing: 30, chance: 1.0, min_height: -1, ..Default::default() };
    let terrain = terrain_of(Settings::default(), &[], &[Scatter { pattern: tree(), settings }]);
    let terrain = terrain.unwrap();
    let grid = generate(&terrain, chunks_around(IVec2::ZERO, 5).cells());
    let sites = terrain.sites(IVec2::splat(-70), IVec2::splat(80));
    for site in &sites {
        let floor = CellBox::new(site.cells.min, site.cells.max.with_y(site.cells.min.y));
        let root = floor.cells().find(|&at| grid.get(at).block() == block(TRUNK).block());
        let root = root.unwrap_or_else(|| panic!("no trunk in {site:?}"));
        assert_eq!(grid.get(root - IVec3::Y), block(1));
        assert!(root.y > -1);
        let crown = site.cells.cells().filter(|&at| grid.get(at).block() == block(15).block());
        assert_eq!(crown.count(), 6 * 3 * 4 - 1);
    }
    assert!(sites.iter().any(|site| SIZE.split(site.cells).count() >= 4));
    assert_eq!(sites.iter().map(|site| site.turns).collect::<HashSet<_>>().len(), 4);
}

#[test]
fn plain_chunks_are_shared() {
    let flooded = terrain(Settings { water_level: 400, ..Settings::default() });
    for [a, b] in [[-8, -500_000], [12, 20]] {
        let [a, b] = [ivec3(0, a, 0), ivec3(77, b, -9)].map(|at| flooded.generate(at).unwrap());
        assert!(Arc::ptr_eq(&a, &b));
    }
    assert_eq!(flooded.generate(ivec3(0, 26, 0)), None);
}

#[test]
fn the_far_edge_is_as_smooth_as_the_middle() {
    let land = Land::new(&Settings { mountain_height: 0, ..Settings::default() }.into()).unwrap();
    let steps = |start: IVec2| -> i32 {
        let heights: Vec<_> =
            (0..20_000).map(|x| land.ground(start - IVec2::X * x).height).collect();
        heights.windows(2).map(|pair| (pair[0] - pair[1]).abs()).sum()
    };
    let (middle, edge) = (steps(IVec2::ZERO), steps(IVec2::splat(MAX_COORDINATE)));
    assert!((middle * 3 / 4..middle * 5 / 4).contains(&edge), "{middle} and {edge}");
}

#[test]
fn the_extremes_of_the_ranges_generate() {
    for (level, height, width) in [(-16_384, 4096, 8), (16_384, 0, 16_384)] {
        let settings = Settings {
            seed: i64::MIN,
            base_height: level,
            hill_height: height,
            hill_width: width,
            mountain_height: height,
            mountain_width: width,
            mountain_coverage: 1.0,
            soil_depth: height,
            cave_depth: 4096,
            cave_width: 64,
            cave_spacing: 16,
            ..Settings::default()
        };
        let (terrain, corner) = (terrain(settings), IVec3::splat(MAX_COORDINATE));
        let top = corner.with_y(Land::new(&settings.into()).unwrap().top(corner.xz()));
        for coords in [corner, -corner, top].map(|cell| SIZE.chunk_of(cell)) {
            let fast = generate(&terrain, [coords].into_iter());
            assert!(fast == naive_chunk(settings, &terrain, coords), "at {coords}");
        }
    }
}

#[test]
fn bad_settings_are_refused() {
    let error = |settings, strata: &[Stratum], scatter: Scatter| {
        terrain_of(settings, strata, &[scatter]).err().unwrap().to_string()
    };
    let (good, none) = (Settings::default(), Scatter::default);
    assert!(error(Settings { hill_width: 0, ..good }, &[], none()).contains("hill_width is 0"));
    assert!(error(good, &[Stratum::default(); 65], none()).contains("strata is 65"));
    let pattern = Pattern::new(ivec3(65, 1, 1), Grid::default()).unwrap();
    assert!(error(good, &[], Scatter { pattern, ..none() }).contains("side is 65"));
}

#[test]
fn the_identity_follows_every_part() {
    let good = Settings::default();
    let mut turned = scatters();
    turned[0].pattern = tree().turned(Transform::from_bits(2));
    let mut rarer = scatters();
    rarer[2].settings.chance = 0.25;
    let terrains = [
        terrain(good),
        terrain(Settings { seed: 1, ..good }),
        terrain(Settings { cave_width: 7, ..good }),
        terrain(Settings { water_enabled: false, ..good }),
        terrain_of(good, &STRATA[..1], &scatters()).unwrap(),
        terrain_of(good, &STRATA, &turned).unwrap(),
        terrain_of(good, &STRATA, &rarer).unwrap(),
    ];
    assert_eq!(terrains.iter().map(Source::identity).collect::<HashSet<_>>().len(), terrains.len());
}

/// Saved games hold only their edits to these cells. Never change the expected values.
#[test]
fn the_cells_of_a_seed_never_change() {
    let terrain = terrain(Settings { seed: 20_240_229, ..Settings::default() });
    let far = MAX_COORDINATE >> 4;
    let columns = (-40..40).map(|i| ivec2(i * 7, i * i - 60)).chain([ivec2(far, -far - 1)]);
    let grid = generate(&terrain, columns.flat_map(|column| chunks_around(column, 0).cells()));
    let mut checksum = crc32fast::Hasher::new();
    for (at, cell, _) in grid.voxels() {
        [at.x, at.y, at.z, cell.stored()].iter().for_each(|n| checksum.update(&n.to_le_bytes()));
    }
    let blocks: Vec<_> = grid.count_blocks().keys().map(|block| block.get()).collect();
    assert_eq!(blocks, [1, 2, 3, 6, 7, 8, 9, 11, 15, 16, 24], "the sample has some of everything");
    assert_eq!(checksum.finalize(), 1_682_240_448);
    assert_eq!(terrain.identity(), "VoxelTerrainSource(seed 20240229, settings 674c1aba48c65b9b)");
}

#[test]
fn arrays_of_ids_become_chunks() {
    let ids: Vec<i32> = (0..4096).map(|index| index / 3 % 300).collect();
    let chunk = chunk_from_ids(&ids).unwrap().unwrap();
    assert!(ids.iter().enumerate().all(|(index, &id)| chunk.get(index) == block(id.into())));
    assert_eq!(chunk_from_ids(&[5]).unwrap().unwrap().only_cell(), Some(block(5)));
    for air in [&[][..], &[0], &[-2], &[0; 4096]] {
        assert_eq!(chunk_from_ids(air), Ok(None));
    }
    assert_eq!(chunk_from_ids(&[1, 1]), Err(IdsError::WrongLength(2)));
    for bad in [-1, 1 << 23] {
        assert!(matches!(chunk_from_ids(&[bad]), Err(IdsError::BadId(_))));
    }
}
