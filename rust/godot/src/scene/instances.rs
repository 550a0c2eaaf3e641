//! Which instance draws each section of the near view.

use std::sync::Arc;
use std::time::Duration;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::glam::Vec3;
use voxel_arena_core::meshing::{
    Arrays, MAX_JOINED_VERTICES, Material, PackedSurface, Section, Surface, merge_glass,
};
use voxel_arena_core::voxel::CellBox;

use super::instance::{DrawSettings, Drawing, Instance};
use super::instance_setup::InstanceSetup;
use super::joined::{JoinedSurfaces, NewSurface};
use super::joined_instances::JoinedInstances;
use super::lightmapped::LightmappedInstances;
use super::mesh::packed_mesh;
use super::{Location, anchor_transform, array_mesh};
use crate::blocks::CompiledBlocks;
use crate::convert::{ToCore, ToEngine};

/// So that a joined mesh stays within Godot's 256.
const MAX_JOINED_SURFACES: usize = 16;

/// What results were meshed with.
#[derive(Default)]
pub(super) struct Style {
    pub blocks: Arc<CompiledBlocks>,
    pub cell_size: Vector3,
    pub arrays: Arrays,
}

impl Style {
    fn arrays_of(&self, surface: &Surface) -> Arrays {
        if matches!(surface.material, Material::Custom(_)) {
            Arrays::NormalMapped
        } else {
            self.arrays
        }
    }
}

/// What one section draws, in a form that other worlds can show too.
#[derive(Default)]
pub(super) struct SectionDrawings {
    own: Option<Drawing>,
    joined: Option<(Drawing, JoinedSurfaces)>,
}

/// A box around the surfaces that has the section's centre. Godot blends meshes in the order of their
/// boxes' centres, which is right only for the centres of a regular grid.
fn centred_bounds(section: Section, surfaces: &[Surface], cell_size: Vector3) -> Aabb {
    let cells = section.cells().translated(-section.anchor());
    let centre = (cells.min + cells.max + 1).as_vec3() / 2.0 * cell_size.core();
    let corners = surfaces.iter().flat_map(|surface| surface.bounds);
    let half = corners.fold(Vec3::ZERO, |half, corner| half.max((corner - centre).abs()));
    Aabb::new((centre - half).engine(), (half * 2.0).engine())
}

pub struct Instances {
    joined: JoinedInstances,
    /// The surfaces that are not joined: those that blend, and very large ones.
    sections: FxHashMap<Section, Instance>,
    /// One that is shown takes the place of its section's others.
    lightmapped: LightmappedInstances,
    setup: InstanceSetup,
}

impl Instances {
    pub fn new(owner: InstanceId) -> Self {
        let (sections, lightmapped) = Default::default();
        let (joined, setup) = (JoinedInstances::new(), InstanceSetup::new(owner));
        Self { joined, sections, lightmapped, setup }
    }

    pub fn update(&mut self, location: &Location, settings: &DrawSettings) {
        let plain = self.joined.iter().chain(&self.sections).map(|(_, instance)| instance);
        self.setup.update(plain.chain(self.lightmapped.all()), location, settings);
    }

    /// Whether [`Self::set`] would take so long that [`Self::take_unjoined`] should be a step of its own.
    pub(super) fn is_large(&self, surfaces: &[Surface]) -> bool {
        !self.lightmapped.is_reserved()
            && surfaces.iter().any(|surface| surface.positions.len() > MAX_JOINED_VERTICES)
    }

    /// Takes out the surfaces that are not joined, and makes their mesh.
    pub(super) fn take_unjoined(
        section: Section,
        surfaces: &mut Vec<Surface>,
        style: &Style,
    ) -> Option<Drawing> {
        let &Style { ref blocks, cell_size, .. } = style;
        merge_glass(surfaces);
        let may_join = surfaces.len() <= MAX_JOINED_SURFACES;
        let own = Vec::from_iter(surfaces.extract_if(.., |surface| {
            !may_join
                || surface.positions.len() > MAX_JOINED_VERTICES
                || blocks.blends(surface.material)
        }));
        (!own.is_empty()).then(|| {
            let with_material = own.iter().map(|own| (own, blocks.material(own.material)));
            let mut mesh = match own.iter().any(|own| blocks.blends(own.material)) {
                true => array_mesh(with_material, true),
                false => packed_mesh(&Vec::from_iter(with_material.map(|(own, material)| {
                    (PackedSurface::new(style.arrays_of(own), own), material)
                }))),
            };
            mesh.set_custom_aabb(centred_bounds(section, &own, cell_size));
            let triangles = own.iter().map(Surface::triangle_count).sum();
            Drawing { mesh, local: anchor_transform(section, cell_size), triangles }
        })
    }

    /// `own` is what [`Self::take_unjoined`] gave, if that was called. Most of it shows only after
    /// [`Self::join_edited`] or [`Self::join_streamed`].
    pub(super) fn set(
        &mut self,
        section: Section,
        (mut surfaces, own): (Vec<Surface>, Option<Drawing>),
        style: &Style,
        is_streamed: bool,
    ) {
        let &Style { ref blocks, cell_size, .. } = style;
        if self.lightmapped.try_show(section, &surfaces, blocks, (cell_size, self.setup.location()))
        {
            surfaces.clear();
        }
        self.show_own(section, own.or_else(|| Self::take_unjoined(section, &mut surfaces, style)));
        let new = |surface: Surface| NewSurface {
            arrays: style.arrays_of(&surface),
            material: blocks.material(surface.material),
            surface,
        };
        let local = anchor_transform(section, cell_size);
        self.joined.set(section, surfaces.into_iter().map(new).collect(), local, is_streamed);
    }

