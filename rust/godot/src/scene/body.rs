//! One physics body, and the shapes that go on it.

use std::collections::BTreeSet;
use std::mem::{replace, take};

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyParameter, BodyState};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::meshing::Section;

use super::shape::{PartShape, Shape};
use super::{Location, jolt};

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

/// Once a body's changes would have this many shapes put together again, which takes about 2 ms, it
/// leaves its space for them. It is then rebuilt only once, but what touches it sees it go and come.
const MAX_REBUILT_SHAPES: usize = 4096;
/// The first rebuild of a frame finds nothing in the cache, and takes as long as this many.
const COLD_REBUILDS: usize = 4;

/// One shape on the server.
#[derive(PartialEq)]
struct Slot {
    section: Section,
    part: PartShape,
    local: Transform3D,
}

/// The shapes of one region. Jolt smooths edges only within a body, but rebuilds a whole body on
/// each change, so neither one body nor one for each section would do.
///
/// Changes reach the server together, in [`Self::apply`].
pub(super) struct Body {
    pub(super) rid: Rid,
    /// In the world's own space: the anchor of its first section. Jolt keeps the bounds of a body's
    /// shapes in 16-bit floats, and a shape with no offset is replaced in one rebuild.
    origin: Vector3,
    /// The server's shapes in its order.
    slots: Vec<Slot>,
    /// With the changes.
    sections: FxHashSet<Section>,
    /// The changes: the places of the slots that go, and the slots that come.
    outdated: BTreeSet<usize>,
    missing: Vec<Slot>,
    is_configured: bool,
}

impl Drop for Body {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.rid);
    }
}

impl Body {
    pub(super) fn new(owner: InstanceId, first: &Shape) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let rid = server.body_create();
        server.body_attach_object_instance_id(rid, owner.to_i64().cast_unsigned());
        // As a node's body is, or the mouse would pick what lies behind it.
        server.body_set_ray_pickable(rid, true);
        let (origin, (slots, sections, outdated, missing)) =
            (first.local.origin, Default::default());
        Self { rid, origin, slots, sections, outdated, missing, is_configured: false }
    }

    pub(super) fn sections(&self) -> &FxHashSet<Section> {
        &self.sections
    }

    /// The parts that it has already stay.
    pub(super) fn set(&mut self, section: Section, shape: &Shape) {
        self.remove(section);
        self.sections.insert(section);
        let local = shape.local.translated(-self.origin).scaled(jolt::body_scale().recip());
        for part in &shape.parts {
            let slot = Slot { section, part: part.clone(), local };
            match self.outdated.iter().find(|&&place| self.slots[place] == slot) {
                Some(&kept) => _ = self.outdated.remove(&kept),
                None => self.missing.push(slot),
            }
        }
    }

    pub(super) fn remove(&mut self, section: Section) {
        if self.sections.remove(&section) {
            self.missing.retain(|slot| slot.section != section);
            self.outdated
                .extend((0..self.slots.len()).filter(|&at| self.slots[at].section == section));
        }
    }

    fn shape_count(&self) -> usize {
        self.slots.len() + self.missing.len()
    }

    /// How often its changes would rebuild it, within its space.
    fn rebuilds(&self) -> usize {
        let replacing = self.missing.iter().rev().take(self.outdated.len());
        let moved = replacing.filter(|slot| slot.local != Transform3D::IDENTITY);
        self.outdated.len().max(self.missing.len()) + moved.count()
    }

    /// Whether its changes should be applied before more come, so that it can stay in its space.
    pub(super) fn has_many_changes(&self) -> bool {
        self.is_configured && 3 * self.rebuilds() * self.shape_count() > MAX_REBUILT_SHAPES
    }

    /// About how many shapes [`Self::apply`] has the engine go through, with some `more` changes.
    pub(super) fn work(&self, more: usize) -> usize {
        let shapes = self.shape_count();
        COLD_REBUILDS * shapes + ((self.rebuilds() + more) * shapes).min(MAX_REBUILT_SHAPES)
    }

    /// Makes the changes in the fewest calls, since each one rebuilds the body. One that
    /// `is_temporary` loses its contacts soon anyway.
    pub(super) fn apply(
        &mut self,
        location: &Location,
        settings: &BodySettings,
        is_temporary: bool,
    ) {
        let (mut server, rebuilds) = (PhysicsServer3D::singleton(), self.rebuilds());
        let is_costly = is_temporary || rebuilds * self.shape_count() > MAX_REBUILT_SHAPES;
        // A moving body would drop its riders.
        if rebuilds > 2 && is_costly && jolt::is_used() && !settings.is_kinematic {
            server.body_set_space(self.rid, Rid::Invalid);
            self.is_configured = false;
        }
        for place in take(&mut self.outdated).into_iter().rev() {
            if let Some(slot) = self.missing.pop() {
                server.body_set_shape(self.rid, place as i32, slot.part.rid());
                // Jolt forgets the transform along with the old shape.
                server.body_set_shape_transform(self.rid, place as i32, slot.local);
                self.slots[place] = slot;
            } else {
                server.body_remove_shape(self.rid, place as i32);
                self.slots.remove(place);
            }
        }
        for slot in take(&mut self.missing) {
            server.body_add_shape_ex(self.rid, slot.part.rid()).transform(slot.local).done();
            self.slots.push(slot);
        }
        if !replace(&mut self.is_configured, true) {
            self.configure(location, settings);
        }
        self.update_queries(location);
    }

    pub(super) fn place(&self, location: &Location) {
        let transform = location.transform.translated_local(self.origin);
        let transform = transform.scaled_local(jolt::body_scale()).to_variant();
        PhysicsServer3D::singleton().body_set_state(self.rid, BodyState::TRANSFORM, &transform);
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
