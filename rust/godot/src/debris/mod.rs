//! `VoxelDebris`, the body of a piece that has come loose.

mod body;
mod detach;
mod origin;
mod shapes;
mod transition;

pub use body::VoxelDebris;
