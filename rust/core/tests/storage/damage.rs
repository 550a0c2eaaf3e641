//! One bad bit or page in a file of 300 chunks.

use voxel_arena_core::voxel::Metadata;

use super::*;

const CHUNKS: i32 = 300;
const PAGE: usize = 4096;

fn cell_of(chunk: i32) -> [i32; 3] {
    [16 * (chunk % 20) - 100, 3, 16 * (chunk / 20)]
}

/// Its layer was renamed, and its blocks have other ids now.
fn open(path: &Path) -> Game {
    let mut game = Game::open_on(path, Flat::native(2, 1));
    game.world.rename_layer(GROUND, "Renamed".into());
    game.world.set_blocks(named(&[(1, "land"), (3, "wall")]));
    game
}

fn sound_file() -> Vec<u8> {
    let (_folder, path) = new_file();
    let mut game = Game::open_on(&path, Flat::native(2, 1));
    game.world.set_blocks(named(&[(1, "land"), (2, "wall")]));
    // Twice, so that it has free pages too.
    for length in [9000, 6000] {
        for chunk in 0..CHUNKS {
            game.write(cell_of(chunk), 2);
            let metadata =
                Metadata::new(&vec![7; if chunk % 50 == 0 { length } else { 4 }]).unwrap();
            game.layer().set_metadata(cell_of(chunk).into(), Some(metadata)).unwrap();
        }
        game.save().unwrap();
    }
    game.world.rename_layer(GROUND, "Renamed".into());
    game.quit();
    fs::read(path).unwrap()
}

fn lost_chunks(game: &mut Game) -> Vec<i32> {
    let is_lost = |&chunk: &i32| match game.block(cell_of(chunk)) {
        block @ (0 | 3) => block == 0,
        other => panic!("the wall has become block {other}"),
    };
    (0..CHUNKS).filter(is_lost).collect()
}

#[test]
fn damage_costs_the_rows_that_it_touches_is_told_and_saving_goes_on() {
    let (sound, mut random) = (sound_file(), Random::new());
    let rows_in = |page: &[u8]| page.windows(4).filter(|bytes| bytes == b"VXAR").count();
    let (mut repairs, mut losses) = (0, 0);
    for round in 0..scaled(50) {
        let (mut bytes, start) = (sound.clone(), random.below(sound.len() / PAGE) * PAGE);
        let page = &mut bytes[start..start + PAGE];
        // An overflow page holds the rest of one row.
        let touched = rows_in(page).max(1);
        match round % 4 {
            0 => page.fill(0),
            1 => page.fill_with(|| random.below(256) as u8),
            2 => page[random.below(PAGE)] ^= 1 << random.below(8),
            _ => page[random.below(if start == 0 { 18 } else { 32 })] ^= 1 << random.below(8),
        }
        let (folder, path) = new_file();
        fs::write(&path, &bytes).unwrap();

        let mut game = open(&path);
        let lost = lost_chunks(&mut game);
        assert!(lost.len() <= touched, "round {round} lost {lost:?}");
        let problems = game.problems();
        if let [Problem::Repaired { copy, lost: count }] = &problems[..] {
            assert!(fs::read(copy).unwrap() == bytes && copy.starts_with(&folder), "round {round}");
            assert_eq!(*count, Some(lost.len() as u32), "round {round}");
        } else {
            assert_eq!((&problems[..], &lost[..]), (&[][..], &[][..]), "round {round}");
        }
        // Damage that no read has met must not spread through writes either.
        (0..CHUNKS).for_each(|chunk| game.write(cell_of(chunk).map(|at| at + 1), 3));
        game.write(THERE, 3);
        assert_eq!(game.save(), Ok(()), "round {round}");
        game.quit();
        let mut game = open(&path);
        assert_eq!((lost_chunks(&mut game), game.block(THERE)), (lost.clone(), 3), "round {round}");
        (repairs, losses) = (repairs + problems.len(), losses + lost.len());
    }
    println!("{repairs} repairs, {losses} chunks lost");
    assert!(repairs > 0 && losses > 0);
}

#[test]
fn a_row_that_another_program_has_spoilt_costs_its_chunk() {
    for damage in
        ["CAST(edits || 'x' AS BLOB)", "17", "x''", "(SELECT edits FROM chunks WHERE x != 0)"]
    {
        let (_folder, path) = saved_game();
        let sql = format!("UPDATE chunks SET edits = {damage} WHERE x = 0");
        Connection::open(&path).unwrap().execute_batch(&sql).unwrap();
        let mut game = Game::open(&path);
        assert_eq!([HERE, THERE].map(|at| game.block(at)), [2, 8]);
        assert!(matches!(game.problems()[..], [Problem::Repaired { lost: Some(1), .. }]));
    }
}

#[test]
fn a_flipped_bit_in_the_schema_version_costs_nothing() {
    let (_folder, path) = saved_game();
    let sound = fs::read(path).unwrap();
    for bit in 0..32 {
        let (_folder, path) = new_file();
        fs::write(&path, with_version_bit_flipped(&sound, bit)).unwrap();
        let mut game = Game::open(&path);
        assert_eq!([HERE, THERE].map(|at| game.block(at)), [7, 8], "bit {bit}");
        assert!(matches!(game.problems()[..], [Problem::Repaired { lost: Some(0), .. }]));
        game.write(HERE, 9);
        assert_eq!(game.save(), Ok(()));
    }
}
