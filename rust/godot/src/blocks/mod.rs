//! `VoxelBlock` and `VoxelBlockSet`, and the tables, textures and materials made from them.
#![allow(
    clippy::arc_with_non_send_sync,
    reason = "gdext marks no object `Send`, yet worlds on several threads share a set"
)]

mod atlas;
mod average;
mod baked;
mod base_material;
mod block;
mod block_set;
mod compiled;
mod images;
pub mod main_thread;
mod materials;
mod mesh_library;
mod mesh_shape;
mod once;
mod property;
mod rename;
mod saved_images;
mod shader;
mod shape_faces;
mod textures;
mod tile_rule;
mod user_material;
mod viewport_atlas;

pub use average::{average_color, own_colors};
pub use baked::{ordinary_material, tile_images, untextured_material};
pub use block::VoxelBlock;
pub use block_set::VoxelBlockSet;
pub use compiled::CompiledBlocks;
pub use materials::material_by_id;
pub use mesh_library::{ItemFit, LibraryItem};
pub use saved_images::ImageLoader;
pub use shader::free_shaders;
pub use user_material::fades_by_vertex_alpha;
