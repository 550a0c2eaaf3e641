//! The instances that each draw up to eight sections.
//!
//! Where cameras see only some of the eight, the others get a second instance. That one still casts
//! shadows, and shows at once when any of it comes into sight.

use std::time::{Duration, Instant};

use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::meshing::Section;

use super::cost::Cost;
use super::instance::{Drawing, Instance};
use super::instance_setup::InstanceSetup;
use super::joined::{Changes, JoinQueue, JoinedSurfaces, NewSurface};
use super::mesh::packed_mesh;

struct Joined {
    instance: Instance,
    surfaces: JoinedSurfaces,
}

impl Joined {
    fn tags(&self) -> impl Iterator<Item = u8> {
        self.surfaces.iter().flat_map(|(surface, _)| surface.tags())
    }

    /// A bit for the octant of each of its sections.
    fn octants(&self) -> u8 {
        self.tags().fold(0, |all, tag| all | 1 << tag)
    }
}

pub(super) struct JoinedInstances {
    /// One or two, by the parents of their sections.
    shown: FxHashMap<Section, Vec<Joined>>,
    queue: JoinQueue,
    /// Parents that draw sections which no camera sees, each with the octants of all such.
    to_split: Vec<(Section, u8)>,
    /// Whether sections have changed their instances since the last [`Self::occlude`].
    has_regrouped: bool,
    /// By the mesh.
    join_cost: Cost,
}

impl JoinedInstances {
    pub fn new() -> Self {
        let (shown, queue, to_split, has_regrouped) = Default::default();
        Self { shown, queue, to_split, has_regrouped, join_cost: Cost::new(5e-5, 0) }
    }

    fn all(&self) -> impl Iterator<Item = (&Section, &Joined)> {
        self.shown.iter().flat_map(|(parent, all)| all.iter().map(move |joined| (parent, joined)))
    }

    fn of(&self, parent: Section) -> &[Joined] {
        self.shown.get(&parent).map_or(&[], Vec::as_slice)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Section, &Instance)> {
        self.all().map(|(parent, joined)| (parent, &joined.instance))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Section, &mut Instance)> {
        let all = self.shown.iter_mut();
        all.flat_map(|(parent, all)| all.iter_mut().map(move |one| (parent, &mut one.instance)))
    }

    /// Each section that any mesh has, with that mesh.
    pub fn contents(&self) -> impl Iterator<Item = (Section, (Drawing, JoinedSurfaces))> {
        self.all().flat_map(|(parent, joined)| {
            let mesh = || (joined.instance.drawing.clone(), joined.surfaces.clone());
            joined.tags().map(move |tag| (parent.child(tag), mesh()))
        })
    }

    /// The surfaces show once the section's parent is joined.
    pub fn set(
        &mut self,
        section: Section,
        surfaces: Vec<NewSurface>,
        local: Transform3D,
        is_streamed: bool,
    ) {
        let parent = section.parent();
        if !surfaces.is_empty()
            || self.queue.contains(parent)
            || self.of(parent).iter().flat_map(Joined::tags).any(|tag| tag == section.octant())
        {
            self.queue.add(section, surfaces, local, is_streamed);
        }
    }

    /// Shows a mesh that another world has joined.
    pub fn share(
        &mut self,
        parent: Section,
        new: &(Drawing, JoinedSurfaces),
        setup: &InstanceSetup,
    ) {
        self.queue.take(parent);
        if self.of(parent).iter().all(|old| old.instance.drawing.mesh != new.0.mesh) {
            self.show(parent, vec![new.clone()], setup);
        }
    }

    fn show(
        &mut self,
        parent: Section,
        meshes: Vec<(Drawing, JoinedSurfaces)>,
        setup: &InstanceSetup,
    ) {
        let mut old = self.shown.remove(&parent).unwrap_or_default().into_iter();
        self.has_regrouped |= old.len().max(meshes.len()) > 1;
        let show = |(drawing, surfaces)| match old.next() {
            Some(Joined { mut instance, .. }) => {
                instance.replace(drawing, setup.location());
                // It may have other sections now.
                instance.set_occluded(false, setup.settings());
                Joined { instance, surfaces }
            }
            None => Joined { instance: setup.create(drawing), surfaces },
        };
        let new = Vec::from_iter(meshes.into_iter().map(show));
        self.shown.extend((!new.is_empty()).then_some((parent, new)));
    }

    /// A parent's mesh with some changes, and of its other sections those in `octants`.
    fn mesh(
        &self,
        parent: Section,
        changes: &Changes,
        octants: u8,
    ) -> Option<(Drawing, JoinedSurfaces)> {
        let old = Vec::from_iter(self.of(parent).iter().map(|old| &old.surfaces));
        let surfaces = changes.applied_to(&old, |tag| octants >> tag & 1 != 0);
        let triangles = surfaces.iter().map(|(surface, _)| surface.index_count() / 3).sum();
        let drawing = || Drawing { mesh: packed_mesh(&surfaces), local: changes.local, triangles };
        (!surfaces.is_empty()).then(drawing).map(|drawing| (drawing, surfaces))
    }

    /// Says whether it had any changes.
    pub fn join(&mut self, parent: Section, setup: &InstanceSetup) -> bool {
        let Some(changes) = self.queue.take(parent) else { return false };
        let started = Instant::now();
        self.show(parent, Vec::from_iter(self.mesh(parent, &changes, u8::MAX)), setup);
        self.join_cost.record(1, started.elapsed());
        true
    }

    pub fn join_edited(&mut self, setup: &InstanceSetup) {
        while let Some(parent) = self.queue.next_edited() {
            self.join(parent, setup);
        }
    }

    pub fn join_streamed(&mut self, setup: &InstanceSetup) {
        if let Some(parent) = self.queue.next_streamed() {
            self.join(parent, setup);
        }
    }

    pub fn queue(&self) -> &JoinQueue {
        &self.queue
    }

    pub fn time_to_join_edited(&self) -> Duration {
        self.join_cost.estimate(self.queue.edited_count())
    }

    /// Whether [`Self::occlude`] must be called before the next frame is drawn.
    pub fn has_regrouped(&self) -> bool {
        self.has_regrouped
    }

    /// Follows which sections no camera can see.
    pub fn occlude(&mut self, hides: impl Fn(Section) -> bool, setup: &InstanceSetup) {
        (self.to_split, self.has_regrouped) = Default::default();
        for (&parent, all) in &mut self.shown {
            let tags = all.iter().flat_map(Joined::tags).filter(|&tag| hides(parent.child(tag)));
            let (hidden, mut is_mixed) = (tags.fold(0, |all, tag| all | 1 << tag), false);
            for joined in all {
                let octants = joined.octants();
                joined.instance.set_occluded(octants & hidden == octants, setup.settings());
                is_mixed |= ![0, octants].contains(&(octants & hidden));
            }
            self.to_split.extend(is_mixed.then_some((parent, hidden)));
        }
    }

    pub fn has_mesh_to_split(&self) -> bool {
        !self.to_split.is_empty()
    }

    /// Parts one parent's hidden sections from its others.
    pub fn split_next(&mut self, setup: &InstanceSetup) {
        let Some((parent, hidden)) = self.to_split.pop() else { return };
        if let Some(old) = self.of(parent).first() {
            let changes = Changes::new(old.instance.drawing.local);
            let meshes = [!hidden, hidden].map(|octants| self.mesh(parent, &changes, octants));
            self.show(parent, meshes.into_iter().flatten().collect(), setup);
        }
    }
}
