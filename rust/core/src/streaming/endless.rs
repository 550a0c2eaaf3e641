//! A layer that holds only some areas of an endless world.
//!
//! An area is a chunk, or a cube of side 16 where chunks are smaller. In an area that is not
//! loaded, the layer has only the cells that were written or erased there. They are laid over the
//! area when it loads.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::load_queue::{LoadQueue, Request};
use crate::executor::Executor;
use crate::formats::record;
use crate::grid::{ChunkSize, Edits, Grid, Source};
use crate::layer::{Cause, Cursor, Editable, Granularity, Layer};
use crate::storage::Store;
use crate::voxel::limits::MAX_LOAD_CHUNKS;
use crate::voxel::{CellBox, CellSet, InputError};

/// How many of the areas that edits loaded stay, although no observer is near.
const MAX_CACHED_AREAS: usize = 512;

/// What became of an area, with its world cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AreaEvent {
    /// Its cells can be read.
    Loaded(CellBox),
    /// They no longer can.
    Unloaded(CellBox),
}

/// Knows what is loaded and what is asked for, and passes its edits on to a [`Store`].
pub struct EndlessLayer {
    layer: Layer,
    store: Arc<Store>,
    /// Reads the edits that the store has not been given.
    unstored: Cursor,
    queue: LoadQueue,
    loaded: CellSet,
    /// Never loaded ones.
    requested: CellSet,
    has_lost_requests: bool,
    /// The areas that edits loaded, oldest first.
    cached: VecDeque<IVec3>,
    /// Areas that may have to be unloaded.
    to_check: Vec<IVec3>,
    events: Vec<AreaEvent>,
}

impl EndlessLayer {
    /// What `layer` holds becomes its scene's edits.
    pub fn new(mut layer: Layer, source: Arc<dyn Source>, executor: Executor) -> Self {
        let store = Arc::new(Store::default());
        store.set_scene_edits(layer.contents());
        store.set_source_identity(source.identity());
        layer.with_cause(Cause::Load, Layer::clear);
        layer.set_endless(true);
        Self {
            unstored: layer.subscribe(&[Cause::Edit, Cause::Remote], Granularity::Edits),
            queue: LoadQueue::new(source, store.clone(), executor),
            layer,
            store,
            loaded: CellSet::default(),
            requested: CellSet::default(),
            has_lost_requests: false,
            cached: VecDeque::new(),
            to_check: Vec::new(),
            events: Vec::new(),
        }
    }

    /// A finite layer that holds the scene's edits, and the events not yet taken.
    pub fn into_finite(mut self) -> (Layer, Vec<AreaEvent>) {
        self.unload_all();
        self.layer.set_endless(false);
        self.layer.replace_contents(&self.store.scene_edits());
        (self.layer, self.events)
    }

    /// Loads everything again, and keeps the edits.
    pub fn set_source(&mut self, source: Arc<dyn Source>) {
        self.unload_all();
        self.store.set_source_identity(source.identity());
        self.queue.set_source(source);
    }

    /// Its store, which by then has every edit so far.
    pub fn store(&mut self) -> &Arc<Store> {
        if self.layer.has_changes(&self.unstored) {
            let entries = self.layer.take_changes(&self.unstored);
            let find = move || entries.iter().fold(Edits::default(), |all, e| all.then(&e.edits()));
            self.store.add(find);
        }
        &self.store
    }

    /// The memory that its edits take outside the layer.
    pub fn stored_bytes(&self) -> usize {
        self.store.bytes()
    }

    /// Lets `change` give the store other edits and name the records that it may have changed, and
    /// shows the result. It waits for the source to make their loaded areas again.
    pub fn change_store(&mut self, change: impl FnOnce(&Store) -> Vec<IVec3>) {
        // Answers on their way would be from before the change.
        self.stop_loading();
        let (size, mut areas) = (self.area_size(), FxHashMap::<_, CellBox>::default());
        for cells in change(self.store()).into_iter().map(|at| record::SIZE.cells_of(at)) {
            areas
                .entry(size.chunk_of(cells.min))
                .and_modify(|all| *all = all.union(cells))
                .or_insert(cells);
        }
        let loaded = areas.keys().copied().filter(|&area| self.loaded.contains(area));
        let mut grids = self.fetch(loaded.collect(), self.layer.grid().size(), true);
        let cause =
            if self.layer.cause() == Cause::Remote { Cause::Remote } else { Cause::Restore };
        self.layer.with_cause(cause, |layer| {
            for (area, cells) in areas {
                let grid = grids.remove(&area).unwrap_or_default();
                for (coords, part) in layer.grid().size().split(cells) {
                    layer.reset_chunk(coords, grid.chunk(coords).cloned(), part);
                }
            }
        });
        // These changes came from the store.
        self.layer.take_changes(&self.unstored);
    }

