//! Ambient occlusion from the eight cells around the one in front of a face.

use std::array::from_fn;

use super::occupancy::Rows;
use super::section::SIDE;
use super::slice::FaceRows;

/// How shaded each corner of a face is, from 0 to 3, in the order of `Quad::corners`.
///
/// Neighbouring faces agree on the corners that they share. So faces with equal values can merge:
/// their shade is constant along the way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Occlusion(pub u8);

/// The two bits of a corner's shade, for as many corners as the words have bits. It is how many
/// of the four cells around the corner are opaque, but 3 if two of them meet only at their edges.
#[inline(always)]
const fn shade_bits([a, b, c, d]: [u32; 4]) -> [u32; 2] {
    let crossed = a & d | b & c;
    [a ^ b ^ c ^ d | crossed, (a | d) & (b | c) | crossed]
}

/// The faces whose shade does not change along `u`, and those whose shade does not along `v`,
/// given the opaque cells in front of them.
#[inline(always)]
pub(super) fn evenly_shaded(front: &Rows) -> [FaceRows; 2] {
    // Seeing that the three overlap, the compiler would share work between lanes, at thrice the cost.
    #[inline(never)]
    fn of_rows(before: &[u32; SIDE], own: &[u32; SIDE], after: &[u32; SIDE]) -> [FaceRows; 2] {
        let changes: [u32; SIDE] = from_fn(|v| {
            let shade = |a: u32, b: u32| shade_bits([a, a >> 1, b, b >> 1]);
            let (near, far) = (shade(before[v], own[v]), shade(own[v], after[v]));
            let steps = |bits: u32| bits ^ bits >> 1;
            let along_u = steps(near[0]) | steps(near[1]) | steps(far[0]) | steps(far[1]);
            let along_v = near[0] ^ far[0] | near[1] ^ far[1];
            along_u & 0xFFFF | (along_v | along_v >> 1) << 16
        });
        [from_fn(|v| !changes[v] as u16), from_fn(|v| !(changes[v] >> 16) as u16)]
    }
    let rows = |first: usize| front[first..].first_chunk().expect("a plane has two more rows");
    of_rows(rows(0), rows(1), rows(2))
}

/// By the 3x3 cells in front of a face, with bit `u + 3 * v`.
const TABLE: [u8; 512] = {
    const CORNER_BITS: [[usize; 3]; 4] = [[1, 3, 0], [1, 5, 2], [7, 5, 8], [7, 3, 6]];
    let mut table = [0; 512];
    let mut entry = 0;
    while entry < 512 * 4 {
        let (around, corner) = (entry / 4, entry % 4);
        let [first, second, diagonal] = CORNER_BITS[corner];
        let (a, b, c) = (around >> first & 1, around >> second & 1, around >> diagonal & 1);
        let [low, high] = shade_bits([0, a as u32, b as u32, c as u32]);
        table[around] |= ((low | high << 1) as u8) << (2 * corner);
        entry += 1;
    }
    table
};

impl Occlusion {
    /// For the face at a section's `u` and `v`, given the opaque cells in front of it.
    #[inline]
    pub fn at(front: &Rows, u: usize, v: usize) -> Self {
        let three = |row: usize| (front[v + row] >> u & 7) << (3 * row);
        Self(TABLE[(three(0) | three(1) | three(2)) as usize])
    }

    #[inline]
    pub fn corner(self, corner: usize) -> u8 {
        self.0 >> (2 * corner) & 3
    }

    /// Whether the diagonal from the first corner is the brighter one. Cutting along that keeps a
    /// dark corner's shade the same whichever way it points.
    #[inline]
    pub fn cuts_from_first_corner(self) -> bool {
        self.corner(0) + self.corner(2) < self.corner(1) + self.corner(3)
    }
}

/// The vertex alphas across a face that other shapes cut into.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gradient {
    /// The [`light`] at the first corner, and what `u`, `v` and their product add.
    terms: [f32; 4],
}

impl Gradient {
    #[inline(always)]
    pub fn new(occlusion: Occlusion, strength: f32) -> Self {
        let [a, b, c, d] = [0, 1, 2, 3].map(|at| light(occlusion.corner(at), strength));
        Self { terms: [a, b - a, d - a, (c - d) - (b - a)] }
    }

    /// At a point whose coordinates run from 0 to 1.
    #[inline(always)]
    pub fn alpha(&self, u: f32, v: f32) -> u8 {
        let [first, along_u, along_v, twist] = self.terms;
        (first + along_u * u + (along_v + twist * u) * v) as u8
    }
}

/// A [`brightness`] before it is cut to a whole number.
#[inline(always)]
fn light(shade: u8, strength: f32) -> f32 {
    255.5 - 85.0 * strength * f32::from(shade)
}

/// The vertex alpha for a shade from 0 to 3, at a strength from 0 to 1.
pub(crate) fn brightness(shade: u8, strength: f32) -> u8 {
    light(shade, strength) as u8
}
