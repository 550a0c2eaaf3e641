//! The node, and how it follows its voxels.

use std::sync::Arc;

use godot::classes::notify::Node3DNotification;
use godot::classes::object::ConnectFlags;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::rigid_body_3d::CenterOfMassMode;
use godot::classes::{Engine, IRigidBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use voxel_arena_core::blocks::BlockTable;
use voxel_arena_core::debris::Solid;
use voxel_arena_core::debris::weld::MAX_LIFT;
use voxel_arena_core::glam::DAffine3;
use voxel_arena_core::layer::{Layer, stack};
use voxel_arena_core::voxel::limits::check_range;

use super::shapes::Shapes;
use super::{collect, detach, piece_world};
use crate::callable;
use crate::convert::{self, ToCore, ToEngine};
use crate::handle::Revision;
use crate::report::{self, Report};
use crate::scene::wake;
use crate::watch;
use crate::world::VoxelWorld;

/// A rigid body made of the voxels of its [VoxelWorld] child.
///
/// [method VoxelWorld.detach_around] makes these. Each stays part of the world that it was cut from
/// until it is freed: it is in that world's saves and database, and on every multiplayer peer.
///
/// Edit the layers of [member world] to dig into one: its shapes, its centre of mass and its
/// [member RigidBody3D.mass] follow in the next frame or at [method VoxelWorld.flush], and it frees
/// itself when its last voxel goes. The mass goes by [member VoxelBlock.mass_density], and one that
/// you set changes in proportion.
#[derive(GodotClass)]
#[class(tool, init, base = RigidBody3D)]
pub struct VoxelDebris {
    /// The child that holds the voxels, or `null`. Its [method VoxelWorld.cell_from_hit] gives the
    /// cell behind a physics hit on this body.
    #[var(get, no_set)]
    world: PhantomVar<Option<Gd<VoxelWorld>>>,

    /// What the shapes were made from.
    inputs: Option<Inputs>,
    /// What its blocks weighed when it last had any.
    block_mass: Option<f64>,
    shapes: Shapes,
    /// Around the voxels, in its own space.
    bounds: Aabb,
    /// Its collision layer, while that is 0 because none of its blocks is collidable.
    saved_collision_layer: Option<u32>,
    base: Base<RigidBody3D>,
}

struct Inputs {
    layers: Revision,
    blocks: Arc<BlockTable>,
    from_cells: DAffine3,
}

impl Inputs {
    fn is_same_as(&self, other: &Self) -> bool {
        self.layers == other.layers
            && self.from_cells == other.from_cells
            && Arc::ptr_eq(&self.blocks, &other.blocks)
    }
}

/// How a body moves, in global space.
#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    centre: Vector3,
    pub linear: Vector3,
    pub angular: Vector3,
}

impl Motion {
    /// Asks the server, since the node hears of an impulse only after the next step.
    pub fn of(body: &RigidBody3D) -> Self {
        let state = |state| PhysicsServer3D::singleton().body_get_state(body.get_rid(), state).to();
        Self {
            centre: Self::centre_of(body),
            linear: state(BodyState::LINEAR_VELOCITY),
            angular: state(BodyState::ANGULAR_VELOCITY),
        }
    }

    /// As of the last step. It does not wait for a physics thread.
    pub fn last_of(body: &RigidBody3D) -> Self {
        let (linear, angular) = (body.get_linear_velocity(), body.get_angular_velocity());
        Self { centre: Vector3::ZERO, linear, angular }
    }

    fn centre_of(body: &RigidBody3D) -> Vector3 {
        body.get_global_transform() * body.get_center_of_mass()
    }

    /// Has `body` move as a part of the one that this was taken from.
    pub fn pass_to(self, body: &mut RigidBody3D) {
        let arm = Self::centre_of(body) - self.centre;
        body.set_linear_velocity(self.linear + self.angular.cross(arm));
        body.set_angular_velocity(self.angular);
    }
}

