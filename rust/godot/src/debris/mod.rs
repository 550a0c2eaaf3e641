//! `VoxelDebris`, the body of a piece that has come loose.

mod body;
mod handover;
mod origin;
mod shapes;

pub use body::VoxelDebris;
pub use origin::Origin;
