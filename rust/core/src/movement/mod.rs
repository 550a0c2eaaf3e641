//! Moving a box against the true shapes of the collidable voxels, with no collider.
//!
//! The box follows a straight line until it touches something, loses its motion along one axis, and
//! goes on. All is computed in cells and in double precision.

mod contact;
mod mover;
mod obstacles;

pub use mover::{BoxMove, LayerStack, MAX_BOX_SIDE, Movement, move_box};
