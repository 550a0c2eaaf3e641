use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::IVec3;

use super::log::ChangeLog;
use super::removals::Removals;
use super::{Cause, Cursor, Entry, Granularity, Placement};
use crate::blocks::BlockTable;
use crate::grid::{Chunk, ChunkSize, Edits, Grid, mark};
use crate::voxel::limits::check_cell;
use crate::voxel::{Cell, CellBox, InputError, Metadata, PendingTicks};

/// Identifies a layer's grid. It changes when all of the grid is replaced, so that whoever keeps a
/// copy makes a new one, which is cheaper than following the change log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerKey(u64);

impl Default for LayerKey {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A grid placed in a world, and the log of its changes.
///
/// Its public methods take world cells and check them. [`Editable`](super::Editable) has the edits.
#[derive(Debug, Default)]
pub struct Layer {
    key: LayerKey,
    /// The voxels, and the cells that were erased without being loaded. A finite layer only keeps
    /// the latter in case it gets a source.
    contents: Edits,
    placement: Placement,
    is_endless: bool,
    is_partial: bool,
    log: ChangeLog,
    removals: Option<Box<Removals>>,
}

impl Layer {
    /// Holds `grid`, at the origin.
    pub fn new(grid: Grid) -> Self {
        Self {
            contents: Edits { erased: Grid::new(grid.size()), written: grid },
            ..Self::default()
        }
    }

    /// Identifies its grid.
    pub fn key(&self) -> LayerKey {
        self.key
    }

    /// Its voxels, in its own cells.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.contents.written
    }

    /// All that a finite layer holds.
    pub fn contents(&self) -> &Edits {
        &self.contents
    }

    /// How it takes part in its world.
    #[inline]
    pub fn placement(&self) -> Placement {
        self.placement
    }

    /// Whether it has a source.
    #[inline]
    pub fn is_endless(&self) -> bool {
        self.is_endless
    }

    /// Whether its grid may lack some of it: it is endless, or its database is not read yet.
    #[inline]
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// Also gives it a new key.
    pub(crate) fn set_endless(&mut self, is_endless: bool) {
        (self.is_endless, self.key) = (is_endless, LayerKey::default());
    }

    /// Refuses a position that puts a voxel past the limit.
    pub(crate) fn check_position(&self, position: IVec3) -> Result<(), InputError> {
        if position != self.placement.position {
            check_cell("position", position)?;
            if let Some(bounds) = self.grid().bounds() {
                bounds.translated(position).within_limits("the moved layer")?;
            }
        }
        Ok(())
    }

    /// The tight box around its voxels, in world cells.
    pub fn bounds(&self) -> Option<CellBox> {
        Some(self.grid().bounds()?.translated(self.placement.position))
    }

    /// The coordinates of the chunk, filled or not, that has exactly the world cells `cells`.
    pub fn chunk_with_cells(&self, cells: CellBox) -> Option<IVec3> {
        let (size, local) = (self.grid().size(), cells.translated(-self.placement.position));
        Some(size.chunk_of(local.min)).filter(|&coords| size.cells_of(coords) == local)
    }

    #[inline]
    pub(super) fn to_local(&self, cell: IVec3) -> Result<IVec3, InputError> {
        Ok(check_cell("cell", cell)? - self.placement.position)
    }

    pub(super) fn box_to_local(&self, region: CellBox) -> Result<CellBox, InputError> {
        Ok(region.within_limits("the box")?.translated(-self.placement.position))
    }

    /// `region` in its own cells, if one edit may cover it.
    pub(super) fn editable_box(&self, region: CellBox) -> Result<CellBox, InputError> {
        let local = self.box_to_local(region)?;
        self.grid().size().check_box(local).map(|()| local)
    }

    /// Refuses voxels, in its own cells, that are too many or too far out for one edit.
    pub(crate) fn check_overlay(&self, grid: &Grid) -> Result<(), InputError> {
        grid.check_as_edit(self.grid().size())?;
        let bounds = grid.bounds().map(|bounds| bounds.translated(self.placement.position));
        bounds.map_or(Ok(()), |bounds| bounds.within_limits("the edit").map(drop))
    }

