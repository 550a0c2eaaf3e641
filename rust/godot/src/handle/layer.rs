use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use godot::prelude::*;
use voxel_arena_core::blocks::BlockTable;
use voxel_arena_core::voxel::{InputError, PackedVoxel};
use voxel_arena_core::world::{self, LayerId, WorldLayer};

use super::registry::Registry;
use super::{WorldHandle, layer_id};
use crate::report::{self, Report};
use crate::source::VoxelSource;

static LAYERS: Registry<LayerHandle> = Registry::new();

/// A layer in one world. One that has no `VoxelWorld` is alone in a world of its own.
pub struct LayerHandle {
    id: LayerId,
    world: Arc<WorldHandle>,
    /// False once the layer has moved to another world, or is freed.
    is_current: AtomicBool,
}

impl LayerHandle {
    pub fn register(node: InstanceId) {
        Self::add(node, WorldLayer::new(layer_id(node), String::new()), None);
    }

    fn add(node: InstanceId, layer: WorldLayer, world: Option<Arc<WorldHandle>>) {
        let world = world.unwrap_or_else(|| {
            let own = WorldHandle::new(None);
            _ = own.lock().layers_mut().set_chunk_size(layer.grid().size());
            Arc::new(own)
        });
        let handle = LAYERS.insert(node, Self { id: layer.id(), world, is_current: true.into() });
        handle.world.edit(|world| world.add_layer(layer));
    }

    /// Takes the layer out of its world.
    pub fn unregister(node: InstanceId) -> Option<WorldLayer> {
        let old = Self::find(node)?;
        let layer = old.world.with(|world| world.remove_layer(old.id));
        old.world.wake();
        old.is_current.store(false, Release);
        LAYERS.remove(node);
        layer
    }

    /// Moves a layer into `world`, or with none into one of its own.
    pub fn move_to(node: InstanceId, world: Option<Arc<WorldHandle>>) {
        let stale = Self::find(node).and_then(|old| old.world.take_stale_source(old.id));
        Self::unregister(node).into_iter().for_each(|layer| Self::add(node, layer, world.clone()));
        stale.inspect(|&source| Self::mark_source_stale(node, source));
    }

    /// None unless that is a living `VoxelLayer`.
    #[inline]
    pub fn find(node: InstanceId) -> Option<Arc<Self>> {
        LAYERS.get(node)
    }

    #[inline]
    pub fn is_current(&self) -> bool {
        self.is_current.load(Acquire)
    }

    pub fn world(&self) -> &WorldHandle {
        &self.world
    }

    pub fn rename(&self, name: String) {
        self.world.with(|world| world.rename_layer(self.id, name));
    }

    pub fn id(&self) -> LayerId {
        self.id
    }

    pub fn set_source(&self, source: Option<&Gd<VoxelSource>>) {
        self.world.set_source(self.id, source);
    }

    pub fn mark_source_stale(node: InstanceId, source: InstanceId) {
        Self::find(node).inspect(|layer| layer.world.mark_source_stale(layer.id, source));
    }

    /// Locks the world for `work`, on any thread. None while the layer is between two worlds.
    #[inline]
    pub fn with<T>(&self, work: impl FnOnce(&mut WorldLayer) -> T) -> Option<T> {
        self.world.lock().layers_mut().with_id(self.id).map(work)
    }

    /// Does a script's read. None means that an error was logged.
    #[inline]
    pub fn read<T>(
        &self,
        member: &str,
        read: impl FnOnce(&mut WorldLayer) -> Result<T, InputError>,
    ) -> Option<T> {
        self.world.may_call(member).then(|| self.world.refresh_resources())?;
        self.with(|layer| read(layer.with_stored_voxels()))?.or_report(member)
    }

    /// Like [`Self::read`], of one cell's first shape.
    #[inline(always)]
    pub fn read_voxel(&self, member: &str, at: &Vector3i) -> Option<PackedVoxel> {
        self.world.may_call(member).then(|| self.world.refresh_resources())?;
        match world::read_voxel(self.world.mutex(), self.id, at.x, at.y, at.z) {
            Ok(voxel) => voxel,
            refused => refused.or_report(member)?,
        }
    }

    /// Like [`Self::edit`], of one cell.
    #[inline(always)]
    pub fn write_voxel(
        &self,
        member: &str,
        at: &Vector3i,
        voxel: Result<Option<PackedVoxel>, InputError>,
    ) {
        if self.world.may_call(member) {
            self.world.refresh_resources();
            let (world, Vector3i { x, y, z }) = (self.world.mutex(), *at);
            let result = match voxel {
                Ok(voxel) => world::write_voxel(world, self.id, x, y, z, voxel),
                Err(cause) => Err(cause),
            };
            self.world.wake();
            if let Err(cause) = result {
                report::error(member, cause);
            }
        }
    }

    /// Like [`Self::read`], with the blocks of the layer's world.
    pub fn read_with_blocks<T>(
        &self,
        member: &str,
        read: impl FnOnce(&mut WorldLayer, &BlockTable) -> Result<T, InputError>,
    ) -> Option<T> {
        let blocks = self.world.may_call(member).then(|| self.world.block_table())?;
        self.read(member, |layer| read(layer, &blocks))
    }

    /// Does a script's edit. None means that an error was logged.
    #[inline]
    pub fn edit<T>(
        &self,
        member: &str,
        edit: impl FnOnce(&mut WorldLayer) -> Result<T, InputError>,
    ) -> Option<T> {
        self.change(member, |layer| {
            layer.check_editable().and_then(|()| edit(layer.with_stored_voxels()))
        })
    }

    /// Like [`Self::edit`], but also if the layer's stored voxels are unreadable.
    #[inline]
    pub fn change<T, E: std::fmt::Display>(
        &self,
        member: &str,
        change: impl FnOnce(&mut WorldLayer) -> Result<T, E>,
    ) -> Option<T> {
        self.world.may_call(member).then(|| self.world.refresh_resources())?;
        let result = self.with(change)?;
        self.world.wake();
        result.or_report(member)
    }
}
