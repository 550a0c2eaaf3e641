//! Debris in the database and in saves.

use voxel_arena_core::blocks::{BlockDestruction, StoredBlock};
use voxel_arena_core::formats::patch;
use voxel_arena_core::formats::piece::{Piece, PieceEvent, PieceState};
use voxel_arena_core::formats::save::{Save, SavedBlock};
use voxel_arena_core::glam::DVec3;
use voxel_arena_core::voxel::{CellBox, Metadata};

use super::*;

fn house(number: i32) -> CellBox {
    span([20 * number, 5, 0], [20 * number + 17, 7, 3])
}

fn voxels(game: &mut Game) -> u64 {
    let in_pieces = game.pieces().iter().map(|p| p.layers[0].grid.voxel_count()).sum::<u64>();
    in_pieces + game.layer().with_stored_voxels().grid().voxel_count()
}

fn moved(piece: &Piece, by: f64) -> PieceState {
    PieceState { position: piece.state.position + DVec3::X * by, ..piece.state }
}

#[test]
fn a_kill_in_any_frame_neither_loses_nor_doubles_a_voxel() {
    let (_folder, path) = new_file();
    let mut game = finite_game(&path);
    game.write([0, -9, 0], 1);
    (0..6).for_each(|number| game.layer().fill_box(house(number), plain(2)).unwrap());
    game.save().unwrap();
    let (all, mut most) = (voxels(&mut game), 0);
    for frame in 0..36 {
        if frame % 4 == 1 {
            game.detach(house(frame / 4), &Arc::default());
        }
        game.frame();
        let (_folder, copy) = copy_of(&path);
        let mut next = finite_game(&copy);
        assert_eq!(voxels(&mut next), all);
        most = next.pieces().len();
    }
    assert_eq!(most, 6);
}

#[test]
fn a_piece_comes_back_where_it_was_and_one_that_was_freed_does_not() {
    let (_folder, path) = new_file();
    let mut game = finite_game(&path);
    game.layer().fill_box(house(0), plain(2)).unwrap();
    // Together these are more than one cell of a row can hold.
    for at in [house(0).min, house(0).max] {
        game.layer().set_metadata(at, Metadata::new(&[7; 60_000]).ok()).unwrap();
    }
    game.write([0, -9, 0], 1);
    let kept = game.detach(house(0), &Arc::default()).remove(0);
    game.save().unwrap();
    let rows = row_count(&path);
    let freed = game.drop_box(house(1), 3).unwrap();
    game.save().unwrap();
    game.world.pieces_mut().set_state(kept.id, moved(&kept, 2.5), true);
    game.world.pieces_mut().remove(freed.id);
    game.quit();
    assert_eq!(finite_game(&path).pieces(), [Piece { state: moved(&kept, 2.5), ..kept }]);
    assert_eq!(row_count(&path), rows + 1, "one for its pose");
}

#[test]
fn a_piece_that_rests_or_trembles_writes_nothing() {
    let (_folder, path) = new_file();
    let mut game = finite_game(&path);
    let piece = game.drop_box(house(0), 2).unwrap();
    game.save().unwrap();
    let bytes = fs::read(&path).unwrap();
    for frame in 0..30 {
        game.world.pieces_mut().set_state(
            piece.id,
            moved(&piece, 0.01 * f64::from(frame % 3)),
            false,
        );
        game.frame();
    }
    game.save().unwrap();
    assert!(fs::read(&path).unwrap() == bytes);
}

#[test]
fn a_piece_keeps_the_names_of_its_blocks() {
    let (_folder, path) = new_file();
    let with_blocks = |mut game: Game, blocks| {
        game.world.set_blocks(named(blocks));
        game
    };
    let blocks_of =
        |game: &mut Game| Vec::from_iter(game.pieces()[0].block_ids().map(|id| id.get()));
    let mut game = with_blocks(finite_game(&path), &[(2, "stone")]);
    game.drop_box(house(0), 2);
    let stone = StoredBlock { id: id(2), original_id: id(2), name: "stone".into() };
    let save = game.world.to_save(vec![SavedBlock::placeholder(stone)]).unwrap().encode().unwrap();
    game.quit();

    let mut next = with_blocks(finite_game(&path), &[(2, "dirt"), (5, "stone")]);
    assert_eq!(blocks_of(&mut next), [5]);
    let mut next = with_blocks(next, &[(2, "dirt"), (6, "stone")]);
    assert_eq!(blocks_of(&mut next), [6]);
    next.drop_box(house(1), 2);
    next.world.load(Save::decode(&save).unwrap()).unwrap();
    next.quit();
    let mut last = with_blocks(finite_game(&path), &[(8, "stone")]);
    assert_eq!((blocks_of(&mut last), last.pieces().len()), (vec![8], 1));
}

