//! Being the authority or a client, one frame at a time.

use std::time::Duration;

use super::{Authority, Client, Host, Leaving, Notice, PeerId};
use crate::world::World;

/// A peer's place in a networked game. When any of it changes, all sessions start afresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Connection {
    /// Tells it from earlier connections.
    pub id: u64,
    /// This peer.
    pub own_id: PeerId,
    /// The peer whose world is the true one.
    pub authority: PeerId,
}

impl Connection {
    /// Whether another peer is the authority.
    pub fn is_client(self) -> bool {
        self.own_id != self.authority
    }
}

#[derive(Default)]
enum Role {
    #[default]
    Offline,
    Authority(Box<Authority>),
    /// With its authority.
    Client(Box<Client>, PeerId),
}

/// One world's part in a multiplayer game.
#[derive(Default)]
pub struct Peer {
    connection: Option<Connection>,
    role: Role,
}

impl Peer {
    /// Takes the role that fits `connection`; none means that the game is not networked.
    pub fn connect(&mut self, world: &mut World, connection: Option<Connection>) {
        world.set_shared(connection.is_some());
        world.set_client(connection.is_some_and(Connection::is_client));
        if std::mem::replace(&mut self.connection, connection) == connection {
            return;
        }
        self.role = match (connection, std::mem::take(&mut self.role)) {
            (None, _) => Role::Offline,
            (Some(new), _) if !new.is_client() => Role::Authority(Box::default()),
            // A client learns its id on connecting, and the edits of that frame count.
            (Some(new), Role::Client(old, _)) => {
                Role::Client(old.restarted().into(), new.authority)
            }
            (Some(new), _) => Role::Client(Box::default(), new.authority),
        };
    }

    /// Does one frame's work. `connected` are the peers that can be reached, and `now` counts from
    /// any fixed moment.
    pub fn step(
        &mut self,
        host: &mut impl Host,
        connected: &[PeerId],
        packets: &[(PeerId, Vec<u8>)],
        now: Duration,
    ) -> Vec<Notice> {
        match &mut self.role {
            Role::Offline => Vec::new(),
            Role::Authority(authority) => {
                packets.iter().for_each(|(peer, bytes)| authority.receive(*peer, bytes, now));
                authority.retain(connected);
                authority.step(host, now);
                authority.take_notices()
            }
            Role::Client(client, authority) if connected.contains(authority) => {
                let own = packets.iter().filter(|(sender, _)| sender == authority);
                own.for_each(|(_, bytes)| client.receive(bytes));
                client.step(host, now);
                client.take_notices()
            }
            Role::Client(client, _) => {
                client.wait(host);
                Vec::new()
            }
        }
    }

    /// False on a client until it has the authority's world.
    pub fn is_synchronized(&self) -> bool {
        !matches!(&self.role, Role::Client(client, _) if !client.is_synchronized())
    }

    /// See [`Client::has_pending_edits`].
    pub fn has_pending_edits(&self, world: &World) -> bool {
        matches!(&self.role, Role::Client(client, _) if client.has_pending_edits(world))
    }

    /// The packets to send now, in this order.
    pub fn take_packets(&mut self, now: Duration) -> Vec<(PeerId, Vec<u8>)> {
        match &mut self.role {
            Role::Offline => Vec::new(),
            Role::Authority(authority) => authority.take_packets(now),
            Role::Client(client, to) => {
                client.take_packets(now).into_iter().map(|p| (*to, p)).collect()
            }
        }
    }

    /// Gives the packets that end an authority's sessions, or else what is left of a client.
    pub fn leave(self, host: &mut impl Host) -> (Vec<(PeerId, Vec<u8>)>, Option<Leaving>) {
        host.with_world(|world| world.set_shared(false));
        match self.role {
            Role::Offline => (Vec::new(), None),
            Role::Authority(authority) => (authority.leave(), None),
            Role::Client(client, _) => (Vec::new(), Some(Leaving::new(*client, host))),
        }
    }
}
