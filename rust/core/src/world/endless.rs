//! A layer that holds only some areas of an endless world.
//!
//! An area is a chunk, or a cube of side 16 where chunks are smaller. In an area that is not
//! loaded, the grid has only the voxels that were written there, and a mask has the erased cells.
//! Both are laid over the area when it loads.

use std::fmt::Debug;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::edits::mark;
use super::patch::Recording;
use super::{Chunk, ChunkSize, Edits, Grid, Layer};
use crate::voxel::limits::MAX_LOAD_CHUNKS;
use crate::voxel::{CellBox, CellSet, InputError};

/// Where an endless layer's areas come from, and where its edits go.
pub trait Supplier: Send + Debug {
    /// Waits for `areas`, with all edits kept so far, in chunks of `size`.
    fn fetch(&mut self, areas: &[IVec3], size: ChunkSize) -> Vec<(IVec3, Grid)>;
    /// Has [`Self::receive`] give `areas` later.
    fn request(&mut self, areas: &[IVec3], size: ChunkSize);
    /// A requested area that is ready.
    fn receive(&mut self) -> Option<(IVec3, Grid)>;
    /// Takes back the requests that are not begun, and names them.
    fn cancel(&mut self) -> Vec<IVec3>;
    /// Waits for the work in hand, and forgets every request.
    fn stop(&mut self);
    /// Adds edits to those that it has.
    fn keep(&mut self, edits: &Edits);
}

/// What makes a layer endless.
#[derive(Debug)]
pub struct Endless {
    /// Its owner's name for the layer.
    pub tag: u64,
    /// Changes when all areas are unloaded at once.
    pub epoch: u64,
    supplier: Box<dyn Supplier>,
    loaded: CellSet,
    requested: CellSet,
    was_stopped: bool,
    /// Loaded because an edit needed them, until the streamer hears of them.
    fetched: Vec<IVec3>,
    /// The chunks with edits that the supplier has not heard of.
    pub(super) unkept: Recording,
    /// Those of them that the next save waits for.
    due: Vec<IVec3>,
}

fn next_epoch() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Endless {
    /// The coordinates of the loaded areas.
    pub fn loaded(&self) -> &CellSet {
        &self.loaded
    }

    /// The areas that edits have loaded since the last call.
    pub fn take_fetched(&mut self) -> Vec<IVec3> {
        std::mem::take(&mut self.fetched)
    }

    /// Takes back the requests that are not begun.
    pub fn cancel(&mut self) {
        self.supplier.cancel().into_iter().for_each(|area| _ = self.requested.remove(area));
    }

    /// Waits for the source's running calls, and ends its threads until the next request.
    pub fn stop(&mut self) {
        self.supplier.stop();
        self.requested = CellSet::default();
        self.was_stopped = true;
    }

    /// Whether requests were forgotten since the last call.
    pub fn take_was_stopped(&mut self) -> bool {
        std::mem::take(&mut self.was_stopped)
    }
}

impl Layer {
    /// Makes it endless with no area loaded, or with no supplier finite. It keeps only the cells
    /// that were written outside loaded areas.
    pub fn set_supplier(&mut self, supplier: Option<(u64, Box<dyn Supplier>)>) {
        self.unload_all();
        self.endless = supplier.map(|(tag, supplier)| {
            let (loaded, requested, was_stopped, fetched, unkept, due) = Default::default();
            let epoch = next_epoch();
            Box::new(Endless {
                tag,
                epoch,
                supplier,
                loaded,
                requested,
                was_stopped,
                fetched,
                unkept,
                due,
            })
        });
        self.renew_key();
        self.load_recorded();
    }

    /// None if it is finite.
    pub fn endless(&self) -> Option<&Endless> {
        self.endless.as_deref()
    }

    /// See [`Self::endless`].
    pub fn endless_mut(&mut self) -> Option<&mut Endless> {
        self.endless.as_deref_mut()
    }

    /// The side of the areas that it loads.
    pub fn area_size(&self) -> ChunkSize {
        self.grid().size().max(ChunkSize::DEFAULT)
    }

    /// The coordinates of the areas that touch some world cells.
    pub fn areas_of(&self, cells: CellBox) -> CellBox {
        cells.translated(-self.placement().position).coarsened(self.area_size().shift())
    }

    fn area_of_chunk(&self, coords: IVec3) -> IVec3 {
        coords >> (self.area_size().shift() - self.grid().size().shift())
    }

    fn chunks_of_area(&self, area: IVec3) -> impl Iterator<Item = IVec3> + use<> {
        self.area_size().cells_of(area).coarsened(self.grid().size().shift()).cells()
    }

