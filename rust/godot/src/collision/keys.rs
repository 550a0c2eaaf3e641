//! Which chunks a script's collider holds, and which it must hear about.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::FxHashSet;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::voxel::CellBox;
use voxel_arena_core::world::{ChunkSize, Layer, LayerKey, Placement, stack};

use super::{VoxelChunkCollision, VoxelCollider};
use crate::world::SharedWorld;

/// Whether the world cells `cells` are those of a chunk of `layer`, filled or not.
pub(super) fn is_on_grid(layer: &Layer, cells: CellBox) -> bool {
    let (size, local) = (layer.grid().size(), cells.translated(-layer.placement().position));
    size.cells_of(size.chunk_of(local.min)) == local
}

/// The chunk that `layer` shows in exactly the world cells `cells`.
pub(super) fn chunk_at(layer: &Layer, cells: CellBox) -> Option<(IVec3, ChunkSize)> {
    let size = layer.grid().size();
    let coords = size.chunk_of(cells.min - layer.placement().position);
    let is_shown = layer.placement().visible
        && is_on_grid(layer, cells)
        && layer.grid().chunk(coords).is_some();
    is_shown.then_some((coords, size))
}

fn stack_of(layers: &[&Layer]) -> Vec<(LayerKey, Placement)> {
    layers.iter().map(|layer| (layer.key(), layer.placement())).collect()
}

/// One call to a script, to be made with nothing bound or locked.
pub struct ColliderCall {
    collider: Gd<VoxelCollider>,
    origin: IVec3,
    /// None to remove the key.
    collision: Option<Gd<VoxelChunkCollision>>,
    _running: Rc<()>,
}

impl ColliderCall {
    pub fn make(self) {
        let IVec3 { x, y, z } = self.origin;
        let key = GString::from(&format!("{x},{y},{z}"));
        match self.collision {
            Some(collision) => VoxelCollider::rebuild_chunk(self.collider, key, collision),
            None => VoxelCollider::remove_chunk(self.collider, key),
        }
    }
}

/// Keys go by the world cell of their chunks' origin.
#[derive(Default)]
pub struct ColliderKeys {
    held: FxHashSet<IVec3>,
    dirty: FxHashSet<IVec3>,
    order: VecDeque<IVec3>,
    /// As of the last commit; none once every key must be built again.
    layers: Option<Vec<(LayerKey, Placement)>>,
    /// Shared with the call that is being made.
    running: Rc<()>,
}

impl ColliderKeys {
    pub fn pending(&self) -> usize {
        self.dirty.len()
    }

    /// Whether the script is being called. Calls never nest, or one that flushes would recurse
    /// once for every waiting key.
    pub fn is_calling(&self) -> bool {
        Rc::strong_count(&self.running) > 1
    }

    /// Has the next [`Self::note`] mark every key.
    pub fn invalidate(&mut self) {
        self.layers = None;
    }

    /// Whether there has been a commit since the last [`Self::invalidate`].
    pub fn is_noted(&self) -> bool {
        self.layers.is_some()
    }

    fn mark(&mut self, origin: IVec3) {
        if self.dirty.insert(origin) {
            self.order.push_back(origin);
        }
    }

    /// To be called before the layers' journals are taken.
    pub fn note(&mut self, layers: &[&Layer]) {
        // A layer that is only added on top changes no key but its own.
        let kept =
            self.layers.as_ref().filter(|old| stack_of(layers).starts_with(old)).map(Vec::len);
        let (old, new) = layers.split_at(kept.unwrap_or_default());
        let held = self.held.iter().copied().filter(|_| kept.is_none());
        let mut origins: Vec<_> =
            held.chain(stack::visible_chunks(new).map(|cells| cells.min)).collect();
        for layer in old.iter().filter(|layer| layer.placement().visible) {
            let (size, position) = (layer.grid().size(), layer.placement().position);
            for (&coords, change) in &layer.journal().chunks {
                // An edit on a chunk's border changes the faces of the neighbours.
                let around = change.bounds.grown(1).coarsened(size.shift()).cells();
                let cells = around.map(|near| (near, size.cells_of(near).min + position));
                origins.extend(
                    cells
                        .filter(|&(near, origin)| near == coords || self.held.contains(&origin))
                        .map(|c| c.1),
                );
            }
        }
        origins.sort_unstable_by_key(|origin| [origin.z, origin.y, origin.x]);
        origins.into_iter().for_each(|origin| self.mark(origin));
    }

    /// Marks the keys that touch some world cells.
    pub fn note_cells(&mut self, layers: &[&Layer], cells: CellBox) {
        for layer in layers {
            let (size, position) = (layer.grid().size(), layer.placement().position);
            for (coords, _) in size.split(cells.translated(-position)) {
                self.mark(size.cells_of(coords).min + position);
            }
        }
    }

    /// To be called once the journals are taken, which gives new layers new keys.
    pub fn remember(&mut self, layers: &[&Layer]) {
        self.layers = Some(stack_of(layers));
    }

    /// The next call that `collider` needs. A key is removed unless `collides` holds for its cells.
    pub fn next_call(
        &mut self,
        collider: &Gd<VoxelCollider>,
        world: &Arc<SharedWorld>,
        collides: impl Fn(CellBox) -> bool,
    ) -> Option<ColliderCall> {
        while !self.is_calling()
            && let Some(origin) = self.order.pop_front()
        {
            self.dirty.remove(&origin);
            let cells = CellBox::cube(origin, world.chunk_size().side());
            let collision =
                collides(cells).then(|| VoxelChunkCollision::of(world, cells)).flatten();
            if collision.is_some() {
                self.held.insert(origin);
            } else if !self.held.remove(&origin) {
                continue;
            }
            let (collider, _running) = (collider.clone(), self.running.clone());
            return Some(ColliderCall { collider, origin, collision, _running });
        }
        None
    }
}
