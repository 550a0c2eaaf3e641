//! A world's work in each frame: ticking the core, showing results and emitting signals.
//!
//! Scripts run in between, and may edit, flush or free the world. So the node is bound only for
//! one step at a time, and looked up again after each.

use std::sync::Arc;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;
use voxel_arena_core::streaming::{AreaEvent, Interest};
use voxel_arena_core::voxel::CellBox;
use voxel_arena_core::world::{ChunkCollision, LayerId, ScriptWork, Tick, World};

use crate::budget::FrameBudget;
use crate::chunk_collision;
use crate::collider::VoxelCollider;
use crate::convert::{ToEngine, cell_box};
use crate::debris::{self, VoxelDebris};
use crate::executor::EXECUTOR;
use crate::handle::{DebrisTask, WorldHandle, layer_node, log_problem};
use crate::patch::VoxelPatch;
use crate::paths;
use crate::report::{self, Report};
use crate::scene::{Freeing, Presenter, SceneJob};
use crate::scheduler::START;
use crate::ticks;
use crate::world::VoxelWorld;

/// Deciding what to load may take one part in this many of the frame budget.
const STREAMING_SHARE: u32 = 3;
/// Meshing a small edit may take one part in this many of what is left. Showing it takes longer.
const MESHING_SHARE: u32 = 3;

/// All but the first run scripts, and so are done with the node unbound.
enum Step {
    Shown,
    Scene(SceneJob),
    Collider(Gd<VoxelCollider>, ChunkCollision),
    Area(LayerId, AreaEvent),
}

/// Binds the node for `work`, if it still lives.
fn with_node<T>(handle: &WorldHandle, work: impl FnOnce(&mut VoxelWorld) -> T) -> Option<T> {
    handle.node::<VoxelWorld>().map(|mut node| work(&mut node.bind_mut()))
}

/// Commits a frame's edits at its end. A small one is meshed and shown at once, if the budget has room.
/// The workers mesh the others by the world's next turn.
pub fn after_edits(id: InstanceId, budget: &mut FrameBudget) {
    let (started, Some(handle)) = (Instant::now(), WorldHandle::find(id)) else { return };
    if handle.is_active() {
        with_node(&handle, |node| {
            if node.frame_state().may_commit_early() {
                commit_and_show(node, budget);
                node.frame_state().add_work(started);
            }
        });
    }
    // Cleared last, so that committing does not ask for another commit.
    handle.clear_woken();
}

fn commit_and_show(node: &mut VoxelWorld, budget: &FrameBudget) {
    let deadline = budget.deadline(node.frame_budget());
    let left = || deadline - Instant::now();
    let time = if budget.may_show_edits { left() / MESHING_SHARE } else { Duration::ZERO };
    node.commit(time);
    focus_on_camera(node);
    let presenter = node.start_presenter();
    let fits = |presenter: &mut Presenter| {
        presenter.next_build_time().unwrap_or_default() + presenter.sections().time_to_apply()
            < left()
    };
    let mut has_shown = false;
    while !time.is_zero() && presenter.has_edit() && fits(presenter) && presenter.step() {
        has_shown = true;
    }
    has_shown.then(|| presenter.finish_frame());
}

/// Says whether the world needs another turn.
pub fn take_turn(id: InstanceId, budget: &mut FrameBudget) -> bool {
    // Paths get what edits have left of the budget.
    follow_changes(id, budget) | paths::call_back(id, budget)
}

/// Without threads: runs a job, and more until a `share` of a world's budget is spent. Only a frame's
/// first may be a step that is known to be too long for that.
pub fn run_jobs(id: InstanceId, budget: &mut FrameBudget, share: f32) {
    let (started, handle) = (Instant::now(), WorldHandle::find(id));
    let allowed = handle.as_ref().and_then(|handle| with_node(handle, |node| node.frame_budget()));
    let [last_start, deadline] =
        [share, 1.0].map(|share| budget.deadline(allowed.unwrap_or_default().mul_f32(share)));
    if !budget.has_run_job {
        budget.has_run_job = EXECUTOR.run_deferred();
    }
    while Instant::now() < last_start && EXECUTOR.run_deferred_within(deadline - Instant::now()) {}
    handle.and_then(|handle| with_node(&handle, |node| node.frame_state().add_work(started)));
}

/// Spends what all turns have left of the budget on meshing a large edit, beside the workers.
pub fn help_workers(id: InstanceId, budget: &FrameBudget) {
    let started = Instant::now();
    // A world outside the tree may have been handed to a thread by now.
    let is_free = |handle: &Arc<WorldHandle>| handle.is_active() && handle.try_lock().is_some();
    let Some(handle) = WorldHandle::find(id).filter(is_free) else { return };
    with_node(&handle, |node| {
        handle.lock().meshes().help_until(budget.deadline(node.frame_budget()));
        node.frame_state().add_work(started);
    });
}

