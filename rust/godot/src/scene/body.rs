//! One physics body, and the shapes that go on it.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyParameter, BodyState};
use godot::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::meshing::Section;

use super::Location;
use super::shape::{PartShape, Shape};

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
    pub(super) fn suits_temporary_bodies(&self) -> bool {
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

/// The shapes of one region. Jolt smooths edges only within a body, but rebuilds a whole body on
/// each change, so neither one body nor one for each section would do.
pub(super) struct Body {
    pub(super) rid: Rid,
    /// The server's shapes in its order, each with its section.
    shapes: Vec<(Section, Rid)>,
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
        // As a node's body is, or the mouse would pick what lies behind it.
        server.body_set_ray_pickable(rid, true);
        Self { rid, shapes: Vec::new() }
    }

    fn add(&mut self, section: Section, part: Rid, local: Transform3D) {
        PhysicsServer3D::singleton().body_add_shape_ex(self.rid, part).transform(local).done();
        self.shapes.push((section, part));
    }

    pub(super) fn add_all(&mut self, section: Section, shape: &Shape) {
        shape.parts.iter().for_each(|part| self.add(section, part.rid(), shape.local));
    }

    /// Gives a section these parts in the fewest calls, since each one rebuilds the body: those that
    /// it has already stay, and new ones take the places of old ones.
    pub(super) fn set(&mut self, section: Section, shape: &Shape) {
        let mut missing = Vec::from_iter(shape.parts.iter().map(PartShape::rid));
        let mut outdated = Vec::new();
        for place in self.places_of(section) {
            match missing.iter().position(|&part| part == self.shapes[place].1) {
                Some(kept) => _ = missing.remove(kept),
                None => outdated.push(place),
            }
        }
        for place in outdated.into_iter().rev() {
            match missing.pop() {
                Some(part) => self.replace_at(place, part, shape.local),
                None => self.remove_at(place),
            }
        }
        missing.into_iter().for_each(|part| self.add(section, part, shape.local));
    }

    pub(super) fn remove(&mut self, section: Section) {
        self.places_of(section).into_iter().rev().for_each(|place| self.remove_at(place));
    }

    fn replace_at(&mut self, place: usize, part: Rid, local: Transform3D) {
        let mut server = PhysicsServer3D::singleton();
        server.body_set_shape(self.rid, place as i32, part);
        // Jolt forgets the transform along with the old shape.
        server.body_set_shape_transform(self.rid, place as i32, local);
        self.shapes[place].1 = part;
    }

    fn remove_at(&mut self, place: usize) {
        self.shapes.remove(place);
        PhysicsServer3D::singleton().body_remove_shape(self.rid, place as i32);
    }

    /// Once for each part.
    pub(super) fn sections(&self) -> impl Iterator<Item = Section> {
        self.shapes.iter().map(|&(section, _)| section)
    }

    fn places_of(&self, section: Section) -> Vec<usize> {
        (0..self.shapes.len()).filter(|&place| self.shapes[place].0 == section).collect()
    }

    pub(super) fn place(&self, location: &Location) {
        PhysicsServer3D::singleton().body_set_state(
            self.rid,
            BodyState::TRANSFORM,
            &location.transform.to_variant(),
        );
    }

    /// Until [`Self::configure`].
    pub(super) fn leave_space(&self) {
        PhysicsServer3D::singleton().body_set_space(self.rid, Rid::Invalid);
    }

    pub(super) fn configure(&self, location: &Location, settings: &BodySettings) {
        let mut server = PhysicsServer3D::singleton();
        // Static while it is placed, since a kinematic body would sweep there and fling its riders.
        server.body_set_mode(self.rid, BodyMode::STATIC);
        self.place(location);
        server.body_set_collision_layer(self.rid, settings.layer);
        server.body_set_collision_mask(self.rid, settings.mask);
        server.body_set_param(self.rid, BodyParameter::FRICTION, &settings.friction.to_variant());
        server.body_set_param(self.rid, BodyParameter::BOUNCE, &settings.bounce.to_variant());
        server.body_set_space(
            self.rid,
            location.world.as_ref().map_or(Rid::Invalid, |world| world.get_space()),
        );
        if settings.is_kinematic {
            server.body_set_mode(self.rid, BodyMode::KINEMATIC);
            // Godot Physics moves it to where it was last placed as such, at first the origin.
            self.place(location);
        }
    }

    /// Godot Physics shows new shapes to rays only after its next step, or a call such as this.
    pub(super) fn update_queries(&self, location: &Location) {
        if location.world.is_some() {
            PhysicsServer3D::singleton().body_apply_central_impulse(self.rid, Vector3::ZERO);
        }
    }
}
