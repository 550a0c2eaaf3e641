//! Worlds without an engine, and queues between them.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use voxel_arena_core::executor::Executor;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{Chunk, ChunkSize, Source};
use voxel_arena_core::layer::Patch;
use voxel_arena_core::streaming::Interest;
use voxel_arena_core::sync::{Authority, Client, Host, PeerId, Permission};
use voxel_arena_core::voxel::Cell;
use voxel_arena_core::world::{World, WorldLayer};

use crate::support::{game, plain};

/// The filter refuses any edit that writes this block.
pub const FORBIDDEN: u32 = 7;

/// Block 1 below height 0, with any identity.
pub struct Plain(pub &'static str);

impl Source for Plain {
    fn generate(&self, coords: IVec3) -> Option<Arc<Chunk>> {
        (coords.y < 0).then(|| Arc::new(Chunk::uniform(ChunkSize::DEFAULT, plain(1))))
    }

    fn identity(&self) -> String {
        self.0.into()
    }

    fn is_parallel(&self) -> bool {
        false
    }
}

/// A world with one layer, and the game around it.
pub struct Side {
    pub game: game::Game,
    pub interests: HashMap<PeerId, Vec<Interest>>,
    pub permission: Permission,
    /// What each edit that the filter allowed gave its cells.
    pub allowed: HashMap<IVec3, Cell>,
}

impl Default for Side {
    fn default() -> Self {
        Self::new(ChunkSize::DEFAULT, false)
    }
}

impl Side {
    pub fn new(size: ChunkSize, is_endless: bool) -> Self {
        let mut game =
            game::Game::new(Executor::inline(), is_endless.then(|| Arc::new(Plain("plain")) as _));
        game.world.layers_mut().set_chunk_size(size).unwrap();
        Self {
            game,
            interests: HashMap::new(),
            permission: Permission::Everybody,
            allowed: HashMap::new(),
        }
    }

    pub fn layer(&self) -> &WorldLayer {
        &self.game.world.layers()[0]
    }

    pub fn layer_mut(&mut self) -> &mut WorldLayer {
        self.game.layer()
    }

    pub fn unedited(&self, at: IVec3) -> Cell {
        plain(u32::from(self.layer().is_endless() && at.y < 0))
    }
}

impl Host for Side {
    fn with_world<T>(&mut self, work: impl FnOnce(&mut World) -> T) -> T {
        work(&mut self.game.world)
    }

    fn arrange_layers(&mut self, names: &[&str]) {
        assert_eq!(names, [self.layer().name()]);
    }

    fn interests(&mut self, peer: PeerId) -> Vec<Interest> {
        self.interests.get(&peer).cloned().unwrap_or_default()
    }

    fn permission(&self) -> Permission {
        self.permission
    }

    fn allows(&mut self, _: PeerId, patch: Patch) -> bool {
        let changes = patch.layers[0].1.changes().unwrap();
        for &(at, old, _) in &changes {
            assert_eq!(self.layer().get(at).unwrap(), old, "the filter sees the true old values");
        }
        let is_allowed = changes.iter().all(|change| change.2 != plain(FORBIDDEN));
        self.allowed.extend(changes.iter().filter(|_| is_allowed).map(|&(at, _, new)| (at, new)));
        is_allowed
    }
}

#[derive(Default)]
pub struct Peer {
    pub world: Side,
    pub client: Client,
    pub up: VecDeque<Vec<u8>>,
    pub down: VecDeque<Vec<u8>>,
}

/// A peer's id is its index.
#[derive(Default)]
pub struct Game {
    pub world: Side,
    pub authority: Authority,
    pub peers: Vec<Peer>,
    pub now: Duration,
}

impl Game {
    /// Finite worlds, with all clients joined.
    pub fn joined(clients: usize) -> Self {
        let mut game = Self::default();
        game.peers.resize_with(clients, Peer::default);
        game.settle();
        game
    }

    /// The authority's frame, in which up to `most` packets of each client arrive.
    pub fn step_authority(&mut self, most: usize) {
        self.now += Duration::from_millis(50);
        for (id, peer) in self.peers.iter_mut().enumerate() {
            for packet in peer.up.drain(..most.min(peer.up.len())) {
                self.authority.receive(id as PeerId, &packet, self.now);
            }
        }
        self.authority.step(&mut self.world, self.now);
        for (id, packet) in self.authority.take_packets(self.now) {
            self.peers[id as usize].down.push_back(packet);
        }
    }

    pub fn step_client(&mut self, id: usize, most: usize) {
        let Peer { world, client, up, down } = &mut self.peers[id];
        down.drain(..most.min(down.len())).for_each(|packet| client.receive(&packet));
        client.step(world, self.now);
        up.extend(client.take_packets(self.now));
    }

    /// Loses all that is under way.
    pub fn reconnect(&mut self, id: usize) {
        let others = (0..self.peers.len() as PeerId).filter(|&other| other != id as PeerId);
        self.authority.retain(&Vec::from_iter(others));
        let Peer { world, client, up, down } = &mut self.peers[id];
        client.wait(world);
        up.clear();
        down.clear();
    }

    /// Runs until nothing but probes and receipts has been sent for two seconds.
    pub fn settle(&mut self) {
        self.run_until_quiet();
        assert!(self.peers.iter().all(|peer| peer.client.is_synchronized()));
    }

    pub fn run_until_quiet(&mut self) {
        let has_news =
            |packets: &VecDeque<Vec<u8>>| packets.iter().any(|p| ![3, 6].contains(&p[0]));
        let mut quiet = 0;
        for _ in 0..10_000 {
            (0..self.peers.len()).for_each(|id| self.step_client(id, usize::MAX));
            let was_sent = self.peers.iter().any(|peer| has_news(&peer.up));
            self.step_authority(usize::MAX);
            let is_busy = was_sent || self.peers.iter().any(|peer| has_news(&peer.down));
            quiet = if is_busy { 0 } else { quiet + 1 };
            if quiet == 40 {
                return;
            }
        }
        panic!("the peers never fall silent");
    }
}
