//! Loading endless layers around observers.
//!
//! An [`EndlessLayer`] holds some areas of its source, with its edits on top. A [`Streamer`]
//! decides which areas those are, and which sections show.

mod endless;
mod interest;
mod load_queue;
mod scan;
mod streamer;

pub use endless::{AreaEvent, EndlessLayer};
pub use interest::{Interest, MAX_DISTANCE};
pub use streamer::Streamer;
