//! One physics body, and the shapes that go on it.

use godot::classes::physics_server_3d::{BodyMode, BodyParameter, BodyState};
use godot::classes::{ConcavePolygonShape3D, PhysicsServer3D};
use godot::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::meshing::{Collider, Section};

use super::debug_outline::DebugOutline;
use super::{Stage, anchor_transform};
use crate::convert;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct BodySettings {
    pub layer: u32,
    pub mask: u32,
    /// Negative if rough, as the server takes it.
    pub friction: f32,
    /// Negative if absorbent.
    pub bounce: f32,
    pub is_kinematic: bool,
    /// In cells; 0 for one body.
    pub region_size: i32,
}

impl BodySettings {
    /// Regions are centred on the origin, so that most levels lie in one.
    pub(super) fn region_of(&self, section: Section) -> IVec3 {
        let cells = section.cells();
        match self.region_size {
            0 => IVec3::ZERO,
            size => (cells.min + cells.size() / 2 + size / 2).div_euclid(IVec3::splat(size)),
        }
    }
}

/// One section's collider.
pub struct Shape {
    pub(super) resource: Gd<ConcavePolygonShape3D>,
    pub(super) local: Transform3D,
    /// In the world's own space.
    pub(super) bounds: Aabb,
    pub(super) fingerprint: u64,
    pub(super) triangles: usize,
    pub(super) outline: Option<DebugOutline>,
}

impl Shape {
    pub(super) fn new(section: Section, collider: &Collider, cell_size: Vector3) -> Self {
        let mut resource = ConcavePolygonShape3D::new_gd();
        resource.set_faces(&convert::face_array(&collider.triangles));
        Self {
            resource,
            local: anchor_transform(section, cell_size),
            bounds: convert::aabb(Some(section.cells().grown(1)), cell_size),
            fingerprint: collider.fingerprint,
            triangles: collider.triangles.len(),
            outline: None,
        }
    }

    /// The same shape of the physics engine, for another world.
    pub fn shared(&self) -> Self {
        Self { resource: self.resource.clone(), outline: None, ..*self }
    }
}

/// The shapes of one region. Jolt smooths edges only within a body, but rebuilds a whole body on
/// each change, so neither one body nor one for each section would do.
pub(super) struct Body {
    pub(super) rid: Rid,
    /// In the order of the server's shape indices.
    pub(super) sections: Vec<Section>,
}

impl Drop for Body {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.rid);
    }
}

impl Body {
    pub(super) fn new(owner: InstanceId) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let rid = server.body_create();
        server.body_attach_object_instance_id(rid, owner.to_i64().cast_unsigned());
        Self { rid, sections: Vec::new() }
    }

    pub(super) fn add(&mut self, section: Section, shape: &Shape) {
        PhysicsServer3D::singleton()
            .body_add_shape_ex(self.rid, shape.resource.get_rid())
            .transform(shape.local)
            .done();
        self.sections.push(section);
    }

    pub(super) fn place(&self, stage: &Stage) {
        PhysicsServer3D::singleton().body_set_state(
            self.rid,
            BodyState::TRANSFORM,
            &stage.transform.to_variant(),
        );
    }

    pub(super) fn configure(&self, stage: &Stage, settings: &BodySettings) {
        let mut server = PhysicsServer3D::singleton();
        // Static while it is placed, since a kinematic body would sweep there and fling its riders.
        server.body_set_mode(self.rid, BodyMode::STATIC);
        self.place(stage);
        server.body_set_collision_layer(self.rid, settings.layer);
        server.body_set_collision_mask(self.rid, settings.mask);
        server.body_set_param(self.rid, BodyParameter::FRICTION, &settings.friction.to_variant());
        server.body_set_param(self.rid, BodyParameter::BOUNCE, &settings.bounce.to_variant());
        server.body_set_space(
            self.rid,
            stage.world.as_ref().map_or(Rid::Invalid, |world| world.get_space()),
        );
        if settings.is_kinematic {
            server.body_set_mode(self.rid, BodyMode::KINEMATIC);
        }
    }

    /// Godot Physics shows new shapes to rays only after its next step, or a call such as this.
    pub(super) fn publish(&self, stage: &Stage) {
        if stage.world.is_some() {
            PhysicsServer3D::singleton().body_apply_central_impulse(self.rid, Vector3::ZERO);
        }
    }
}
