//! Rivers reach the sea, and hold their water.

use voxel_arena_core::terrain::{Biome, BiomeSettings};

use super::*;

/// High land beside an ocean, with no lakes.
fn coast(seed: i64, rivers_enabled: bool) -> Definition {
    let biome = |moisture, base_height| Biome {
        settings: BiomeSettings { moisture, base_height, hill_height: 8, ..Default::default() },
        ..Biome::default()
    };
    let settings = Settings {
        seed,
        rivers_enabled,
        river_spacing: 128,
        biome_size: 256,
        ..Settings::default()
    };
    Definition { biomes: vec![biome(0.4, 12), biome(0.9, -25)], ..settings.into() }
}

#[test]
fn all_of_a_river_is_joined_to_the_sea() {
    // One basin, and a little of the next ones.
    const RADIUS: i32 = 600;
    for seed in [1, 2] {
        let [without, with] =
            [false, true].map(|rivers| Terrain::new(coast(seed, rivers)).unwrap());
        let level = CellBox::new(ivec3(-RADIUS, -5, -RADIUS), ivec3(RADIUS, -5, RADIUS));
        let [without, with] = [without, with].map(|terrain| generate_box(&terrain, level));
        let is_wet = |grid: &Grid, at| level.contains(at) && grid.get(at) == block(16);
        let is_river = |at| is_wet(&with, at) && !is_wet(&without, at);
        let (mut seen, mut longest) = (HashSet::new(), 0);
        for start in level.cells().filter(|&at| is_river(at)) {
            if !seen.contains(&start) {
                let river = flood(start, is_river);
                let mut beside =
                    river.iter().flat_map(|&at| Face::ALL.map(|face| at + face.normal()));
                assert!(beside.any(|at| is_wet(&without, at)), "the river at {start} ends on land");
                longest = longest.max(river.len());
                seen.extend(river);
            }
        }
        assert!(longest > 1000, "the longest river has {longest} cells");
    }
}

#[test]
fn no_cave_drains_one_and_the_land_is_only_lowered() {
    let mut definition = coast(1, true);
    (definition.settings.cave_spacing, definition.settings.cave_chambers) = (20, 1.0);
    let [bare, land] = [&coast(1, false), &definition].map(|one| Land::new(one).unwrap());
    let heights = |place| [&bare, &land].map(|land| land.ground(place).height);
    assert!(places(1300, 13).map(heights).all(|[before, after]| after <= before));
    let river = places(500, 4).find(|&place| matches!(heights(place), [(8..), (..-5)])).unwrap();
    let cells = CellBox::single(river.extend(0).xzy()).grown(32);
    assert_water_is_held(&generate_box(&Terrain::new(definition).unwrap(), cells), cells);
}

#[test]
fn land_with_no_sea_has_none() {
    let high = |rivers_enabled| Settings { base_height: 30, rivers_enabled, ..Settings::default() };
    let [bare, land] = [false, true].map(|rivers| Land::new(&high(rivers).into()).unwrap());
    assert!(places(1000, 20).all(|place| bare.ground(place) == land.ground(place)));
}
