//! What a file may hold. These bound the time and memory that a small file can cost.

use glam::I64Vec3;

/// A voxel's coordinates are bytes.
pub(super) const MAX_MODEL_SIDE: u32 = 256;
/// Colour index 0 means "empty".
pub(super) const MAX_MATERIALS: usize = 255;
/// The world's range on each axis, either side of zero.
pub(super) const MAX_COORDINATE: u32 = 8_388_607;
/// Voxels over all visible instances, overlaps included.
pub(super) const MAX_VOXELS: usize = 1 << 27;
/// Visible instances that have voxels.
pub(super) const MAX_INSTANCES: usize = 1 << 18;
/// Shared groups multiply the paths through a graph even if they place nothing.
pub(super) const MAX_NODE_VISITS: usize = 1 << 22;
/// Nodes from the root to a shape. Each level of grouping takes two.
pub(super) const MAX_DEPTH: usize = 256;

pub(super) fn in_range(cell: I64Vec3) -> bool {
    cell.abs().max_element() <= i64::from(MAX_COORDINATE)
}
