//! The node: its place in the tree, and its turn in each frame.

use std::sync::Arc;
use std::time::Duration;

use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, MultiplayerPeer, Time};
use godot::prelude::*;
use voxel_arena_core::sync::limits::MAX_EDIT_BYTES;
use voxel_arena_core::sync::{Connection, Host, Notice, Peer, PeerId};

use super::host::WorldHost;
use super::linger;
use super::network::{self, Inbox};
use crate::callable;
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
/// A client's edit shows at once and goes to the authority, which refuses it unless
/// [member allow_client_edits] or [member edit_filter] allows it. Of an endless layer only edits are sent, and only to the peers that are near them; see
/// [member VoxelObserver.peer_id].
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct VoxelSynchronizer {
    /// If `true` on the authority, every client may change any cell. An [member edit_filter], if
    /// there is one, decides instead.
    #[export]
    allow_client_edits: bool,
    /// Called on the authority before each edit of a client, with the peer's id and a [VoxelPatch]
    /// of what would change. It cannot await, and returns `true` to allow the edit. Otherwise all of the edit is
    /// taken back on that client, and no other sees it. With no filter, [member allow_client_edits] decides.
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
    inbox: Option<Inbox>,
    /// Those that came as remote calls.
    packets: Vec<(PeerId, Vec<u8>)>,
    /// A client's connection, held so that its last edits can follow once the game lets go of it.
    transport: Option<Gd<MultiplayerPeer>>,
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
        self.leave(&world);
        (self.synchronized_on, self.inbox, self.packets) = Default::default();
        world.set_has_synchronizer(false);
        if world.lock().is_client() {
            // Deferred, so that a world that is being freed or moved does not open its database.
            let resume = callable::thread_safe("VoxelArena.resume", move |_| {
                if !world.has_synchronizer() {
                    world.save_other_users();
                    world.edit(|world| world.set_client(false));
                }
            });
            resume.call_deferred(&[]);
        }
    }

    fn present_transport(&self) -> Option<Gd<MultiplayerPeer>> {
        self.base().get_multiplayer()?.get_multiplayer_peer()
    }

    /// Sends its last edits, and ends its sessions.
    fn leave(&mut self, world: &Arc<WorldHandle>) {
        let (transport, Some(peer)) = (self.transport.take(), self.peer.take()) else { return };
        let has_edits = peer.has_pending_edits(&world.lock());
        let (packets, client) =
            peer.leave(&mut WorldHost::new(world.clone(), Callable::invalid(), false));
        let Some((mut leaving, transport)) = client.zip(transport) else {
            return network::send(&mut self.base_mut(), packets);
        };
        let (tree, authority) = (self.base().get_tree(), self.base().get_multiplayer_authority());
        if let Some(inbox) = self.inbox.take().filter(|_| authority == network::SERVER) {
            return linger::start(tree, transport, Some((leaving, inbox)));
        }
        if self.present_transport().as_ref() == Some(&transport) {
            let packets = leaving.end().into_iter().map(|packet| (authority, packet));
            network::send(&mut self.base_mut(), packets.collect());
            has_edits.then(|| linger::start(tree, transport, None));
        }
    }

    fn take_turn(mut this: Gd<Self>) {
        let mut node = this.clone().upcast::<Node>();
        let (connection, mut own) = (network::connection(&node), this.bind_mut());
        let Some(world) = own.world.as_ref().map(|(world, _)| world.clone()) else { return };
        let transport = own.present_transport();
        if own.transport.is_some() && own.transport != transport {
            own.leave(&world);
        }
        own.transport = transport.filter(|_| connection.is_some_and(Connection::is_client));
        let mut host =
            WorldHost::new(world.clone(), own.edit_filter.clone(), own.allow_client_edits);
        let (mut peer, mut packets) =
            (own.peer.take().unwrap_or_default(), Inbox::update(&mut own.inbox, &node));
        packets.append(&mut own.packets);
        let must_wait = own
            .inbox
            .as_ref()
            .is_some_and(|own_inbox| linger::is_running(own_inbox, own.transport.as_ref()));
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
        if !must_wait {
            network::send(&mut node, peer.take_packets(now));
        }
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
        Notice::EditsNotAllowed(peer) => godot_warn!(
            "{MEMBER}: refused an edit of peer {peer}. To let clients edit, turn on allow_client_edits or set an edit_filter."
        ),
        Notice::OtherSource(name) => godot_warn!(
            "{MEMBER}: the layer '{name}' has another source than on the authority. This peer is not synchronized until both have the same, seed included."
        ),
        Notice::NoAnswer => godot_warn!(
            "{MEMBER}: the authority does not answer. It needs a VoxelSynchronizer at the same path."
        ),
    }
}

#[godot_api]
impl VoxelSynchronizer {
    /// Emitted on a client each time that it has joined or mended a loss, and has the authority's world and sources: of endless
    /// layers, the edits near the observers that it has there by then.
    #[signal]
    fn synchronized();

    /// Returns `false` on a client from when it begins to connect until [signal synchronized], and while
    /// it has another source or mends a loss. Returns
    /// `true` on the authority and in a game that is not networked.
    #[func]
    fn is_synchronized(&self) -> bool {
        let node = self.base();
        let connection = node.is_inside_tree().then(|| network::connection(&node)).flatten();
        !connection.is_some_and(Connection::is_client) || connection == self.synchronized_on
    }

    /// Returns `true` on a client that has made edits which the authority has yet to make or
    /// refuse. Wait until it is `false` before [method MultiplayerPeer.close], after which nothing can be sent.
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
