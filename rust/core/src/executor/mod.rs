//! The one place that starts threads.

mod blocking;
mod job;
mod pool;
mod steps;
mod turn;

pub use job::JobHandle;
pub use pool::{Executor, Priority};
pub use steps::SteppedJob;
