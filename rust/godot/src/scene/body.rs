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
    /// Small regions gain nothing, and a moving body that is replaced would drop its riders.
    pub(super) fn suits_annexes(&self) -> bool {
        !self.is_kinematic && !(1..128).contains(&self.region_size)
    }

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
    /// Those of the collider's parts that are made so far.
    pub(super) parts: Vec<Gd<ConcavePolygonShape3D>>,
    pub(super) local: Transform3D,
    /// In the world's own space.
    pub(super) bounds: Aabb,
    pub(super) fingerprint: u64,
    pub(super) triangles: usize,
    pub(super) outlines: Vec<DebugOutline>,
}

impl Shape {
    /// With no part made yet.
    pub fn new(section: Section, collider: &Collider, cell_size: Vector3) -> Self {
        Self {
            parts: Vec::new(),
            local: anchor_transform(section, cell_size),
            bounds: convert::aabb(Some(section.cells().grown(1)), cell_size),
            fingerprint: collider.fingerprint,
            triangles: collider.triangles.len(),
            outlines: Vec::new(),
        }
    }

    /// Makes the next part of its collider, if there is one.
    pub(super) fn make_part(&mut self, collider: &Collider) -> Option<Rid> {
        let triangles = collider.parts().nth(self.parts.len())?;
        let mut part = ConcavePolygonShape3D::new_gd();
        part.set_faces(&convert::face_array(triangles));
        self.parts.push(part);
        self.parts.last().map(|part| part.get_rid())
    }

    /// The same shape of the physics engine, for another world.
    pub fn shared(&self) -> Self {
        Self { parts: self.parts.clone(), outlines: Vec::new(), ..*self }
    }
}

/// The shapes of one region. Jolt smooths edges only within a body, but rebuilds a whole body on
/// each change, so neither one body nor one for each section would do.
pub(super) struct Body {
    pub(super) rid: Rid,
    /// The section of each of the server's shapes.
    sections: Vec<Section>,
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

    pub(super) fn add(&mut self, section: Section, part: Rid, local: Transform3D) {
        PhysicsServer3D::singleton().body_add_shape_ex(self.rid, part).transform(local).done();
        self.sections.push(section);
    }

    pub(super) fn add_all(&mut self, section: Section, shape: &Shape) {
        shape.parts.iter().for_each(|part| self.add(section, part.get_rid(), shape.local));
    }

    /// Gives a section these parts. It reuses their places, since each call rebuilds the body.
    pub(super) fn set(&mut self, section: Section, shape: &Shape, has_moved: bool) {
        let mut server = PhysicsServer3D::singleton();
        self.truncate(section, shape.parts.len());
        let mut places = self.places_of(section).into_iter();
        for part in shape.parts.iter().map(|part| part.get_rid()) {
            let Some(place) = places.next() else {
                self.add(section, part, shape.local);
                continue;
            };
            server.body_set_shape(self.rid, place as i32, part);
            if has_moved {
                server.body_set_shape_transform(self.rid, place as i32, shape.local);
            }
        }
    }

    /// Removes all but the first `count` parts of a section.
    pub(super) fn truncate(&mut self, section: Section, count: usize) {
        for place in self.places_of(section).into_iter().skip(count).rev() {
            self.sections.remove(place);
            PhysicsServer3D::singleton().body_remove_shape(self.rid, place as i32);
        }
    }

    /// Once for each part.
    pub(super) fn sections(&self) -> impl Iterator<Item = Section> {
        self.sections.iter().copied()
    }

    fn places_of(&self, section: Section) -> Vec<usize> {
        (0..self.sections.len()).filter(|&place| self.sections[place] == section).collect()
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
