//! One bit for each cell of a padded section, laid out so that a whole row is culled at once.
//!
//! The loops here do the same to each word of an array, which compilers turn into vector
//! instructions on every target.

use std::array::from_fn;

use bitvec::array::BitArray;

use super::contents::Content;
use super::padded::{PADDED, Padded};

/// The cells in one plane: bit `u` of row `v`, along the plane's `Face::plane_axes`.
pub(super) type Rows = [u32; PADDED];

type Planes = [BitArray<Rows>; PADDED];

/// A set of padded cells, as the stack of planes across each of the three axes.
#[derive(Clone, Debug, Default)]
pub(super) struct Occupancy([Planes; 3]);

impl Occupancy {
    /// The plane at padded coordinate `level` along `axis`.
    #[inline]
    pub fn plane(&self, axis: usize, level: usize) -> &Rows {
        &self.0[axis][level].data
    }

    /// Refills it from `row(y, z)`, whose bits run along X.
    pub fn refill(&mut self, mut row: impl FnMut(usize, usize) -> u32) {
        let [across_x, across_y, across_z] = &mut self.0;
        for (z, plane) in across_z.iter_mut().enumerate() {
            plane.data = from_fn(|y| row(y, z));
        }
        swap_planes_and_rows(across_z, across_y);
        swap_planes_and_bits(across_y, across_x);
    }

    /// Refills it with the cells that have flag number `bit`.
    fn refill_from(&mut self, padded: &Padded, bit: usize) {
        let [across_x, across_y, across_z] = &mut self.0;
        let rows = padded.cells.as_chunks::<PADDED>().0;
        for (z, plane) in rows.as_chunks::<PADDED>().0.iter().enumerate() {
            let mut columns = [0; PADDED];
            for row in plane.iter().rev() {
                columns = from_fn(|x| columns[x] << 1 | row[x].0 & 1 << bit);
            }
            (0..PADDED).for_each(|x| across_x[x].data[z] = columns[x] >> bit);
        }
        swap_planes_and_bits(across_x, across_y);
        swap_planes_and_rows(across_y, across_z);
    }
}

fn swap_planes_and_rows(from: &Planes, to: &mut Planes) {
    for (index, plane) in to.iter_mut().enumerate() {
        plane.data = from_fn(|row| from[row].data[index]);
    }
}

/// Transposes a matrix of bits for each row number, all side by side.
#[inline(never)]
fn swap_planes_and_bits(from: &Planes, to: &mut Planes) {
    const HALF: usize = 16;
    #[inline(always)]
    fn swap_blocks<const SIZE: usize>(planes: &mut [Rows; HALF], low_bits: u32) {
        for pair in planes.chunks_exact_mut(2 * SIZE) {
            let (lower, upper) = pair.split_at_mut(SIZE);
            for (lower, upper) in lower.iter_mut().zip(upper) {
                let change: Rows = from_fn(|row| (lower[row] >> SIZE ^ upper[row]) & low_bits);
                *lower = from_fn(|row| lower[row] ^ change[row] << SIZE);
                *upper = from_fn(|row| upper[row] ^ change[row]);
            }
        }
    }
    // The first 16 planes are two squares of 16 bits, one in each half of the words.
    let mut squares = from_fn(|plane| from[plane].data);
    swap_blocks::<8>(&mut squares, 0x00FF_00FF);
    swap_blocks::<4>(&mut squares, 0x0F0F_0F0F);
    swap_blocks::<2>(&mut squares, 0x3333_3333);
    swap_blocks::<1>(&mut squares, 0x5555_5555);
    let [.., last_but_one, last] = from;
    for (bit, plane) in to.iter_mut().enumerate() {
        plane.data = from_fn(|row| {
            squares[bit % HALF][row] >> (bit & HALF) & 0xFFFF
                | (last_but_one.data[row] >> bit & 1) << HALF
                | (last.data[row] >> bit & 1) << (HALF + 1)
        });
    }
}

/// Which cells have each flag of [`Content`]. Flags that the same cells have share one mask, so
/// plain terrain needs only one.
#[derive(Debug, Default)]
pub(super) struct Masks {
    /// The last stays empty.
    made: Box<[Occupancy; Content::FLAGS + 1]>,
    /// Which of them each flag has.
    places: [usize; Content::FLAGS],
}

impl Masks {
    pub fn refill(&mut self, padded: &Padded) {
        let contents = &padded.contents;
        for (bit, place) in self.places.iter_mut().enumerate() {
            *place = match contents.any_has(1 << bit) {
                true => (0..bit).find(|other| contents.agree(1 << other, 1 << bit)).unwrap_or(bit),
                false => Content::FLAGS,
            };
            if *place == bit {
                self.made[bit].refill_from(padded, bit);
            }
        }
    }

    /// The cells with `flag`.
    #[inline]
    pub fn with(&self, flag: u32) -> &Occupancy {
        &self.made[self.places[flag.trailing_zeros() as usize]]
    }
}
