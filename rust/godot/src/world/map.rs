//! The world from above.

use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;

use super::VoxelWorld;
use crate::blocks::average_color;
use crate::convert::cell_box;
use crate::report::Report;

#[godot_api(secondary)]
impl VoxelWorld {
    /// Returns the y of the highest visible voxel in each column of a box, with X fastest and then
    /// Z. A column with none has the box's lowest y less 1. Fluids and plants count as voxels.
    #[func(gd_self)]
    fn get_heights(this: Gd<Self>, from: Vector3i, to: Vector3i) -> PackedInt32Array {
        const MEMBER: &str = "VoxelWorld.get_heights";
        let heights = Self::for_call(&this, MEMBER).and_then(|handle| {
            handle.refresh_resources();
            handle.with(|world| world.layers_mut().heights(cell_box(from, to)?)).or_report(MEMBER)
        });
        PackedInt32Array::from(&heights.unwrap_or_default()[..])
    }

    /// Returns a box as seen from above, or `null` on an error. It has a pixel for each column, up
    /// to 4096 a side, with X to the right and Z down.
    ///
    /// A pixel has the [method VoxelBlockSet.get_average_color] of the column's highest voxel, or
    /// is transparent. The ground shows through water and glass. It needs no renderer.
    #[func(gd_self)]
    fn render_map(mut this: Gd<Self>, from: Vector3i, to: Vector3i) -> Option<Gd<Image>> {
        const MEMBER: &str = "VoxelWorld.render_map";
        let handle = Self::for_call(&this, MEMBER)?;
        let (region, blocks) = (cell_box(from, to).or_report(MEMBER)?, this.bind_mut().blocks());
        handle.refresh_resources();
        let map = handle.with(|world| world.layers_mut().map(region, &blocks.shapes));
        let pixels = map.or_report(MEMBER)?.pixels(&|cell| average_color(&blocks, cell));
        let (size, data) = (region.size(), PackedByteArray::from(pixels.as_flattened()));
        Image::create_from_data(size.x, size.z, false, Format::RGBA8, &data)
    }
}
