//! Having Jolt build collision shapes on the workers.
//!
//! Jolt builds a shape when it is first needed, on the thread that needs it, and keeps the result.
//! The physics server runs all its calls on one thread, but a query runs on its caller's, and the
//! engine guards the building with a lock for that reason. So any thread builds a shape by querying
//! with it, in an empty space that is never stepped.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, OnceLock};

use godot::classes::{
    PhysicsDirectSpaceState3D, PhysicsServer3D, PhysicsShapeQueryParameters3D, ProjectSettings,
};
use godot::prelude::*;

use super::jolt;
use crate::executor::EXECUTOR;
use crate::report;
use voxel_arena_core::executor::Priority;
use voxel_arena_core::lock;

static BAKER: OnceLock<Option<ShapeBaker>> = OnceLock::new();

#[derive(Clone, Copy)]
pub struct ShapeBaker {
    space: Rid,
    state: InstanceId,
}

impl ShapeBaker {
    /// None without workers, with another physics engine, and where the server puts off a shape's
    /// `set_faces`: for other threads' calls, and if it has a thread of its own.
    pub fn get() -> Option<Self> {
        report::is_main_thread().then(|| *BAKER.get_or_init(Self::new)).flatten()
    }

    fn new() -> Option<Self> {
        let settings = ProjectSettings::singleton();
        let has_thread = settings.get_setting_with_override("physics/3d/run_on_separate_thread");
        if !jolt::is_used() || has_thread.booleanize() || EXECUTOR.is_inline() {
            return None;
        }
        let mut server = PhysicsServer3D::singleton();
        let space = server.space_create();
        Some(Self { space, state: server.space_get_direct_state(space)?.instance_id() })
    }

    /// After the workers are joined.
    pub fn shut_down() {
        if let Some(Some(baker)) = BAKER.get() {
            PhysicsServer3D::singleton().free_rid(baker.space);
        }
    }

    /// Offers the workers a shape that has its faces. It must outlive the result.
    pub fn bake(self, shape: Rid) -> Baking {
        let job = Arc::new(BakeJob {
            state: self.state,
            is_claimed: false.into(),
            shape: Mutex::new(Some(shape)),
        });
        let offered = job.clone();
        EXECUTOR.spawn(Priority::Background, move || {
            if !offered.is_claimed.swap(true, SeqCst) {
                offered.run();
            }
        });
        Baking(job)
    }
}

struct BakeJob {
    /// The direct state of the empty space.
    state: InstanceId,
    /// Keeps a worker from waiting for the main thread.
    is_claimed: AtomicBool,
    /// Locked while it is built, and none afterwards.
    shape: Mutex<Option<Rid>>,
}

impl BakeJob {
    fn run(&self) {
        let mut shape = lock(&self.shape);
        if let Some(shape) = shape.take() {
            let mut query = PhysicsShapeQueryParameters3D::new_gd();
            query.set_shape_rid(shape);
            let mut state = Gd::<PhysicsDirectSpaceState3D>::from_instance_id(self.state);
            state.intersect_shape_ex(&query).max_results(1).done();
        }
    }
}

/// The building of one shape, by whichever thread gets to it first.
pub struct Baking(Arc<BakeJob>);

impl Baking {
    pub fn has_begun(&self) -> bool {
        self.0.is_claimed.load(SeqCst)
    }

    pub fn is_done(&self) -> bool {
        self.0.shape.try_lock().is_ok_and(|shape| shape.is_none())
    }

    /// Builds it here, or waits for the worker that does.
    pub fn finish(&self) {
        self.0.is_claimed.store(true, SeqCst);
        self.0.run();
    }
}

impl Drop for Baking {
    /// No worker touches the shape afterwards.
    fn drop(&mut self) {
        lock(&self.0.shape).take();
    }
}
