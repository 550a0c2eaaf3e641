//! Explosions, and the voxels that are too weak for them.

use glam::IVec3;

use super::cut::{self, Run};
use super::shield::ShieldMap;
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
        let mut stays = ShieldMap::new(self.radius as i32);
        let weak = Vec::from_iter(layers.iter().map(|l| self.weak_runs(l, blocks, &mut stays)));
        stays.add_shielded(weak.iter().flatten().map(|run| run.moved(-self.center)).collect());
        let take = |(layer, runs): (&mut &mut Layer, Vec<Run>)| {
            let mut open = Vec::with_capacity(runs.len());
            for run in runs {
                let shielded = stays.shielded_in(run.moved(-self.center));
                if shielded.clone().any(|is_shielded| is_shielded) {
                    let cells = run.cells().cells().zip(shielded).filter(|cell| !cell.1);
                    cells.for_each(|(at, _)| Run::push(&mut open, at));
                } else {
                    open.push(run);
                }
            }
            cut::take(layer, &open)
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
    fn weak_runs(&self, layer: &Layer, blocks: &BlockTable, stays: &mut ShieldMap) -> Vec<Run> {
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
                let (low, high) = (offset.x.max(-room), (part.max.x - center.x).min(room));
                let mut start = low;
                for x in low..high + 2 {
                    let slot =
                        (x <= high).then(|| chunk.indices().get(first + (x - offset.x) as usize));
                    let range = slot.and_then(|slot| ranges[slot]);
                    if range.is_none_or(|range| across + x * x >= range) {
                        if start < x {
                            runs.push(Run {
                                first: offset.with_x(start) + self.center,
                                len: x - start,
                            });
                        }
                        range.inspect(|_| stays.add(offset.with_x(x)));
                        start = x + 1;
                    }
                }
            }
        }
        runs
    }
}
