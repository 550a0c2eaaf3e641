//! What one cell is to a walker.

use glam::Vec3;

use crate::blocks::BlockTable;
use crate::voxel::{Cell, PackedVoxel};

/// The levels in a cell.
pub(super) const FULL: u8 = 8;
/// How far a mesh may be off a level or a side, and still count as on it.
const TOLERANCE: f32 = 0.01;

/// What keeps a walker up where there is no floor.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Support {
    None,
    Fluid,
    Ladder,
}

/// All that is solid in a cell counts as one plate across it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct CellProfile {
    /// The level at which the solid begins.
    pub low: u8,
    /// The level at which it ends; 0 if there is none.
    pub high: u8,
    /// Its top at the sides +X, -X, +Z and -Z. That is lower at the foot of a stair.
    pub edges: [u8; 4],
    pub support: Support,
    /// Of walking on the solid.
    pub floor_cost: f32,
    /// Of passing through the rest.
    pub inner_cost: f32,
}

/// The cost of two blocks at once. The default gives way, or grass would undo a cheap road.
#[inline(always)]
pub(super) fn joint_cost(a: f32, b: f32) -> f32 {
    if a == 1.0 || (b != 1.0 && b > a) { b } else { a }
}

impl CellProfile {
    pub const AIR: Self = Self {
        low: FULL,
        high: 0,
        edges: [0; 4],
        support: Support::None,
        floor_cost: 1.0,
        inner_cost: 1.0,
    };
    pub const CUBE: Self = Self { low: 0, high: FULL, edges: [FULL; 4], ..Self::AIR };
    /// No path leads into it or onto it.
    pub const FORBIDDEN: Self = Self { floor_cost: f32::INFINITY, ..Self::CUBE };

    pub fn of(cell: Cell, blocks: &BlockTable) -> Self {
        cell.shapes().map(|voxel| Self::of_voxel(voxel, blocks)).fold(Self::AIR, Self::union)
    }

    fn of_voxel(voxel: PackedVoxel, blocks: &BlockTable) -> Self {
        let block = blocks.block(voxel.block());
        let cost = block.path.cost;
        if cost.is_infinite() {
            Self::FORBIDDEN
        } else if block.path.is_climbable {
            Self { support: Support::Ladder, inner_cost: cost, ..Self::AIR }
        } else if !block.collidable {
            let support = if block.motion.fluid_reach > 0 { Support::Fluid } else { Support::None };
            Self { support, inner_cost: cost, ..Self::AIR }
        } else if block.is_cube() {
            Self { floor_cost: cost, ..Self::CUBE }
        } else {
            let facets = &blocks.collision_shape(&block, voxel, |_| false).facets;
            let corners = Vec::from_iter(facets.iter().flat_map(|f| f.polygon.positions()));
            Self::around(&corners).map_or(Self::AIR, |solid| Self { floor_cost: cost, ..solid })
        }
    }

    fn around(corners: &[Vec3]) -> Option<Self> {
        let levels = f32::from(FULL);
        let floor = |corner: &Vec3| (((corner.y + TOLERANCE) * levels) as u8).min(FULL - 1);
        let ceil = |corner: &Vec3| (((corner.y - TOLERANCE) * levels).ceil() as u8).min(FULL);
        let low = corners.iter().map(floor).min()?;
        let high = corners.iter().map(ceil).max()?.max(low + 1);
        let edges = [(0, 1.0), (0, 0.0), (2, 1.0), (2, 0.0)].map(|(axis, side)| {
            let on_side = corners.iter().filter(|corner| (corner[axis] - side).abs() < TOLERANCE);
            on_side.map(ceil).max().unwrap_or(high)
        });
        Some(Self { low, high, edges, ..Self::AIR })
    }

    /// Both in one cell.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            edges: std::array::from_fn(|side| self.edges[side].max(other.edges[side])),
            support: self.support.max(other.support),
            floor_cost: joint_cost(self.floor_cost, other.floor_cost),
            inner_cost: joint_cost(self.inner_cost, other.inner_cost),
        }
    }
}
