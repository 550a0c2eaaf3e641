//! Classes of static functions on the bit formats.

mod packed_voxel;
mod voxel_transform;
mod voxel_word;
