//! What new bodies take over from the world that they were cut out of.

use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{PhysicsMaterial, PhysicsServer3D};
use godot::prelude::*;
use voxel_arena_core::debris::Solid;
use voxel_arena_core::glam::DAffine3;

use super::body::Motion;
use super::{VoxelDebris, shapes, transition};
use crate::convert::{ToCore, ToEngine, to_global};
use crate::world::VoxelWorld;

/// Mass for each cubic unit.
const DEFAULT_DENSITY: f64 = 1.0;
/// What the parts of a broken body have as it had, besides its density and its collision.
const INHERITED: [&str; 7] = [
    "gravity_scale",
    "linear_damp_mode",
    "linear_damp",
    "angular_damp_mode",
    "angular_damp",
    "continuous_cd",
    "can_sleep",
];

pub struct SourceWorld {
    world: Gd<VoxelWorld>,
    /// The body of a world that is itself a piece.
    old_body: Option<Gd<VoxelDebris>>,
    parent: Option<Gd<Node>>,
    world_to_global: DAffine3,
    global_to_parent: DAffine3,
    density: f64,
    motion: Option<Motion>,
    layer: u32,
    mask: u32,
    material: Option<Gd<PhysicsMaterial>>,
}

impl SourceWorld {
    /// Must be taken before the cut, which changes a broken body's mass and motion.
    pub fn of(world: &Gd<VoxelWorld>) -> Result<Self, &'static str> {
        let old_body = VoxelDebris::around(world);
        let parent = old_body.as_ref().map_or_else(|| world.get_parent(), |body| body.get_parent());
        let mut source = Self {
            world: world.clone(),
            world_to_global: to_global(world).core(),
            global_to_parent: DAffine3::IDENTITY,
            density: DEFAULT_DENSITY,
            motion: None,
            layer: world.get("collision_layer").to(),
            mask: world.get("collision_mask").to(),
            material: world.get("physics_material").to(),
            old_body,
            parent,
        };
        let parent = source.parent.clone().and_then(|parent| parent.try_cast::<Node3D>().ok());
        let parent_to_global = parent.map_or(DAffine3::IDENTITY, |node| to_global(&node).core());
        let spaces = [source.world_to_global, parent_to_global];
        if !spaces.iter().all(|space| space.is_finite() && space.matrix3.determinant().is_normal())
        {
            return Err("the world is scaled to nothing, so its pieces would have no size");
        }
        source.global_to_parent = parent_to_global.inverse();
        if let Some(body) = &source.old_body {
            source.density = body.bind().density().unwrap_or(DEFAULT_DENSITY);
            source.motion = body.is_inside_tree().then(|| Motion::of(body));
            source.layer = body.bind().solid_layer();
            source.mask = body.get_collision_mask();
            source.material = body.get_physics_material_override();
        }
        Ok(source)
    }

    /// Whether the world is itself a piece.
    pub fn is_debris(&self) -> bool {
        self.old_body.is_some()
    }

    /// Gives each of the worlds that were cut out a body, and puts those beside the source.
    pub fn release(mut self, pieces: Vec<Gd<VoxelWorld>>) -> Vec<Gd<VoxelDebris>> {
        if let Some(old_body) = &mut self.old_body {
            // At once, or it would overlap its own parts in the next step.
            old_body.bind_mut().refit();
        }
        let mut bodies: Vec<_> = pieces.into_iter().map(|piece| self.make_body(piece)).collect();
        let is_in_tree = self.world.is_inside_tree();
        let held_for = self.old_body.is_none().then(|| self.world.instance_id());
        // Scripts hear of each new child, and may free anything.
        bodies.iter_mut().for_each(|body| self.place(body));
        bodies.retain(Gd::is_instance_valid);
        if is_in_tree && !bodies.is_empty() {
            transition::show_in_time(&bodies);
            held_for.inspect(|&world| transition::hold(&bodies, world));
        }
        bodies
    }

    fn make_body(&self, mut piece: Gd<VoxelWorld>) -> Gd<VoxelDebris> {
        let settings = piece.bind_mut().mesh_settings();
        let solid = VoxelWorld::handle(&piece).read(|layers| Solid::of(layers, &settings.blocks));
        let centre = solid.as_ref().map(|solid| solid.centre * settings.cell_size.as_dvec3());
        // A body cannot be scaled, so any scale stays with the world inside it.
        let pose = DAffine3::from_mat3_translation(
            shapes::rotation_of(self.world_to_global.matrix3),
            self.world_to_global.transform_point3(centre.unwrap_or_default()),
        );
        piece.set_transform((pose.inverse() * self.world_to_global).engine());
        piece.set_name("World");

        let mut body = VoxelDebris::new_alloc();
        body.set_transform((self.global_to_parent * pose).engine());
        body.set_collision_layer(self.layer);
        body.set_collision_mask(self.mask);
        if let Some(material) = &self.material {
            body.set_physics_material_override(material);
        }
        if let Some(old_body) = &self.old_body {
            INHERITED.into_iter().for_each(|name| body.set(name, &old_body.get(name)));
        }
        body.add_child(&piece);
        solid.inspect(|solid| body.bind_mut().start_as(solid, self.density));
        // Godot Physics would otherwise take impulses as a body of mass 1 until its first step.
        PhysicsServer3D::singleton().body_set_mode(body.get_rid(), BodyMode::RIGID);
        body
    }

    fn place(&self, body: &mut Gd<VoxelDebris>) {
        let Some(mut parent) = self.parent.clone().filter(Gd::is_instance_valid) else { return };
        // A node takes no child while it readies those that it has.
        if parent.is_inside_tree() && !parent.is_node_ready() {
            parent.call_deferred("add_child", vslice![*body]);
            return;
        }
        parent.add_child(&*body);
        if let Some(motion) =
            self.motion.filter(|_| body.is_instance_valid() && body.is_inside_tree())
        {
            motion.pass_to(body);
        }
    }
}
