use std::ops::Range;

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::voxel::CellBox;

const SHIFT: u32 = 4;
const SIDE: i32 = 1 << SHIFT;

/// A bit for each cell of a cube, with one word for each row along X.
type Brick = [u16; (SIDE * SIDE) as usize];

fn row_index(cell: IVec3) -> usize {
    let local = cell & (SIDE - 1);
    (local.y + local.z * SIDE) as usize
}

/// The bits of the X coordinates `xs` in the brick that starts at `origin`.
fn row_bits(xs: Range<i32>, origin: i32) -> u16 {
    let below = |x: i32| (1_u32 << (x - origin).clamp(0, SIDE)) - 1;
    (below(xs.end) & !below(xs.start)) as u16
}

/// The stretches of set bits.
fn stretches(bits: u16) -> impl Iterator<Item = Range<i32>> {
    let mut bits = u32::from(bits);
    std::iter::from_fn(move || {
        let start = (bits != 0).then(|| bits.trailing_zeros())?;
        let end = start + (bits >> start).trailing_ones();
        bits &= u32::MAX << end;
        Some(start.cast_signed()..end.cast_signed())
    })
}

/// A set of cells that is written and read in runs along X, as chunks are.
#[derive(Clone, Debug, Default)]
pub struct Mask {
    bricks: FxHashMap<IVec3, Brick>,
    bounds: Option<CellBox>,
    len: u64,
}

impl Mask {
    /// Adds `length` cells from `start` along X.
    pub fn insert_run(&mut self, start: IVec3, length: i32) {
        if length <= 0 {
            return;
        }
        let last = start.with_x(start.x + length - 1);
        for x in start.x >> SHIFT..=last.x >> SHIFT {
            let brick = self.bricks.entry((start >> SHIFT).with_x(x)).or_insert([0; _]);
            let row = &mut brick[row_index(start)];
            let added = row_bits(start.x..last.x + 1, x << SHIFT) & !*row;
            *row |= added;
            self.len += u64::from(added.count_ones());
        }
        self.bounds = CellBox::around(self.bounds.into_iter().chain([CellBox::new(start, last)]));
    }

    /// Whether it holds `cell`.
    pub fn contains(&self, cell: IVec3) -> bool {
        let row = self.bricks.get(&(cell >> SHIFT)).map_or(0, |brick| brick[row_index(cell)]);
        row >> (cell.x & (SIDE - 1)) & 1 == 1
    }

    /// How many cells it holds.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The tight box around its cells.
    pub fn bounds(&self) -> Option<CellBox> {
        self.bounds
    }

    /// The first cell and the length of each run, in no useful order.
    pub fn runs(&self) -> impl Iterator<Item = (IVec3, i32)> {
        self.parts().flat_map(|part| self.runs_in(part))
    }

    /// Small boxes that hold all of its cells between them.
    pub(super) fn parts(&self) -> impl Iterator<Item = CellBox> {
        let cubes = self.bricks.keys().map(|&key| CellBox::cube(key << SHIFT, SIDE));
        cubes.filter_map(|cube| cube.intersection(self.bounds?))
    }

    /// The runs within `region`, which must lie in one of [`Self::parts`].
    pub(super) fn runs_in(&self, region: CellBox) -> impl Iterator<Item = (IVec3, i32)> {
        let brick = self.bricks.get(&(region.min >> SHIFT));
        let origin = region.min.x & !(SIDE - 1);
        let wanted = row_bits(region.min.x..region.max.x + 1, origin);
        region.rows().flat_map(move |row| {
            stretches(brick.map_or(0, |brick| brick[row_index(row)]) & wanted)
                .map(move |xs| (row.with_x(origin + xs.start), xs.end - xs.start))
        })
    }

    /// Its cells that `other` lacks.
    pub(super) fn without(mut self, other: &Self) -> Self {
        for (key, brick) in &mut self.bricks {
            let Some(taken) = other.bricks.get(key) else { continue };
            brick.iter_mut().zip(taken).for_each(|(row, taken)| *row &= !taken);
        }
        self.runs().collect()
    }
}

impl FromIterator<(IVec3, i32)> for Mask {
    fn from_iter<T: IntoIterator<Item = (IVec3, i32)>>(runs: T) -> Self {
        let mut mask = Self::default();
        for (start, length) in runs {
            mask.insert_run(start, length);
        }
        mask
    }
}
