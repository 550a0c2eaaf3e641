//! Telling a world what has become of its pieces' bodies.

use godot::prelude::*;
use voxel_arena_core::formats::piece::{PieceId, PieceState};

use super::body::Motion;
use super::pose::Frame;
use super::{VoxelDebris, piece_world};
use crate::handle::{BodyLink, WorldHandle};
use crate::world::VoxelWorld;

/// Reads the bodies that were edited or have moved, or if `reads_all` every one. Says whether any
/// is still moving.
pub fn collect(home: &WorldHandle, reads_all: bool) -> bool {
    let is_due = |link: &BodyLink| {
        reads_all
            || link.voxels.debris().has_moved()
            || piece_world::revision(&link.voxels) != link.shown.1
    };
    let due = Vec::from_iter(home.debris().bodies().iter().filter(|b| is_due(b.1)).map(|b| *b.0));
    due.into_iter().filter(|&id| collect_one(home, id)).count() > 0
}

/// Says whether the body is still moving.
pub fn collect_one(home: &WorldHandle, id: PieceId) -> bool {
    let link = home.debris().bodies().get(&id).cloned();
    let Some((link, world)) = link.zip(home.node::<VoxelWorld>()) else { return false };
    let body = Gd::<VoxelDebris>::try_from_instance_id(link.body).ok();
    let body = body.filter(|body| !body.is_queued_for_deletion() || world.is_queued_for_deletion());
    let Some((body, voxels)) = body.zip(link.voxels.node::<VoxelWorld>()) else {
        forget(home, id);
        return false;
    };
    let revision = piece_world::revision(&link.voxels);
    if revision != link.shown.1 && link.replica.is_some() {
        home.lock().pieces_mut().show_again(id);
    } else if revision != link.shown.1 {
        let layers = piece_world::read(&link.voxels);
        home.lock().pieces_mut().set_layers(id, layers.clone());
        home.debris().bodies().entry(id).and_modify(|link| link.shown = (layers, revision));
    }
    let is_frozen = body.is_freeze_enabled();
    let is_moving = body.is_inside_tree() && !is_frozen && !body.is_sleeping();
    link.voxels.debris().set_moving(is_moving && link.replica.is_none());
    let is_placed =
        body.get_parent() == world.get_parent() || body.is_inside_tree() && world.is_inside_tree();
    let pivot = home.lock().pieces().get(id).map(|piece| piece.pivot);
    let frames =
        Frame::of(&world).zip(Frame::of(&voxels)).filter(|_| is_placed && link.replica.is_none());
    let Some(((frame, own), pivot)) = frames.zip(pivot) else { return false };
    let motion =
        if is_frozen || body.is_sleeping() { Motion::default() } else { Motion::last_of(&body) };
    let mass_scale = body.bind().mass_scale() as f32;
    let state = PieceState { mass_scale, is_frozen, ..frame.state_of(&own, pivot, motion) };
    home.lock().pieces_mut().set_state(id, state, !is_moving);
    is_moving
}

/// To be called as a body is freed.
///
/// A level that is freed frees its bodies before its world, but has left the tree by then. So
/// outside the tree a piece stays until the world is next used, which it then never is.
pub fn note_freed(home: &WorldHandle, id: PieceId) {
    let is_leaving = home.node::<Node>().is_none_or(|world| world.is_queued_for_deletion());
    if home.is_in_tree() && !is_leaving {
        forget(home, id);
        home.wake();
    } else {
        collect_one(home, id);
    }
}

/// Reads the bodies that still live, as their world is freed. They go with it if they would come
/// back from its database or its authority.
pub fn leave(home: &WorldHandle) {
    let links = Vec::from_iter(home.debris().bodies().iter().map(|(&id, link)| (id, link.body)));
    let goes_too = home.with(|world| world.database_path().is_some() || world.is_client());
    for (id, body) in links {
        if let Ok(mut body) = Gd::<Node>::try_from_instance_id(body) {
            collect_one(home, id);
            goes_too.then(|| body.queue_free());
        }
    }
    home.debris().bodies().clear();
}

/// The game has freed a body. On a client it comes back.
fn forget(home: &WorldHandle, id: PieceId) {
    if home.debris().bodies().remove(&id).is_some() {
        let mut world = home.lock();
        if world.is_client() {
            world.pieces_mut().show_again(id)
        } else {
            world.pieces_mut().remove(id)
        }
    }
}
