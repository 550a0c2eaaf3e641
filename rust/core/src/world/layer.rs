use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::IVec3;

use super::patch::Recording;
use super::tap::Tap;
use super::{Chunk, ChunkSize, Edits, Endless, Grid, Journal};
use crate::voxel::limits::check_cell;
use crate::voxel::{Cell, CellBox, InputError, Metadata};

/// How a layer's voxels treat those of lower layers in the same cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compositing {
    /// Only an opaque full cube hides them.
    #[default]
    Composite,
    /// Any voxel hides them.
    Replace,
}

impl Compositing {
    /// In the order of their numbers in scripts and files.
    pub const ALL: [Self; 2] = [Self::Composite, Self::Replace];
}

/// How a layer takes part in its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The world cell of the layer's own cell (0, 0, 0).
    pub position: IVec3,
    /// A hidden layer leaves reads through the world, meshes and collision.
    pub visible: bool,
    /// What it hides.
    pub compositing: Compositing,
}

impl Default for Placement {
    fn default() -> Self {
        Self { position: IVec3::ZERO, visible: true, compositing: Compositing::default() }
    }
}

/// Names a layer's grid. It changes when the grid is replaced, which no journal describes, and when
/// another pipeline begins to take the journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerKey(u64);

impl Default for LayerKey {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A grid placed in a world, which keeps track of its edits.
///
/// Its methods take world cells and check them. Every edit ends in `store`, `put_chunk` or
/// [`Self::replace_grid`], which is how none escapes the journal or a patch.
#[derive(Debug, Default)]
pub struct Layer {
    key: LayerKey,
    pub(super) grid: Grid,
    /// Cells that were erased without being loaded. A finite layer only carries them along, for
    /// the day that it gets its source.
    pub(super) erased: Grid,
    pub(super) endless: Option<Box<Endless>>,
    placement: Placement,
    pub(super) journal: Journal,
    /// In world cells.
    changed: Option<CellBox>,
    revision: u64,
    pub(super) recordings: Vec<Recording>,
    pub(super) tap: Option<Box<Tap>>,
}

impl Layer {
    /// Holds `grid`, at the origin.
    pub fn new(grid: Grid) -> Self {
        Self { erased: Grid::new(grid.size()), grid, ..Self::default() }
    }

    pub(super) fn into_grid(self) -> Grid {
        self.grid
    }

    /// Names its grid.
    pub fn key(&self) -> LayerKey {
        self.key
    }

    /// Its voxels, in its own cells.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// How it takes part in its world.
    #[inline]
    pub fn placement(&self) -> Placement {
        self.placement
    }

    /// Rises with each change to the voxels.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Moves, hides or shows it. A position that puts a voxel past the limit is refused.
    pub fn set_placement(&mut self, placement: Placement) -> Result<(), InputError> {
        if placement.position != self.placement.position {
            check_cell("position", placement.position)?;
            if let Some(bounds) = self.grid.bounds() {
                bounds.translated(placement.position).within_limits("the moved layer")?;
            }
            self.unload_all();
            self.load_recorded();
        }
        self.placement = placement;
        Ok(())
    }

    /// The tight box around its voxels, in world cells.
    pub fn bounds(&self) -> Option<CellBox> {
        Some(self.grid.bounds()?.translated(self.placement.position))
    }

    /// Keeps the voxels, in chunks of another size.
    pub fn set_chunk_size(&mut self, size: ChunkSize) {
        if size != self.grid.size() {
            self.settle_tap();
            let old = self.grid.size();
            let recorded = self.recordings.iter().flat_map(Recording::chunks);
            let larger = recorded.map(|coords| size.chunk_of(old.cells_of(coords).min));
            let parts = larger.flat_map(|coords| old.split(size.cells_of(coords)));
            self.load_chunks(Vec::from_iter(parts.map(|part| part.0)).into_iter());
            self.recordings.iter_mut().for_each(|recording| recording.resize(&self.grid, size));
            self.unload_all();
            self.erased = self.erased.resized(size);
            self.swap_grid(self.grid.resized(size));
            self.load_recorded();
        }
    }

    /// All that a finite layer holds.
    pub fn contents(&self) -> Edits {
        Edits::new(&self.erased, self.grid.clone())
    }

    /// Replaces all that a finite layer holds.
    pub fn replace_contents(&mut self, contents: &Edits) {
        self.replace_grid(&contents.written);
        self.erased = contents.erased.resized(self.grid.size());
        self.revision += 1;
    }

    /// Empties a finite layer without that being an edit, and gives what it held.
    pub(crate) fn take_contents(&mut self) -> Edits {
        let (contents, size) = (self.contents(), self.grid.size());
        self.remove_tap();
        self.erased = Grid::new(size);
        self.swap_grid(Grid::new(size));
        contents
    }

    /// Replaces all voxels of a finite layer with those of `grid`, which is in its own cells.
    pub fn replace_grid(&mut self, grid: &Grid) {
        let grid = grid.resized(self.grid.size());
        for (coords, _) in self.grid.chunks().chain(grid.chunks()) {
            self.recordings.iter_mut().for_each(|recording| recording.keep(&self.grid, coords));
            self.tap.iter_mut().for_each(|tap| tap.keep(&self.grid, &self.erased, coords));
        }
        if let Some(both) =
            CellBox::around([self.grid.bounds(), grid.bounds()].into_iter().flatten())
        {
            self.note_changed(both);
        }
        self.swap_grid(grid);
    }

    fn swap_grid(&mut self, grid: Grid) {
        self.grid = grid;
        self.renew_key();
    }

