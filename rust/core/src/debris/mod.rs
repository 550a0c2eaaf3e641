//! Pieces that have come loose: finding them, cutting them out, and what they weigh and collide as.

mod anchor;
mod boxes;
mod cut;
mod islands;
mod occupancy;
mod shape_properties;
mod solid;

pub use anchor::Anchor;
pub use cut::Piece;
pub use islands::{Islands, MAX_BODIES, MAX_SEARCH_CELLS, Search};
pub use solid::{Convex, MAX_SHAPES, Solid};
