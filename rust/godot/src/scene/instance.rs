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

/// A mesh and its place in the world. Clones share the mesh.
#[derive(Clone)]
pub struct Drawing {
    pub mesh: Gd<ArrayMesh>,
    pub local: Transform3D,
    pub(super) triangles: usize,
}

pub(super) struct Instance {
    pub rid: Rid,
    pub drawing: Drawing,
    /// Whether the far view shows its place instead; none until that has been asked.
    pub is_replaced_by_far: Option<bool>,
    /// Whether no camera can see it. It still casts shadows.
    is_occluded: bool,
}

impl Drop for Instance {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.rid);
    }
}

impl Instance {
    /// It is not drawn before [`Self::enter`].
    pub fn new(drawing: Drawing) -> Self {
        let mut server = RenderingServer::singleton();
        let rid = server.instance_create();
        server.instance_set_base(rid, drawing.mesh.get_rid());
        Self { rid, drawing, is_replaced_by_far: None, is_occluded: false }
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

    /// Puts it into the scenario of `location`, and places it there.
    pub fn enter(&self, location: &Location) {
        let scenario = location.world.as_ref().map_or(Rid::Invalid, |world| world.get_scenario());
        RenderingServer::singleton().instance_set_scenario(self.rid, scenario);
        self.place(location);
    }

    pub fn set_occluded(&mut self, is_occluded: bool, settings: &DrawSettings) {
        if std::mem::replace(&mut self.is_occluded, is_occluded) != is_occluded {
            self.update_visibility(settings);
        }
    }

    /// Follows `is_replaced_by_far` and `is_occluded`.
    pub fn update_visibility(&self, settings: &DrawSettings) {
        use ShadowCastingSetting as S;
        let (mut server, own) = (RenderingServer::singleton(), S::from_ord(settings.cast_shadow));
        let is_visible =
            self.is_replaced_by_far != Some(true) && !(self.is_occluded && own == S::OFF);
        server.instance_set_visible(self.rid, is_visible);
        let shadows = if self.is_occluded && own == S::ON { S::SHADOWS_ONLY } else { own };
        server.instance_geometry_set_cast_shadows_setting(self.rid, shadows);
    }

    pub fn configure(&self, settings: &DrawSettings) {
        let mut server = RenderingServer::singleton();
        let material =
            settings.material_override.as_ref().map_or(Rid::Invalid, |material| material.get_rid());
        server.instance_geometry_set_material_override(self.rid, material);
        let shadows = ShadowCastingSetting::from_ord(settings.cast_shadow);
        server.instance_geometry_set_cast_shadows_setting(self.rid, shadows);
        if self.is_occluded {
            self.update_visibility(settings);
        }
        let (is_static, is_dynamic) = (settings.gi_mode == 1, settings.gi_mode == 2);
        server.instance_geometry_set_flag(self.rid, InstanceFlags::USE_BAKED_LIGHT, is_static);
        server.instance_geometry_set_flag(self.rid, InstanceFlags::USE_DYNAMIC_GI, is_dynamic);
        server.instance_set_layer_mask(self.rid, settings.render_layers);
    }
}
