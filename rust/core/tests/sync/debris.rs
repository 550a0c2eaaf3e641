//! Every peer has the authority's debris.

use voxel_arena_core::formats::piece::PieceState;
use voxel_arena_core::glam::DVec3;
use voxel_arena_core::sync::Permission;

use crate::network::{Game, Peer};
use crate::support::span;

fn check_agreement(game: &mut Game, count: usize) {
    game.settle();
    let pieces = game.world.game.pieces();
    assert_eq!(pieces.len(), count);
    for peer in &mut game.peers {
        assert_eq!(peer.world.game.pieces(), pieces);
        assert_eq!(peer.world.layer().grid(), game.world.layer().grid());
    }
}

#[test]
fn pieces_come_move_change_and_go_on_early_and_late_peers() {
    let mut game = Game::joined(1);
    let drop_box = |game: &mut Game, x| game.world.game.drop_box(span([x, 0, 0], [x, 3, 3]), 2);
    let pieces = Vec::from_iter((0..900).filter_map(|x| drop_box(&mut game, 2 * x)));
    check_agreement(&mut game, 900);

    let own = game.world.game.world.pieces_mut();
    own.set_state(pieces[0].id, PieceState::at(DVec3::splat(7.5)), true);
    own.set_layers(pieces[1].id, pieces[2].layers.clone());
    own.remove(pieces[2].id);
    let mut late = Peer::default();
    late.world.game.drop_box(span([0, 9, 0], [0, 9, 0]), 5).unwrap();
    game.peers.push(late);
    while !game.peers[1].client.is_synchronized() {
        game.step_authority(usize::MAX);
        game.step_client(1, usize::MAX);
    }
    assert_eq!(game.peers[1].world.game.pieces().len(), 899, "all are there by then");
    check_agreement(&mut game, 899);

    game.reconnect(0);
    game.world.game.world.pieces_mut().remove(pieces[0].id);
    check_agreement(&mut game, 898);
}

#[test]
fn a_client_asks_for_its_cut_and_needs_permission() {
    for (permission, count) in
        [(Permission::Everybody, 1), (Permission::Filter, 1), (Permission::Nobody, 0)]
    {
        let mut game = Game::joined(2);
        game.world.permission = permission;
        game.peers[0].world.game.world.set_client(true);
        assert_eq!(game.peers[0].world.game.drop_box(span([0, 0, 0], [3, 3, 3]), 2), None);
        check_agreement(&mut game, count);
        assert_eq!(game.world.layer().grid().voxel_count(), count as u64, "the floor");
    }
}
