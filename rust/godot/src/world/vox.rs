//! Exporting MagicaVoxel files.

use std::collections::HashMap;

use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::blocks::Block;
use voxel_arena_core::formats::vox_world;

use super::VoxelWorld;
use super::baking::blocks_for_export;
use super::saving::with_file;
use crate::files;
use crate::report::Failure;

fn export(this: &mut Gd<VoxelWorld>, path: &GString) -> Result<(), Failure> {
    let (handle, blocks) = (VoxelWorld::handle(this), blocks_for_export(this)?);
    let ids = handle.read(|layers| {
        Vec::from_iter(layers.iter().flat_map(|l| l.grid().count_blocks().into_keys()))
    });
    // Worked out first, since it calls Godot and the layers must not be locked then.
    let look = |block: &Block| (block.color, block.tile, block.face_tiles);
    let definitions = ids.into_iter().map(|id| blocks.table.block(id));
    let colors: HashMap<_, _> =
        definitions.map(|block| (look(&block), blocks.overall_color(&block))).collect();
    let export = handle
        .read(|layers| vox_world::export(layers, &blocks.table, |block| colors[&look(block)]));
    let export = export.map_err(|cause| Failure::new(Error::ERR_PARAMETER_RANGE_ERROR, cause))?;
    files::write(path, &export.bytes)?;
    if export.material_count > 255 {
        godot_warn!(
            "VoxelWorld.export_vox: '{path}' can hold 255 colours, so the world's {} were reduced.",
            export.material_count
        );
    }
    Ok(())
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Writes the visible voxels as a MagicaVoxel file. Every shape becomes a cube of its block's
    /// overall colour. More than 255 colours are reduced, with a warning.
    #[func(gd_self)]
    fn export_vox(this: Gd<Self>, path: GString) -> Error {
        with_file(this, ("VoxelWorld.export_vox", "export"), &path, export)
    }
}
