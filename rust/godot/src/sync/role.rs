//! Being the authority or a client, one frame at a time.

use std::time::Duration;

use godot::classes::Time;
use godot::prelude::*;
use voxel_arena_core::sync::limits::MAX_EDIT_BYTES;
use voxel_arena_core::sync::{Authority, Client, Notice, PeerId};

use super::network::Seat;
use super::replica::WorldReplica;
use crate::report;

const MEMBER: &str = "VoxelSynchronizer";

/// A packet and its sender.
pub type Arrival = (PeerId, PackedByteArray);

pub enum Role {
    Authority(Box<Authority>),
    /// With its authority.
    Client(Box<Client>, PeerId),
}

impl Role {
    pub fn new(seat: Seat) -> Self {
        match seat.is_authority() {
            true => Self::Authority(Box::default()),
            false => Self::Client(Box::default(), seat.authority),
        }
    }

    pub fn is_synchronized(&self) -> bool {
        match self {
            Self::Authority(_) => true,
            Self::Client(client, _) => client.is_synchronized(),
        }
    }

    pub fn has_pending_edits(&self, world: &mut WorldReplica) -> bool {
        matches!(self, Self::Client(client, _) if client.has_pending_edits(world))
    }

    /// Does one frame's work, which may run scripts. Says whether a client has just caught up.
    pub fn step(&mut self, world: &mut WorldReplica, peers: &[PeerId], news: &[Arrival]) -> bool {
        let now = Duration::from_micros(Time::singleton().get_ticks_usec());
        match self {
            Self::Authority(authority) => {
                news.iter()
                    .for_each(|(peer, bytes)| authority.receive(*peer, bytes.as_slice(), now));
                authority.retain(peers);
                authority.step(world, now);
                for (peer, fault) in authority.take_faults() {
                    godot_warn!("{MEMBER}: dropped a message from peer {peer}: {fault}.");
                }
                false
            }
            Self::Client(client, authority) if peers.contains(authority) => {
                let own = news.iter().filter(|(sender, _)| sender == authority);
                own.for_each(|(_, bytes)| client.receive(bytes.as_slice()));
                client.step(world, now);
                let notices = client.take_notices();
                notices.iter().for_each(log);
                notices.contains(&Notice::Synchronized)
            }
            Self::Client(client, _) => {
                client.wait(world);
                false
            }
        }
    }

    pub fn take_packets(&mut self) -> Vec<(PeerId, Vec<u8>)> {
        match self {
            Self::Authority(authority) => authority.take_packets(),
            Self::Client(client, authority) => {
                client.take_packets().into_iter().map(|packet| (*authority, packet)).collect()
            }
        }
    }

    /// Ends the session with a peer.
    pub fn close(&mut self, peer: PeerId) {
        match self {
            Self::Authority(authority) => authority.close(peer),
            Self::Client(client, _) => client.close(),
        }
    }

    /// The packets that end all its sessions.
    pub fn leave(self, world: &mut WorldReplica) -> Vec<(PeerId, Vec<u8>)> {
        match self {
            Self::Authority(authority) => authority.leave(),
            Self::Client(mut client, authority) => {
                client.leave(world).into_iter().map(|packet| (authority, packet)).collect()
            }
        }
    }
}

fn log(notice: &Notice) {
    match notice {
        Notice::Synchronized => {}
        Notice::Fault(fault) => {
            report::error(MEMBER, format_args!("dropped a message from the authority: {fault}"));
        }
        Notice::EditTooLarge => report::error(
            MEMBER,
            format_args!(
                "an edit is taken back: a client may send at most {MAX_EDIT_BYTES} bytes for one \
                 chunk at a time, metadata included"
            ),
        ),
        Notice::OtherKind(name) => godot_warn!(
            "{MEMBER}: the layer '{name}' has a source on only one of this peer and the authority. Generated cells are never sent, so give it the same source on both."
        ),
    }
}
