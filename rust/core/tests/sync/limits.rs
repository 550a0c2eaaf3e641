//! What bad or slow clients can and cannot do to the authority.

use std::time::Duration;

use proptest::prelude::*;
use voxel_arena_core::formats::FormatError;
use voxel_arena_core::formats::message::{self, Encoder, Message};
use voxel_arena_core::formats::packet::{Body, PIECE_BYTES, Packet};
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{Change, Edits, Grid};
use voxel_arena_core::layer::Editable;
use voxel_arena_core::sync::limits::{MAX_EDIT_BYTES, MAX_UNANSWERED};
use voxel_arena_core::sync::{Fault, Leaving, Notice, Permission};
use voxel_arena_core::voxel::Metadata;

use crate::network::{FORBIDDEN, Game};
use crate::support::{for_all, plain, span};

fn entry(layer: u32, at: IVec3) -> Vec<u8> {
    let mut grid = Grid::default();
    grid.set(at, plain(2), None);
    Encoder::default().entry(
        (layer, at >> 4),
        &Change::from(Edits::from(grid)),
        &Default::default(),
    )
}

/// Has the first client send something else than it would.
fn send(game: &mut Game, bodies: &[Body<'_>]) {
    game.now += Duration::from_secs(1);
    let session = game.peers[0].client.take_packets(game.now)[0][1];
    game.peers[0].up.extend(bodies.iter().map(|&body| Packet::InSession(session, body).encode()));
}

fn packets(message: &[u8]) -> Vec<Body<'_>> {
    let last = message.len().div_ceil(PIECE_BYTES) as u32 - 1;
    let pieces = (0..).zip(message.chunks(PIECE_BYTES));
    pieces.map(|(index, bytes)| Body::Piece { index, bytes, is_last: index == last }).collect()
}

/// The fault that some packets are, once it is checked that they changed nothing.
fn fault_of(packets: Vec<Body<'_>>) -> Fault {
    let mut game = Game::joined(2);
    send(&mut game, &packets);
    game.settle();
    assert!(game.world.layer().grid().is_empty() && game.peers[1].world.layer().grid().is_empty());
    let [Notice::ClientFault(0, fault)] = &game.authority.take_notices()[..] else {
        panic!("not one fault")
    };
    fault.clone()
}

#[test]
fn damaged_messages_are_dropped_and_their_edits_taken_back() {
    for_all(100, (any::<prop::sample::Index>(), 1..=255_u8), |(index, flip)| {
        let mut game = Game::joined(1);
        game.peers[0].world.layer_mut().write(IVec3::ONE, plain(2)).unwrap();
        game.step_client(0, 0);
        let piece = game.peers[0].up.iter_mut().find(|packet| packet[0] == 5).unwrap();
        *index.get_mut(&mut piece[3..]) ^= flip;
        game.settle();
        assert!(
            game.world.layer().grid().is_empty() && game.peers[0].world.layer().grid().is_empty()
        );
        assert_eq!(game.authority.take_notices().len(), 1);
    });
}

#[test]
fn nonsense_with_a_good_checksum_never_panics() {
    let good = entry(1, IVec3::ONE);
    for_all(300, (any::<prop::sample::Index>(), any::<u8>()), |(index, byte)| {
        let mut bad = good.clone();
        *index.get_mut(&mut bad) = byte;
        let read = message::decode(&Message::Edit(vec![&bad[..]]).encode(), &Default::default());
        assert!(matches!(read, Err(_) | Ok(Message::Edit(_))));
    });
}

#[test]
fn oversized_messages_are_dropped() {
    assert_eq!(fault_of(packets(&vec![0; MAX_EDIT_BYTES + 1])), Fault::TooLarge(MAX_EDIT_BYTES));
    let entries = Vec::from_iter((0..257).map(|x| entry(1, IVec3::X * 16 * x)));
    let edit = Message::Edit(entries.iter().map(Vec::as_slice).collect()).encode();
    assert!(matches!(fault_of(packets(&edit)), Fault::Unreadable(FormatError::TooLarge(_))));
}

#[test]
fn too_frequent_messages_are_dropped() {
    let bytes = &Message::Edit(vec![&entry(1, IVec3::ONE)[..]]).encode();
    let edits =
        (0..MAX_UNANSWERED as u32 + 3).map(|index| Body::Piece { index, bytes, is_last: true });
    assert_eq!(fault_of(edits.collect()), Fault::TooFrequent);
}

