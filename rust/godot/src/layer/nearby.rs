//! The layer's searches that spread from a cell.

use godot::prelude::*;
use voxel_arena_core::voxel::BlockId;
use voxel_arena_core::world::{connected, nearest};

use super::VoxelLayer;
use crate::convert::{ToCore, ToEngine, cell_array};

#[godot_api(secondary)]
impl VoxelLayer {
    /// Returns the cell nearest to [param cell] that holds a shape of a block, or `null` if none is
    /// within [param max_distance] in a straight line. Of equally near ones, it is the first by Y,
    /// then Z, then X. An endless layer loads as far as it has to look.
    #[func(gd_self)]
    fn find_nearest(this: Gd<Self>, cell: Vector3i, block_id: i64, max_distance: f64) -> Variant {
        let found = VoxelLayer::handle(&this).read("VoxelLayer.find_nearest", |layer| {
            nearest(layer, cell.core(), BlockId::new("block_id", block_id)?, max_distance)
        });
        found.flatten().map_or(Variant::nil(), |cell| cell.engine().to_variant())
    }

    /// Returns [param cell] and all cells of the same block, or of air, that are joined to it by
    /// faces: a vein, or a room. They come in no particular order. If they are more than
    /// [param max_cells], the array is empty, which is no error.
    #[func(gd_self)]
    fn get_connected(
        this: Gd<Self>,
        cell: Vector3i,
        #[opt(default = 1_000_000)] max_cells: i64,
    ) -> Array<Vector3i> {
        let cells = VoxelLayer::handle(&this)
            .read("VoxelLayer.get_connected", |layer| connected(layer, cell.core(), max_cells));
        cell_array(cells.unwrap_or_default())
    }
}
