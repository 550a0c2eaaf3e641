//! A world's pipeline, and what its results have put on the servers.

use std::time::Duration;

use godot::prelude::*;
use voxel_arena_core::meshing::MeshSettings;
use voxel_arena_core::pipeline::{Pipeline, PipelineOptions, SectionResult};
use voxel_arena_core::voxel::CellBox;
use voxel_arena_core::world::Layer;

use super::props::Role;
use crate::blocks::CompiledBlocks;
use crate::scene::{Bodies, CellScenes, Chore, Instances, Workshop};
use crate::{report, workers};

/// Steady edits leave the backlog without a result for at most this many of theirs.
const MAX_EDITS_IN_A_ROW: u32 = 8;
/// A large load begins with this many edited sections to come, and is over below that many.
const BULK_BEGINS: usize = 128;
const BULK_ENDS: usize = 8;
/// More than one, so that the workers get ahead.
const PREVIEWS_PER_STEP: usize = 2;
/// About what a full region takes to join its annexes.
const JOIN_TIME: Duration = Duration::from_millis(3);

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
    workshop: Workshop,
    held: Held,
}

/// Results that must appear together, while their colliders are built.
#[derive(Default)]
struct Held {
    results: Vec<SectionResult>,
    is_edit: bool,
}

impl Held {
    fn next_chore(&self, workshop: &Workshop, bodies: &Bodies) -> Option<Chore<'_>> {
        let needed =
            self.results.iter().flat_map(|&SectionResult { section, ref mesh, .. }| {
                bodies.lacking(section, &mesh.collider).map(move |part| (section, part))
            });
        workshop.next_chore(needed, self.is_edit)
    }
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
            workshop: Workshop::default(),
            held: Held::default(),
        }
    }

    /// Drops the pipeline with its results for a new one, which if it `is_unused` has no ring to
    /// speak of.
    pub fn restart(&mut self, is_unused: bool) {
        let usual = PipelineOptions::default();
        let ring_slots = if is_unused { 0 } else { usual.ring_slots };
        self.pipeline = new_pipeline(PipelineOptions { ring_slots, ..usual });
        self.held.results.clear();
        self.workshop.clear();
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
        self.pending() == 0 && self.pipeline.has_delivered(commit)
    }

    pub fn set_settings(&mut self, settings: MeshSettings) {
        self.held.results.retain(SectionResult::outlasts_its_epoch);
        self.workshop.clear();
        self.pipeline.set_settings(settings);
    }

    /// How many edited sections are known to wait.
    pub fn pending(&self) -> usize {
        let held = self.held.results.iter().filter(|result| !result.is_streamed).count();
        self.pipeline.pending() + held + usize::from(self.bodies.has_annexes())
    }

    /// Whether every section that was put in view is shown.
    pub fn shows_whole_view(&self) -> bool {
        self.held.results.is_empty() && self.pipeline.view().awaited() == 0
    }

    /// Whether a result for some of these cells is delivered, but not shown yet.
    pub fn holds(&self, cells: CellBox) -> bool {
        self.held.results.iter().any(|result| result.section.cells().intersection(cells).is_some())
    }

    /// How long the next step will take, if it is one for the physics engine.
    pub fn next_build_time(&mut self) -> Option<Duration> {
        self.take_delivery();
        if self.is_bulk_over() && self.bodies.has_annexes() {
            return Some(JOIN_TIME);
        }
        self.workshop.expect(self.held.next_chore(&self.workshop, &self.bodies)?)
    }

    /// Builds at most one part of a collider, or shows the results that belong together once all of
    /// theirs are built. Says whether there was anything to do.
    pub fn step(&mut self, blocks: &CompiledBlocks, cell_size: Vector3) -> bool {
        self.take_delivery();
        if self.is_bulk_over() && self.bodies.join_annexes() {
            return true;
        }
        if self.held.results.is_empty() {
            return false;
        }
        let chore = self.held.next_chore(&self.workshop, &self.bodies);
        // Beside the step and not as one, or steady edits could leave no step for anything else.
        for _ in 0..PREVIEWS_PER_STEP {
            if !self.held.is_edit
                && self.workshop.has_room()
                && let Some(SectionResult { section, mesh, .. }) = self.pipeline.preview()
            {
                self.workshop.begin_ahead(*section, self.bodies.lacking(*section, &mesh.collider));
            }
        }
        match chore {
            Some(chore) => self.workshop.work(chore),
            None => self.show_held(blocks, cell_size),
        }
        true
    }

    fn is_bulk_over(&self) -> bool {
        self.pipeline.pending() < BULK_ENDS
    }

    fn show_held(&mut self, blocks: &CompiledBlocks, cell_size: Vector3) {
        let is_bulk = self.pipeline.pending() >= BULK_BEGINS || self.bodies.has_annexes();
        for SectionResult { section, mesh, is_streamed, .. } in self.held.results.drain(..) {
            if is_streamed && mesh.collider.triangles.is_empty() {
                // Bodies that sleep there stay asleep, and so are still there when a player returns.
                self.bodies.remove(section);
            }
            self.instances.set(section, &mesh.surfaces, blocks, cell_size);
            let ahead = self.workshop.take(section);
            self.bodies.set(section, &mesh.collider, cell_size, &ahead, is_bulk);
            self.scenes.set(section, &mesh.scenes, blocks, cell_size);
        }
    }

    /// Unless it holds one already.
    fn take_delivery(&mut self) {
        if !self.held.results.is_empty() {
            return;
        }
        let delivery = self.pipeline.next_delivery(self.edits_in_a_row >= MAX_EDITS_IN_A_ROW);
        for message in self.pipeline.take_panics() {
            report::error(
                "VoxelWorld",
                format_args!("a meshing job failed, which is a bug in Voxel Arena: {message}"),
            );
        }
        let Some(delivery) = delivery else { return };
        self.edits_in_a_row =
            if delivery.is_edit { self.edits_in_a_row.saturating_add(1) } else { 0 };
        self.held = Held { results: delivery.results, is_edit: delivery.is_edit };
    }
}
