//! Whatever crosses, is refused, is lost or comes late, all peers end as a plain map of the authority's order.

use proptest::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::ChunkSize;
use voxel_arena_core::layer::Editable;
use voxel_arena_core::streaming::Interest;
use voxel_arena_core::sync::Permission;
use voxel_arena_core::voxel::{CellBox, Metadata};

use crate::network::{FORBIDDEN, Game, Peer, Side};
use crate::support::{any_box, for_all, plain, span};

const CLIENTS: usize = 3;

/// `CLIENTS` stands for the authority.
#[derive(Clone, Debug)]
enum Event {
    Fill(usize, CellBox, u32),
    Write(usize, IVec3, u32),
    Clear(usize),
    Load(usize, bool),
    Step(usize, usize),
    Reconnect(usize),
    Move(usize, bool),
    /// A packet to or from a client.
    Lose(usize, bool, usize),
    ReloadLevel(usize),
}

/// Small, so that edits cross, and in eight records.
fn field() -> CellBox {
    span([-2; 3], [3; 3])
}

fn any_event() -> impl Strategy<Value = Event> {
    let (who, block) = (|| 0..=CLIENTS, || prop_oneof![2 => Just(0), 5 => 1..=FORBIDDEN]);
    prop_oneof![
        8 => (who(), any_box(-2..2, 3), block()).prop_map(|(w, c, b)| Event::Fill(w, c, b)),
        8 => (who(), any_box(-1..1, 1), block()).prop_map(|(w, c, b)| Event::Write(w, c.min, b)),
        1 => who().prop_map(Event::Clear),
        3 => (who(), any::<bool>()).prop_map(|(w, loads)| Event::Load(w, loads)),
        30 => (who(), 0..5_usize).prop_map(|(w, most)| Event::Step(w, most)),
        1 => (0..CLIENTS).prop_map(Event::Reconnect),
        8 => (0..CLIENTS, any::<bool>(), 0..3_usize).prop_map(|(w, up, i)| Event::Lose(w, up, i)),
        1 => who().prop_map(Event::ReloadLevel),
        2 => (0..CLIENTS, any::<bool>()).prop_map(|(w, is_near)| Event::Move(w, is_near)),
    ]
}

fn world(game: &mut Game, who: usize) -> &mut Side {
    game.peers.get_mut(who).map_or(&mut game.world, |peer| &mut peer.world)
}

fn observe(game: &mut Game, who: usize, is_near: bool) {
    let cell = IVec3::X * if is_near { 0 } else { 1000 };
    game.world.interests.insert(who as i32, vec![Interest::around(cell, 16, 0)]);
}

fn play(game: &mut Game, event: &Event) {
    match *event {
        Event::Fill(who, cells, block) => {
            let world = world(game, who);
            world.layer_mut().fill_box(cells, plain(block)).unwrap();
            world.allowed.extend(cells.cells().map(|at| (at, plain(block))));
        }
        Event::Write(who, at, block) => {
            world(game, who).layer_mut().write(at, plain(block)).unwrap();
            world(game, who).allowed.insert(at, plain(block));
        }
        Event::Clear(who) => {
            world(game, who).layer_mut().clear();
            world(game, who).allowed.clear();
        }
        Event::Load(who, true) => world(game, who).layer_mut().load_area(field()).unwrap(),
        Event::Load(who, false) => {
            if let Some(layer) = world(game, who).layer_mut().endless_mut() {
                layer.areas_of(field()).cells().for_each(|area| layer.unload(area));
            }
        }
        Event::Step(CLIENTS, most) => game.step_authority(most),
        Event::Step(who, most) => game.step_client(who, most),
        Event::Lose(who, true, index) => _ = game.peers[who].up.remove(index),
        Event::Lose(who, false, index) => _ = game.peers[who].down.remove(index),
        Event::ReloadLevel(CLIENTS) => game.authority = Default::default(),
        Event::ReloadLevel(who) => game.peers[who].client = Default::default(),
        Event::Reconnect(who) => game.reconnect(who),
        Event::Move(who, is_near) => observe(game, who, is_near),
    }
}

