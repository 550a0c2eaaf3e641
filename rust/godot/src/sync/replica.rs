//! A `VoxelWorld`, as the protocol sees it.

use std::sync::Arc;

use godot::prelude::*;
use voxel_arena_core::formats::message::Listing;
use voxel_arena_core::streaming::Interest;
use voxel_arena_core::sync::{PeerId, Replica, SyncedLayer};
use voxel_arena_core::world::Patch;

use crate::layer::{LayerState, SharedLayer};
use crate::patch::VoxelPatch;
use crate::report;
use crate::world::{SharedWorld, VoxelWorld};

/// It holds no node, since the scripts that it runs may free any.
pub struct WorldReplica {
    world: Arc<SharedWorld>,
    filter: Callable,
    layers: Vec<(String, Arc<SharedLayer>)>,
}

impl WorldReplica {
    pub fn new(world: Arc<SharedWorld>, filter: Callable) -> Self {
        Self { world, filter, layers: Vec::new() }
    }
}

impl Replica for WorldReplica {
    fn layer_names(&mut self) -> Vec<String> {
        self.layers = self.world.layers().into_iter().map(|layer| (layer.name(), layer)).collect();
        for (_, layer) in &self.layers {
            layer.refresh_source();
            // It may have been renamed.
            self.world.bind(layer);
        }
        self.layers.iter().map(|(name, _)| name.clone()).collect()
    }

    fn with_layer<T>(&mut self, name: &str, work: impl FnOnce(SyncedLayer<'_>) -> T) -> Option<T> {
        let mut state = self.layers.iter().find(|layer| layer.0 == name)?.1.lock();
        let LayerState { layer, stream, unreadable, .. } = &mut *state;
        let (revision, is_locked) = (layer.revision(), unreadable.is_some());
        let result = work(SyncedLayer { layer, stream: stream.as_ref(), is_locked });
        if state.layer.revision() != revision {
            state.wake_world();
        }
        Some(result)
    }

    fn arrange(&mut self, layers: &[Listing]) {
        self.world.put_own_edits_aside();
        if let Some(mut world) = self.world.node() {
            for failure in VoxelWorld::arrange_layers(&mut world, layers) {
                let cause = format!("cannot follow the authority's world: {}", failure.message);
                report::error("VoxelSynchronizer", cause);
            }
        }
    }

    fn interests(&mut self, peer: PeerId) -> Vec<Interest> {
        self.world.node().map(|world| world.bind().observers(Some(peer))).unwrap_or_default()
    }

    fn has_filter(&self) -> bool {
        // One whose object is gone still counts, or freeing that would let every edit in.
        self.filter != Callable::invalid()
    }

    fn allows(&mut self, peer: PeerId, patch: Patch) -> bool {
        let patch = Gd::from_object(VoxelPatch { patch });
        let answer = self.filter.is_valid().then(|| self.filter.call(vslice![peer, patch]));
        let answer = answer.filter(|answer| answer.get_type() == VariantType::BOOL);
        if answer.is_none() {
            let cause = "it must take a peer id and a VoxelPatch and return a bool without awaiting, so the edit is refused";
            report::error("VoxelSynchronizer.edit_filter", cause);
        }
        answer.is_some_and(|answer| answer.booleanize())
    }
}
