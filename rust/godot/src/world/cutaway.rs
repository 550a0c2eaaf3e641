use godot::prelude::*;

use super::VoxelWorld;

/// Lets the editor plugin hide a world's upper floors. It is no part of the public API.
#[derive(GodotClass)]
#[class(tool, no_init, internal, base = Object)]
struct VoxelArenaCutaway;

#[godot_api]
impl VoxelArenaCutaway {
    /// Leaves the cells above [param y] out of the world's meshes and rays.
    #[func]
    fn set_ceiling(mut world: Gd<VoxelWorld>, y: i32) {
        let mut world = world.bind_mut();
        if std::mem::replace(&mut world.ceiling, y) != y {
            world.remesh();
        }
    }

    /// Shows all of the world again.
    #[func]
    fn clear(world: Gd<VoxelWorld>) {
        Self::set_ceiling(world, i32::MAX);
    }
}
