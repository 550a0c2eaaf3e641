//! Sky light and coloured block light.
//!
//! Light fades within 15 cells, so a section's light is a pure function of the 27 sections around it
//! and of where the sky is open above those. A [`LightVolume`] caches both, and a [`LightJob`] floods
//! them. No result depends on an earlier one, and so none depends on the order of edits or loads.

mod atlas;
mod cells;
mod column;
mod endless_source;
mod flood;
mod job;
mod level;
mod map;
mod mask;
mod on_demand;
mod section_light;
mod sides;
mod sky;
mod sky_reader;
mod volume;

pub use atlas::{Atlas, Upload};
pub use endless_source::EndlessSource;
pub use job::LightJob;
pub use level::{Light, brightness};
pub use map::LightMap;
pub use on_demand::OnDemandLight;
pub use section_light::SectionLight;
pub use sky_reader::{Awaited, SkyReader};
pub use volume::{LightVolume, Surroundings};
