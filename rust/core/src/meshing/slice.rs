//! One plane of a section's cells, seen from one side.

use glam::IVec3;

use super::section::SIDE;
use crate::voxel::Face;

/// The faces of a slice: bit `u` of row `v`.
pub(super) type FaceRows = [u16; SIDE];

/// The same with four rows to a word, so that each operation does more.
pub(super) type FaceWords = [u64; SIDE / 4];

#[inline(always)]
pub(super) fn widened(rows: FaceRows) -> FaceWords {
    const { assert!(cfg!(target_endian = "little")) };
    bytemuck::cast(rows)
}

/// Visits the `u` and `v` of each face, row by row.
#[inline(always)]
pub(super) fn for_each_face(rows: FaceRows, mut visit: impl FnMut(usize, usize)) {
    for (word, mut bits) in widened(rows).into_iter().enumerate() {
        while bits != 0 {
            let bit = bits.trailing_zeros() as usize;
            visit(bit % SIDE, (4 * word + bit / SIDE) % SIDE);
            bits &= bits - 1;
        }
    }
}

/// The cells at `level` along a face's axis, seen from that side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slice {
    axis: u8,
    is_positive: bool,
    level: u8,
}

impl Slice {
    #[inline]
    pub fn new(face: Face, level: usize) -> Self {
        Self { axis: face.axis() as u8, is_positive: face.is_positive(), level: level as u8 }
    }

    /// Has `work`, if it is inlined, compiled once for each axis, which makes its strides constants.
    #[inline(always)]
    pub fn specialized(self, work: impl FnOnce(Self)) {
        match self.axis {
            0 => work(Self { axis: 0, ..self }),
            1 => work(Self { axis: 1, ..self }),
            _ => work(Self { axis: 2, ..self }),
        }
    }

    #[inline]
    pub fn face(self) -> Face {
        Face::on_axis(self.axis(), self.is_positive)
    }

    #[inline]
    pub fn axis(self) -> usize {
        self.axis.into()
    }

    /// Those of `u` and `v`, as [`Face::plane_axes`] has them.
    #[inline]
    pub fn plane_axes(self) -> [usize; 2] {
        [usize::from(self.axis == 0), 2 - usize::from(self.axis == 2)]
    }

    #[inline]
    pub fn level(self) -> usize {
        self.level.into()
    }

    /// The padded coordinate of the cells in front of it.
    #[inline]
    pub fn front(self) -> usize {
        self.level() + 2 * usize::from(self.is_positive)
    }

    /// The lattice coordinate of the plane in which its faces lie.
    #[inline]
    pub fn plane(self) -> usize {
        self.level() + usize::from(self.is_positive)
    }

    #[inline]
    fn at(self, level: usize, u: usize, v: usize) -> IVec3 {
        let [level, u, v] = [level as i32, u as i32, v as i32];
        match self.axis {
            0 => IVec3::new(level, u, v),
            1 => IVec3::new(u, level, v),
            _ => IVec3::new(u, v, level),
        }
    }

    #[inline]
    pub fn cell(self, u: usize, v: usize) -> IVec3 {
        self.at(self.level(), u, v)
    }

    #[inline]
    pub fn point(self, u: usize, v: usize) -> IVec3 {
        self.at(self.plane(), u, v)
    }

    /// Whether turning from `u` to `v` is clockwise seen from the front.
    #[inline]
    pub fn is_clockwise(self) -> bool {
        self.is_positive == (self.axis == 1)
    }
}
