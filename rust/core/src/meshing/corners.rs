//! The vertices of flat cube faces, which neighbours that look alike share.

use glam::IVec3;

use super::section::POINTS;
use super::slice::Slice;

/// All that tells one such vertex from another, in one word so that comparing is cheap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Corner(u64);

impl Corner {
    /// A section has too few faces for a `style` beyond 16 bits.
    #[inline(always)]
    pub fn new(slice: Slice, [u, v]: [u8; 2], shade: u8, style: usize) -> Self {
        let [x, y, z] = slice.point(u.into(), v.into()).to_array().map(|at| at as u8);
        Self(u64::from_le_bytes([x, y, z, u, v, shade, 0, 0]) | (style as u64) << 48)
    }

    /// In the section's lattice.
    #[inline(always)]
    pub fn point(self) -> IVec3 {
        let [x, y, z, ..] = self.0.to_le_bytes();
        IVec3::new(x.into(), y.into(), z.into())
    }

    /// Its `u` and `v`.
    #[inline(always)]
    pub fn in_slice(self) -> [u8; 2] {
        let [_, _, _, u, v, ..] = self.0.to_le_bytes();
        [u, v]
    }

    #[inline(always)]
    pub fn shade(self) -> u8 {
        self.0.to_le_bytes()[5] & 3
    }

    #[inline(always)]
    pub fn style(self) -> usize {
        (self.0 >> 48) as usize
    }
}

/// A power of two, so that a mask can stand in for a bounds check.
const ROOM: usize = (POINTS * POINTS).next_power_of_two();

/// The corners of one surface. They must come slice by slice.
#[derive(Debug)]
pub(super) struct Corners {
    pub list: Vec<Corner>,
    /// The last one at each point of a slice. It is checked before use, and so never cleared.
    latest: Box<[u32; ROOM]>,
}

impl Default for Corners {
    fn default() -> Self {
        Self { list: Vec::new(), latest: Box::new([0; ROOM]) }
    }
}

impl Corners {
    /// The index of each, which is a new one unless the last at its point was equal.
    #[inline(always)]
    pub fn add<const N: usize>(&mut self, corners: [Corner; N]) -> [u32; N] {
        // Which are new cannot be predicted, so this writes always and advances sometimes.
        let mut len = self.list.len();
        self.list.extend_from_slice(&corners);
        let list = &mut self.list[..];
        let mut indices = [0; N];
        for (index, corner) in indices.iter_mut().zip(corners) {
            let [u, v] = corner.in_slice().map(usize::from);
            let latest = &mut self.latest[(u + v * POINTS) % ROOM];
            let known = (*latest as usize).min(len);
            list[len] = corner;
            let place = std::hint::select_unpredictable(list[known] == corner, known, len);
            len += usize::from(place == len);
            (*index, *latest) = (place as u32, place as u32);
        }
        self.list.truncate(len);
        indices
    }
}
