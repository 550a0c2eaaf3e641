//! Everything in Voxel Arena that needs no engine. [`world::World`] is the way in.
//!
//! Each module imports only from those in earlier rows. `docs/architecture.md` says what each owns.
//!
//! 1. [`voxel`], [`executor`]
//! 2. [`blocks`], [`grid`]
//! 3. [`layer`], [`terrain`]
//! 4. [`formats`], [`meshing`], [`brush`], [`debris`]
//! 5. [`storage`], [`lightmap`], [`visibility`], [`movement`]
//! 6. [`light`]
//! 7. [`pipeline`]
//! 8. [`streaming`]
//! 9. [`far`], [`ticks`], [`paths`]
//! 10. [`world`]
//! 11. [`sync`]

pub mod blocks;
pub mod brush;
pub mod debris;
pub mod executor;
pub mod far;
pub mod formats;
pub mod grid;
pub mod layer;
pub mod light;
pub mod lightmap;
mod lock;
pub mod meshing;
pub mod movement;
pub mod paths;
pub mod pipeline;
mod split_mix;
pub mod storage;
pub mod streaming;
pub mod sync;
pub mod terrain;
pub mod ticks;
pub mod visibility;
pub mod voxel;
pub mod world;

pub use glam;
pub use lock::lock;
