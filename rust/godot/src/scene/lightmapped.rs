//! The instance of a section that a `LightmapGI` lights.

use godot::classes::RenderingServer;
use godot::prelude::*;
use voxel_arena_core::lightmap;
use voxel_arena_core::meshing::{Section, Surface};

use super::instance::Instance;
use super::{Location, anchor_transform, fill_unwrapped};
use crate::blocks::CompiledBlocks;
use crate::convert::ToCore;

/// The lightmap is handed out once, and the server forgets it when an instance takes another mesh.
/// So this keeps its mesh for good, and hides while the section has a shape that was not baked.
pub(super) struct Lightmapped {
    pub instance: Instance,
    /// What was baked.
    pub layout: u64,
    pub is_shown: bool,
}

impl Lightmapped {
    /// Takes an instance with an empty mesh of its own.
    pub fn new(instance: Instance, layout: u64) -> Self {
        RenderingServer::singleton().instance_set_visible(instance.rid, false);
        Self { instance, layout, is_shown: false }
    }

    /// Shows the surfaces if the lightmap fits them, and says whether it does.
    pub fn try_show(
        &mut self,
        section: Section,
        surfaces: &[Surface],
        blocks: &CompiledBlocks,
        (cell_size, location): (Vector3, &Location),
    ) -> bool {
        let unwrapped = lightmap::unwrap(section, surfaces, cell_size.core());
        self.is_shown = unwrapped.layout == self.layout;
        if self.is_shown {
            let drawing = &mut self.instance.drawing;
            fill_unwrapped(&mut drawing.mesh, &unwrapped, |material| blocks.material(material));
            drawing.local = anchor_transform(section, cell_size);
            drawing.triangles = surfaces.iter().map(Surface::triangle_count).sum();
            self.instance.place(location);
        }
        self.update_visibility();
        self.is_shown
    }

    pub fn update_visibility(&self) {
        let is_visible = self.is_shown && self.instance.is_replaced_by_far != Some(true);
        RenderingServer::singleton().instance_set_visible(self.instance.rid, is_visible);
    }
}
