//! The edits of endless layers, in memory and in an SQLite file. Any thread may use it.

mod database;
mod row_index;
mod store;
mod tables;
mod unsaved;

pub use database::{Database, Problem};
pub use store::{Snapshot, Store};
pub use tables::DatabaseError;