    fn is_chunk_unloaded(&self, coords: IVec3) -> bool {
        self.endless().is_some_and(|endless| !endless.loaded.contains(self.area_of_chunk(coords)))
    }

    /// Loads the world cells `region` now, if the layer is endless.
    pub fn load_area(&mut self, region: CellBox) -> Result<(), InputError> {
        if self.endless.is_some() {
            let areas = self.areas_of(region);
            let chunks_each = (self.area_size().volume() / ChunkSize::DEFAULT.volume()) as u64;
            if areas.volume() > MAX_LOAD_CHUNKS / chunks_each {
                return Err(InputError::LoadTooLarge);
            }
            self.load(areas.cells());
        }
        Ok(())
    }

    /// To be called before a write that needs no old values itself: a recording does.
    #[inline]
    pub(super) fn load_if_recording(&mut self, region: CellBox) -> Result<(), InputError> {
        if self.recordings.is_empty() { Ok(()) } else { self.load_area(region) }
    }

    pub(super) fn load_chunks(&mut self, chunks: impl Iterator<Item = IVec3>) {
        if self.endless.is_some() {
            let areas: FxHashSet<_> = chunks.map(|coords| self.area_of_chunk(coords)).collect();
            self.load(areas.into_iter());
        }
    }

    /// A recording compares its chunks with the loaded ones when it ends.
    pub(super) fn load_recorded(&mut self) {
        let recorded: Vec<_> = self.recordings.iter().flat_map(Recording::chunks).collect();
        self.load_chunks(recorded.into_iter());
    }

    fn load(&mut self, areas: impl Iterator<Item = IVec3>) {
        let size = self.grid().size();
        let Some(endless) = self.endless_mut() else { return };
        let missing: Vec<_> = areas.filter(|&area| !endless.loaded.contains(area)).collect();
        if !missing.is_empty() {
            endless.fetched.extend(&missing);
            for (area, grid) in endless.supplier.fetch(&missing, size) {
                self.install(area, grid);
            }
        }
    }

    /// Asks for those of `areas` that are neither loaded nor on their way.
    pub fn request_areas(&mut self, areas: impl Iterator<Item = IVec3>) {
        let size = self.grid().size();
        let Some(Endless { supplier, loaded, requested, .. }) = self.endless_mut() else { return };
        let new: Vec<_> = areas.filter(|&a| !loaded.contains(a) && requested.insert(a)).collect();
        if !new.is_empty() {
            supplier.request(&new, size);
        }
    }

    /// Loads a requested area that is ready, and names it.
    pub fn receive_area(&mut self) -> Option<IVec3> {
        loop {
            let endless = self.endless_mut()?;
            let (area, grid) = endless.supplier.receive()?;
            if endless.requested.remove(area) && !endless.loaded.contains(area) {
                self.install(area, grid);
                return Some(area);
            }
        }
    }

    fn install(&mut self, area: IVec3, grid: Grid) {
        for coords in self.chunks_of_area(area) {
            self.keep_edits_of(coords);
            let mut chunk = grid.chunk(coords).cloned();
            if self.grid().chunk(coords).or(self.erased.chunk(coords)).is_some() {
                // They may be newer than the supplier's answer.
                let edited = self.edits_of_unloaded(coords).applied_to(grid.only(coords));
                chunk = edited.chunk(coords).cloned();
            }
            self.stream_chunk(coords, chunk);
        }
        self.endless_mut().map(|endless| endless.loaded.insert(area));
    }

    /// Unloads an area, unless a recording needs it or an answer for it is still to come.
    pub fn unload_area(&mut self, area: IVec3) -> bool {
        let is_recorded = |coords| self.recordings.iter().any(|recording| recording.has(coords));
        let can_go = self.endless().is_some_and(|e| !e.requested.contains(area))
            && !self.chunks_of_area(area).any(is_recorded);
        if can_go {
            self.drop_area(area);
        }
        can_go
    }

    fn drop_area(&mut self, area: IVec3) {
        for coords in self.chunks_of_area(area) {
            self.keep_edits_of(coords);
            self.stream_chunk(coords, None);
        }
        self.endless_mut().map(|endless| endless.loaded.remove(area));
    }

    /// Follow it with [`Self::load_recorded`].
    pub(super) fn unload_all(&mut self) {
        self.keep_edits();
        let Some(endless) = self.endless_mut() else { return };
        endless.stop();
        endless.fetched.clear();
        endless.epoch = next_epoch();
        Vec::from_iter(endless.loaded.iter()).into_iter().for_each(|area| self.drop_area(area));
        self.renew_key();
    }