    /// What is at `cell`.
    #[inline(always)]
    pub fn get(&self, cell: IVec3) -> Result<Cell, InputError> {
        Ok(self.grid().get(self.to_local(cell)?))
    }

    /// The metadata at `cell`.
    pub fn metadata(&self, cell: IVec3) -> Result<Option<&Metadata>, InputError> {
        Ok(self.grid().metadata(self.to_local(cell)?))
    }
}

/// The change log.
impl Layer {
    /// Rises with each change to the voxels, but not with loading.
    pub fn revision(&self) -> u64 {
        self.log.revision()
    }

    /// Adds a reader of the changes from now on that have one of `causes`.
    pub fn subscribe(&mut self, causes: &'static [Cause], granularity: Granularity) -> Cursor {
        self.log.subscribe(causes, granularity, &self.contents)
    }

    /// Whether `cursor` is one of its own.
    pub(crate) fn has_cursor(&self, cursor: &Cursor) -> bool {
        self.log.has_cursor(cursor)
    }

    /// The entries that a reader has not taken yet.
    pub fn take_changes(&mut self, cursor: &Cursor) -> Vec<Entry> {
        self.log.take(cursor, &self.contents)
    }

    /// The cause and the world cells of what [`Self::take_changes`] would give, not yet merged.
    pub fn peek_changes(&self, cursor: &Cursor) -> impl Iterator<Item = (Cause, CellBox)> {
        self.log.peek(cursor).map(|e| (e.cause, e.bounds.translated(self.placement.position)))
    }

    /// Whether [`Self::take_changes`] would give any.
    pub fn has_changes(&self, cursor: &Cursor) -> bool {
        self.log.peek(cursor).next().is_some()
    }

    /// Whether a reader needs cells to be loaded before they are written.
    pub(crate) fn needs_old_cells(&self) -> bool {
        self.is_partial && self.log.has_reader(Granularity::OldCells)
    }

    /// Starts noting where edits remove solid voxels, or with no blocks stops.
    pub(crate) fn watch_removals(&mut self, blocks: Option<Arc<BlockTable>>) {
        let older = self.removals.take();
        self.removals = blocks.map(|blocks| Removals::new(blocks, older).into());
    }

    pub(crate) fn has_removals(&self) -> bool {
        self.removals.as_ref().is_some_and(|removals| !removals.is_empty())
    }

    /// The world cells that have lost a solid voxel since the last call.
    pub(crate) fn take_removals(&mut self) -> impl Iterator<Item = CellBox> {
        let boxes = self.removals.as_mut().map(|removals| removals.take()).unwrap_or_default();
        boxes.into_iter().map(|cells| cells.translated(self.placement.position))
    }

    pub(crate) fn cause(&self) -> Cause {
        self.log.cause()
    }

    pub(crate) fn set_cause(&mut self, cause: Cause) {
        self.log.set_cause(cause, &self.contents);
    }
}

/// The only ways to change it, so that no change escapes the log. Cells are its own, and unchecked.
impl Layer {
    pub(super) fn place(&mut self, placement: Placement) {
        self.placement = placement;
    }

    pub(super) fn resize(&mut self, size: ChunkSize) {
        self.log.before_replace(&self.contents);
        (self.contents, self.key) = (self.contents.resized(size), LayerKey::default());
    }

    /// Replaces all that a finite layer holds.
    pub fn replace_contents(&mut self, contents: &Edits) {
        let size = self.grid().size();
        let contents = contents.resized(size);
        for (coords, chunk) in self.contents.written.chunks().chain(contents.written.chunks()) {
            self.log.before_change(coords, &self.contents);
            let bounds = chunk.bounds().map(|bounds| bounds.translated(size.cells_of(coords).min));
            bounds.inspect(|&bounds| self.log.push(coords, bounds, None));
        }
        self.log.advance();
        (self.contents, self.key, self.is_partial) = (contents, LayerKey::default(), false);
    }

    /// Loads all of it, or with none unloads all. The new key tells of that, and the log does not.
    pub(crate) fn load_contents(&mut self, contents: Option<&Edits>) {
        self.log.before_replace(&self.contents);
        self.log.advance();
        self.contents = contents.unwrap_or(&Edits::default()).resized(self.grid().size());
        (self.key, self.is_partial) = (LayerKey::default(), contents.is_none());
    }

