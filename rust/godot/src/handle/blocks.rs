//! Finding blocks in a world's set.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use godot::prelude::*;
use voxel_arena_core::blocks::IdMap;
use voxel_arena_core::formats::import::{ExistingBlocks, take_free_id};
use voxel_arena_core::formats::save::SavedBlock;
use voxel_arena_core::voxel::{BlockId, InputError};

use super::WorldHandle;
use crate::blocks::{VoxelBlock, VoxelBlockSet};

/// A world's blocks, as they are before an import.
pub struct WorldBlocks<'a> {
    world: &'a WorldHandle,
    /// A name wins over an alias, and otherwise the block that `find_block` would give.
    named: HashMap<String, Gd<VoxelBlock>>,
    all: Vec<Gd<VoxelBlock>>,
    /// Found on demand, since that visits every chunk.
    taken: OnceCell<HashSet<BlockId>>,
}

impl<'a> WorldBlocks<'a> {
    pub fn of(world: &'a WorldHandle) -> Self {
        let mut all = world.block_set().map(|s| s.bind().blocks_by_priority()).unwrap_or_default();
        all.retain(|block| block.bind().block_id().is_some());
        let mut named = HashMap::new();
        for block in all.iter().rev() {
            for alias in block.bind().get_name_aliases().as_slice() {
                named.insert(alias.to_string(), block.clone());
            }
        }
        for block in all.iter().rev() {
            named.insert(block.get_name().to_string(), block.clone());
        }
        named.remove("");
        Self { world, named, all, taken: OnceCell::new() }
    }

    /// The ids that another set's `blocks` have here, and copies of those that are missing.
    pub fn match_blocks(
        &self,
        blocks: impl Iterator<Item = Gd<VoxelBlock>>,
    ) -> Result<(IdMap, Vec<Gd<VoxelBlock>>), InputError> {
        let (mut ids, mut missing, mut next_id) = (IdMap::default(), Vec::new(), 1);
        for block in blocks {
            let Some(old) = block.bind().block_id() else { continue };
            let new = match self.find_named(&block.get_name().to_string()) {
                Some((id, _)) => id,
                None => {
                    let (id, mut copy) =
                        (take_free_id(&mut next_id, self)?, block.duplicate_resource());
                    copy.bind_mut().set_id(id.get().into());
                    missing.push(copy);
                    id
                }
            };
            if new != old {
                ids.insert(old, new);
            }
        }
        Ok((ids, missing))
    }

    /// The id of the block with that name or alias.
    pub(super) fn id_of(&self, name: &str) -> Option<BlockId> {
        self.named.get(name)?.bind().block_id()
    }

    /// Counts blocks that are yet to be added as the world's.
    pub(super) fn reserve(&mut self, blocks: &[Gd<VoxelBlock>]) {
        for block in blocks {
            self.taken
                .get_mut()
                .into_iter()
                .for_each(|taken| taken.extend(block.bind().block_id()));
            self.named.insert(block.get_name().to_string(), block.clone());
        }
    }

    /// Whether no block of the set has its name or its id.
    pub(super) fn has_room_for(&self, block: &Gd<VoxelBlock>) -> bool {
        let id = block.bind().block_id();
        self.id_of(&block.get_name().to_string()).is_none()
            && self.all.iter().all(|old| old.bind().block_id() != id)
    }
}

impl ExistingBlocks for WorldBlocks<'_> {
    fn is_free(&self, id: BlockId) -> bool {
        !self.taken.get_or_init(|| self.world.taken_ids()).contains(&id)
    }

    fn find_equal(&self, block: &SavedBlock) -> Option<BlockId> {
        let new = VoxelBlock::from_saved(block);
        self.all.iter().find(|old| old.bind().is_same_import(&new.bind()))?.bind().block_id()
    }

    fn find_named(&self, name: &str) -> Option<(BlockId, String)> {
        let block = self.named.get(name)?;
        let has_mesh = block.get("custom_mesh").booleanize();
        let shape = if has_mesh { String::new() } else { block.get("shape").to_string() };
        Some((block.bind().block_id()?, shape))
    }

    fn find_open(&self, name: &str) -> Option<BlockId> {
        let is_panel = |block: &&Gd<VoxelBlock>| block.get("shape").to_string() == "panel";
        let shut = self.named.get(name).filter(is_panel)?;
        let name = GString::from(&format!("{}_open", shut.get_name()));
        let open = self.all.iter().filter(|block| block.get_name() == name).filter(is_panel);
        let is_starter = VoxelBlockSet::is_starter;
        open.min_by_key(|block| is_starter(block) != is_starter(shut))?.bind().block_id()
    }
}
