//! `VoxelDebris`, the body of a piece that has come loose.

mod body;
mod detach;
mod shapes;
mod source_world;
mod transition;

pub use body::VoxelDebris;