    /// Like [`Self::change_store`], for a change that may drop any edit, and adds those in `new`.
    pub fn replace_edits(
        &mut self,
        new: impl IntoIterator<Item = IVec3>,
        change: impl FnOnce(&Store),
    ) {
        let mut records = Vec::from_iter(self.store().edited().0);
        records.extend(new);
        if self.layer.needs_old_cells() {
            let size = self.area_size();
            self.load(records.iter().map(|&at| size.chunk_of(record::SIZE.cells_of(at).min)));
        }
        self.change_store(|store| {
            change(store);
            records
        });
    }

    /// Some records as the source makes them.
    pub fn generated(&mut self, records: Vec<IVec3>) -> Grid {
        let mut grid = Grid::new(record::SIZE);
        for (coords, area) in self.fetch(records, record::SIZE, false) {
            grid.put(coords, area.chunk(coords).cloned());
        }
        grid
    }

    /// Waits for some areas, and does not load them.
    fn fetch(
        &mut self,
        areas: Vec<IVec3>,
        chunk_size: ChunkSize,
        has_edits: bool,
    ) -> FxHashMap<IVec3, Grid> {
        if areas.is_empty() {
            return FxHashMap::default();
        }
        self.stop_loading();
        let requests = areas.into_iter().map(|area| Request { area, chunk_size, has_edits });
        self.queue.edit(|waiting| waiting.extend(requests));
        std::iter::from_fn(|| self.queue.wait()).collect()
    }

    /// The side of the areas that it loads.
    pub fn area_size(&self) -> ChunkSize {
        self.layer.grid().size().max(record::SIZE)
    }

    /// The coordinates of the areas that touch some world cells.
    pub fn areas_of(&self, cells: CellBox) -> CellBox {
        cells.translated(-self.layer.placement().position).coarsened(self.area_size().shift())
    }

    /// The world cells of an area.
    pub fn cells_of(&self, area: IVec3) -> CellBox {
        self.area_size().cells_of(area).translated(self.layer.placement().position)
    }

    /// The coordinates of the loaded areas.
    pub fn loaded(&self) -> &CellSet {
        &self.loaded
    }

    /// The events since the last call.
    pub fn take_events(&mut self) -> Vec<AreaEvent> {
        std::mem::take(&mut self.events)
    }

    /// Asks for those of `areas` that are neither loaded nor on their way.
    pub(super) fn request(&mut self, areas: impl Iterator<Item = IVec3>) {
        let chunk_size = self.layer.grid().size();
        let new = areas.filter(|&area| !self.loaded.contains(area) && self.requested.insert(area));
        let new = Vec::from_iter(new.map(|area| Request { area, chunk_size, has_edits: true }));
        if !new.is_empty() {
            self.queue.edit(|waiting| waiting.extend(new));
        }
    }

    /// Takes back the requests that are not begun.
    pub(super) fn cancel_requests(&mut self) {
        for request in self.queue.edit(std::mem::take) {
            self.requested.remove(request.area);
        }
    }

    /// Waits for the source's running calls, and forgets every request.
    pub fn stop_loading(&mut self) {
        self.queue.stop();
        self.has_lost_requests |= !std::mem::take(&mut self.requested).is_empty();
    }

    /// Whether [`Self::stop_loading`] has forgotten any since the last call.
    pub(super) fn take_has_lost_requests(&mut self) -> bool {
        std::mem::take(&mut self.has_lost_requests)
    }

    /// Loads a requested area, if one is ready.
    pub(super) fn receive(&mut self) -> bool {
        self.queue.receive().map(|(area, grid)| self.install(area, &grid)).is_some()
    }

