//! The sections' colliders on the physics server.

use godot::classes::PhysicsServer3D;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::meshing::{Collider, Section};

use super::body::{Body, BodySettings, Shape};
use super::debug_outline::DebugOutline;
use super::{Stage, anchor_transform, wake};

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

    fn has(&self, section: Section, collider: &Collider, cell_size: Vector3) -> bool {
        self.shapes.get(&section).is_some_and(|old| {
            old.fingerprint == collider.fingerprint
                && old.local == anchor_transform(section, cell_size)
        })
    }

    /// Whether [`Self::set`] would have the physics engine build a shape, which is slow.
    pub fn must_build(&self, section: Section, collider: &Collider, cell_size: Vector3) -> bool {
        !collider.triangles.is_empty() && !self.has(section, collider, cell_size)
    }

    /// Does the slow part of [`Self::set`] ahead, and changes nothing yet.
    pub fn prepare(&self, section: Section, collider: &Collider, cell_size: Vector3) -> Shape {
        let shape = Shape::new(section, collider, cell_size);
        // Jolt builds a shape once it is on a body in a space, and keeps the result.
        let mut bench = Body::new(self.owner);
        bench.configure(&self.stage, &BodySettings::default());
        bench.add(section, &shape);
        shape
    }

    pub fn set(
        &mut self,
        section: Section,
        collider: &Collider,
        cell_size: Vector3,
        prepared: Option<Shape>,
    ) {
        if !self.has(section, collider, cell_size) {
            let build = || prepared.unwrap_or_else(|| Shape::new(section, collider, cell_size));
            self.put(section, (!collider.triangles.is_empty()).then(build));
        }
    }

    /// Replaces a section's shape with one that is built.
    pub fn put(&mut self, section: Section, shape: Option<Shape>) {
        if let Some(old) = self.shapes.get(&section) {
            self.wake(old.bounds);
        }
        let Some(mut shape) = shape else { return self.remove(section) };
        let local = shape.local;
        shape.outline = DebugOutline::of(&shape.resource, local, &self.stage);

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

    /// Wakes no body.
    pub fn remove(&mut self, section: Section) {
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

    pub fn shapes(&self) -> impl Iterator<Item = (Section, &Shape)> {
        self.shapes.iter().map(|(&section, shape)| (section, shape))
    }

    pub fn triangle_count(&self) -> usize {
        self.shapes.values().map(|shape| shape.triangles).sum()
    }
}
