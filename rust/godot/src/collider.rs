use godot::classes::Engine;
use godot::prelude::*;

use crate::script_call::call_virtual;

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
    world: Option<InstanceId>,
    /// Calls never nest, or one that flushes would recurse once for every waiting chunk.
    is_being_called: bool,
    base: Base<Resource>,
}

impl VoxelCollider {
    /// Whether its script can run here: in the editor only a tool script can.
    pub fn can_run(this: &Gd<Self>) -> bool {
        !Engine::singleton().is_editor_hint()
            || this.get_script().is_none_or(|script| script.is_tool())
    }

    /// Notes that a world has taken it.
    pub fn claim(&mut self, world: InstanceId) {
        if self.world.replace(world).is_some() && !Engine::singleton().is_editor_hint() {
            godot_warn!(
                "VoxelWorld.collider: another world has this collider too, and their keys will clash. Give each its own, or turn on resource_local_to_scene."
            );
        }
    }

    /// Has it remove all that it built for a world, which must not be bound.
    pub fn release(mut this: Gd<Self>, world: InstanceId) {
        this.bind_mut().world.take_if(|own| *own == world);
        if Self::can_run(&this) {
            call_virtual(&mut this, "_dispose", &[]);
        }
    }

    pub fn is_being_called(&self) -> bool {
        self.is_being_called
    }

    /// Has [`Self::is_being_called`] hold during `call`.
    pub fn call_script(mut this: Gd<Self>, call: impl FnOnce(Gd<Self>)) {
        this.bind_mut().is_being_called = true;
        call(this.clone());
        this.bind_mut().is_being_called = false;
    }
}

#[godot_api]
#[allow(unused_variables, dead_code, reason = "the names are what scripts see")]
impl VoxelCollider {
    /// Remove all that you built for [param key], since nothing visible is left there.
    #[func(virtual, gd_self)]
    fn remove_chunk(this: Gd<Self>, key: GString) {}

    /// Remove all that you built. It is called once, when the world is freed or takes another
    /// collider.
    #[func(virtual, gd_self)]
    fn dispose(this: Gd<Self>) {}
}
