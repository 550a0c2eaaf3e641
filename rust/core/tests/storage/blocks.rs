//! Blocks go by name.

use voxel_arena_core::blocks::StoredBlock;
use voxel_arena_core::formats::save::{Save, SavedBlock};

use super::*;

const CELLS: [[i32; 3]; 4] = [[1, 0, 0], [2, 0, 0], [3, 0, 0], [4, 0, 0]];
const FIRST: &[(u32, &str)] = &[(1, "dirt"), (2, "stone"), (3, "twin"), (4, "twin")];

fn game_with(path: Option<&Path>, blocks: &[(u32, &str)]) -> Game {
    let mut game = Game::new(Executor::inline(), None);
    game.world.set_blocks(named(blocks));
    game.world.set_database_path(path.map(Into::into));
    game
}

fn save_of(game: &mut Game, blocks: &[(u32, &str)]) -> Save {
    let saved = |&(number, name): &(u32, &str)| {
        let (id, name) = (id(number), name.split(',').take(1).collect());
        SavedBlock::placeholder(StoredBlock { id, original_id: id, name })
    };
    let save = game.world.to_save(blocks.iter().map(saved).collect()).unwrap();
    Save::decode(&save.encode().unwrap()).unwrap()
}

/// Stores one of each of the first blocks, and gives what each set in turn shows of them, and the
/// names that it lacks. Each writes them back. Databases and saves must agree.
fn shown_by(sets: &[&[(u32, &str)]]) -> Vec<([u32; 4], Vec<String>)> {
    let (_folder, path) = new_file();
    let mut first = game_with(Some(&path), FIRST);
    CELLS.into_iter().for_each(|at| first.write(at, at[0] as u32));
    let mut save = save_of(&mut first, FIRST);
    first.quit();
    let show = |(round, set): (u32, &&[(u32, &str)])| {
        let (mut stored, mut loaded) = (game_with(Some(&path), set), game_with(None, set));
        loaded.world.load(save.clone()).unwrap();
        let [shown, same] = [&mut stored, &mut loaded].map(|game| {
            game.write([9, 0, 0], 100 + round);
            (CELLS.map(|at| game.block(at)), game.world.take_unknown_blocks())
        });
        assert_eq!(shown, same);
        save = save_of(&mut loaded, set);
        stored.quit();
        shown
    };
    (0..).zip(sets).map(show).collect()
}

#[test]
fn name_and_id_come_first_then_a_unique_name_then_an_alias() {
    let reordered = &[(1, "dirt"), (2, "water"), (5, "stone"), (4, "twin"), (3, "twin")];
    assert_eq!(shown_by(&[reordered]), [([1, 5, 3, 4], vec![])]);
    let renamed = &[(7, "soil,dirt"), (2, "rock,stone"), (8, "stone"), (6, "twin")];
    assert_eq!(shown_by(&[renamed]), [([7, 2, 6, 6], vec![])]);
}

#[test]
fn a_removed_block_becomes_no_other_and_comes_back() {
    let without = &[(1, "dirt"), (2, "water"), (3, "lava"), (5, "twin"), (6, "twin")];
    let shown = shown_by(&[without, without, FIRST]);
    for (blocks, unknown) in &shown[..2] {
        assert!(blocks[1..].iter().all(|block| without.iter().all(|other| other.0 != *block)));
        assert_eq!(unknown, &["stone", "twin"]);
    }
    assert_eq!(shown[2], ([1, 2, 3, 4], vec![]));
}

#[test]
fn a_block_that_returns_in_play_takes_the_place_of_its_placeholder() {
    let mut first = game_with(None, FIRST);
    first.write(HERE, 2);
    for source in [None, Some(Flat::native(-9, 1))] {
        let mut game = game_with(None, &[(2, "water")]);
        game.world.set_source(GROUND, source);
        let added = game.world.load(save_of(&mut first, &FIRST[1..2])).unwrap();
        assert_eq!(game.block(HERE), added[0].id.get());
        game.world.set_blocks(named(&[(2, "water"), (added[0].id.get(), "stone")]));
        assert_eq!(game.world.load(save_of(&mut first, &FIRST[1..2])), Ok(vec![]));
        game.world.set_blocks(named(&[(2, "water"), (5, "stone")]));
        assert_eq!(game.block(HERE), 5);
    }
}

#[test]
fn unnamed_blocks_go_by_id() {
    let (_folder, path) = saved_game();
    let mut game = Game::open(&path);
    game.world.set_blocks(named(&[(7, "anything"), (1, "")]));
    assert_eq!(
        (game.block(HERE), game.block(THERE), game.world.take_unknown_blocks()),
        (7, 8, vec![])
    );
}
