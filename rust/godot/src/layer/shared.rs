//! A layer's voxels, which its node, its world and its chunk views all reach.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::{Arc, Mutex, MutexGuard};

use godot::prelude::*;
use voxel_arena_core::blocks::BlockTable;
use voxel_arena_core::formats::model::Model;
use voxel_arena_core::streaming::Stream;
use voxel_arena_core::voxel::InputError;
use voxel_arena_core::world::Layer;

use super::VoxelLayer;
use crate::registry::{Registry, lock, try_lock};
use crate::report::{self, Report};
use crate::world::SharedWorld;

static LAYERS: Registry<SharedLayer> = Registry::new();

pub struct SharedLayer {
    pub id: InstanceId,
    pub is_in_tree: AtomicBool,
    /// False once the node is freed.
    pub(super) is_alive: AtomicBool,
    /// Set from a change to its source until the layer has read it.
    pub(super) is_source_stale: AtomicBool,
    /// Never held while Godot or a script runs, and never taken by a worker.
    state: Mutex<LayerState>,
}

#[derive(Default)]
pub struct LayerState {
    pub layer: Layer,
    pub world: Option<Arc<SharedWorld>>,
    /// These two are set while it is endless.
    pub stream: Option<Stream>,
    pub(super) source: Option<InstanceId>,
    /// Stored bytes that could not be read. They are saved again as they were, so the layer takes
    /// no edits until they are given up.
    pub unreadable: Option<Vec<u8>>,
    /// What it was loaded from, and its revision then.
    pub(super) model: Option<(Arc<Model>, u64)>,
}

impl LayerState {
    pub const LOCKED: &str = "the layer's stored voxels could not be read and are kept as they are; \
        call clear() on it to give them up";

    /// The id of the model that it holds exactly. Once it does not, it lets go of the model.
    pub fn unedited_model(&mut self) -> Option<u64> {
        self.model.take_if(|model| model.1 != self.layer.revision() || self.stream.is_some());
        self.model.as_ref().map(|(model, _)| model.id)
    }

    #[inline]
    pub fn wake_world(&self) {
        if let Some(world) = &self.world {
            world.wake();
        }
    }
}

impl SharedLayer {
    pub fn register(id: InstanceId) -> Arc<Self> {
        let (is_in_tree, is_alive) = (AtomicBool::new(false), AtomicBool::new(true));
        let (is_source_stale, state) = Default::default();
        LAYERS.insert(id, Self { id, is_in_tree, is_alive, is_source_stale, state })
    }

    /// Leaves it empty for the views that outlive the node.
    pub fn unregister(&self) {
        LAYERS.remove(self.id);
        self.is_alive.store(false, Release);
        *self.lock() = LayerState::default();
    }

    #[inline]
    pub fn of(node: &Gd<VoxelLayer>) -> Arc<Self> {
        LAYERS
            .get(node.instance_id_unchecked())
            .expect("a layer is registered for as long as it lives")
    }

    pub fn node(&self) -> Option<Gd<VoxelLayer>> {
        Gd::try_from_instance_id(self.id).ok()
    }

    pub fn name(&self) -> String {
        self.node().map(|node| node.get_name().to_string()).unwrap_or_default()
    }

    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, LayerState> {
        lock(&self.state)
    }

    pub fn try_lock(&self) -> Option<MutexGuard<'_, LayerState>> {
        try_lock(&self.state)
    }

    #[inline]
    pub fn may_call(&self, member: &str) -> bool {
        report::may_call(member, self.is_in_tree.load(Relaxed))
    }

    /// Does a script's read. None means that an error was logged.
    #[inline]
    pub fn read<T>(
        &self,
        member: &str,
        read: impl FnOnce(&Layer) -> Result<T, InputError>,
    ) -> Option<T> {
        let result = self.may_call(member).then(|| read(&self.lock().layer))?;
        result.or_report(member)
    }

    /// Does a script's edit. None means that an error was logged.
    #[inline]
    pub fn edit<T>(
        &self,
        member: &str,
        edit: impl FnOnce(&mut Layer) -> Result<T, InputError>,
    ) -> Option<T> {
        self.may_call(member).then(|| self.refresh_source())?;
        let mut state = self.lock();
        let result = state.unreadable.is_none().then(|| edit(&mut state.layer));
        state.wake_world();
        // A logger's script may read the layer.
        drop(state);
        result.ok_or(LayerState::LOCKED).or_report(member)?.or_report(member)
    }

    /// Like [`Self::read`], with the blocks of the layer's world.
    pub fn read_with_blocks<T>(
        &self,
        member: &str,
        read: impl FnOnce(&Layer, &BlockTable) -> Result<T, InputError>,
    ) -> Option<T> {
        let world = self.may_call(member).then(|| self.lock().world.clone())?;
        let blocks =
            world.and_then(|world| world.node()).map(|mut world| world.bind_mut().block_table());
        self.read(member, |layer| read(layer, &blocks.unwrap_or_default()))
    }
}
