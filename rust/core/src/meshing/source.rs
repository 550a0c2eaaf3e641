use glam::IVec3;

use super::Arena;
use crate::grid::{Chunk, ChunkSize};
use crate::layer::{Layer, LayerKey, Placement};
use crate::voxel::CellBox;

/// A chunk in either of its forms.
#[derive(Clone, Copy, Debug)]
pub enum ChunkRef<'a> {
    /// A palette and indices.
    Packed(&'a Chunk),
    /// Being edited on the worker.
    Expanded(&'a Arena),
}

/// A layer as the mesher reads it, on either side of the ring.
pub trait CellSource {
    /// What it goes by on both sides, if it is a layer.
    fn key(&self) -> Option<LayerKey> {
        None
    }
    /// How it takes part in its world.
    fn placement(&self) -> Placement;
    /// The side of its chunks.
    fn chunk_size(&self) -> ChunkSize;
    /// The chunk at `coords`, or none if that is all air.
    fn chunk(&self, coords: IVec3) -> Option<ChunkRef<'_>>;

    /// Whether it has a chunk that touches some world cells.
    fn has_chunks(&self, cells: CellBox) -> bool {
        let own = cells.translated(-self.placement().position);
        own.coarsened(self.chunk_size().shift()).cells().any(|coords| self.chunk(coords).is_some())
    }
}

impl CellSource for &Layer {
    fn key(&self) -> Option<LayerKey> {
        Some(Layer::key(self))
    }

    fn placement(&self) -> Placement {
        Layer::placement(self)
    }

    fn chunk_size(&self) -> ChunkSize {
        self.grid().size()
    }

    fn chunk(&self, coords: IVec3) -> Option<ChunkRef<'_>> {
        self.grid().chunk(coords).map(|chunk| ChunkRef::Packed(chunk))
    }
}
