//! The little that the protocol needs of Godot's multiplayer.

use std::sync::{Arc, Mutex};

use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::classes::{MultiplayerApi, MultiplayerPeer};
use godot::prelude::*;
use voxel_arena_core::lock;
use voxel_arena_core::sync::{Connection, PeerId};

use crate::watch::Watch;

/// The synchronizer's method that packets arrive at, under an API that has no raw ones.
const METHOD: &str = "_receive";
const MAGIC: &[u8] = b"VXA";
/// The byte with which `SceneMultiplayer` starts a raw packet.
const RAW_COMMAND: u8 = 3;
pub const SERVER: PeerId = 1;

/// Each with the peer that it comes from or goes to.
type Packets = Vec<(PeerId, Vec<u8>)>;

/// None if the game is not networked.
pub fn connection(node: &Node) -> Option<Connection> {
    let peer = node.get_multiplayer()?.get_multiplayer_peer()?;
    let is_networked = peer.get_connection_status() != ConnectionStatus::DISCONNECTED
        && peer.get_class() != "OfflineMultiplayerPeer";
    is_networked.then(|| Connection {
        id: peer.instance_id().to_i64().cast_unsigned(),
        own_id: peer.get_unique_id(),
        authority: node.get_multiplayer_authority(),
    })
}

/// Any peer may call, since the protocol itself looks at who did.
pub fn listen(node: &mut Node) {
    let mut config = VarDictionary::new();
    config.set("rpc_mode", RpcMode::ANY_PEER.ord());
    config.set("transfer_mode", TransferMode::RELIABLE.ord());
    node.rpc_config(METHOD, &config.to_variant());
}

/// Those that can be sent to.
pub fn peers(node: &Node) -> Vec<PeerId> {
    let api = node.get_multiplayer().filter(|api| {
        let status = api.get_multiplayer_peer().map(|peer| peer.get_connection_status());
        status == Some(ConnectionStatus::CONNECTED)
    });
    api.map(|api| api.get_peers().to_vec()).unwrap_or_default()
}

/// What the raw packets for a node start with.
fn address(node: &Node, api: &MultiplayerApi) -> Vec<u8> {
    let (path, root) = (node.get_path().to_string(), api.get("root_path").to_string());
    let hash = GString::from(path.strip_prefix(root.as_str()).unwrap_or(&path)).hash_u32();
    [MAGIC, &hash.to_le_bytes()].concat()
}

/// Its methods are called by name, since an export template may leave that class out.
fn scene_multiplayer(node: &Node) -> Option<Gd<MultiplayerApi>> {
    node.get_multiplayer().filter(|api| api.is_class("SceneMultiplayer"))
}

/// Raw packets are used where there are any: Godot logs errors for a remote call to a peer that has
/// not loaded the level yet.
pub fn send(node: &mut Node, packets: Packets) {
    let peers = if packets.is_empty() { return } else { peers(node) };
    let mut raw = scene_multiplayer(node).map(|api| (address(node, &api), api));
    let transport = node.get_multiplayer().and_then(|api| api.get_multiplayer_peer());
    let is_open =
        |peer| peers.contains(&peer) && transport.as_ref().is_some_and(|t| !is_closing(t, peer));
    for (peer, packet) in packets.into_iter().filter(|&(peer, _)| is_open(peer)) {
        if let Some((address, api)) = &mut raw {
            let packet = PackedByteArray::from([&address[..], &packet].concat());
            api.call("send_bytes", vslice![packet, peer]);
        } else {
            _ = node.rpc_id(peer.into(), METHOD, vslice![PackedByteArray::from(packet)]);
        }
    }
}

/// Collects the raw packets for one node.
pub struct Inbox {
    api: InstanceId,
    address: Vec<u8>,
    packets: Arc<Mutex<Packets>>,
    _watch: Watch,
}

impl Inbox {
    /// Has `inbox` follow a node that has moved or has another API, and takes its packets.
    pub fn update(inbox: &mut Option<Self>, node: &Node) -> Packets {
        let packets = inbox.as_ref().map(|inbox| std::mem::take(&mut *lock(&inbox.packets)));
        *inbox = scene_multiplayer(node).map(|api| {
            let address = address(node, &api);
            let old =
                inbox.take().filter(|old| old.api == api.instance_id() && old.address == address);
            old.unwrap_or_else(|| Self::new(api, address))
        });
        packets.unwrap_or_default()
    }

    fn new(api: Gd<MultiplayerApi>, address: Vec<u8>) -> Self {
        let (id, packets) = (api.instance_id(), Arc::<Mutex<Vec<_>>>::default());
        let (own, prefix) = (packets.clone(), address.clone());
        let _watch = Watch::with_arguments(api.upcast(), "peer_packet", move |arguments| {
            let (peer, bytes) = (arguments[0].to(), arguments[1].to::<PackedByteArray>());
            lock(&own)
                .extend(bytes.as_slice().strip_prefix(&prefix[..]).map(|p| (peer, p.to_vec())));
        });
        Self { api: id, address, packets, _watch }
    }

    /// Whether both are for one path under one API.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.api, &self.address) == (other.api, &other.address)
    }

    /// Whether the game still polls `transport`.
    pub fn is_fed_by(&self, transport: &Gd<MultiplayerPeer>) -> bool {
        let api = Gd::<MultiplayerApi>::try_from_instance_id(self.api);
        api.is_ok_and(|api| api.get_multiplayer_peer().as_ref() == Some(transport))
    }

    /// The server's packets so far.
    pub fn take_from_server(&self) -> Vec<Vec<u8>> {
        lock(&self.packets).drain(..).filter(|packet| packet.0 == SERVER).map(|p| p.1).collect()
    }

    /// Takes the place of the API for a client's `transport` that the game no longer polls.
    pub fn poll(&self, transport: &mut Gd<MultiplayerPeer>) {
        transport.poll();
        while is_connected(transport)
            && transport.call("get_available_packet_count", &[]).booleanize()
        {
            let bytes = transport.call("get_packet", &[]).to::<PackedByteArray>();
            let raw = bytes.as_slice().strip_prefix(&[RAW_COMMAND]);
            let own = raw.and_then(|raw| raw.strip_prefix(&self.address[..]));
            lock(&self.packets).extend(own.map(|packet| (SERVER, packet.to_vec())));
        }
    }

    /// Sends without the API, which may have let go of `transport`.
    pub fn send_to_server(&self, transport: &mut Gd<MultiplayerPeer>, packets: Vec<Vec<u8>>) {
        for packet in packets {
            if is_connected(transport) && !is_closing(transport, SERVER) {
                transport.set_target_peer(SERVER);
                transport.set_transfer_channel(0);
                transport.set_transfer_mode(TransferMode::RELIABLE);
                transport.put_packet(&[&[RAW_COMMAND][..], &self.address, &packet].concat().into());
            }
        }
    }
}

/// A WebSocket that breaks stays listed until the next poll, and logs an error for each packet.
fn is_closing(transport: &Gd<MultiplayerPeer>, peer: PeerId) -> bool {
    const STATE_OPEN: i64 = 1;
    transport.is_class("WebSocketMultiplayerPeer") && {
        let through = if transport.get_unique_id() == SERVER { peer } else { SERVER };
        let socket = transport.clone().call("get_peer", vslice![through]).try_to::<Gd<Object>>();
        socket
            .is_ok_and(|mut socket| socket.call("get_ready_state", &[]) != STATE_OPEN.to_variant())
    }
}

pub fn is_connected(transport: &Gd<MultiplayerPeer>) -> bool {
    transport.get_connection_status() == ConnectionStatus::CONNECTED
}
