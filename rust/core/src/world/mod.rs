//! One world: its layers, and all that follows their changes.
//!
//! [`World`] is the way in. It knows no engine, no clock and no network.

mod cell_calls;
mod chunk_colliders;
mod columns;
mod destruction;
mod edit_waits;
mod far;
mod far_feed;
mod ground;
mod layers;
mod light;
mod meshes;
mod movement;
mod nearby;
mod paths;
mod persistence;
mod piece_cursor;
mod piece_rows;
mod piece_undo;
mod pieces;
mod save_file;
mod state;
mod ticks;
mod view_state;
mod voxels;
mod waits;
mod world_layer;

pub use cell_calls::{read_voxel, write_voxel};
pub use chunk_colliders::ChunkCollision;
pub use columns::Map;
pub use destruction::Destruction;
pub use edit_waits::{QueueProgress, ScriptWork};
pub use ground::{BodyCells, SectionShapes};
pub use layers::Layers;
pub use light::LightReader;
pub use meshes::Meshes;
pub use movement::LoadingLayers;
pub use nearby::{connected, nearest};
pub use paths::Paths;
pub use persistence::SaveDatabaseError;
pub use piece_cursor::{PieceChange, PieceCursor};
pub use piece_undo::PieceCells;
pub use pieces::Pieces;
pub use save_file::SaveError;
pub use state::{Tick, World};
pub use ticks::Ticks;
pub use waits::WaitId;
pub use world_layer::{LayerId, WorldLayer};
