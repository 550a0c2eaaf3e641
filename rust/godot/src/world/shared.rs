//! What a world's layers know of it. Nothing here binds a node.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use godot::prelude::*;
use voxel_arena_core::streaming::Database;
use voxel_arena_core::voxel::InputError;
use voxel_arena_core::world::{ChunkSize, Layer};

use super::own_edits::OwnEdits;
use super::{VoxelWorld, scheduler};
use crate::layer::SharedLayer;
use crate::registry::{Registry, lock, try_lock};
use crate::report;

static WORLDS: Registry<SharedWorld> = Registry::new();

pub struct SharedWorld {
    pub id: InstanceId,
    pub is_in_tree: AtomicBool,
    /// Whether a script awaits `idle`, for which even a world outside the tree is meshed.
    pub(super) is_awaited: AtomicBool,
    /// Set from an edit until the end of its frame, when the edits are committed.
    pub(super) is_commit_due: AtomicBool,
    /// Set from a change to the block set until the world has read it.
    pub(super) are_blocks_stale: AtomicBool,
    pub(super) has_synchronizer: AtomicBool,
    /// Taken before any layer's lock.
    stack: Mutex<Stack>,
}

#[derive(Default)]
struct Stack {
    /// From the bottom up.
    layers: Vec<Arc<SharedLayer>>,
    chunk_size: ChunkSize,
    /// How many patches are being recorded.
    recordings: usize,
    database: Option<Arc<Database>>,
    /// The files that it had before, which may still hold edits that could not be written.
    former_databases: Vec<Arc<Database>>,
    /// Set while it is a multiplayer client, whose database is suspended.
    is_guest: bool,
    /// Set while its layers hold another peer's edits.
    own_edits: Option<OwnEdits>,
}

impl SharedWorld {
    pub(super) fn register(id: InstanceId) -> Arc<Self> {
        let (is_in_tree, is_awaited, is_commit_due, are_blocks_stale, stack) = Default::default();
        let has_synchronizer = AtomicBool::new(false);
        WORLDS.insert(
            id,
            Self {
                id,
                has_synchronizer,
                is_in_tree,
                is_awaited,
                is_commit_due,
                are_blocks_stale,
                stack,
            },
        )
    }

    pub(super) fn unregister(&self) {
        WORLDS.remove(self.id);
        *lock(&self.stack) = Stack::default();
    }

    pub(super) fn all() -> Vec<Arc<Self>> {
        WORLDS.all()
    }

    pub fn find(id: InstanceId) -> Option<Arc<Self>> {
        WORLDS.get(id)
    }

    #[inline]
    pub fn of(node: &Gd<VoxelWorld>) -> Arc<Self> {
        WORLDS
            .get(node.instance_id_unchecked())
            .expect("a world is registered for as long as it lives")
    }

    /// Like [`Self::of`], but none once it is logged that this thread may not call the world.
    #[inline]
    pub(super) fn for_call(node: &Gd<VoxelWorld>, member: &str) -> Option<Arc<Self>> {
        Some(Self::of(node)).filter(|shared| shared.may_call(member))
    }

    pub fn node(&self) -> Option<Gd<VoxelWorld>> {
        Gd::try_from_instance_id(self.id).ok()
    }

    #[inline]
    pub fn may_call(&self, member: &str) -> bool {
        report::may_call(member, self.is_in_tree.load(Relaxed))
    }

    /// Whether the main thread works on it. Otherwise another may own it.
    pub(super) fn is_active(&self) -> bool {
        self.is_in_tree.load(Relaxed) || self.is_awaited.load(Relaxed)
    }

    /// Has the world commit at the end of this frame, and work until it is idle. A world that
    /// another thread is building waits until it enters the tree.
    #[inline]
    pub fn wake(&self) {
        if !self.is_commit_due.load(Relaxed) && (report::is_main_thread() || self.is_active()) {
            self.is_commit_due.store(true, Relaxed);
            scheduler::commit_soon(self.id);
        }
    }

    pub fn attach(self: &Arc<Self>, layer: &Arc<SharedLayer>) {
        let mut stack = lock(&self.stack);
        let mut state = layer.lock();
        state.layer.set_chunk_size(stack.chunk_size);
        state.layer.set_recording_depth(stack.recordings);
        state.world = Some(self.clone());
        stack.layers.push(layer.clone());
        drop((state, stack));
        self.bind(layer);
        self.wake();
    }

    pub fn detach(&self, layer: &Arc<SharedLayer>) {
        lock(&self.stack).layers.retain(|other| !Arc::ptr_eq(other, layer));
        layer.lock().layer.set_recording_depth(0);
        layer.lock().layer.remove_tap();
        self.unbind(layer);
        self.wake();
    }

