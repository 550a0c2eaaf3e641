use godot::classes::Engine;
use godot::prelude::*;

use super::VoxelChunkCollision;

/// Extend this in a script to build a world's collision yourself.
///
/// Set it as [member VoxelWorld.collider]. The world then calls it on the main thread, within its
/// frame budget, for each chunk that changed. The calls may edit or flush the world.
/// Keys do not tell worlds apart, so each world needs a collider of its own: in a scene that is
/// instantiated more than once, turn on [member Resource.resource_local_to_scene].
/// `examples/box_collider.gd` in the addon builds box shapes.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelCollider {
    /// The world that took it last.
    pub world: Option<InstanceId>,
    base: Base<Resource>,
}

impl VoxelCollider {
    /// Whether its script can run here: in the editor only a tool script can.
    pub fn can_run(this: &Gd<Self>) -> bool {
        !Engine::singleton().is_editor_hint()
            || this.get_script().is_none_or(|script| script.is_tool())
    }
}

#[godot_api]
#[allow(unused_variables, reason = "the names are what scripts see")]
impl VoxelCollider {
    /// Replace all that you built for [param key] with the collision of these chunks. The key is
    /// the same for the same [member VoxelChunkCollision.origin], and is a valid node name.
    #[func(virtual, gd_self)]
    pub fn rebuild_chunk(this: Gd<Self>, key: GString, collision: Gd<VoxelChunkCollision>) {}

    /// Remove all that you built for [param key], since nothing visible is left there.
    #[func(virtual, gd_self)]
    pub fn remove_chunk(this: Gd<Self>, key: GString) {}

    /// Remove all that you built. It is called once, when the world is freed or takes another
    /// collider.
    #[func(virtual, gd_self)]
    pub fn dispose(this: Gd<Self>) {}
}