#[godot_api]
impl IRigidBody3D for VoxelDebris {
    fn on_notification(&mut self, what: Node3DNotification) {
        // A copy, or one from a scene.
        let is_new = what == Node3DNotification::READY && self.inputs.is_none();
        if is_new && !Engine::singleton().is_editor_hint() {
            self.adopt_world();
        }
        if what == Node3DNotification::PREDELETE
            && let Some((home, id)) =
                self.get_world().and_then(|w| VoxelWorld::handle(&w).debris().home())
            && home.debris().is_body_of(id, self.base().instance_id())
        {
            let _allow_calls = self.base_mut();
            collect::note_freed(&home, id);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let no_world = "This body has no voxels. Add a VoxelWorld as its child.";
        self.get_world().is_none().then_some(no_world).into_iter().map(GString::from).collect()
    }
}

#[godot_api]
impl VoxelDebris {
    #[func]
    pub(super) fn get_world(&self) -> Option<Gd<VoxelWorld>> {
        let node = self.base();
        (0..node.get_child_count()).find_map(|index| node.get_child(index)?.try_cast().ok())
    }

    /// Puts the piece back into the world that it was cut from, and frees the body. It is turned to the
    /// nearest right angles and moved to the nearest cells, so that every voxel is kept. Returns `false`
    /// and changes nothing if voxels are in the way, there and one cell to each side, or if its layer is hidden. Fluids and
    /// [member VoxelBlock.displaceable] blocks give way.
    ///
    /// With a [param max_lift] of up to 1024, a piece that finds no room goes to the lowest free place
    /// within that many cells straight above, which may be a cave.
    #[func(gd_self)]
    fn weld(this: Gd<Self>, #[opt(default = 0)] max_lift: i64) -> bool {
        const MEMBER: &str = "VoxelDebris.weld";
        report::may_call(MEMBER, this.is_inside_tree())
            && check_range("max_lift", max_lift, 0..=MAX_LIFT)
                .or_report(MEMBER)
                .and_then(|max_lift| detach::weld(&this, max_lift).or_report(MEMBER))
                == Some(true)
    }
}

impl VoxelDebris {
    /// The body that `world` is the voxels of.
    pub fn around(world: &Gd<VoxelWorld>) -> Option<Gd<Self>> {
        let body = world.get_parent()?.try_cast::<Self>().ok()?;
        let is_its_world = body.bind().get_world().as_ref() == Some(world);
        is_its_world.then_some(body)
    }

    /// Makes the edits to `world` collidable now, if it is the voxels of a body that follows them.
    pub fn refit_body_of(world: &Gd<VoxelWorld>) {
        if let Some(mut body) = Self::around(world).filter(|body| body.bind().inputs.is_some()) {
            body.bind_mut().refit();
        }
    }

    /// What the game has multiplied its mass by.
    pub(super) fn mass_scale(&self) -> f64 {
        self.block_mass.map_or(1.0, |mass| f64::from(self.base().get_mass()) / mass)
    }

    pub(super) fn set_mass_scale(&mut self, scale: f64) {
        let mass =
            self.block_mass.map(|mass| ((scale * mass) as f32).clamp(f32::MIN_POSITIVE, f32::MAX));
        if let Some(mass) = mass.filter(|&mass| mass != self.base().get_mass()) {
            self.base_mut().set_mass(mass);
        }
    }

    /// The collision layer that it has while any of its blocks is collidable.
    pub(super) fn solid_layer(&self) -> u32 {
        self.saved_collision_layer.unwrap_or_else(|| self.base().get_collision_layer())
    }

    /// Takes the shapes of `solid`, which its world has been found to be, and follows from then on.
    pub(super) fn start_as(&mut self, solid: &Solid, mass_scale: f64) {
        let Some(mut world) = self.get_world() else { return };
        let inputs = Self::inputs_of(&mut world);
        self.apply_solid(&world, Some(solid), inputs);
        self.set_mass_scale(mass_scale);
        self.follow(&mut world);
    }

    fn adopt_world(&mut self) {
        if let Some(mut world) = self.get_world() {
            world.bind_mut().set_collision_enabled(false);
            self.refit();
            self.follow(&mut world);
        }
    }

