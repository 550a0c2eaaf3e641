//! The node: its place in the tree, and its turn in each frame.

use std::sync::Arc;
use std::time::Duration;

use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, Time};
use godot::prelude::*;
use voxel_arena_core::sync::limits::MAX_EDIT_BYTES;
use voxel_arena_core::sync::{Connection, Host, Notice, Peer, PeerId};

use super::host::WorldHost;
use super::network;
use crate::handle::WorldHandle;
use crate::report;
use crate::watch::Watch;

const MEMBER: &str = "VoxelSynchronizer";

/// Keeps a [VoxelWorld] the same on every multiplayer peer.
///
/// Add one as a child of the world, at the same path on every peer. It picks up all edits by
/// itself, and works over any [MultiplayerPeer]. The true world is that of its multiplayer
/// authority, which is the server unless [method Node.set_multiplayer_authority] says otherwise. A
/// peer that joins is given that world in place of its own.
///
/// A client's edit shows at once and goes to the authority, whose [member edit_filter] can refuse
/// it. Of an endless layer only edits are sent, and only to the peers that are near them; see
/// [member VoxelObserver.peer_id].
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct VoxelSynchronizer {
    /// Called on the authority before each edit of a client, with the peer's id and a [VoxelPatch]
    /// of what would change. It cannot await, and returns `true` to allow the edit. Otherwise all of the edit is
    /// taken back on that client, and no other sees it. With no filter, all edits are allowed.
    #[var]
    #[init(val = Callable::invalid())]
    edit_filter: Callable,

    /// Set while it is in the tree and at work. The watch is on the tree's `process_frame`, which
    /// also comes while the game is paused.
    world: Option<(Arc<WorldHandle>, Watch)>,
    /// Taken out during a turn, so that scripts can use the node.
    peer: Option<Peer>,
    /// The connection on which it has caught up.
    synchronized_on: Option<Connection>,
    packets: Vec<(PeerId, Vec<u8>)>,
    base: Base<Node>,
}

#[godot_api]
impl INode for VoxelSynchronizer {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => self.start(),
            NodeNotification::EXIT_TREE => self.stop(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let orphan =
            "A VoxelSynchronizer works only as a direct child of a VoxelWorld. Move it under one.";
        self.parent_world().is_none().then_some(GString::from(orphan)).into_iter().collect()
    }
}

impl VoxelSynchronizer {
    fn parent_world(&self) -> Option<Arc<WorldHandle>> {
        WorldHandle::find(self.base().get_parent()?.instance_id())
    }

    fn start(&mut self) {
        network::listen(&mut self.base_mut());
        let Some(world) = self.parent_world() else {
            return report::error(MEMBER, "its parent must be a VoxelWorld");
        };
        if world.set_has_synchronizer(true) {
            return report::error(MEMBER, "its world has another one already");
        }
        // Before the world's first turn, in which it would open its database.
        if network::connection(&self.base()).is_some_and(Connection::is_client) {
            world.edit(|world| world.set_client(true));
        }
        let id = self.base().instance_id();
        let turn = Watch::of_signal(self.base().get_tree().upcast(), "process_frame", move || {
            Gd::try_from_instance_id(id).map(Self::take_turn).unwrap_or_default();
        });
        self.world = Some((world, turn));
    }

    fn stop(&mut self) {
        let Some((world, _)) = self.world.take() else { return };
        if let Some(peer) = self.peer.take() {
            let packets = peer.leave(&mut WorldHost::new(world.clone(), Callable::invalid()));
            network::send(&mut self.base_mut(), packets);
        }
        (self.synchronized_on, self.packets) = (None, Vec::new());
        world.set_has_synchronizer(false);
        if world.lock().is_client() {
            // Deferred, so that a world that is being freed or moved does not open its database.
            let resume = Callable::from_sync_fn("VoxelArena.resume", move |_| {
                if !world.has_synchronizer() {
                    world.save_other_users();
                    world.edit(|world| world.set_client(false));
                }
            });
            resume.call_deferred(&[]);
        }
    }

    fn take_turn(mut this: Gd<Self>) {
        let mut node = this.clone().upcast::<Node>();
        let (connection, mut own) = (network::connection(&node), this.bind_mut());
        let Some(world) = own.world.as_ref().map(|(world, _)| world.clone()) else { return };
        let mut host = WorldHost::new(world.clone(), own.edit_filter.clone());
        let (mut peer, packets) =
            (own.peer.take().unwrap_or_default(), std::mem::take(&mut own.packets));
        drop(own);

        if world.lock().is_client() && !connection.is_some_and(Connection::is_client) {
            world.save_other_users();
        }
        host.with_world(|world| peer.connect(world, connection));
        let now = Duration::from_micros(Time::singleton().get_ticks_usec());
        let notices = peer.step(&mut host, &network::peers(&node), &packets, now);
        notices.iter().for_each(log);

        // A script may have freed it, or taken it out of the tree.
        if !this.is_instance_valid() || this.bind().world.is_none() {
            return;
        }
        network::send(&mut node, peer.take_packets()).into_iter().for_each(|id| peer.close(id));
        let mut own = this.bind_mut();
        own.synchronized_on = connection.filter(|_| peer.is_synchronized());
        own.peer = Some(peer);
        drop(own);
        if notices.contains(&Notice::Synchronized) {
            node.emit_signal("synchronized", &[]);
        }
    }
}

fn log(notice: &Notice) {
    match notice {
        Notice::Synchronized => {}
        Notice::Fault(fault) => {
            report::error(MEMBER, format_args!("dropped a message from the authority: {fault}"));
        }
        Notice::ClientFault(peer, fault) => {
            godot_warn!("{MEMBER}: dropped a message from peer {peer}: {fault}.");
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

#[godot_api]
impl VoxelSynchronizer {
    /// Emitted on a client each time that it has joined and has the authority's world: of endless
    /// layers, the edits near the observers that it has there by then.
    #[signal]
    fn synchronized();

    /// Returns `false` on a client from when it begins to connect until [signal synchronized], and
    /// `true` on the authority and in a game that is not networked.
    #[func]
    fn is_synchronized(&self) -> bool {
        let node = self.base();
        let connection = node.is_inside_tree().then(|| network::connection(&node)).flatten();
        !connection.is_some_and(Connection::is_client) || connection == self.synchronized_on
    }

    /// Returns `true` on a client that has made edits which the authority has yet to make or
    /// refuse. Wait until it is `false` before closing the connection, or they may be lost.
    #[func]
    fn has_pending_edits(&self) -> bool {
        let both = self.world.as_ref().zip(self.peer.as_ref());
        both.is_some_and(|((world, _), peer)| peer.has_pending_edits(&world.lock()))
    }

    /// Takes a packet from another peer's synchronizer. It is not for scripts to call.
    #[func(rename = _receive)]
    fn receive(&mut self, packet: Variant) {
        if self.world.is_some()
            && let Some(api) = self.base().get_multiplayer()
            && api.get_remote_sender_id() != 0
        {
            // Any other type counts as an empty packet, which is a damaged one.
            let is_bytes = packet.get_type() == VariantType::PACKED_BYTE_ARRAY;
            let bytes = if is_bytes { packet.to() } else { PackedByteArray::new() };
            self.packets.push((api.get_remote_sender_id(), bytes.to_vec()));
        }
    }
}
