//! The world's work in each frame: committing edits, showing results and emitting signals.
//!
//! Scripts run in between, and may edit, flush or free the world. So the node is bound only for
//! one step at a time, and looked up again after each.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;
use voxel_arena_core::glam::DVec3;
use voxel_arena_core::meshing::Section;
use voxel_arena_core::pipeline::Detail;

use super::areas::Emission;
use super::output::Output;
use super::scheduler::FrameBudget;
use super::{SharedWorld, VoxelWorld};
use crate::collision::{ColliderCall, VoxelCollider};
use crate::convert::{ToCore, ToEngine};
use crate::debris::VoxelDebris;
use crate::report;
use crate::scene::{Freeing, SceneJob};

/// How much of the frame budget is planned. The rest is for steps that take longer than foreseen.
const PLANNED_SHARE: f64 = 0.875;
/// Deciding what to load may take one part in this many of the frame budget.
const STREAMING_SHARE: u32 = 3;

#[derive(Default)]
pub struct Progress {
    /// The first frame in which `idle` may be emitted; none if it is not due.
    idle_frame: Option<u64>,
    /// What a step that builds no collider is expected to cost: the recent worst.
    step_cost: Duration,
    /// The frame that the world last worked in, and for how long.
    last_work: (u64, Duration),
}

impl Progress {
    fn add_work(&mut self, since: Instant) {
        let frame = current_frame();
        let earlier = if self.last_work.0 == frame { self.last_work.1 } else { Duration::ZERO };
        self.last_work = (frame, earlier + since.elapsed());
    }

    /// Has `idle` emitted once the world has settled.
    pub fn expect_idle(&mut self) {
        self.idle_frame.get_or_insert(0);
    }

    /// The work of this frame or the one before.
    pub fn last_frame_time(&self) -> Duration {
        if self.last_work.0 + 1 >= current_frame() { self.last_work.1 } else { Duration::ZERO }
    }
}

fn current_frame() -> u64 {
    Engine::singleton().get_process_frames()
}

enum Step {
    Shown,
    Scene(SceneJob),
    Call(ColliderCall),
    Emit(Emission),
}

impl VoxelWorld {
    fn script_collider(&self) -> Option<Gd<VoxelCollider>> {
        self.collider.clone().filter(VoxelCollider::can_run)
    }

    /// Sends the edits so far to the workers.
    fn commit(&mut self) {
        let settings = self.mesh_settings();
        let has_script_collider = self.script_collider().is_some();
        self.output.get_or_insert_with(|| Output::new(self.shared.id));
        self.choose_role(&settings);
        self.follow_layers();
        let Some(output) = &mut self.output else { return };
        if std::mem::take(&mut output.is_stale) {
            output.set_settings(settings);
            self.material_override.iter().for_each(|material| self.blocks.supply(material));
        }
        if has_script_collider {
            self.shared.read_layers(|layers| self.collider_keys.note(layers));
        }
        if output.borrower().is_none()
            && self.shared.edit_layers(|layers| output.pipeline.commit(layers))
        {
            self.progress.expect_idle();
        }
        if has_script_collider {
            self.shared.read_layers(|layers| self.collider_keys.remember(layers));
        }
        self.update_scene();
    }

    /// Has the sections nearest to the camera meshed first.
    fn focus_on_camera(&self) {
        let camera = self.base().get_viewport().and_then(|viewport| viewport.get_camera_3d());
        if let Some((camera, output)) = camera.zip(self.output.as_ref()) {
            let point =
                self.to_cells(self.to_global().affine_inverse() * camera.get_global_position());
            output.pipeline.set_focus(point.floor().as_ivec3());
        }
    }

    pub(super) fn to_cells(&self, local: Vector3) -> DVec3 {
        local.core().as_dvec3() / self.cell_size.core().as_dvec3()
    }

    fn next_build_time(&mut self) -> Option<Duration> {
        self.output.as_mut().filter(|output| !output.is_stale)?.next_build_time()
    }

