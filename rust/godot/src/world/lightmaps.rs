//! What `LightmapGI` calls on a node that has meshes of its own.

use godot::classes::ArrayMesh;
use godot::prelude::*;
use voxel_arena_core::lightmap::{self, Unwrapped};
use voxel_arena_core::meshing::{self, MeshSettings, Mesher, Section};

use super::VoxelWorld;
use super::output::Output;
use crate::scene::{anchor_transform, fill_unwrapped};

/// Of `GeometryInstance3D.GIMode`.
const GI_MODE_STATIC: i64 = 1;

impl VoxelWorld {
    /// Lays out the voxels as they are now, gives each section with a mesh to `keep` in a stable
    /// order, and numbers the instances that take the lightmaps likewise.
    fn lay_out_lightmaps(&mut self, mut keep: impl FnMut(Section, Unwrapped)) {
        let settings = MeshSettings { collision: false, ceiling: i32::MAX, ..self.mesh_settings() };
        let mut layouts = Vec::new();
        self.shared.read_layers(|layers| {
            let mut mesher = Mesher::default();
            for section in meshing::used_sections(layers, None) {
                let surfaces = mesher.mesh(layers, section, &settings).surfaces;
                if !surfaces.is_empty() {
                    let unwrapped = lightmap::unwrap(section, &surfaces, settings.cell_size);
                    layouts.push((section, unwrapped.layout));
                    keep(section, unwrapped);
                }
            }
        });
        let output = self.output.get_or_insert_with(|| Output::new(self.shared.id));
        output.instances.reserve_lightmapped(&layouts);
        // The meshes that are shown have no UV2 yet.
        output.is_stale = true;
        self.shared.wake();
    }
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Returns the voxels as `[ArrayMesh, Transform3D, ...]` with UV2, in the world's local space
    /// and with every edit so far. [LightmapGI] calls it when it bakes. Equal voxels give the same
    /// meshes in the same order. It is empty for a hidden world, and unless [member gi_mode] is
    /// static.
    #[func]
    fn get_bake_meshes(&mut self) -> VarArray {
        let mut sections = Vec::new();
        if self.shared.may_call("VoxelWorld.get_bake_meshes")
            && self.gi_mode == GI_MODE_STATIC
            && self.base().is_visible_in_tree()
        {
            self.lay_out_lightmaps(|section, unwrapped| sections.push((section, unwrapped)));
        }
        let entry = |(section, unwrapped): (Section, Unwrapped)| {
            let mut mesh = ArrayMesh::new_gd();
            // The bake knows of no override but a `MeshInstance3D`'s.
            fill_unwrapped(&mut mesh, &unwrapped, |material| {
                self.material_override.clone().or_else(|| self.blocks.material(material))
            });
            [mesh.to_variant(), anchor_transform(section, self.cell_size).to_variant()]
        };
        sections.into_iter().flat_map(entry).collect()
    }

    /// Returns the rendering instance that shows one mesh of [method get_bake_meshes], or an empty
    /// [RID] if there is no such mesh. [LightmapGI] calls it to hand out its lightmaps.
    #[func]
    fn get_bake_mesh_instance(&mut self, index: i64) -> Rid {
        if !self.shared.may_call("VoxelWorld.get_bake_mesh_instance") {
            return Rid::Invalid;
        }
        if !self.output.as_ref().is_some_and(|output| output.instances.is_lightmapped()) {
            self.lay_out_lightmaps(|_, _| {});
        }
        let output = self.output.as_ref().zip(usize::try_from(index).ok());
        let rid = output.and_then(|(output, index)| output.instances.lightmapped_rid(index));
        rid.unwrap_or(Rid::Invalid)
    }
}
