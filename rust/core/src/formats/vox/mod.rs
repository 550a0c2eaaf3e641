//! MagicaVoxel's `.vox` files.
//!
//! [`VoxScene::read`] parses the chunks into a document, then flattens its scene graph into placed
//! models. [`write()`] cuts cells into models and fits their materials into one palette. Both speak
//! Godot's axes, in which MagicaVoxel's cell `(x, y, z)` is `(x, z, -y - 1)`.
//!
//! `dot_vox` encodes files and supplies the default palette, but does not read them here. Its reader
//! discards node and layer ids, silently skips a chunk that is damaged or holds a name that is not
//! UTF-8 (renumbering all that follow), recurses without limit into nested chunks and panics on a
//! bad rotation. Guarding against that would take a full parse of its own.

mod chunk;
mod document;
mod error;
mod fields;
mod graph;
mod layer;
mod limits;
mod material;
mod material_chunk;
mod model;
mod node;
mod palette;
mod scene;
#[cfg(test)]
mod tests;
mod tile;
mod transform;
mod writer;

pub use error::VoxError;
pub use material::VoxMaterial;
pub use scene::VoxScene;
pub use writer::{VoxExport, write};
