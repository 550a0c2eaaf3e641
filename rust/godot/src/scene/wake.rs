//! Waking the bodies that slept on ground which has changed. Neither physics engine does.

use std::sync::Mutex;

use godot::classes::object::ConnectFlags;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{BoxShape3D, Engine, PhysicsServer3D, PhysicsShapeQueryParameters3D, World3D};
use godot::prelude::*;

use crate::watch;
use voxel_arena_core::lock;

/// The most hits of one query.
const MAX_RESULTS: usize = 256;
/// Past this many, boxes are merged: fewer, larger queries are cheaper.
const MAX_BOXES: usize = 16;

struct Request {
    world: InstanceId,
    bounds: Aabb,
    ignored: Vec<Rid>,
}

static REQUESTS: Mutex<Vec<Request>> = Mutex::new(Vec::new());

/// Wakes the bodies in a global box before the next physics step, the only time at which every
/// project may query a space.
pub fn soon(world: &Gd<World3D>, bounds: Aabb, ignored: impl Iterator<Item = Rid>) {
    let engine = Engine::singleton();
    let Some(mut tree) = engine.get_main_loop().filter(|_| !engine.is_editor_hint()) else {
        return;
    };
    let mut requests = lock(&REQUESTS);
    if requests.is_empty() {
        watch::connect(
            &mut tree,
            "physics_frame",
            &Callable::from_fn("VoxelArena.wake_bodies", |_| run()),
            ConnectFlags::ONE_SHOT,
        );
    }
    let request = Request { world: world.instance_id(), bounds, ignored: ignored.collect() };
    let is_full = requests.len() >= MAX_BOXES;
    match requests.last_mut() {
        Some(last) if is_full && last.world == request.world && last.ignored == request.ignored => {
            last.bounds = last.bounds.merge(bounds)
        }
        _ => requests.push(request),
    }
}

fn run() {
    let requests = std::mem::take(&mut *lock(&REQUESTS));
    for Request { world, bounds, mut ignored } in requests {
        let space = Gd::<World3D>::try_from_instance_id(world)
            .ok()
            .and_then(|world| world.get_direct_space_state());
        let Some(mut space) = space else { continue };
        let mut shape = BoxShape3D::new_gd();
        shape.set_size(bounds.size);
        // On a physics thread the size is only queued, and this waits for the queue.
        PhysicsServer3D::singleton().shape_get_data(shape.get_rid());
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(&shape);
        query.set_transform(Transform3D::new(Basis::IDENTITY, bounds.center()));
        // Under Jolt each triangle of a mesh is a hit, so one body can crowd out all others.
        loop {
            query.set_exclude(&ignored.iter().copied().collect::<Array<_>>());
            let hits = space.intersect_shape_ex(&query).max_results(MAX_RESULTS as i32).done();
            let mut bodies =
                Vec::from_iter(hits.iter_shared().map(|hit| hit.at("rid").to::<Rid>()));
            bodies.dedup();
            bodies.iter().copied().for_each(wake_if_rigid);
            if hits.len() < MAX_RESULTS {
                break;
            }
            ignored.extend(bodies);
        }
    }
}

fn wake_if_rigid(body: Rid) {
    let mut server = PhysicsServer3D::singleton();
    if matches!(server.body_get_mode(body), BodyMode::RIGID | BodyMode::RIGID_LINEAR) {
        server.body_set_state(body, BodyState::SLEEPING, &false.to_variant());
    }
}
