//! `VoxelWorld`. `node` has its state, and each other file adds methods for scripts.

mod baking;
mod frame_state;
mod gltf;
mod grid_map;
mod import;
mod layers;
mod light;
mod light_state;
mod map;
mod movement;
mod node;
mod occlusion;
mod queries;
mod saving;
mod view;
mod vox;

pub use import::import_model;
pub use layers::{arrange_layers, find_or_add_layer};
pub use node::VoxelWorld;
