//! Biomes: where they lie, what they hold, and their borders.

use voxel_arena_core::terrain::{Biome, BiomeSettings};

use super::*;

fn flat(temperature: f64, moisture: f64, base_height: i64, surface_block: i64) -> Biome {
    let settings = BiomeSettings {
        temperature,
        moisture,
        base_height,
        surface_block,
        hill_height: 0,
        soil_block: surface_block + 100,
        ..Default::default()
    };
    Biome { settings, ..Biome::default() }
}

fn world(seed: i64, biome_size: i64) -> Definition {
    let settings = Settings {
        seed,
        biome_size,
        water_enabled: false,
        caves_enabled: false,
        cliff_height: 0,
        snow_level: 1000,
        ..Settings::default()
    };
    let biomes = vec![
        flat(0.5, 0.5, 0, 21),
        flat(0.9, 0.2, 60, 22),
        flat(0.1, 0.2, -40, 23),
        flat(0.5, 0.95, 10, 24),
    ];
    Definition { biomes, ..settings.into() }
}

#[test]
fn each_has_its_share_and_reaches_its_own_height() {
    let definition = world(3, 512);
    let land = Land::new(&definition).unwrap();
    let grounds = Vec::from_iter(places(6000, 100).map(|place| land.ground(place)));
    for (index, biome) in (0..).zip(&definition.biomes) {
        let own = Vec::from_iter(grounds.iter().filter(|ground| ground.biome == index));
        let pure =
            own.iter().filter(|ground| i64::from(ground.height) == biome.settings.base_height);
        assert!(own.len() > grounds.len() / 8, "biome {index} has {} places", own.len());
        assert!(pure.count() > own.len() / 8, "biome {index} is all border");
    }
    assert_eq!(land.biome(IVec2::ZERO), 0, "the origin is mild");
}

#[test]
fn borders_have_no_walls_at_any_size() {
    for (seed, size) in [(1, 32), (2, 128), (3, 512), (4, 2048)] {
        let land = Land::new(&world(seed, size)).unwrap();
        let line = Vec::from_iter((0..40_000).map(|x| land.ground(ivec2(x, x / 8000 * 999))));
        let pairs = || line.chunks(8000).flat_map(|row| row.windows(2));
        let steepest = pairs().map(|pair| (pair[0].height - pair[1].height).abs()).max();
        assert!(pairs().any(|pair| pair[0].biome != pair[1].biome));
        assert!(steepest <= Some(3), "{steepest:?} at size {size}");
    }
}

#[test]
fn the_ground_and_the_scatters_are_those_of_the_biome() {
    let mut definition = world(5, 32);
    let settings = ScatterSettings { spacing: 8, ..Default::default() };
    definition.biomes[1].scatters.push(Scatter { pattern: tree(), settings });
    let (land, terrain) = (Land::new(&definition).unwrap(), Terrain::new(definition).unwrap());
    let (grid, mut trees) = (generate(&terrain, chunks_around(IVec2::ZERO, 4).cells()), 0);
    for place in places(60, 1) {
        let (top, biome) = (place.extend(land.top(place)).xzy(), land.biome(place) as i64);
        assert_eq!(
            [top, top - IVec3::Y].map(|at| grid.get(at)),
            [block(21 + biome), block(121 + biome)]
        );
        if grid.get(top + IVec3::Y).block() == block(TRUNK).block() {
            assert_eq!(biome, 1);
            trees += 1;
        }
    }
    assert!(trees > 10, "{trees}");
}

#[test]
fn of_two_with_one_climate_the_first_wins() {
    let biomes = vec![flat(0.3, 0.3, 7, 21), flat(0.3, 0.3, 90, 22)];
    let land = Land::new(&Definition { biomes, ..world(1, 64) }).unwrap();
    assert!(places(500, 25).all(|place| (land.biome(place), land.top(place)) == (0, 7)));
}
