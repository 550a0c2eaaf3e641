//! From where a `World3D` is drawn.

use std::cell::RefCell;

use godot::classes::camera_3d::ProjectionType;
use godot::classes::{Camera3D, World3D};
use godot::prelude::*;

use crate::tree::AddedNodes;

thread_local! {
    static ADDED: AddedNodes = AddedNodes::new(["Camera3D", "ReflectionProbe"]);
    /// Some may have left the tree.
    static VIEWERS: RefCell<Vec<InstanceId>> = RefCell::default();
}

/// Each current camera's global position and near distance. None if anything draws it that does not
/// look out from one point: a reflection probe, or an orthogonal camera. It is for the main thread.
pub fn in_world(space: &Gd<World3D>) -> Option<Vec<(Vector3, f32)>> {
    let mut ids = VIEWERS.take();
    ids.extend(ADDED.with(AddedNodes::take));
    ids.sort_unstable();
    ids.dedup();
    let nodes = ids.into_iter().filter_map(|id| Gd::<Node3D>::try_from_instance_id(id).ok());
    let nodes = Vec::from_iter(nodes.filter(|node| node.is_inside_tree()));
    VIEWERS.set(nodes.iter().map(Gd::instance_id).collect());

    let mut cameras = Vec::new();
    for node in nodes.into_iter().filter(|node| node.get_world_3d().as_ref() == Some(space)) {
        let camera = node.try_cast::<Camera3D>().ok()?;
        if camera.is_current() {
            (camera.get_projection() != ProjectionType::ORTHOGONAL).then_some(())?;
            cameras.push((camera.get_camera_transform().origin, camera.get_near()));
        }
    }
    Some(cameras)
}
