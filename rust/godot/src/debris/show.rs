//! Making the bodies the same as a world's pieces, after a load, an undo or the authority's word.

use std::sync::Arc;

use godot::classes::rigid_body_3d::FreezeMode;
use godot::prelude::*;
use voxel_arena_core::formats::piece::{Piece, PieceId, PieceState};

use super::pose::Frame;
use super::shapes::rigid;
use super::source_world::SourceWorld;
use super::{VoxelDebris, piece_world};
use crate::convert::{ToCore, ToEngine, to_global};
use crate::handle::{BodyLink, WorldHandle};
use crate::world::VoxelWorld;

/// In this many seconds a client's body comes two thirds of the way to where the authority's is.
const FOLLOW_TIME: f64 = 0.05;

/// A world with no parent has nowhere to put bodies, and keeps its pieces until it has one.
pub fn show(home: &WorldHandle) {
    let world =
        home.node::<VoxelWorld>().filter(|_| home.with_pieces(|pieces| pieces.has_unshown()));
    let Some(world) = world.filter(|world| world.get_parent().is_some()) else { return };
    let Some((frame, source)) = Frame::of(&world).zip(SourceWorld::of(&world).ok()) else { return };
    let mut new = Vec::new();
    for (id, piece) in home.with_pieces(|pieces| pieces.take_unshown()) {
        let link = home.debris().bodies().remove(&id);
        let body = link.and_then(|link| Some((Gd::try_from_instance_id(link.body).ok()?, link)));
        match (piece, body.filter(|body: &(Gd<VoxelDebris>, _)| !body.0.is_queued_for_deletion())) {
            (Some(piece), Some((body, link))) => update(home, &frame, &piece, body, link),
            (Some(piece), None) => new.push(piece),
            (None, Some((body, _))) => discard(body),
            (None, None) => {}
        }
    }
    // Scripts hear of the layers that a body gains, and may free anything.
    if world.is_instance_valid() {
        source.restore(&frame, new);
    }
}

/// It is freed at the end of the frame, since the game may still hold it. Until then it is nothing.
pub fn discard(mut body: Gd<VoxelDebris>) {
    body.bind().get_world().into_iter().for_each(|mut world| piece_world::write(&mut world, &[]));
    body.set_collision_layer(0);
    body.set_collision_mask(0);
    body.hide();
    body.queue_free();
}

fn update(
    home: &WorldHandle,
    frame: &Frame,
    piece: &Piece,
    mut body: Gd<VoxelDebris>,
    mut link: BodyLink,
) {
    let Some((mut voxels, world)) = link.voxels.node::<VoxelWorld>().zip(home.node::<VoxelWorld>())
    else {
        return;
    };
    if !Arc::ptr_eq(&link.shown.0, &piece.layers)
        || link.shown.1 != piece_world::revision(&link.voxels)
    {
        voxels.set("block_set", &world.get("block_set"));
        piece_world::write(&mut voxels, &piece.layers);
        link.shown = (piece.layers.clone(), piece_world::revision(&link.voxels));
    }
    if !body.is_instance_valid() {
        return;
    }
    let is_client = home.lock().is_client();
    if link.replica.is_none() || !is_client {
        link.replica = is_client.then_some(piece.state);
        place(&mut body, frame, piece, &piece.state);
        set_motion(&mut body, frame, &piece.state, is_client);
    }
    body.bind_mut().set_mass_scale(piece.state.mass_scale.into());
    home.debris().bodies().insert(piece.id, link);
}

/// A client's bodies are moved by hand, and push what is in their way.
pub fn set_motion(body: &mut Gd<VoxelDebris>, frame: &Frame, state: &PieceState, is_client: bool) {
    is_client.then(|| body.set_freeze_mode(FreezeMode::KINEMATIC));
    body.set_freeze_enabled(is_client || state.is_frozen);
    if !is_client {
        let [linear, angular] = frame.velocities(state);
        body.set_linear_velocity(linear);
        body.set_angular_velocity(angular);
    }
}

fn place(body: &mut Gd<VoxelDebris>, frame: &Frame, piece: &Piece, state: &PieceState) {
    let Some(voxels) = body.bind().get_world() else { return };
    let pose = rigid(frame.world_of(state, piece.pivot) * voxels.get_transform().core().inverse());
    let parent = body.get_parent().and_then(|parent| parent.try_cast::<Node3D>().ok());
    let to_parent = parent.map(|parent| to_global(&parent).core().inverse()).unwrap_or_default();
    body.set_transform((to_parent * pose).engine());
}

/// On a client, moves each body towards its piece. Says whether any is not there yet.
pub fn follow_authority(home: &WorldHandle) -> bool {
    let Some(world) = home.node::<VoxelWorld>().filter(|_| home.lock().is_client()) else {
        return false;
    };
    let is_behind = |(&id, link): (&PieceId, &BodyLink)| {
        let piece = home.lock().pieces().get(id).filter(|p| Some(p.state) != link.replica).cloned();
        Some((Gd::<VoxelDebris>::try_from_instance_id(link.body).ok()?, link.replica?, piece?))
    };
    let behind = Vec::from_iter(home.debris().bodies().iter().filter_map(is_behind));
    let Some(frame) = Frame::of(&world).filter(|_| !behind.is_empty()) else { return false };
    let share = 1.0 - (-world.get_process_delta_time() / FOLLOW_TIME).exp();
    for (mut body, old, piece) in behind {
        let (position, rotation) = (piece.state.position, piece.state.rotation);
        let is_there = old.position.abs_diff_eq(position, 1e-3)
            && old.rotation.dot(rotation).abs() > 0.999_999;
        let share = if is_there { 1.0 } else { share };
        let state = PieceState {
            position: old.position.lerp(position, share),
            rotation: old.rotation.slerp(rotation, share as f32),
            ..piece.state
        };
        place(&mut body, &frame, &piece, &state);
        let shown = Some(if is_there { piece.state } else { state });
        home.debris().bodies().entry(piece.id).and_modify(|link| link.replica = shown);
    }
    true
}
