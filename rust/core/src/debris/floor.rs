//! The lowest level with a solid voxel, kept up to date from the change logs.

use std::sync::Arc;

use glam::IVec3;

use super::tiles::Scene;
use crate::blocks::{BlockTable, Support};
use crate::layer::Layer;
use crate::layer::stack::{self, StackCursor};
use crate::voxel::CellBox;

/// It looks through all chunks only at first, and when the one voxel that it knows of is gone.
#[derive(Default)]
pub struct Floor {
    cursor: StackCursor,
    blocks: Option<Arc<BlockTable>>,
    /// A solid world cell on the lowest level.
    lowest: Option<IVec3>,
}

impl Floor {
    /// `i32::MAX` if the visible layers have no solid voxel.
    pub fn level(&mut self, layers: &mut [&mut Layer], blocks: &Arc<BlockTable>) -> i32 {
        let changes = self.cursor.take(layers);
        let layers = Vec::from_iter(layers.iter().map(|layer| &**layer));
        let scene = Scene::new(&layers, blocks);
        let has_same_blocks =
            self.blocks.replace(blocks.clone()).is_some_and(|old| Arc::ptr_eq(&old, blocks));
        let is_there =
            self.lowest.is_some_and(|at| lowest_in(scene, CellBox::single(at)).is_some());
        match changes.filter(|c| c.old_layers == layers.len() && has_same_blocks && is_there) {
            Some(changes) => {
                for (index, cells) in changes.boxes {
                    self.look_in(scene, cells.translated(layers[index].placement().position));
                }
            }
            None => {
                self.lowest = None;
                stack::visible_chunks(&layers).for_each(|cells| self.look_in(scene, cells));
            }
        }
        self.lowest.map_or(i32::MAX, |at| at.y)
    }

    fn look_in(&mut self, scene: Scene<'_>, mut cells: CellBox) {
        cells.max.y = cells.max.y.min(self.lowest.map_or(i32::MAX, |at| at.y - 1));
        if cells.min.y <= cells.max.y {
            self.lowest = lowest_in(scene, cells).or(self.lowest);
        }
    }
}

fn lowest_in(scene: Scene<'_>, cells: CellBox) -> Option<IVec3> {
    let solid = scene.occupancy(cells, Support::Solid);
    let firsts = solid.rows().filter_map(|(row, mut runs)| Some(row.with_x(runs.next()?.start)));
    firsts.min_by_key(|at| at.y)
}
