//! Ores: their share, their veins, and what they replace.

use voxel_arena_core::terrain::Ore;

use super::*;

fn with_ores(ores: &[Ore]) -> Terrain {
    Terrain::new(Definition { ores: ores.into(), strata: STRATA.into(), ..Definition::default() })
        .unwrap()
}

fn ore(block: i64, share: f64, vein_size: i64) -> Ore {
    Ore { block, share, vein_size, ..Ore::default() }
}

#[test]
fn each_takes_its_share_whatever_its_veins_and_the_others() {
    let cells = CellBox::cube(ivec3(-96, -600, -96), 192);
    let ores = [
        ore(40, 0.3, 600),
        ore(41, 0.01, 1),
        ore(42, 0.01, 8),
        ore(43, 0.01, 200),
        ore(44, 0.002, 5),
    ];
    let grid = generate_box(&with_ores(&ores), cells);
    let counts = grid.count_blocks();
    for ore in ores {
        let share =
            counts[&BlockId::new("", ore.block).unwrap()] as f64 / grid.voxel_count() as f64;
        assert!((0.9..1.1).contains(&(share / ore.share)), "{share} of {ore:?}");
    }
}

#[test]
fn they_replace_only_rock_between_their_heights_in_either_order() {
    let cells = CellBox::new(ivec3(-32, -96, -32), ivec3(31, 40, 31));
    let veins = Ore { min_height: 5, max_height: -70, ..ore(40, 0.5, 20) };
    let [bare, grid] = [&[][..], &[veins]].map(|ores| generate_box(&with_ores(ores), cells));
    let changed = Vec::from_iter(cells.cells().filter(|&at| bare.get(at) != grid.get(at)));
    assert!(changed.iter().all(|&at| (bare.get(at), grid.get(at)) == (block(3), block(40))));
    let heights = CellBox::around(changed.into_iter().map(CellBox::single)).unwrap();
    assert!(heights.min.y == -70 && heights.max.y <= 5);
}

#[test]
fn veins_are_whole_across_chunks() {
    let cells = CellBox::cube(ivec3(0, -512, 0), 96);
    let grid = generate_box(&with_ores(&[ore(40, 0.001, 12)]), cells);
    let is_ore = |at| grid.get(at) == block(40);
    let veins = Vec::from_iter(
        cells.grown(-16).cells().filter(|&at| is_ore(at)).map(|at| flood(at, is_ore)),
    );
    assert!(veins.iter().all(|vein| vein.len() >= 12));
    assert!(veins.iter().filter(|vein| vein.len() == 12).count() > veins.len() * 3 / 4);
    let chunks =
        |vein: &HashSet<IVec3>| HashSet::<_>::from_iter(vein.iter().map(|&at| SIZE.chunk_of(at)));
    assert!(veins.iter().any(|vein| chunks(vein).len() > 1));
}
