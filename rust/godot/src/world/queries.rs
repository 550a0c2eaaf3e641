//! Coordinates, rays and figures.

use std::sync::Arc;

use godot::prelude::*;
use voxel_arena_core::glam::{DAffine3, DVec3};
use voxel_arena_core::meshing::{self, RayFilter};
use voxel_arena_core::streaming::Stream;
use voxel_arena_core::voxel::limits::{MAX_COORDINATE, check_number};
use voxel_arena_core::voxel::{BlockId, InputError, PackedVoxel};
use voxel_arena_core::world::{Layer, stack};

use super::VoxelWorld;
use super::output::Output;
use crate::convert::{self, ToCore, ToEngine};
use crate::layer::SharedLayer;
use crate::report::Report;

/// `point`, in cells, if it lies in a cell within the limit.
fn check_point(name: &'static str, point: DVec3) -> Result<DVec3, InputError> {
    let limit = f64::from(MAX_COORDINATE);
    let check = |value: f64| check_number(name, value.floor(), -limit..=limit).map(drop);
    point.to_array().into_iter().try_for_each(check).map(|()| point)
}

impl VoxelWorld {
    /// From cells to global space, in double precision so that long rays stay straight.
    fn cells_to_global(&self) -> DAffine3 {
        self.to_global().core() * DAffine3::from_scale(self.cell_size.core().as_dvec3())
    }

    fn cast(&mut self, from: Vector3, to: Vector3, excluded: &[BlockId]) -> Option<VarDictionary> {
        let (blocks, to_global) = (self.current_blocks().shapes.clone(), self.cells_to_global());
        let (to_cells, filter) =
            (to_global.inverse(), RayFilter { excluded, ceiling: self.ceiling });
        let segment = [from, to].map(|point| to_cells.transform_point3(point.core().as_dvec3()));
        let hit =
            self.shared.read_layers(|layers| meshing::raycast(layers, &blocks, segment, filter))?;
        let position = to_global.transform_point3(hit.position);
        let normal = (to_cells.matrix3.transpose() * hit.normal).normalize_or_zero();
        Some(vdict! {
            "cell" => hit.cell.engine(),
            "adjacent_cell" => (hit.cell + hit.side.normal()).engine(),
            "position" => position.engine(),
            "normal" => normal.engine(),
            "distance" => position.distance(from.core().as_dvec3()),
            "layer" => &self.shared.layers()[hit.layer].node()?,
            "block_id" => hit.voxel.block().get(),
            "packed" => PackedVoxel::to_script(Some(hit.voxel)),
        })
    }
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Returns the cell that holds a point in the world's local space.
    #[func]
    fn local_to_map(&self, point: Vector3) -> Vector3i {
        // Divided in single precision like the point, so that `3 * 0.1` falls in cell 3.
        let point = check_point("the cell of point", (point / self.cell_size).core().as_dvec3());
        point.or_report("VoxelWorld.local_to_map").unwrap_or_default().floor().as_ivec3().engine()
    }

    /// Returns the centre of a cell in the world's local space.
    #[func]
    fn map_to_local(&self, cell: Vector3i) -> Vector3 {
        ((cell.core().as_dvec3() + 0.5) * self.cell_size.core().as_dvec3()).engine()
    }

    /// Returns the box around the visible voxels, in the world's local space.
    #[func]
    fn get_aabb(&self) -> Aabb {
        let bounds = self
            .shared
            .may_call("VoxelWorld.get_aabb")
            .then(|| self.shared.read_layers(stack::visible_bounds));
        convert::aabb(bounds.flatten(), self.cell_size)
    }

