//! The little that the protocol needs of Godot's multiplayer.

use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::sync::{Connection, PeerId};

/// The synchronizer's method that packets arrive at.
const METHOD: &str = "_receive";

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

/// Gives the peers that have missed a packet.
pub fn send(node: &mut Node, packets: Vec<(PeerId, Vec<u8>)>) -> Vec<PeerId> {
    let mut failed = Vec::new();
    let peers = if packets.is_empty() { Vec::new() } else { peers(node) };
    for (peer, packet) in packets {
        if peers.contains(&peer) && !failed.contains(&peer) {
            let arguments = [PackedByteArray::from(packet).to_variant()];
            if node.rpc_id(peer.into(), METHOD, &arguments) != Error::OK {
                failed.push(peer);
            }
        }
    }
    failed
}
