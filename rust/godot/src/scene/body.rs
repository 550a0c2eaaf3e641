//! One physics body, and the shapes that go on it.

use std::mem::{replace, take};

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyParameter, BodyState};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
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

/// Once a body's changes would have this many shapes put together again, it leaves its space for them.
/// It is then rebuilt only once, but areas and bodies that touch it see it go and come.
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
    /// The server's shapes in its order.
    slots: Vec<Slot>,
    /// With the changes, each with its number of parts.
    sections: FxHashMap<Section, usize>,
    /// The sections that have changed, and what they are to have.
    changed: FxHashSet<Section>,
    wanted: Vec<Slot>,
    /// How many slots those sections have on the server.
    outdated: usize,
    is_configured: bool,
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
        let (slots, sections, changed, wanted) = Default::default();
        Self { rid, slots, sections, changed, wanted, outdated: 0, is_configured: false }
    }

    pub(super) fn sections(&self) -> impl Iterator<Item = Section> {
        self.sections.keys().copied()
    }

    pub(super) fn has(&self, section: Section) -> bool {
        self.sections.contains_key(&section)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sections.is_empty()
    }

    pub(super) fn set(&mut self, section: Section, shape: &Shape) {
        self.remove(section);
        self.sections.insert(section, shape.parts.len());
        let local = shape.local.scaled(Vector3::ONE * jolt::body_magnification());
        self.wanted.extend(shape.parts.iter().map(|part| Slot {
            section,
            part: part.clone(),
            local,
        }));
    }

    pub(super) fn remove(&mut self, section: Section) {
        let parts = self.sections.remove(&section).unwrap_or(0);
        if self.changed.insert(section) {
            self.outdated += parts;
        } else {
            self.wanted.retain(|slot| slot.section != section);
        }
    }

    /// About how many shapes [`Self::apply`] has the engine go through.
    pub(super) fn work(&self) -> usize {
        let shapes = self.slots.len() + self.wanted.len();
        let rebuilt = ((self.wanted.len() + self.outdated) * shapes).min(MAX_REBUILT_SHAPES);
        if self.changed.is_empty() { 0 } else { COLD_REBUILDS * shapes + rebuilt }
    }

    /// Makes the changes in the fewest calls, since each one rebuilds the body: the parts that it has
    /// already stay, and new ones take the places of old ones.
    pub(super) fn apply(&mut self, location: &Location, settings: &BodySettings) {
        if self.changed.is_empty() {
            return;
        }
        let (changed, mut missing) = (take(&mut self.changed), take(&mut self.wanted));
        let mut outdated = Vec::with_capacity(take(&mut self.outdated));
        for (place, slot) in
            self.slots.iter().enumerate().filter(|s| changed.contains(&s.1.section))
        {
            match missing.iter().position(|wanted| wanted == slot) {
                Some(kept) => _ = missing.remove(kept),
                None => outdated.push(place),
            }
        }
        let moved =
            missing.iter().take(outdated.len()).filter(|s| s.local != Transform3D::IDENTITY);
        let calls = outdated.len().max(missing.len()) + moved.count();
        let is_costly =
            calls > 2 && calls * (self.slots.len() + missing.len()) > MAX_REBUILT_SHAPES;
        let mut server = PhysicsServer3D::singleton();
        // A moving body would drop its riders.
        if is_costly && jolt::is_used() && !settings.is_kinematic {
            server.body_set_space(self.rid, Rid::Invalid);
            self.is_configured = false;
        }
        for place in outdated.into_iter().rev() {
            if let Some(slot) = missing.pop() {
                server.body_set_shape(self.rid, place as i32, slot.part.rid());
                // Jolt forgets the transform along with the old shape.
                server.body_set_shape_transform(self.rid, place as i32, slot.local);
                self.slots[place] = slot;
            } else {
                server.body_remove_shape(self.rid, place as i32);
                self.slots.remove(place);
            }
        }
        for slot in missing {
            server.body_add_shape_ex(self.rid, slot.part.rid()).transform(slot.local).done();
            self.slots.push(slot);
        }
        if !replace(&mut self.is_configured, true) {
            self.configure(location, settings);
        }
        self.update_queries(location);
    }

    pub(super) fn place(&self, location: &Location) {
        let transform = location.transform.scaled_local(Vector3::ONE / jolt::body_magnification());
        let state = BodyState::TRANSFORM;
        PhysicsServer3D::singleton().body_set_state(self.rid, state, &transform.to_variant());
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