    /// Casts a ray between two global points against the true shapes of all visible voxels,
    /// collidable or not, and sees every edit at once. It passes through the block ids in
    /// [param exclude_blocks], and does not hit a voxel that it starts inside.
    ///
    /// Returns an empty dictionary for a miss. A hit has `cell`, the `adjacent_cell` where a new
    /// voxel would go, the global `position` and `normal`, the `distance`, the `layer`, and the
    /// `block_id` and `packed` value of the shape that was hit.
    #[func]
    fn raycast(
        &mut self,
        from: Vector3,
        to: Vector3,
        #[opt(default = &PackedInt32Array::new())] exclude_blocks: PackedInt32Array,
    ) -> VarDictionary {
        const MEMBER: &str = "VoxelWorld.raycast";
        let ids = exclude_blocks
            .as_slice()
            .iter()
            .filter_map(|&id| BlockId::or_air("an excluded block", id.into()).transpose());
        let excluded = self
            .shared
            .may_call(MEMBER)
            .then(|| ids.collect::<Result<Vec<_>, _>>().or_report(MEMBER));
        excluded.flatten().and_then(|excluded| self.cast(from, to, &excluded)).unwrap_or_default()
    }

    /// Returns the solid cell behind a physics hit, from its global position and normal.
    #[func]
    fn cell_from_hit(&mut self, position: Vector3, normal: Vector3) -> Vector3i {
        const MEMBER: &str = "VoxelWorld.cell_from_hit";
        if !self.shared.may_call(MEMBER) {
            return Vector3i::ZERO;
        }
        let (blocks, to_global) = (self.block_table(), self.cells_to_global());
        let point = to_global.inverse().transform_point3(position.core().as_dvec3());
        let normal = to_global.matrix3.transpose() * normal.core().as_dvec3();
        let point = check_point("the cell of position", point).or_report(MEMBER);
        let behind = |point| {
            self.shared.read_layers(|layers| meshing::cell_behind(layers, &blocks, point, normal))
        };
        point.map(behind).unwrap_or_default().engine()
    }

    /// Returns the meshes that are shown now as `[Transform3D, ArrayMesh, ...]`, in the world's
    /// local space, as [method GridMap.get_meshes] does. Call [method flush] first to include
    /// every edit.
    #[func]
    fn get_meshes(&self) -> VarArray {
        let output = self.output.as_ref().filter(|_| self.shared.may_call("VoxelWorld.get_meshes"));
        let meshes = output.into_iter().flat_map(|output| output.instances.meshes());
        meshes.flat_map(|(transform, mesh)| [transform.to_variant(), mesh.to_variant()]).collect()
    }

    /// Returns figures on the world: `chunks` with voxels, `triangles`, `collision_triangles`,
    /// `pending_chunks` (0 when idle), `voxel_bytes` of storage on all threads, and
    /// `last_frame_usec` of main thread. Any other key is free to change.
    #[func]
    pub(super) fn get_stats(&self) -> VarDictionary {
        if !self.shared.may_call("VoxelWorld.get_stats") {
            return VarDictionary::new();
        }
        let [chunks, bytes, edited] = self.shared.read_layers(|layers| {
            let sum = |of: fn(&&Layer) -> usize| layers.iter().map(of).sum::<usize>();
            [
                sum(|l| l.grid().chunks().len()),
                sum(|l| l.grid().bytes()),
                sum(|l| l.journal().chunks.len()),
            ]
        });
        let stream_bytes =
            |layer: &Arc<SharedLayer>| layer.lock().stream.as_ref().map(Stream::bytes);
        let bytes = bytes + self.shared.layers().iter().filter_map(stream_bytes).sum::<usize>();
        let of_output = |figure: fn(&Output) -> usize| self.output.as_ref().map_or(0, figure);
        let pending = edited + of_output(Output::pending) + self.collider_keys.pending();
        vdict! {
            "chunks" => chunks as i64,
            "triangles" => of_output(|output| output.instances.triangle_count()) as i64,
            "collision_triangles" => of_output(|output| output.bodies.triangle_count()) as i64,
            "pending_chunks" => if self.has_settled() { 0 } else { pending.max(1) as i64 },
            "voxel_bytes" => (bytes + of_output(|output| output.pipeline.bytes())) as i64,
            "is_view_complete" => self.is_view_complete(),
            "last_frame_usec" => self.progress.last_frame_time().as_micros() as i64,
        }
    }
}