fn converges(is_endless: bool) {
    let events = prop::collection::vec(any_event(), 0..150);
    for_all(60, (events, any::<[bool; 2]>()), |(events, [has_filter, starts_joined])| {
        let new_world = |side| Side::new(ChunkSize::new(side).unwrap(), is_endless);
        let peers = [16, 8, 16].map(|side| Peer { world: new_world(side), ..Peer::default() });
        let mut game = Game { world: new_world(16), peers: peers.into(), ..Game::default() };
        game.world.permission = if has_filter { Permission::Filter } else { Permission::Everybody };
        (0..CLIENTS).for_each(|who| observe(&mut game, who, true));
        if starts_joined {
            game.settle();
        }
        events.iter().for_each(|event| play(&mut game, event));
        game.settle();
        (0..CLIENTS).for_each(|who| observe(&mut game, who, true));
        game.settle();

        assert_eq!(game.authority.take_notices(), []);
        (0..=CLIENTS).for_each(|who| play(&mut game, &Event::Load(who, true)));
        for at in field().cells() {
            let truth = game.world.layer().get(at).unwrap();
            if has_filter {
                let expected = game.world.allowed.get(&at).copied();
                assert_eq!(truth, expected.unwrap_or(game.world.unedited(at)), "at {at}");
            }
            for (id, peer) in game.peers.iter().enumerate() {
                assert_eq!(peer.world.layer().get(at).unwrap(), truth, "client {id} at {at}");
            }
        }
    });
}

#[test]
fn finite_worlds_converge() {
    converges(false);
}

#[test]
fn endless_worlds_converge() {
    converges(true);
}

#[test]
fn a_client_that_outruns_the_limits_loses_nothing() {
    let mut game = Game::joined(2);
    for x in 0..300 {
        game.peers[0].world.layer_mut().write(IVec3::new(x, 0, 0), plain(2)).unwrap();
        game.step_client(0, 0);
    }
    let layer = game.peers[0].world.layer_mut();
    layer.fill_box(span([0, 16, 0], [319, 31, 319]), plain(3)).unwrap();
    // A string, in the form that Godot gives it.
    let text = [&[4, 0, 0, 0, 0x60, 0xEA, 0, 0], &[b'a'; 60_000][..]].concat();
    layer.set_metadata(IVec3::ZERO, Some(Metadata::new(&text).unwrap())).unwrap();
    let expected = layer.grid().clone();
    game.settle();
    assert_eq!(game.authority.take_notices(), []);
    assert!(game.peers.iter().all(|peer| *peer.world.layer().grid() == expected));
}

#[test]
fn others_edits_stay_out_of_a_running_recording() {
    let mut game = Game::joined(1);
    (0..2).for_each(|_| game.peers[0].world.game.world.layers_mut().begin_patch().unwrap());
    game.peers[0].world.layer_mut().write(IVec3::X, plain(2)).unwrap();
    game.world.layer_mut().write(IVec3::Y, plain(3)).unwrap();
    game.world.layer_mut().write(IVec3::splat(40), plain(3)).unwrap();
    game.settle();
    assert_eq!(game.world.layer().grid().voxel_count(), 3);
    for _ in 0..2 {
        let patch = game.peers[0].world.game.world.layers_mut().end_patch().unwrap();
        assert_eq!(patch.layers[0].1.changes().unwrap(), [(IVec3::X, plain(0), plain(2))]);
    }
}

#[test]
fn no_edit_is_lost_with_a_third_of_all_packets() {
    for_all(10, prop::collection::vec(0..3, 97), |dice| {
        let (mut game, mut dice) = (Game::joined(1), dice.into_iter().cycle());
        for step in 0..200 {
            let at = IVec3::new(step % 50, 0, step / 50);
            game.world.layer_mut().write(at, plain(2)).unwrap();
            game.peers[0].world.layer_mut().write(at + IVec3::Y, plain(3)).unwrap();
            game.step_client(0, 3);
            game.peers[0].up.retain(|_| dice.next() != Some(0));
            game.step_authority(3);
            game.peers[0].down.retain(|_| dice.next() != Some(0));
        }
        game.settle();
        assert_eq!(game.world.layer().grid().voxel_count(), 400);
        assert!(game.peers[0].world.layer().grid() == game.world.layer().grid());
    });
}
