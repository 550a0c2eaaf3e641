use godot::prelude::*;
use voxel_arena_core::glam::Mat3;
use voxel_arena_core::voxel::Transform;

use crate::convert::{self, ToCore};
use crate::report::Report;

/// Constants and static functions for the 48 orientations of a voxel.
///
/// Combine one tip, one turn and any flips with `|`. They are applied in that order, about the
/// centre of the cell.
#[derive(GodotClass)]
#[class(tool, no_init, base = Object)]
struct VoxelTransform;

#[godot_api]
impl VoxelTransform {
    /// A quarter turn about Y, as `Basis(Vector3.UP, PI / 2)`.
    #[constant]
    const TURN_90: i32 = Transform::TURN_90.code() as i32;
    /// A half turn about Y.
    #[constant]
    const TURN_180: i32 = Transform::TURN_180.code() as i32;
    /// Three quarter turns about Y.
    #[constant]
    const TURN_270: i32 = Transform::TURN_270.code() as i32;
    /// Mirrors X.
    #[constant]
    const FLIP_X: i32 = Transform::FLIP_X.code() as i32;
    /// Mirrors Y, which turns a stair upside down.
    #[constant]
    const FLIP_Y: i32 = Transform::FLIP_Y.code() as i32;
    /// Mirrors Z.
    #[constant]
    const FLIP_Z: i32 = Transform::FLIP_Z.code() as i32;
    /// A quarter turn about X, so that the top faces +Z.
    #[constant]
    const TIP_X: i32 = Transform::TIP_X.code() as i32;
    /// A quarter turn about Z, so that the top faces +X.
    #[constant]
    const TIP_Z: i32 = Transform::TIP_Z.code() as i32;

    /// Returns [param first] followed by [param then]. Of the two codes of that orientation, it
    /// is the one without [constant FLIP_Z].
    #[func]
    fn compose(first: i64, then: i64) -> i64 {
        let both = Transform::new("first", first)
            .and_then(|first| Ok(first.then(Transform::new("then", then)?)));
        both.or_report("VoxelTransform.compose").unwrap_or_default().code().into()
    }

    /// Returns the transform that undoes [param transform].
    #[func]
    fn inverse(transform: i64) -> i64 {
        let transform = Transform::new("transform", transform).or_report("VoxelTransform.inverse");
        transform.unwrap_or_default().inverse().code().into()
    }

    /// Returns the same orientation as a [Basis].
    #[func]
    fn to_basis(transform: i64) -> Basis {
        let transform = Transform::new("transform", transform).or_report("VoxelTransform.to_basis");
        convert::basis(transform.unwrap_or_default())
    }

    /// Returns the orientation nearest to [param basis].
    #[func]
    fn from_basis(basis: Basis) -> i64 {
        let [x, y, z] = basis.to_cols().map(ToCore::core);
        Transform::nearest(Mat3::from_cols(x, y, z)).code().into()
    }

    /// Returns the turn about Y at which a stair or a ramp rises towards [param direction].
    #[func]
    fn facing(direction: Vector3) -> i64 {
        Transform::facing(direction.core()).code().into()
    }
}
