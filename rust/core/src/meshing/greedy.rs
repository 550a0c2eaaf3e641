//! Merging equal coplanar faces, a whole slice at a time.
//!
//! Linked faces in a row form a *run*, and equal runs in consecutive rows form a quad. Both are
//! found by arithmetic on masks, which leaves no branch to mispredict for each face.

use std::array::from_fn;

use super::section::SIDE;
use super::slice::{FaceRows, Slice, for_each_face, widened};

/// A rectangle of faces in one slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Quad {
    pub slice: Slice,
    /// The lowest `u` and `v`.
    pub min: [u8; 2],
    /// One past the highest.
    pub max: [u8; 2],
    /// What its faces have in common.
    pub key: u32,
}

impl Quad {
    /// See [`Slice::specialized`].
    #[inline(always)]
    pub fn specialized(&self, work: impl FnOnce(&Self)) {
        self.slice.specialized(
            #[inline(always)]
            |slice| work(&Self { slice, ..*self }),
        );
    }

    /// In the order `min`, then along `u`, `max`, and back along `u`.
    #[inline]
    pub fn corners(&self) -> [[u8; 2]; 4] {
        [self.min, [self.max[0], self.min[1]], self.max, [self.min[0], self.max[1]]]
    }
}

/// Each row in the place of the next.
#[inline(always)]
fn raised(rows: &FaceRows) -> FaceRows {
    from_fn(|v| if v == 0 { 0 } else { rows[v - 1] })
}

/// The faces that may merge with the one before them, along `u` and along `v`.
pub(super) struct Links([FaceRows; 2]);

impl Links {
    /// Between all neighbours that are both `mergeable` along that axis.
    #[inline(always)]
    pub fn between([along_u, along_v]: [FaceRows; 2]) -> Self {
        let before = raised(&along_v);
        Self([along_u.map(|row| row & row << 1), from_fn(|v| along_v[v] & before[v])])
    }

    /// Keeps those between equal values, which lie at `first + u * strides[0] + v * strides[1]`.
    #[inline(always)]
    pub fn keep_equal<T: Eq>(&mut self, values: &[T], first: usize, strides: [usize; 2]) {
        for (links, back) in self.0.iter_mut().zip(strides) {
            let mut words = widened(*links);
            for (word, links) in words.iter_mut().enumerate() {
                let (first, mut left) = (first + 4 * word * strides[1], *links);
                while left != 0 {
                    let (bit, rest) = (left.trailing_zeros() as usize, left & (left - 1));
                    let at = first + bit % SIDE * strides[0] + bit / SIDE * strides[1];
                    *links ^= u64::from(values[at] != values[at - back]) << bit;
                    left = rest;
                }
            }
            *links = bytemuck::cast(words);
        }
    }
}

/// Covers `rows` with quads, each of which gets the `key` of its first face.
#[inline(always)]
pub(super) fn merge(
    slice: Slice,
    rows: &FaceRows,
    Links([along_u, along_v]): &Links,
    key: impl Fn(usize, usize) -> u32,
    quads: &mut Vec<Quad>,
) {
    let starts: FaceRows = from_fn(|v| rows[v] & !along_u[v]);
    let ends: FaceRows = from_fn(|v| rows[v] & !(along_u[v] >> 1));
    let (starts_before, ends_before) = (raised(&starts), raised(&ends));
    // The ends of the runs that repeat the one before. The rows after the last stay empty.
    let mut repeats = [0; SIDE + 4];
    for v in 0..SIDE {
        let alike = along_v[v] & !(starts[v] ^ starts_before[v]) & !(ends[v] ^ ends_before[v]);
        // A carry from the start of a run reaches its end only if all on the way are alike.
        repeats[v] = (alike & !ends[v]).wrapping_add(starts[v]) & alike & ends[v];
    }
    for_each_face(
        from_fn(|v| ends[v] & !repeats[v]),
        #[inline(always)]
        |last, v| {
            let u = (u32::from(starts[v]) & ((2 << last) - 1) | 1).ilog2() as usize;
            let (min, max) = ([u, v], [last + 1, end_of_column(&repeats, last, v + 1)]);
            let [min, max] = [min, max].map(|corner| corner.map(|at| at as u8));
            quads.push(Quad { slice, min, max, key: key(u % SIDE, v) });
        },
    );
}

/// The first row from `v` on that lacks bit `u`. It looks at four rows at once.
#[inline(always)]
fn end_of_column(rows: &[u16; SIDE + 4], u: usize, mut v: usize) -> usize {
    loop {
        let four: u64 = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&rows[v..v + 4]));
        match !four >> u & 0x0001_0001_0001_0001 {
            0 => v += 4,
            gaps => return v + gaps.trailing_zeros() as usize / SIDE,
        }
    }
}
