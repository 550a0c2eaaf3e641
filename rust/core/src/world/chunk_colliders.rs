//! Which chunks a script's collider holds, and which it must hear about.

use std::collections::VecDeque;

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::{LayerId, Layers};
use crate::layer::Layer;
use crate::layer::stack::{self, StackCursor};
use crate::voxel::CellBox;

/// The chunks that a collider is to build, in place of all that it has for their cells.
pub struct ChunkCollision {
    /// In world cells. A layer whose position is off the chunk grid has chunks of its own.
    pub cells: CellBox,
    /// The visible layers with a chunk there, from the top, and that chunk's coordinates. It is
    /// empty if there is nothing to build.
    pub chunks: Vec<(LayerId, IVec3)>,
}

/// Chunks go by the world cell of their lowest corner, their origin.
#[derive(Default)]
pub(super) struct ChunkColliders {
    held: FxHashSet<IVec3>,
    dirty: FxHashSet<IVec3>,
    order: VecDeque<IVec3>,
    /// None once every chunk must be built again.
    cursor: Option<StackCursor>,
}

impl ChunkColliders {
    pub fn pending(&self) -> usize {
        self.dirty.len()
    }

    pub fn is_done(&self) -> bool {
        self.dirty.is_empty() && self.cursor.is_some()
    }

    /// Has the next [`Self::follow`] mark every chunk.
    pub fn invalidate(&mut self) {
        self.cursor = None;
    }

    fn mark(&mut self, origin: IVec3) {
        if self.dirty.insert(origin) {
            self.order.push_back(origin);
        }
    }

    /// Marks the chunks that have changed.
    pub fn follow(&mut self, layers: &mut Layers) {
        let was_valid = self.cursor.is_some();
        let changes = self.cursor.get_or_insert_default().take(&mut layers.stack_mut());
        let (changes, stack) = (changes.filter(|_| was_valid), layers.stack());
        // A layer that is only added on top changes no chunk but its own.
        let new = &stack[changes.as_ref().map_or(0, |changes| changes.old_layers)..];
        let mut origins = Vec::from_iter(stack::visible_chunks(new).map(|cells| cells.min));
        origins.extend(self.held.iter().filter(|_| changes.is_none()));
        for (index, cells) in changes.into_iter().flat_map(|changes| changes.boxes) {
            let (size, placement) = (stack[index].grid().size(), stack[index].placement());
            // An edit on a chunk's border changes the faces of the neighbours.
            for (coords, _) in size.split(cells.grown(1)).filter(|_| placement.visible) {
                let origin = size.cells_of(coords).min + placement.position;
                let is_affected = coords == size.chunk_of(cells.min) || self.held.contains(&origin);
                origins.extend(is_affected.then_some(origin));
            }
        }
        origins.sort_unstable_by_key(|origin| [origin.z, origin.y, origin.x]);
        origins.into_iter().for_each(|origin| self.mark(origin));
    }

    /// Marks the chunks that touch some world cells.
    pub fn mark_cells(&mut self, layers: &Layers, cells: CellBox) {
        for layer in layers.iter() {
            let (size, position) = (layer.grid().size(), layer.placement().position);
            for (coords, _) in size.split(cells.translated(-position)) {
                self.mark(size.cells_of(coords).min + position);
            }
        }
    }

    /// The next that the collider must hear of. It is emptied unless `collides` holds for its cells.
    pub fn next(
        &mut self,
        layers: &Layers,
        collides: impl Fn(CellBox) -> bool,
    ) -> Option<ChunkCollision> {
        while let Some(origin) = self.order.pop_front() {
            self.dirty.remove(&origin);
            let cells = CellBox::cube(origin, layers.chunk_size().side());
            let has_chunk =
                |layer: &Layer, at| layer.placement().visible && layer.grid().chunk(at).is_some();
            let chunks = layers.iter().rev().filter(|_| collides(cells)).filter_map(|layer| {
                Some((
                    layer.id(),
                    layer.chunk_with_cells(cells).filter(|&at| has_chunk(layer, at))?,
                ))
            });
            let chunks = Vec::from_iter(chunks);
            if !chunks.is_empty() {
                self.held.insert(origin);
            } else if !self.held.remove(&origin) {
                continue;
            }
            return Some(ChunkCollision { cells, chunks });
        }
        None
    }
}
