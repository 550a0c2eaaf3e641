//! One bit for each cell of a section.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Not};

use glam::IVec3;

use crate::voxel::CellBox;

pub(super) const SIDE: usize = 16;

/// One level of a section: a row along X for each Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Plane(pub [u16; SIDE]);

impl Plane {
    pub const EMPTY: Self = Self([0; SIDE]);
    pub const FULL: Self = Self([u16::MAX; SIDE]);

    /// The columns of some of a section's cells.
    pub fn under(cells: CellBox) -> Self {
        let row = (u16::MAX >> (SIDE as i32 - cells.size().x)) << cells.min.x;
        Self(from_fn(|z| if (cells.min.z..=cells.max.z).contains(&(z as i32)) { row } else { 0 }))
    }
}

impl BitAnd for Plane {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|z| self.0[z] & other.0[z]))
    }
}

impl BitOr for Plane {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|z| self.0[z] | other.0[z]))
    }
}

impl Not for Plane {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|row| !row))
    }
}

/// A plane for each Y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Mask(pub [Plane; SIDE]);

impl Mask {
    pub const EMPTY: Self = Self([Plane::EMPTY; SIDE]);
    pub const FULL: Self = Self([Plane::FULL; SIDE]);

    pub fn contains(&self, cell: IVec3) -> bool {
        self.0[cell.y as usize].0[cell.z as usize] >> cell.x & 1 == 1
    }

    pub fn insert(&mut self, cell: IVec3) {
        self.0[cell.y as usize].0[cell.z as usize] |= 1 << cell.x;
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, &other)| *own = *own | other);
    }

    /// Its rows that are not empty, each with its Y and Z.
    pub fn rows(&self) -> impl Iterator<Item = (usize, usize, u16)> {
        let planes = self.0.iter().enumerate().filter(|(_, plane)| **plane != Plane::EMPTY);
        planes
            .flat_map(|(y, plane)| (0..SIDE).map(move |z| (y, z, plane.0[z])))
            .filter(|r| r.2 != 0)
    }

    pub fn cells(&self) -> impl Iterator<Item = IVec3> {
        self.rows().flat_map(|(y, z, row)| {
            let cell = move |x| IVec3::new(x, y as i32, z as i32);
            (0..SIDE as i32).filter(move |x| row >> x & 1 == 1).map(cell)
        })
    }

    pub fn bounds(&self) -> Option<CellBox> {
        let span = |bits: u16| [bits.trailing_zeros() as i32, 15 - bits.leading_zeros() as i32];
        let bits =
            |has: &dyn Fn(usize) -> bool| (0..SIDE).fold(0, |b, i| b | u16::from(has(i)) << i);
        let flat = self.0.iter().fold(Plane::EMPTY, |all, &plane| all | plane);
        (flat != Plane::EMPTY).then(|| {
            let x = span(flat.0.into_iter().fold(0, BitOr::bitor));
            let [y, z] =
                [bits(&|y| self.0[y] != Plane::EMPTY), bits(&|z| flat.0[z] != 0)].map(span);
            CellBox { min: IVec3::new(x[0], y[0], z[0]), max: IVec3::new(x[1], y[1], z[1]) }
        })
    }
}

/// How many steps through faces lie between two boxes.
pub(super) fn steps_between(a: CellBox, b: CellBox) -> i32 {
    (a.min - b.max).max(b.min - a.max).max(IVec3::ZERO).element_sum()
}
