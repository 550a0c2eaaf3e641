use godot::prelude::*;

use super::VoxelWorld;

/// Lets the editor plugin picture blocks without running their scenes. It is no part of the public
/// API.
#[derive(GodotClass)]
#[class(tool, no_init, internal, base = Object)]
struct VoxelArenaPreview;

#[godot_api]
impl VoxelArenaPreview {
    /// Has the world instance no scenes, and draw the blocks that are only a scene as their shapes.
    #[func]
    fn show_shapes_only(mut world: Gd<VoxelWorld>) {
        let mut world = world.bind_mut();
        world.is_preview = true;
        world.remesh();
    }
}