    fn show_own(&mut self, section: Section, drawing: Option<Drawing>) {
        let Some(drawing) = drawing else { return drop(self.sections.remove(&section)) };
        match self.sections.get_mut(&section) {
            Some(instance) => instance.replace(drawing, self.setup.location()),
            None => drop(self.sections.insert(section, self.setup.create(drawing))),
        }
    }

    /// Shows what another world draws for a section.
    pub(super) fn show(
        &mut self,
        section: Section,
        drawings: &SectionDrawings,
        cell_size: Vector3,
    ) {
        self.show_own(section, drawings.own.clone());
        match &drawings.joined {
            Some(joined) => self.joined.share(section.parent(), joined, &self.setup),
            None => {
                self.joined.set(section, Vec::new(), anchor_transform(section, cell_size), false)
            }
        }
    }

    /// Each section that draws anything, and what.
    pub(super) fn contents(&self) -> FxHashMap<Section, SectionDrawings> {
        let mut all = FxHashMap::<_, SectionDrawings>::default();
        for (&section, instance) in self.sections.iter().chain(self.lightmapped.shown()) {
            all.entry(section).or_default().own = Some(instance.drawing.clone());
        }
        for (section, joined) in self.joined.contents() {
            all.entry(section).or_default().joined = Some(joined);
        }
        all
    }

    /// Shows what was set in a section of level 1, and says whether there was any.
    pub(super) fn join(&mut self, parent: Section) -> bool {
        self.joined.join(parent, &self.setup)
    }

    pub fn join_edited(&mut self) {
        self.joined.join_edited(&self.setup);
    }

    pub fn has_edited(&self) -> bool {
        self.joined.queue().edited_count() > 0
    }

    /// About how long [`Self::join_edited`] would take.
    pub fn time_to_join_edited(&self) -> Duration {
        self.joined.time_to_join_edited()
    }

    /// Whether a streamed mesh has waited long enough to be joined. Any has if the caller `is_idle`.
    pub fn is_join_due(&self, is_idle: bool) -> bool {
        self.joined.queue().is_join_due(is_idle)
    }

    /// Joins the streamed mesh that has waited longest.
    pub fn join_streamed(&mut self) {
        self.joined.join_streamed(&self.setup);
    }

    /// Whether all that was set is shown.
    pub fn is_joined(&self) -> bool {
        self.joined.queue().is_empty()
    }

    /// Makes an instance for each of these sections and layouts, which shows from the section's
    /// next [`Self::set`].
    pub fn reserve_lightmapped(&mut self, layouts: &[(Section, u64)]) {
        for (section, drawing) in self.lightmapped.reserve(layouts, &self.setup) {
            self.show_own(section, Some(drawing));
        }
    }

    pub fn lightmapped(&self) -> &LightmappedInstances {
        &self.lightmapped
    }

    /// All that is shown, in no useful order.
    fn drawings(&self) -> impl Iterator<Item = (Section, &Drawing)> {
        let all = self.joined.iter().chain(&self.sections).chain(self.lightmapped.shown());
        all.filter(|(_, instance)| instance.is_replaced_by_far != Some(true))
            .map(|(&at, instance)| (at, &instance.drawing))
    }

    /// In a stable order.
    pub fn meshes(&self) -> Vec<&Drawing> {
        let mut drawings: Vec<_> = self.drawings().collect();
        drawings.sort_by_key(|(section, _)| (section.cells().min.to_array(), section.level));
        drawings.into_iter().map(|(_, drawing)| drawing).collect()
    }

    pub fn triangle_count(&self) -> usize {
        self.drawings().map(|(_, drawing)| drawing.triangles).sum()
    }

    /// Follows which sections no camera can see. `has_changed` says whether those may be others by now.
    pub(super) fn occlude(&mut self, has_changed: bool, hides: impl Fn(Section) -> bool) {
        if has_changed || self.joined.has_regrouped() {
            for (&section, instance) in &mut self.sections {
                instance.set_occluded(hides(section), self.setup.settings());
            }
            self.joined.occlude(hides, &self.setup);
        }
    }

    /// Whether a mesh that is drawn has hidden sections.
    pub(super) fn has_mesh_to_split(&self) -> bool {
        self.joined.has_mesh_to_split()
    }

    /// Takes them out of one.
    pub(super) fn split_next(&mut self) {
        self.joined.split_next(&self.setup);
    }

    /// Asks again whether the far view replaces the near one, in some regions and where it has not asked yet.
    pub(super) fn follow_far(&mut self, regions: &[CellBox], replaces: impl Fn(Section) -> bool) {
        let update = |section: Section, instance: &mut Instance| {
            let old = instance.is_replaced_by_far;
            if old.is_none() || regions.iter().any(|region| region.contains(section.cells().min)) {
                let parent = if section.level == 0 { section.parent() } else { section };
                instance.is_replaced_by_far = Some(replaces(parent));
            }
            old.unwrap_or(false) != instance.is_replaced_by_far.unwrap_or(false)
        };
        for (&section, instance) in self.joined.iter_mut().chain(&mut self.sections) {
            if update(section, instance) {
                instance.update_visibility(self.setup.settings());
            }
        }
        self.lightmapped.follow_far(update);
    }
}
