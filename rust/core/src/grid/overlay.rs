//! Laying one grid over another, and finding where two differ.

use std::sync::Arc;

use glam::IVec3;

use super::{Chunk, ChunkBuilder, Grid};
use crate::voxel::{Cell, CellBox, Metadata, PackedVoxel};

/// What makes two cells differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Compared {
    All,
    /// Pending ticks change by themselves, and nothing shows them.
    AllButTicks,
}

/// What a mask holds in each of its cells.
pub(crate) fn mark() -> Cell {
    Cell::plain(PackedVoxel::from_bits(1 << 8))
}

impl Grid {
    /// Itself with air wherever `erased` has a voxel, and then with the voxels of `written`.
    pub(crate) fn overlaid(mut self, erased: &Self, written: &Self) -> Self {
        for (coords, chunk, _) in self.overlaid_chunks(erased, written) {
            self.put(coords, chunk);
        }
        self
    }

    /// The chunks that [`Self::overlaid`] would replace: for each its coordinates, the new chunk,
    /// and a box around the cells that may differ.
    pub(crate) fn overlaid_chunks(
        &self,
        erased: &Self,
        written: &Self,
    ) -> Vec<(IVec3, Option<Arc<Chunk>>, CellBox)> {
        let size = self.size();
        let (erased, written) = (erased.resized(size), written.resized(size));
        let only_erased = erased.chunks().filter(|&(coords, _)| written.chunk(coords).is_none());
        let replace = |(coords, _)| {
            let (gone, new) = (erased.chunk(coords), written.chunk(coords));
            let both = || gone.into_iter().chain(new);
            let changed = CellBox::around(both().filter_map(|chunk| chunk.bounds()))?;
            let changed = changed.translated(size.cells_of(coords).min);
            let Some(old) = self.chunk(coords).filter(|_| !both().any(|chunk| chunk.is_full()))
            else {
                return Some((coords, new.cloned(), changed));
            };
            let (mut chunk, mut is_changed) = (Chunk::clone(old), false);
            for index in changed.cells().map(|at| size.index_of(at)) {
                if both().any(|chunk| !chunk.get(index).is_air()) {
                    let cell = new.map_or(Cell::AIR, |new| new.get(index));
                    is_changed |=
                        chunk.set(index, cell, new.and_then(|n| n.metadata(index)).cloned());
                }
            }
            is_changed.then(|| {
                chunk.compact();
                (coords, Some(Arc::new(chunk)), changed)
            })
        };
        written.chunks().chain(only_erased).filter_map(replace).collect()
    }

    /// The same cells, all holding [`mark`].
    pub(crate) fn mask(&self) -> Self {
        let (size, mut mask) = (self.size(), Self::new(self.size()));
        let full = Arc::new(Chunk::uniform(size, mark()));
        for (coords, chunk) in self.chunks() {
            let partly = || {
                let is_filled = |slot: usize| u32::from(!chunk.table()[slot].0.is_air());
                let indices = chunk.indices().remapped(size.volume(), 1, is_filled);
                Chunk::from_table(size, &[Cell::AIR, mark()], indices).map(Arc::new)
            };
            mask.put(coords, if chunk.is_full() { Some(full.clone()) } else { partly() });
        }
        mask
    }

    /// A grid of one of its chunks.
    pub(crate) fn only(&self, coords: IVec3) -> Self {
        Self::of_chunk(self.size(), coords, self.chunk(coords).cloned())
    }

    /// What it and `other` hold in the cells where they differ. Both have one chunk size.
    pub(crate) fn differences(&self, other: &Self, compared: Compared) -> (Self, Self) {
        let (mut own, mut others) = (Self::new(self.size()), Self::new(self.size()));
        let added = other.chunks().filter(|&(coords, _)| self.chunk(coords).is_none());
        for (coords, _) in self.chunks().chain(added) {
            let [old, new] = chunk_differences(self.chunk(coords), other.chunk(coords), compared);
            own.put(coords, old);
            others.put(coords, new);
        }
        (own, others)
    }
}

/// What two chunks hold in the cells where they differ. None stands for all air.
pub(crate) fn chunk_differences(
    old: Option<&Arc<Chunk>>,
    new: Option<&Arc<Chunk>>,
    compared: Compared,
) -> [Option<Arc<Chunk>>; 2] {
    match (old, new) {
        (Some(old), Some(new)) if Arc::ptr_eq(old, new) => [None, None],
        (Some(old), Some(new)) => {
            [differing(old, new, compared), differing(new, old, compared)].map(Some)
        }
        _ => [old.cloned(), new.cloned()],
    }
}

/// `chunk`, with air wherever `other` is the same.
fn differing(chunk: &Arc<Chunk>, other: &Chunk, compared: Compared) -> Arc<Chunk> {
    let size = chunk.size();
    if let (Some(cell), Some(other)) = (chunk.only_cell(), other.only_cell()) {
        return if cell == other {
            Arc::new(Chunk::uniform(size, Cell::AIR))
        } else {
            chunk.clone()
        };
    }
    let differs = |index| {
        let [own, others] = [chunk, other].map(|chunk| chunk.metadata(index));
        chunk.get(index) != other.get(index)
            || match compared {
                Compared::All => own != others,
                Compared::AllButTicks => {
                    own.and_then(Metadata::value) != others.and_then(Metadata::value)
                }
            }
    };
    let cell = |index| if differs(index) { chunk.get(index) } else { Cell::AIR };
    let mut builder = ChunkBuilder::new(size);
    builder.extend(&(0..size.volume()).map(cell).collect::<Vec<_>>());
    let mut result = builder.finish();
    for (index, metadata) in chunk.all_metadata().filter(|&(index, _)| differs(index)) {
        result.set(index, chunk.get(index), Some(metadata.clone()));
    }
    Arc::new(result)
}
