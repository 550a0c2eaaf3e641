//! The lowest level with a solid voxel, kept up to date from the change logs.

use std::sync::Arc;

use glam::IVec3;

use super::occupancy::Occupancy;
use crate::blocks::{BlockMotion, BlockTable, Support};
use crate::layer::Layer;
use crate::layer::stack::{self, StackCursor};
use crate::voxel::{Cell, CellBox};

/// Blocks that have fallen over a world's edge must not take the place of its ground.
#[derive(Default)]
pub struct LowestSolid {
    of_all: Tracked,
    /// Of the blocks that do not fall by themselves.
    of_rigid: Tracked,
}

impl LowestSolid {
    /// `i32::MAX` if the visible layers have no solid voxel. Falling blocks are left out if the world
    /// `ticks`, or if they lie as far below all others as ticks drop them.
    pub fn level(
        &mut self,
        layers: &mut [&mut Layer],
        blocks: &Arc<BlockTable>,
        ticks: bool,
    ) -> i32 {
        let is_rigid =
            |cell: Cell| cell.shapes().any(|shape| !blocks.block(shape.block()).motion.falls);
        let is_solid = |cell| Support::of(cell, blocks) >= Support::Solid;
        let rigid = self.of_rigid.level(layers, blocks, &|cell| is_solid(cell) && is_rigid(cell));
        if ticks || !blocks.has_falling() {
            return rigid;
        }
        let all = self.of_all.level(layers, blocks, &is_solid);
        if rigid < i32::MAX && rigid - all >= BlockMotion::FALL_DEPTH { rigid } else { all }
    }
}

/// It looks through all chunks only at first, and when the one voxel that it knows of is gone.
#[derive(Default)]
struct Tracked {
    cursor: StackCursor,
    blocks: Option<Arc<BlockTable>>,
    /// A solid world cell on the lowest level.
    lowest: Option<IVec3>,
}

impl Tracked {
    fn level(
        &mut self,
        layers: &mut [&mut Layer],
        blocks: &Arc<BlockTable>,
        counts: &dyn Fn(Cell) -> bool,
    ) -> i32 {
        let changes = self.cursor.take(layers);
        let layers = Vec::from_iter(layers.iter().map(|layer| &**layer));
        let has_same_blocks =
            self.blocks.replace(blocks.clone()).is_some_and(|old| Arc::ptr_eq(&old, blocks));
        let is_there =
            self.lowest.is_some_and(|at| lowest_in(&layers, counts, CellBox::single(at)).is_some());
        match changes.filter(|c| c.old_layers == layers.len() && has_same_blocks && is_there) {
            Some(changes) => {
                for (index, cells) in changes.boxes {
                    self.look_in(
                        &layers,
                        counts,
                        cells.translated(layers[index].placement().position),
                    );
                }
            }
            None => {
                self.lowest = None;
                stack::visible_chunks(&layers)
                    .for_each(|cells| self.look_in(&layers, counts, cells));
            }
        }
        self.lowest.map_or(i32::MAX, |at| at.y)
    }

    fn look_in(&mut self, layers: &[&Layer], counts: &dyn Fn(Cell) -> bool, mut cells: CellBox) {
        cells.max.y = cells.max.y.min(self.lowest.map_or(i32::MAX, |at| at.y - 1));
        if cells.min.y <= cells.max.y {
            self.lowest = lowest_in(layers, counts, cells).or(self.lowest);
        }
    }
}

fn lowest_in(layers: &[&Layer], counts: &dyn Fn(Cell) -> bool, cells: CellBox) -> Option<IVec3> {
    let solid = Occupancy::of(layers, cells, counts);
    let firsts = solid.rows().filter_map(|(row, mut runs)| Some(row.with_x(runs.next()?.start)));
    firsts.min_by_key(|at| at.y)
}
