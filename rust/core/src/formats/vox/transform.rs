//! Quarter turns, mirrors and whole-cell moves.
//!
//! The arithmetic is exact: the longest chain of 32-bit moves needs 40 bits, and an `f64` has 53.

use glam::{DAffine3, DMat3, DVec3, I64Vec3};

/// From MagicaVoxel's axes to Godot's. It is a turn: swapping Y and Z would be a mirror.
pub(super) const TO_GODOT: DAffine3 =
    DAffine3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y, DVec3::ZERO);
/// From Godot's axes to MagicaVoxel's.
pub(super) const FROM_GODOT: DAffine3 =
    DAffine3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y, DVec3::ZERO);

/// A matrix with one 1 or -1 in each row and column. Bits 0-1 and 2-3 are the columns of the first
/// two rows; bits 4-6 negate the three rows.
pub(super) fn rotation_from_byte(byte: u8) -> Option<DMat3> {
    let (first, second) = (usize::from(byte & 3), usize::from((byte >> 2) & 3));
    let row = |column: usize, sign_bit: u8| {
        DVec3::AXES[column] * if (byte >> sign_bit) & 1 == 0 { 1.0 } else { -1.0 }
    };
    (first < 3 && second < 3 && first != second).then(|| {
        DMat3::from_cols(row(first, 4), row(second, 5), row(3 - first - second, 6)).transpose()
    })
}

/// The cell in which the centre of `cell` lands: a negated axis sends `n` to `-n - 1`.
#[inline]
pub(super) fn transform_cell(transform: &DAffine3, cell: I64Vec3) -> I64Vec3 {
    (transform.transform_point3(cell.as_dvec3() + 0.5) - 0.5).as_i64vec3()
}