    /// Loads areas ahead of all requests, and waits for them.
    fn load(&mut self, areas: impl Iterator<Item = IVec3>) {
        let mut missing = CellSet::default();
        areas.filter(|&area| !self.loaded.contains(area)).for_each(|area| _ = missing.insert(area));
        if missing.is_empty() {
            return;
        }
        let chunk_size = self.layer.grid().size();
        self.queue.edit(|waiting| {
            waiting.retain(|r| !(missing.contains(r.area) && self.requested.remove(r.area)));
            for area in missing.iter().filter(|&area| self.requested.insert(area)) {
                waiting.push_front(Request { area, chunk_size, has_edits: true });
            }
        });
        self.cached.extend(missing.iter());
        self.to_check
            .extend(self.cached.drain(..self.cached.len().saturating_sub(MAX_CACHED_AREAS)));
        while !missing.is_empty()
            && let Some((area, grid)) = self.queue.wait()
        {
            missing.remove(area);
            self.install(area, &grid);
        }
    }

    fn install(&mut self, area: IVec3, grid: &Grid) {
        self.requested.remove(area);
        self.loaded.insert(area);
        // Whoever asked for it may have left meanwhile.
        self.to_check.push(area);
        self.events.push(AreaEvent::Loaded(self.cells_of(area)));
        self.swap_area(area, Some(grid));
    }

    /// Unloads an area, if it is loaded.
    pub fn unload(&mut self, area: IVec3) {
        if self.loaded.remove(area) {
            self.store();
            self.events.push(AreaEvent::Unloaded(self.cells_of(area)));
            self.swap_area(area, None);
        }
    }

    /// Loads an area from `grid`, or with none unloads it.
    fn swap_area(&mut self, area: IVec3, grid: Option<&Grid>) {
        let chunks = self.layer.grid().size().split(self.area_size().cells_of(area));
        self.layer.with_cause(Cause::Load, |layer| {
            for (coords, cells) in chunks {
                let Edits { written, erased } = layer.contents();
                let holds_any = written.chunk(coords).or(erased.chunk(coords)).is_some();
                let chunk = grid.and_then(|grid| match holds_any {
                    // They may be newer than the store's answer.
                    true => layer
                        .contents()
                        .of_chunk(coords)
                        .applied_to(grid.only(coords))
                        .chunk(coords)
                        .cloned(),
                    false => grid.chunk(coords).cloned(),
                });
                if holds_any || chunk.is_some() {
                    layer.reset_chunk(coords, chunk, cells);
                }
            }
        });
    }

    /// Has [`Self::unload_unwanted`] look at every loaded area.
    pub(super) fn check_all(&mut self) {
        self.to_check.extend(self.loaded.iter());
    }

    pub(super) fn has_unchecked(&self) -> bool {
        !self.to_check.is_empty()
    }

    /// Looks at up to `most` areas that may have to go, and gives the world cells of those that do.
    pub(super) fn unload_unwanted(
        &mut self,
        most: usize,
        is_wanted: impl Fn(CellBox) -> bool,
    ) -> Vec<CellBox> {
        let mut areas = self.to_check.split_off(self.to_check.len().saturating_sub(most));
        areas.retain(|&area| {
            !is_wanted(self.cells_of(area))
                && self.loaded.contains(area)
                && !self.cached.contains(&area)
        });
        areas.iter().for_each(|&area| self.unload(area));
        areas.into_iter().map(|area| self.cells_of(area)).collect()
    }
}

impl Editable for EndlessLayer {
    fn layer(&self) -> &Layer {
        &self.layer
    }

    fn layer_mut(&mut self) -> &mut Layer {
        &mut self.layer
    }

    fn is_loaded(&self, coords: IVec3) -> bool {
        self.loaded
            .contains(coords >> (self.area_size().shift() - self.layer.grid().size().shift()))
    }

    fn load_area(&mut self, region: CellBox) -> Result<(), InputError> {
        let areas = self.areas_of(region);
        let chunks_each = (self.area_size().volume() / ChunkSize::DEFAULT.volume()) as u64;
        if areas.volume() > MAX_LOAD_CHUNKS / chunks_each {
            return Err(InputError::LoadTooLarge);
        }
        self.load(areas.cells());
        Ok(())
    }

    fn unload_all(&mut self) {
        self.stop_loading();
        self.store();
        Vec::from_iter(self.loaded.iter()).into_iter().for_each(|area| self.unload(area));
        (self.cached, self.to_check) = Default::default();
        self.layer.set_endless(true);
    }
}