    /// Puts the layers in child order.
    pub(super) fn sort_layers(&self) {
        let mut stack = lock(&self.stack);
        let index = |layer: &Arc<SharedLayer>| {
            layer.node().map(|node| node.get_index_ex().include_internal(true).done())
        };
        if stack.layers.len() > 1 && !stack.layers.is_sorted_by_key(index) {
            stack.layers.sort_by_cached_key(index);
            self.wake();
        }
    }

    /// From the bottom up.
    pub fn layers(&self) -> Vec<Arc<SharedLayer>> {
        lock(&self.stack).layers.clone()
    }

    /// Like [`Self::layers`], but none while another thread is using them.
    pub(super) fn layers_unless_busy(&self) -> Vec<Arc<SharedLayer>> {
        try_lock(&self.stack).map(|stack| stack.layers.clone()).unwrap_or_default()
    }

    /// The first answer that `ask` has, from the top layer down.
    #[inline]
    pub(super) fn find_from_top<T>(
        &self,
        ask: impl Fn(&SharedLayer, &Layer) -> Option<T>,
    ) -> Option<T> {
        lock(&self.stack).layers.iter().rev().find_map(|layer| ask(layer, &layer.lock().layer))
    }

    /// Locks all layers, from the bottom up. `edit` must not call Godot.
    pub(super) fn edit_layers<T>(&self, edit: impl FnOnce(&mut [&mut Layer]) -> T) -> T {
        let stack = lock(&self.stack);
        let mut states: Vec<_> = stack.layers.iter().map(|layer| layer.lock()).collect();
        edit(&mut states.iter_mut().map(|state| &mut state.layer).collect::<Vec<_>>())
    }

    /// Like [`Self::edit_layers`].
    pub fn read_layers<T>(&self, read: impl FnOnce(&[&Layer]) -> T) -> T {
        self.edit_layers(|layers| read(&layers.iter().map(|layer| &**layer).collect::<Vec<_>>()))
    }

    pub fn chunk_size(&self) -> ChunkSize {
        lock(&self.stack).chunk_size
    }

    pub(super) fn set_chunk_size(&self, size: ChunkSize) -> Result<(), InputError> {
        self.edit_layers(|layers| {
            layers.iter().try_for_each(|layer| layer.grid().check_resize(size))?;
            layers.iter_mut().for_each(|layer| layer.set_chunk_size(size));
            Ok(())
        })?;
        lock(&self.stack).chunk_size = size;
        Ok(())
    }

    pub(super) fn database(&self) -> Option<Arc<Database>> {
        let stack = lock(&self.stack);
        stack.database.clone().filter(|_| !stack.is_guest)
    }

    /// Those that it no longer uses, but that have edits to write.
    pub(super) fn former_databases(&self) -> Vec<Arc<Database>> {
        let mut stack = lock(&self.stack);
        stack.former_databases.retain(|database| database.has_adopted_edits());
        let suspended = stack.database.iter().filter(|d| stack.is_guest && d.has_adopted_edits());
        stack.former_databases.iter().chain(suspended).cloned().collect()
    }

    pub(super) fn set_database(&self, path: Option<PathBuf>) {
        let mut stack = lock(&self.stack);
        let Stack { database, former_databases: former, .. } = &mut *stack;
        former.extend(database.take());
        *database = path.map(|path| {
            let known = former.extract_if(.., |database| database.path() == path).next();
            known.filter(|known| known.has_adopted_edits()).unwrap_or_else(|| Database::new(path))
        });
        drop(stack);
        if !self.is_guest() {
            // Another file has other edits, also where nothing is loaded.
            self.edit_layers(|layers| {
                layers.iter_mut().filter(|l| l.endless().is_some()).for_each(|l| l.remove_tap());
            });
        }
    }

    pub(super) fn is_guest(&self) -> bool {
        lock(&self.stack).is_guest
    }

    pub(super) fn mark_guest(&self, is_guest: bool) {
        lock(&self.stack).is_guest = is_guest;
    }

    pub(super) fn replace_own_edits(&self, edits: Option<OwnEdits>) -> Option<OwnEdits> {
        std::mem::replace(&mut lock(&self.stack).own_edits, edits)
    }

    pub(super) fn recordings(&self) -> usize {
        lock(&self.stack).recordings
    }

    pub(super) fn set_recordings(&self, count: usize) {
        lock(&self.stack).recordings = count;
        self.layers().iter().for_each(|layer| layer.refresh_source());
        self.edit_layers(|layers| {
            layers.iter_mut().for_each(|layer| layer.set_recording_depth(count))
        });
    }
}