    fn follow(&self, world: &mut Gd<VoxelWorld>) {
        let id = self.base().instance_id();
        let on_change = callable::thread_safe("VoxelArena.refit", move |_| {
            if let Ok(mut body) = Gd::<Self>::try_from_instance_id(id) {
                body.bind_mut().refit_or_free();
            }
        });
        // Only `idle` follows a hidden layer or a changed block, but steady digging delays it.
        for signal in ["voxels_changed", "idle"] {
            watch::connect(world, signal, &on_change, ConnectFlags::default());
        }
    }

    fn refit_or_free(&mut self) {
        self.refit();
        let is_empty = |layers: &[&Layer]| layers.iter().all(|layer| layer.grid().is_empty());
        self.get_world().inspect(|world| VoxelWorld::handle(world).debris().mark_moved());
        let was_emptied = self.block_mass.is_some()
            && self.get_world().is_some_and(|world| VoxelWorld::handle(&world).read(is_empty));
        if was_emptied {
            self.base_mut().queue_free();
        }
    }

    fn inputs_of(world: &mut Gd<VoxelWorld>) -> Inputs {
        let layers = piece_world::revision(&VoxelWorld::handle(world));
        let placed = world.get_transform().core();
        let settings = world.bind_mut().mesh_settings();
        let from_cells = placed * DAffine3::from_scale(settings.cell_size.as_dvec3());
        Inputs { layers, blocks: settings.blocks, from_cells }
    }

    /// Brings its shapes and its mass in line with its voxels, unless they are.
    pub(super) fn refit(&mut self) {
        let Some(mut world) = self.get_world() else { return };
        let inputs = Self::inputs_of(&mut world);
        if self.inputs.as_ref().is_some_and(|old| old.is_same_as(&inputs)) {
            return;
        }
        let solid = VoxelWorld::handle(&world).read(|layers| Solid::of(layers, &inputs.blocks));
        let was_moving = self.base().is_inside_tree() && self.inputs.is_some();
        let motion = was_moving.then(|| Motion::of(&self.base()));
        if let Some(space) = motion.and_then(|_| self.base().get_world_3d()) {
            // Wakes it too, and whatever slept on the part that is gone.
            wake::soon(
                &space,
                self.base().get_global_transform() * self.bounds,
                std::iter::empty(),
            );
        }
        self.apply_solid(&world, solid.as_ref(), inputs);
        if let Some(motion) = motion {
            motion.pass_to(&mut self.base_mut());
        }
    }

    fn apply_solid(&mut self, world: &Gd<VoxelWorld>, solid: Option<&Solid>, inputs: Inputs) {
        let from_cells = inputs.from_cells;
        self.inputs = Some(inputs);
        let cell_volume = from_cells.matrix3.determinant().abs();
        let solid = solid.filter(|_| cell_volume.is_normal());
        let mut shapes = std::mem::take(&mut self.shapes);
        let (mut body, allow_calls) = (self.to_gd().upcast(), self.base_mut());
        shapes.replace(&mut body, solid.map_or(&[], |solid| &solid.shapes), from_cells);
        drop(allow_calls);
        self.shapes = shapes;
        let Some(solid) = solid else { return };

        let cells = VoxelWorld::handle(world).read(stack::visible_bounds);
        self.bounds = from_cells.engine() * convert::aabb(cells, Vector3::ONE).grow(0.1);
        let (mass_scale, layer) = (self.mass_scale(), self.solid_layer());
        if self.block_mass.replace(solid.mass * cell_volume).is_some() {
            self.set_mass_scale(mass_scale);
        }
        self.saved_collision_layer = solid.is_non_colliding.then_some(layer);

        let mut body = self.base_mut();
        body.set_center_of_mass_mode(CenterOfMassMode::CUSTOM);
        body.set_center_of_mass(from_cells.transform_point3(solid.centre).engine());
        body.set_collision_layer(if solid.is_non_colliding { 0 } else { layer });
    }
}
