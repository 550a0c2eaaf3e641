//! The way from a node to its core `World`, and the one lock on that. Nothing here binds a node.

mod blocks;
mod debris;
mod layer;
mod problems;
mod registry;
mod sources;
mod world;

pub use blocks::WorldBlocks;
pub use debris::{BodyLink, DEBRIS_WORK, DebrisTask, Revision};
pub use layer::LayerHandle;
pub use problems::{database_failure, log_problem};
pub use world::{WorldHandle, layer_id, layer_node};
