//! A world that shows another peer's, and so must leave its own database alone.

use std::sync::atomic::Ordering::Relaxed;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::streaming::Snapshot;

use super::SharedWorld;
use crate::layer::LayerState;

/// Each endless layer's edits, from before the authority's replaced them.
pub(super) type OwnEdits = FxHashMap<InstanceId, Snapshot>;

impl SharedWorld {
    /// False if it has a synchronizer already.
    pub fn claim_for_synchronizer(&self) -> bool {
        !self.has_synchronizer.swap(true, Relaxed)
    }

    pub fn release_from_synchronizer(&self) {
        self.has_synchronizer.store(false, Relaxed);
        // Deferred, so that a world that is being freed or moved does not open its database.
        let id = self.id;
        let resume = Callable::from_sync_fn("VoxelArena.resume", move |_| {
            let world = Self::find(id).filter(|world| !world.has_synchronizer.load(Relaxed));
            world.inspect(|world| world.set_guest(false));
        });
        if self.is_guest() {
            resume.call_deferred(&[]);
        }
    }

    /// Suspends its database, or takes it up again.
    pub fn set_guest(&self, is_guest: bool) {
        if is_guest == self.is_guest() {
            return;
        }
        let Some(mut node) = self.node() else { return };
        self.mark_guest(is_guest);
        node.bind_mut().switch_database();
    }

    /// To be called before an authority's edits replace its own.
    pub fn put_own_edits_aside(&self) {
        let own = self.replace_own_edits(None).unwrap_or_else(|| self.snapshots());
        self.replace_own_edits(Some(own));
    }

    fn snapshots(&self) -> OwnEdits {
        let snapshots = self.layers().into_iter().filter_map(|shared| {
            let LayerState { layer, stream, .. } = &mut *shared.lock();
            Some((shared.id, stream.as_ref()?.snapshot(layer)))
        });
        snapshots.collect()
    }

    /// To be called once all that it holds has been replaced, as by loading.
    pub(super) fn forget_own_edits(&self) {
        if !self.is_guest() {
            self.replace_own_edits(None);
        }
    }

    /// Drops the authority's edits, which a database would take for unsaved ones.
    pub(super) fn restore_own_edits(&self) {
        let Some(mut own) = self.replace_own_edits(None) else { return };
        for shared in self.layers() {
            if let LayerState { layer, stream: Some(stream), .. } = &mut *shared.lock() {
                stream.restore(layer, own.remove(&shared.id).unwrap_or_default());
            }
        }
    }
}
