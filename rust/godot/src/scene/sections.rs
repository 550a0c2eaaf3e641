//! All that a world shows, by sections.

use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::meshing::{Collider, SceneCell, Section};
use voxel_arena_core::pipeline::SectionResult;
use voxel_arena_core::world::SectionShapes;

use super::bodies::Bodies;
use super::cell_scenes::CellScenes;
use super::instance::Drawing;
use super::instances::Instances;
use super::shape::{PartShape, Shape};
use crate::blocks::CompiledBlocks;

/// What one section has, in a form that other worlds can show too.
#[derive(Default)]
pub(super) struct SectionContents {
    drawing: Option<Drawing>,
    shape: Option<Shape>,
    scenes: Vec<SceneCell>,
}

pub struct Sections {
    pub instances: Instances,
    pub bodies: Bodies,
    pub scenes: CellScenes,
    /// These two are what the results were meshed with.
    blocks: Arc<CompiledBlocks>,
    cell_size: Vector3,
}

impl Sections {
    pub(super) fn new(owner: InstanceId) -> Self {
        let (instances, bodies) = (Instances::new(owner), Bodies::new(owner));
        Self {
            instances,
            bodies,
            scenes: CellScenes::default(),
            blocks: Arc::default(),
            cell_size: Vector3::ONE,
        }
    }

    pub(super) fn set_settings(&mut self, blocks: Arc<CompiledBlocks>, cell_size: Vector3) {
        (self.blocks, self.cell_size) = (blocks, cell_size);
    }

    /// `built` has the parts of its collider that were built ahead.
    pub(super) fn show_result(
        &mut self,
        result: &SectionResult,
        built: &[PartShape],
        is_bulk: bool,
    ) {
        let SectionResult { section, ref mesh, is_streamed, .. } = *result;
        if is_streamed && mesh.collider.triangles.is_empty() {
            // Bodies that sleep there stay asleep, and so are still there when a player returns.
            self.bodies.remove(section);
        }
        self.instances.set(section, &mesh.surfaces, &self.blocks, self.cell_size);
        self.bodies.set(section, &mesh.collider, self.cell_size, built, is_bulk);
        self.scenes.set(section, &mesh.scenes, &self.blocks, self.cell_size);
    }

    pub(super) fn show(&mut self, section: Section, contents: &SectionContents) {
        self.instances.show(section, contents.drawing.clone());
        self.bodies.put(section, contents.shape.as_ref().map(Shape::shared), false);
        self.scenes.set(section, &contents.scenes, &self.blocks, self.cell_size);
    }

    pub(super) fn contents(&self) -> FxHashMap<Section, SectionContents> {
        let mut all = FxHashMap::<_, SectionContents>::default();
        for (section, drawing) in self.instances.drawings() {
            all.entry(section).or_default().drawing = Some(drawing.clone());
        }
        for (section, shape) in self.bodies.shapes() {
            all.entry(section).or_default().shape = Some(shape.shared());
        }
        for (section, cells) in self.scenes.cells() {
            all.entry(section).or_default().scenes = cells;
        }
        all
    }
}

impl SectionShapes for Sections {
    fn has(&self, section: Section) -> bool {
        self.bodies.has(section)
    }

    fn set(&mut self, section: Section, collider: &Collider) {
        self.bodies.set(section, collider, self.cell_size, &[], false);
    }

    fn remove(&mut self, section: Section) {
        self.bodies.remove(section);
    }
}
