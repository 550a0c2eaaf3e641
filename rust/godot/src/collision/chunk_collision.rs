use std::cell::RefCell;
use std::sync::Arc;

use godot::prelude::*;
use voxel_arena_core::meshing::Mesher;
use voxel_arena_core::voxel::CellBox;

use super::keys::chunk_at;
use crate::convert::{self, ToEngine};
use crate::layer::VoxelChunk;
use crate::world::{SharedWorld, VoxelWorld};

/// The chunks that a [VoxelCollider] is to build collision for.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct VoxelChunkCollision {
    /// The world cell of the chunks' local (0, 0, 0). A layer whose position is off the chunk grid
    /// has origins, and so keys, of its own.
    #[var(no_set)]
    origin: Vector3i,
    /// The visible layers' chunks at [member origin], top layer first.
    #[var(no_set)]
    chunks: Array<Gd<VoxelChunk>>,
    /// The world that they belong to, or `null` once it is freed.
    #[var(get, no_set)]
    world: PhantomVar<Option<Gd<VoxelWorld>>>,

    shared: Arc<SharedWorld>,
    cells: CellBox,
}

impl VoxelChunkCollision {
    /// None if no visible layer has a chunk whose world cells are `cells`.
    pub fn of(shared: &Arc<SharedWorld>, cells: CellBox) -> Option<Gd<Self>> {
        let mut chunks = Array::new();
        for layer in shared.layers().iter().rev() {
            let found = chunk_at(&layer.lock().layer, cells);
            if let Some((coords, size)) = found {
                chunks.push(&VoxelChunk::view(layer, coords, size));
            }
        }
        let (origin, world, shared) = (cells.min.engine(), PhantomVar::default(), shared.clone());
        (!chunks.is_empty()).then(|| Gd::from_object(Self { origin, chunks, world, shared, cells }))
    }
}

#[godot_api]
impl VoxelChunkCollision {
    /// Returns the triangles that the built-in collision would have for these chunks, as
    /// [method ConcavePolygonShape3D.set_faces] takes them. They are in the world's local units,
    /// measured from the lowest corner of the cell [member origin].
    #[func]
    fn get_faces(&self) -> PackedVector3Array {
        thread_local! {
            static MESHER: RefCell<Mesher> = RefCell::default();
        }
        let world =
            self.shared.node().filter(|_| self.shared.may_call("VoxelChunkCollision.get_faces"));
        let Some(settings) = world.map(|mut world| world.bind_mut().mesh_settings()) else {
            return PackedVector3Array::new();
        };
        let triangles = self.shared.read_layers(|layers| {
            let on_this_grid = |layer: &&_| super::keys::is_on_grid(layer, self.cells);
            let layers: Vec<_> = layers.iter().copied().filter(on_this_grid).collect();
            MESHER.with_borrow_mut(|mesher| mesher.chunk_collider(&layers, self.cells, &settings))
        });
        convert::face_array(&triangles)
    }

    #[func]
    fn get_world(&self) -> Option<Gd<VoxelWorld>> {
        self.shared.node()
    }
}
