//! A grid placed in a world, with every edit and read, and one log of its changes.

mod edit;
mod fill;
mod log;
mod patch;
mod placement;
mod recording;
mod removals;
mod search;
mod set_box;
pub mod stack;
mod state;

pub use edit::Editable;
pub(crate) use fill::flood;
pub use log::{Cause, Cursor, Entry, Granularity};
pub use patch::{Direction, LayerPatch, Patch};
pub use placement::{Compositing, Placement};
pub use recording::Recording;
pub use set_box::KEEP;
pub(crate) use set_box::check_id_count;
pub use state::{Layer, LayerKey};
