//! The world's side of its blocks' scenes: when their jobs may run, and finding an instance.

use godot::prelude::*;
use voxel_arena_core::voxel::limits::check_cell;

use super::{SharedWorld, VoxelWorld};
use crate::convert::ToCore;
use crate::report::{self, Report};
use crate::scene::{CellScenes, Freeing, SceneJob, free_copied_instances};

impl VoxelWorld {
    fn cell_scenes(&mut self) -> Option<&mut CellScenes> {
        self.output.as_mut().map(|output| &mut output.scenes)
    }

    /// Not within another job, nor while Godot would refuse the world a child.
    pub(super) fn can_run_scene_jobs(&self) -> bool {
        let is_calling = self.output.as_ref().is_some_and(|output| output.scenes.running.is_some());
        report::is_main_thread() && !self.refuses_children && !is_calling
    }

    pub(super) fn pending_scene_jobs(&self) -> usize {
        self.output.as_ref().map_or(0, |output| output.scenes.pending())
    }

    pub(super) fn next_scene_job(&mut self) -> Option<SceneJob> {
        let can_run = self.pending_scene_jobs() > 0 && self.can_run_scene_jobs();
        let scenes = self.cell_scenes().filter(|_| can_run)?;
        scenes.next_job().inspect(|_| scenes.running = Some(0))
    }

    /// The world must not be bound.
    pub(super) fn run_scene_job(shared: &SharedWorld, job: SceneJob, freeing: Freeing) {
        job.run(shared.id, freeing, |at, scene, instance| {
            let note = |mut world: Gd<Self>| {
                Some(world.bind_mut().cell_scenes()?.note_made(at, scene, instance))
            };
            shared.node().and_then(note).unwrap_or(false)
        });
        let changes = shared.node().and_then(|mut w| w.bind_mut().cell_scenes()?.running.take());
        if changes > Some(1) {
            shared.sort_layers();
        }
    }

    /// A job's own change moves no layer. Asking for their places would have Godot sort all the
    /// children again for each instance.
    pub(super) fn follow_child_order(&mut self) {
        match self.cell_scenes().and_then(|scenes| scenes.running.as_mut()) {
            Some(changes) => *changes += 1,
            None => self.shared.sort_layers(),
        }
    }

    pub(super) fn begin_entering(&mut self) {
        self.refuses_children = true;
        if self.output.is_none() {
            let world = self.to_gd().upcast();
            let _allow_calls = self.base_mut();
            free_copied_instances(&world);
        }
    }
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Returns the instance of [member VoxelBlock.scene] in a cell, or `null`. Instances come and
    /// go with the meshes, so call [method flush] first to see every edit. Of several in one cell,
    /// it is the top layer's, and of a merged cell the first shape's.
    #[func]
    fn get_cell_scene(&self, cell: Vector3i) -> Option<Gd<Node3D>> {
        const MEMBER: &str = "VoxelWorld.get_cell_scene";
        let cell = self.shared.may_call(MEMBER).then(|| check_cell("cell", cell.core()))?;
        let cell = cell.or_report(MEMBER)?;
        self.output.as_ref()?.scenes.instance_at(cell)
    }
}
