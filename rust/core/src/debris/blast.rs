//! Explosions: which voxels are too weak, and which of those are shielded.

use glam::IVec3;

use super::cut::{self, Run};
use crate::blocks::BlockTable;
use crate::grid::Grid;
use crate::layer::Layer;
use crate::voxel::limits::{check_cell, check_number};
use crate::voxel::{Cell, CellBox, InputError};

/// The largest radius, in cells.
pub const MAX_BLAST_RADIUS: f64 = 128.0;

/// One explosion. Distances are between the centres of cells.
#[derive(Clone, Copy, Debug)]
pub struct Blast {
    center: IVec3,
    radius: f64,
    power: f64,
}

impl Blast {
    /// From a caller's arguments.
    pub fn new(center: IVec3, radius: f64, power: f64) -> Result<Self, InputError> {
        let blast = Self {
            center: check_cell("center", center)?,
            radius: check_number("radius", radius, 0.0..=MAX_BLAST_RADIUS)?,
            power: check_number("power", power, 0.0..=1e12)?,
        };
        blast.bounds().within_limits("the blast").map(|_| blast)
    }

    /// The world cells that it may change.
    pub fn bounds(&self) -> CellBox {
        CellBox::single(self.center).grown(self.radius as i32)
    }

    /// Erases the visible voxels that it destroys, as an ordinary edit. Gives what each layer lost.
    pub fn apply(&self, layers: &mut [&mut Layer], blocks: &BlockTable) -> Vec<Grid> {
        let mut stays = Stays::new(self.radius as i32);
        let weak = Vec::from_iter(layers.iter().map(|l| self.weak_runs(l, blocks, &mut stays)));
        let shielded = stays.shield(weak.iter().flatten().map(|run| run.moved(-self.center)));
        let take = |(layer, mut runs): (&mut &mut Layer, Vec<Run>)| {
            if let Some(shielded) = &shielded {
                runs = runs.into_iter().fold(Vec::new(), |mut open, run| {
                    let cells = run.cells().cells().filter(|&at| !shielded.get(at - self.center));
                    cells.for_each(|at| Run::push(&mut open, at));
                    open
                });
            }
            let lost = cut::copy(layer, &runs);
            cut::erase(layer, &runs);
            lost
        };
        layers.iter_mut().zip(weak).map(take).collect()
    }

