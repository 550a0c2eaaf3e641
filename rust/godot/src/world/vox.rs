//! MagicaVoxel files, in and out.

use std::collections::HashMap;

use godot::classes::Os;
use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::blocks::Block;
use voxel_arena_core::formats::vox::{VoxError, VoxScene};
use voxel_arena_core::formats::vox_world;
use voxel_arena_core::grid::Edits;

use super::VoxelWorld;
use super::baking::blocks_for_export;
use super::layers::add_layer;
use super::saving::{add_blocks, taken_ids, with_file};
use crate::blocks::VoxelBlock;
use crate::files;
use crate::layer::VoxelLayer;
use crate::report::Failure;

fn read_scene(path: &GString) -> Result<VoxScene, Failure> {
    let bytes = files::read(path, |_| Ok(())).map_err(|failure| {
        let is_exported = path.begins_with("res://") && !Os::singleton().has_feature("editor");
        if failure.code != Error::ERR_FILE_NOT_FOUND || !is_exported {
            return failure;
        }
        let advice = "an export leaves raw .vox files out. Instantiate load(path), the scene that the \
            editor imported from it, or set the file to 'Keep File' in the Import dock";
        Failure::new(failure.code, advice)
    })?;
    VoxScene::read(bytes.as_slice()).map_err(|cause| {
        let is_sound = cause == VoxError::NoModel;
        Failure::new(
            if is_sound { Error::ERR_INVALID_DATA } else { Error::ERR_FILE_CORRUPT },
            cause,
        )
    })
}

/// Adds one layer named after the file, or with `separate` one for each of the file's own.
pub fn import_vox(
    this: &mut Gd<VoxelWorld>,
    path: &GString,
    separate: bool,
) -> Result<(), Failure> {
    let (scene, handle) = (read_scene(path)?, VoxelWorld::handle(this));
    let taken = taken_ids(this);
    let size = handle.lock().layers().chunk_size();
    let stem = path.get_file().get_basename();
    let known = this.bind().block_set().map(|set| set.bind().all_blocks()).unwrap_or_default();
    let make = |id, index, material| VoxelBlock::from_vox(id, &format!("{stem} {index}"), material);
    let find_equal = |id, index, material| {
        let new = make(id, index, material);
        known.iter().find(|old| old.bind().is_same_import(&new.bind()))?.bind().block_id()
    };
    let imported =
        vox_world::import(&scene, size, separate, |id| !taken.contains(&id), find_equal)?;

    for (name, grid) in &imported.layers {
        // Filled first, so that what a database has for the layer is kept, and shows instead.
        let layer = VoxelLayer::new_alloc();
        VoxelLayer::handle(&layer)
            .with(|layer| layer.replace_contents(&Edits::from(grid.clone()).into()));
        add_layer(this, layer, &if separate { GString::from(name) } else { stem.clone() })?;
    }
    add_blocks(
        this,
        imported.blocks.iter().map(|&(id, index, material)| make(id, index, material)).collect(),
    );
    Ok(())
}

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
    /// Adds the visible voxels of a MagicaVoxel file as one top layer named after the file. The
    /// blocks that it needs, with their glass, metal and glow, are added to [member block_set]
    /// under unused ids, unless it has them; a set that is shared or comes from a file is copied first. If it fails, nothing changes.
    ///
    /// An export leaves raw `.vox` files out, so a game should instantiate the scene that the
    /// editor imports from them. Use this for files that players supply.
    #[func(gd_self)]
    fn import_vox(this: Gd<Self>, path: GString) -> Error {
        with_file(this, ("VoxelWorld.import_vox", "import"), &path, |this, path| {
            import_vox(this, path, false)
        })
    }

    /// Writes the visible voxels as a MagicaVoxel file. Every shape becomes a cube of its block's
    /// overall colour. More than 255 colours are reduced, with a warning.
    #[func(gd_self)]
    fn export_vox(this: Gd<Self>, path: GString) -> Error {
        with_file(this, ("VoxelWorld.export_vox", "export"), &path, export)
    }
}