    /// Makes it a stranger to whoever has followed its journal so far.
    pub(crate) fn renew_key(&mut self) {
        self.key = LayerKey::default();
        self.journal = Journal::default();
    }

    /// Erases all of a finite layer.
    pub fn clear(&mut self) {
        self.replace_contents(&Edits::default());
    }

    /// Whether there are edits that [`Self::take_journal`] has not given out yet.
    pub fn has_journal(&self) -> bool {
        !self.journal.chunks.is_empty()
    }

    /// The edits that [`Self::take_journal`] would give.
    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// The edits since the last call.
    pub fn take_journal(&mut self) -> Journal {
        std::mem::take(&mut self.journal)
    }

    /// Whether [`Self::take_changed_box`] has a box to give.
    pub fn has_changed_box(&self) -> bool {
        self.changed.is_some()
    }

    /// A box in world cells around the edits since the last call.
    pub fn take_changed_box(&mut self) -> Option<CellBox> {
        self.changed.take()
    }

    #[inline]
    pub(super) fn to_local(&self, cell: IVec3) -> Result<IVec3, InputError> {
        Ok(check_cell("cell", cell)? - self.placement.position)
    }

    pub(super) fn box_to_local(&self, region: CellBox) -> Result<CellBox, InputError> {
        Ok(region.within_limits("the box")?.translated(-self.placement.position))
    }

    /// What is at `cell`.
    #[inline]
    pub fn get(&self, cell: IVec3) -> Result<Cell, InputError> {
        Ok(self.grid.get(self.to_local(cell)?))
    }

    /// The metadata at `cell`.
    pub fn metadata(&self, cell: IVec3) -> Result<Option<&Metadata>, InputError> {
        Ok(self.grid.metadata(self.to_local(cell)?))
    }

    /// A plain write: all that the cell held goes, metadata included.
    #[inline]
    pub fn write(&mut self, cell: IVec3, value: Cell) -> Result<(), InputError> {
        let at = self.to_local(cell)?;
        if self.endless.is_some() {
            self.load_if_recording(CellBox::single(cell))?;
            if value.is_air() {
                self.before_change(self.grid.size().chunk_of(at));
                self.note_erased_cell(at);
            }
        }
        self.store(at, value, None);
        Ok(())
    }

    /// Changes a cell and keeps its metadata, as merging and setting attributes do.
    pub fn update(
        &mut self,
        cell: IVec3,
        change: impl FnOnce(Cell) -> Cell,
    ) -> Result<(), InputError> {
        let at = self.to_local(cell)?;
        self.load_area(CellBox::single(cell))?;
        self.store(at, change(self.grid.get(at)), self.grid.metadata(at).cloned());
        Ok(())
    }

    /// Sets or removes a voxel's metadata. Air takes none.
    pub fn set_metadata(
        &mut self,
        cell: IVec3,
        metadata: Option<Metadata>,
    ) -> Result<(), InputError> {
        let at = self.to_local(cell)?;
        self.load_area(CellBox::single(cell))?;
        self.store(at, self.grid.get(at), metadata);
        Ok(())
    }

    /// Keeps the chunk at `coords` as it is, for those who will ask what changed.
    #[inline]
    pub(super) fn before_change(&mut self, coords: IVec3) {
        self.recordings.iter_mut().for_each(|recording| recording.keep(&self.grid, coords));
        if let Some(endless) = &mut self.endless {
            endless.unkept.keep(&self.grid, coords);
        }
        if let Some(tap) = &mut self.tap {
            tap.keep(&self.grid, &self.erased, coords);
        }
    }

    #[inline]
    pub(super) fn store(&mut self, at: IVec3, cell: Cell, metadata: Option<Metadata>) {
        let size = self.grid.size();
        let coords = size.chunk_of(at);
        self.before_change(coords);
        if self.grid.set(at, cell, metadata) {
            self.journal.note(coords, CellBox::single(at), Some(size.index_of(at)));
            self.note_changed(CellBox::single(at));
        }
    }

    /// Replaces a chunk that differs from the old one only within `changed`.
    pub(super) fn put_chunk(&mut self, coords: IVec3, chunk: Option<Arc<Chunk>>, changed: CellBox) {
        let only_cell =
            |chunk: Option<&Arc<Chunk>>| chunk.map_or(Some(Cell::AIR), |c| c.only_cell());
        let new_cell = only_cell(chunk.as_ref());
        if new_cell.is_some() && new_cell == only_cell(self.grid.chunk(coords)) {
            return;
        }
        self.before_change(coords);
        self.grid.put(coords, chunk);
        self.journal.note(coords, changed, None);
        self.note_changed(changed);
    }

    /// Lets `edit` work on the cells `part` of one chunk, and say whether it changed any.
    pub(crate) fn edit_chunk(&mut self, part: CellBox, edit: impl FnOnce(&mut Chunk) -> bool) {
        let size = self.grid.size();
        let coords = size.chunk_of(part.min);
        let old = self.grid.chunk(coords);
        let mut chunk =
            old.map_or_else(|| Chunk::uniform(size, Cell::AIR), |old| Chunk::clone(old));
        if edit(&mut chunk) {
            chunk.compact();
            self.put_chunk(coords, Some(Arc::new(chunk)), part);
        }
    }

    #[inline]
    pub(super) fn note_changed(&mut self, local: CellBox) {
        let cells = local.translated(self.placement.position);
        self.changed = Some(self.changed.map_or(cells, |changed| changed.union(cells)));
        self.revision += 1;
    }
}
