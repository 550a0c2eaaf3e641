//! A terrain with every kind of part at once.

use glam::Vec2;
use voxel_arena_core::glam;
use voxel_arena_core::terrain::{
    Biome, BiomeSettings, HeightMap, HeightNoise, Ore, Structure, StructureSettings,
};

use super::structures::yard;
use super::*;

fn world() -> Definition {
    let house = |settings| Structure { pattern: yard(ivec3(20, 9, 13)), settings };
    let near = StructureSettings { spacing: 70, sink: 1, ..Default::default() };
    let biome = |settings| Biome {
        settings,
        scatters: scatters().into(),
        structures: vec![house(near)],
        empty_before: 0,
    };
    let dry = BiomeSettings {
        moisture: 0.1,
        mountain_height: 90,
        surface_block: 13,
        ..Default::default()
    };
    let wet = BiomeSettings { moisture: 0.9, base_height: -20, ..Default::default() };
    let settings = Settings {
        seed: 7,
        biome_size: 200,
        rivers_enabled: true,
        cave_chambers: 0.5,
        ..Settings::default()
    };
    Definition {
        biomes: [BiomeSettings::default(), dry, wet].map(biome).into(),
        ores: vec![
            Ore::default(),
            Ore { block: 12, vein_size: 100, max_height: -20, ..Ore::default() },
        ],
        structures: vec![house(StructureSettings { depth: 9, ..near })],
        ..settings.into()
    }
}

fn noise(frequency: f64) -> Result<HeightNoise, InputError> {
    HeightNoise::new(Vec2::new(3.0, 4.0), |name| match name {
        "frequency" | "domain_warp_frequency" => frequency,
        "fractal_octaves" | "fractal_lacunarity" | "domain_warp_amplitude" => 3.0,
        "fractal_gain" => 0.5,
        _ => 1.0,
    })
}

fn with_own_shape() -> Definition {
    let height_map = HeightMap::new(2, [0.0, 0.1, -0.1, 0.05].into()).ok();
    let settings = Settings { height_map_pixel_size: 333.3, ..world().settings };
    Definition { settings, height_map, height_noise: noise(0.004).ok(), ..world() }
}

fn sample() -> Vec<IVec3> {
    let far = MAX_COORDINATE >> 4;
    // Some share entries of the caches of columns, basins and sites.
    let columns = (-30..30).map(|i| ivec2(i * 3, i * i % 64)).chain([
        ivec2(16 * 144, 0),
        ivec2(70, 0),
        ivec2(far, -far - 1),
    ]);
    columns.flat_map(|column| chunks_around(column, 0).cells()).collect()
}

#[test]
fn order_and_threads_change_nothing() {
    let mut chunks = sample();
    let alone = Vec::from_iter(
        chunks
            .chunks(16)
            .map(|column| generate(&Terrain::new(world()).unwrap(), column.iter().copied())),
    );
    chunks.sort_by_key(|coords| crc32fast::hash(coords.to_string().as_bytes()));
    let shared = Terrain::new(world()).unwrap();
    let is_same = |&coords: &IVec3| {
        shared.generate(coords).as_ref() == alone.iter().find_map(|grid| grid.chunk(coords))
    };
    assert!(chunks.par_iter().all(is_same));
}

/// Saved games hold only their edits to these cells. Never change the expected values.
#[test]
fn its_cells_never_change() {
    let checksums = [world(), with_own_shape()].map(|definition| {
        let grid = generate(&Terrain::new(definition).unwrap(), sample().into_iter());
        let mut checksum = crc32fast::Hasher::new();
        for (at, cell, _) in grid.voxels() {
            [at.x, at.y, at.z, cell.stored()]
                .iter()
                .for_each(|n| checksum.update(&n.to_le_bytes()));
        }
        let blocks = HashSet::<_>::from_iter(grid.count_blocks().keys().map(|block| block.get()));
        assert!([10, 12, 13, 15, 16, 1_000_009].iter().all(|id| blocks.contains(id)), "{blocks:?}");
        checksum.finalize()
    });
    assert_eq!(checksums, [3_475_524_175, 1_930_835_472]);
}

#[test]
fn the_identity_follows_every_part() {
    let changes: [fn(&mut Definition); 10] = [
        |_| {},
        |all| all.settings.river_width += 1,
        |all| all.settings.height_map_centered = true,
        |all| all.biomes[1].settings.temperature = 0.7,
        |all| all.biomes[2].scatters[0].settings.sink = 2,
        |all| all.biomes[0].structures[0].settings.clear_air = false,
        |all| all.structures[0].pattern = tree(),
        |all| all.ores[1].share = 0.02,
        |all| all.height_noise = noise(0.005).ok(),
        |all| all.height_map = HeightMap::new(4, [0.0, 0.1, -0.1, 0.05].into()).ok(),
    ];
    let identities = changes.map(|change| {
        let mut definition = with_own_shape();
        change(&mut definition);
        Terrain::new(definition).unwrap().identity()
    });
    assert_eq!(HashSet::from(identities).len(), changes.len());
}

#[test]
fn chambers_are_wider_than_tunnels_and_some_overhang() {
    let settings = Settings {
        cave_chambers: 0.6,
        cave_width: 2,
        cave_spacing: 1024,
        base_height: 30,
        ..Settings::default()
    };
    let land = Land::new(&settings.into()).unwrap();
    let is_cave = |at: IVec3| land.is_cave(at, land.ground(at.xz()));
    let under = |place: IVec2, depth| place.extend(land.ground(place).height - depth).xzy();
    let is_hall = |at: IVec3| Face::ALL.iter().all(|face| is_cave(at + face.normal() * 5));
    assert!(places(200, 10).any(|place| is_hall(under(place, 20))));
    let is_lip = |place| {
        !is_cave(under(place, 0))
            && is_cave(under(place, 3))
            && is_cave(under(place + ivec2(2, 0), 0))
    };
    assert!(places(400, 3).any(is_lip));
}

#[test]
fn the_extremes_of_the_ranges_generate() {
    for (level, size, spacing) in [(-16_384, 32, 128), (16_384, 16_384, 4096)] {
        let mut all = with_own_shape();
        all.settings = Settings {
            base_height: level,
            water_level: level,
            biome_size: size,
            river_spacing: spacing,
            river_width: 128,
            height_map_height: 16_384,
            ..all.settings
        };
        all.height_map = HeightMap::new(2, [f32::MAX, f32::MIN].into()).ok();
        all.biomes[1].settings.base_height = 4096;
        all.ores[0] = Ore { share: 1.0, vein_size: 1024, ..Ore::default() };
        all.structures[0].settings =
            StructureSettings { spacing: size, depth: 4096, ..Default::default() };
        let (land, terrain) = (Land::new(&all).unwrap(), Terrain::new(all).unwrap());
        for place in [IVec2::ZERO, IVec2::splat(MAX_COORDINATE), IVec2::splat(-MAX_COORDINATE)] {
            let top = place.extend(land.top(place)).xzy();
            assert!(!generate_box(&terrain, CellBox::single(top)).get(top).is_air());
        }
    }
    assert!(noise(f64::NAN).is_err());
}
