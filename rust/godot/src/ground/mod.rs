//! Keeping rigid bodies and characters from falling through ground that is not collidable yet.

mod body;
mod step;
mod tracking;

pub use step::before_physics;
