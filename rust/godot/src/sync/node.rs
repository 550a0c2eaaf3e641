//! The node: its place in the tree, and its turn in each frame.

use std::sync::Arc;

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use voxel_arena_core::sync::remove_taps;

use super::network::{self, Seat};
use super::replica::WorldReplica;
use super::role::{Arrival, Role};
use crate::report;
use crate::watch::Watch;
use crate::world::SharedWorld;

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

    /// Set while it is in the tree and at work.
    post: Option<Post>,
    seat: Option<Seat>,
    /// Taken out during a turn, so that scripts can use the node.
    role: Option<Role>,
    is_caught_up: bool,
    arrivals: Vec<Arrival>,
    base: Base<Node>,
}

struct Post {
    world: Arc<SharedWorld>,
    /// Connected to the tree's `process_frame`, which also comes while the game is paused.
    turn: Watch,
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
    fn parent_world(&self) -> Option<Arc<SharedWorld>> {
        SharedWorld::find(self.base().get_parent()?.instance_id())
    }

    fn start(&mut self) {
        network::listen(&mut self.base_mut());
        let Some(world) = self.parent_world() else {
            return report::error("VoxelSynchronizer", "its parent must be a VoxelWorld");
        };
        if !world.claim_for_synchronizer() {
            return report::error("VoxelSynchronizer", "its world has another one already");
        }
        // Before the world's first turn, in which it would open its database.
        if Seat::of(&self.base()).is_some_and(|seat| !seat.is_authority()) {
            world.set_guest(true);
        }
        let id = self.base().instance_id();
        let turn = Watch::of_signal(self.base().get_tree().upcast(), "process_frame", move || {
            Gd::try_from_instance_id(id).map(Self::take_turn).unwrap_or_default();
        });
        self.post = Some(Post { world, turn });
    }

    fn stop(&mut self) {
        let Some(Post { world, turn }) = self.post.take() else { return };
        drop(turn);
        let mut replica = WorldReplica::new(world.clone(), Callable::invalid());
        if let Some(role) = self.role.take() {
            network::send(&mut self.base_mut(), role.leave(&mut replica));
        }
        (self.seat, self.is_caught_up, self.arrivals) = (None, false, Vec::new());
        remove_taps(&mut replica);
        world.release_from_synchronizer();
    }

    fn take_turn(mut this: Gd<Self>) {
        let mut node = this.clone().upcast::<Node>();
        let seat = Seat::of(&node);
        let mut own = this.bind_mut();
        let Some(shared) = own.post.as_ref().map(|post| post.world.clone()) else { return };
        let mut world = WorldReplica::new(shared.clone(), own.edit_filter.clone());
        let (mut role, arrivals) = (own.role.take(), std::mem::take(&mut own.arrivals));
        let old_seat = std::mem::replace(&mut own.seat, seat);
        drop(own);

        let is_client = |seat: Option<Seat>| seat.is_some_and(|seat| !seat.is_authority());
        // A client learns its id on connecting, and the edits of that frame count.
        if seat != old_seat && !(is_client(seat) && is_client(old_seat)) {
            remove_taps(&mut world);
        }
        if seat != old_seat || role.is_none() {
            role = seat.map(Role::new);
        }
        shared.set_guest(is_client(seat));
        let Some(mut role) = role else { return };
        let has_caught_up = role.step(&mut world, &network::peers(&node), &arrivals);

        // A script may have freed it, or taken it out of the tree.
        if !this.is_instance_valid() || this.bind().seat != seat {
            return;
        }
        let failed = network::send(&mut node, role.take_packets());
        failed.into_iter().for_each(|peer| role.close(peer));
        let mut own = this.bind_mut();
        own.is_caught_up = role.is_synchronized();
        own.role = Some(role);
        drop(own);
        if has_caught_up {
            node.emit_signal("synchronized", &[]);
        }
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
        let seat = self.base().is_inside_tree().then(|| Seat::of(&self.base())).flatten();
        seat.is_none_or(Seat::is_authority) || (seat == self.seat && self.is_caught_up)
    }

    /// Returns `true` on a client that has made edits which the authority has yet to make or
    /// refuse. Wait until it is `false` before closing the connection, or they may be lost.
    #[func]
    fn has_pending_edits(&self) -> bool {
        self.post.as_ref().zip(self.role.as_ref()).is_some_and(|(post, role)| {
            role.has_pending_edits(&mut WorldReplica::new(post.world.clone(), Callable::invalid()))
        })
    }

    /// Takes a packet from another peer's synchronizer. It is not for scripts to call.
    #[func(rename = _receive)]
    fn receive(&mut self, packet: Variant) {
        if self.post.is_some()
            && let Some(api) = self.base().get_multiplayer()
            && api.get_remote_sender_id() != 0
        {
            // Any other type counts as an empty packet, which is a damaged one.
            let is_bytes = packet.get_type() == VariantType::PACKED_BYTE_ARRAY;
            let bytes = if is_bytes { packet.to() } else { PackedByteArray::new() };
            self.arrivals.push((api.get_remote_sender_id(), bytes));
        }
    }
}
