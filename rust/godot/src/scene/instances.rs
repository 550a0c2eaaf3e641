//! The sections' meshes on the rendering server.

use std::sync::Arc;
use std::time::{Duration, Instant};

use godot::classes::{ArrayMesh, RenderingServer};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::far::{FarUpdate, Tile};
use voxel_arena_core::glam::Vec3;
use voxel_arena_core::meshing::{
    Arrays, MAX_JOINED_VERTICES, Material, PackedSurface, Section, Surface, merge_glass,
};
use voxel_arena_core::voxel::CellBox;

use super::instance::{DrawSettings, Drawing, Instance};
use super::joined::{JoinQueue, JoinedSurfaces, NewSurface};
use super::lightmapped::Lightmapped;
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

/// All of a world's instances, near and far.
pub struct Instances {
    owner: InstanceId,
    // Before the settings, so that instances are freed before their override material.
    /// By the parents of their sections.
    joined: FxHashMap<Section, (Instance, JoinedSurfaces)>,
    to_join: JoinQueue,
    /// What joining one mesh has lately taken.
    join_time: Duration,
    /// The surfaces that are not joined: those that blend, and very large ones.
    sections: FxHashMap<Section, Instance>,
    far: FxHashMap<Tile, Instance>,
    /// One that is shown takes the place of its section's in `sections`.
    lightmapped: FxHashMap<Section, Lightmapped>,
    /// Their sections, as a `LightmapGI` numbers them. None until one asks.
    lightmap_order: Option<Vec<Section>>,
    location: Location,
    settings: DrawSettings,
}

impl Instances {
    pub fn new(owner: InstanceId) -> Self {
        let (joined, to_join, sections, far, lightmapped, lightmap_order, location, settings) =
            Default::default();
        let join_time = Duration::from_micros(50);
        Self {
            owner,
            joined,
            to_join,
            join_time,
            sections,
            far,
            lightmapped,
            lightmap_order,
            location,
            settings,
        }
    }

    fn near(&self) -> impl Iterator<Item = (Section, &Instance)> {
        let joined = self.joined.iter().map(|(section, joined)| (section, &joined.0));
        joined.chain(&self.sections).map(|(&section, instance)| (section, instance))
    }

    pub fn update(&mut self, location: &Location, settings: DrawSettings) {
        let others = self.far.values().chain(self.lightmapped.values().map(|lit| &lit.instance));
        let all = self.near().map(|(_, instance)| instance).chain(others);
        for instance in all.take_while(|_| *location != self.location || settings != self.settings)
        {
            if location.world != self.location.world {
                instance.enter(location);
            } else if location.transform != self.location.transform {
                instance.place(location);
            }
            if settings != self.settings {
                instance.configure(&settings);
            }
        }
        (self.location, self.settings) = (location.clone(), settings);
    }

    /// Most of it shows only after [`Self::join_edited`] or [`Self::join_streamed`].
    pub(super) fn set(
        &mut self,
        section: Section,
        mut surfaces: Vec<Surface>,
        style: &Style,
        is_streamed: bool,
    ) {
        let &Style { ref blocks, cell_size, arrays } = style;
        let lit = self.lightmapped.get_mut(&section);
        if lit.is_some_and(|lit| {
            lit.try_show(section, &surfaces, blocks, (cell_size, &self.location))
        }) {
            surfaces.clear();
        }
        merge_glass(&mut surfaces);
        let may_join = surfaces.len() <= MAX_JOINED_SURFACES;
        let (joined, own): (Vec<_>, Vec<_>) = surfaces.into_iter().partition(|surface| {
            may_join
                && surface.positions.len() <= MAX_JOINED_VERTICES
                && !blocks.blends(surface.material)
        });
        let local = anchor_transform(section, cell_size);
        let drawing = (!own.is_empty()).then(|| {
            let mut mesh =
                array_mesh(own.iter().map(|own| (own, blocks.material(own.material))), true);
            mesh.set_custom_aabb(centred_bounds(section, &own, cell_size));
            Drawing { mesh, local, triangles: own.iter().map(Surface::triangle_count).sum() }
        });
        self.show_own(section, drawing);
        let new = |surface: Surface| {
            let is_custom = matches!(surface.material, Material::Custom(_));
            let arrays = if is_custom { Arrays::NormalMapped } else { arrays };
            NewSurface { arrays, material: blocks.material(surface.material), surface }
        };
        if !joined.is_empty() || self.has_joined(section) {
            self.to_join.add(section, joined.into_iter().map(new).collect(), local, is_streamed);
        }
    }

