//! Endless layers: loading them around observers, and keeping their edits.
//!
//! A [`Stream`] joins one layer to its source and to the store of its edits. A [`Streamer`] decides
//! what a world loads and shows, and a [`Database`] takes the edits to disk.

mod database;
mod interest;
mod loader;
mod row_index;
mod saver;
mod scan;
mod store;
mod stream;
mod streamer;
mod tables;

pub use database::{Database, Problem};
pub use interest::{Interest, MAX_DISTANCE};
pub use saver::Saver;
pub use store::Snapshot;
pub use stream::Stream;
pub use streamer::{Event, Streamer};
pub use tables::DatabaseError;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex`, also after a panic: losing a user's edits over one would be worse.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
