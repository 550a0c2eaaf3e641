//! `VoxelObserver`.

use std::sync::Mutex;

use godot::classes::notify::Node3DNotification;
use godot::classes::{EditorInterface, Engine, INode3D};
use godot::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::streaming::{Interest, MAX_DISTANCE, MAX_FAR_DISTANCE};
use voxel_arena_core::voxel::limits::check_range;

use crate::handle::WorldHandle;
use crate::report::Report;
use voxel_arena_core::lock;

/// How far the editor previews around its camera, in cells.
const PREVIEW_DISTANCE: i32 = 160;

/// The least far distance of that preview, in an endless world.
const PREVIEW_FAR_DISTANCE: i32 = 2048;

/// Those in the tree.
static OBSERVERS: Mutex<Vec<InstanceId>> = Mutex::new(Vec::new());

/// Has endless worlds load around it.
///
/// Put one on the player or the camera. Every [VoxelWorld] in its [World3D] then loads its endless
/// layers around it, nearest first, and unloads what no observer is near. See
/// [member VoxelLayer.source].
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct VoxelObserver {
    /// How far around it the world is loaded and drawn, in cells, up to 1024.
    #[export(range = (0.0, 1024.0, 1.0, suffix = "cells"))]
    #[var(set)]
    #[init(val = 128)]
    view_distance: i64,
    /// How far it sees past [member view_distance], in cells, up to 16384, or 0 for not at all. Out
    /// there all layers are drawn ever coarser, with no collision. A [Camera3D] needs a
    /// [member Camera3D.far] of at least as much. See [method VoxelWorld.wait_view].
    #[export(range = (0.0, 16384.0, 1.0, suffix = "cells"))]
    #[var(set)]
    far_distance: i64,
    /// How far around it the world collides, in cells, or 0 for not at all. Unless it is 0,
    /// rigid bodies and characters get ground farther away too.
    #[export(range = (0.0, 1024.0, 1.0, suffix = "cells"))]
    #[var(set)]
    #[init(val = 48)]
    collision_distance: i64,
    /// How far around it endless layers tick, in cells, or 0 for not at all. No more than
    /// [member view_distance] counts. Things farther away wait. See [member VoxelWorld.ticks_per_second].
    #[export(range = (0.0, 1024.0, 1.0, suffix = "cells"))]
    #[var(set)]
    #[init(val = 64)]
    tick_distance: i64,
    /// In a multiplayer game, the peer that the authority keeps up to date around it, or 0 for
    /// none. Only the authority's own observers count for that. See [VoxelSynchronizer].
    ///
    /// While that peer is connected, only its own game builds a far view around this observer.
    #[export]
    #[var(set)]
    peer_id: i64,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for VoxelObserver {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                lock(&OBSERVERS).push(self.base().instance_id());
                self.wake_worlds();
            }
            Node3DNotification::EXIT_TREE => {
                let id = self.base().instance_id();
                lock(&OBSERVERS).retain(|&other| other != id);
            }
            _ => {}
        }
    }
}

/// Whether any observer in the tree has a far distance.
pub fn any_sees_far() -> bool {
    let all = lock(&OBSERVERS).clone().into_iter();
    all.filter_map(|id| Gd::<VoxelObserver>::try_from_instance_id(id).ok())
        .any(|node| node.bind().far_distance > 0)
}

/// What the observers of a world want: all of them, or those of one peer.
pub fn interests(
    world: &Node3D,
    to_cell: impl Fn(Vector3) -> IVec3,
    peer: Option<i32>,
    is_endless: bool,
) -> Vec<Interest> {
    let Some(space) = world.is_inside_tree().then(|| world.get_world_3d()).flatten() else {
        return Vec::new();
    };
    let all = lock(&OBSERVERS).clone().into_iter();
    let all = all.filter_map(|id| Gd::<VoxelObserver>::try_from_instance_id(id).ok());
    let own = all.filter(|node| node.get_world_3d().as_ref() == Some(&space)).filter_map(|node| {
        let VoxelObserver {
            view_distance,
            far_distance,
            collision_distance,
            tick_distance,
            peer_id,
            ..
        } = *node.bind();
        let cell = to_cell(node.get_global_position());
        // What is sent to a peer still goes by its far distance.
        let is_unseen = far_distance > 0 && peer.is_none() && is_other_peer(&node, peer_id);
        let far = if is_unseen { 0 } else { far_distance };
        let interest = Interest::around(cell, view_distance as i32, collision_distance as i32)
            .with_far(far as i32)
            .with_ticks(tick_distance as i32);
        peer.is_none_or(|id| peer_id == i64::from(id)).then_some(interest)
    });
    let mut all = Vec::from_iter(own);
    let far = all
        .iter()
        .map(|own| own.far())
        .fold(if is_endless { PREVIEW_FAR_DISTANCE } else { 0 }, i32::max);
    all.extend(
        editor_camera().map(|at| Interest::around(to_cell(at), PREVIEW_DISTANCE, 0).with_far(far)),
    );
    all
}

/// Whether that peer plays elsewhere, so that nobody here looks from its observer.
fn is_other_peer(observer: &Gd<VoxelObserver>, peer_id: i64) -> bool {
    let api = || observer.get_multiplayer().filter(|api| api.get_multiplayer_peer().is_some());
    peer_id != 0 && api().is_some_and(|api| api.get_peers().contains(peer_id as i32))
}

fn editor_camera() -> Option<Vector3> {
    let editor = Engine::singleton().is_editor_hint().then(EditorInterface::singleton)?;
    Some(editor.get_editor_viewport_3d()?.get_camera_3d()?.get_global_position())
}

fn check_distance(name: &'static str, distance: i64, most: i32) -> Option<i64> {
    check_range(name, distance, 0..=most.into()).or_report(&format!("VoxelObserver.{name}"))
}

impl VoxelObserver {
    /// A finite world follows no observer until one has a far distance.
    fn wake_worlds(&self) {
        if self.far_distance > 0 && self.base().is_inside_tree() {
            WorldHandle::all()
                .iter()
                .filter(|world| world.is_in_tree())
                .for_each(|world| world.wake());
        }
    }
}

#[godot_api]
impl VoxelObserver {
    #[func]
    fn set_far_distance(&mut self, distance: i64) {
        self.far_distance =
            check_distance("far_distance", distance, MAX_FAR_DISTANCE).unwrap_or(self.far_distance);
        self.wake_worlds();
    }

    #[func]
    fn set_view_distance(&mut self, distance: i64) {
        self.view_distance =
            check_distance("view_distance", distance, MAX_DISTANCE).unwrap_or(self.view_distance);
    }

    #[func]
    fn set_collision_distance(&mut self, distance: i64) {
        self.collision_distance = check_distance("collision_distance", distance, MAX_DISTANCE)
            .unwrap_or(self.collision_distance);
    }

    #[func]
    fn set_tick_distance(&mut self, distance: i64) {
        self.tick_distance =
            check_distance("tick_distance", distance, MAX_DISTANCE).unwrap_or(self.tick_distance);
    }

    #[func]
    fn set_peer_id(&mut self, id: i64) {
        let id = check_range("peer_id", id, 0..=i32::MAX.into()).or_report("VoxelObserver.peer_id");
        self.peer_id = id.unwrap_or(self.peer_id);
    }
}
