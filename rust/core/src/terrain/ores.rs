//! Veins of ore. Each begins in one chunk and is at most a chunk wide, so eight chunks hold all the
//! beginnings that matter to one.

use std::ops::RangeInclusive;

use glam::IVec3;

use super::noise::{Seed, Stream};
use super::slots::{Slot, Slots};
use super::{Ore, SIZE};
use crate::voxel::{CellBox, Face};

/// How many shapes of vein each ore has.
const SHAPES: i32 = 32;
/// Veins lie at random, and so can never take all of the rock.
const MAX_SHARE: f64 = 0.99;

/// Cells that are joined by faces, in a box that begins at the origin.
struct Vein {
    cells: Vec<IVec3>,
    max: IVec3,
}

impl Vein {
    /// It grows from one of its newer cells, which makes it long.
    fn new(seed: Seed, size: usize) -> Self {
        let (room, mut is_taken) = (SIZE.cells_of(IVec3::ZERO), vec![false; SIZE.volume()]);
        let mut cells = vec![room.size() / 2];
        is_taken[SIZE.index_of(cells[0])] = true;
        let (mut random, mut misses) = (seed, 0);
        while cells.len() < size {
            random = random.with(1);
            let back = random.below((3 + size as i32 / 8 + misses).min(cells.len() as i32));
            let step = Face::ALL[random.with(0).below(6) as usize].normal();
            let next = cells[cells.len() - 1 - back as usize] + step;
            misses += 1;
            if room.contains(next) && !std::mem::replace(&mut is_taken[SIZE.index_of(next)], true) {
                cells.push(next);
                misses = 0;
            }
        }
        let min = cells.iter().copied().fold(IVec3::MAX, IVec3::min);
        cells.iter_mut().for_each(|cell| *cell -= min);
        Self { max: cells.iter().copied().fold(IVec3::ZERO, IVec3::max), cells }
    }
}

struct Veins {
    slot: Slot,
    heights: RangeInclusive<i32>,
    share: f64,
    seed: Seed,
    shapes: Vec<Vein>,
}

/// In the order in which they take the rock.
pub(super) struct Ores(Vec<Veins>);

impl Ores {
    pub(super) fn new(seed: i64, ores: &[Ore], slots: &mut Slots) -> Self {
        let veins = (0..).zip(ores).filter(|(_, ore)| ore.share > 0.0).map(|(index, ore)| {
            let seed = Seed::new(seed, Stream::Ores).with(index);
            let shape = |number: i32| Vein::new(seed.with(number.into()), ore.vein_size as usize);
            Veins {
                slot: slots.of_block(ore.block),
                heights: ore.min_height.min(ore.max_height) as i32
                    ..=ore.max_height.max(ore.min_height) as i32,
                share: f64::from(ore.share as f32),
                shapes: (0..SHAPES).map(shape).collect(),
                seed,
            }
        });
        Self(veins.collect())
    }

    /// How many veins begin in a chunk at that Y. They make up for those that overlap, and for the
    /// rock that earlier ores have taken.
    fn veins_per_chunk(&self, index: usize, y: i32) -> f64 {
        let ore = &self.0[index];
        let y = y.min(*ore.heights.end()).max(*ore.heights.start());
        let earlier = self.0[..index].iter().filter(|other| other.heights.contains(&y));
        let left = (1.0 - earlier.map(|other| other.share).sum::<f64>()).max(1.0 - MAX_SHARE);
        let cover = -libm::log(1.0 - (ore.share / left).min(MAX_SHARE));
        cover * SIZE.volume() as f64 / ore.shapes[0].cells.len() as f64
    }

    /// Visits the index of each cell of the chunk at `coords` that a vein runs through.
    pub(super) fn for_each_cell(&self, coords: IVec3, mut visit: impl FnMut(usize, Slot)) {
        let cells = SIZE.cells_of(coords);
        for (index, ore) in self.0.iter().enumerate() {
            let [min, max] = [(cells.min, ore.heights.start()), (cells.max, ore.heights.end())]
                .map(|(corner, &y)| corner.with_y(y));
            let part = CellBox { min: min.max(cells.min), max: max.min(cells.max) };
            if part.min.y > part.max.y {
                continue;
            }
            for y in [coords.y - 1, coords.y] {
                let count = self.veins_per_chunk(index, y * SIZE.side() + SIZE.side() / 2);
                for home in CellBox::new((coords - 1).with_y(y), coords.with_y(y)).cells() {
                    ore.for_each_cell(home, count, part, |at| visit(SIZE.index_of(at), ore.slot));
                }
            }
        }
    }
}

impl Veins {
    /// Visits the cells within `part` of the about `count` veins that begin in the chunk `home`.
    fn for_each_cell(&self, home: IVec3, count: f64, part: CellBox, mut visit: impl FnMut(IVec3)) {
        let seed = self.seed.at(glam::IVec2::new(home.x, home.z)).with(home.y.into());
        for number in 0..(count + f64::from(seed.fraction())) as i64 {
            let random = seed.with(number);
            let start = home * SIZE.side() + SIZE.local_at(random.bits() as usize % SIZE.volume());
            let vein = &self.shapes[random.below(SHAPES) as usize];
            if (start + vein.max).cmpge(part.min).all() {
                let cells = vein.cells.iter().map(|&offset| start + offset);
                cells.filter(|&at| part.contains(at)).for_each(&mut visit);
            }
        }
    }
}
