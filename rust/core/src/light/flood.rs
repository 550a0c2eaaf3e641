//! Spreading light through three sections each way, a whole row of cells at a time.
//!
//! The cells with a level of at least n are those with n + 1, their neighbours, and the sources of
//! level n. So a channel takes 15 passes over bit masks, however many lamps it has.

use std::ops::RangeInclusive;

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::mask::{Mask, SIDE};
use super::section_light::PADDED;
use crate::blocks::BlockLight;
use crate::voxel::CellBox;

const WIDTH: usize = 3 * SIDE;
const MAX: usize = BlockLight::MAX as usize;
/// Where the middle section's padding begins and ends on each axis.
const FIRST: usize = SIDE - 1;
const LAST: usize = FIRST + PADDED - 1;

/// One bit for each cell of the 27 sections: by Y and Z, a row along X.
pub(super) struct Rows(Box<[[u64; WIDTH]; WIDTH]>);
/// One bit for each cell of the middle section and its padding, likewise.
pub(super) type Middle = [[u32; PADDED]; PADDED];

impl Default for Rows {
    fn default() -> Self {
        Self(Box::new([[0; WIDTH]; WIDTH]))
    }
}

impl Rows {
    pub fn clear(&mut self) {
        self.0.as_flattened_mut().fill(0);
    }

    /// Adds the cells of the section at `place`, which is from 0 to 2 on each axis.
    pub fn add(&mut self, place: IVec3, cells: &Mask) {
        let first = place.as_usizevec3() * SIDE;
        for (rows, plane) in self.0[first.y..].iter_mut().zip(&cells.0) {
            let pairs = rows[first.z..first.z + SIDE].iter_mut().zip(plane.0);
            pairs.for_each(|(row, bits)| *row |= u64::from(bits) << first.x);
        }
    }

    pub fn middle(&self) -> Middle {
        let mut middle = Middle::default();
        self.xor_middle_into(&mut middle);
        middle
    }

    fn xor_middle_into(&self, middle: &mut Middle) {
        for (own, rows) in self.0[FIRST..].iter().zip(middle) {
            for (own, row) in own[FIRST..=LAST].iter().zip(rows) {
                *row ^= (own >> FIRST) as u32 & ((1 << PADDED) - 1);
            }
        }
    }
}

/// Cells of one row that have at least some level.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Seed {
    pub level: u8,
    /// Y and Z.
    pub row: IVec2,
    pub bits: u64,
}

/// What the light spreads through.
#[derive(Default)]
pub(super) struct Medium {
    pub clear: Rows,
    /// By axis: the cells whose upper side is closed.
    pub closed: [Rows; 3],
    /// Whether any of those may be.
    pub has_closed: bool,
    /// By what they absorb.
    pub absorbers: Vec<(u8, Rows)>,
}

impl Medium {
    /// Calls `visit` with each row's place, its cells in `lit`, and those that they lead to.
    #[inline(always)]
    fn for_each_step<const HAS_CLOSED: bool>(
        &self,
        lit: &Rows,
        [ys, zs]: &[RangeInclusive<usize>; 2],
        mut visit: impl FnMut(usize, usize, u64, u64),
    ) {
        let (lit, [x_closed, y_closed, z_closed]) =
            (&*lit.0, self.closed.each_ref().map(|c| &*c.0));
        let open = |closed: u64| if HAS_CLOSED { !closed } else { u64::MAX };
        // The limits spare the loop its bounds checks, so that it becomes vector code.
        let within = |range: &RangeInclusive<usize>| {
            (*range.start()).max(1)..(*range.end() + 1).min(WIDTH - 1)
        };
        for y in within(ys) {
            for z in within(zs) {
                let (own, x_open) = (lit[y][z], open(x_closed[y][z]));
                let next = (own & x_open) << 1
                    | own >> 1 & x_open
                    | lit[y + 1][z] & open(y_closed[y][z])
                    | lit[y - 1][z] & open(y_closed[y - 1][z])
                    | lit[y][z + 1] & open(z_closed[y][z])
                    | lit[y][z - 1] & open(z_closed[y][z - 1]);
                visit(y, z, own, next);
            }
        }
    }
}

