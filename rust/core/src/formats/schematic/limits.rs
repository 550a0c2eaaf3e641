//! What a file may hold. These bound the time and memory that a small file can cost.

/// The file's length, compressed or not.
pub const MAX_FILE_BYTES: usize = 256 << 20;
/// Cells in the boxes of all regions, air included.
pub(super) const MAX_CELLS: u64 = 1 << 27;
pub(super) const MAX_REGIONS: usize = 1 << 14;
/// Distinct names that voxels have. Each becomes a resource.
pub(super) const MAX_BLOCKS: usize = 4096;
/// Distinct states, and the fields of one compound.
pub(super) const MAX_STATES: usize = 1 << 16;
/// The entries of all regions' palettes, and the highest index in one.
pub(super) const MAX_PALETTE_ENTRIES: usize = 1 << 19;
/// A name with its properties.
pub(super) const MAX_NAME_BYTES: usize = 512;
/// Minecraft's own limit on nested tags.
pub(super) const MAX_DEPTH: usize = 512;
pub(super) const MAX_TAGS: usize = 1 << 25;
