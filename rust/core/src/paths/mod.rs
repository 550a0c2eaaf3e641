//! The cheapest way for a walker, read straight from the chunks, so that nothing is baked.
//!
//! Heights are counted in eighths of a cell, and called levels.

mod cell_profile;
mod flood;
mod moves;
mod nodes;
mod queue;
mod reader;
mod search;
mod snapshot;
mod walker;

pub use queue::{SearchId, SearchQueue};
pub use reader::{ChunkSource, ChunkState};
pub use search::Search;
pub use snapshot::{Snapshot, SnapshotCache};
pub use walker::Walker;
