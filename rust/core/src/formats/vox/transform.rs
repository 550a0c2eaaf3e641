//! Quarter turns, mirrors and whole-cell moves, in exact integers.

use glam::I64Vec3;

/// A matrix with one 1 or -1 in each row and column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rotation {
    /// For each row, the column that is not zero.
    columns: [u8; 3],
    /// For each row, the value there.
    signs: [i8; 3],
}

impl Rotation {
    pub const IDENTITY: Self = Self { columns: [0, 1, 2], signs: [1, 1, 1] };

    /// Bits 0-1 and 2-3 are the columns of the first two rows; bits 4-6 negate the three rows.
    pub fn from_byte(byte: u8) -> Option<Self> {
        let (first, second) = (byte & 3, (byte >> 2) & 3);
        (first < 3 && second < 3 && first != second).then(|| Self {
            columns: [first, second, 3 - first - second],
            signs: [4, 5, 6].map(|bit| if (byte >> bit) & 1 == 0 { 1 } else { -1 }),
        })
    }

    fn apply(self, point: I64Vec3) -> I64Vec3 {
        let point = point.to_array();
        I64Vec3::from(self.columns.map(|column| point[usize::from(column)])) * self.signs()
    }

    fn signs(self) -> I64Vec3 {
        self.signs.map(i64::from).into()
    }

    fn after(self, inner: Self) -> Self {
        let rows = self.columns.map(usize::from);
        Self {
            columns: rows.map(|row| inner.columns[row]),
            signs: std::array::from_fn(|i| self.signs[i] * inner.signs[rows[i]]),
        }
    }
}

/// A rotation, then a move. 64 bits hold the sum of a whole chain of 32-bit moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transform {
    pub rotation: Rotation,
    pub translation: I64Vec3,
}

impl Transform {
    /// From MagicaVoxel's axes to Godot's. It is a turn: swapping Y and Z would be a mirror.
    pub const TO_GODOT: Self = Self::turn(Rotation { columns: [0, 2, 1], signs: [1, 1, -1] });
    /// From Godot's axes to MagicaVoxel's.
    pub const FROM_GODOT: Self = Self::turn(Rotation { columns: [0, 2, 1], signs: [1, -1, 1] });

    const fn turn(rotation: Rotation) -> Self {
        Self { rotation, translation: I64Vec3::ZERO }
    }

    pub fn shift(translation: I64Vec3) -> Self {
        Self { rotation: Rotation::IDENTITY, translation }
    }

    /// The transform that applies `inner` first and then this one.
    pub fn after(self, inner: Self) -> Self {
        Self {
            rotation: self.rotation.after(inner.rotation),
            translation: self.rotation.apply(inner.translation) + self.translation,
        }
    }

    /// The cell in which the centre of `cell` lands: a negated axis sends `n` to `-n - 1`.
    #[inline]
    pub fn cell(self, cell: I64Vec3) -> I64Vec3 {
        self.rotation.apply(cell) + self.translation + self.rotation.signs().min(I64Vec3::ZERO)
    }
}
