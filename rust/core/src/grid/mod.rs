//! Cells in chunks, with no notion of layers or of change.

mod change;
mod chunk;
mod chunk_map;
mod chunk_size;
mod coarse;
mod edits;
mod indices;
mod overlay;
mod palette;
mod pattern;
mod solids;
mod source;
mod source_lease;

pub use change::Change;
pub use chunk::{Chunk, ChunkBuilder};
pub use chunk_map::Grid;
pub use chunk_size::ChunkSize;
pub use coarse::{CoarseArea, CoarseLand, Run};
pub use edits::Edits;
pub use indices::Indices;
pub(crate) use indices::ones;
pub(crate) use overlay::{Compared, chunk_differences, mark};
pub use pattern::Pattern;
pub use solids::{Line, Sphere};
pub use source::Source;
pub use source_lease::SourceLease;
