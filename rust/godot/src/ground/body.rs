//! Where one body can get to, and holding it still.

use godot::classes::physics_server_3d::{BodyMode, BodyState as ServerState};
use godot::classes::rigid_body_3d::FreezeMode;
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
    /// The server has it as a static body, whatever its node says. Each velocity is given as the
    /// server had it, and as the node had it.
    Rigid([[Vector3; 2]; 2]),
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
        let Some(Held::Rigid(saved)) = self.held.take() else { return };
        let (body, mut server) = (node.clone().cast::<RigidBody3D>(), PhysicsServer3D::singleton());
        let mode = match body.is_freeze_enabled() {
            true if body.get_freeze_mode() == FreezeMode::STATIC => BodyMode::STATIC,
            true => BodyMode::KINEMATIC,
            false if body.is_lock_rotation_enabled() => BodyMode::RIGID_LINEAR,
            false => BodyMode::RIGID,
        };
        server.body_set_mode(body.get_rid(), mode);
        let now = [body.get_linear_velocity(), body.get_angular_velocity()];
        for ((state, [on_server, on_node]), now) in VELOCITIES.into_iter().zip(saved).zip(now) {
            let velocity = if now == on_node { on_server } else { now };
            server.body_set_state(body.get_rid(), state, &velocity.to_variant());
        }
        server.body_set_state(body.get_rid(), ServerState::SLEEPING, &false.to_variant());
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
            Ok(rigid) => {
                let mut server = PhysicsServer3D::singleton();
                self.state.held.get_or_insert_with(|| {
                    let [linear, angular] =
                        VELOCITIES.map(|state| server.body_get_state(rigid.get_rid(), state).to());
                    Held::Rigid([
                        [linear, rigid.get_linear_velocity()],
                        [angular, rigid.get_angular_velocity()],
                    ])
                });
                server.body_set_mode(rigid.get_rid(), BodyMode::STATIC);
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
