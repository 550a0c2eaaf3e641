//! The sections' meshes on the rendering server.

use godot::classes::{ArrayMesh, RenderingServer};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::blocks::AlphaMode;
use voxel_arena_core::glam::Vec3;
use voxel_arena_core::meshing::{Material, Section, Surface};

use super::instance::{DrawSettings, Drawing, Instance};
use super::lightmapped::Lightmapped;
use super::{Location, anchor_transform, array_mesh};
use crate::blocks::CompiledBlocks;
use crate::convert::{ToCore, ToEngine};

fn may_blend(surface: &Surface) -> bool {
    !matches!(
        surface.material,
        Material::Standard { alpha_mode: AlphaMode::Opaque | AlphaMode::Cutout, .. }
    )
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

/// One instance for each section that has something to draw.
pub struct Instances {
    owner: InstanceId,
    // Before the settings, so that instances are freed before their override material.
    sections: FxHashMap<Section, Instance>,
    /// One that is shown takes the place of its section's in `sections`.
    lightmapped: FxHashMap<Section, Lightmapped>,
    /// Their sections, as a `LightmapGI` numbers them. None until one asks.
    lightmap_order: Option<Vec<Section>>,
    location: Location,
    settings: DrawSettings,
}

impl Instances {
    pub fn new(owner: InstanceId) -> Self {
        let (sections, lightmapped, lightmap_order, location, settings) = Default::default();
        Self { owner, sections, lightmapped, lightmap_order, location, settings }
    }

    pub fn update(&mut self, location: &Location, settings: DrawSettings) {
        let all = self.sections.values().chain(self.lightmapped.values().map(|lit| &lit.instance));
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

    pub fn set(
        &mut self,
        section: Section,
        surfaces: &[Surface],
        blocks: &CompiledBlocks,
        cell_size: Vector3,
    ) {
        let is_lit = (self.lightmapped.get_mut(&section)).is_some_and(|lit| {
            lit.try_show(section, surfaces, blocks, (cell_size, &self.location))
        });
        let drawing = (!is_lit && !surfaces.is_empty()).then(|| Drawing {
            mesh: array_mesh(
                surfaces.iter().map(|surface| (surface, blocks.material(surface.material))),
                true,
            ),
            local: anchor_transform(section, cell_size),
            triangles: surfaces.iter().map(Surface::triangle_count).sum(),
        });
        if let Some(drawing) = drawing.as_ref().filter(|_| surfaces.iter().any(may_blend)) {
            drawing.mesh.clone().set_custom_aabb(centred_bounds(section, surfaces, cell_size));
        }
        self.show(section, drawing);
    }

    /// Replaces what a section shows without a lightmap.
    pub fn show(&mut self, section: Section, drawing: Option<Drawing>) {
        let Some(drawing) = drawing else { return drop(self.sections.remove(&section)) };
        match self.sections.get_mut(&section) {
            Some(instance) => instance.replace(drawing, &self.location),
            None => drop(self.sections.insert(section, self.instance_of(drawing))),
        }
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
            self.show(section, Some(lit.instance.drawing.clone()));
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

    /// All that is shown, in no useful order.
    pub fn drawings(&self) -> impl Iterator<Item = (Section, &Drawing)> {
        let lit = self.lightmapped.iter().filter(|(_, lit)| lit.is_shown);
        let all = self.sections.iter().chain(lit.map(|(section, lit)| (section, &lit.instance)));
        all.map(|(&section, instance)| (section, &instance.drawing))
    }

    /// Each mesh with its transform in the world's own space, in a stable order.
    pub fn meshes(&self) -> Vec<(Transform3D, Gd<ArrayMesh>)> {
        let mut drawings: Vec<_> = self.drawings().collect();
        drawings.sort_unstable_by_key(|(section, _)| section.coords.to_array());
        drawings.into_iter().map(|(_, drawing)| (drawing.local, drawing.mesh.clone())).collect()
    }

    pub fn triangle_count(&self) -> usize {
        self.drawings().map(|(_, drawing)| drawing.triangles).sum()
    }
}
