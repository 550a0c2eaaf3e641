//! The built-in [`crate::grid::Source`]: endless land from a seed.
//!
//! Saves hold only edits, so the cells of given [`Settings`] may never change. That is why all
//! arithmetic here is on integers, or is the `+ - * /` that IEEE 754 defines to the last bit.

mod caves;
mod coarse;
mod column;
mod generator;
mod heightmap;
mod ids;
mod land;
mod noise;
mod sampled;
mod scatter;
mod settings;
mod slots;

pub use generator::Terrain;
pub use ids::{IdsError, chunk_from_ids};
pub use land::{Cover, Ground, Land};
pub use sampled::{Sampler, sample_coarse};
pub use scatter::{Scatter, Site};
pub use settings::{ScatterSettings, Settings, Stratum, check_pattern};

use crate::grid::ChunkSize;

const SIZE: ChunkSize = ChunkSize::DEFAULT;
const SIDE: usize = SIZE.side() as usize;
