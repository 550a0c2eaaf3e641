//! Save files, and saving the database.

use std::collections::HashSet;

use godot::classes::Engine;
use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::formats::save::Save;
use voxel_arena_core::voxel::BlockId;
use voxel_arena_core::world::{SaveDatabaseError, SaveError, World};

use super::VoxelWorld;
use super::layers::{arrange_layers, check_name};
use crate::blocks::{VoxelBlock, VoxelBlockSet};
use crate::files;
use crate::handle::database_failure;
use crate::report::{self, Failure};

/// Does a call that touches the file at `path`, and logs its failure.
pub(super) fn with_file(
    mut this: Gd<VoxelWorld>,
    (member, verb): (&str, &str),
    path: &GString,
    work: impl FnOnce(&mut Gd<VoxelWorld>, &GString) -> Result<(), Failure>,
) -> Error {
    if VoxelWorld::for_call(&this, member).is_none() {
        return Error::ERR_UNAVAILABLE;
    }
    report::code(member, work(&mut this, path).map_err(|failure| failure.about(verb, path)))
}

pub(super) fn defined_ids(this: &Gd<VoxelWorld>) -> HashSet<BlockId> {
    this.bind().block_set().map(|set| set.bind().ids()).unwrap_or_default()
}

/// Adds blocks whose ids are free, to a new set if the world has none.
pub(super) fn add_blocks(this: &mut Gd<VoxelWorld>, blocks: Vec<Gd<VoxelBlock>>) {
    if !blocks.is_empty() {
        let mut set = this.bind().block_set().unwrap_or_else(VoxelBlockSet::new_gd);
        set.bind_mut().extend(blocks);
        this.bind_mut().set_block_set(Some(set));
    }
}

fn save(this: &mut Gd<VoxelWorld>, path: &GString) -> Result<(), Failure> {
    let layers = VoxelWorld::handle(this).with(|world| world.layers_mut().to_saved());
    let layers = layers.map_err(|cause| match cause {
        SaveError::Unreadable(_) => Failure::new(Error::ERR_LOCKED, cause),
        SaveError::Database(..) => Failure::new(Error::ERR_FILE_CANT_READ, cause),
        SaveError::TooLarge(cause) => cause.into(),
    })?;
    let blocks = this.bind().block_set().map(|set| set.bind().all_blocks()).unwrap_or_default();
    let (blocks, mut ids) =
        (blocks.iter().filter_map(|block| block.bind().to_saved()), HashSet::new());
    let blocks = blocks.filter(|block| ids.insert(block.id)).collect();
    files::write(path, &Save { layers, blocks }.encode()?)
}

fn load(this: &mut Gd<VoxelWorld>, path: &GString) -> Result<(), Failure> {
    let bytes = files::read(path, |start| Ok(Save::check_start(start)?))?;
    let (save, handle) = (Save::decode(bytes.as_slice())?, VoxelWorld::handle(this));
    for layer in &save.layers {
        check_name(this, &layer.name)?;
        handle.lock().layers().check_saved(layer)?;
    }
    let names = Vec::from_iter(save.layers.iter().map(|layer| &layer.name[..]));
    arrange_layers(this, &names).into_iter().try_for_each(Err)?;

    let mut ids = defined_ids(this);
    let missing = save.blocks.iter().filter(|block| ids.insert(block.id));
    add_blocks(this, missing.map(VoxelBlock::from_saved).collect());
    Ok(handle.edit(|world| world.load(&save.layers))?)
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Writes all layers, with all that their cells hold, and the blocks' plain fields (no
    /// materials or meshes). If it fails or the game is killed meanwhile, the old file stays whole.
    /// Of an endless layer it writes the edits. An exported game must write to `user://`.
    #[func(gd_self)]
    fn save_to_file(this: Gd<Self>, path: GString) -> Error {
        with_file(this, ("VoxelWorld.save_to_file", "save"), &path, save)
    }

    /// Replaces all voxels with those of a file from [method save_to_file]. Layer nodes of the same
    /// name are kept, missing ones are added, and the rest are emptied. Blocks whose id the
    /// [member block_set] lacks are added to it. If it fails, nothing changes.
    #[func(gd_self)]
    fn load_from_file(this: Gd<Self>, path: GString) -> Error {
        with_file(this, ("VoxelWorld.load_from_file", "load"), &path, load)
    }

    /// Writes all edits of the endless layers to [member database_path] in one transaction, and
    /// returns once they would survive a crash or a power cut. On a failure they stay in memory for
    /// the next try. The world also saves by itself, so this is needed only to be sure.
    #[func(gd_self)]
    fn save_database(this: Gd<Self>) -> Error {
        const MEMBER: &str = "VoxelWorld.save_database";
        let Some(handle) = Self::for_call(&this, MEMBER) else { return Error::ERR_UNAVAILABLE };
        let outcome = handle.edit(World::save_database).map_err(|cause| match cause {
            SaveDatabaseError::Failed(path, error) => database_failure(&path, error),
            SaveDatabaseError::Client => Failure::new(
                Error::ERR_UNAVAILABLE,
                "in a multiplayer game only the authority writes the database",
            ),
            SaveDatabaseError::NoDatabase if Engine::singleton().is_editor_hint() => Failure::new(
                Error::ERR_UNAVAILABLE,
                "the editor never writes the game's database; its edits are saved with the scene",
            ),
            SaveDatabaseError::NoDatabase => Failure::new(
                Error::ERR_UNCONFIGURED,
                "database_path is empty, or names no usable file",
            ),
        });
        report::code(MEMBER, outcome)
    }
}
