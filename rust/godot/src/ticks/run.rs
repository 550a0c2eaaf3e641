//! Running ticks: those that are due within a frame's budget, or a number of them at once.

use std::time::Instant;

use godot::classes::Engine;
use godot::prelude::*;
use voxel_arena_core::ticks::TickStep;
use voxel_arena_core::voxel::limits::check_range;

use super::calls::call_block;
use crate::handle::{DebrisTask, WorldHandle};
use crate::report::{self, Report};
use crate::scheduler::START;
use crate::world::VoxelWorld;

/// Ticks may take one part in this many of the frame budget. Showing what they did takes the rest.
const BUDGET_SHARE: u32 = 3;
/// How long `voxel_flow_phase` takes from 0 to 1, in milliseconds.
const FLOW_CYCLE: u128 = 8000;
const MAX_STEPS: i64 = 1_000_000;

/// Runs the ticks that time has made due, and says whether the world ticks by itself.
pub fn run_due(handle: &WorldHandle, frame_start: Instant) -> bool {
    let Some(mut node) = handle.node::<VoxelWorld>() else { return false };
    let rate = node.bind().tick_rate();
    if rate == 0.0 || !handle.is_in_tree() || Engine::singleton().is_editor_hint() {
        return false;
    }
    if node.can_process() {
        let (seconds, deadline) = (
            node.get_process_delta_time(),
            frame_start + node.bind().frame_budget() / BUDGET_SHARE,
        );
        node.bind_mut().frame_state().tick_clock.advance(seconds, rate);
        run(handle, |node| node.frame_state().tick_clock.take_tick(), || Instant::now() < deadline);
    }
    true
}

/// Goes on with the running tick, and begins another for as long as one `is_due`. It takes at least one
/// step. Scripts may free the world meanwhile.
fn run(
    handle: &WorldHandle,
    mut is_due: impl FnMut(&mut VoxelWorld) -> bool,
    has_time: impl Fn() -> bool,
) -> Option<()> {
    let started = Instant::now();
    handle.node::<VoxelWorld>()?.bind_mut().frame_state().is_in_tick = true;
    handle.lock().ticks().set_active(true);
    // What a player's edits let loose belongs to the player's patch, and what ticks let loose to none.
    handle.run_debris_task(DebrisTask::Detach);
    loop {
        handle.refresh_resources();
        let step = handle.lock().ticks().step();
        match step {
            TickStep::Worked => {}
            TickStep::Call(layer, call) => _ = call_block(layer, call),
            TickStep::Done => {
                handle.run_debris_task(DebrisTask::Detach);
                let mut node = handle.node::<VoxelWorld>()?;
                let mut node = node.bind_mut();
                if !is_due(&mut node) {
                    break;
                }
                let observers = node.interests(None);
                handle.lock().ticks().begin(&observers, node.random_tick_count());
            }
        }
        if !has_time() {
            break;
        }
    }
    handle.run_debris_task(DebrisTask::Detach);
    handle.lock().ticks().end_steps();
    let mut node = handle.node::<VoxelWorld>()?;
    let mut node = node.bind_mut();
    let phase = (START.elapsed().as_millis() % FLOW_CYCLE) as f32 / FLOW_CYCLE as f32;
    node.drawn_blocks().materials.set_flow_phase(phase);
    handle.lock().ticks().set_active(node.tick_rate() > 0.0);
    node.frame_state().is_in_tick = false;
    node.frame_state().add_work(started);
    Some(())
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Runs [param count] ticks now, up to 1,000,000, whatever [member ticks_per_second] and the frame
    /// budget are, and also while paused. On a multiplayer client it does nothing.
    #[func(gd_self)]
    fn step(mut this: Gd<Self>, #[opt(default = 1)] count: i64) {
        const MEMBER: &str = "VoxelWorld.step";
        let Some(handle) = Self::for_call(&this, MEMBER) else { return };
        if this.bind_mut().frame_state().is_in_tick {
            return report::error(
                MEMBER,
                "a tick is running; call it later, as with call_deferred",
            );
        }
        if let Some(count) = check_range::<u32>("count", count, 0..=MAX_STEPS).or_report(MEMBER) {
            let mut ticks = 0..count;
            run(&handle, |_| ticks.next().is_some(), || true);
            handle.wake();
        }
    }
}
