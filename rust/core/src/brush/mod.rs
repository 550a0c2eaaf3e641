//! The editor's brushes: which cells a stroke takes, and what it does to them.
//!
//! [`shapes`] gives a [`Mask`], and [`paint`] does an [`Action`] to its cells and to their
//! images in a [`Mirror`]. [`landscape`] has the brushes that work on the ground.

mod action;
pub mod landscape;
mod mask;
mod mirror;
mod mix;
pub mod shapes;

pub use action::{Action, paint};
pub use mask::Mask;
pub use mirror::Mirror;
pub use mix::Mix;
