//! The instances of the sections that a `LightmapGI` lights.

use godot::classes::{ArrayMesh, RenderingServer};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::lightmap;
use voxel_arena_core::meshing::{Section, Surface};

use super::instance::{Drawing, Instance};
use super::instance_setup::InstanceSetup;
use super::{Location, anchor_transform, fill_unwrapped};
use crate::blocks::CompiledBlocks;
use crate::convert::ToCore;

/// The lightmap is handed out once, and the server forgets it when an instance takes another mesh.
/// So this keeps its mesh for good, and hides while the section has a shape that was not baked.
struct Lightmapped {
    instance: Instance,
    /// What was baked.
    layout: u64,
    is_shown: bool,
}

impl Lightmapped {
    fn new(layout: u64, setup: &InstanceSetup) -> Self {
        let (mesh, local) = (ArrayMesh::new_gd(), Transform3D::IDENTITY);
        let instance = setup.create(Drawing { mesh, local, triangles: 0 });
        let lit = Self { instance, layout, is_shown: false };
        lit.update_visibility();
        lit
    }

    fn update_visibility(&self) {
        let is_visible = self.is_shown && self.instance.is_replaced_by_far != Some(true);
        RenderingServer::singleton().instance_set_visible(self.instance.rid, is_visible);
    }
}

#[derive(Default)]
pub struct LightmappedInstances {
    sections: FxHashMap<Section, Lightmapped>,
    /// As a `LightmapGI` numbers them. None until one asks.
    order: Option<Vec<Section>>,
}

impl LightmappedInstances {
    /// Keeps one for each of these sections and layouts, and gives what the others showed.
    pub(super) fn reserve(
        &mut self,
        layouts: &[(Section, u64)],
        setup: &InstanceSetup,
    ) -> Vec<(Section, Drawing)> {
        let mut old = std::mem::take(&mut self.sections);
        for &(section, layout) in layouts {
            let is_kept = old.get(&section).is_some_and(|lit| lit.layout == layout);
            let kept = is_kept.then(|| old.remove(&section)).flatten();
            self.sections.insert(section, kept.unwrap_or_else(|| Lightmapped::new(layout, setup)));
        }
        self.order = Some(layouts.iter().map(|&(section, _)| section).collect());
        let shown = old.into_iter().filter(|(_, lit)| lit.is_shown);
        shown.map(|(section, lit)| (section, lit.instance.drawing.clone())).collect()
    }

    /// Whether a `LightmapGI` has asked for any.
    pub fn is_reserved(&self) -> bool {
        self.order.is_some()
    }

    pub fn rid(&self, index: usize) -> Option<Rid> {
        Some(self.sections.get(self.order.as_ref()?.get(index)?)?.instance.rid)
    }

    /// Shows the surfaces if the section has a lightmap that fits them, and says whether it does.
    pub(super) fn try_show(
        &mut self,
        section: Section,
        surfaces: &[Surface],
        blocks: &CompiledBlocks,
        (cell_size, location): (Vector3, &Location),
    ) -> bool {
        let Some(lit) = self.sections.get_mut(&section) else { return false };
        let unwrapped = lightmap::unwrap(section, surfaces, cell_size.core());
        lit.is_shown = unwrapped.layout == lit.layout;
        if lit.is_shown {
            let drawing = &mut lit.instance.drawing;
            fill_unwrapped(&mut drawing.mesh, &unwrapped, |material| blocks.material(material));
            drawing.local = anchor_transform(section, cell_size);
            drawing.triangles = surfaces.iter().map(Surface::triangle_count).sum();
            lit.instance.place(location);
        }
        lit.update_visibility();
        lit.is_shown
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Instance> {
        self.sections.values().map(|lit| &lit.instance)
    }

    pub(super) fn shown(&self) -> impl Iterator<Item = (&Section, &Instance)> {
        self.sections.iter().filter(|(_, lit)| lit.is_shown).map(|(at, lit)| (at, &lit.instance))
    }

    /// `update` says whether it has changed if the far view replaces an instance.
    pub(super) fn follow_far(&mut self, update: impl Fn(Section, &mut Instance) -> bool) {
        for (&section, lit) in &mut self.sections {
            if update(section, &mut lit.instance) {
                lit.update_visibility();
            }
        }
    }
}