    fn next_step(&mut self) -> Option<Step> {
        if let Some(emission) = report::is_main_thread().then(|| self.next_area_signal()).flatten()
        {
            return Some(Step::Emit(emission));
        }
        // Instances wait for the meshes of edits, but not for streaming, which may never pause.
        if self.pending_scene_jobs() > 0
            && self.are_meshes_current()
            && let Some(job) = self.next_scene_job()
        {
            return Some(Step::Scene(job));
        }
        // A script's last step may have changed what the waiting results were made for.
        let output = self.output.as_mut().filter(|output| !output.is_stale)?;
        if output.step(&self.blocks, self.cell_size) || self.step_prop() {
            return Some(Step::Shown);
        }
        if let Some(job) = self.next_scene_job() {
            return Some(Step::Scene(job));
        }
        let collider = self.script_collider().filter(|_| report::is_main_thread())?;
        let (view, is_endless) = (self.output.as_ref()?.pipeline.view(), self.areas.is_endless());
        let is_near = |section| view.detail(section) == Some(Detail::Collidable);
        let is_solid = self.collision_enabled && self.base().is_visible_in_tree();
        let collides = |cells| is_solid && (!is_endless || Section::touching(cells).any(is_near));
        self.collider_keys.next_call(&collider, &self.shared, collides).map(Step::Call)
    }

    /// Does one step, if the world still lives and has one ready.
    fn step(shared: &SharedWorld, freeing: Freeing) -> bool {
        let step = shared.node().and_then(|mut world| world.bind_mut().next_step());
        let has_stepped = step.is_some();
        match step {
            Some(Step::Scene(job)) => Self::run_scene_job(shared, job, freeing),
            Some(Step::Call(call)) => call.make(),
            Some(Step::Emit(emission)) => emission.make(),
            Some(Step::Shown) | None => {}
        }
        has_stepped
    }

    pub(super) fn are_meshes_current(&self) -> bool {
        match &self.output {
            Some(output) => {
                let has_settings = !output.is_stale && !self.shared.are_blocks_stale.load(Relaxed);
                has_settings
                    && output.pending() == 0
                    && self.shared.read_layers(|layers| output.is_idle(layers))
            }
            None => {
                self.shared.read_layers(|layers| layers.iter().all(|layer| layer.grid().is_empty()))
            }
        }
    }

    pub(super) fn has_settled(&self) -> bool {
        let keys = &self.collider_keys;
        let needs_calls =
            self.script_collider().is_some() && (keys.pending() > 0 || !keys.is_noted());
        let owes_prop = self.output.as_ref().is_some_and(|output| output.owed_prop().is_some());
        self.are_meshes_current() && !needs_calls && !owes_prop && self.pending_scene_jobs() == 0
    }

    pub(super) fn end_frame(shared: &SharedWorld) {
        let started = Instant::now();
        if let Some(mut world) = shared.node().filter(|_| shared.is_active()) {
            let mut world = world.bind_mut();
            world.commit();
            world.focus_on_camera();
            world.progress.add_work(started);
        }
        // Cleared last, so that committing does not ask for another commit.
        shared.is_commit_due.store(false, Relaxed);
    }

