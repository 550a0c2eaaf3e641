//! Chunks and layers: the truth that answers every read, takes every edit and gets saved.

mod chunk;
mod chunk_size;
mod edits;
mod endless;
mod fill;
mod grid;
mod indices;
mod journal;
mod layer;
mod palette;
mod patch;
mod pattern;
mod search;
mod set_box;
mod solids;
mod source;
pub mod stack;
mod tap;

pub use chunk::{Chunk, ChunkBuilder};
pub use chunk_size::ChunkSize;
pub use edits::{Change, Edits};
pub use endless::{Endless, Supplier};
pub use grid::Grid;
pub use indices::Indices;
pub use journal::{ChunkChange, Journal};
pub use layer::{Compositing, Layer, LayerKey, Placement};
pub use patch::{Direction, LayerPatch, Patch};
pub use pattern::Pattern;
pub use set_box::KEEP;
pub use solids::{Line, Sphere};
pub use source::Source;
pub use tap::Tapped;
