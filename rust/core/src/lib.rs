//! Everything in Voxel Arena that needs no engine.
//!
//! Each module depends only on those before it:
//!
//! 1. [`voxel`]: what one cell holds, and the geometry of the grid.
//! 2. [`blocks`]: what a block id looks like, and its shape.
//! 3. [`world`]: chunks and layers, with every edit and read.
//! 4. [`meshing`]: pure functions from cells to triangles.
//! 5. [`pipeline`]: the ring and the workers that keep meshes up to date.
//!
//! Beside the last two, on [`world`], stand [`formats`], [`brush`], [`debris`] and [`terrain`].
//! [`streaming`] loads and stores endless layers, and tells the pipeline what is in view.
//! [`sync`], on top of that, keeps a world the same on many peers.
//! [`lightmap`] lays out what [`meshing`] made.

pub mod blocks;
pub mod brush;
pub mod debris;
pub mod formats;
pub mod lightmap;
pub mod meshing;
pub mod pipeline;
pub mod streaming;
pub mod sync;
pub mod terrain;
pub mod voxel;
pub mod world;

pub use glam;