/// What to expect of the next step. Capped, or one slow step would leave only one a frame for long after.
fn recent_worst(so_far: Duration, latest: Duration, allowed: Duration) -> Duration {
    latest.max(so_far.mul_f32(0.995)).min(allowed / 2)
}

/// Says whether the world needs another turn for that.
fn follow_changes(id: InstanceId, budget: &mut FrameBudget) -> bool {
    let Some(handle) = WorldHandle::find(id) else { return false };
    // It waits for no lock: a world outside the tree may have been handed to a thread by now.
    let is_active = handle.is_active();
    let wants_patch = handle.node::<Node>().is_some_and(|node| node.has_connections("edited"));
    let has_moving_debris = is_active && debris::update(&handle);
    let Some(mut world) = handle.try_lock() else { return is_active };
    let is_saving = !is_active && world.autosave(START.elapsed());
    let ((changed, patch), unknown) =
        (world.layers_mut().take_changes(wants_patch), world.take_unknown_blocks());
    let problems = world.take_problems();
    drop(world);
    problems.into_iter().for_each(|(path, problem)| log_problem(&path, problem));
    if let Some(mut node) = handle.node::<Node>().filter(|_| !unknown.is_empty()) {
        let names = PackedStringArray::from_iter(unknown.iter().map(GString::from));
        node.emit_signal("unknown_blocks_found", vslice![names]);
    }
    for (layer, cells) in changed {
        emit_box(&handle, "voxels_changed", layer, cells);
    }
    if let Some(mut node) = handle.node::<Node>().filter(|_| !patch.layers.is_empty()) {
        node.emit_signal("edited", vslice![VoxelPatch::wrap(patch)]);
    }
    if !handle.is_active() {
        return is_saving;
    }
    // After the signal, whose handler may add the real blocks.
    handle.add_stand_ins();
    let is_ticking = ticks::run_due(&handle, budget.started);
    work(&handle, budget).is_some_and(|is_saving| {
        end_turn(&handle) || is_saving || is_ticking || has_moving_debris || debris::is_due(&handle)
    })
}

/// Says whether its database needs another turn. None once the world is freed.
fn work(handle: &Arc<WorldHandle>, budget: &mut FrameBudget) -> Option<bool> {
    let started = Instant::now();
    let (deadline, mut step_cost, is_saving) = with_node(handle, |node| {
        let deadline = budget.deadline(node.frame_budget());
        // The first step is made whatever it costs, so streaming leaves room for it.
        let room = (deadline - started)
            .saturating_sub(node.prepare().next_build_time().unwrap_or_default());
        let is_saving =
            tick(node, started + room.min((deadline - budget.started) / STREAMING_SHARE));
        (deadline, node.frame_state().step_cost(), is_saving)
    })?;
    let estimate = |node: &mut VoxelWorld| {
        let presenter = node.start_presenter();
        (presenter.next_build_time(), presenter.sections().time_to_apply())
    };
    let (mut build_time, mut finish_time) = with_node(handle, estimate)?;
    loop {
        let now = Instant::now();
        let end = now + build_time.unwrap_or(step_cost) + finish_time;
        if budget.has_progressed && end > deadline || !step(handle, Freeing::AtOnce) {
            break;
        }
        budget.has_progressed = true;
        let (next_build_time, next_finish_time) = with_node(handle, estimate)?;
        if build_time.is_none() {
            let cost = now.elapsed() + next_finish_time.saturating_sub(finish_time);
            step_cost = recent_worst(step_cost, cost, deadline - budget.started);
        }
        (build_time, finish_time) = (next_build_time, next_finish_time);
    }
    let ended = with_node(handle, |node| {
        node.start_presenter().finish_frame();
        let ended = handle.lock().take_ended_waits(node.is_presented());
        node.frame_state().set_step_cost(step_cost);
        node.frame_state().add_work(started);
        node.frame_state().end_waits(&ended)
    })?;
    ended.into_iter().for_each(|mut wait| _ = wait.emit_signal("ready", &[]));
    Some(is_saving)
}

fn tick(node: &mut VoxelWorld, deadline: Instant) -> bool {
    let observers = &node.interests(None);
    let tick = Tick {
        now: START.elapsed(),
        observers,
        has_time: &|| Instant::now() < deadline,
        wants_area_events: ["area_loaded", "area_unloaded"]
            .iter()
            .any(|&s| node.base().has_connections(s)),
    };
    let is_saving = node.own_handle().with(|world| world.tick(&tick));
    focus_on_camera(node);
    node.prepare_far_view(observers);
    node.follow_cameras();
    is_saving
}

