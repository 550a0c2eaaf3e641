//! The stored formats, against `docs/formats.md`.

mod bad_input;
mod bytes;
mod compatibility;
mod files;
mod fixtures;
mod limits;
mod round_trip;
mod samples;
mod schematics;
mod sizes;
mod vox_world;
mod voxels;
