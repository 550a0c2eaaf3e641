//! What endless layers are made from.

mod base;
mod biome;
pub mod call_guard;
mod chunk;
mod compile;
mod decorator;
mod error_watch;
mod exported;
mod failures;
mod height_sources;
mod ore;
mod parts;
mod properties;
mod queries;
mod scatter;
mod script;
mod script_runner;
mod settings_lock;
mod stratum;
mod structure;
pub mod subclass;
mod terrain;
mod turns;
mod watch;

pub use base::VoxelSource;
pub use compile::compile;
pub use height_sources::load_map;
use terrain::VoxelTerrainSource;