/// Has the sections nearest to the camera meshed first.
fn focus_on_camera(node: &VoxelWorld) {
    if let Some(camera) = node.base().get_viewport().and_then(|viewport| viewport.get_camera_3d()) {
        let cell = node.cell_at(camera.get_global_position());
        node.own_handle().lock().meshes().set_focus(cell);
    }
}

/// Emits `idle` if it is due, and says whether the world needs another turn.
fn end_turn(handle: &WorldHandle) -> bool {
    let Some(mut node) = handle.node::<VoxelWorld>() else { return false };
    let (frame, is_presented) =
        (Engine::singleton().get_process_frames(), node.bind().is_presented());
    let scenes = node.bind().presenter().map(|p| p.sections().scenes.progress());
    let is_joined = node.bind().is_joined();
    let mut world = handle.lock();
    let is_news = world.take_idle(frame, is_presented);
    let shown = world.take_shown_waits(is_news.is_some(), scenes.unwrap_or_default(), is_joined);
    // Observers can move at any time.
    let (is_awaited, has_view) =
        (world.is_awaited(), world.layers().any_endless() || world.far().is_some());
    drop(world);
    let waits = node.bind_mut().frame_state().end_waits(&shown);
    is_news.inspect(|_| handle.set_awaited(is_awaited));
    if is_news == Some(true) {
        node.emit_signal("idle", &[]);
    }
    waits.into_iter().for_each(|mut wait| _ = wait.emit_signal("ready", &[]));
    is_news.is_none() || is_awaited || has_view || !is_joined
}

fn emit_box(handle: &WorldHandle, signal: &str, layer: LayerId, cells: CellBox) {
    if let Some((mut world, layer)) = handle.node::<Node>().zip(layer_node::<Node>(layer)) {
        world.emit_signal(signal, vslice![layer, cells.min.engine(), cells.max.engine()]);
    }
}

/// Scripts are called neither off the main thread nor from within themselves.
fn can_run_scenes(node: &VoxelWorld) -> bool {
    let is_running = node.presenter().is_some_and(|p| p.sections().scenes.is_running_job());
    report::is_main_thread() && node.takes_children() && !is_running
}

fn next_scene_job(node: &mut VoxelWorld) -> Option<Step> {
    let can_run = can_run_scenes(node);
    node.presenter_mut().filter(|_| can_run)?.sections_mut().scenes.begin_job().map(Step::Scene)
}

fn next_step(node: &mut VoxelWorld, handle: &WorldHandle) -> Option<Step> {
    if let Some((layer, event)) =
        report::is_main_thread().then(|| handle.lock().next_area_event()).flatten()
    {
        return Some(Step::Area(layer, event));
    }
    let awaited = handle.lock().awaited_script_work().filter(|_| !handle.has_stale_blocks());
    if let Some(step) = awaited.and_then(|work| match work {
        ScriptWork::Scenes => next_scene_job(node),
        ScriptWork::Collider => next_collider_call(node, handle),
    }) {
        return Some(step);
    }
    let presenter = node.presenter()?;
    // Instances wait for the meshes of edits, but not for streaming, which may never pause.
    if presenter.sections().scenes.pending() > 0
        && !handle.has_stale_blocks()
        && presenter.shows_all_meshes()
        && let Some(step) = next_scene_job(node)
    {
        return Some(step);
    }
    // A script's last step may have changed what the waiting results were made for.
    handle.lock().meshes().settings()?;
    if node.presenter_mut()?.step() {
        return Some(Step::Shown);
    }
    next_scene_job(node).or_else(|| next_collider_call(node, handle))
}

fn next_collider_call(node: &VoxelWorld, handle: &WorldHandle) -> Option<Step> {
    let collider = node.script_collider().filter(|collider| !collider.bind().is_being_called());
    let (collider, is_solid) = (collider.filter(|_| report::is_main_thread())?, node.is_solid());
    Some(Step::Collider(collider, handle.lock().next_chunk_collision(is_solid)?))
}

/// Does one step, if the world still lives and has one ready.
fn step(handle: &Arc<WorldHandle>, freeing: Freeing) -> bool {
    let begin = |node: &mut VoxelWorld| {
        let step = next_step(node, handle)?;
        // A script may ask the physics engine for what counts as shown.
        if !matches!(step, Step::Shown) {
            node.presenter_mut().into_iter().for_each(|p| p.sections_mut().bodies.apply_changes());
        }
        Some(step)
    };
    let Some(step) = with_node(handle, begin).flatten() else { return false };
    match step {
        Step::Shown => {}
        Step::Scene(job) => run_scene_job(handle, job, freeing),
        Step::Collider(collider, chunks) => {
            chunk_collision::rebuild(collider, handle.clone(), chunks)
        }
        Step::Area(layer, AreaEvent::Loaded(cells)) => {
            emit_box(handle, "area_loaded", layer, cells)
        }
        Step::Area(layer, AreaEvent::Unloaded(cells)) => {
            emit_box(handle, "area_unloaded", layer, cells)
        }
    }
    true
}

