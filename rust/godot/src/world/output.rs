//! A world's pipeline, and what its results have put on the servers.

use godot::prelude::*;
use voxel_arena_core::meshing::MeshSettings;
use voxel_arena_core::pipeline::{Pipeline, PipelineOptions, SectionResult};
use voxel_arena_core::world::Layer;

use super::props::Role;
use crate::blocks::CompiledBlocks;
use crate::scene::{Bodies, CellScenes, Instances, Shape};
use crate::{report, workers};

/// Steady edits leave the backlog without a result for at most this many of theirs.
const MAX_EDITS_IN_A_ROW: u32 = 8;

pub struct Output {
    pub pipeline: Pipeline,
    pub instances: Instances,
    pub bodies: Bodies,
    pub scenes: CellScenes,
    /// Set while it shows an unedited model.
    pub role: Option<Role>,
    /// Whether the pipeline has older settings than the world.
    pub is_stale: bool,
    edits_in_a_row: u32,
    /// Results that must appear together, while their colliders are built a part a step.
    held: Vec<(SectionResult, Option<Shape>)>,
}

fn new_pipeline(options: PipelineOptions) -> Pipeline {
    Pipeline::new(workers::shared(), MeshSettings::default(), options)
}

impl Output {
    pub fn new(owner: InstanceId) -> Self {
        Self {
            pipeline: new_pipeline(PipelineOptions::default()),
            instances: Instances::new(owner),
            bodies: Bodies::new(owner),
            scenes: CellScenes::default(),
            role: None,
            is_stale: true,
            edits_in_a_row: 0,
            held: Vec::new(),
        }
    }

    /// Drops the pipeline with its results for a new one, which if it `is_unused` has no ring to
    /// speak of.
    pub fn restart(&mut self, is_unused: bool) {
        let usual = PipelineOptions::default();
        let ring_slots = if is_unused { 0 } else { usual.ring_slots };
        self.pipeline = new_pipeline(PipelineOptions { ring_slots, ..usual });
        self.held.clear();
    }

    /// Whether all of `layers` is shown.
    pub fn is_idle(&self, layers: &[&Layer]) -> bool {
        match self.borrower() {
            Some(borrower) => borrower.is_idle(layers),
            None => self.pipeline.is_idle(layers.iter().copied()),
        }
    }

    /// Whether the edits of a commit are shown.
    pub fn has_shown(&self, commit: u32) -> bool {
        self.held.is_empty() && self.pipeline.has_delivered(commit)
    }

    pub fn set_settings(&mut self, settings: MeshSettings) {
        self.held.retain(|(result, _)| result.outlasts_its_epoch());
        self.pipeline.set_settings(settings);
    }

    /// How many sections are known to wait.
    pub fn pending(&self) -> usize {
        self.pipeline.pending() + self.held.len()
    }

    /// Builds at most one part of a collider, and shows the results that belong together once all of
    /// theirs are built. Says whether there was anything to do.
    pub fn step(&mut self, blocks: &CompiledBlocks, cell_size: Vector3) -> bool {
        if self.held.is_empty() && !self.take_delivery() {
            return false;
        }
        let to_build = |(result, shape): &(SectionResult, Option<Shape>)| {
            let SectionResult { section, mesh, .. } = result;
            self.bodies.parts_to_build(*section, &mesh.collider, cell_size, shape.as_ref())
        };
        if self.held.iter().map(to_build).sum::<usize>() > 1
            && let Some(next) = self.held.iter().position(|held| to_build(held) > 0)
        {
            let (SectionResult { section, mesh, .. }, shape) = &mut self.held[next];
            let new = || Shape::new(*section, &mesh.collider, cell_size);
            self.bodies.prepare(*section, &mesh.collider, shape.get_or_insert_with(new));
            return true;
        }
        for (SectionResult { section, mesh, is_streamed, .. }, shape) in self.held.drain(..) {
            if is_streamed && mesh.collider.triangles.is_empty() {
                // Bodies that sleep there stay asleep, and so are still there when a player returns.
                self.bodies.remove(section);
            }
            self.instances.set(section, &mesh.surfaces, blocks, cell_size);
            self.bodies.set(section, &mesh.collider, cell_size, shape);
            self.scenes.set(section, &mesh.scenes, blocks, cell_size);
        }
        true
    }

    fn take_delivery(&mut self) -> bool {
        let delivery = self.pipeline.next_delivery(self.edits_in_a_row >= MAX_EDITS_IN_A_ROW);
        for message in self.pipeline.take_panics() {
            report::error(
                "VoxelWorld",
                format_args!("a meshing job failed, which is a bug in Voxel Arena: {message}"),
            );
        }
        let Some(delivery) = delivery else { return false };
        self.edits_in_a_row =
            if delivery.is_edit { self.edits_in_a_row.saturating_add(1) } else { 0 };
        self.held.extend(delivery.results.into_iter().map(|result| (result, None)));
        true
    }
}
