//! What a world keeps of its layers, in memory and in an SQLite file.
//!
//! A layer's [`Store`] holds its edits until its world submits those of all layers together, through
//! its [`DatabaseHandle`]. From then on they belong to the file, and outlive the world until a
//! background job has written them. A read lays what is not written yet over what is, so it never
//! waits for a write.

mod catalog;
mod contents;
mod database;
mod error;
mod handle;
mod layer_matching;
mod lock_file;
mod repair;
mod status;
mod store;
mod stored_layer;
mod tables;
mod unsaved;

pub use contents::Contents;
pub use error::{DatabaseError, Problem};
pub use handle::{DatabaseHandle, save_all_databases};
pub use status::Revision;
pub use store::Store;
pub use stored_layer::StoredLayer;
pub use unsaved::Update;
