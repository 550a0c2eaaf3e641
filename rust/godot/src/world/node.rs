//! The node's properties, signals and setters, which gdext wants in one file.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use godot::classes::{Material, PhysicsMaterial};
use godot::prelude::*;
use voxel_arena_core::voxel::InputError;
use voxel_arena_core::voxel::limits::{check_number, check_range};
use voxel_arena_core::world::ChunkSize;

use super::SharedWorld;
use super::areas::Areas;
use super::database::Autosave;
use super::frame::Progress;
use super::interpolation::Glide;
use super::output::Output;
use crate::blocks::{CompiledBlocks, VoxelBlockSet};
use crate::collision::{ColliderKeys, VoxelCollider};
use crate::layer::VoxelLayer;
use crate::report::Report;
use crate::watch::Watch;

/// Draws the voxels of its [VoxelLayer] children, and makes them collide.
///
/// Add a layer with [method add_layer] and edit that. Meshes and colliders are built on other
/// threads, and appear within [member frame_budget_ms] of each frame. Cell (0, 0, 0) spans the
/// local box from the origin to [member cell_size]. A hidden world neither shows nor collides.
///
/// Outside the tree, one thread at a time may use a world and its layers. Inside the tree, only
/// the main thread may.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct VoxelWorld {
    /// What the block ids look like. Without one, each id is a cube in a colour of its own.
    #[export]
    #[var(set)]
    pub(super) block_set: Option<Gd<VoxelBlockSet>>,
    /// The size of one cell in local units. Prefer this to scaling the node.
    #[export]
    #[var(set)]
    #[init(val = Vector3::ONE)]
    pub(super) cell_size: Vector3,
    /// The side of the chunks that voxels are stored in: 4, 8, 16, 32 or 64. Changing it keeps the
    /// voxels, and does not change the meshes.
    #[var(get, set, hint = ENUM, hint_string = "4:4,8:8,16:16,32:32,64:64", usage_flags = [EDITOR, STORAGE])]
    pub(super) chunk_size: PhantomVar<i64>,
    /// How many milliseconds of each frame the main thread may spend on showing new meshes and
    /// colliders. Worlds share this time. One small edit always appears whole, in one frame.
    #[export(range = (0.1, 16.0, 0.1, or_greater, suffix = "ms"))]
    #[var(set)]
    #[init(val = 4.0)]
    pub(super) frame_budget_ms: f64,

    /// The SQLite file in which endless layers keep their edits, such as `user://world.db`. It is
    /// made if need be, in a folder that exists, and written in the background every few seconds and on exit. Changing the
    /// path saves, and then shows the other file's edits. With no path, edits stay in memory.
    /// Layers without a [member VoxelLayer.source] are not kept in it, and the editor never uses it.
    #[export]
    #[var(set)]
    pub(super) database_path: GString,

    /// How much corners are darkened, from 0 (off, which gives fewer triangles) to 1.
    #[export_group(name = "Rendering")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.7)]
    pub(super) ambient_occlusion: f64,
    /// Replaces every block's material, as [member GeometryInstance3D.material_override] does.
    #[export]
    #[var(set)]
    pub(super) material_override: Option<Gd<Material>>,
    /// As [member GeometryInstance3D.cast_shadow].
    #[var(set, hint = ENUM, hint_string = "Off,On,Double-Sided,Shadows Only", usage_flags = [EDITOR, STORAGE])]
    #[init(val = 1)]
    pub(super) cast_shadow: i64,
    /// As [member GeometryInstance3D.gi_mode].
    #[export(enum = (Disabled, Static, Dynamic))]
    #[var(set)]
    #[init(val = 1)]
    pub(super) gi_mode: i64,
    /// As [member VisualInstance3D.layers].
    #[export(flags_3d_render)]
    #[var(set)]
    #[init(val = 1)]
    pub(super) render_layers: i64,

    /// If `false`, the world has no collision, and loads faster.
    #[export_group(name = "Collision")]
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) collision_enabled: bool,
    /// As [member CollisionObject3D.collision_layer]. The collider of a physics hit is this node.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    pub(super) collision_layer: i64,
    /// As [member CollisionObject3D.collision_mask].
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    pub(super) collision_mask: i64,
    /// The friction and bounce of all voxels.
    #[export]
    #[var(set)]
    pub(super) physics_material: Option<Gd<PhysicsMaterial>>,
    /// The side in cells of the regions that each get one physics body, centred on the origin, or
    /// 0 for a single body. Fast bodies can bump at the seam between two regions, and edits cost
    /// more in larger ones.
    #[export(range = (0.0, 1024.0, 16.0, or_greater))]
    #[var(set)]
    #[init(val = 256)]
    pub(super) collision_region_size: i64,
    /// If `true`, the bodies are kinematic rather than static, so that a moving world carries what
    /// stands on it.
    #[export]
    #[var(set)]
    pub(super) use_kinematic_bodies: bool,
    /// A script that builds the collision in place of the built-in one.
    #[export]
    #[var(set)]
    pub(super) collider: Option<Gd<VoxelCollider>>,

    #[init(val = SharedWorld::register(base.to_init_gd().instance_id()))]
    pub(super) shared: Arc<SharedWorld>,
    /// None until the world enters the tree or is flushed.
    pub(super) output: Option<Output>,
    pub(super) progress: Progress,
    pub(super) areas: Areas,
    pub(super) autosave: Autosave,
    pub(super) collider_keys: ColliderKeys,
    pub(super) blocks: Arc<CompiledBlocks>,
    pub(super) block_set_watch: Option<Watch>,
    pub(super) physics_material_watch: Option<Watch>,
    /// Set only by the editor, and never saved.
    #[init(val = i32::MAX)]
    pub(super) ceiling: i32,
    pub(super) is_preview: bool,
    pub(super) is_in_world: bool,
    pub(super) glide: Option<Glide>,
    /// Set until its children have entered the tree too, and while it is freed.
    pub(super) refuses_children: bool,
    base: Base<Node3D>,
}

