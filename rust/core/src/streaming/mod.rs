//! Loading endless layers around observers.
//!
//! An [`EndlessLayer`] holds some areas of its source, with its edits on top. A [`Streamer`]
//! decides which areas those are, and which sections show.

mod endless;
mod events;
mod freezer;
mod interest;
mod kept;
mod load_queue;
mod samples;
mod scan;
mod streamer;

pub use endless::EndlessLayer;
pub use events::AreaEvent;
pub use interest::{Interest, MAX_DISTANCE, MAX_FAR_DISTANCE};
pub use streamer::Streamer;
