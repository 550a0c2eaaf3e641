//! The whole engine, on a fake clock and with no threads.

use std::collections::HashMap;

use proptest::collection::vec;
use voxel_arena_core::executor::Executor;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::layer::Patch;
use voxel_arena_core::streaming::Interest;
use voxel_arena_core::sync::{Connection, Host, Notice, Peer, PeerId, Permission};
use voxel_arena_core::world::World;

use crate::support::game::{Floor, Game};
use crate::support::{any_box, any_chunk_size, any_point, for_all, plain};

const NEAR: [i32; 3] = [1, 3, 1];
const FAR: [i32; 3] = [400, 3, 1];

fn observer(at: [i32; 3]) -> Vec<Interest> {
    vec![Interest::around(at.into(), 16, 16)]
}

impl Host for Game {
    fn with_world<T>(&mut self, work: impl FnOnce(&mut World) -> T) -> T {
        work(&mut self.world)
    }

    fn arrange_layers(&mut self, _: &[&str]) {}

    fn interests(&mut self, _: PeerId) -> Vec<Interest> {
        self.observers.clone()
    }

    fn permission(&self) -> Permission {
        Permission::Everybody
    }

    fn allows(&mut self, _: PeerId, _: Patch) -> bool {
        true
    }
}

/// Runs an authority, which is first, and a client for some seconds.
fn play_together(mut games: [&mut Game; 2], peers: &mut [Peer; 2]) {
    let mut under_way = Vec::new();
    for _ in 0..150 {
        for (id, (game, peer)) in (0..).zip(games.iter_mut().zip(peers.iter_mut())) {
            game.frame();
            peer.connect(&mut game.world, Some(Connection { id: 1, own_id: id, authority: 0 }));
            let now = game.now;
            let notices = peer.step(*game, &[1 - id], &under_way, now);
            assert!(notices.iter().all(|notice| *notice == Notice::Synchronized), "{notices:?}");
            under_way = peer.take_packets(now).into_iter().map(|(_, bytes)| (id, bytes)).collect();
        }
    }
}

#[test]
fn a_world_streams_saves_switches_databases_and_is_shared() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first.db", "second.db"].map(|name| folder.path().join(name));
    let floor = || Floor::new(500, "floor");

    let mut host = Game::open_on(&first, floor());
    host.observers = observer(NEAR);
    host.settle();
    let unedited = host.shown.clone();
    assert!(!unedited.is_empty());
    host.write(NEAR, 7);
    host.settle();
    let edited = host.shown.clone();
    assert_ne!(edited, unedited);

    host.observers = observer(FAR);
    host.settle();
    assert!(host.shown.keys().all(|section| !edited.contains_key(section)));
    assert!(!host.endless().loaded().contains(IVec3::ZERO));
    host.observers = observer(NEAR);
    host.settle();
    assert_eq!(host.shown, edited);

    for (path, expected) in [(&second, &unedited), (&first, &edited)] {
        host.world.set_database_path(Some(path.clone()));
        host.settle();
        assert_eq!(&host.shown, expected);
    }

    let (mut guest, mut peers) = (Game::on(floor()), [Peer::default(), Peer::default()]);
    guest.observers = observer(NEAR);
    play_together([&mut host, &mut guest], &mut peers);
    assert!(peers[1].is_synchronized());
    assert_eq!(guest.shown, edited);
    guest.write([2, 3, 1], 8);
    play_together([&mut host, &mut guest], &mut peers);
    assert_eq!(guest.shown, host.shown);

    // Nothing asks for a save, so the clock alone must have brought one.
    std::mem::forget(host);
    let copy = folder.path().join("copy.db");
    std::fs::copy(&first, &copy).unwrap();
    let mut restarted = Game::open_on(&copy, floor());
    assert_eq!([NEAR, [2, 3, 1]].map(|at| restarted.get(at)), [7, 8].map(plain));
}

#[test]
fn heights_are_those_of_a_plain_map() {
    // The number of blocks decides how many bits a chunk gives each cell.
    for blocks in [2u32, 4, 12, 200, 2000] {
        let writes = vec((any_point(-9..9), 0..blocks), 0..(blocks as usize).max(600));
        for_all(12, (any_chunk_size(), writes, any_box(-12..2, 24)), |(size, writes, region)| {
            let (mut game, mut cells) = (Game::new(Executor::inline(), None), HashMap::new());
            game.world.layers_mut().set_chunk_size(size).unwrap();
            for (at, block) in writes {
                game.write(at.to_array(), block);
                cells.insert(at, block);
            }
            let (min, max) = (region.min, region.max);
            let top = |x, z| {
                let is_filled = |&y: &i32| cells.get(&IVec3::new(x, y, z)).is_some_and(|&b| b > 0);
                (min.y..=max.y).rfind(is_filled).unwrap_or(min.y - 1)
            };
            let expected = (min.z..=max.z).flat_map(|z| (min.x..=max.x).map(move |x| top(x, z)));
            assert_eq!(game.world.layers_mut().heights(region).unwrap(), Vec::from_iter(expected));
        });
    }
}