    /// Whether a joined mesh has any of it, or may be about to.
    fn has_joined(&self, section: Section) -> bool {
        let surfaces = self.joined.get(&section.parent()).into_iter().flat_map(|joined| &joined.1);
        self.to_join.contains(section.parent())
            || surfaces.flat_map(|(surface, _)| surface.tags()).any(|tag| tag == section.octant())
    }

    fn show_own(&mut self, section: Section, drawing: Option<Drawing>) {
        let Some(drawing) = drawing else { return drop(self.sections.remove(&section)) };
        match self.sections.get_mut(&section) {
            Some(instance) => instance.replace(drawing, &self.location),
            None => drop(self.sections.insert(section, self.instance_of(drawing))),
        }
    }

    fn show_joined(&mut self, parent: Section, drawing: Drawing, surfaces: JoinedSurfaces) {
        match self.joined.get_mut(&parent) {
            Some(joined) => {
                joined.0.replace(drawing, &self.location);
                joined.1 = surfaces;
            }
            None => drop(self.joined.insert(parent, (self.instance_of(drawing), surfaces))),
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
        let parent = section.parent();
        if let Some((drawing, surfaces)) = &drawings.joined {
            self.to_join.take(parent);
            if self.joined.get(&parent).is_none_or(|joined| joined.0.drawing.mesh != drawing.mesh) {
                self.show_joined(parent, drawing.clone(), surfaces.clone());
            }
        } else if self.has_joined(section) {
            self.to_join.add(section, Vec::new(), anchor_transform(section, cell_size), false);
        }
    }

    /// Each section that draws anything, and what.
    pub(super) fn contents(&self) -> FxHashMap<Section, SectionDrawings> {
        let mut all = FxHashMap::<_, SectionDrawings>::default();
        for (&section, instance) in self.sections.iter().chain(self.shown_lightmapped()) {
            all.entry(section).or_default().own = Some(instance.drawing.clone());
        }
        for (parent, (instance, surfaces)) in &self.joined {
            for tag in surfaces.iter().flat_map(|(surface, _)| surface.tags()) {
                all.entry(parent.child(tag)).or_default().joined =
                    Some((instance.drawing.clone(), surfaces.clone()));
            }
        }
        all
    }

    fn join(&mut self, parent: Section) {
        let (started, Some(changes)) = (Instant::now(), self.to_join.take(parent)) else { return };
        let surfaces =
            changes.applied_to(self.joined.get(&parent).map_or(&Vec::new(), |old| &old.1));
        if surfaces.is_empty() {
            return drop(self.joined.remove(&parent));
        }
        let triangles = surfaces.iter().map(|(surface, _)| surface.index_count() / 3).sum();
        let drawing = Drawing { mesh: packed_mesh(&surfaces), local: changes.local, triangles };
        self.show_joined(parent, drawing, surfaces);
        // Capped, since the thread may have been preempted meanwhile.
        self.join_time = (7 * self.join_time + started.elapsed().min(4 * self.join_time)) / 8;
    }

    pub fn join_edited(&mut self) {
        while let Some(parent) = self.to_join.next_edited() {
            self.join(parent);
        }
    }

    pub fn has_edited(&self) -> bool {
        self.to_join.edited_count() > 0
    }

    /// About how long [`Self::join_edited`] would take.
    pub fn time_to_join_edited(&self) -> Duration {
        self.join_time * self.to_join.edited_count() as u32
    }

    /// Joins one that has waited long enough, or any if the caller `is_idle`. Says whether it did.
    pub fn join_streamed(&mut self, is_idle: bool) -> bool {
        self.to_join.next_streamed(is_idle).map(|parent| self.join(parent)).is_some()
    }

    /// Whether all that was set is shown.
    pub fn is_joined(&self) -> bool {
        self.to_join.is_empty()
    }

    fn instance_of(&self, drawing: Drawing) -> Instance {
        let (instance, owner) = (Instance::new(drawing), self.owner.to_i64().cast_unsigned());
        RenderingServer::singleton().instance_attach_object_instance_id(instance.rid, owner);
        instance.configure(&self.settings);
        instance.enter(&self.location);
        instance
    }

    /// Makes an instance for each of these sections and layouts, which shows from the section's
    /// next [`Self::set`].
    pub fn reserve_lightmapped(&mut self, layouts: &[(Section, u64)]) {
        let mut old = std::mem::take(&mut self.lightmapped);
        for &(section, layout) in layouts {
            let kept = old.get(&section).is_some_and(|lit| lit.layout == layout);
            let lit = kept.then(|| old.remove(&section)).flatten().unwrap_or_else(|| {
                let (mesh, local) = (ArrayMesh::new_gd(), Transform3D::IDENTITY);
                Lightmapped::new(self.instance_of(Drawing { mesh, local, triangles: 0 }), layout)
            });
            self.lightmapped.insert(section, lit);
        }
        for (section, lit) in old.into_iter().filter(|(_, lit)| lit.is_shown) {
            self.show_own(section, Some(lit.instance.drawing.clone()));
        }
        self.lightmap_order = Some(layouts.iter().map(|&(section, _)| section).collect());
    }

    pub fn is_lightmapped(&self) -> bool {
        self.lightmap_order.is_some()
    }

    pub fn lightmapped_rid(&self, index: usize) -> Option<Rid> {
        let section = self.lightmap_order.as_ref()?.get(index)?;
        Some(self.lightmapped.get(section)?.instance.rid)
    }

    fn shown_lightmapped(&self) -> impl Iterator<Item = (&Section, &Instance)> {
        self.lightmapped.iter().filter(|(_, lit)| lit.is_shown).map(|(at, lit)| (at, &lit.instance))
    }

    /// All of the near view that is shown, in no useful order.
    fn drawings(&self) -> impl Iterator<Item = (Section, &Drawing)> {
        let all = self.near().chain(self.shown_lightmapped().map(|(&at, instance)| (at, instance)));
        all.filter(|(_, instance)| instance.is_replaced_by_far != Some(true))
            .map(|(at, instance)| (at, &instance.drawing))
    }

    /// Each mesh of the near view, in a stable order.
    pub fn meshes(&self) -> Vec<&Drawing> {
        let mut drawings: Vec<_> = self.drawings().collect();
        drawings
            .sort_unstable_by_key(|(section, _)| (section.cells().min.to_array(), section.level));
        drawings.into_iter().map(|(_, drawing)| drawing).collect()
    }

    /// Likewise of the far view.
    pub fn far_meshes(&self) -> Vec<&Drawing> {
        let mut tiles = Vec::from_iter(&self.far);
        tiles.sort_unstable_by_key(|(tile, _)| (tile.level, tile.coords.to_array()));
        tiles.into_iter().map(|(_, instance)| &instance.drawing).collect()
    }

    pub fn triangle_count(&self) -> usize {
        self.drawings().map(|(_, drawing)| drawing.triangles).sum()
    }

    pub fn far_triangle_count(&self) -> usize {
        self.far.values().map(|instance| instance.drawing.triangles).sum()
    }
}

/// What is not drawn.
impl Instances {
    /// Follows which sections, and which of their parents, no camera can see.
    pub(super) fn occlude(&mut self, hides: impl Fn(Section) -> bool) {
        let joined = self.joined.iter_mut().map(|(section, joined)| (section, &mut joined.0));
        for (&section, instance) in joined.chain(&mut self.sections) {
            if instance.is_occluded != hides(section) {
                instance.is_occluded ^= true;
                instance.update_visibility(&self.settings);
            }
        }
    }

