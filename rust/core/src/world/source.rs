use std::sync::Arc;

use glam::IVec3;

use super::Chunk;

/// What an endless layer holds before any edit.
///
/// It is always asked for chunks of [`super::ChunkSize::DEFAULT`], so no cell can depend on a
/// layer's chunk size.
pub trait Source: Send + Sync {
    /// The chunk at `coords` of the layer's own cells, or none for air. Never on the main thread,
    /// unless it has given up.
    fn generate(&self, coords: IVec3) -> Option<Arc<Chunk>>;

    /// Stored beside the edits, to warn when they meet another source. Equal sources have equal
    /// identities, in every run and every release.
    fn identity(&self) -> String;

    /// Whether several threads may generate at once.
    fn is_parallel(&self) -> bool;

    /// Asked now and then by a thread that waits for it. True has that thread go on without the
    /// running call, and every later call must then return at once.
    fn gives_up(&self) -> bool {
        false
    }
}
