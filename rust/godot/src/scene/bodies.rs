//! The sections' colliders on the physics server.

use std::time::{Duration, Instant};

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::meshing::{Collider, ColliderPart, Section};

use super::body::{Body, BodySettings};
use super::cost::Cost;
use super::debug_outline::debug_outline;
use super::shape::{PartShape, Shape};
use super::{Location, wake};

/// A temporary body holds a cube of sections whose side is two to this power.
const TEMPORARY_SHIFT: i32 = 2;
/// Past this many bodies, regions are made larger. Jolt takes 10,240 in all, and ignores the rest.
const MAX_BODIES: usize = 2048;

/// Which body a section's shape is on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct BodyKey {
    region: IVec3,
    /// Jolt rebuilds a body for each shape that is added. So a large load fills small bodies first,
    /// which are joined to their region's afterwards.
    temporary: Option<IVec3>,
}

/// The shape of each section that collides, on one body for each region. Most changes collide only
/// after [`Self::apply_changes`].
pub struct Bodies {
    owner: InstanceId,
    // Before the shapes, so that bodies are freed first and not rebuilt for each shape that goes.
    bodies: FxHashMap<BodyKey, Body>,
    shapes: FxHashMap<Section, Shape>,
    location: Location,
    settings: BodySettings,
    /// The region size that was asked for, which `settings` may exceed.
    least_region_size: i32,
    /// The bodies that have changes, of which some may be gone.
    changed: FxHashSet<BodyKey>,
    /// Of [`Body::work`].
    cost: Cost,
}

impl Drop for Bodies {
    fn drop(&mut self) {
        self.wake_all();
    }
}

impl Bodies {
    pub fn new(owner: InstanceId) -> Self {
        let (bodies, shapes, location, settings, changed) = Default::default();
        let cost = Cost::new(3e-7, 64);
        Self { owner, bodies, shapes, location, settings, least_region_size: 0, changed, cost }
    }

    pub fn update(&mut self, location: &Location, mut settings: BodySettings) {
        if std::mem::replace(&mut self.least_region_size, settings.region_size)
            == settings.region_size
        {
            settings.region_size = self.settings.region_size;
        }
        self.configure(location, settings);
    }

    fn configure(&mut self, location: &Location, mut settings: BodySettings) {
        self.apply_changes();
        let is_same_setup = location.world == self.location.world && settings == self.settings;
        // A kinematic body wakes what it touches by itself.
        let has_jumped = location.transform != self.location.transform && !settings.is_kinematic;
        if !is_same_setup || has_jumped {
            self.wake_all();
        }
        if settings.region_size != self.settings.region_size {
            let regions = |settings: &BodySettings| {
                FxHashSet::from_iter(self.shapes.keys().map(|&at| settings.region_of(at))).len()
            };
            while regions(&settings) > MAX_BODIES {
                settings.region_size *= 2;
            }
            self.bodies.clear();
            for (&section, shape) in &self.shapes {
                self.bodies
                    .entry(BodyKey { region: settings.region_of(section), temporary: None })
                    .or_insert_with(|| Body::new(self.owner, shape))
                    .set(section, shape);
            }
            self.bodies.values_mut().for_each(|body| body.apply(location, &settings, false));
        }
        for body in self.bodies.values() {
            if !is_same_setup {
                body.configure(location, &settings);
                body.update_queries(location);
            } else if location.transform != self.location.transform {
                body.place(location);
            }
        }
        if *location != self.location {
            if location.transform.basis.determinant() < 0.0 {
                self.shapes
                    .values()
                    .for_each(|shape| shape.allow_for_mirroring(location.transform));
            }
            let outlines = self.shapes.values().flat_map(|shape| &shape.outlines);
            outlines.for_each(|outline| outline.enter(location));
        }
        (self.location, self.settings) = (location.clone(), settings);
    }

    fn part(&self, section: Section, fingerprint: u64) -> Option<&PartShape> {
        self.shapes.get(&section)?.parts.iter().find(|part| part.fingerprint == fingerprint)
    }

