//! Model files of every format.

use godot::classes::Os;
use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::formats::import::{ImportError, ModelFile};
use voxel_arena_core::formats::schematic::{self, SchematicError};
use voxel_arena_core::formats::vox::{VoxError, VoxScene};
use voxel_arena_core::grid::Edits;

use super::VoxelWorld;
use super::layers::add_layer;
use super::saving::with_file;
use crate::blocks::VoxelBlock;
use crate::files;
use crate::handle::WorldBlocks;
use crate::layer::VoxelLayer;
use crate::report::Failure;

impl From<ImportError> for Failure {
    fn from(cause: ImportError) -> Self {
        match cause {
            ImportError::Input(cause) => cause.into(),
            ImportError::Vox(VoxError::NoModel)
            | ImportError::Schematic(SchematicError::NoModel) => {
                Self::new(Error::ERR_INVALID_DATA, cause)
            }
            _ => Self::new(Error::ERR_FILE_CORRUPT, cause),
        }
    }
}

fn read_file(path: &GString) -> Result<PackedByteArray, Failure> {
    let check = |start: &[u8], length| {
        let fits = start.starts_with(b"VOX ") || length <= schematic::MAX_FILE_BYTES as u64;
        if fits { Ok(()) } else { Err(ImportError::from(SchematicError::TooManyBytes).into()) }
    };
    files::read(path, check).map_err(|failure| {
        let is_exported = path.begins_with("res://") && !Os::singleton().has_feature("editor");
        if failure.code != Error::ERR_FILE_NOT_FOUND || !is_exported {
            return failure;
        }
        let advice = format_args!(
            "an export leaves raw .{} files out. Instantiate load(path), the scene that the editor \
            imported from it, or set the file to 'Keep File' in the Import dock",
            path.get_extension()
        );
        Failure::new(failure.code, advice)
    })
}

/// Adds one layer named after the file, or with `separate` one for each of the file's own. Gives
/// the blocks that it has added.
pub fn import_model(
    this: &mut Gd<VoxelWorld>,
    path: &GString,
    separate: bool,
) -> Result<Vec<Gd<VoxelBlock>>, Failure> {
    add_model(this, &ModelFile::read(read_file(path)?.as_slice())?, path, separate)
}

fn add_model(
    this: &mut Gd<VoxelWorld>,
    model: &ModelFile,
    path: &GString,
    separate: bool,
) -> Result<Vec<Gd<VoxelBlock>>, Failure> {
    let (handle, stem) = (VoxelWorld::handle(this), path.get_file().get_basename());
    let size = handle.lock().layers().chunk_size();
    let imported = model.import(&stem.to_string(), size, separate, &WorldBlocks::of(&handle))?;
    for (name, grid) in imported.layers {
        // Filled first, so that what a database has for the layer is kept, and shows instead.
        let layer = VoxelLayer::new_alloc();
        VoxelLayer::handle(&layer).with(|layer| layer.replace_contents(&Edits::from(grid).into()));
        let name = if separate && !name.is_empty() { GString::from(&name) } else { stem.clone() };
        add_layer(this, layer, &name)?;
    }
    let blocks = Vec::from_iter(imported.blocks.iter().map(VoxelBlock::from_saved));
    handle.add_blocks(blocks.clone());
    Ok(blocks)
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Adds a model as one top layer named after its file. It reads MagicaVoxel's `.vox` as
    /// [method import_vox] does; Minecraft's `.schem`, `.litematic`, `.nbt` and `.schematic`;
    /// Luanti's `.mts`; and Qubicle's `.qb`. If it fails, nothing changes.
    ///
    /// A block that the file names, such as `minecraft:oak_stairs`, becomes the block of
    /// [member block_set] with that name or alias. If there is none, one is added whose shape, colour
    /// and light follow from the words of the name; a set that is shared or comes from a file is
    /// copied first. The block's state turns the voxel, and makes no further block.
    ///
    /// An export leaves these files out, so a game should load what the editor imports from them.
    /// Use this for files that players supply.
    #[func(gd_self)]
    fn import_model(this: Gd<Self>, path: GString) -> Error {
        with_file(this, ("VoxelWorld.import_model", "import"), &path, |this, path| {
            import_model(this, path, false).map(drop)
        })
    }

    /// Adds the visible voxels of a MagicaVoxel file as one top layer named after the file. The
    /// blocks that it needs, with their glass, metal and glow, are added to [member block_set]
    /// under unused ids, unless it has them; a set that is shared or comes from a file is copied first. If it fails, nothing changes.
    ///
    /// An export leaves raw `.vox` files out, so a game should instantiate the scene that the
    /// editor imports from them. Use this for files that players supply.
    #[func(gd_self)]
    fn import_vox(this: Gd<Self>, path: GString) -> Error {
        with_file(this, ("VoxelWorld.import_vox", "import"), &path, |this, path| {
            let scene = VoxScene::read(read_file(path)?.as_slice()).map_err(ImportError::from)?;
            add_model(this, &ModelFile::Vox(scene), path, false).map(drop)
        })
    }
}
