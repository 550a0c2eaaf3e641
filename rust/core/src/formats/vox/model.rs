//! One grid of voxels, from a `SIZE` and an `XYZI` chunk.

use glam::{I64Vec3, U8Vec3, UVec3};

use super::VoxError;
use super::fields::Fields;
use super::limits::MAX_MODEL_SIDE;

#[derive(Clone, Copy, Debug)]
pub(super) struct Voxel {
    pub cell: U8Vec3,
    pub color_index: u8,
}

#[derive(Debug)]
pub(super) struct Model {
    pub size: UVec3,
    pub voxels: Vec<Voxel>,
    /// The least and greatest coordinates in use, unless the model is empty.
    pub bounds: Option<(U8Vec3, U8Vec3)>,
}

impl Model {
    pub fn new(size: UVec3, stored: &[[u8; 4]]) -> Result<Self, VoxError> {
        if size.max_element() > MAX_MODEL_SIDE {
            return Err(VoxError::ModelTooLarge);
        }
        let voxels: Vec<_> = stored
            .iter()
            .map(|&[x, y, z, color_index]| Voxel { cell: U8Vec3::new(x, y, z), color_index })
            .filter(|voxel| voxel.color_index != 0)
            .collect();
        let bounds = bounds(voxels.iter().map(|voxel| voxel.cell));
        if bounds.is_some_and(|(_, max)| max.as_uvec3().cmpge(size).any()) {
            return Err(VoxError::VoxelOutsideModel);
        }
        Ok(Self { size, voxels, bounds })
    }
}

/// The grid point of a model of this size that its transform moves and turns it by.
pub(super) fn pivot(size: UVec3) -> I64Vec3 {
    (size / 2).as_i64vec3()
}

/// The least and greatest coordinates, unless there are no cells.
pub(super) fn bounds(cells: impl Iterator<Item = U8Vec3>) -> Option<(U8Vec3, U8Vec3)> {
    cells.map(|cell| (cell, cell)).reduce(|(min, max), (cell, _)| (min.min(cell), max.max(cell)))
}

pub(super) fn parse_size(mut fields: Fields) -> Option<UVec3> {
    Some(UVec3::new(fields.u32()?, fields.u32()?, fields.u32()?))
}

/// Refuses a count that is too low as well, since it would lose voxels unnoticed.
pub(super) fn parse_voxels(mut fields: Fields<'_>) -> Option<&[[u8; 4]]> {
    fields.words().filter(|_| fields.rest().is_empty())
}
