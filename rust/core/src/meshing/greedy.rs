//! Merging equal coplanar faces.

use super::culling::{FaceRows, Slice};
use super::occupancy::ones;
use super::section::SIDE;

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
    /// Whether it is one face, and so has no lattice point but its corners.
    #[inline]
    pub fn is_single(&self) -> bool {
        self.max[0] + self.max[1] == self.min[0] + self.min[1] + 2
    }

    /// In the order `min`, then along `u`, `max`, and back along `u`.
    pub fn corners(&self) -> [[u8; 2]; 4] {
        [self.min, [self.max[0], self.min[1]], self.max, [self.min[0], self.max[1]]]
    }
}

/// The rows that have a face. Most have none, and a branch for each would be mispredicted.
#[inline(always)]
pub(super) fn used_rows(rows: &FaceRows) -> impl Iterator<Item = usize> + use<> {
    ones((0..SIDE).fold(0, |used, v| used | if rows[v] != 0 { 1 << v } else { 0 }))
        .map(|v| v % SIDE)
}

/// Covers `rows` with quads, each as wide and then as tall as equal keys allow.
#[inline(always)]
pub(super) fn merge(
    slice: Slice,
    mut rows: FaceRows,
    key: impl Fn(usize, usize) -> u32,
    quads: &mut Vec<Quad>,
) {
    for v in used_rows(&rows) {
        while rows[v] != 0 {
            let u = rows[v].trailing_zeros() as usize;
            let wanted = key(u, v);
            let run_end = u + (rows[v] >> u).trailing_ones() as usize;
            let u_end = (u + 1..run_end).find(|&next| key(next, v) != wanted).unwrap_or(run_end);
            let span = (1 << u_end) - (1 << u);
            rows[v] &= !span;

            let mut v_end = v + 1;
            while v_end < SIDE
                && rows[v_end] & span == span
                && (u..u_end).all(|u| key(u, v_end) == wanted)
            {
                rows[v_end] &= !span;
                v_end += 1;
            }
            quads.push(Quad {
                slice,
                min: [u as u8, v as u8],
                max: [u_end as u8, v_end as u8],
                key: wanted,
            });
        }
    }
}
