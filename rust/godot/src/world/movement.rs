//! Moving boxes with no physics.

use godot::prelude::*;
use voxel_arena_core::movement::{self, BoxMove, Movement};
use voxel_arena_core::world::LoadingLayers;

use super::VoxelWorld;
use crate::convert::{ToCore, ToEngine};
use crate::report::Report;

#[godot_api(secondary)]
impl VoxelWorld {
    /// Finds how far a box can go along [param motion], sliding along the true shapes of the visible,
    /// collidable voxels. All is in the world's local units. It needs no collider, sees every edit at
    /// once, and loads the endless land that the box passes. A side of the box may be up to 256 cells.
    ///
    /// A box that is on a floor and does not move up rises by up to [param step_height] in one call,
    /// to climb a step or a slope.
    ///
    /// Returns the `motion` that is possible, and whether the box was stopped `on_floor`, `on_wall`
    /// or `on_ceiling`. One that rests on a floor is `on_floor` with no motion down, too.
    #[func]
    fn move_box(
        &mut self,
        aabb: Aabb,
        motion: Vector3,
        #[opt(default = 0.0)] step_height: f32,
    ) -> VarDictionary {
        const MEMBER: &str = "VoxelWorld.move_box";
        let (position, size, motion) = (aabb.position.core(), aabb.size.core(), motion.core());
        let request = BoxMove { position, size, motion, step_height };
        let moved = self.own_handle().may_call(MEMBER).then(|| {
            let (blocks, cell_size) = (self.blocks(), self.cell_size().core());
            self.own_handle().refresh_resources();
            self.own_handle().with(|world| {
                let layers = LoadingLayers::new(world.layers_mut());
                movement::move_box(layers, &blocks.table, cell_size, request)
            })
        });
        let Movement { motion, on_floor, on_wall, on_ceiling } =
            moved.and_then(|moved| moved.or_report(MEMBER)).unwrap_or_default();
        vdict! {
            "motion" => motion.engine(),
            "on_floor" => on_floor,
            "on_wall" => on_wall,
            "on_ceiling" => on_ceiling,
        }
    }
}
