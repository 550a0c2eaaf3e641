//! The sections' meshes on the rendering server.

use godot::classes::rendering_server::{InstanceFlags, ShadowCastingSetting};
use godot::classes::{ArrayMesh, Material, RenderingServer};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::meshing::{Section, Surface};

use super::{Stage, anchor_transform, array_mesh};
use crate::blocks::CompiledBlocks;

/// As in `GeometryInstance3D`.
#[derive(Clone, Default, PartialEq)]
pub struct DrawSettings {
    pub cast_shadow: i32,
    pub gi_mode: i32,
    pub material_override: Option<Gd<Material>>,
    pub render_layers: u32,
}

struct Instance {
    rid: Rid,
    mesh: Gd<ArrayMesh>,
    local: Transform3D,
    triangles: usize,
}

impl Drop for Instance {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.rid);
    }
}

impl Instance {
    fn place(&self, stage: &Stage) {
        RenderingServer::singleton().instance_set_transform(self.rid, stage.transform * self.local);
    }

    fn enter(&self, stage: &Stage) {
        RenderingServer::singleton().instance_set_scenario(self.rid, stage.scenario());
    }

    fn configure(&self, settings: &DrawSettings) {
        let mut server = RenderingServer::singleton();
        let material =
            settings.material_override.as_ref().map_or(Rid::Invalid, |material| material.get_rid());
        server.instance_geometry_set_material_override(self.rid, material);
        server.instance_geometry_set_cast_shadows_setting(
            self.rid,
            ShadowCastingSetting::from_ord(settings.cast_shadow),
        );
        server.instance_geometry_set_flag(
            self.rid,
            InstanceFlags::USE_BAKED_LIGHT,
            settings.gi_mode == 1,
        );
        server.instance_geometry_set_flag(
            self.rid,
            InstanceFlags::USE_DYNAMIC_GI,
            settings.gi_mode == 2,
        );
        server.instance_set_layer_mask(self.rid, settings.render_layers);
    }
}

/// One instance for each section that has something to draw.
pub struct Instances {
    owner: InstanceId,
    // Before the settings, so that instances are freed before their override material.
    sections: FxHashMap<Section, Instance>,
    stage: Stage,
    settings: DrawSettings,
}

impl Instances {
    pub fn new(owner: InstanceId) -> Self {
        Self {
            owner,
            sections: FxHashMap::default(),
            stage: Stage::default(),
            settings: DrawSettings::default(),
        }
    }

    pub fn update(&mut self, stage: &Stage, settings: DrawSettings) {
        for instance in
            self.sections.values().take_while(|_| *stage != self.stage || settings != self.settings)
        {
            if stage.transform != self.stage.transform {
                instance.place(stage);
            }
            if stage.world != self.stage.world {
                instance.enter(stage);
            }
            if settings != self.settings {
                instance.configure(&settings);
            }
        }
        (self.stage, self.settings) = (stage.clone(), settings);
    }

    pub fn set(
        &mut self,
        section: Section,
        surfaces: &[Surface],
        blocks: &CompiledBlocks,
        cell_size: Vector3,
    ) {
        if surfaces.is_empty() {
            self.sections.remove(&section);
            return;
        }
        let mut server = RenderingServer::singleton();
        let mesh = array_mesh(
            surfaces.iter().map(|surface| (surface, blocks.material(surface.material))),
            true,
        );
        let instance = self.sections.entry(section).or_insert_with(|| {
            let instance = Instance {
                rid: server.instance_create(),
                mesh: mesh.clone(),
                local: Transform3D::IDENTITY,
                triangles: 0,
            };
            server.instance_attach_object_instance_id(
                instance.rid,
                self.owner.to_i64().cast_unsigned(),
            );
            instance.configure(&self.settings);
            instance.enter(&self.stage);
            instance
        });
        server.instance_set_base(instance.rid, mesh.get_rid());
        (instance.mesh, instance.local) = (mesh, anchor_transform(section, cell_size));
        instance.triangles = surfaces.iter().map(Surface::triangle_count).sum();
        instance.place(&self.stage);
    }

    /// Each mesh with its transform in the world's own space, in a stable order.
    pub fn meshes(&self) -> Vec<(Transform3D, Gd<ArrayMesh>)> {
        let mut sections: Vec<_> = self.sections.iter().collect();
        sections.sort_unstable_by_key(|(section, _)| section.0.to_array());
        sections.into_iter().map(|(_, instance)| (instance.local, instance.mesh.clone())).collect()
    }

    pub fn triangle_count(&self) -> usize {
        self.sections.values().map(|instance| instance.triangles).sum()
    }
}
