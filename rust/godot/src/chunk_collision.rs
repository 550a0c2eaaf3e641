//! The calls that have a script's collider build one chunk.

use std::cell::RefCell;
use std::sync::Arc;

use godot::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::meshing::Mesher;
use voxel_arena_core::voxel::CellBox;
use voxel_arena_core::world::ChunkCollision;

use crate::collider::VoxelCollider;
use crate::convert::{self, ToEngine};
use crate::handle::{WorldHandle, layer_node};
use crate::layer::VoxelChunk;
use crate::script_call::call_virtual;
use crate::world::VoxelWorld;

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

    handle: Arc<WorldHandle>,
    cells: CellBox,
}

/// Has `collider` replace what it built for some chunks. No node may be bound.
pub fn rebuild(collider: Gd<VoxelCollider>, handle: Arc<WorldHandle>, collision: ChunkCollision) {
    let (ChunkCollision { cells, chunks }, size) = (collision, handle.lock().layers().chunk_size());
    let view = |(layer, coords)| {
        Some(VoxelChunk::view(layer_node::<Node>(layer)?.instance_id(), coords, size))
    };
    let chunks: Array<_> = chunks.into_iter().filter_map(view).collect();
    let IVec3 { x, y, z } = cells.min;
    let (key, origin) = (GString::from(&format!("{x},{y},{z}")), cells.min.engine());
    VoxelCollider::call_script(collider, |mut collider| {
        if chunks.is_empty() {
            return call_virtual(&mut collider, "_remove_chunk", vslice![key]);
        }
        let collision =
            VoxelChunkCollision { origin, chunks, world: PhantomVar::default(), handle, cells };
        call_virtual(&mut collider, "_rebuild_chunk", vslice![key, Gd::from_object(collision)]);
    });
}

// It is here, since the class of its argument names `VoxelWorld`, which names `VoxelCollider`.
#[godot_api(secondary)]
#[allow(unused_variables, dead_code, reason = "the names are what scripts see")]
impl VoxelCollider {
    /// Replace all that you built for [param key] with the collision of these chunks. The key is
    /// the same for the same [member VoxelChunkCollision.origin], and is a valid node name.
    #[func(virtual, gd_self)]
    fn rebuild_chunk(this: Gd<Self>, key: GString, collision: Gd<VoxelChunkCollision>) {}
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
            self.get_world().filter(|_| self.handle.may_call("VoxelChunkCollision.get_faces"));
        let Some(settings) = world.map(|mut world| world.bind_mut().mesh_settings()) else {
            return PackedVector3Array::new();
        };
        let triangles = self.handle.read(|layers| {
            let on_this_grid =
                layers.iter().copied().filter(|l| l.chunk_with_cells(self.cells).is_some());
            let layers = Vec::from_iter(on_this_grid);
            MESHER.with_borrow_mut(|mesher| mesher.chunk_collider(&layers, self.cells, &settings))
        });
        convert::face_array(&triangles)
    }

    #[func]
    fn get_world(&self) -> Option<Gd<VoxelWorld>> {
        self.handle.node()
    }
}
