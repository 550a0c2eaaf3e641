//! `VoxelWorld`.

mod areas;
mod arranging;
mod baking;
mod cell_scenes;
mod cutaway;
mod database;
mod frame;
mod interpolation;
mod islands;
mod layers;
mod lifecycle;
mod lightmaps;
pub mod monitors;
pub mod navigation;
mod node;
mod output;
mod own_edits;
mod patches;
mod preview;
mod props;
mod queries;
mod saving;
mod scheduler;
mod shared;
mod vox;

pub use node::VoxelWorld;
pub use shared::SharedWorld;