#[test]
fn a_client_cannot_send_the_authoritys_messages() {
    let entry = entry(1, IVec3::ONE);
    for message in [Message::Patch(1, vec![&entry[..]]), Message::Layers(vec![]), Message::Answer] {
        assert_eq!(fault_of(packets(&message.encode())), Fault::OutOfTurn);
    }
    assert_eq!(fault_of(vec![Body::Receipt { count: 1 << 20, has_gap: false }]), Fault::OutOfTurn);
}

#[test]
fn edits_that_no_script_could_make_are_refused_whole() {
    let good = entry(1, IVec3::ONE);
    let mut grid = Grid::default();
    grid.set(IVec3::splat(16), plain(2), Some(Metadata::new(&[24, 0, 0, 0]).unwrap()));
    let with_object =
        Encoder::default().entry((1, IVec3::ONE), &Edits::from(grid).into(), &Default::default());
    for bad in [entry(9, IVec3::ONE), entry(1, IVec3::splat(1 << 23)), with_object] {
        let mut game = Game::joined(1);
        send(&mut game, &packets(&Message::Edit(vec![&good[..], &bad[..]]).encode()));
        game.settle();
        assert!(game.world.layer().grid().is_empty());
    }
}

#[test]
fn joins_are_answered_once_a_second_and_only_in_this_version() {
    let mut game = Game::default();
    game.peers.push(Default::default());
    game.peers[0].up.extend((0..100).map(|session| Packet::Join { version: 99, session }.encode()));
    game.step_authority(usize::MAX);
    assert_eq!(game.peers[0].down, [[1, 2, 0]]);
    assert_eq!(game.authority.take_notices(), [Notice::ClientFault(0, Fault::OtherVersion(99))]);
}

#[test]
fn a_client_that_reads_nothing_is_sent_little_and_catches_up_later() {
    let mut game = Game::joined(1);
    for round in 0..60 {
        let cells = span([0, 0, 0], [255, 0, 255]);
        game.world.layer_mut().fill_box(cells, plain(1 + round)).unwrap();
        game.step_authority(usize::MAX);
    }
    assert!(game.peers[0].down.iter().map(Vec::len).sum::<usize>() <= 41 << 10);
    game.settle();
    assert!(game.peers[0].world.layer().grid() == game.world.layer().grid());
}

#[test]
fn a_client_takes_back_an_edit_that_is_too_large_to_send() {
    let mut game = Game::joined(1);
    let layer = game.peers[0].world.layer_mut();
    for at in span([0; 3], [4, 0, 4]).cells() {
        layer.write(at, plain(1)).unwrap();
        layer.set_metadata(at, Some(Metadata::new(&vec![0; 60_000]).unwrap())).unwrap();
    }
    game.settle();
    assert!(game.peers[0].client.take_notices().contains(&Notice::EditTooLarge));
    assert!(game.peers[0].world.layer().grid().is_empty());
}

#[test]
fn the_edits_of_a_client_that_leaves_are_judged_also_if_it_is_back_at_once() {
    for is_back in [false, true] {
        let mut game = Game::joined(1);
        game.world.permission = Permission::Filter;
        let peer = &mut game.peers[0];
        peer.world.layer_mut().write(IVec3::ZERO, plain(FORBIDDEN)).unwrap();
        peer.client.step(&mut peer.world, game.now);
        peer.world.layer_mut().write(IVec3::ONE, plain(2)).unwrap();
        assert!(peer.client.has_pending_edits(&peer.world.game.world));
        peer.up.extend(Leaving::new(std::mem::take(&mut peer.client), &mut peer.world).end());
        if is_back {
            game.step_client(0, 0);
        }
        game.step_authority(usize::MAX);
        assert_eq!(game.peers[0].down.iter().any(|packet| packet[0] == 1), is_back, "a welcome");
        game.settle();
        let peer = &mut game.peers[0];
        for layer in [game.world.layer(), peer.world.layer()] {
            assert_eq!((layer.grid().voxel_count(), layer.get(IVec3::ONE).unwrap()), (1, plain(2)));
        }
        assert!(!peer.client.has_pending_edits(&peer.world.game.world));
        assert_eq!(peer.client.take_notices(), [Notice::Synchronized]);
    }
}
