use std::sync::Arc;

use glam::IVec3;

use super::Chunk;

/// What an endless layer holds before any edit.
///
/// It is always asked for chunks of [`super::ChunkSize::DEFAULT`], so no cell can depend on a
/// layer's chunk size.
pub trait Source: Send + Sync {
    /// The chunk at `coords` of the layer's own cells, or none for air. The executor calls it.
    fn generate(&self, coords: IVec3) -> Option<Arc<Chunk>>;

    /// Stored beside the edits, to warn when they meet another source. Equal sources have equal
    /// identities, in every run and every release.
    fn identity(&self) -> String;

    /// Whether several threads may generate at once.
    fn is_parallel(&self) -> bool;

    /// Whether a running call to [`Self::generate`] is stuck, so that a thread which waits for it
    /// should go on without it. Every later call must then return at once.
    fn is_stuck(&self) -> bool {
        false
    }
}
