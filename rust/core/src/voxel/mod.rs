//! What one cell holds, and the geometry of the grid.

mod cell;
mod cell_box;
mod cell_set;
mod face;
pub mod limits;
mod metadata;
mod packed;
mod transform;
mod word;

pub use cell::{Attributes, Cell};
pub use cell_box::CellBox;
pub use cell_set::CellSet;
pub use face::Face;
pub use limits::InputError;
pub use metadata::{Metadata, PendingTicks};
pub use packed::{BlockId, PackedVoxel};
pub use transform::Transform;
pub use word::{PointType, Tile, VisibleFaces, Word};
