//! Save files, and saving the database.

use godot::classes::Engine;
use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::formats::save::Save;
use voxel_arena_core::world::{SaveDatabaseError, SaveError, World};

use super::VoxelWorld;
use super::layers::{arrange_layers, check_name};
use crate::blocks::{ImageLoader, VoxelBlock};
use crate::files;
use crate::handle::{DebrisTask, database_failure};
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

fn save(this: &mut Gd<VoxelWorld>, path: &GString) -> Result<(), Failure> {
    VoxelWorld::handle(this).run_debris_task(DebrisTask::Detach);
    VoxelWorld::handle(this).run_debris_task(DebrisTask::Collect);
    let set = this.bind().block_set();
    let blocks = set.map(|mut set| set.bind_mut().saved_blocks()).unwrap_or_default();
    let save =
        VoxelWorld::handle(this).edit(|world| world.to_save(blocks)).map_err(
            |cause| match cause {
                SaveError::Unreadable(_) => Failure::new(Error::ERR_LOCKED, cause),
                SaveError::Database(..) => Failure::new(Error::ERR_FILE_CANT_READ, cause),
                SaveError::TooLarge(cause) => cause.into(),
            },
        )?;
    files::write(path, &save.encode()?)
}

fn load(this: &mut Gd<VoxelWorld>, path: &GString) -> Result<(), Failure> {
    let bytes = files::read(path, |start, _| Ok(Save::check_start(start)?))?;
    let mut save = Save::decode(bytes.as_slice())?;
    VoxelWorld::handle(this).lock().match_layers(&mut save)?;
    let names = Vec::from_iter(save.layers.iter().map(|layer| &layer.name[..]));
    names.iter().try_for_each(|name| check_name(this, name))?;
    arrange_layers(this, &names).into_iter().try_for_each(Err)?;
    let missing = VoxelWorld::handle(this).edit(|world| world.load(save))?;
    let mut images = ImageLoader::default();
    let blocks = missing.iter().map(|saved| {
        let mut block = VoxelBlock::from_saved(saved);
        saved.images.iter().for_each(|saved| images.restore(&mut block, saved));
        block
    });
    VoxelWorld::handle(this).add_blocks(blocks.collect());
    VoxelWorld::handle(this).run_debris_task(DebrisTask::Show);
    Ok(())
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Writes all layers and debris, with all that their cells hold, and the blocks' plain fields and images (no
    /// materials or meshes). If it fails or the game is killed meanwhile, the old file stays whole.
    /// Of an endless layer it writes the edited chunks. It makes the folder. An exported game must write to `user://`.
    #[func(gd_self)]
    fn save_to_file(this: Gd<Self>, path: GString) -> Error {
        with_file(this, ("VoxelWorld.save_to_file", "save"), &path, save)
    }

    /// Replaces all voxels and debris with those of a file from [method save_to_file]. Layer nodes of the same
    /// [member VoxelLayer.storage_key] or name are kept, missing ones are added, and the rest are
    /// emptied. Blocks go by name. Those that [member block_set] lacks are added to it, or to a copy
    /// if it is shared or comes from a file. If it fails, nothing changes.
    #[func(gd_self)]
    fn load_from_file(this: Gd<Self>, path: GString) -> Error {
        with_file(this, ("VoxelWorld.load_from_file", "load"), &path, load)
    }

    /// Writes all edits so far to [member database_path] in one transaction, and
    /// returns once they would survive a crash or a power cut. It waits up to two seconds for a locked
    /// file. On a failure they stay in memory for the next try. The world also saves by itself, so this is needed only to be sure.
    #[func(gd_self)]
    fn save_database(this: Gd<Self>) -> Error {
        const MEMBER: &str = "VoxelWorld.save_database";
        let Some(handle) = Self::for_call(&this, MEMBER) else { return Error::ERR_UNAVAILABLE };
        handle.run_debris_task(DebrisTask::Detach);
        handle.run_debris_task(DebrisTask::Collect);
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
