//! The sections' colliders on the physics server.

use godot::classes::physics_server_3d::{BodyMode, BodyParameter, BodyState};
use godot::classes::{ConcavePolygonShape3D, PhysicsServer3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::meshing::{Collider, Section};

use super::debug_outline::DebugOutline;
use super::{Stage, anchor_transform, wake};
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
    fn region_of(&self, section: Section) -> IVec3 {
        let cells = section.cells();
        match self.region_size {
            0 => IVec3::ZERO,
            size => (cells.min + cells.size() / 2 + size / 2).div_euclid(IVec3::splat(size)),
        }
    }
}

struct Shape {
    resource: Gd<ConcavePolygonShape3D>,
    local: Transform3D,
    /// In the world's own space.
    bounds: Aabb,
    fingerprint: u64,
    triangles: usize,
    outline: Option<DebugOutline>,
}

/// The shapes of one region. Jolt smooths edges only within a body, but rebuilds a whole body on
/// each change, so neither one body nor one for each section would do.
struct Body {
    rid: Rid,
    /// In the order of the server's shape indices.
    sections: Vec<Section>,
}

impl Drop for Body {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.rid);
    }
}

impl Body {
    fn new(owner: InstanceId) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let rid = server.body_create();
        server.body_attach_object_instance_id(rid, owner.to_i64().cast_unsigned());
        Self { rid, sections: Vec::new() }
    }

    fn add(&mut self, section: Section, shape: &Shape) {
        PhysicsServer3D::singleton()
            .body_add_shape_ex(self.rid, shape.resource.get_rid())
            .transform(shape.local)
            .done();
        self.sections.push(section);
    }

    fn place(&self, stage: &Stage) {
        PhysicsServer3D::singleton().body_set_state(
            self.rid,
            BodyState::TRANSFORM,
            &stage.transform.to_variant(),
        );
    }

    fn configure(&self, stage: &Stage, settings: &BodySettings) {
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
    fn publish(&self, stage: &Stage) {
        if stage.world.is_some() {
            PhysicsServer3D::singleton().body_apply_central_impulse(self.rid, Vector3::ZERO);
        }
    }
}

/// One shape for each section that collides, on one body for each region.
pub struct Bodies {
    owner: InstanceId,
    // Before the shapes, so that bodies are freed first and not rebuilt for each shape that goes.
    regions: FxHashMap<IVec3, Body>,
    shapes: FxHashMap<Section, Shape>,
    stage: Stage,
    settings: BodySettings,
}

impl Drop for Bodies {
    fn drop(&mut self) {
        self.wake_all();
    }
}

impl Bodies {
    pub fn new(owner: InstanceId) -> Self {
        let (regions, shapes, stage, settings) = Default::default();
        Self { owner, regions, shapes, stage, settings }
    }

    pub fn update(&mut self, stage: &Stage, settings: BodySettings) {
        let is_same_setup = stage.world == self.stage.world && settings == self.settings;
        // A kinematic body wakes what it touches by itself.
        let has_jumped = stage.transform != self.stage.transform && !settings.is_kinematic;
        if !is_same_setup || has_jumped {
            self.wake_all();
        }
        if settings.region_size != self.settings.region_size {
            self.regions.clear();
            for (&section, shape) in &self.shapes {
                self.regions
                    .entry(settings.region_of(section))
                    .or_insert_with(|| Body::new(self.owner))
                    .add(section, shape);
            }
        }
        for body in self.regions.values() {
            if !is_same_setup {
                body.configure(stage, &settings);
                body.publish(stage);
            } else if stage.transform != self.stage.transform {
                body.place(stage);
            }
        }
        if *stage != self.stage {
            self.shapes
                .values()
                .flat_map(|shape| &shape.outline)
                .for_each(|outline| outline.place(stage));
        }
        (self.stage, self.settings) = (stage.clone(), settings);
    }

    pub fn set(&mut self, section: Section, collider: &Collider, cell_size: Vector3) {
        let local = anchor_transform(section, cell_size);
        if let Some(old) = self.shapes.get(&section) {
            if old.fingerprint == collider.fingerprint && old.local == local {
                return;
            }
            self.wake(old.bounds);
        }
        if collider.triangles.is_empty() {
            return self.remove(section);
        }
        let mut resource = ConcavePolygonShape3D::new_gd();
        resource.set_faces(&convert::face_array(&collider.triangles));
        let bounds = convert::aabb(Some(section.cells().grown(1)), cell_size);
        let shape = Shape {
            outline: DebugOutline::of(collider, local, &self.stage),
            resource,
            local,
            bounds,
            fingerprint: collider.fingerprint,
            triangles: collider.triangles.len(),
        };

        let body = self.regions.entry(self.settings.region_of(section)).or_insert_with(|| {
            let body = Body::new(self.owner);
            body.configure(&self.stage, &self.settings);
            body
        });
        match self.shapes.get(&section).zip(body.sections.iter().position(|&held| held == section))
        {
            Some((old, index)) => {
                let mut server = PhysicsServer3D::singleton();
                server.body_set_shape(body.rid, index as i32, shape.resource.get_rid());
                if old.local != local {
                    server.body_set_shape_transform(body.rid, index as i32, local);
                }
            }
            None => body.add(section, &shape),
        }
        body.publish(&self.stage);
        self.shapes.insert(section, shape);
    }

    fn remove(&mut self, section: Section) {
        let region = self.settings.region_of(section);
        let Some(body) = self.regions.get_mut(&region) else { return };
        let Some(index) = body.sections.iter().position(|&held| held == section) else { return };
        body.sections.remove(index);
        if body.sections.is_empty() {
            self.regions.remove(&region);
        } else {
            PhysicsServer3D::singleton().body_remove_shape(body.rid, index as i32);
            body.publish(&self.stage);
        }
        self.shapes.remove(&section);
    }

    pub fn clear(&mut self) {
        self.wake_all();
        self.regions.clear();
        self.shapes.clear();
    }

    fn wake_all(&self) {
        if let Some(bounds) = self.shapes.values().map(|shape| shape.bounds).reduce(Aabb::merge) {
            self.wake(bounds);
        }
    }

    fn wake(&self, bounds: Aabb) {
        if let Some(world) = &self.stage.world {
            wake::soon(
                world,
                self.stage.transform * bounds,
                self.regions.values().map(|body| body.rid),
            );
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.shapes.values().map(|shape| shape.triangles).sum()
    }
}
