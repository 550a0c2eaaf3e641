//! What new bodies take over from the world that they were cut out of.

use std::sync::Arc;

use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{PhysicsMaterial, PhysicsServer3D};
use godot::prelude::*;
use voxel_arena_core::debris::Solid;
use voxel_arena_core::formats::piece::{Piece, PieceState};
use voxel_arena_core::glam::DAffine3;

use super::body::Motion;
use super::pose::Frame;
use super::{VoxelDebris, collect, piece_world, shapes, show, transition};
use crate::convert::{ToCore, ToEngine, to_global};
use crate::handle::{BodyLink, WorldHandle};
use crate::world::VoxelWorld;

/// The metadata in which a body names the world that made it, and its piece.
const ORIGIN: &str = "_voxel_arena_piece";
/// What the parts of a broken body have as it had, besides its mass and its collision.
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
    mass_scale: f64,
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
            mass_scale: 1.0,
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
            source.mass_scale = body.bind().mass_scale();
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

    /// Gives each of the pieces that were just cut out a body, and puts those beside the source.
    pub fn release(mut self, mut pieces: Vec<Piece>) -> Vec<Gd<VoxelDebris>> {
        if let Some(old_body) = &mut self.old_body {
            // At once, or it would overlap its own parts in the next step.
            old_body.bind_mut().refit();
        }
        let handle = VoxelWorld::handle(&self.world);
        let home = handle.debris().home();
        if let Some((home, id)) = home.as_ref().filter(|_| !pieces.is_empty()) {
            let old = home.lock().pieces().get(*id).map(|old| old.ancestors.clone());
            let ancestors =
                Arc::from_iter(old.iter().flat_map(|old| old.iter()).chain([id]).copied());
            let frames = home.node().as_ref().and_then(Frame::of).zip(Frame::of(&self.world));
            for (piece, (frame, own)) in pieces.iter_mut().zip(frames.iter().cycle()) {
                let state = frame.state_of(own, piece.pivot, self.motion.unwrap_or_default());
                piece.state = PieceState { mass_scale: self.mass_scale as f32, ..state };
                piece.ancestors = ancestors.clone();
            }
            // The old piece loses the voxels in the same write in which the new ones get them.
            collect::collect_one(home, *id);
        }
        let home = home.map_or(handle.clone(), |(home, _)| home);
        let mut bodies = Vec::new();
        for piece in pieces {
            bodies.push(self.make_body(&home, &piece, self.world_to_global, self.mass_scale));
            let event = home.lock().pieces_mut().add_cut(piece);
            handle.lock().layers_mut().record_piece(&event);
        }
        self.add_to_tree(&home, bodies)
    }

    /// Gives bodies to pieces that the world has from elsewhere. `frame` must be the world's.
    pub fn restore(mut self, frame: &Frame, pieces: Vec<Piece>) {
        let home = VoxelWorld::handle(&self.world);
        let is_client = home.lock().is_client();
        self.discard_copies(&pieces);
        let make = |piece: &Piece| {
            let to_global = frame.world_of(&piece.state, piece.pivot);
            let mut body = self.make_body(&home, piece, to_global, piece.state.mass_scale.into());
            show::set_motion(&mut body, frame, &piece.state, is_client);
            body
        };
        let bodies = pieces.iter().map(make).collect();
        self.motion = None;
        self.add_to_tree(&home, bodies);
    }

    /// A duplicate of a level has copies of its bodies, and gets the pieces from its database too.
    fn discard_copies(&self, pieces: &[Piece]) {
        let (own, none) = (self.world.instance_id().to_i64(), PackedInt64Array::new().to_variant());
        let is_copy = |body: &Gd<VoxelDebris>| {
            let origin =
                body.get_meta_ex(ORIGIN).default(&none).done().try_to::<PackedInt64Array>();
            let is_restored =
                |id: i64| pieces.iter().any(|piece| piece.id.get().cast_signed() == id);
            let is_linked = || {
                body.bind()
                    .get_world()
                    .is_some_and(|w| VoxelWorld::handle(&w).debris().home().is_some())
            };
            matches!(origin.unwrap_or_default().as_slice(), &[world, id] if world != own && is_restored(id) && !is_linked())
        };
        let siblings = self
            .parent
            .iter()
            .filter(|_| !pieces.is_empty())
            .flat_map(|parent| parent.get_children().iter_shared().collect::<Vec<_>>());
        siblings.filter_map(|node| node.try_cast().ok()).filter(is_copy).for_each(show::discard);
    }

    fn add_to_tree(
        &self,
        home: &WorldHandle,
        mut bodies: Vec<Gd<VoxelDebris>>,
    ) -> Vec<Gd<VoxelDebris>> {
        let is_in_tree = self.world.is_inside_tree();
        let held_for = self.old_body.is_none().then(|| self.world.instance_id());
        // Scripts hear of each new child, and may free anything.
        bodies.iter_mut().filter(|body| body.is_instance_valid()).for_each(|body| self.place(body));
        bodies.retain(Gd::is_instance_valid);
        if is_in_tree && !bodies.is_empty() {
            transition::show_in_time(&bodies);
            held_for.inspect(|&world| transition::hold(&bodies, world));
        }
        for body in bodies.iter().filter(|body| body.is_instance_valid()) {
            home.node::<Node>().map(|mut world| world.emit_signal("debris_added", vslice![*body]));
        }
        bodies.retain(Gd::is_instance_valid);
        bodies
    }

    /// The body of one of the pieces of `home`, with the world inside it at `world_to_global`.
    fn make_body(
        &self,
        home: &Arc<WorldHandle>,
        of_piece: &Piece,
        world_to_global: DAffine3,
        mass_scale: f64,
    ) -> Gd<VoxelDebris> {
        let mut piece = piece_world::make(&self.world, &of_piece.layers);
        let settings = piece.bind_mut().mesh_settings();
        let solid = VoxelWorld::handle(&piece).read(|layers| Solid::of(layers, &settings.blocks));
        let centre = solid.as_ref().map(|solid| solid.centre * settings.cell_size.as_dvec3());
        // A body cannot be scaled, so any scale stays with the world inside it.
        let pose = DAffine3::from_mat3_translation(
            shapes::rotation_of(world_to_global.matrix3),
            world_to_global.transform_point3(centre.unwrap_or_default()),
        );
        piece.set_transform((pose.inverse() * world_to_global).engine());
        piece.set_name("World");

        let mut body = VoxelDebris::new_alloc();
        body.set_transform((self.global_to_parent * pose).engine());
        body.set_collision_layer(self.layer);
        body.set_collision_mask(self.mask);
        // The ground is a surface with no thickness, which a small or thin piece can pass in one step.
        body.set_use_continuous_collision_detection(true);
        if let Some(material) = &self.material {
            body.set_physics_material_override(material);
        }
        if let Some(old_body) = &self.old_body {
            INHERITED.into_iter().for_each(|name| body.set(name, &old_body.get(name)));
        }
        body.add_child(&piece);
        solid.inspect(|solid| body.bind_mut().start_as(solid, mass_scale));
        // Godot Physics would otherwise take impulses as a body of mass 1 until its first step.
        PhysicsServer3D::singleton().body_set_mode(body.get_rid(), BodyMode::RIGID);

        let home_id = home.node::<Node>().map_or(0, |world| world.instance_id().to_i64());
        let origin = [home_id, of_piece.id.get().cast_signed()];
        body.set_meta(ORIGIN, &PackedInt64Array::from(origin).to_variant());
        let voxels = VoxelWorld::handle(&piece);
        voxels.debris().set_home(home, of_piece.id);
        let shown = (of_piece.layers.clone(), piece_world::revision(&voxels));
        let replica = home.lock().is_client().then_some(of_piece.state);
        let link = BodyLink { body: body.instance_id(), voxels, shown, replica, is_cut: false };
        home.debris().bodies().insert(of_piece.id, link);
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