    /// Replaces a chunk, which is no edit.
    fn stream_chunk(&mut self, coords: IVec3, chunk: Option<Arc<Chunk>>) {
        if self.erased.chunk(coords).is_some() {
            self.erased.put(coords, None);
        }
        if chunk.is_some() || self.grid.chunk(coords).is_some() {
            self.grid.put(coords, chunk);
            self.journal.streamed.insert(coords);
        }
    }

    /// Passes all edits to the supplier.
    pub fn keep_edits(&mut self) {
        self.list_due_edits();
        while self.keep_due_edits() {}
    }

    /// Lists the edited chunks for [`Self::keep_due_edits`], so that steady editing starves none.
    pub fn list_due_edits(&mut self) {
        if let Some(endless) = self.endless_mut() {
            endless.due = endless.unkept.chunks().collect();
        }
    }

    /// Passes the edits of one listed chunk to the supplier, and says whether any are left.
    pub fn keep_due_edits(&mut self) -> bool {
        if let Some(coords) = self.endless_mut().and_then(|endless| endless.due.pop()) {
            self.keep_edits_of(coords);
        }
        self.endless().is_some_and(|endless| !endless.due.is_empty())
    }

    fn keep_edits_of(&mut self, coords: IVec3) {
        self.settle_tapped(coords);
        let Some(old) = self.endless_mut().and_then(|e| e.unkept.split_off(coords)) else { return };
        let edits = if self.is_chunk_unloaded(coords) {
            self.edits_of_unloaded(coords)
        } else {
            let (before, after) = old.changes(self.grid());
            Edits::new(&before, after)
        };
        if let Some(endless) = self.endless_mut().filter(|_| !edits.is_empty()) {
            endless.supplier.keep(&edits);
        }
    }

    fn edits_of_unloaded(&self, coords: IVec3) -> Edits {
        Edits::new(&self.erased.only(coords), self.grid().only(coords))
    }

    /// Lets `change` give the supplier other edits in the cubes of side 16 at `records`, and shows
    /// the result as an edit would.
    pub fn revise(&mut self, records: &[IVec3], change: impl FnOnce()) {
        let (size, area_size) = (self.grid().size(), self.area_size());
        let steps = area_size.shift() - ChunkSize::DEFAULT.shift();
        let areas: FxHashSet<_> = records.iter().map(|&record| record >> steps).collect();
        if !self.recordings.is_empty() {
            self.load(areas.iter().copied());
        }
        self.keep_edits();
        self.tap_revised(records);
        change();
        let Some(endless) = self.endless_mut() else { return };
        // Answers on their way are from before the change.
        endless.stop();
        let (loaded, unloaded): (Vec<_>, Vec<_>) =
            areas.into_iter().partition(|&area| endless.loaded.contains(area));
        for (area, grid) in endless.supplier.fetch(&loaded, size) {
            for coords in self.chunks_of_area(area) {
                self.put_chunk(coords, grid.chunk(coords).cloned(), size.cells_of(coords));
            }
        }
        self.endless_mut().map(|endless| std::mem::take(&mut endless.unkept));
        for area in unloaded {
            self.drop_area(area);
            self.note_changed(area_size.cells_of(area));
        }
    }

    /// Remembers that the layer's own cell `at` was erased, if it is not loaded.
    pub(super) fn note_erased_cell(&mut self, at: IVec3) {
        if self.is_chunk_unloaded(self.grid().size().chunk_of(at))
            && self.erased.set(at, mark(), None)
        {
            self.note_changed(CellBox::single(at));
        }
    }

    /// Remembers which unloaded cells an edit of `region` erases. `fill` gets an empty layer in
    /// the same place, and fills those cells in it.
    pub(super) fn note_erased_in(
        &mut self,
        region: CellBox,
        fill: impl FnOnce(&mut Self) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let areas = self.areas_of(region);
        if self.endless().is_some_and(|e| !areas.cells().all(|area| e.loaded.contains(area))) {
            let mut mask = Self::new(Grid::new(self.grid().size()));
            mask.set_placement(self.placement())?;
            fill(&mut mask)?;
            self.note_erased(mask.grid());
        }
        Ok(())
    }

    /// Remembers that the unloaded ones of the cells that `cells` fills were erased.
    pub(super) fn note_erased(&mut self, cells: &Grid) {
        let mut unloaded = Grid::new(cells.size());
        for (coords, chunk) in cells.chunks() {
            if self.is_chunk_unloaded(coords) {
                self.before_change(coords);
                unloaded.put(coords, Some(chunk.clone()));
            }
        }
        if let Some(bounds) = unloaded.bounds() {
            let erased = std::mem::take(&mut self.erased);
            self.erased = erased.overlaid(&Grid::default(), &unloaded.mask());
            self.note_changed(bounds);
        }
    }
}
