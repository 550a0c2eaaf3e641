//! The cheapest way for a walker, read straight from the chunks, so that nothing is baked.
//!
//! Heights are counted in eighths of a cell, and called levels.

mod moves;
mod queue;
mod reader;
mod search;
mod snapshot;
mod space;
mod walker;

pub use queue::{SearchId, SearchQueue};
pub use reader::{Land, Loaded};
pub use search::Search;
pub use snapshot::{Snapshot, Snapshots};
pub use walker::Walker;
