//! A world's pipeline, and what its results have put on the servers.

use godot::prelude::*;
use voxel_arena_core::meshing::MeshSettings;
use voxel_arena_core::pipeline::{Pipeline, PipelineOptions};

use crate::blocks::CompiledBlocks;
use crate::scene::{Bodies, Instances};
use crate::{report, workers};

/// Steady edits leave the backlog without a result for at most this many of theirs.
const MAX_EDITS_IN_A_ROW: u32 = 8;

pub struct Output {
    pub pipeline: Pipeline,
    pub instances: Instances,
    pub bodies: Bodies,
    /// Whether the pipeline has older settings than the world.
    pub is_stale: bool,
    edits_in_a_row: u32,
}

impl Output {
    pub fn new(owner: InstanceId) -> Self {
        Self {
            pipeline: Pipeline::new(
                workers::shared(),
                MeshSettings::default(),
                PipelineOptions::default(),
            ),
            instances: Instances::new(owner),
            bodies: Bodies::new(owner),
            is_stale: true,
            edits_in_a_row: 0,
        }
    }

    /// Shows the next results that belong together, and says whether there were any.
    pub fn show_next(&mut self, blocks: &CompiledBlocks, cell_size: Vector3) -> bool {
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
        for result in delivery.results {
            self.instances.set(result.section, &result.mesh.surfaces, blocks, cell_size);
            self.bodies.set(result.section, &result.mesh.collider, cell_size);
        }
        true
    }
}
