//! The far view's meshes on the rendering server.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::far::{FarMesh, Tile};
use voxel_arena_core::meshing::{Arrays, PackedSurface};

use super::Location;
use super::instance::{DrawSettings, Drawing, Instance};
use super::instance_setup::InstanceSetup;
use super::instances::Style;
use super::mesh::packed_mesh;
use crate::convert::ToEngine;

pub struct FarInstances {
    shown: FxHashMap<Tile, Instance>,
    /// Those that show from the next swap.
    prepared: Vec<(Tile, Drawing)>,
    setup: InstanceSetup,
}

impl FarInstances {
    pub(super) fn new(owner: InstanceId) -> Self {
        Self { shown: FxHashMap::default(), prepared: Vec::new(), setup: InstanceSetup::new(owner) }
    }

    pub fn update(&mut self, location: &Location, settings: &DrawSettings) {
        self.setup.update(self.shown.values(), location, settings);
    }

    pub(super) fn prepare(&mut self, FarMesh { tile, origin, surface }: FarMesh, style: &Style) {
        let arrays =
            if style.arrays == Arrays::NormalMapped { style.arrays } else { Arrays::Plain };
        let packed = (PackedSurface::new(arrays, &surface), Some(style.blocks.materials.far()));
        let local = Transform3D::new(Basis::IDENTITY, origin.engine());
        let (mesh, triangles) = (packed_mesh(&[packed]), surface.triangle_count());
        self.prepared.push((tile, Drawing { mesh, local, triangles }));
    }

    pub(super) fn swap(&mut self, removed: &[Tile]) {
        removed.iter().for_each(|tile| drop(self.shown.remove(tile)));
        self.shown
            .extend(self.prepared.drain(..).map(|(tile, new)| (tile, self.setup.create(new))));
    }

    pub(super) fn clear(&mut self) {
        (self.shown, self.prepared) = Default::default();
    }

    /// In a stable order.
    pub fn meshes(&self) -> Vec<&Drawing> {
        let mut tiles = Vec::from_iter(&self.shown);
        tiles.sort_unstable_by_key(|(tile, _)| (tile.level, tile.coords.to_array()));
        tiles.into_iter().map(|(_, instance)| &instance.drawing).collect()
    }

    pub fn triangle_count(&self) -> usize {
        self.shown.values().map(|instance| instance.drawing.triangles).sum()
    }
}
