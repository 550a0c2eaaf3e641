//! Brushes that work on the ground: sculpting it, scattering on it, and laying other brushes on it.
//!
//! A column is a cell whose Y is 0, and an area is a box of columns.

mod draft;
mod fluid;
mod ground;
mod scatter;
mod sculpt;
mod standing;
mod stroke;

pub use draft::is_ground_block;
pub use scatter::Scatter;
pub use sculpt::{Sculpt, SculptMode};
pub use stroke::{Path, Stroke, StrokeOptions};
