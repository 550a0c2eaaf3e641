//! Recording edits, and making or undoing them again.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{Chunk, ChunkBuilder, ChunkSize, Edits, Grid, Layer};
use crate::voxel::limits::check_range;
use crate::voxel::{Cell, InputError};

/// The chunks that were edited since a recording began, as they were then.
#[derive(Debug, Default)]
pub(super) struct Recording(FxHashMap<IVec3, Option<Arc<Chunk>>>);

impl Recording {
    /// To be called before the chunk at `coords` changes.
    pub(super) fn keep(&mut self, grid: &Grid, coords: IVec3) {
        self.0.entry(coords).or_insert_with(|| grid.chunk(coords).cloned());
    }

    pub(super) fn has(&self, coords: IVec3) -> bool {
        self.0.contains_key(&coords)
    }

    pub(super) fn chunks(&self) -> impl Iterator<Item = IVec3> {
        self.0.keys().copied()
    }

    /// Moves one chunk, if it has it, to a recording of its own.
    pub(super) fn split_off(&mut self, coords: IVec3) -> Option<Self> {
        self.0.remove_entry(&coords).map(|entry| Self(FxHashMap::from_iter([entry])))
    }

    /// What the cells that differ in `grid` held, and what they hold.
    pub(super) fn changes(self, grid: &Grid) -> (Grid, Grid) {
        let (mut before, mut after) = (Grid::new(grid.size()), Grid::new(grid.size()));
        for (coords, old) in self.0 {
            let [old, new] = match (old, grid.chunk(coords).cloned()) {
                (Some(old), Some(new)) if Arc::ptr_eq(&old, &new) => continue,
                (Some(old), Some(new)) => [differing(&old, &new), differing(&new, &old)].map(Some),
                (old, new) => [old, new],
            };
            before.put(coords, old);
            after.put(coords, new);
        }
        (before, after)
    }

    /// To be called before `grid` takes another chunk size.
    pub(super) fn resize(&mut self, grid: &Grid, size: ChunkSize) {
        let mut original = grid.clone();
        let mut touched = Vec::new();
        for (coords, chunk) in self.0.drain() {
            original.put(coords, chunk);
            touched.extend(size.split(grid.size().cells_of(coords)).map(|(coords, _)| coords));
        }
        let original = original.resized(size);
        touched.into_iter().for_each(|coords| self.keep(&original, coords));
    }
}

/// Which way a patch is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Makes the edits.
    Apply,
    /// Undoes them.
    Revert,
}

/// The cells of one layer that changed, in the layer's own coordinates.
///
/// A cell that did not change is air in both grids, and one that did is filled in at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerPatch {
    /// Where the layer stood, which turns its cells into world cells.
    pub position: IVec3,
    /// What they held.
    pub before: Grid,
    /// What they hold.
    pub after: Grid,
}

impl LayerPatch {
    /// None if nothing changed.
    pub(crate) fn new(position: IVec3, before: Grid, after: Grid) -> Option<Self> {
        (!before.is_empty() || !after.is_empty()).then_some(Self { position, before, after })
    }

    /// Each changed world cell, with what it held and what it holds.
    pub fn changes(&self) -> Result<Vec<(IVec3, Cell, Cell)>, InputError> {
        // Scripts get these in a dictionary, which takes far more memory than an array.
        let count = self.before.voxel_count().max(self.after.voxel_count());
        check_range::<u64>("the number of changed cells", count.cast_signed(), 0..=1 << 24)?;
        let held = self.before.voxels().map(|(at, old, _)| (at, old, self.after.get(at)));
        let added = self.after.voxels().filter(|&(at, ..)| self.before.get(at).is_air());
        let all = held.chain(added.map(|(at, new, _)| (at, Cell::AIR, new)));
        Ok(all.map(|(at, old, new)| (at + self.position, old, new)).collect())
    }

    /// The grid that goes, and the one that comes.
    fn sides(&self, direction: Direction) -> (&Grid, &Grid) {
        match direction {
            Direction::Apply => (&self.before, &self.after),
            Direction::Revert => (&self.after, &self.before),
        }
    }
}

