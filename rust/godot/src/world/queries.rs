//! Coordinates, rays and figures.

use godot::prelude::*;
use voxel_arena_core::glam::DVec3;
use voxel_arena_core::layer::stack;
use voxel_arena_core::meshing::{self, RayFilter};
use voxel_arena_core::voxel::limits::{MAX_COORDINATE, check_cell, check_number};
use voxel_arena_core::voxel::{BlockId, InputError, PackedVoxel};

use super::VoxelWorld;
use super::baking::meshes_for_voxel_gi;
use super::view::mesh_list;
use crate::convert::{self, ToCore, ToEngine};
use crate::handle::layer_node;
use crate::report::Report;

/// `point`, in cells, if it lies in a cell within the limit.
fn check_point(name: &'static str, point: DVec3) -> Result<DVec3, InputError> {
    let limit = f64::from(MAX_COORDINATE);
    let check = |value: f64| check_number(name, value.floor(), -limit..=limit).map(drop);
    point.to_array().into_iter().try_for_each(check).map(|()| point)
}

fn cast(
    world: &mut VoxelWorld,
    from: Vector3,
    to: Vector3,
    excluded: &[BlockId],
) -> Option<VarDictionary> {
    let (blocks, to_global) = (world.blocks().shapes.clone(), world.cells_to_global());
    let (to_cells, slice_height) = (to_global.inverse(), world.active_slice_height());
    let segment = [from, to].map(|point| to_cells.transform_point3(point.core().as_dvec3()));
    let (hit, layer) = world.own_handle().with(|world| {
        let hit = meshing::raycast(
            &world.layers_mut().load_stored().stack(),
            &blocks,
            segment,
            RayFilter { excluded, slice_height },
        )?;
        Some((hit, world.layers()[hit.layer].id()))
    })?;
    let position = to_global.transform_point3(hit.position);
    let normal = (to_cells.matrix3.transpose() * hit.normal).normalize_or_zero();
    Some(vdict! {
        "cell" => hit.cell.engine(),
        "adjacent_cell" => (hit.cell + hit.side.normal()).engine(),
        "position" => position.engine(),
        "normal" => normal.engine(),
        "distance" => position.distance(from.core().as_dvec3()),
        "layer" => &layer_node::<Node>(layer)?,
        "block_id" => hit.voxel.block().get(),
        "packed" => PackedVoxel::to_script(Some(hit.voxel)),
    })
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Returns the cell that holds a point in the world's local space.
    #[func]
    fn local_to_map(&self, point: Vector3) -> Vector3i {
        // Divided in single precision like the point, so that `3 * 0.1` falls in cell 3.
        let point = check_point("the cell of point", (point / self.cell_size()).core().as_dvec3());
        point.or_report("VoxelWorld.local_to_map").unwrap_or_default().floor().as_ivec3().engine()
    }

    /// Returns the centre of a cell in the world's local space.
    #[func]
    fn map_to_local(&self, cell: Vector3i) -> Vector3 {
        ((cell.core().as_dvec3() + 0.5) * self.cell_size().core().as_dvec3()).engine()
    }

    /// Returns the box around the visible voxels, in the world's local space.
    #[func]
    fn get_aabb(&self) -> Aabb {
        let bounds = self
            .own_handle()
            .may_call("VoxelWorld.get_aabb")
            .then(|| self.own_handle().read(stack::visible_bounds));
        convert::aabb(bounds.flatten(), self.cell_size())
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
            .own_handle()
            .may_call(MEMBER)
            .then(|| ids.collect::<Result<Vec<_>, _>>().or_report(MEMBER));
        excluded.flatten().and_then(|excluded| cast(self, from, to, &excluded)).unwrap_or_default()
    }

    /// Returns the solid cell behind a physics hit, from its global position and normal.
    #[func]
    fn cell_from_hit(&mut self, position: Vector3, normal: Vector3) -> Vector3i {
        const MEMBER: &str = "VoxelWorld.cell_from_hit";
        if !self.own_handle().may_call(MEMBER) {
            return Vector3i::ZERO;
        }
        let (blocks, to_global) = (self.blocks().table.clone(), self.cells_to_global());
        let point = to_global.inverse().transform_point3(position.core().as_dvec3());
        let normal = to_global.matrix3.transpose() * normal.core().as_dvec3();
        let point = check_point("the cell of position", point).or_report(MEMBER);
        let behind = |point| {
            self.own_handle().read(|layers| meshing::cell_behind(layers, &blocks, point, normal))
        };
        point.map(behind).unwrap_or_default().engine()
    }

    /// Returns the meshes that are shown now as `[Transform3D, ArrayMesh, ...]`, in the world's
    /// local space, as [method GridMap.get_meshes] does. Call [method flush] first to include
    /// every edit.
    ///
    /// A [VoxelGI] bakes these, and cannot read shaders. So while one is in the world's viewport and
    /// [member gi_mode] is static, the voxels are meshed anew, with a [StandardMaterial3D] for each look.
    #[func]
    fn get_meshes(&mut self) -> VarArray {
        if !self.own_handle().may_call("VoxelWorld.get_meshes") {
            return VarArray::new();
        }
        if let Some(meshes) = meshes_for_voxel_gi(self) {
            return meshes
                .into_iter()
                .flat_map(|(at, mesh)| [at.to_variant(), mesh.to_variant()])
                .collect();
        }
        mesh_list(self.presenter().map(|p| p.sections().instances.meshes()).unwrap_or_default())
    }

    /// Returns figures on the world: `chunks` with voxels, `triangles`, `far_triangles`, `collision_triangles`,
    /// `pending_chunks` (0 when idle), `voxel_bytes` of storage on all threads, and
    /// `last_frame_usec` of main thread. Any other key is free to change.
    #[func]
    fn get_stats(&mut self) -> VarDictionary {
        if !self.own_handle().may_call("VoxelWorld.get_stats") {
            return VarDictionary::new();
        }
        let (is_presented, time) = (self.is_presented(), self.frame_state().last_frame_time());
        let (sections, world) = (self.presenter().map(|p| p.sections()), self.own_handle().lock());
        vdict! {
            "chunks" => world.layers().iter().map(|l| l.grid().chunks().len() as i64).sum::<i64>(),
            "triangles" => sections.map_or(0, |all| all.instances.triangle_count()) as i64,
            "far_triangles" => sections.map_or(0, |all| all.far.triangle_count()) as i64,
            "collision_triangles" => sections.map_or(0, |all| all.bodies.triangle_count()) as i64,
            "pending_chunks" => if world.is_idle(is_presented) { 0 } else { world.pending().max(1) as i64 },
            "voxel_bytes" => world.bytes() as i64,
            "is_view_complete" => world.is_view_complete() && self.is_joined(),
            "last_frame_usec" => time.as_micros() as i64,
        }
    }

    /// Returns the instance of [member VoxelBlock.scene] in a cell, or `null`. Instances come and
    /// go with the meshes, so call [method flush] first to see every edit. Of several in one cell,
    /// it is the top layer's, and of a merged cell the first shape's.
    #[func]
    fn get_cell_scene(&self, cell: Vector3i) -> Option<Gd<Node3D>> {
        const MEMBER: &str = "VoxelWorld.get_cell_scene";
        let cell = self.own_handle().may_call(MEMBER).then(|| check_cell("cell", cell.core()))?;
        let cell = cell.or_report(MEMBER)?;
        self.presenter()?.sections().scenes.instance_at(cell)
    }
}