/// The lowest 32 bits, as Godot's own nodes keep them, so that `~2` is a mask.
fn mask_of(bits: i64) -> i64 {
    bits & i64::from(u32::MAX)
}

impl VoxelWorld {
    /// Stores a valid, new value, and then calls `changed`.
    fn assign<T: PartialEq>(
        &mut self,
        name: &str,
        field: fn(&mut Self) -> &mut T,
        value: Result<T, InputError>,
        changed: fn(&mut Self),
    ) {
        let member = format!("VoxelWorld.{name}");
        let value = self.shared.may_call(&member).then(|| value.or_report(&member)).flatten();
        if let Some(value) = value.filter(|value| value != field(self)) {
            *field(self) = value;
            changed(self);
        }
    }

    fn watch_block_set(&mut self) {
        let shared = self.shared.clone();
        let mark = move || {
            shared.are_blocks_stale.store(true, Relaxed);
            shared.wake();
        };
        mark();
        self.block_set_watch = self.block_set.as_ref().map(|set| Watch::new(set, mark));
    }

    fn watch_physics_material(&mut self) {
        let shared = self.shared.clone();
        self.physics_material_watch =
            self.physics_material.as_ref().map(|m| Watch::new(m, move || shared.wake()));
        self.update_scene();
    }

    fn supply_material_override(&mut self) {
        if let (Some(material), Some(_)) = (self.material_override.clone(), &self.output) {
            self.current_blocks().supply(&material);
        }
        self.update_scene();
    }

    fn restart_collision(&mut self) {
        if let Some(output) = &mut self.output {
            output.bodies.clear();
        }
        self.remesh();
    }
}

#[godot_api]
impl VoxelWorld {
    /// The default of [member chunk_size].
    #[constant]
    const DEFAULT_CHUNK_SIZE: i32 = ChunkSize::DEFAULT.side();

    /// Emitted after each burst of edits, once all of them are drawn and collidable. To wait for
    /// that, use [method wait_idle].
    #[signal]
    pub fn idle();

    /// Emitted at most once a frame for each layer that was edited, loaded or patched, with the
    /// inclusive corners of a box around the changes. Handlers may edit.
    #[signal]
    pub fn voxels_changed(layer: Gd<VoxelLayer>, from: Vector3i, to: Vector3i);

    /// Emitted for each box of an endless layer that is loaded, with its inclusive corners. Its
    /// cells can be read, but may not be drawn or collidable yet; see [method wait_area].
    #[signal]
    pub fn area_loaded(layer: Gd<VoxelLayer>, from: Vector3i, to: Vector3i);

    /// Emitted for each box of [signal area_loaded] once it is unloaded again.
    #[signal]
    pub fn area_unloaded(layer: Gd<VoxelLayer>, from: Vector3i, to: Vector3i);

    #[func]
    pub(super) fn set_database_path(&mut self, path: GString) {
        self.assign(
            "database_path",
            |world| &mut world.database_path,
            Ok(path),
            Self::switch_database,
        );
    }

    #[func]
    pub(super) fn set_block_set(&mut self, block_set: Option<Gd<VoxelBlockSet>>) {
        self.assign(
            "block_set",
            |world| &mut world.block_set,
            Ok(block_set),
            Self::watch_block_set,
        );
    }

