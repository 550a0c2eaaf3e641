//! Who may edit, and what peers must agree on.

use std::sync::Arc;
use std::time::Duration;

use voxel_arena_core::blocks::{NameTable, NamedBlock};
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{Chunk, ChunkSize, Source};
use voxel_arena_core::layer::{Direction, Editable};
use voxel_arena_core::meshing::MeshSettings;
use voxel_arena_core::streaming::Interest;
use voxel_arena_core::sync::{Leaving, Notice, Permission};
use voxel_arena_core::voxel::{Cell, CellBox, Metadata};

use crate::network::{Game, Peer, Plain, Side};
use crate::support::game::GROUND;
use crate::support::{id, plain, span};

const AT: IVec3 = IVec3::ONE;

fn endless_game() -> Game {
    let side = || Side::new(ChunkSize::DEFAULT, true);
    let peers = vec![Peer { world: side(), ..Peer::default() }];
    let mut game = Game { world: side(), peers, ..Game::default() };
    game.world.interests.insert(0, vec![Interest::around(AT, 16, 0)]);
    game
}

/// An integer, in the form that Godot gives it.
fn gold(amount: u8) -> Option<Metadata> {
    Metadata::new(&[2, 0, 0, 0, amount, 0, 0, 0]).ok()
}

#[test]
fn edits_are_refused_with_one_notice_until_the_game_allows_them() {
    let mut game = Game::joined(1);
    game.world.permission = Permission::Nobody;
    for _ in 0..2 {
        game.peers[0].world.layer_mut().write(AT, plain(2)).unwrap();
        game.settle();
        assert!(
            game.world.layer().grid().is_empty() && game.peers[0].world.layer().grid().is_empty()
        );
    }
    assert_eq!(game.authority.take_notices(), [Notice::EditsNotAllowed(0)]);
}

#[test]
fn the_last_edit_of_a_peer_that_is_gone_is_made() {
    let mut game = Game::joined(1);
    let Peer { world, client, .. } = &mut game.peers[0];
    world.layer_mut().write(AT, plain(2)).unwrap();
    client.step(world, game.now);
    client.take_packets(game.now).iter().for_each(|p| game.authority.receive(0, p, game.now));
    game.authority.retain(&[]);
    game.step_authority(0);
    assert_eq!(game.world.layer().get(AT), Ok(plain(2)));
}

#[test]
fn peers_are_synchronized_only_with_equal_sources() {
    let mut game = endless_game();
    let (id, name) = (game.world.layer().id(), game.world.layer().name().to_owned());
    game.world.game.world.set_source(id, Some(Arc::new(Plain("seed 2"))));
    game.run_until_quiet();
    assert!(!game.peers[0].client.is_synchronized());
    assert_eq!(game.peers[0].client.take_notices(), [Notice::OtherSource(name)]);
    game.peers[0].world.game.world.set_source(id, Some(Arc::new(Plain("seed 2"))));
    game.settle();
    assert_eq!(game.peers[0].client.take_notices(), [Notice::Synchronized]);
}

#[test]
fn an_attribute_edit_changes_that_attribute_of_that_voxel_or_nothing() {
    let marked = |cell: Cell| cell.with_attributes(cell.attributes().with_user_data(9));
    let cases = [
        (plain(2), gold(0), marked(plain(2))),
        (plain(0), None, plain(0)),
        (plain(3), None, plain(3)),
    ];
    for (mut game, (cell, metadata, expected)) in
        cases.into_iter().flat_map(|case| [(Game::joined(1), case.clone()), (endless_game(), case)])
    {
        game.world.layer_mut().write(AT, plain(2)).unwrap();
        game.world.layer_mut().set_metadata(AT, gold(100)).unwrap();
        game.settle();
        game.peers[0].world.layer_mut().update(AT, marked).unwrap();
        game.world.layer_mut().write(AT, cell).unwrap();
        _ = game.world.layer_mut().set_metadata(AT, metadata.clone());
        game.settle();
        for side in [&game.world, &game.peers[0].world] {
            let grid = side.layer().grid();
            assert_eq!((grid.get(AT), grid.metadata(AT)), (expected, metadata.as_ref()));
        }
    }
}

#[test]
fn a_voxel_that_is_placed_and_then_marked_arrives() {
    let mut game = Game::default();
    game.peers.push(Peer::default());
    game.step_client(0, 0);
    game.peers[0].world.layer_mut().write(AT, plain(2)).unwrap();
    game.step_client(0, 0);
    game.peers[0].world.layer_mut().set_metadata(AT, gold(1)).unwrap();
    game.settle();
    assert_eq!(game.world.layer().grid().metadata(AT), gold(1).as_ref());
}

#[test]
fn undo_leaves_what_another_peer_has_built_since() {
    let mut game = Game::joined(1);
    let layers = game.peers[0].world.game.world.layers_mut();
    layers.begin_patch().unwrap();
    layers[0].fill_box(span([0; 3], [1; 3]), plain(2)).unwrap();
    let patch = layers.end_patch().unwrap();
    game.settle();
    game.world.layer_mut().write(AT, plain(3)).unwrap();
    for (direction, count) in [(Direction::Revert, 1), (Direction::Apply, 8)] {
        game.settle();
        game.peers[0].world.game.world.layers_mut().play_unless_changed(&patch, direction).unwrap();
        game.settle();
        let grid = game.world.layer().grid();
        assert_eq!((grid.get(AT), grid.voxel_count()), (plain(3), count));
    }
}

