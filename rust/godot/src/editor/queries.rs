//! What the editor plugin asks of worlds and layers. None of it is part of the public API.

use godot::prelude::*;
use voxel_arena_core::voxel::BlockId;

use crate::layer::VoxelLayer;
use crate::world::VoxelWorld;

/// Hides a world's upper floors.
#[derive(GodotClass)]
#[class(tool, no_init, internal, base = Object)]
struct VoxelArenaCutaway;

#[godot_api]
impl VoxelArenaCutaway {
    /// Shows the cutaway at [param y], without changing the world's properties.
    #[func]
    fn set_slice_height(mut world: Gd<VoxelWorld>, y: i32) {
        world.bind_mut().set_editor_slice(Some(y));
    }

    /// Leaves the cutaway to those properties again.
    #[func]
    fn clear(mut world: Gd<VoxelWorld>) {
        world.bind_mut().set_editor_slice(None);
    }
}

/// Pictures blocks without running their scenes.
#[derive(GodotClass)]
#[class(tool, no_init, internal, base = Object)]
struct VoxelArenaPreview;

#[godot_api]
impl VoxelArenaPreview {
    /// Has the world instance no scenes, and draw the blocks that are only a scene as their shapes.
    #[func]
    fn show_shapes_only(mut world: Gd<VoxelWorld>) {
        world.bind_mut().show_shapes_only();
    }
}

/// Tells what a layer's public members do not.
#[derive(GodotClass)]
#[class(tool, no_init, internal, base = Object)]
struct VoxelArenaLayerInfo;

#[godot_api]
impl VoxelArenaLayerInfo {
    /// Returns `true` if its stored voxels could not be read, so that it only seems empty.
    #[func]
    fn is_unreadable(layer: Gd<VoxelLayer>) -> bool {
        VoxelLayer::handle(&layer).with(|layer| layer.is_unreadable()) == Some(true)
    }

    /// Returns `true` if a block of the layer's world hides what lower layers have in its cell.
    #[func]
    fn is_opaque_cube(layer: Gd<VoxelLayer>, block_id: i64) -> bool {
        let blocks = VoxelLayer::handle(&layer).world().block_table();
        BlockId::new("block_id", block_id).is_ok_and(|id| blocks.block(id).is_opaque_cube())
    }
}
