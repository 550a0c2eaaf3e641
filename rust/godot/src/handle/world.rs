use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use godot::prelude::*;
use voxel_arena_core::blocks::BlockTable;
use voxel_arena_core::formats::block_rules;
use voxel_arena_core::layer::Layer;
use voxel_arena_core::lock;
use voxel_arena_core::voxel::BlockId;
use voxel_arena_core::world::{LayerId, Pieces, World};

use super::WorldBlocks;
use super::debris::{DEBRIS_WORK, DebrisLinks, DebrisTask};
use super::problems;
use super::registry::Registry;
use super::sources::{self, NamedIds};
use crate::blocks::{VoxelBlock, VoxelBlockSet};
use crate::executor::EXECUTOR;
use crate::source::VoxelSource;
use crate::{report, scheduler, tree};

static WORLDS: Registry<WorldHandle> = Registry::new();

/// The core's id for a layer is its node's instance id.
pub fn layer_id(node: InstanceId) -> LayerId {
    LayerId(node.to_i64().cast_unsigned())
}

/// None once it is freed.
pub fn layer_node<T: GodotClass>(id: LayerId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id.0.cast_signed())?).ok()
}

/// The flags are outside the lock, since any thread may set them at any time.
pub struct WorldHandle {
    /// None for the world that holds a layer which has no `VoxelWorld`.
    node: Option<InstanceId>,
    is_in_tree: AtomicBool,
    /// Whether a script awaits a signal, for which even a world outside the tree is meshed.
    is_awaited: AtomicBool,
    /// Set from an edit until the scheduler has called for it.
    is_woken: AtomicBool,
    has_synchronizer: AtomicBool,
    has_stale_blocks: AtomicBool,
    has_stale_names: AtomicBool,
    /// Whether the core has yet to hear of a changed source or block set.
    has_stale_resources: AtomicBool,
    /// The layers whose source has changed, and each one's source.
    stale_sources: Mutex<Vec<(LayerId, InstanceId)>>,
    /// The layers whose sources depend on the names of blocks.
    named_sources: Mutex<Vec<(LayerId, InstanceId, NamedIds)>>,
    block_set: Mutex<Option<InstanceId>>,
    debris: DebrisLinks,
    world: Mutex<World>,
}

impl WorldHandle {
    pub(super) fn new(node: Option<InstanceId>) -> Self {
        Self {
            node,
            is_in_tree: false.into(),
            is_awaited: false.into(),
            is_woken: false.into(),
            has_synchronizer: false.into(),
            has_stale_blocks: false.into(),
            has_stale_resources: false.into(),
            has_stale_names: false.into(),
            stale_sources: Mutex::default(),
            named_sources: Mutex::default(),
            block_set: Mutex::default(),
            debris: DebrisLinks::default(),
            world: Mutex::new(node.map_or(World::for_lone_layer as fn(_) -> _, |_| World::new)(
                EXECUTOR.clone(),
            )),
        }
    }

    pub fn register(node: InstanceId) -> Arc<Self> {
        WORLDS.insert(node, Self::new(Some(node)))
    }

    /// Leaves it empty for those who hold it longer than its node lives.
    pub fn unregister(&self) {
        self.node.inspect(|&node| WORLDS.remove(node));
        let _dropped_unlocked = std::mem::replace(&mut *self.lock(), World::new(EXECUTOR.clone()));
    }

    pub fn all() -> Vec<Arc<Self>> {
        WORLDS.all()
    }

    /// None unless that is a living `VoxelWorld`.
    #[inline]
    pub fn find(node: InstanceId) -> Option<Arc<Self>> {
        WORLDS.get(node)
    }

