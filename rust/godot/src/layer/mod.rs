//! `VoxelLayer`, and the view of its chunks.

mod bulk;
mod cells;
mod chunk;
mod metadata;
mod node;
mod shared;

pub use chunk::VoxelChunk;
pub use node::VoxelLayer;
pub use shared::{LayerState, SharedLayer};