/// The buffers that flooding works in.
#[derive(Default)]
pub(super) struct Flood {
    lit: Rows,
    next: Rows,
    /// By level: the absorbing cells that get it.
    absorbed: [Rows; MAX],
}

impl Flood {
    /// The four bits of each cell's level, from the lowest. `sky` has the cells with the
    /// highest, and a box around all other open ones.
    pub fn run(
        &mut self,
        medium: &Medium,
        sky: Option<(&Rows, CellBox)>,
        seeds: &[Seed],
    ) -> [Middle; 4] {
        match sky {
            Some((sky, _)) => self.lit.0.copy_from_slice(&*sky.0),
            None => self.lit.clear(),
        }
        self.next.0.copy_from_slice(&*self.lit.0);
        let has_absorbers = !medium.absorbers.is_empty();
        self.absorbed.iter_mut().filter(|_| has_absorbers).for_each(Rows::clear);
        // Around the rows that may have changed.
        let mut bounds = sky.map(|(_, shade)| [shade.min.yz(), shade.max.yz()]);
        let (mut bits, mut seeds, mut is_growing) = (<[Middle; 4]>::default(), seeds, false);
        for level in (1..=MAX).rev() {
            if let Some([min, max]) = bounds.as_mut().filter(|_| is_growing) {
                let growth = i32::from(sky.is_none());
                (*min, *max) = (*min - growth, *max + growth);
                // Light of this level gets no farther than that.
                let [low, high] = [FIRST + 1 - level, LAST - 1 + level].map(|end| end as i32);
                let range = |i: usize| min[i].max(low) as usize..=max[i].min(high) as usize;
                let spread =
                    if medium.has_closed { Self::spread::<true> } else { Self::spread::<false> };
                is_growing = spread(self, medium, &[range(0), range(1)], level) || has_absorbers;
            }
            let (new, weaker) = seeds.split_at(seeds.partition_point(|s| s.level >= level as u8));
            for &Seed { row, bits, .. } in new {
                self.lit.0[row.x as usize][row.y as usize] |= bits;
                bounds = Some(bounds.map_or([row; 2], |[min, max]| [min.min(row), max.max(row)]));
            }
            is_growing |= !new.is_empty() || level == MAX && sky.is_some();
            seeds = weaker;
            // A level's bit n says whether an odd number of multiples of 2^n are at most that level.
            let flipped = &mut bits[..=level.trailing_zeros() as usize];
            flipped
                .iter_mut()
                .filter(|_| bounds.is_some())
                .for_each(|bit| self.lit.xor_middle_into(bit));
        }
        bits
    }

    /// Adds the cells that get `level` from a neighbour, and says whether a clear one did.
    fn spread<const HAS_CLOSED: bool>(
        &mut self,
        medium: &Medium,
        rows: &[RangeInclusive<usize>; 2],
        level: usize,
    ) -> bool {
        let Self { lit, next, absorbed } = self;
        for (absorption, cells) in medium.absorbers.iter().filter(|a| usize::from(a.0) < level) {
            let later = &mut *absorbed[level - usize::from(*absorption)].0;
            medium.for_each_step::<HAS_CLOSED>(lit, rows, |y, z, _, to| {
                later[y][z] |= to & cells.0[y][z]
            });
        }
        let (out, clear, mut new) = (&mut *next.0, &*medium.clear.0, 0);
        medium.for_each_step::<HAS_CLOSED>(lit, rows, |y, z, own, to| {
            out[y][z] = own | to & clear[y][z];
            new |= to & clear[y][z] & !own;
        });
        if !medium.absorbers.is_empty() {
            let pairs = out.as_flattened_mut().iter_mut().zip(absorbed[level].0.as_flattened());
            pairs.for_each(|(row, more)| *row |= more);
        }
        std::mem::swap(lit, next);
        new != 0
    }
}