    #[inline]
    pub(super) fn put_cell(&mut self, at: IVec3, cell: Cell, metadata: Option<Metadata>) {
        let size = self.grid().size();
        let coords = size.chunk_of(at);
        self.log.before_change(coords, &self.contents);
        if let Some(removals) = &mut self.removals {
            removals.note_cell(at, self.contents.written.get(at), cell);
        }
        if self.contents.written.set(at, cell, metadata) {
            self.log.push(coords, CellBox::single(at), Some(size.index_of(at)));
        }
    }

    /// Changes the pending ticks of a voxel. Air takes none.
    pub(crate) fn update_ticks(&mut self, at: IVec3, update: impl FnOnce(&mut PendingTicks)) {
        let (size, cell, old) = (self.grid().size(), self.grid().get(at), self.grid().metadata(at));
        let mut ticks = PendingTicks::of(old);
        update(&mut ticks);
        if ticks != PendingTicks::of(old) && !cell.is_air() {
            let (coords, metadata) = (size.chunk_of(at), ticks.put_into(old));
            self.log.before_change(coords, &self.contents);
            self.contents.written.set(at, cell, metadata);
            self.log.advance();
            self.log.push_as(Cause::Schedule, coords, CellBox::single(at), Some(size.index_of(at)));
        }
    }

    /// Replaces a chunk that differs from the old one only within `changed`.
    pub(crate) fn put_chunk(&mut self, coords: IVec3, chunk: Option<Arc<Chunk>>, changed: CellBox) {
        let only_cell =
            |chunk: Option<&Arc<Chunk>>| chunk.map_or(Some(Cell::AIR), |c| c.only_cell());
        let new_cell = only_cell(chunk.as_ref());
        if new_cell.is_none() || new_cell != only_cell(self.grid().chunk(coords)) {
            if let Some(removals) =
                self.removals.as_mut().filter(|_| self.log.cause() != Cause::Load)
                && let Some(old) = self.contents.written.chunk(coords)
            {
                removals.note_chunk(changed, old, chunk.as_deref());
            }
            self.log_chunk(coords, changed);
            self.contents.written.put(coords, chunk);
        }
    }

    /// Like [`Self::put_chunk`], but also forgets the chunk's erased cells, and always logs.
    pub(crate) fn reset_chunk(
        &mut self,
        coords: IVec3,
        chunk: Option<Arc<Chunk>>,
        changed: CellBox,
    ) {
        self.log_chunk(coords, changed);
        self.contents.written.put(coords, chunk);
        self.contents.erased.put(coords, None);
    }

    fn log_chunk(&mut self, coords: IVec3, changed: CellBox) {
        self.log.before_change(coords, &self.contents);
        self.log.push(coords, changed, None);
    }

    /// Lets `edit` work on the cells `part` of one chunk, and say whether it changed any.
    pub(crate) fn edit_chunk(&mut self, part: CellBox, edit: impl FnOnce(&mut Chunk) -> bool) {
        let size = self.grid().size();
        let coords = size.chunk_of(part.min);
        let old = self.grid().chunk(coords);
        let mut chunk =
            old.map_or_else(|| Chunk::uniform(size, Cell::AIR), |old| Chunk::clone(old));
        if edit(&mut chunk) {
            chunk.compact();
            self.put_chunk(coords, Some(Arc::new(chunk)), part);
        }
    }

    /// Remembers that a cell was erased while it was not loaded.
    pub(super) fn mark_erased_cell(&mut self, at: IVec3) {
        let size = self.grid().size();
        self.log.before_change(size.chunk_of(at), &self.contents);
        if self.contents.erased.set(at, mark(), None) {
            self.log.push(size.chunk_of(at), CellBox::single(at), Some(size.index_of(at)));
        }
    }

    /// Like [`Self::mark_erased_cell`], for the cells that `cells` fills.
    pub(super) fn mark_erased(&mut self, cells: &Grid) {
        for (coords, chunk, changed) in
            self.contents.erased.overlaid_chunks(&Grid::default(), &cells.mask())
        {
            self.log_chunk(coords, changed);
            self.contents.erased.put(coords, chunk);
        }
    }
}
