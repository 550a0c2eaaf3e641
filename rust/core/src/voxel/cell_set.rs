use bitvec::BitArr;
use glam::IVec3;
use rustc_hash::FxHashMap;

use super::CellBox;

const BRICK_SHIFT: i32 = 3;
const BRICK_MASK: i32 = (1 << BRICK_SHIFT) - 1;

type Brick = BitArr!(for 1 << (3 * BRICK_SHIFT), in u32);

/// A set of grid positions, at about a bit each where they lie close together.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CellSet {
    bricks: FxHashMap<IVec3, Brick>,
    len: usize,
}

fn locate(cell: IVec3) -> (IVec3, usize) {
    let local = cell & BRICK_MASK;
    (cell >> BRICK_SHIFT, (local.x | (local.y | local.z << BRICK_SHIFT) << BRICK_SHIFT) as usize)
}

impl CellSet {
    /// Adds `cell`, and says whether it was new.
    pub fn insert(&mut self, cell: IVec3) -> bool {
        let (brick, bit) = locate(cell);
        let added = !self.bricks.entry(brick).or_default().replace(bit, true);
        self.len += usize::from(added);
        added
    }

    /// Removes `cell`, and says whether it was there.
    pub fn remove(&mut self, cell: IVec3) -> bool {
        let (key, bit) = locate(cell);
        let Some(brick) = self.bricks.get_mut(&key) else { return false };
        let removed = brick.replace(bit, false);
        if brick.as_raw_slice().iter().all(|&bits| bits == 0) {
            self.bricks.remove(&key);
        }
        self.len -= usize::from(removed);
        removed
    }

    /// Whether it holds `cell`.
    pub fn contains(&self, cell: IVec3) -> bool {
        let (brick, bit) = locate(cell);
        self.bricks.get(&brick).is_some_and(|brick| brick[bit])
    }

    /// Visits each position of `cells` that it lacks. It looks up each brick once.
    #[inline]
    pub fn for_each_missing(&self, cells: CellBox, mut visit: impl FnMut(IVec3)) {
        for key in cells.coarsened(BRICK_SHIFT as u32).cells() {
            let (brick, first) = (self.bricks.get(&key), key << BRICK_SHIFT);
            let (min, max) = (cells.min.max(first), cells.max.min(first + BRICK_MASK));
            for z in min.z..=max.z {
                for y in min.y..=max.y {
                    let row = (min.x..=max.x).map(|x| IVec3::new(x, y, z));
                    row.filter(|&at| brick.is_none_or(|b| !b[locate(at).1])).for_each(&mut visit);
                }
            }
        }
    }

    /// How many positions it holds.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Its positions, in no useful order.
    pub fn iter(&self) -> impl Iterator<Item = IVec3> {
        self.bricks.iter().flat_map(|(&key, brick)| {
            brick.iter_ones().map(move |bit| {
                let local = IVec3::splat(bit as i32) >> (IVec3::new(0, 1, 2) * BRICK_SHIFT);
                (key << BRICK_SHIFT) + (local & BRICK_MASK)
            })
        })
    }
}
