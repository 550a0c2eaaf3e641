//! A `VoxelWorld`, as the protocol sees it.

use std::sync::Arc;

use godot::prelude::*;
use voxel_arena_core::blocks::BlockTable;
use voxel_arena_core::layer::Patch;
use voxel_arena_core::streaming::Interest;
use voxel_arena_core::sync::{Host, PeerId, Permission};
use voxel_arena_core::world::World;

use crate::handle::WorldHandle;
use crate::patch::VoxelPatch;
use crate::report;
use crate::world::{VoxelWorld, arrange_layers};

/// It holds no node, since the scripts that it runs may free any.
pub struct WorldHost {
    world: Arc<WorldHandle>,
    filter: Callable,
    allows_edits: bool,
}

impl WorldHost {
    pub fn new(world: Arc<WorldHandle>, filter: Callable, allows_edits: bool) -> Self {
        Self { world, filter, allows_edits }
    }
}

impl Host for WorldHost {
    fn with_world<T>(&mut self, work: impl FnOnce(&mut World) -> T) -> T {
        self.world.refresh_resources();
        let (result, has_changed) = self.world.with(|world| {
            (work(world), world.layers().has_changed_boxes() || world.pieces().has_unshown())
        });
        if has_changed {
            self.world.wake();
        }
        result
    }

    fn arrange_layers(&mut self, names: &[&str]) {
        for failure in self.world.node().into_iter().flat_map(|mut w| arrange_layers(&mut w, names))
        {
            let cause = format!("cannot follow the authority's world: {}", failure.message);
            report::error("VoxelSynchronizer", cause);
        }
        self.world.wake();
    }

    fn interests(&mut self, peer: PeerId) -> Vec<Interest> {
        let world = self.world.node::<VoxelWorld>();
        world.map(|world| world.bind().interests(Some(peer))).unwrap_or_default()
    }

    fn blocks(&mut self) -> Arc<BlockTable> {
        self.world.block_table()
    }

    fn permission(&self) -> Permission {
        // One whose object is gone still counts, or freeing that would let every edit in.
        match (self.filter != Callable::invalid(), self.allows_edits) {
            (true, _) => Permission::Filter,
            (false, true) => Permission::Everybody,
            (false, false) => Permission::Nobody,
        }
    }

    fn allows(&mut self, peer: PeerId, patch: Patch) -> bool {
        let patch = VoxelPatch::wrap(patch);
        let answer = self.filter.is_valid().then(|| self.filter.call(vslice![peer, patch]));
        let answer = answer.filter(|answer| answer.get_type() == VariantType::BOOL);
        if answer.is_none() {
            let cause = "it must take a peer id and a VoxelPatch and return a bool without awaiting, so the edit is refused";
            report::error("VoxelSynchronizer.edit_filter", cause);
        }
        answer.is_some_and(|answer| answer.booleanize())
    }
}
