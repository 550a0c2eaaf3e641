//! The far view: all layers beyond the near view, ever coarser, out to the horizon.
//!
//! The map is a quadtree of [`Tile`]s, each of 32 by 32 columns. Columns double in width from level
//! to level, but keep their true heights. The finest tiles have holes for the near view, which is
//! hidden everywhere else under a tile. So each place is drawn exactly once, and every change of
//! that is one [`FarUpdate::Swap`].

mod builder;
mod columns;
mod layer;
mod looks;
mod mesh;
mod plan;
mod tile;
mod view;

pub use builder::Change;
pub use layer::FarLayer;
pub use looks::Colors;
pub use mesh::FarMesh;
pub use tile::Tile;
pub use view::{FarUpdate, FarView, Surroundings};
