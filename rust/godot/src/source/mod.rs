//! What endless layers are made from.

mod base;
pub mod call_guard;
mod compile;
mod error_watch;
mod exported;
mod properties;
mod scatter;
mod script;
mod stratum;
pub mod subclass;
mod terrain;
mod turns;
mod watch;

pub use base::VoxelSource;
pub use compile::compile;
use terrain::VoxelTerrainSource;
