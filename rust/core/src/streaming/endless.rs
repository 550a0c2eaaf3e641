//! A layer that holds only some areas of an endless world.
//!
//! An area is a chunk, or a cube of side 16 where chunks are smaller. In an area that is not
//! loaded, the layer has only the cells that were written or erased there. They are laid over the
//! area when it loads.

use std::sync::Arc;
use std::time::Instant;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::events::{AreaEvent, AreaEvents};
use super::freezer::Freezer;
use super::kept::KeptAreas;
use super::load_queue::{Answer, Area, LoadQueue, Request, Task};
use super::samples::Samples;
use crate::blocks::BlockNames;
use crate::executor::Executor;
use crate::formats::record;
use crate::grid::{Chunk, ChunkSize, Edits, Grid, Source, SourceLease};
use crate::layer::{Cause, Editable, Layer};
use crate::storage::{DatabaseError, Store, StoredLayer};
use crate::voxel::limits::MAX_LOAD_CHUNKS;
use crate::voxel::{Cell, CellBox, CellSet, InputError};

/// Knows what is loaded and what is asked for, and passes its edits on to a [`Store`].
pub struct EndlessLayer {
    stored: StoredLayer,
    queue: LoadQueue,
    loaded: CellSet,
    /// With a database: what the source makes of the loaded records. An edit freezes that, and so
    /// never asks the source again.
    generated: Grid,
    /// Areas that are asked for and not loaded yet.
    requested: CellSet,
    has_lost_requests: bool,
    has_failed_requests: bool,
    kept: KeptAreas,
    /// Areas that may have to be unloaded.
    to_check: Vec<IVec3>,
    /// Areas that were written while they were not loaded.
    written: CellSet,
    freezer: Freezer,
    samples: Samples,
    events: AreaEvents,
}

/// Its store.
impl EndlessLayer {
    /// Empties `layer`, whose voxels `store` must have.
    pub fn new(
        layer: Layer,
        store: Arc<Store>,
        source: Arc<dyn Source>,
        executor: Executor,
    ) -> Self {
        Self {
            queue: LoadQueue::new(source, store.clone(), executor),
            stored: StoredLayer::new(layer, store, true),
            loaded: CellSet::default(),
            generated: Grid::default(),
            requested: CellSet::default(),
            has_lost_requests: false,
            has_failed_requests: false,
            kept: KeptAreas::default(),
            to_check: Vec::new(),
            written: CellSet::default(),
            freezer: Freezer::default(),
            samples: Samples::default(),
            events: AreaEvents::default(),
        }
    }

    /// Its layer, and the events not yet taken.
    pub fn into_layer(mut self) -> (Layer, Vec<AreaEvent>) {
        self.unload_all();
        (self.stored.into_layer(), self.events.take())
    }

    /// Loads everything again, and keeps the edits.
    pub fn set_source(&mut self, source: Arc<dyn Source>) {
        self.unload_all();
        self.queue.set_source(source);
        self.samples = Samples::default();
    }

    /// Equal for the sources of two multiplayer peers that make the same cells. None while a script
    /// makes its samples, for which it does not wait.
    pub fn source_checksum(&mut self, names: &BlockNames) -> Option<u32> {
        let settings = self.source().checksum();
        if self.source().is_parallel() {
            return Some(settings);
        }
        while self.samples.request(&self.queue) && self.receive() {}
        Some(settings ^ self.samples.checksum(names)?)
    }

    /// What it generates with.
    pub fn source(&self) -> &Arc<dyn Source> {
        self.queue.source()
    }

    /// Its source, for another thread.
    pub fn lease_source(&mut self) -> Arc<SourceLease> {
        self.queue.lease()
    }

    /// Waits for the calls to its source, also those of borrowers. None begins until it is used again.
    pub fn stop_source(&mut self) {
        self.stop_loading();
        self.queue.end_lease();
    }

    /// Its layer and its store, which may lack the latest edits.
    pub fn stored(&self) -> &StoredLayer {
        &self.stored
    }

