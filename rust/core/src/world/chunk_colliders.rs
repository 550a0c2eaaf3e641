//! Which chunks a script's collider holds, and which it must hear about.

use std::collections::VecDeque;

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{BodyCells, LayerId, Layers, Meshes, QueueProgress};
use crate::layer::Layer;
use crate::layer::stack::{self, StackCursor};
use crate::meshing::Section;
use crate::pipeline::SMALL_EDIT;
use crate::streaming::Interest;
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
    /// Each with its number among all that have become dirty.
    dirty: FxHashMap<IVec3, u64>,
    marked: u64,
    /// May name chunks that are no longer dirty.
    order: VecDeque<IVec3>,
    /// None once every chunk must be built again.
    cursor: Option<StackCursor>,
    /// Where the bodies in an endless world are heading.
    interests: Vec<Interest>,
}

impl ChunkColliders {
    pub fn pending(&self) -> usize {
        self.dirty.len()
    }

    pub fn progress(&self) -> QueueProgress {
        QueueProgress { added: self.marked, oldest: self.dirty.values().copied().min() }
    }

    pub fn is_done(&self) -> bool {
        self.dirty.is_empty() && self.cursor.is_some()
    }

    /// Has the next [`Self::follow`] mark every chunk.
    pub fn invalidate(&mut self) {
        self.cursor = None;
    }

    fn mark(&mut self, origin: IVec3) {
        self.dirty.entry(origin).or_insert_with(|| {
            self.order.push_back(origin);
            self.marked += 1;
            self.marked
        });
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
        origins_in(layers, cells).for_each(|origin| self.mark(origin));
    }

    /// What must be loaded and collide for the bodies of the last [`Self::update_ground`].
    pub fn interests(&self) -> &[Interest] {
        &self.interests
    }

    /// Has the chunks under `bodies` built first, and says for each whether they are.
    pub fn update_ground(
        &mut self,
        layers: &mut Layers,
        meshes: &Meshes,
        bodies: &[BodyCells],
    ) -> Vec<bool> {
        self.follow(layers);
        // Whole sections, so that an interest seldom changes.
        let around = |c: CellBox| Section::of(c.min).cells().union(Section::of(c.max).cells());
        let ahead = bodies.iter().filter(|_| layers.any_endless()).map(|body| around(body.ahead));
        self.interests = ahead.filter_map(|cells| Interest::of_box(cells).ok()).collect();
        let has_ground = |body: &BodyCells| {
            let is_new =
                |origin: &IVec3| self.dirty.contains_key(origin) && !self.held.contains(origin);
            let new = Vec::from_iter(origins_in(layers, body.next_step).filter(is_new));
            // A small edit is built within a frame, and must not stop a player who builds.
            let is_built = new.is_empty() || self.pending() <= SMALL_EDIT;
            new.into_iter().for_each(|origin| self.order.push_front(origin));
            is_built && (!layers.any_endless() || meshes.is_collidable(body.next_step))
        };
        bodies.iter().map(has_ground).collect()
    }

    /// The next that the collider must hear of. It is emptied unless `collides` holds for its cells.
    pub fn next(
        &mut self,
        layers: &Layers,
        collides: impl Fn(CellBox) -> bool,
    ) -> Option<ChunkCollision> {
        while let Some(origin) = self.order.pop_front() {
            if self.dirty.remove(&origin).is_none() {
                continue;
            }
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

/// Those of each layer's chunks that touch some world cells.
fn origins_in(layers: &Layers, cells: CellBox) -> impl Iterator<Item = IVec3> {
    layers.iter().flat_map(move |layer| {
        let (size, position) = (layer.grid().size(), layer.placement().position);
        size.split(cells.translated(-position)).map(move |(at, _)| size.cells_of(at).min + position)
    })
}
