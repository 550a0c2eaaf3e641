use godot::prelude::*;
use voxel_arena_core::voxel::{self, BlockId, InputError, Transform};

use crate::convert;
use crate::report::Report;

/// Static functions on packed voxels.
///
/// A packed voxel is one integer: a transform (see [VoxelTransform]) in bits 0 to 6, and a block id
/// in bits 8 to 30. Any value below zero means no voxel.
#[derive(GodotClass)]
#[class(tool, no_init, base = Object)]
struct PackedVoxel;

fn read(member: &str, packed: i64) -> Option<voxel::PackedVoxel> {
    voxel::PackedVoxel::from_script(packed).or_report(member).flatten()
}

#[godot_api]
impl PackedVoxel {
    /// The value that stands for no voxel.
    #[constant]
    const ABSENT: i32 = voxel::PackedVoxel::ABSENT;

    /// The largest block id.
    #[constant]
    const MAX_BLOCK_ID: i32 = BlockId::MAX as i32;

    /// Packs a block id from 1 to [constant MAX_BLOCK_ID] and a transform. An id out of range
    /// logs an error and gives [constant ABSENT]. Of the transform, only the low seven bits count.
    #[func]
    fn pack(block_id: i64, #[opt(default = 0)] transform: i64) -> i32 {
        let pack = || -> Result<_, InputError> {
            let block = BlockId::new("block_id", block_id)?;
            Ok(voxel::PackedVoxel::new(block, Transform::from_bits(transform as u32)))
        };
        voxel::PackedVoxel::to_script(pack().or_report("PackedVoxel.pack"))
    }

    /// Returns `{block_id, transform}`, or `null` for no voxel.
    #[func]
    fn unpack(packed: i64) -> Variant {
        convert::cell_entry(voxel::Cell::plain(read("PackedVoxel.unpack", packed)))
    }

    /// Returns the block id, or 0 for no voxel. The merged flag is ignored.
    #[func]
    fn block_id(packed: i64) -> i64 {
        convert::block_id(voxel::Cell::plain(read("PackedVoxel.block_id", packed)))
    }

    /// Returns the transform, or 0 for no voxel. The merged flag is ignored.
    #[func]
    fn transform(packed: i64) -> i64 {
        read("PackedVoxel.transform", packed).map_or(0, |voxel| voxel.transform().code().into())
    }

    /// Returns the voxel with [param transform] applied after its own. No voxel stays
    /// [constant ABSENT].
    #[func]
    fn turn(packed: i64, transform: i64) -> i32 {
        let turn = || -> Result<_, InputError> {
            let transform = Transform::new("transform", transform)?;
            Ok(voxel::PackedVoxel::from_script(packed)?.map(|voxel| voxel.turned(transform)))
        };
        voxel::PackedVoxel::to_script(turn().or_report("PackedVoxel.turn").flatten())
    }
}