    /// Its store, which by then has every edit so far.
    pub fn store(&mut self) -> &Arc<Store> {
        if self.stored.has_new_edits() {
            let (size, source) = (self.area_size(), self.queue.source());
            let has_database = self.stored.store().has_database();
            self.stored.move_edits_to_store(true, |coords| {
                let freezes = has_database && !source.has_failed(coords);
                let area = size.chunk_of(record::SIZE.cells_of(coords).min);
                let is_loaded = self.loaded.contains(area);
                _ = is_loaded || self.written.insert(area);
                let known = (freezes && is_loaded).then(|| self.generated.chunk(coords).cloned());
                // A script is not asked, since the edit may be written after the game has freed it.
                let source = (freezes && source.is_parallel()).then(|| source.clone());
                move || {
                    let chunk =
                        known.clone().or_else(|| Some(source.as_ref()?.generate(coords)))?;
                    chunk.or_else(|| Some(Arc::new(Chunk::uniform(record::SIZE, Cell::AIR))))
                }
            });
        }
        self.stored.store()
    }

    /// Drops the cells that were written where nothing is loaded. The store has them.
    pub fn free_unloaded(&mut self) {
        self.store();
        for area in std::mem::take(&mut self.written).iter() {
            if self.requested.contains(area) {
                // Its answer may be from before the edit.
                self.written.insert(area);
            } else if !self.loaded.contains(area) {
                self.swap_area(area, None);
            }
        }
    }

    /// The edits that make another peer's record the same, if it has the same source.
    pub fn shared_edits(&mut self, coords: IVec3) -> Result<Edits, DatabaseError> {
        let mut row = self.store().read(coords)?;
        let is_known =
            self.stored.store().has_database() && self.loaded.contains(self.area_of(coords));
        row.frozen.take_if(|frozen| {
            let source = self.queue.source();
            let loaded = is_known.then(|| self.generated.chunk(coords).cloned());
            let generated =
                loaded.or_else(|| source.is_parallel().then(|| source.generate(coords)));
            generated.is_some_and(|chunk| chunk.map_or(frozen.voxel_count() == 0, |c| c == *frozen))
        });
        Ok(row.flattened(coords))
    }

    /// The [`Self::shared_edits`] of every record.
    pub fn all_shared_edits(&mut self) -> Result<Edits, DatabaseError> {
        let store = self.store().clone();
        store.retry_until_timeout(|| {
            let add = |all: Edits, coords| Ok(all.then(&self.shared_edits(coords)?));
            store.records()?.into_iter().try_fold(Edits::default(), add)
        })
    }

    /// Has every edited record keep what the source makes there. It waits for the source.
    pub fn freeze_edited(&mut self) -> Result<(), DatabaseError> {
        let store = self.store().clone();
        store.retry_until_timeout(|| {
            let records = Vec::from_iter(store.own_records()?);
            let answers = self.fetch(records, record::SIZE, Task::Freeze).into_values();
            answers.into_iter().try_for_each(|answer| answer.map(drop))
        })
    }

    /// Like [`Self::freeze_edited`], but it does not wait. It must have no database yet.
    pub fn freeze_edited_later(&mut self) {
        let store = self.store().clone();
        self.freezer.add_all(&store, &self.queue);
    }

    /// Freezes a few of the records that the database has no frozen cells for, if nothing loads.
    pub fn freeze_some(&mut self) {
        self.freezer.step(self.stored.store(), &self.queue);
    }

    /// Lets `change` give the store other edits and name the records that it may have changed, and
    /// shows the result. It waits for the source to make their loaded areas again.
    pub fn change_store(&mut self, change: impl FnOnce(&Store) -> Vec<IVec3>) {
        // Answers on their way would be from before the change.
        self.stop_loading();
        let mut areas = FxHashMap::<_, CellBox>::default();
        for coords in change(self.store()) {
            let cells = record::SIZE.cells_of(coords);
            areas
                .entry(self.area_of(coords))
                .and_modify(|all| *all = all.union(cells))
                .or_insert(cells);
        }
        let loaded = areas.keys().copied().filter(|&area| self.loaded.contains(area));
        let mut answers = self.fetch(loaded.collect(), self.layer().grid().size(), Task::Load);
        answers.extract_if(|_, answer| answer.is_err()).for_each(|(area, _)| self.unload(area));
        let cause =
            if self.layer().cause() == Cause::Remote { Cause::Remote } else { Cause::Restore };
        self.layer_mut().with_cause(cause, |layer| {
            for (area, cells) in areas {
                let grid = answers.remove(&area).and_then(Result::ok).unwrap_or_default().cells;
                for (coords, part) in layer.grid().size().split(cells) {
                    layer.reset_chunk(coords, grid.chunk(coords).cloned(), part);
                }
            }
        });
        self.stored.skip_new_edits();
    }

