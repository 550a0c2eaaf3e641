//! The sections' colliders on the physics server.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::meshing::{Collider, Section};

use super::body::{Body, BodySettings, Shape};
use super::debug_outline::DebugOutline;
use super::{Stage, anchor_transform, wake};

/// The shape of each section that collides, on one body for each region.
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
                    .set(section, shape, false);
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
                .flat_map(|shape| &shape.outlines)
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

    /// The triangles of each part that [`Self::set`] would have the physics engine build.
    pub fn unbuilt<'a>(
        &self,
        section: Section,
        collider: &'a Collider,
        cell_size: Vector3,
        prepared: Option<&Shape>,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let built = match self.has(section, collider, cell_size) {
            true => usize::MAX,
            false => prepared.map_or(0, |shape| shape.parts.len()),
        };
        collider.parts().skip(built).map(<[_]>::len)
    }

    /// Builds one of those parts ahead, and changes nothing yet.
    pub fn prepare(&self, section: Section, collider: &Collider, shape: &mut Shape) {
        if let Some(part) = shape.make_part(collider) {
            // Jolt builds a shape once it is on a body in a space, and keeps the result.
            let mut bench = Body::new(self.owner);
            bench.configure(&self.stage, &BodySettings::default());
            bench.add(section, part, shape.local);
        }
    }

    pub fn set(
        &mut self,
        section: Section,
        collider: &Collider,
        cell_size: Vector3,
        prepared: Option<Shape>,
    ) {
        if !self.has(section, collider, cell_size) {
            let mut shape = prepared.unwrap_or_else(|| Shape::new(section, collider, cell_size));
            while shape.make_part(collider).is_some() {}
            self.put(section, Some(shape).filter(|shape| !shape.parts.is_empty()));
        }
    }

    /// Replaces a section's shape with one that is built.
    pub fn put(&mut self, section: Section, shape: Option<Shape>) {
        if let Some(old) = self.shapes.get(&section) {
            self.wake(old.bounds);
        }
        let Some(mut shape) = shape else { return self.remove(section) };
        let outline = |part: &Gd<_>| DebugOutline::of(part, shape.local, &self.stage);
        shape.outlines = shape.parts.iter().filter_map(outline).collect();

        let body = self.regions.entry(self.settings.region_of(section)).or_insert_with(|| {
            let body = Body::new(self.owner);
            body.configure(&self.stage, &self.settings);
            body
        });
        let has_moved = self.shapes.get(&section).is_some_and(|old| old.local != shape.local);
        body.set(section, &shape, has_moved);
        body.publish(&self.stage);
        self.shapes.insert(section, shape);
    }

    /// Wakes no body.
    pub fn remove(&mut self, section: Section) {
        let region = self.settings.region_of(section);
        let body = self.regions.get_mut(&region).filter(|_| self.shapes.contains_key(&section));
        let Some(body) = body else { return };
        if body.holds_only(section) {
            self.regions.remove(&region);
        } else {
            body.truncate(section, 0);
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
