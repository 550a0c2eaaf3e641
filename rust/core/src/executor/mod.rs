//! The one place that starts threads.

mod blocking;
mod job;
mod pool;

pub use job::JobHandle;
pub use pool::{Executor, Priority};
