//! One bit for each cell of a padded section, laid out so that a whole row is culled at once.

use bitvec::array::BitArray;

use super::contents::Content;
use super::padded::{PADDED, Padded};
use crate::voxel::Word;

/// The cells in one plane: bit `u` of row `v`, along the plane's `Face::plane_axes`.
pub(super) type Rows = [u32; PADDED];

const FULL_ROW: u32 = (1 << PADDED) - 1;

/// A set of padded cells, as the stack of planes across each of the three axes.
#[derive(Clone, Debug, Default)]
pub(super) struct Occupancy([[BitArray<Rows>; PADDED]; 3]);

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
            let rows: Rows = std::array::from_fn(|y| row(y, z));
            plane.data = rows;
            for (level, column) in transposed(&rows).into_iter().enumerate() {
                across_x[level].data[z] = column;
                across_y[level].data[z] = rows[level];
            }
        }
    }

    fn refill_from<T: Copy>(&mut self, cells: &[T], is_set: impl Fn(T) -> bool) {
        let rows = cells.as_chunks::<PADDED>().0;
        self.refill(|y, z| {
            let row = &rows[y + z * PADDED];
            (0..PADDED).fold(0, |bits, x| bits | if is_set(row[x]) { 1 << x } else { 0 })
        });
    }
}

fn transposed(rows: &Rows) -> Rows {
    let (mut columns, mut full) = ([0; PADDED], 0);
    for (y, &row) in rows.iter().enumerate() {
        match row {
            0 => {}
            FULL_ROW => full |= 1 << y,
            _ => (0..PADDED).for_each(|x| columns[x] |= if row & 1 << x != 0 { 1 << y } else { 0 }),
        }
    }
    columns.map(|column| column | full)
}

/// The positions of the set bits, rising.
#[inline]
pub(super) fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Which cells are filled, and which have each flag of [`Content`].
#[derive(Debug, Default)]
pub(super) struct Masks {
    filled: Occupancy,
    flagged: [Occupancy; 4],
    /// The flags that every filled cell has, whose masks are therefore not made.
    universal: u32,
}

impl Masks {
    pub fn refill(&mut self, padded: &Padded) {
        self.filled.refill_from(&padded.words[..], Word::is_filled);
        self.universal = 0;
        for (bit, mask) in self.flagged.iter_mut().enumerate() {
            let flag = 1 << bit;
            if padded.contents.all_have(flag) {
                self.universal |= flag;
            } else if flag != Content::SMOOTH || padded.contents.any_has(flag) {
                mask.refill_from(&padded.cells[..], |content| content.has(flag));
            }
        }
    }

    pub fn filled(&self) -> &Occupancy {
        &self.filled
    }

    /// The cells with `flag`. For [`Content::SMOOTH`] it is valid only if some cell has it.
    pub fn with(&self, flag: u32) -> &Occupancy {
        if self.universal & flag != 0 { &self.filled } else { &self.flagged[flag.ilog2() as usize] }
    }
}
