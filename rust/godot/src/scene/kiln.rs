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

use crate::registry::{lock, try_lock};
use crate::{report, workers};

static KILN: OnceLock<Option<Kiln>> = OnceLock::new();

#[derive(Clone, Copy)]
pub struct Kiln {
    space: Rid,
    state: InstanceId,
}

impl Kiln {
    /// None with another physics engine, and where the server puts off a shape's `set_faces`: for
    /// other threads' calls, and if it has a thread of its own.
    pub fn get() -> Option<Self> {
        report::is_main_thread().then(|| *KILN.get_or_init(Self::new)).flatten()
    }

    fn new() -> Option<Self> {
        let settings = ProjectSettings::singleton();
        if settings.get_setting_with_override("physics/3d/run_on_separate_thread").booleanize() {
            return None;
        }
        let mut server = PhysicsServer3D::singleton();
        let space = server.space_create();
        let state = server.space_get_direct_state(space);
        let jolts = state.filter(|state| state.is_class("JoltPhysicsDirectSpaceState3D"));
        if jolts.is_none() {
            server.free_rid(space);
        }
        jolts.map(|state| Self { space, state: state.instance_id() })
    }

    /// After the workers are joined.
    pub fn shut_down() {
        if let Some(Some(kiln)) = KILN.get() {
            PhysicsServer3D::singleton().free_rid(kiln.space);
        }
    }

    /// Offers the workers a shape that has its faces. It must outlive the firing.
    pub fn fire(self, shape: Rid) -> Firing {
        let job =
            Arc::new(Job { kiln: self, is_claimed: false.into(), shape: Mutex::new(Some(shape)) });
        let offered = job.clone();
        workers::shared().offer(move || {
            if !offered.is_claimed.swap(true, SeqCst) {
                offered.run();
            }
        });
        Firing(job)
    }

    fn build(self, shape: Rid) {
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape_rid(shape);
        let mut state = Gd::<PhysicsDirectSpaceState3D>::from_instance_id(self.state);
        state.intersect_shape_ex(&query).max_results(1).done();
    }
}

struct Job {
    kiln: Kiln,
    /// Keeps a worker from waiting for the main thread.
    is_claimed: AtomicBool,
    /// Locked while it is built, and none afterwards.
    shape: Mutex<Option<Rid>>,
}

impl Job {
    fn run(&self) {
        let mut shape = lock(&self.shape);
        if let Some(shape) = shape.take() {
            self.kiln.build(shape);
        }
    }
}

/// The building of one shape, by whichever thread gets to it first.
pub struct Firing(Arc<Job>);

impl Firing {
    pub fn has_begun(&self) -> bool {
        self.0.is_claimed.load(SeqCst)
    }

    pub fn is_done(&self) -> bool {
        try_lock(&self.0.shape).is_some_and(|shape| shape.is_none())
    }

    /// Builds it here, or waits for the worker that does.
    pub fn finish(&self) {
        self.0.is_claimed.store(true, SeqCst);
        self.0.run();
    }
}

impl Drop for Firing {
    /// No worker touches the shape afterwards.
    fn drop(&mut self) {
        lock(&self.0.shape).take();
    }
}
