//! What a world's work in one frame leaves for the next.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;
use voxel_arena_core::paths::SearchId;
use voxel_arena_core::ticks::TickClock;
use voxel_arena_core::world::WaitId;

use crate::watch::Watch;

/// Owns the signal of one call of `wait_area`, `wait_idle` or `wait_view`.
#[derive(GodotClass)]
#[class(tool, init, internal, base = RefCounted)]
struct VoxelArenaAreaWait {
    base: Base<RefCounted>,
}

#[godot_api]
impl VoxelArenaAreaWait {
    #[signal]
    fn ready();
}

#[derive(Default)]
pub struct FrameState {
    /// What a step that builds no collider is expected to cost: the recent worst.
    step_cost: Duration,
    /// The frame that the world last worked in, and for how long.
    last_work: (u64, Duration),
    /// A frame, and whether it was in its physics steps.
    last_early_commit: Option<(u64, bool)>,
    /// The camera that was last found to clip the far view.
    clipping_camera: Option<InstanceId>,
    /// On the moment before each frame is drawn, while the world is endless and in the tree.
    pub before_draw: Option<Watch>,
    pub tick_clock: TickClock,
    /// Whether the code that runs was called by a tick.
    pub is_in_tick: bool,
    pub path_callbacks: HashMap<SearchId, Callable>,
    waits: Vec<(WaitId, Gd<VoxelArenaAreaWait>)>,
}

impl FrameState {
    pub fn add_work(&mut self, since: Instant) {
        let frame = Engine::singleton().get_process_frames();
        let earlier = if self.last_work.0 == frame { self.last_work.1 } else { Duration::ZERO };
        self.last_work = (frame, earlier + since.elapsed());
    }

    /// The work of this frame or the one before.
    pub fn last_frame_time(&self) -> Duration {
        let is_recent = self.last_work.0 + 1 >= Engine::singleton().get_process_frames();
        if is_recent { self.last_work.1 } else { Duration::ZERO }
    }

    pub fn step_cost(&self) -> Duration {
        self.step_cost
    }

    pub fn set_step_cost(&mut self, cost: Duration) {
        self.step_cost = cost;
    }

    /// True once in a frame's physics steps, and once outside them.
    pub fn may_commit_early(&mut self) -> bool {
        let engine = Engine::singleton();
        let now = (engine.get_process_frames(), engine.is_in_physics_frame());
        self.last_early_commit.replace(now) != Some(now)
    }

    /// Says whether that is news.
    pub fn note_clipping_camera(&mut self, camera: InstanceId) -> bool {
        self.clipping_camera.replace(camera) != Some(camera)
    }

    /// The signal of a wait. With none it is never emitted.
    pub fn add_wait(&mut self, id: Option<WaitId>) -> Signal {
        let owner = VoxelArenaAreaWait::new_gd();
        let signal = Signal::from_object_signal(&owner, "ready");
        self.waits.extend(id.map(|id| (id, owner)));
        signal
    }

    /// The objects that must emit `ready` for these waits.
    pub fn end_waits(&mut self, ids: &[WaitId]) -> Vec<Gd<RefCounted>> {
        self.waits
            .extract_if(.., |wait| ids.contains(&wait.0))
            .map(|wait| wait.1.upcast())
            .collect()
    }
}