    #[func]
    pub(crate) fn set_cell_size(&mut self, cell_size: Vector3) {
        let check = |side: f32| {
            check_number("a side of cell_size", side.into(), 0.0001..=10000.0).map(drop)
        };
        let checked = cell_size.to_array().into_iter().try_for_each(check).map(|()| cell_size);
        self.assign("cell_size", |world| &mut world.cell_size, checked, Self::remesh);
    }

    #[func]
    pub(super) fn get_chunk_size(&self) -> i64 {
        self.shared.chunk_size().side().into()
    }

    #[func]
    pub(super) fn set_chunk_size(&mut self, chunk_size: i64) {
        const MEMBER: &str = "VoxelWorld.chunk_size";
        if self.shared.may_call(MEMBER) {
            ChunkSize::new(chunk_size)
                .and_then(|size| self.shared.set_chunk_size(size))
                .or_report(MEMBER);
            self.shared.wake();
        }
    }

    #[func]
    pub(super) fn set_frame_budget_ms(&mut self, frame_budget_ms: f64) {
        let checked = check_number("frame_budget_ms", frame_budget_ms, 0.0..=1e6);
        self.assign("frame_budget_ms", |world| &mut world.frame_budget_ms, checked, |_| {});
    }

    #[func]
    pub(super) fn set_ambient_occlusion(&mut self, ambient_occlusion: f64) {
        let checked = check_number("ambient_occlusion", ambient_occlusion, 0.0..=1.0);
        self.assign(
            "ambient_occlusion",
            |world| &mut world.ambient_occlusion,
            checked,
            Self::remesh,
        );
    }

    #[func]
    pub(super) fn set_material_override(&mut self, material: Option<Gd<Material>>) {
        self.assign(
            "material_override",
            |world| &mut world.material_override,
            Ok(material),
            Self::supply_material_override,
        );
    }

    #[func]
    pub(super) fn set_cast_shadow(&mut self, cast_shadow: i64) {
        let checked = check_range("cast_shadow", cast_shadow, 0..=3);
        self.assign("cast_shadow", |world| &mut world.cast_shadow, checked, Self::update_scene);
    }

    #[func]
    pub(super) fn set_gi_mode(&mut self, gi_mode: i64) {
        self.assign(
            "gi_mode",
            |world| &mut world.gi_mode,
            check_range("gi_mode", gi_mode, 0..=2),
            Self::update_scene,
        );
    }

    #[func]
    pub(super) fn set_render_layers(&mut self, layers: i64) {
        self.assign(
            "render_layers",
            |world| &mut world.render_layers,
            Ok(mask_of(layers)),
            Self::update_scene,
        );
    }

    #[func]
    pub(crate) fn set_collision_enabled(&mut self, enabled: bool) {
        self.assign(
            "collision_enabled",
            |world| &mut world.collision_enabled,
            Ok(enabled),
            Self::restart_collision,
        );
    }

    #[func]
    pub(super) fn set_collision_layer(&mut self, layer: i64) {
        self.assign(
            "collision_layer",
            |world| &mut world.collision_layer,
            Ok(mask_of(layer)),
            Self::update_scene,
        );
    }

    #[func]
    pub(super) fn set_collision_mask(&mut self, mask: i64) {
        self.assign(
            "collision_mask",
            |world| &mut world.collision_mask,
            Ok(mask_of(mask)),
            Self::update_scene,
        );
    }

    #[func]
    pub(super) fn set_physics_material(&mut self, material: Option<Gd<PhysicsMaterial>>) {
        self.assign(
            "physics_material",
            |world| &mut world.physics_material,
            Ok(material),
            Self::watch_physics_material,
        );
    }

    #[func]
    pub(super) fn set_collision_region_size(&mut self, size: i64) {
        let checked = check_range("collision_region_size", size, 0..=1 << 24);
        self.assign(
            "collision_region_size",
            |world| &mut world.collision_region_size,
            checked,
            Self::update_scene,
        );
    }

    #[func]
    pub(super) fn set_use_kinematic_bodies(&mut self, enabled: bool) {
        self.assign(
            "use_kinematic_bodies",
            |world| &mut world.use_kinematic_bodies,
            Ok(enabled),
            Self::update_scene,
        );
    }

    #[func]
    pub(super) fn set_collider(&mut self, collider: Option<Gd<VoxelCollider>>) {
        if self.shared.may_call("VoxelWorld.collider") && collider != self.collider {
            self.replace_collider(collider);
            self.restart_collision();
        }
    }
}