fn run_scene_job(handle: &WorldHandle, job: SceneJob, freeing: Freeing) {
    let Some(id) = handle.node::<Node>().map(|node| node.instance_id()) else { return };
    job.run(id, freeing, |at, scene, instance| {
        let note = |node: &mut VoxelWorld| {
            Some(node.presenter_mut()?.sections_mut().scenes.note_made(at, scene, instance))
        };
        with_node(handle, note).flatten().unwrap_or(false)
    });
    let end = |node: &mut VoxelWorld| Some(node.presenter_mut()?.sections_mut().scenes.end_job());
    if with_node(handle, end).flatten() == Some(true) {
        handle.sort_layers();
    }
}

/// Shows what is ready, and then waits for more. None once there is nothing left to wait for.
fn flush_once(handle: &Arc<WorldHandle>) -> Option<()> {
    with_node(handle, |node| node.prepare().stop_waiting())?;
    handle.lock().commit();
    let wait_for_light = |node: &mut VoxelWorld| node.start_presenter().wait_for_light();
    while step(handle, Freeing::Queued) || with_node(handle, wait_for_light)? {}
    let is_done = with_node(handle, |node| {
        node.start_presenter().finish_frame();
        let is_in_collider = node.script_collider().is_some_and(|c| c.bind().is_being_called());
        match can_run_scenes(node) && !is_in_collider {
            true => handle.lock().shows_edits(node.is_presented()),
            false => {
                node.presenter().is_none_or(|p| p.shows_all_meshes() && !handle.has_stale_blocks())
            }
        }
    })?;
    (!is_done && handle.lock().meshes_mut().wait()).then_some(())
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Returns `true` if every edit so far is drawn and collidable.
    #[func]
    fn is_idle(&self) -> bool {
        let handle = self.own_handle();
        handle.may_call("VoxelWorld.is_idle") && handle.lock().is_idle(self.is_presented())
    }

    /// Blocks until [method is_idle], whatever the frame budget. Call it behind a loading screen,
    /// or before a physics query that must see an edit of the same frame.
    #[func(gd_self)]
    fn flush(this: Gd<Self>) {
        let Some(handle) = Self::for_call(&this, "VoxelWorld.flush") else { return };
        handle.refresh_resources();
        handle.with(|world| _ = world.layers_mut().load_stored());
        [DebrisTask::Detach, DebrisTask::Show]
            .into_iter()
            .for_each(|task| handle.run_debris_task(task));
        while flush_once(&handle).is_some() {}
        handle.node().inspect(VoxelDebris::refit_body_of);
        handle.wake();
    }

    /// Returns a signal that is emitted in a later frame, once all edits made before this call are
    /// drawn and collidable: `await world.wait_idle()`. Later edits need not be.
    #[func]
    fn wait_idle(&mut self) -> Signal {
        self.begin_wait("VoxelWorld.wait_idle", World::wait_for_idle)
    }

    /// Returns `true` if a box of cells is loaded and collidable, with its edits so far. In an
    /// endless world that holds only within the [member VoxelObserver.collision_distance] of an
    /// observer, or after [method wait_area]. In any other it is [method is_idle].
    #[func]
    fn is_area_ready(&mut self, from: Vector3i, to: Vector3i) -> bool {
        const MEMBER: &str = "VoxelWorld.is_area_ready";
        let (handle, is_presented) = (self.own_handle(), self.is_presented());
        let cells = handle.may_call(MEMBER).then(|| cell_box(from, to).or_report(MEMBER));
        cells.flatten().is_some_and(|cells| {
            handle.refresh_resources();
            handle.lock().is_area_ready(cells, is_presented)
        })
    }

    /// Returns a signal that is emitted once [method is_area_ready] holds for the box, in a later
    /// frame: `await world.wait_area(from, to)`. On a multiplayer client it waits for the
    /// authority's edits there too.
    ///
    /// The box is loaded first, even with no observer near, and then stays until an observer moves
    /// or this is called again.
    #[func]
    fn wait_area(&mut self, from: Vector3i, to: Vector3i) -> Signal {
        const MEMBER: &str = "VoxelWorld.wait_area";
        let wait = report::may_call(MEMBER, true).then(|| {
            let area = cell_box(from, to).and_then(Interest::of_box).or_report(MEMBER);
            self.own_handle().set_awaited(true);
            self.own_handle().edit(|world| world.wait_for_area(area))
        });
        self.frame_state().add_wait(wait)
    }
}