    pub fn node<T: GodotClass>(&self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.node?).ok()
    }

    /// No script may run while it is held, and so no error may be logged: a script can be a logger.
    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, World> {
        lock(&self.world)
    }

    /// For the calls that lock it themselves.
    #[inline]
    pub(super) fn mutex(&self) -> &Mutex<World> {
        &self.world
    }

    /// None while another thread is using the world.
    pub fn try_lock(&self) -> Option<MutexGuard<'_, World>> {
        match self.world.try_lock() {
            Ok(world) => Some(world),
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    /// Locks the world for a read of its layers, from the bottom up.
    pub fn read<T>(&self, read: impl FnOnce(&[&Layer]) -> T) -> T {
        self.refresh_resources();
        read(&self.lock().layers_mut().load_stored().stack())
    }

    /// Locks the world for `work`, and then logs its database's problems.
    pub fn with<T>(&self, work: impl FnOnce(&mut World) -> T) -> T {
        let mut world = self.lock();
        let (result, problems) = (work(&mut world), world.take_problems());
        drop(world);
        problems.into_iter().for_each(|(path, problem)| problems::log_problem(&path, problem));
        result
    }

    /// Like [`Self::with`], with the sources and the blocks as they are now, and has the changes shown.
    pub fn edit<T>(&self, edit: impl FnOnce(&mut World) -> T) -> T {
        self.refresh_resources();
        let result = self.with(edit);
        self.wake();
        result
    }

    pub fn debris(&self) -> &DebrisLinks {
        &self.debris
    }

    pub fn run_debris_task(&self, task: DebrisTask) {
        DEBRIS_WORK.get().inspect(|work| work(self, task));
    }

    /// Like [`Self::with`], for its pieces. Those in its database are read with the blocks as they are now.
    pub fn with_pieces<T>(&self, work: impl FnOnce(&mut Pieces) -> T) -> T {
        self.refresh_resources();
        self.with(|world| work(world.pieces_mut()))
    }

    /// Has the world work until it is idle. One that another thread is building waits until it
    /// enters the tree.
    #[inline]
    pub fn wake(&self) {
        if !self.is_woken.load(Relaxed)
            && let Some(node) = self.node
            && (report::is_main_thread() || self.is_active())
        {
            self.is_woken.store(true, Relaxed);
            scheduler::wake(node);
        }
    }

    /// Has the next [`Self::wake`] call the scheduler again.
    pub fn clear_woken(&self) {
        self.is_woken.store(false, Relaxed);
    }

    /// Whether this thread may call the world or its layers. If not, that is logged.
    #[inline]
    pub fn may_call(&self, member: &str) -> bool {
        report::may_call(member, self.is_in_tree())
    }

    #[inline]
    pub fn is_in_tree(&self) -> bool {
        self.is_in_tree.load(Relaxed)
    }

    pub fn set_in_tree(&self, is_in_tree: bool) {
        self.is_in_tree.store(is_in_tree, Relaxed);
    }

    pub fn set_awaited(&self, is_awaited: bool) {
        self.is_awaited.store(is_awaited, Relaxed);
    }

    /// Whether the main thread works on it. Otherwise another may own it.
    pub fn is_active(&self) -> bool {
        self.is_in_tree() || self.is_awaited.load(Relaxed)
    }

    /// Says whether it had one before.
    pub fn set_has_synchronizer(&self, has_one: bool) -> bool {
        self.has_synchronizer.swap(has_one, Relaxed)
    }

    pub fn has_synchronizer(&self) -> bool {
        self.has_synchronizer.load(Relaxed)
    }

    pub fn set_block_set(&self, set: Option<&Gd<VoxelBlockSet>>) {
        *lock(&self.block_set) = set.map(Gd::instance_id);
        self.mark_blocks_stale();
    }

    /// The table of its block set as it is now.
    pub fn block_table(&self) -> Arc<BlockTable> {
        self.block_set().map(|mut set| set.bind_mut().compiled().table.clone()).unwrap_or_default()
    }

    pub fn mark_blocks_stale(&self) {
        self.has_stale_blocks.store(true, Relaxed);
        self.has_stale_names.store(true, Relaxed);
        self.has_stale_resources.store(true, Relaxed);
        self.wake();
    }

    /// The ids that a new block must not have: those of blocks, voxels and placeholders.
    pub fn taken_ids(&self) -> HashSet<BlockId> {
        let mut taken = self.block_set().map(|set| set.bind().ids()).unwrap_or_default();
        self.read(|layers| {
            taken.extend(layers.iter().flat_map(|layer| layer.grid().count_blocks().into_keys()))
        });
        taken.extend(self.lock().block_names().placeholder_ids());
        taken
    }

    /// Adds blocks whose ids are free. A set that other worlds have, or may load, is copied first.
    pub fn add_blocks(&self, blocks: Vec<Gd<VoxelBlock>>) {
        let Some(mut node) = self.node::<Object>().filter(|_| !blocks.is_empty()) else { return };
        let mut set = self.block_set().unwrap_or_else(VoxelBlockSet::new_gd);
        if !set.get_path().is_empty() || self.shares_block_set() {
            set = set.duplicate_resource();
        }
        set.bind_mut().extend(blocks);
        node.set("block_set", &set.to_variant());
        // Their cells are written already, and must not be stored without their names.
        self.refresh_resources();
    }

    /// Makes again the imported blocks that a database or a peer has named.
    pub fn add_stand_ins(&self) {
        self.refresh_resources();
        let blocks = block_rules::stand_ins(self.lock().block_names());
        self.add_blocks(blocks.iter().map(VoxelBlockSet::stand_in).collect());
    }

    /// Whether another world has its block set too.
    fn shares_block_set(&self) -> bool {
        let own = *lock(&self.block_set);
        Self::all().iter().any(|other| other.node != self.node && *lock(&other.block_set) == own)
    }

    pub(super) fn block_set(&self) -> Option<Gd<VoxelBlockSet>> {
        lock(&self.block_set).and_then(|id| Gd::try_from_instance_id(id).ok())
    }

    pub fn has_stale_blocks(&self) -> bool {
        self.has_stale_blocks.load(Relaxed)
    }

    pub fn take_stale_blocks(&self) -> bool {
        self.has_stale_blocks.swap(false, Relaxed)
    }

    /// Many changes to a source then cost one reload, before the next edit or frame.
    pub(super) fn mark_source_stale(&self, layer: LayerId, source: InstanceId) {
        let mut stale = lock(&self.stale_sources);
        stale.retain(|other| other.0 != layer);
        stale.push((layer, source));
        self.has_stale_resources.store(true, Relaxed);
    }

    /// Forgets a layer's source. Gives it if another world would have to compile it again.
    pub(super) fn take_stale_source(&self, layer: LayerId) -> Option<InstanceId> {
        let named =
            lock(&self.named_sources).extract_if(.., |other| other.0 == layer).next().map(|s| s.1);
        lock(&self.stale_sources)
            .extract_if(.., |other| other.0 == layer)
            .next()
            .map(|s| s.1)
            .or(named)
    }

    pub(super) fn set_source(&self, layer: LayerId, source: Option<&Gd<VoxelSource>>) {
        self.take_stale_source(layer);
        let compiled = source.map(|source| {
            let (compiled, named) = sources::compile(self, source);
            lock(&self.named_sources)
                .extend(named.map(|named| (layer, source.instance_id(), named)));
            compiled
        });
        self.edit(|world| world.set_source(layer, compiled));
    }

    /// Takes up the changes to its layers' sources and to its blocks' names and rules.
    #[inline]
    pub fn refresh_resources(&self) {
        if self.has_stale_resources.load(Relaxed) {
            self.take_up_resources();
        }
    }

    #[cold]
    fn take_up_resources(&self) {
        self.has_stale_resources.store(false, Relaxed);
        if self.has_stale_names.swap(false, Relaxed) {
            let blocks = self.block_set().map(|mut set| set.bind_mut().names()).unwrap_or_default();
            let rules =
                self.block_set().map(|mut set| set.bind_mut().tick_rules()).unwrap_or_default();
            let is_watching = self.lock().layers().watches_removals();
            let table = is_watching.then(|| self.block_table());
            self.with(|world| {
                world.set_blocks(blocks);
                world.layers_mut().watch_removals(table);
                world.ticks().set_rules(rules);
            });
            let blocks = LazyCell::new(|| WorldBlocks::of(self));
            for (layer, source, _) in
                lock(&self.named_sources).iter().filter(|named| !named.2.hold_in(&blocks))
            {
                self.mark_source_stale(*layer, *source);
            }
        }
        let stale = std::mem::take(&mut *lock(&self.stale_sources));
        for (layer, source) in stale {
            if let Ok(source) = Gd::try_from_instance_id(source) {
                self.set_source(layer, Some(&source));
            }
        }
    }

    /// Puts the layers in child order.
    pub fn sort_layers(&self) {
        let mut ids = Vec::from_iter(self.lock().layers().iter().map(|layer| layer.id()));
        let index = |&id: &LayerId| {
            layer_node::<Node>(id).map(|node| node.get_index_ex().include_internal(true).done())
        };
        if ids.len() > 1 && !ids.is_sorted_by_key(index) {
            ids.sort_by_cached_key(index);
            self.lock()
                .layers_mut()
                .sort_by_cached_key(|l| ids.iter().position(|&id| id == l.id()));
            self.wake();
        }
    }

    /// Lets it see the latest edits of the other worlds that use a file: a level is often added before
    /// the last is freed. One that is queued for deletion gives up the file.
    pub fn save_other_users_of(&self, path: Option<&Path>) {
        let all = (path.is_some() && report::is_main_thread()).then(Self::all).unwrap_or_default();
        for other in all.iter().filter(|other| other.node != self.node && other.is_active()) {
            let mut line = other.node().into_iter().flat_map(tree::self_and_ancestors);
            let is_leaving = line.any(|node| node.is_queued_for_deletion());
            other.with(|world| {
                if world.database_path() == path {
                    world.start_saving();
                    is_leaving.then(|| world.set_in_play(false));
                }
            });
        }
    }

    /// Like [`Self::save_other_users_of`], for its own file.
    pub fn save_other_users(&self) {
        let path = self.lock().database_path().map(Path::to_owned);
        self.save_other_users_of(path.as_deref());
    }
}