    /// Like [`Self::change_store`], for a change that may drop any edit, and adds those in `new`.
    pub fn replace_edits(
        &mut self,
        new: impl IntoIterator<Item = IVec3>,
        change: impl FnOnce(&Store),
    ) {
        let Ok(mut records) = self.store().records() else {
            // Nothing is loaded before the database has been read.
            self.unload_all();
            return change(self.store());
        };
        records.extend(new);
        if self.layer().needs_old_cells() {
            _ = self.load(&Vec::from_iter(records.iter().map(|&coords| self.area_of(coords))));
        }
        self.change_store(|store| {
            change(store);
            Vec::from_iter(records)
        });
    }

    /// Some records as the source makes them.
    pub fn generated(&mut self, records: Vec<IVec3>) -> Grid {
        let mut grid = Grid::new(record::SIZE);
        for (coords, area) in self.fetch(records, record::SIZE, Task::Generate) {
            grid.put(coords, area.unwrap_or_default().cells.chunk(coords).cloned());
        }
        grid
    }

    /// Waits for some areas, and does not load them.
    fn fetch(
        &mut self,
        areas: Vec<IVec3>,
        chunk_size: ChunkSize,
        task: Task,
    ) -> FxHashMap<IVec3, Result<Area, DatabaseError>> {
        if areas.is_empty() {
            return FxHashMap::default();
        }
        self.stop_loading();
        let requests = areas.into_iter().map(|area| Request { area, chunk_size, task });
        self.queue.edit(|waiting| waiting.extend(requests));
        std::iter::from_fn(|| self.queue.wait())
            .map(|(request, area)| (request.area, area))
            .collect()
    }
}

/// Its areas.
impl EndlessLayer {
    fn area_of(&self, record: IVec3) -> IVec3 {
        self.area_size().chunk_of(record::SIZE.cells_of(record).min)
    }

    /// The side of the areas that it loads.
    pub fn area_size(&self) -> ChunkSize {
        self.layer().grid().size().max(record::SIZE)
    }

    /// The coordinates of the areas that touch some world cells.
    pub fn areas_of(&self, cells: CellBox) -> CellBox {
        cells.translated(-self.layer().placement().position).coarsened(self.area_size().shift())
    }

    /// The world cells of an area.
    pub fn cells_of(&self, area: IVec3) -> CellBox {
        self.area_size().cells_of(area).translated(self.layer().placement().position)
    }

    /// The coordinates of the loaded areas.
    pub fn loaded(&self) -> &CellSet {
        &self.loaded
    }

    /// The world cells of the loaded areas that events have told of.
    pub fn announced(&self) -> impl Iterator<Item = CellBox> {
        let areas = self.loaded.iter().filter(|&area| !self.events.is_silent(area));
        areas.map(|area| self.cells_of(area))
    }

    /// Whether all of some world cells are loaded.
    pub fn has_loaded(&self, cells: CellBox) -> bool {
        let mut has_all = true;
        self.loaded.for_each_missing(self.areas_of(cells), |_| has_all = false);
        has_all
    }

    /// Has some world cells loaded ahead of all else, and kept until the next call.
    pub fn load_for_bodies(&mut self, boxes: &[CellBox]) {
        let areas = Vec::from_iter(boxes.iter().flat_map(|&cells| self.areas_of(cells).cells()));
        self.to_check.extend(self.kept.set_for_bodies(&areas));
        if !self.has_failed_requests {
            let is_new = |&&at: &&IVec3| !self.loaded.contains(at) && !self.requested.contains(at);
            areas.iter().filter(is_new).for_each(|&area| self.events.note_request_for_body(area));
            self.request_first(&areas);
        }
    }

