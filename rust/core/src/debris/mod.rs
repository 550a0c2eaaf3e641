//! Destruction: explosions, finding and cutting out what has come loose, what that weighs and
//! collides as, and putting it back.

mod anchor;
mod blast;
mod boxes;
mod cut;
mod flood;
mod islands;
mod lowest_solid;
mod occupancy;
mod shape_properties;
mod shield;
mod solid;
mod tiles;
pub mod weld;

pub use anchor::Anchor;
pub use blast::Blast;
pub use cut::{Island, Islands};
pub use islands::{Base, DEFAULT_MAX_CELLS, MAX_BODIES, MAX_SEARCH_CELLS, Search, SearchAround};
pub use lowest_solid::LowestSolid;
pub use solid::{Convex, MAX_SHAPES, Solid};
pub use tiles::Scene;