#[test]
fn a_clients_wait_is_confirmed_once_the_edits_there_have_arrived() {
    let (mut game, far) = (endless_game(), IVec3::X * 1000);
    game.world.layer_mut().write(far, plain(2)).unwrap();
    game.settle();
    game.peers[0].world.game.world.wait_for_area(Interest::of_box(CellBox::single(far)).ok());
    for step in 0..20 {
        if step == 10 {
            game.world.interests.insert(0, vec![Interest::around(far, 16, 0)]);
        }
        game.step_authority(usize::MAX);
        game.step_client(0, usize::MAX);
        let side = &game.peers[0].world;
        let is_confirmed = side.game.world.waits_for_authority().next().is_none();
        assert_eq!([is_confirmed, side.layer().get(far) == Ok(plain(2))], [step >= 10; 2]);
    }
}

#[test]
fn a_client_is_sent_the_edits_within_its_far_distance() {
    let (mut game, cells) = (endless_game(), [900, 1100].map(|x| IVec3::X * x));
    game.world.interests.insert(0, vec![Interest::around(AT, 16, 0).with_far(1000)]);
    for block in [2, 3] {
        cells.iter().for_each(|&at| game.world.layer_mut().write(at, plain(block)).unwrap());
        game.settle();
        let seen = cells.map(|at| game.peers[0].world.layer_mut().read_cell(at).unwrap());
        assert_eq!(seen, [plain(block), Cell::AIR]);
    }
}

#[test]
fn a_client_that_leaves_delivers_more_edits_than_may_wait_although_packets_are_lost() {
    let mut game = Game::joined(1);
    let Peer { mut world, client, .. } = std::mem::take(&mut game.peers[0]);
    let cells = span([0; 3], [95; 3]).cells().filter(|at| at.y < 1).map(|at| at * 16);
    cells.for_each(|at| world.layer_mut().write(at, plain(2)).unwrap());
    let (mut leaving, mut count) = (Leaving::new(client, &mut world), 0);
    while !leaving.is_over() {
        let Peer { up, down, .. } = &mut game.peers[0];
        let packets = leaving.step(&Vec::from(std::mem::take(down)), game.now);
        up.extend(packets.into_iter().filter(|_| (count += 1, count % 7 != 0).1));
        game.step_authority(usize::MAX);
    }
    game.authority.retain(&[]);
    (0..400).for_each(|_| game.step_authority(0));
    assert_eq!(game.world.layer().grid().voxel_count(), 96 * 96);
}

#[test]
fn a_client_that_leaves_gives_up_on_a_silent_authority() {
    let Peer { mut world, client, .. } = Game::joined(1).peers.remove(0);
    world.layer_mut().write(AT, plain(2)).unwrap();
    let mut leaving = Leaving::new(client, &mut world);
    for (seconds, is_over) in [(10, false), (12, false), (13, true)] {
        leaving.step(&[], Duration::from_secs(seconds));
        assert_eq!(leaving.is_over(), is_over);
    }
}

/// As a script whose variables are not exported.
struct Unexported(u32);

impl Source for Unexported {
    fn generate(&self, coords: IVec3) -> Option<Arc<Chunk>> {
        (coords.y < 0).then(|| Arc::new(Chunk::uniform(ChunkSize::DEFAULT, plain(self.0))))
    }

    fn identity(&self) -> String {
        String::new()
    }

    fn is_parallel(&self) -> bool {
        false
    }
}

#[test]
fn sources_with_equal_settings_must_make_blocks_of_equal_names() {
    let mut game = endless_game();
    for (name, is_equal) in [("", false), ("stone", true)] {
        for (side, block) in [(&mut game.world, 1), (&mut game.peers[0].world, 2)] {
            let named = NamedBlock { id: id(block), name: name.into(), aliases: Vec::new() };
            side.game.world.set_blocks(NameTable::new(vec![named]));
            side.game.world.set_source(GROUND, Some(Arc::new(Unexported(block))));
        }
        game.run_until_quiet();
        assert_eq!(game.peers[0].client.is_synchronized(), is_equal);
    }
}

#[test]
fn a_client_with_lighting_gets_the_edits_above_its_view() {
    let (mut game, roof) = (endless_game(), IVec3::new(0, 500, 0));
    let seen = |game: &mut Game| {
        game.settle();
        [1, -1].map(|side| game.peers[0].world.game.get((roof * side).to_array()))
    };
    [1, -1]
        .into_iter()
        .for_each(|side| game.world.layer_mut().write(roof * side, plain(2)).unwrap());
    assert_eq!(seen(&mut game), [plain(0), plain(1)]);
    let settings = MeshSettings { lighting: true, ..MeshSettings::default() };
    game.peers[0].world.game.world.meshes_mut().set_settings(settings);
    assert_eq!(seen(&mut game), [plain(2), plain(1)]);
    game.world.layer_mut().write(roof, plain(0)).unwrap();
    assert_eq!(seen(&mut game), [plain(0), plain(1)]);
}
