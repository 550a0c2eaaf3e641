//! One mesh on the rendering server.

use godot::classes::rendering_server::{InstanceFlags, ShadowCastingSetting};
use godot::classes::{ArrayMesh, Material, RenderingServer};
use godot::prelude::*;

use super::Location;

/// As in `GeometryInstance3D`.
#[derive(Clone, Default, PartialEq)]
pub struct DrawSettings {
    pub cast_shadow: i32,
    pub gi_mode: i32,
    pub material_override: Option<Gd<Material>>,
    pub render_layers: u32,
}

/// What a section looks like. Clones share the mesh.
#[derive(Clone)]
pub struct Drawing {
    pub(super) mesh: Gd<ArrayMesh>,
    pub(super) local: Transform3D,
    pub(super) triangles: usize,
}

pub(super) struct Instance {
    pub rid: Rid,
    pub drawing: Drawing,
}

impl Drop for Instance {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.rid);
    }
}

impl Instance {
    pub fn new(
        owner: InstanceId,
        drawing: Drawing,
        location: &Location,
        settings: &DrawSettings,
    ) -> Self {
        let mut server = RenderingServer::singleton();
        let instance = Self { rid: server.instance_create(), drawing };
        server.instance_attach_object_instance_id(instance.rid, owner.to_i64().cast_unsigned());
        instance.configure(settings);
        instance.enter(location);
        server.instance_set_base(instance.rid, instance.drawing.mesh.get_rid());
        instance.place(location);
        instance
    }

    pub fn replace(&mut self, drawing: Drawing, location: &Location) {
        RenderingServer::singleton().instance_set_base(self.rid, drawing.mesh.get_rid());
        self.drawing = drawing;
        self.place(location);
    }

    pub fn place(&self, location: &Location) {
        let transform = location.transform * self.drawing.local;
        RenderingServer::singleton().instance_set_transform(self.rid, transform);
    }

    pub fn enter(&self, location: &Location) {
        RenderingServer::singleton().instance_set_scenario(self.rid, location.scenario());
    }

    pub fn configure(&self, settings: &DrawSettings) {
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
