//! Where one body can get to, and holding it still.

use godot::classes::physics_server_3d::BodyState as ServerState;
use godot::classes::{
    BoxShape3D, CharacterBody3D, Engine, PhysicsBody3D, PhysicsServer3D, RigidBody3D, Shape3D,
    SphereShape3D,
};
use godot::prelude::*;

/// How many physics frames apart a body's shapes are measured.
const MEASURE_EVERY: u64 = 30;
/// How far ahead of a body the land is loaded, in seconds.
const LOOKAHEAD: f32 = 0.5;
const VELOCITIES: [ServerState; 2] = [ServerState::LINEAR_VELOCITY, ServerState::ANGULAR_VELOCITY];

/// How a body was when it was first held.
enum Held {
    /// It takes no forces, and these velocities are put aside. Impulses add to them.
    Rigid { linear: Vector3, angular: Vector3 },
    /// A script moves it, so it is put back.
    Character { position: Vector3, velocity: Vector3 },
}

#[derive(Default)]
pub struct BodyState {
    /// Around its shapes in its own space, and the physics frame until which that is trusted.
    bounds: (Aabb, u64),
    held: Option<Held>,
}

impl BodyState {
    pub fn release(&mut self, node: &Gd<PhysicsBody3D>) {
        if let Some(Held::Rigid { .. }) = self.held {
            let mut body = node.clone().cast::<RigidBody3D>();
            let [linear, angular] = self.stop(&mut body);
            let has_own = body.is_using_custom_integrator();
            PhysicsServer3D::singleton().body_set_omit_force_integration(body.get_rid(), has_own);
            body.set_linear_velocity(linear);
            body.set_angular_velocity(angular);
            body.set_sleeping(false);
        }
        self.held = None;
    }

    /// Stops a body, and gives the velocities that it would have.
    fn stop(&self, body: &mut Gd<RigidBody3D>) -> [Vector3; 2] {
        let [linear, angular] = VELOCITIES
            .map(|state| PhysicsServer3D::singleton().body_get_state(body.get_rid(), state).to());
        // A node knows of a velocity that was set, but not of an impulse.
        let kept = |old, on_node| if on_node == Vector3::ZERO { old } else { Vector3::ZERO };
        let velocities = match self.held {
            Some(Held::Rigid { linear: old_linear, angular: old_angular }) => [
                linear + kept(old_linear, body.get_linear_velocity()),
                angular + kept(old_angular, body.get_angular_velocity()),
            ],
            _ => [linear, angular],
        };
        body.set_linear_velocity(Vector3::ZERO);
        body.set_angular_velocity(Vector3::ZERO);
        velocities
    }
}

/// A rigid body or a character, in one physics step.
pub struct Body<'a> {
    node: Gd<PhysicsBody3D>,
    state: &'a mut BodyState,
    space: Option<InstanceId>,
    /// 0 for one that cannot fall.
    mask: u32,
    velocity: Vector3,
    bounds: Aabb,
}

impl<'a> Body<'a> {
    pub fn new(node: Gd<PhysicsBody3D>, state: &'a mut BodyState) -> Self {
        let frame = Engine::singleton().get_physics_frames();
        if frame >= state.bounds.1 {
            state.bounds = (measure(node.clone()), frame + MEASURE_EVERY);
        }
        let (velocity, is_frozen) = match node.clone().try_cast::<RigidBody3D>() {
            Ok(rigid) => (rigid.get_linear_velocity(), rigid.is_freeze_enabled()),
            Err(other) => (other.cast::<CharacterBody3D>().get_velocity(), false),
        };
        let velocity = match state.held {
            Some(Held::Rigid { linear, .. }) => velocity + linear,
            _ => velocity,
        };
        let bounds = node.get_global_transform() * state.bounds.0;
        let can_fall = !is_frozen && bounds.is_finite() && velocity.is_finite();
        let mask = if can_fall { node.get_collision_mask() } else { 0 };
        let space = node.get_world_3d().map(|world| world.instance_id());
        Self { node, state, space, mask, velocity, bounds }
    }

    pub fn collides_with(&self, space: InstanceId, layer: u32) -> bool {
        self.space == Some(space) && self.mask & layer != 0
    }

    /// The global boxes that it can touch in the next step, and that it is heading for.
    pub fn reach(&self) -> [Aabb; 2] {
        [2.0 * step_time(), LOOKAHEAD].map(|time| {
            let position = self.bounds.position + self.velocity * time;
            self.bounds.merge(Aabb { position, ..self.bounds })
        })
    }

    pub fn set_held(&mut self, is_held: bool) {
        match self.node.clone().try_cast::<RigidBody3D>() {
            _ if !is_held => self.state.release(&self.node),
            Ok(mut rigid) => {
                let [linear, angular] = self.state.stop(&mut rigid);
                self.state.held = Some(Held::Rigid { linear, angular });
                PhysicsServer3D::singleton().body_set_omit_force_integration(rigid.get_rid(), true);
            }
            Err(other) => self.hold_character(other.cast()),
        }
    }

    fn hold_character(&mut self, mut body: Gd<CharacterBody3D>) {
        let (now, step) = (body.get_global_position(), 2.0 * self.velocity.length() * step_time());
        match self.state.held {
            Some(Held::Character { position, velocity })
                if position.distance_to(now) <= step + 0.01 =>
            {
                if position != now {
                    body.set_global_position(position);
                    body.set_velocity(velocity);
                }
            }
            // Anything farther is a teleport.
            _ => self.state.held = Some(Held::Character { position: now, velocity: self.velocity }),
        }
    }
}

fn step_time() -> f32 {
    let engine = Engine::singleton();
    engine.get_time_scale() as f32 / engine.get_physics_ticks_per_second() as f32
}

fn measure(node: Gd<PhysicsBody3D>) -> Aabb {
    let mut all = Aabb::default();
    for &owner in node.get_shape_owners().as_slice() {
        let owner = owner.cast_unsigned();
        let shapes = 0..node.shape_owner_get_shape_count(owner);
        for shape in shapes.filter_map(|index| node.shape_owner_get_shape(owner, index)) {
            all = all.merge(node.shape_owner_get_transform(owner) * bounds_of(shape));
        }
    }
    all
}

/// Only its debug mesh tells of any shape, but that is dear for the many boxes of debris.
fn bounds_of(shape: Gd<Shape3D>) -> Aabb {
    let of_box = shape.clone().try_cast::<BoxShape3D>().map(|shape| shape.get_size());
    let size = of_box.or_else(|shape| {
        shape.try_cast::<SphereShape3D>().map(|s| Vector3::splat(2.0 * s.get_radius()))
    });
    size.map_or_else(
        |_| shape.get_debug_mesh().map(|mesh| mesh.get_aabb()).unwrap_or_default(),
        |size| Aabb::new(-size / 2.0, size),
    )
}