#[test]
fn earlier_pieces_go_only_into_a_new_game_and_each_file_has_its_own() {
    let ((_old_folder, old), (_new_folder, new)) = (saved_game(), new_file());
    for (path, count) in [(&old, 0), (&new, 1), (&new, 1)] {
        let mut game = Game::new(Executor::inline(), None);
        game.drop_box(house(0), 2);
        game.world.set_database_path(Some(path.clone()));
        assert_eq!(game.pieces().len(), count);
        game.world.set_database_path(None);
        assert_eq!(game.pieces(), []);
    }
}

#[test]
fn a_scratch_layer_keeps_its_debris_out_of_the_file() {
    let (_folder, path) = new_file();
    let mut game = finite_game(&path);
    game.world.set_persistent(GROUND, false);
    game.drop_box(house(0), 2);
    game.save().unwrap();
    assert_eq!((game.pieces().len(), row_count(&path)), (1, 0));
}

#[test]
fn a_client_puts_its_own_pieces_aside_and_never_stores_the_authoritys() {
    let (_folder, path) = new_file();
    let mut game = finite_game(&path);
    let own = game.drop_box(house(0), 2).unwrap();
    let other = Game::new(Executor::inline(), None).drop_box(house(1), 3).unwrap();
    game.world.set_client(true);
    game.world.stash_own_edits();
    assert_eq!(game.pieces(), []);
    game.world.pieces_mut().put(other);
    game.world.set_client(false);
    game.wait_for_autosave();
    assert_eq!(game.pieces(), [own]);
}

#[test]
fn the_next_writer_has_the_last_pieces_of_the_first() {
    let (_folder, path) = new_file();
    let mut first = finite_game(&path);
    let gone = first.drop_box(house(0), 2).unwrap();
    first.save().unwrap();
    let mut next = finite_game(&path);
    next.wait_for_autosave();
    assert_eq!(next.pieces().len(), 1);
    first.world.pieces_mut().remove(gone.id);
    let new = first.drop_box(house(1), 3).unwrap();
    first.quit();
    next.wait_for_autosave();
    assert_eq!(next.pieces(), [new]);
}

#[test]
fn a_repair_keeps_the_other_pieces_and_counts_the_lost_one() {
    let (_folder, path) = new_file();
    let mut game = finite_game(&path);
    (0..3).for_each(|number| drop(game.drop_box(house(number), 2)));
    game.quit();
    let mut bytes = fs::read(&path).unwrap();
    let at = bytes.windows(4).position(|magic| magic == b"VXAB").unwrap();
    bytes[at + 20] ^= 1;
    fs::write(&path, bytes).unwrap();
    let mut game = finite_game(&path);
    game.wait_for_autosave();
    let problems = game.problems();
    assert!(matches!(problems[..], [Problem::Repaired { lost: Some(1), .. }]), "{problems:?}");
    assert_eq!(game.pieces().len(), 2);
}

#[test]
fn the_fixtures_hold_one_moved_piece() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/formats");
    let read = |name: &str| fs::read(fixtures.join(name)).unwrap();
    let save = Save::decode(&read("save_v1_debris.vxa")).unwrap();
    let destruction = BlockDestruction { resistance: f64::INFINITY, density: 2.5, is_anchor: true };
    assert_eq!(save.blocks[0].destruction, destruction);
    let [piece] = &save.pieces[..] else { panic!() };
    assert_eq!(
        (piece.layers[0].grid.bounds(), piece.state.position),
        (Some(house(0)), DVec3::new(11.5, 6.0, 2.0))
    );

    let (_folder, path) = copy_of(&fixtures.join("database_v2_debris.db"));
    let mut game = finite_game(&path);
    game.world.set_blocks(named(&[(2, "stone")]));
    assert_eq!(game.pieces(), save.pieces);
    let cut = Piece { state: moved(piece, -2.5), ..piece.clone() };
    assert_eq!(
        patch::decode_with_debris(&read("patch_v1_debris.vxa")).unwrap().1,
        [PieceEvent::Cut(cut.into())]
    );
}

#[test]
fn a_piece_that_has_lost_its_persistent_voxels_does_not_come_back() {
    let (_folder, path) = new_file();
    let mut game = finite_game(&path);
    let piece = game.drop_box(house(0), 2).unwrap();
    game.save().unwrap();
    let mut scratch = piece.layers[0].clone();
    scratch.is_persistent = false;
    game.world.pieces_mut().set_layers(piece.id, [scratch].into());
    game.save().unwrap();
    drop(game);
    assert_eq!(finite_game(&path).pieces(), []);
}