    /// Says whether the world needs another turn.
    pub(super) fn take_turn(shared: &Arc<SharedWorld>, budget: &mut FrameBudget) -> bool {
        Self::announce_changes(shared);
        let Some(mut world) = shared.node().filter(|_| shared.is_active()) else { return false };
        let started = Instant::now();
        let (allowed, mut step_cost) = {
            let mut world = world.bind_mut();
            let allowed = Duration::from_secs_f64(PLANNED_SHARE * world.frame_budget_ms / 1000.0);
            world.commit();
            // The first step is made whatever it costs, so streaming leaves room for it.
            let room = allowed.saturating_sub(world.next_build_time().unwrap_or_default());
            if world.stream(budget.started + room.min(allowed / STREAMING_SHARE)) {
                world.commit();
            }
            world.focus_on_camera();
            (allowed, world.progress.step_cost)
        };
        loop {
            let build_time = shared.node().and_then(|mut world| world.bind_mut().next_build_time());
            let now = Instant::now();
            let is_late = now + build_time.unwrap_or(step_cost) > budget.started + allowed;
            if budget.has_progressed && is_late || !Self::step(shared, Freeing::AtOnce) {
                break;
            }
            budget.has_progressed = true;
            if build_time.is_none() {
                // Capped, or one slow step would leave only one a frame for long after.
                step_cost = now.elapsed().max(step_cost.mul_f32(0.995)).min(allowed / 2);
            }
        }

        let ended = shared.node().map(|mut world| {
            let mut world = world.bind_mut();
            world.progress.step_cost = step_cost;
            world.progress.add_work(started);
            world.end_waits()
        });
        ended.into_iter().flatten().for_each(Emission::make);
        Self::end_turn(shared)
    }

    /// Emits `idle` if it is due, and says whether the world needs another turn.
    fn end_turn(shared: &SharedWorld) -> bool {
        let Some(mut world) = shared.node() else { return false };
        let mut bound = world.bind_mut();
        let has_news =
            shared.read_layers(|layers| layers.iter().any(|layer| layer.has_changed_box()));
        if has_news || !bound.has_settled() || bound.progress.idle_frame > Some(current_frame()) {
            return true;
        }
        shared.is_awaited.store(bound.areas.is_awaited(), Relaxed);
        // Observers can move at any time.
        let goes_on = bound.areas.is_endless() || bound.areas.is_awaited();
        if bound.progress.idle_frame.take().is_some() {
            drop(bound);
            world.emit_signal("idle", &[]);
        }
        goes_on
    }

    /// It waits for no lock: a world outside the tree may have been handed to a thread by now.
    fn announce_changes(shared: &SharedWorld) {
        for layer in shared.layers_unless_busy() {
            let changed = layer.try_lock().and_then(|mut state| state.layer.take_changed_box());
            if let Some(((cells, layer), mut world)) = changed.zip(layer.node()).zip(shared.node())
            {
                world.emit_signal(
                    "voxels_changed",
                    vslice![layer, cells.min.engine(), cells.max.engine()],
                );
            }
        }
    }
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Returns `true` if every edit so far is drawn and collidable.
    #[func]
    fn is_idle(&self) -> bool {
        self.shared.may_call("VoxelWorld.is_idle") && self.has_settled()
    }

    /// Blocks until [method is_idle], whatever the frame budget. Call it behind a loading screen,
    /// or before a physics query that must see an edit of the same frame.
    #[func(gd_self)]
    fn flush(this: Gd<Self>) {
        let Some(shared) = SharedWorld::for_call(&this, "VoxelWorld.flush") else { return };
        while let Some(mut world) = shared.node() {
            world.bind_mut().commit();
            if world.bind_mut().stop_waiting_for_prop() {
                continue;
            }
            while Self::step(&shared, Freeing::Queued) {}
            let Some(mut world) = shared.node() else { return };
            let mut world = world.bind_mut();
            // Scripts are called neither off the main thread nor from within themselves.
            let can_call = world.can_run_scene_jobs() && !world.collider_keys.is_calling();
            if world.has_settled() || !can_call && world.are_meshes_current() {
                break;
            }
            if !world.output.as_mut().is_some_and(|output| output.pipeline.wait()) {
                break;
            }
        }
        shared.node().inspect(VoxelDebris::catch_up_with);
        shared.wake();
    }

    /// Returns [signal idle], and makes sure that it is emitted in a later frame even if nothing
    /// was edited: `await world.wait_idle()`.
    #[func]
    fn wait_idle(&mut self) -> Signal {
        if report::may_call("VoxelWorld.wait_idle", true) {
            self.progress.idle_frame = Some(current_frame() + 1);
            self.shared.is_awaited.store(true, Relaxed);
            self.shared.wake();
        }
        Signal::from_object_signal(&self.to_gd(), "idle")
    }
}
