//! Save files.

use std::collections::HashSet;
use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::formats::record;
use voxel_arena_core::formats::save::{Save, SavedLayer};
use voxel_arena_core::voxel::{BlockId, InputError};
use voxel_arena_core::world::{ChunkSize, Edits};

use super::arranging::{check_name, find_or_add_layer, restack};
use super::{SharedWorld, VoxelWorld};
use crate::blocks::{VoxelBlock, VoxelBlockSet};
use crate::files;
use crate::layer::{LayerState, SharedLayer};
use crate::report::{self, Failure};

impl From<InputError> for Failure {
    fn from(cause: InputError) -> Self {
        Self::new(Error::ERR_PARAMETER_RANGE_ERROR, cause)
    }
}

impl VoxelWorld {
    /// Does a call that touches the file at `path`, and logs its failure.
    pub(super) fn with_file(
        mut this: Gd<Self>,
        (member, verb): (&str, &str),
        path: &GString,
        work: impl FnOnce(&mut Gd<Self>, &GString) -> Result<(), Failure>,
    ) -> Error {
        match SharedWorld::for_call(&this, member) {
            Some(_) => report::code(
                member,
                work(&mut this, path).map_err(|failure| failure.about(verb, path)),
            ),
            None => Error::ERR_UNAVAILABLE,
        }
    }

    pub(super) fn defined_ids(&self) -> HashSet<BlockId> {
        self.block_set.as_ref().map(|set| set.bind().ids()).unwrap_or_default()
    }

    /// Adds blocks whose ids are free, to a new set if the world has none.
    pub(super) fn add_blocks(this: &mut Gd<Self>, blocks: Vec<Gd<VoxelBlock>>) {
        if !blocks.is_empty() {
            let mut set = this.bind().block_set.clone().unwrap_or_else(VoxelBlockSet::new_gd);
            set.bind_mut().extend(blocks);
            this.bind_mut().set_block_set(Some(set));
        }
    }

    fn save(this: &mut Gd<Self>, path: &GString) -> Result<(), Failure> {
        let saved_layer = |layer: &Arc<SharedLayer>| {
            let (name, mut state) = (layer.name(), layer.lock());
            match state.unreadable {
                Some(_) => Err(Failure::new(
                    Error::ERR_LOCKED,
                    format_args!("in '{name}', {}", LayerState::LOCKED),
                )),
                None => {
                    let unread = |cause| format!("the database has edits of '{name}', but {cause}");
                    let Edits { written: grid, erased } = state
                        .contents()
                        .map_err(|cause| Failure::new(Error::ERR_FILE_CANT_READ, unread(cause)))?;
                    Ok(SavedLayer { name, placement: state.layer.placement(), grid, erased })
                }
            }
        };
        let shared = SharedWorld::of(this);
        let mut layers: Vec<_> =
            shared.layers().iter().map(saved_layer).collect::<Result<_, _>>()?;
        for layer in &mut layers {
            // What this world could not load again must not be written.
            layer.grid = layer.grid.resized(record::SIZE);
            layer.grid.check_resize(shared.chunk_size())?;
        }
        let blocks =
            this.bind().block_set.as_ref().map(|set| set.bind().all_blocks()).unwrap_or_default();
        let mut ids = HashSet::new();
        let blocks = blocks
            .iter()
            .filter_map(|block| block.bind().to_saved())
            .filter(|block| ids.insert(block.id));
        files::write(path, &Save { layers, blocks: blocks.collect() }.encode()?)
    }

    fn load(this: &mut Gd<Self>, path: &GString) -> Result<(), Failure> {
        let bytes = files::read(path, |start| Ok(Save::check_start(start)?))?;
        let save = Save::decode(bytes.as_slice())?;
        let shared = SharedWorld::of(this);
        save.layers.iter().try_for_each(|layer| check_layer(this, layer, shared.chunk_size()))?;

        let targets = save.layers.iter().map(|saved| find_or_add_layer(this, &saved.name));
        let targets = targets.collect::<Result<Vec<_>, _>>()?;

        let mut ids = this.bind().defined_ids();
        let missing = save.blocks.iter().filter(|block| ids.insert(block.id));
        Self::add_blocks(this, missing.map(VoxelBlock::from_saved).collect());

        let mut loaded = Vec::new();
        for (saved, layer) in save.layers.iter().zip(targets) {
            layer.refresh_source();
            let contents = Edits { written: saved.grid.clone(), erased: saved.erased.clone() };
            layer.lock().load(saved.placement, &contents)?;
            loaded.push(layer.id);
        }
        for layer in shared.layers().iter().filter(|layer| !loaded.contains(&layer.id)) {
            layer.lock().replace_contents(&Edits::default());
        }
        shared.forget_own_edits();
        restack(this, &loaded);
        shared.wake();
        Ok(())
    }
}

/// Refuses a layer that could not be loaded whole, before anything has changed.
fn check_layer(world: &Gd<VoxelWorld>, layer: &SavedLayer, size: ChunkSize) -> Result<(), Failure> {
    check_name(world, &layer.name)?;
    if let Some(bounds) = layer.grid.bounds() {
        bounds.translated(layer.placement.position).within_limits("a layer")?;
    }
    Ok(layer.grid.check_resize(size)?)
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Writes all layers, with all that their cells hold, and the blocks' plain fields (no
    /// materials or meshes). If it fails or the game is killed meanwhile, the old file stays whole.
    /// Of an endless layer it writes the edits. An exported game must write to `user://`.
    #[func(gd_self)]
    fn save_to_file(this: Gd<Self>, path: GString) -> Error {
        Self::with_file(this, ("VoxelWorld.save_to_file", "save"), &path, Self::save)
    }

    /// Replaces all voxels with those of a file from [method save_to_file]. Layer nodes of the same
    /// name are kept, missing ones are added, and the rest are emptied. Blocks whose id the
    /// [member block_set] lacks are added to it. If it fails, nothing changes.
    #[func(gd_self)]
    fn load_from_file(this: Gd<Self>, path: GString) -> Error {
        Self::with_file(this, ("VoxelWorld.load_from_file", "load"), &path, Self::load)
    }
}