    /// Puts the areas that are not loaded at the front of the queue, in their order, and gives them.
    fn request_first(&mut self, areas: &[IVec3]) -> CellSet {
        let (mut missing, chunk_size) = (CellSet::default(), self.layer().grid().size());
        let first = areas.iter().filter(|&&at| !self.loaded.contains(at) && missing.insert(at));
        let first =
            Vec::from_iter(first.map(|&area| Request { area, chunk_size, task: Task::Load }));
        if !first.is_empty() {
            self.queue.edit(|waiting| {
                let is_missing = |r: &Request| r.task == Task::Load && missing.contains(r.area);
                waiting.retain(|r| !(is_missing(r) && self.requested.remove(r.area)));
                let new = first.into_iter().rev().filter(|r| self.requested.insert(r.area));
                new.for_each(|request| waiting.push_front(request));
            });
        }
        missing
    }

    /// Takes answers until some world cells are loaded, and says whether they are. It waits until
    /// `deadline` at most, and never for a script, which is too slow for that.
    pub fn wait_until_loaded(&mut self, cells: CellBox, deadline: Instant) -> bool {
        let deadline = if self.queue.source().is_parallel() { deadline } else { Instant::now() };
        while !self.has_loaded(cells) {
            let Some(answer) = self.queue.wait_until(deadline) else { return false };
            _ = self.accept(answer);
        }
        true
    }

    /// The events since the last call.
    pub fn take_events(&mut self) -> Vec<AreaEvent> {
        self.kept.end_frame();
        self.events.take()
    }

    /// Asks for the areas of some boxes of world cells that are neither loaded nor on their way.
    pub(super) fn request(&mut self, boxes: &[CellBox]) {
        let (chunk_size, mut new) = (self.layer().grid().size(), Vec::new());
        for &cells in boxes {
            let areas = self.areas_of(cells);
            if self.events.has_silent() {
                for area in areas.cells() {
                    self.events.note_wanted(area, self.cells_of(area));
                }
            }
            self.loaded.for_each_missing(areas, |area| {
                let request = Request { area, chunk_size, task: Task::Load };
                new.extend(self.requested.insert(area).then_some(request));
            });
        }
        if !new.is_empty() {
            self.queue.edit(|waiting| waiting.extend(new));
        }
    }

    /// Takes back the requests that are not begun.
    pub(super) fn cancel_requests(&mut self) {
        let mut is_cancelled = |r: &Request| r.task == Task::Load && self.requested.remove(r.area);
        self.queue.edit(|waiting| waiting.retain(|request| !is_cancelled(request)));
    }

    /// Waits for the source's running calls, and forgets every request.
    pub fn stop_loading(&mut self) {
        self.queue.stop();
        self.events.forget_requests();
        self.samples.forget_requests();
        self.has_lost_requests |= !std::mem::take(&mut self.requested).is_empty();
    }

    /// Whether [`Self::stop_loading`] has forgotten any since the last call.
    pub(super) fn take_has_lost_requests(&mut self) -> bool {
        std::mem::take(&mut self.has_lost_requests)
    }

    /// Has the areas asked for again that could not be read from the database.
    pub fn retry_failed_requests(&mut self) {
        self.has_lost_requests |= std::mem::take(&mut self.has_failed_requests);
    }

    /// Takes an answer, if one is ready.
    pub(super) fn receive(&mut self) -> bool {
        self.queue.receive().map(|answer| self.accept(answer)).is_some()
    }

    /// Loads areas ahead of all requests, and waits for them.
    fn load(&mut self, areas: &[IVec3]) -> Result<(), DatabaseError> {
        if areas.is_empty() {
            Ok(())
        } else {
            self.store().clone().retry_until_timeout(|| self.try_load(areas))
        }
    }

