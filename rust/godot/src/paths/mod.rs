//! `VoxelPathfinder`, and calling back with the paths that the workers have found.

mod callbacks;
mod finder;

pub use callbacks::call_back;
