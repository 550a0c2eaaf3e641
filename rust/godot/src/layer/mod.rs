//! `VoxelLayer`, and the view of its chunks.

mod bulk;
mod cells;
mod chunk;
mod contents;
mod direct;
mod metadata;
mod node;
mod shared;

pub use cells::DIRECT_CALLS;
pub use chunk::VoxelChunk;
pub use node::VoxelLayer;
pub use shared::{LayerState, SharedLayer};