    fn try_load(&mut self, areas: &[IVec3]) -> Result<(), DatabaseError> {
        let (mut missing, mut outcome) = (self.request_first(areas), Ok(()));
        while !missing.is_empty()
            && let Some(answer @ (Request { area, task, .. }, _)) = self.queue.wait()
        {
            let is_awaited = task == Task::Load && missing.remove(area);
            match self.accept(answer) {
                Ok(()) if is_awaited => self.to_check.extend(self.kept.add_read(area)),
                Err(cause) if is_awaited => outcome = Err(cause),
                _ => {}
            }
        }
        outcome
    }

    /// Like [`Editable::load_area`], but it may unload what earlier reads have loaded. So a script
    /// that reads without end needs no frame to keep its memory level.
    pub fn load_for_read(&mut self, region: CellBox) -> Result<(), InputError> {
        if let Some(excess) = self.kept.take_excess() {
            excess.into_iter().for_each(|area| self.unload(area));
            self.events.drop_pairs();
            self.has_lost_requests = true;
            self.to_check.retain(|&area| self.loaded.contains(area));
        }
        self.load_area(region)
    }

    fn accept(
        &mut self,
        (Request { area, task, .. }, answer): Answer,
    ) -> Result<(), DatabaseError> {
        if let (Task::Sample, Ok(made)) = (task, &answer) {
            self.samples.add(area, &made.generated);
        }
        if task != Task::Load {
            return Ok(());
        }
        self.requested.remove(area);
        let Area { cells, generated } = answer.inspect_err(|_| self.has_failed_requests = true)?;
        if self.stored.store().has_database() {
            generated.chunks().for_each(|(at, chunk)| self.generated.put(at, Some(chunk.clone())));
        }
        self.loaded.insert(area);
        // Whoever asked for it may have left meanwhile.
        self.to_check.push(area);
        self.events.note_loaded(area, self.cells_of(area));
        self.swap_area(area, Some(&cells));
        Ok(())
    }

    /// Unloads an area, if it is loaded.
    pub fn unload(&mut self, area: IVec3) {
        if self.loaded.remove(area) {
            self.store();
            self.events.note_unloaded(area, self.cells_of(area));
            self.swap_area(area, None);
            let records = record::SIZE.split(self.area_size().cells_of(area));
            records.for_each(|(coords, _)| self.generated.put(coords, None));
        }
    }

    /// Loads an area from `grid`, or with none unloads it.
    fn swap_area(&mut self, area: IVec3, grid: Option<&Grid>) {
        let chunks = self.layer().grid().size().split(self.area_size().cells_of(area));
        self.layer_mut().with_cause(Cause::Load, |layer| {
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
                && !self.kept.contains(area)
        });
        areas.iter().for_each(|&area| self.unload(area));
        areas.into_iter().map(|area| self.cells_of(area)).collect()
    }
}

impl Editable for EndlessLayer {
    fn layer(&self) -> &Layer {
        self.stored.layer()
    }

    fn layer_mut(&mut self) -> &mut Layer {
        self.stored.layer_mut()
    }

    #[inline]
    fn is_loaded(&self, coords: IVec3) -> bool {
        self.loaded
            .contains(coords >> (self.area_size().shift() - self.layer().grid().size().shift()))
    }

    fn load_area(&mut self, region: CellBox) -> Result<(), InputError> {
        let areas = self.areas_of(region);
        let chunks_each = (self.area_size().volume() / ChunkSize::DEFAULT.volume()) as u64;
        if areas.volume() > MAX_LOAD_CHUNKS / chunks_each {
            return Err(InputError::LoadTooLarge);
        }
        let missing = Vec::from_iter(areas.cells().filter(|&area| !self.loaded.contains(area)));
        Ok(self.load(&missing)?)
    }

    fn unload_all(&mut self) {
        self.stop_loading();
        self.store();
        Vec::from_iter(self.loaded.iter()).into_iter().for_each(|area| self.unload(area));
        self.free_unloaded();
        (self.kept, self.to_check) = Default::default();
        self.freezer.list_again();
        self.layer_mut().set_endless(true);
    }
}
