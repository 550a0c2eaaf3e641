//! `VoxelLayer`, and the view of its chunks.

mod bulk;
mod cells;
mod chunk;
mod direct;
mod metadata;
mod nearby;
mod node;

pub use cells::DIRECT_CALLS;
pub use chunk::VoxelChunk;
pub use node::VoxelLayer;
