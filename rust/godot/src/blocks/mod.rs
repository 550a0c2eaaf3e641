//! `VoxelBlock` and `VoxelBlockSet`, and the tables, textures and materials made from them.

mod atlas;
mod baked;
mod block;
mod block_set;
mod compiled;
mod materials;
mod mesh_shape;

pub use baked::ordinary_material;
pub use block::VoxelBlock;
pub use block_set::VoxelBlockSet;
pub use compiled::CompiledBlocks;