    /// Call [`Self::follow_far`] for its region in the same frame.
    pub(super) fn update_far(&mut self, update: FarUpdate, style: &Style) {
        update.removed.iter().for_each(|tile| drop(self.far.remove(tile)));
        for mesh in update.meshes {
            let arrays = if style.arrays == Arrays::NormalMapped {
                Arrays::NormalMapped
            } else {
                Arrays::Plain
            };
            let surfaces =
                [(PackedSurface::new(arrays, &mesh.surface), Some(style.blocks.materials.far()))];
            let local = Transform3D::new(Basis::IDENTITY, mesh.origin.engine());
            let drawing = Drawing {
                mesh: packed_mesh(&surfaces),
                local,
                triangles: mesh.surface.triangle_count(),
            };
            self.far.insert(mesh.tile, self.instance_of(drawing));
        }
        update.near.into_iter().for_each(|parent| self.join(parent));
    }

    pub(super) fn clear_far(&mut self) {
        self.far.clear();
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
        let joined = self.joined.iter_mut().map(|(section, joined)| (section, &mut joined.0));
        for (&section, instance) in joined.chain(&mut self.sections) {
            if update(section, instance) {
                instance.update_visibility(&self.settings);
            }
        }
        for (&section, lit) in &mut self.lightmapped {
            if update(section, &mut lit.instance) {
                lit.update_visibility();
            }
        }
    }
}
