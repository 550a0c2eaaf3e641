//! Structures, against pasting their turned patterns.

use voxel_arena_core::grid::CoarseArea;
use voxel_arena_core::terrain::{Structure, StructureSettings, StructureSite};

use super::*;

/// A floor, with the tree in one corner and a pillar in the far one.
pub fn yard(size: IVec3) -> Pattern {
    let mut grid = tree().grid().extract(CellBox::cube(IVec3::ZERO, 8), IVec3::Y, SIZE);
    let floor = CellBox::new(IVec3::ZERO, (size - 1).with_y(0));
    for at in floor.cells().chain(CellBox::new(floor.max, size - 1).cells()) {
        grid.set(at, block(10), None);
    }
    Pattern::new(size, grid).unwrap()
}

fn world(seed: i64) -> Definition {
    let near = StructureSettings { spacing: 1, ..Default::default() };
    let structures = [
        (ivec3(9, 8, 7), near),
        (ivec3(83, 20, 70), StructureSettings { spacing: 200, ..near }),
        (ivec3(8, 9, 10), StructureSettings { sink: 3, spacing: 40, ..near }),
        (ivec3(12, 8, 7), StructureSettings { depth: 4, spacing: 50, ..near }),
        (ivec3(7, 8, 12), StructureSettings { level_ground: false, spacing: 50, ..near }),
    ];
    let settings = Settings { seed, cave_spacing: 24, rivers_enabled: true, ..Settings::default() };
    Definition {
        structures: structures
            .map(|(size, settings)| Structure { pattern: yard(size), settings })
            .into(),
        scatters: scatters().into(),
        ..settings.into()
    }
}

fn sites_within(land: &Land, radius: i32) -> Vec<StructureSite> {
    land.structure_sites(CellBox::single(IVec3::ZERO).grown(radius)).unwrap()
}

#[test]
fn a_copy_is_its_turned_pattern_on_whole_ground() {
    let definition = world(1);
    let (land, terrain) =
        (Land::new(&definition).unwrap(), Terrain::new(definition.clone()).unwrap());
    let mut seen = HashSet::new();
    for site in sites_within(&land, 900)
        .into_iter()
        .filter(|site| seen.insert((site.structure, site.turns)))
    {
        let Structure { pattern, settings } = &definition.structures[site.structure];
        let turned = pattern.turned(Transform::from_bits(site.turns.into()));
        let grid = generate_box(&terrain, site.cells.grown(2));
        assert_eq!(turned.size(), site.cells.size());
        assert_water_is_held(&grid, site.cells.grown(2));
        for (at, own) in site.cells.cells().map(|at| (at, at - site.cells.min)) {
            let is_by_water =
                Face::ALL.iter().any(|face| grid.get(at + face.normal()) == block(16));
            let (cell, wanted) = (grid.get(at), turned.grid().get(own));
            assert!(cell == wanted || wanted.is_air() && is_by_water, "{at} of {site:?}");
            assert_eq!(grid.metadata(at), turned.grid().metadata(own));
            if own.y == 0 && settings.depth == 0 && settings.level_ground {
                assert!(!grid.get(at - IVec3::Y).is_air(), "{site:?} hangs at {at}");
                assert_eq!(land.top(at.xz()), at.y - 1 + settings.sink as i32);
            }
        }
        assert!(settings.depth == 0 || site.cells.max.y < land.ground(site.root().xz()).height - 3);
    }
    assert_eq!(seen.len(), 5 * 4, "each structure occurs in each turn");
}

#[test]
fn no_two_overlap_and_no_scatter_reaches_into_one() {
    let mut stacked = 0;
    for seed in 0..3 {
        let (land, terrain) =
            (Land::new(&world(seed)).unwrap(), Terrain::new(world(seed)).unwrap());
        let (sites, trees) =
            (sites_within(&land, 300), terrain.sites(IVec2::splat(-300), IVec2::splat(300)));
        let plan = |cells: CellBox| CellBox::new(cells.min.with_y(0), cells.max.with_y(0));
        assert!(sites.len() > 100 && trees.len() > 100);
        for (index, site) in sites.iter().enumerate() {
            let is_apart = |cells| plan(cells).intersection(plan(site.cells)).is_none();
            for other in sites[..index].iter().filter(|other| !is_apart(other.cells)) {
                assert!(site.ground.is_none() || other.ground.is_none(), "{site:?}");
                assert_eq!(site.cells.grown(3).intersection(other.cells), None);
                stacked += 1;
            }
            assert!(
                site.ground.is_none() || trees.iter().all(|tree| is_apart(tree.cells)),
                "{site:?}"
            );
        }
    }
    assert!(stacked > 0, "a dungeon leaves room for houses over it");
}

#[test]
fn the_nearest_is_the_nearest_of_all() {
    let land = Land::new(&world(2)).unwrap();
    let all = sites_within(&land, 1100);
    for (place, structure) in places(200, 57).zip((0..5).cycle()) {
        let distance = |site: &StructureSite| site.root().xz().distance_squared(place);
        let least = all.iter().filter(|site| site.structure == structure).map(distance).min();
        let found = land.nearest_structure(&[structure], place).unwrap();
        assert!(all.contains(&found) && Some(distance(&found)) == least, "{found:?} from {place}");
    }
    let mut never = world(2);
    never.structures[0].settings.min_height = 9000;
    assert_eq!(Land::new(&never).unwrap().nearest_structure(&[0], IVec2::ZERO), None);
}

#[test]
fn the_ground_stays_around_a_foundation() {
    let mut definition = Definition::from(Settings { caves_enabled: false, ..Settings::default() });
    let settings = StructureSettings { sink: 2, random_turn: false, ..Default::default() };
    definition.structures.push(Structure { pattern: tree(), settings });
    let site = Land::new(&definition).unwrap().nearest_structure(&[0], IVec2::ZERO).unwrap();
    let grid = generate_box(&Terrain::new(definition).unwrap(), site.cells);
    let sunk = CellBox::new(site.cells.min, site.cells.max.with_y(site.cells.min.y + 1));
    assert!(sunk.cells().all(|at| !grid.get(at).is_air()));
    assert_eq!(grid.get(site.root()).block(), block(TRUNK).block());
}

#[test]
fn a_large_one_shows_from_afar() {
    let site = Land::new(&world(1)).unwrap().nearest_structure(&[1], IVec2::ZERO).unwrap();
    let terrain = Terrain::new(world(1)).unwrap();
    for step in [2, 4, 16, 64] {
        let area = CoarseArea { origin: site.root().xz() & !(step * CoarseArea::SIDE - 1), step };
        let (land, column) =
            (terrain.generate_coarse(area, &|_| 255, &|| false), area.column_at(site.root().xz()));
        let shown =
            land.runs.iter().filter(|run| Some(run.column) == column).min_by_key(|run| -run.top);
        let shown = shown.unwrap();
        assert!(shown.cell.block() == block(10).block(), "{shown:?} at step {step}");
        assert!((shown.top - 1 - site.cells.min.y).abs() <= step / 4);
    }
}
