//! The core against plain references. One binary, because each one costs a link.

mod blocks;
mod brush;
mod executor;
mod far;
mod ground;
mod landscape;
mod layer;
mod light;
mod lightmap;
mod meshing;
mod movement;
mod pipeline;
mod streaming;
mod support;
mod ticks;
mod visibility;
mod voxel;
mod world;
