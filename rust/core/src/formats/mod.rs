//! Stored data. `docs/formats.md` specifies each format byte by byte.

pub mod block_images;
pub mod block_rules;
mod blocks;
mod container;
pub mod detach;
mod error;
pub mod file;
mod grid;
pub mod import;
pub mod layer;
pub mod manifest;
pub mod message;
pub mod model;
pub mod packet;
pub mod patch;
pub mod pattern;
pub mod piece;
pub mod record;
pub mod row;
pub mod save;
pub mod schematic;
pub mod variant;
pub mod vox;
pub mod vox_world;
mod wire;

pub use error::FormatError;