/// Edits to any number of layers, which go by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    /// Only those that changed.
    pub layers: Vec<(String, LayerPatch)>,
}

impl Patch {
    /// Plays the patch on named layers: all of it, or on an error none.
    pub fn play(
        &self,
        layers: &mut [(&str, &mut Layer)],
        direction: Direction,
    ) -> Result<(), InputError> {
        let mut targets = Vec::new();
        for (name, patch) in &self.layers {
            let target = layers.iter().position(|layer| layer.0 == name);
            let target = target.ok_or_else(|| InputError::MissingLayer(name.clone()))?;
            let (erased, written) = patch.sides(direction);
            layers[target].1.check_overlay(erased)?;
            layers[target].1.check_overlay(written)?;
            targets.push((target, erased, written));
        }
        for (target, erased, written) in targets {
            layers[target].1.overlay(erased, written);
        }
        Ok(())
    }
}

impl Layer {
    /// Refuses voxels, in the layer's own cells, that are too many or too far out for one edit.
    pub(crate) fn check_overlay(&self, grid: &Grid) -> Result<(), InputError> {
        grid.check_as_edit(self.grid().size())?;
        let bounds = grid.bounds().map(|bounds| bounds.translated(self.placement().position));
        bounds.map_or(Ok(()), |bounds| bounds.within_limits("the edit").map(drop))
    }

    /// Begins recordings, or abandons the newest, until `depth` are running.
    pub fn set_recording_depth(&mut self, depth: usize) {
        self.recordings.resize_with(depth, Recording::default);
    }

    /// Ends the newest recording, and gives what changed during it, if anything did.
    pub fn end_recording(&mut self) -> Option<LayerPatch> {
        let (before, after) = self.recordings.pop()?.changes(self.grid());
        LayerPatch::new(self.placement().position, before, after)
    }

    /// Keeps another peer's edit out of the running recordings, as if it had come before them.
    pub(crate) fn unrecorded(&mut self, edit: impl FnOnce(&mut Self)) {
        let mut recordings = std::mem::take(&mut self.recordings);
        let mut watched = Recording::default();
        recordings.iter().flat_map(Recording::chunks).for_each(|at| watched.keep(&self.grid, at));
        edit(self);
        let (before, after) = watched.changes(&self.grid);
        let edits = Edits::new(&before, after);
        for coords in edits.chunks() {
            for old in recordings.iter_mut().filter_map(|recording| recording.0.get_mut(&coords)) {
                let mut grid = Grid::new(self.grid.size());
                grid.put(coords, old.take());
                *old = edits.of_chunk(coords).applied_to(grid).chunk(coords).cloned();
            }
        }
        self.recordings = recordings;
    }
}

impl Grid {
    /// What it and `other` hold in the cells where they differ. Both have one chunk size.
    pub(crate) fn differences(&self, other: &Self) -> (Self, Self) {
        let mut recording = Recording::default();
        self.chunks().chain(other.chunks()).for_each(|(coords, _)| recording.keep(self, coords));
        recording.changes(other)
    }
}

/// `chunk`, with air wherever `other` is the same.
fn differing(chunk: &Arc<Chunk>, other: &Chunk) -> Arc<Chunk> {
    let size = chunk.size();
    if let (Some(cell), Some(other)) = (chunk.only_cell(), other.only_cell()) {
        return if cell == other {
            Arc::new(Chunk::uniform(size, Cell::AIR))
        } else {
            chunk.clone()
        };
    }
    let differs = |index| !other.holds(index, chunk.get(index), chunk.metadata(index));
    let cell = |index| if differs(index) { chunk.get(index) } else { Cell::AIR };
    let mut builder = ChunkBuilder::new(size);
    builder.extend(&(0..size.volume()).map(cell).collect::<Vec<_>>());
    let mut result = builder.finish();
    for (index, metadata) in chunk.all_metadata().filter(|&(index, _)| differs(index)) {
        result.set(index, chunk.get(index), Some(metadata.clone()));
    }
    Arc::new(result)
}
