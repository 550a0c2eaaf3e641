//! All that a world shows, by sections.

use std::time::{Duration, Instant};

use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::far::FarMesh;
use voxel_arena_core::glam::DVec3;
use voxel_arena_core::meshing::{Collider, SceneCell, Section};
use voxel_arena_core::pipeline::SectionResult;
use voxel_arena_core::visibility::Visibility;
use voxel_arena_core::world::SectionShapes;

use super::bodies::Bodies;
use super::cell_scenes::CellScenes;
use super::cost::Cost;
use super::far_instances::FarInstances;
use super::instance::Drawing;
use super::instances::{Instances, SectionDrawings, Style};
use super::shape::{PartShape, Shape};
use crate::executor::EXECUTOR;

/// What one section has, in a form that other worlds can show too.
#[derive(Default)]
pub(super) struct SectionContents {
    drawings: SectionDrawings,
    shape: Option<Shape>,
    scenes: Vec<SceneCell>,
}

pub struct Sections {
    pub instances: Instances,
    pub far: FarInstances,
    pub bodies: Bodies,
    pub scenes: CellScenes,
    visibility: Visibility,
    style: Style,
    /// Of making large meshes, by the byte.
    prepare_cost: Cost,
}

impl Sections {
    pub(super) fn new(owner: InstanceId) -> Self {
        let (instances, bodies) = (Instances::new(owner), Bodies::new(owner));
        Self {
            instances,
            far: FarInstances::new(owner),
            bodies,
            scenes: CellScenes::default(),
            visibility: Visibility::new(EXECUTOR.clone()),
            style: Style::default(),
            prepare_cost: Cost::new(1e-9, 0),
        }
    }

    pub(super) fn set_settings(&mut self, style: Style) {
        self.style = style;
    }

    /// Makes at most one material, and says whether that was the last that it needs.
    pub(super) fn make_next_material(&self, has_far_view: bool) -> bool {
        let is_last = !self.style.blocks.make_next_material();
        if is_last && has_far_view {
            self.style.blocks.materials.far();
        }
        is_last
    }

    /// The place of a result whose mesh should be made ahead, and how long that will take.
    pub(super) fn next_large(&self, results: &[SectionResult]) -> Option<(usize, Duration)> {
        let place =
            results.iter().position(|result| self.instances.is_large(&result.mesh.surfaces))?;
        Some((place, self.prepare_cost.estimate(results[place].mesh.bytes())))
    }

    /// See [`Instances::take_unjoined`].
    pub(super) fn prepare_large(&mut self, result: &mut SectionResult) -> Option<Drawing> {
        let (bytes, started) = (result.mesh.bytes(), Instant::now());
        let drawing =
            Instances::take_unjoined(result.section, &mut result.mesh.surfaces, &self.style);
        self.prepare_cost.record(bytes, started.elapsed());
        drawing
    }

    /// Shows the results so far.
    pub(super) fn apply_changes(&mut self) {
        self.bodies.apply_changes();
        self.instances.join_edited();
    }

    pub(super) fn has_changes(&self) -> bool {
        self.bodies.has_changes() || self.instances.has_edited()
    }

    /// About how long [`Self::apply_changes`] would take.
    pub fn time_to_apply(&self) -> Duration {
        self.bodies.time_to_apply() + self.instances.time_to_join_edited()
    }

    /// See [`Visibility::update`].
    pub fn update_visibility(&mut self, cameras: &[DVec3]) {
        let has_changed = self.visibility.update(cameras);
        self.instances.occlude(has_changed, |section| self.visibility.hides(section));
    }

    pub(super) fn prepare_far(&mut self, mesh: FarMesh) {
        self.far.prepare(mesh, &self.style);
    }

    /// `drawing` is what [`Self::prepare_large`] gave, and `built` has the parts of its collider that
    /// were built ahead.
    pub(super) fn show_result(
        &mut self,
        (drawing, result): (Option<Drawing>, SectionResult),
        built: &[PartShape],
        is_bulk: bool,
    ) {
        let SectionResult { section, mesh, portals, is_streamed, .. } = result;
        self.visibility.set(section, portals, is_streamed);
        if is_streamed && mesh.collider.triangles.is_empty() {
            // Bodies that sleep there stay asleep, and so are still there when a player returns.
            self.bodies.remove(section);
        }
        self.instances.set(section, (mesh.surfaces, drawing), &self.style, is_streamed);
        self.bodies.set(section, &mesh.collider, self.style.cell_size, built, is_bulk);
        self.scenes.set(section, &mesh.scenes, &self.style.blocks, self.style.cell_size);
    }

    pub(super) fn show(&mut self, section: Section, contents: &SectionContents) {
        self.instances.show(section, &contents.drawings, self.style.cell_size);
        self.bodies.put(section, contents.shape.as_ref().map(Shape::shared), false);
        self.scenes.set(section, &contents.scenes, &self.style.blocks, self.style.cell_size);
    }

    pub(super) fn contents(&self) -> FxHashMap<Section, SectionContents> {
        let mut all = FxHashMap::<_, SectionContents>::default();
        for (section, drawing) in self.instances.contents() {
            all.entry(section).or_default().drawings = drawing;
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
        self.bodies.set(section, collider, self.style.cell_size, &[], false);
    }

    fn remove(&mut self, section: Section) {
        self.bodies.remove(section);
    }
}
