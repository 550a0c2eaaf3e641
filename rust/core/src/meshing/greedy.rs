//! Merging equal coplanar faces, a whole slice at a time.
//!
//! Linked faces in a row form a *run*, and equal runs in consecutive rows form a quad. Both are
//! found by arithmetic on masks, which leaves no branch to mispredict for each face.

use std::array::from_fn;

use super::section::SIDE;
use super::slice::{FaceRows, FaceWords, Slice, for_each_face, widened};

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

/// The first face of each row in a word.
const FIRSTS: u64 = 0x0001_0001_0001_0001;

/// A word of `words` with each row in the place of the next.
#[inline(always)]
fn raised(words: &FaceWords, word: usize) -> u64 {
    words[word] << SIDE | if word == 0 { 0 } else { words[word - 1] >> (3 * SIDE) }
}

/// The faces that may merge with the one before them, along `u` and along `v`.
pub(super) struct Links([FaceWords; 2]);

impl Links {
    /// Between all neighbours among `rows` that are both `mergeable` along that axis.
    #[inline(always)]
    pub fn between(rows: FaceRows, mergeable: [FaceRows; 2]) -> Self {
        let of = |axis: usize| from_fn(|word| widened(rows)[word] & widened(mergeable[axis])[word]);
        let (along_u, along_v): (FaceWords, FaceWords) = (of(0), of(1));
        Self([
            from_fn(|word| along_u[word] & along_u[word] << 1 & !FIRSTS),
            from_fn(|word| along_v[word] & raised(&along_v, word)),
        ])
    }

    /// Keeps those between equal values, which lie at `first + u * strides[0] + v * strides[1]`.
    #[inline(always)]
    pub fn keep_equal<T: Eq>(&mut self, values: &[T], first: usize, strides: [usize; 2]) {
        for (links, back) in self.0.iter_mut().zip(strides) {
            for (word, links) in links.iter_mut().enumerate() {
                let (first, mut left) = (first + 4 * word * strides[1], *links);
                while left != 0 {
                    let (bit, rest) = (left.trailing_zeros() as usize, left & (left - 1));
                    let at = first + bit % SIDE * strides[0] + bit / SIDE * strides[1];
                    *links ^= u64::from(values[at] != values[at - back]) << bit;
                    left = rest;
                }
            }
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
    let faces = widened(*rows);
    let starts: FaceWords = from_fn(|word| faces[word] & !along_u[word]);
    let ends: FaceWords = from_fn(|word| faces[word] & !(along_u[word] >> 1));
    // The ends of the runs that repeat the one before, and four empty rows after them.
    let mut repeats = [0; SIDE / 4 + 1];
    for word in 0..SIDE / 4 {
        let (start, end) = (starts[word], ends[word]);
        let alike = along_v[word] & !(start ^ raised(&starts, word) | end ^ raised(&ends, word));
        // A carry from the start of a run reaches its end only if all on the way are alike.
        repeats[word] = ((alike & !end) + start) & alike & end;
    }
    let firsts: FaceWords = from_fn(|word| ends[word] & !repeats[word]);
    let (starts, repeats): (FaceRows, _) = (bytemuck::cast(starts), bytemuck::cast(repeats));
    for_each_face(
        bytemuck::cast(firsts),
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
        match !four >> u & FIRSTS {
            0 => v += 4,
            gaps => return v + gaps.trailing_zeros() as usize / SIDE,
        }
    }
}
