//! Collision that a script builds, in place of ours.

mod chunk_collision;
mod collider;
mod keys;

pub use chunk_collision::VoxelChunkCollision;
pub use collider::VoxelCollider;
pub use keys::{ColliderCall, ColliderKeys};
