//! The few frames in which a world still shows, and collides as, the pieces that were cut from it.

use std::time::{Duration, Instant};

use godot::classes::object::ConnectFlags;
use godot::classes::physics_server_3d::BodyParameter;
use godot::classes::{Engine, PhysicsServer3D};
use godot::prelude::*;
use voxel_arena_core::layer::stack;
use voxel_arena_core::meshing::Section;

use super::VoxelDebris;
use super::body::Motion;
use super::shapes::rotation_of;
use crate::convert::ToCore;
use crate::world::VoxelWorld;
use crate::{budget, watch};

/// The most sections that a frame waits for. Pieces past that appear within the frame budget.
const MAX_AWAITED_SECTIONS: usize = 128;
/// A world that is edited in every frame is never idle.
const LONGEST_HOLD: Duration = Duration::from_millis(250);

fn once_at(signal: &str, action: impl FnOnce() + 'static) {
    if let Some(mut tree) = Engine::singleton().get_main_loop() {
        let mut action = Some(action);
        let callable = Callable::from_fn("VoxelArena.debris", move |_| {
            action.take().into_iter().for_each(|action| action())
        });
        watch::connect(&mut tree, signal, &callable, ConnectFlags::ONE_SHOT);
    }
}

/// Has the pieces drawn in the next frame, the first in which their old meshes can go. The workers
/// have until then to mesh them.
pub fn show_in_time(bodies: &[Gd<VoxelDebris>]) {
    budget::put_off_edits();
    let worlds: Vec<_> = bodies.iter().filter_map(|body| body.bind().get_world()).collect();
    once_at("process_frame", move || {
        let mut allowed = MAX_AWAITED_SECTIONS;
        for mut world in worlds.into_iter().filter(|w| w.is_instance_valid() && w.is_inside_tree())
        {
            let cells = VoxelWorld::handle(&world).read(stack::visible_bounds);
            let sections = cells.into_iter().flat_map(Section::touching).take(allowed + 1).count();
            if let Some(left) = allowed.checked_sub(sections) {
                allowed = left;
                world.call("flush", &[]);
            }
        }
    });
}

/// Keeps the bodies in place until `source` has dropped their old colliders, which would catch them.
///
/// Freezing would lose the impulses that a game gives them meanwhile. So they stay rigid, feel
/// neither gravity nor contacts, and are put back after each step.
pub fn hold(bodies: &[Gd<VoxelDebris>], source: InstanceId) {
    let bodies = bodies.iter().filter(|body| body.is_inside_tree());
    let held: Vec<_> =
        bodies.map(|body| Held { body: body.clone(), pose: body.get_global_transform() }).collect();
    held.iter().for_each(Held::suspend);
    wait(held, source, Instant::now() + LONGEST_HOLD);
}

fn wait(mut held: Vec<Held>, source: InstanceId, until: Instant) {
    once_at("physics_frame", move || {
        held.retain(|held| held.body.is_instance_valid());
        held.iter_mut().filter(|held| held.body.is_inside_tree()).for_each(Held::put_back);
        let world = Gd::<VoxelWorld>::try_from_instance_id(source).ok();
        let is_busy = |mut world: Gd<VoxelWorld>| {
            world.is_inside_tree() && !world.call("is_idle", &[]).booleanize()
        };
        if Instant::now() < until && world.is_some_and(is_busy) {
            held.iter().for_each(Held::suspend);
            wait(held, source, until);
        } else {
            held.iter_mut().for_each(Held::resume);
        }
    });
}

struct Held {
    body: Gd<VoxelDebris>,
    pose: Transform3D,
}

impl Held {
    /// On the server alone, so that the node's properties stay the game's to read and to set.
    fn set_mask_and_gravity(&self, mask: u32, gravity: f32) {
        let (mut server, rid) = (PhysicsServer3D::singleton(), self.body.get_rid());
        server.body_set_collision_mask(rid, mask);
        server.body_set_param(rid, BodyParameter::GRAVITY_SCALE, &gravity.to_variant());
    }

    fn suspend(&self) {
        self.set_mask_and_gravity(0, 0.0);
    }

    fn resume(&mut self) {
        self.set_mask_and_gravity(self.body.get_collision_mask(), self.body.get_gravity_scale());
        self.body.set_sleeping(false);
    }

    /// Takes back a step's worth of movement. Any more was the game's doing, and stays.
    fn put_back(&mut self) {
        let (now, motion) = (self.body.get_global_transform(), Motion::of(&self.body));
        let two_steps = 2.0 * self.body.get_physics_process_delta_time() as f32;
        let [from, to] = [self.pose, now].map(|pose| rotation_of(pose.core().matrix3));
        let has_drifted = now.origin.distance_to(self.pose.origin)
            <= motion.linear.length() * two_steps + 1e-3
            && from.abs_diff_eq(to, f64::from(motion.angular.length() * two_steps) + 1e-3);
        if !has_drifted {
            self.pose = now;
        } else if now != self.pose {
            self.body.set_global_transform(self.pose);
            self.body.force_update_transform();
        }
    }
}