    /// The least squared distance at which a voxel of this resistance stays.
    fn range(&self, resistance: f64) -> i32 {
        let (mut low, mut high) = (0, (self.radius * self.radius) as i32 + 1);
        while low < high {
            let middle = low.midpoint(high);
            match self.power * (1.0 - f64::from(middle).sqrt() / self.radius) > resistance {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        low
    }

    /// The voxels of a layer that go unless they are shielded. The others are added to `stays`.
    fn weak_runs(&self, layer: &Layer, blocks: &BlockTable, stays: &mut Stays) -> Vec<Run> {
        let (grid, placement, mut runs) = (layer.grid(), layer.placement(), Vec::new());
        let (center, most) = (self.center - placement.position, self.range(0.0));
        let bounds = self.bounds().translated(-placement.position);
        for (coords, chunk) in grid.chunks_in(bounds).into_iter().filter(|_| placement.visible) {
            let range = |&(cell, _): &(Cell, u32)| {
                let blocks = cell.shapes().map(|shape| blocks.block(shape.block()));
                blocks.map(|block| self.range(block.destruction.resistance)).min()
            };
            let ranges = Vec::from_iter(chunk.table().iter().map(range));
            let Some(part) = grid.size().cells_of(coords).intersection(bounds) else { continue };
            for row in part.rows() {
                let (offset, first) = (row - center, grid.size().index_of(row));
                let across = offset.with_x(0).length_squared();
                let Some(room) = (most - 1 - across).checked_isqrt() else { continue };
                for x in offset.x.max(-room)..=(part.max.x - center.x).min(room) {
                    match ranges[chunk.indices().get(first + (x - offset.x) as usize)] {
                        Some(range) if across + x * x < range => {
                            Run::push(&mut runs, offset.with_x(x) + self.center)
                        }
                        Some(_) => stays.add(offset.with_x(x)),
                        None => {}
                    }
                }
            }
        }
        runs
    }
}

/// A flag for each offset from the centre of a blast.
struct Flags {
    reach: i32,
    flags: Vec<bool>,
}

impl Flags {
    fn new(reach: i32) -> Self {
        Self { reach, flags: vec![false; (2 * reach as usize + 1).pow(3)] }
    }

    #[inline]
    fn index(&self, offset: IVec3) -> usize {
        let (at, side) = (offset + self.reach, 2 * self.reach + 1);
        (at.x + side * (at.y + side * at.z)) as usize
    }

    #[inline]
    fn get(&self, offset: IVec3) -> bool {
        self.flags[self.index(offset)]
    }

    #[inline]
    fn set(&mut self, offset: IVec3) {
        let index = self.index(offset);
        self.flags[index] = true;
    }
}

/// The cells in which a voxel stays, by their offsets from the centre.
struct Stays {
    cells: Flags,
    /// The squared distance of the nearest. Nothing nearer is shielded.
    nearest: i32,
}

impl Stays {
    fn new(reach: i32) -> Self {
        Self { cells: Flags::new(reach), nearest: i32::MAX }
    }

    /// The centre is not between itself and any voxel, so it shields none.
    #[inline]
    fn add(&mut self, offset: IVec3) {
        if offset != IVec3::ZERO {
            self.cells.set(offset);
            self.nearest = self.nearest.min(offset.length_squared());
        }
    }

    /// The cells of `weak` that are shielded, if any can be.
    fn shield(mut self, weak: impl Iterator<Item = Run>) -> Option<Flags> {
        let is_far = |x: i32, run: &Run| run.first.with_x(x).length_squared() > self.nearest;
        let mut runs =
            Vec::from_iter(weak.filter(|r| is_far(r.first.x, r) || is_far(r.cells().max.x, r)));
        // A shielded voxel shields in turn. No cell on its line is farther out along any axis.
        runs.sort_unstable_by_key(|&Run { first: at, .. }| [at.z.abs(), at.y.abs(), at.z, at.y]);
        let mut shielded = (!runs.is_empty()).then(|| Flags::new(self.cells.reach))?;
        for row in runs.chunk_by(|a, b| a.first.with_x(0) == b.first.with_x(0)) {
            let mut cells = Vec::from_iter(row.iter().flat_map(|run| run.cells().cells()));
            cells.sort_by_key(|at| at.x.abs());
            for at in cells {
                if at.length_squared() > self.nearest && self.is_shielded(at) {
                    self.cells.set(at);
                    shielded.set(at);
                }
            }
        }
        Some(shielded)
    }

    /// Whether the line to the centre passes through a voxel that stays, or between such voxels where
    /// they meet at an edge.
    fn is_shielded(&self, mut at: IVec3) -> bool {
        let (length, inwards) = (at.abs(), -at.signum());
        // When the line crosses the next plane of each axis, in units that make all of these whole.
        let half_steps = length.max(IVec3::ONE).element_product() / length.max(IVec3::ONE);
        let mut next = IVec3::select(length.cmpeq(IVec3::ZERO), IVec3::MAX, half_steps);
        loop {
            let crosses = next.cmpeq(IVec3::splat(next.min_element()));
            let step = IVec3::select(crosses, inwards, IVec3::ZERO);
            let mut sides = (0..3).filter(|&axis| crosses.test(axis));
            if sides.all(|axis| self.cells.get(at + step * IVec3::AXES[axis])) {
                return true;
            }
            at += step;
            next += IVec3::select(crosses, half_steps * 2, IVec3::ZERO);
            if self.cells.get(at) || at.length_squared() < self.nearest {
                return self.cells.get(at);
            }
        }
    }
}
