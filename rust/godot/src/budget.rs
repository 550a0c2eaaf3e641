//! The one budget that all worlds share in a frame.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;
use voxel_arena_core::lock;

use crate::executor::EXECUTOR;

/// Frames that follow each other faster are not drawn. Jobs that gave way to all of those would get
/// nothing done on a busy machine.
const SHORTEST_FRAME: Duration = Duration::from_millis(1);

/// How much of a frame budget is planned. The rest is for steps that take longer than foreseen.
const PLANNED_SHARE: f32 = 0.875;

/// The last one in which any world worked.
static FRAME: Mutex<Option<Frame>> = Mutex::new(None);

#[derive(Clone, Copy)]
struct Frame {
    number: u64,
    began: Instant,
    spent: Duration,
    jobs_give_way: bool,
    may_show_edits: bool,
}

fn with_frame<T>(work: impl FnOnce(&mut Frame) -> T) -> T {
    let (number, mut frame) = (Engine::singleton().get_process_frames(), lock(&FRAME));
    let last = frame.take_if(|last| last.number != number);
    work(frame.get_or_insert_with(|| Frame {
        number,
        began: Instant::now(),
        spent: Duration::ZERO,
        jobs_give_way: last.is_none_or(|last| last.began.elapsed() > SHORTEST_FRAME),
        may_show_edits: true,
    }))
}

/// What the worlds have spent of this frame.
pub struct FrameBudget {
    /// As if all of that had been done in one go.
    pub started: Instant,
    /// Whether any has done a step. The first is allowed whatever it costs.
    pub has_progressed: bool,
    /// Likewise for a job, where there are no threads.
    pub has_run_job: bool,
    /// See [`put_off_edits`].
    pub may_show_edits: bool,
}

impl FrameBudget {
    /// When a world with this `frame_budget_ms` plans to stop.
    pub fn deadline(&self, frame_budget: Duration) -> Instant {
        self.started + frame_budget.mul_f32(PLANNED_SHARE)
    }
}

/// Runs some of this frame's work.
pub fn with_budget(work: impl FnOnce(&mut FrameBudget)) {
    let Frame { spent, jobs_give_way, may_show_edits, .. } = with_frame(|frame| *frame);
    let started = Instant::now() - spent;
    let (has_progressed, has_run_job) = (false, false);
    let run = || work(&mut FrameBudget { started, has_progressed, has_run_job, may_show_edits });
    if jobs_give_way {
        EXECUTOR.with_jobs_yielding(run)
    } else {
        run()
    }
    with_frame(|frame| frame.spent = started.elapsed());
}

/// Has this frame's edits show no sooner than in the next.
pub fn put_off_edits() {
    with_frame(|frame| frame.may_show_edits = false);
}
