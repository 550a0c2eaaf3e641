//! No history of cuts, welds and undoing loses or doubles a voxel.

use std::sync::Arc;

use proptest::collection::vec;
use voxel_arena_core::executor::Executor;
use voxel_arena_core::formats::patch;
use voxel_arena_core::formats::piece::{Piece, PieceEvent};
use voxel_arena_core::glam::{DAffine3, DQuat, DVec3, IVec3};
use voxel_arena_core::layer::{Direction, Editable, Patch};
use voxel_arena_core::voxel::{Cell, Metadata, Transform};

use crate::support::game::Game;
use crate::support::{for_all, plain, span, voxel};

fn weld(game: &mut Game, piece: &Piece, to_cells: DAffine3) -> bool {
    let blocks = Arc::default();
    let fitted = game.world.destruction(&blocks).fit(piece.id, to_cells, 0).unwrap();
    fitted.is_some_and(|grids| game.world.destruction(&blocks).weld(piece.id, grids).unwrap())
}

/// The patch goes through its bytes.
fn record(game: &mut Game, edit: impl FnOnce(&mut Game)) -> (Patch, Vec<PieceEvent>) {
    game.world.layers_mut().begin_patch().unwrap();
    edit(game);
    let events = game.world.layers().recorded_pieces();
    let bytes = patch::encode_with_debris(&game.world.layers_mut().end_patch().unwrap(), &events);
    let (patch, decoded) = patch::decode_with_debris(&bytes).unwrap();
    assert_eq!(decoded, events);
    (patch, events)
}

fn play(game: &mut Game, (patch, events): &(Patch, Vec<PieceEvent>), direction: Direction) {
    let mut patch = patch.clone();
    game.world.pieces().leave_out_welded(&mut patch, events);
    game.world.layers_mut().play(&patch, direction).unwrap();
    game.world.pieces_mut().play(events, direction);
}

#[test]
fn undo_and_redo_keep_the_number_of_voxels() {
    for_all(200, vec(0..5, 1..14), |steps| {
        let mut game = Game::new(Executor::inline(), None);
        game.write([0, -9, 0], 1);
        (0..3).for_each(|x| {
            game.layer().fill_box(span([9 * x, 0, 0], [9 * x + 2, 1, 0]), plain(2)).unwrap()
        });
        let (mut done, mut undone, mut cuts) = (Vec::new(), Vec::new(), 0);
        for (step, height) in steps.into_iter().zip(1..) {
            let (piece, far) = (
                game.pieces().pop(),
                DAffine3::from_translation(DVec3::Y * 9.0 * f64::from(height)),
            );
            match (step, piece) {
                (0, _) => {
                    let at = [9 * (cuts % 3), 0, 0];
                    done.push(record(&mut game, |game| {
                        drop(game.detach(span(at, at), &Arc::default()))
                    }));
                    (undone, cuts) = (Vec::new(), cuts + 1);
                }
                (1, Some(piece)) => {
                    done.push(record(&mut game, |game| assert!(weld(game, &piece, far))));
                    undone.clear();
                }
                (2, Some(piece)) if undone.is_empty() => assert!(weld(&mut game, &piece, far)),
                (3, _) => {
                    undone.extend(done.pop().inspect(|p| play(&mut game, p, Direction::Revert)))
                }
                _ => done.extend(undone.pop().inspect(|p| play(&mut game, p, Direction::Apply))),
            }
            let in_pieces =
                game.pieces().iter().map(|p| p.layers[0].grid.voxel_count()).sum::<u64>();
            assert_eq!(game.layer().grid().voxel_count() + in_pieces, 19);
        }
    });
}

#[test]
fn a_weld_turns_each_voxel_and_steps_aside_or_gives_up() {
    let mut game = Game::new(Executor::inline(), None);
    let (cells, data) = (span([0, 0, 0], [0, 0, 2]), Metadata::new(&[7]).ok());
    game.write([0, -9, 0], 1);
    game.layer().fill_box(cells, plain(2)).unwrap();
    game.layer().set_metadata(cells.max, data.clone()).unwrap();
    let piece = game.detach(cells, &Arc::default()).remove(0);
    // A quarter turn, and a little more, sends +Z to +X.
    let turn = DAffine3::from_rotation_translation(
        DQuat::from_rotation_y(1.65),
        DVec3::new(20.0, -0.3, 1.1),
    );

    game.layer().fill_box(span([15, -1, -5], [25, 1, 5]), plain(1)).unwrap();
    assert!(!weld(&mut game, &piece, turn));
    game.layer().fill_box(span([15, 1, -5], [25, 1, 5]), Cell::AIR).unwrap();
    assert!(weld(&mut game, &piece, turn));
    let turned = Cell::plain(Some(voxel(2, Transform::TURN_90.code().into())));
    assert_eq!(
        [19, 20, 21, 22, 23].map(|x| game.get([x, 1, 0]) == turned),
        [false, true, true, true, false]
    );
    assert_eq!(game.layer().metadata(IVec3::new(22, 1, 0)), Ok(data.as_ref()));
    assert_eq!(game.pieces(), []);
}
