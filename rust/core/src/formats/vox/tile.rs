//! Cuts cells into models that are small enough for the format.

use dot_vox::{Model, Size, Voxel};
use glam::{I64Vec3, IVec3, U8Vec3};
use rustc_hash::FxHashMap;

use super::VoxError;
use super::limits::{MAX_INSTANCES, MAX_MODEL_SIDE};
use super::model::{bounds, pivot};

const SIDE: i32 = MAX_MODEL_SIDE.cast_signed();

/// A model, and the translation that puts it back where it was cut from.
pub(super) struct Tile {
    pub model: Model,
    pub translation: I64Vec3,
}

impl Tile {
    /// Shrinks the model to fit `voxels`, which are relative to `corner`.
    fn new(corner: IVec3, mut voxels: Vec<Voxel>) -> Self {
        let cell = |voxel: &Voxel| U8Vec3::new(voxel.x, voxel.y, voxel.z);
        let (min, max) = bounds(voxels.iter().map(cell)).unwrap_or_default();
        for voxel in &mut voxels {
            *voxel = voxel_at(cell(voxel) - min, voxel.i);
        }
        let size = (max - min).as_uvec3() + 1;
        Self {
            model: Model { size: Size { x: size.x, y: size.y, z: size.z }, voxels },
            translation: corner.as_i64vec3() + min.as_i64vec3() + pivot(size),
        }
    }
}

/// Splits cells in MagicaVoxel's axes, each with a material that indexes `entry_of`.
pub(super) fn split(cells: Vec<(IVec3, u32)>, entry_of: &[u8]) -> Result<Vec<Tile>, VoxError> {
    // The grid starts at the least cell, so that whatever fits in one model stays in one.
    let Some(origin) = cells.iter().map(|&(cell, _)| cell).reduce(IVec3::min) else {
        // A file needs a model, even an empty one.
        return Ok(vec![Tile::new(IVec3::ZERO, Vec::new())]);
    };
    let mut buckets = FxHashMap::<IVec3, Vec<Voxel>>::default();
    for (cell, material) in cells {
        let offset = cell - origin;
        let voxel = voxel_at((offset % SIDE).as_u8vec3(), entry_of[material as usize]);
        buckets.entry(offset / SIDE).or_default().push(voxel);
        if buckets.len() > MAX_INSTANCES {
            return Err(VoxError::TooManyObjects);
        }
    }
    let mut tiles: Vec<_> =
        buckets.into_iter().map(|(key, voxels)| Tile::new(origin + key * SIDE, voxels)).collect();
    tiles.sort_unstable_by_key(|tile| tile.translation.to_array());
    Ok(tiles)
}

fn voxel_at(U8Vec3 { x, y, z }: U8Vec3, entry: u8) -> Voxel {
    Voxel { x, y, z, i: entry }
}
