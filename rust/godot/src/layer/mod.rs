//! `VoxelLayer`, and the view of its chunks.

pub mod arguments;
mod bulk;
mod cells;
mod chunk;
mod direct;
pub mod metadata;
mod nearby;
mod node;

pub use cells::DIRECT_CALLS;
pub use chunk::VoxelChunk;
pub use node::VoxelLayer;
