use std::sync::Arc;

use glam::IVec3;

use super::{Chunk, CoarseArea, CoarseLand};
use crate::voxel::Cell;
use crate::voxel::limits::MAX_COORDINATE;

/// What an endless layer holds before any edit.
///
/// It is always asked for chunks of [`super::ChunkSize::DEFAULT`], so no cell can depend on a
/// layer's chunk size.
pub trait Source: Send + Sync {
    /// The chunk at `coords` of the layer's own cells, or none for air. The executor calls it.
    fn generate(&self, coords: IVec3) -> Option<Arc<Chunk>>;

    /// A Y of the layer's own cells above which it has only air.
    fn max_height(&self) -> i32 {
        MAX_COORDINATE
    }

    /// Whether it has [`Self::generate_coarse`]. If not, only land that was loaded shows from afar.
    fn has_coarse(&self) -> bool {
        false
    }

    /// An area of the layer's own cells as it looks from afar. Cells with an `opacity` of 0 are left
    /// out, and what lies under those below 255 shows. A slow source gives up once it `is_cancelled`.
    fn generate_coarse(
        &self,
        _area: CoarseArea,
        _opacity: &dyn Fn(Cell) -> u8,
        _is_cancelled: &dyn Fn() -> bool,
    ) -> CoarseLand {
        CoarseLand::default()
    }

    /// Tells whether the rows of a database of version 1 were made on this source. Equal sources
    /// have equal identities, in every run and every release.
    fn identity(&self) -> String;

    /// Equal for the sources of two multiplayer peers that have the same settings.
    fn checksum(&self) -> u32 {
        crc32fast::hash(self.identity().as_bytes())
    }

    /// Whether any number of threads may generate at once, also after its layer is gone.
    fn is_parallel(&self) -> bool;

    /// Whether it may have given air in place of a chunk, which must then not be stored.
    fn has_failed(&self, _coords: IVec3) -> bool {
        false
    }

    /// Whether a running call to [`Self::generate`] is stuck, so that a thread which waits for it
    /// should go on without it. Every later call must then return at once.
    fn is_stuck(&self) -> bool {
        false
    }
}
