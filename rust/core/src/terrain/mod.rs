//! The built-in [`crate::grid::Source`]: endless land from a seed.
//!
//! Saves hold only edits, so the cells of a given [`Definition`] may never change. That is why all
//! arithmetic here is on integers, or is the `+ - * /` and the square root that IEEE 754 defines
//! to the last bit, or comes from a crate that is pinned and uses only those.

mod area;
mod blended;
mod cache;
mod canvas;
mod caves;
mod climate;
mod coarse;
mod column;
mod decorated;
mod definition;
mod drainage;
mod generator;
mod height_map;
mod height_noise;
mod hills;
mod identity;
mod ids;
mod land;
mod lattice;
mod noise;
mod ores;
mod part_settings;
mod relief;
mod rivers;
mod sampled;
mod scatter;
mod settings;
mod sites;
mod slots;
mod source_chunk;
mod structure;

pub use area::{Cover, Ground};
pub use decorated::add_decorations;
pub use definition::{Biome, Definition, Scatter, Structure, check_count, check_pattern};
pub use generator::Terrain;
pub use height_map::{HeightMap, HeightMapError};
pub use height_noise::HeightNoise;
pub use ids::{IdsError, chunk_from_ids};
pub use land::Land;
pub use part_settings::{BiomeSettings, Ore, ScatterSettings, Stratum, StructureSettings};
pub use sampled::{Sampler, sample_coarse};
pub use scatter::ScatterSite;
pub use settings::Settings;
pub use sites::StructureSite;
pub use source_chunk::SourceChunk;

use crate::grid::ChunkSize;

const SIZE: ChunkSize = ChunkSize::DEFAULT;
const SIDE: usize = SIZE.side() as usize;

/// From 0 at 0 and below to 1 at 1 and above, with no kink.
fn smoothstep(value: f32) -> f32 {
    let value = value.clamp(0.0, 1.0);
    value * value * (3.0 - 2.0 * value)
}