    /// The parts of `collider` that the section does not have already.
    pub fn missing_parts<'a>(
        &self,
        section: Section,
        collider: &'a Collider,
    ) -> impl Iterator<Item = ColliderPart<'a>> {
        collider.parts().filter(move |part| self.part(section, part.fingerprint).is_none())
    }

    /// Gives a section a collider, of the parts that it has and those that were built `ahead`.
    pub fn set(
        &mut self,
        section: Section,
        collider: &Collider,
        cell_size: Vector3,
        ahead: &[PartShape],
        is_bulk: bool,
    ) {
        let parts = collider.parts().map(|wanted| {
            let built = || ahead.iter().find(|part| part.fingerprint == wanted.fingerprint);
            let kept = self.part(section, wanted.fingerprint).filter(|part| part.suits(cell_size));
            let found = kept.or_else(built);
            found.cloned().unwrap_or_else(|| PartShape::new(wanted, cell_size))
        });
        let shape = Shape::new(section, parts.collect(), cell_size);
        let is_same = |old: &Shape| old.parts == shape.parts && old.local == shape.local;
        if !self.shapes.get(&section).is_some_and(is_same) {
            self.put(section, Some(shape).filter(|shape| !shape.parts.is_empty()), is_bulk);
        }
    }

    /// Replaces a section's shape with one that is built. If it `is_bulk`, call [`Self::join_temporary`]
    /// after the last of that load.
    pub fn put(&mut self, section: Section, shape: Option<Shape>, is_bulk: bool) {
        if let Some(old) = self.shapes.get(&section) {
            self.wake(old.bounds);
        }
        let Some(mut shape) = shape else { return self.remove(section) };
        shape.allow_for_mirroring(self.location.transform);
        let outline = |part: &PartShape| debug_outline(&part.shape, shape.local, &self.location);
        shape.outlines = shape.parts.iter().filter_map(outline).collect();

        let key = self.key_of(section).unwrap_or_else(|| BodyKey {
            region: self.settings.region_of(section),
            temporary: (is_bulk && self.settings.suits_temporary_bodies())
                .then_some(section.coords >> TEMPORARY_SHIFT),
        });
        self.bodies
            .entry(key)
            .or_insert_with(|| Body::new(self.owner, &shape))
            .set(section, &shape);
        self.changed.insert(key);
        self.shapes.insert(section, shape);
        if key.temporary.is_none() && self.bodies.len() > MAX_BODIES && !self.has_temporary() {
            let region_size = 2 * self.settings.region_size;
            self.configure(&self.location.clone(), BodySettings { region_size, ..self.settings });
        }
    }

    pub fn has(&self, section: Section) -> bool {
        self.shapes.contains_key(&section)
    }

    /// Wakes no body.
    pub fn remove(&mut self, section: Section) {
        let Some(key) = self.key_of(section) else { return };
        let Some(body) = self.bodies.get_mut(&key) else { return };
        body.remove(section);
        self.changed.insert(key);
        self.shapes.remove(&section);
    }

    fn work(&self) -> usize {
        self.changed.iter().filter_map(|key| self.bodies.get(key)).map(|body| body.work(0)).sum()
    }

    pub fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    /// See [`Body::has_many_changes`].
    pub fn has_many_changes(&self) -> bool {
        let lasting = self.changed.iter().filter(|key| key.temporary.is_none());
        lasting.filter_map(|key| self.bodies.get(key)).any(Body::has_many_changes)
    }

    /// About how long [`Self::apply_changes`] would take.
    pub fn time_to_apply(&self) -> Duration {
        if self.has_changes() { self.cost.estimate(self.work()) } else { Duration::ZERO }
    }

    /// About how much longer that would take with some sections' new colliders. They are taken to share
    /// one body, as neighbours mostly do.
    pub fn time_to_add<'a>(&self, new: impl Iterator<Item = (Section, &'a Collider)>) -> Duration {
        let (mut body, mut parts) = (None, 0);
        for (section, collider) in new {
            parts += self.missing_parts(section, collider).count();
            body = body.or_else(|| self.bodies.get(&self.key_of(section)?));
        }
        body.map_or(Duration::ZERO, |body| self.cost.estimate(body.work(parts)))
    }

    /// Gives the server the changes so far. One right after another, they take a quarter of the time.
    pub fn apply_changes(&mut self) {
        if !self.has_changes() {
            return;
        }
        let (work, started) = (self.work(), Instant::now());
        for key in self.changed.drain() {
            match self.bodies.get_mut(&key) {
                Some(body) if !body.sections().is_empty() => {
                    body.apply(&self.location, &self.settings, key.temporary.is_some())
                }
                _ => drop(self.bodies.remove(&key)),
            }
        }
        self.cost.record(work, started.elapsed());
    }

    /// None if it has no shape.
    fn key_of(&self, section: Section) -> Option<BodyKey> {
        self.shapes.get(&section)?;
        let region = self.settings.region_of(section);
        let temporary = BodyKey { region, temporary: Some(section.coords >> TEMPORARY_SHIFT) };
        let is_temporary =
            self.bodies.get(&temporary).is_some_and(|b| b.sections().contains(&section));
        Some(if is_temporary { temporary } else { BodyKey { region, temporary: None } })
    }

    pub fn has_temporary(&self) -> bool {
        self.bodies.keys().any(|key| key.temporary.is_some())
    }

    /// Puts the shapes of one region that has temporary bodies on a single body.
    pub fn join_temporary(&mut self) {
        let Some(&BodyKey { region, .. }) = self.bodies.keys().find(|key| key.temporary.is_some())
        else {
            return;
        };
        let old = Vec::from_iter(self.bodies.extract_if(|key, _| key.region == region));
        let mut sections =
            Vec::from_iter(old.iter().flat_map(|(_, body)| body.sections()).copied());
        sections.sort_unstable_by_key(|section| section.coords.to_array());
        if let Some(first) = sections.first() {
            let mut body = Body::new(self.owner, &self.shapes[first]);
            sections.into_iter().for_each(|section| body.set(section, &self.shapes[&section]));
            body.apply(&self.location, &self.settings, false);
            self.bodies.insert(BodyKey { region, temporary: None }, body);
        }
    }

    pub fn clear(&mut self) {
        self.wake_all();
        self.bodies.clear();
        self.shapes.clear();
        self.changed.clear();
    }

    fn wake_all(&self) {
        if let Some(bounds) = self.shapes.values().map(|shape| shape.bounds).reduce(Aabb::merge) {
            self.wake(bounds);
        }
    }

    fn wake(&self, bounds: Aabb) {
        if let Some(world) = &self.location.world {
            let own_bodies = self.bodies.values().map(|body| body.rid);
            wake::soon(world, self.location.transform * bounds, own_bodies);
        }
    }

    pub fn shapes(&self) -> impl Iterator<Item = (Section, &Shape)> {
        self.shapes.iter().map(|(&section, shape)| (section, shape))
    }

    pub fn triangle_count(&self) -> usize {
        self.shapes.values().flat_map(|shape| &shape.parts).map(|part| part.triangles).sum()
    }
}
