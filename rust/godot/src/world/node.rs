//! The node: its properties, which gdext wants in one file, and its place in the tree.

use std::sync::Arc;
use std::time::Duration;

use godot::classes::geometry_instance_3d::GiMode;
use godot::classes::node::ProcessMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, INode3D, Material, PhysicsMaterial, RigidBody3D};
use godot::prelude::*;
use voxel_arena_core::glam::{DAffine3, IVec3};
use voxel_arena_core::grid::ChunkSize;
use voxel_arena_core::meshing::{Arrays, MeshSettings};
use voxel_arena_core::streaming::Interest;
use voxel_arena_core::voxel::InputError;
use voxel_arena_core::voxel::limits::{MAX_COORDINATE, check_number, check_range};
use voxel_arena_core::world::World;

use super::frame_state::FrameState;
use super::light_state::LightState;
use crate::blocks::{CompiledBlocks, VoxelBlockSet, fades_by_vertex_alpha};
use crate::collider::VoxelCollider;
use crate::convert::{self, ToCore};
use crate::handle::{DebrisTask, WorldHandle};
use crate::layer::VoxelLayer;
use crate::navigation::{self, NavigationSource};
use crate::patch::VoxelPatch;
use crate::report::{self, Report};
use crate::scene::{self, BodySettings, DrawSettings, Interpolation, Location, Presenter, PropKey};
use crate::watch::Watch;
use crate::{files, monitors, observer, tree};

/// Draws the voxels of its [VoxelLayer] children, and makes them collide.
///
/// Add a layer with [method add_layer] and edit that. Meshes and colliders are built on other
/// threads, and appear within [member frame_budget_ms] of each frame. Cell (0, 0, 0) spans the
/// local box from the origin to [member cell_size]. A hidden world still collides, and one whose
/// [member Node.process_mode] is disabled does not.
///
/// Outside the tree, one thread at a time may use a world and its layers. Inside the tree, only
/// the main thread may.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct VoxelWorld {
    /// What the block ids look like. Without one, each id is a cube in a colour of its own.
    #[export]
    #[var(set)]
    block_set: Option<Gd<VoxelBlockSet>>,
    /// The size of one cell in local units. Prefer this to scaling the node.
    #[export]
    #[var(set)]
    #[init(val = Vector3::ONE)]
    cell_size: Vector3,
    /// The side of the chunks that voxels are stored in: 4, 8, 16, 32 or 64. Changing it keeps the
    /// voxels, and does not change the meshes.
    #[var(get, set, hint = ENUM, hint_string = "4:4,8:8,16:16,32:32,64:64", usage_flags = [EDITOR, STORAGE])]
    chunk_size: PhantomVar<i64>,
    /// How many milliseconds of each frame the main thread may spend on showing new meshes and
    /// colliders. Worlds share this time. One small edit always appears whole, in one frame.
    #[export(range = (0.1, 16.0, 0.1, or_greater, suffix = "ms"))]
    #[var(set)]
    #[init(val = 4.0)]
    frame_budget_ms: f64,

    /// The SQLite file in which all layers keep their edits, such as `user://world.db`. It and its
    /// folder are made if need be, and it is written in the background within a quarter of a second of
    /// each edit. Changing the path saves, and then shows the other file's edits. With no path, edits
    /// stay in memory. The editor never uses it. See also [member VoxelLayer.persistent].
    #[export]
    #[var(set)]
    database_path: GString,

    /// If `true`, [method detach_around] follows each edit that removes collidable voxels: in the next
    /// frame, or sooner at [method flush], [method end_patch], [method explode] and a save.
    /// It does nothing in the editor.
    #[export]
    #[var(set)]
    auto_detach: bool,

    /// How often fluids flow, blocks fall and blocks' scripts get their ticks, up to 1000; 20 suits most
    /// games. At 0 only [method step] runs a tick. Ticks stop while this node is paused, and slow down
    /// rather than pass [member frame_budget_ms]. The editor and multiplayer clients run none.
    #[export_group(name = "Ticks")]
    #[export(range = (0.0, 60.0, 1.0, or_greater))]
    #[var(set)]
    ticks_per_second: f64,
    /// How many cells each tick draws in each cube of side 16 for [method VoxelBlock._random_tick], up to 4096.
    #[export(range = (0.0, 64.0, or_greater))]
    #[var(set)]
    #[init(val = 3)]
    random_ticks: i64,

    /// How much corners are darkened, from 0 (off, which gives fewer triangles) to 1.
    #[export_group(name = "Rendering")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.7)]
    ambient_occlusion: f64,
    /// Replaces every block's material, as [member GeometryInstance3D.material_override] does.
    #[export]
    #[var(set)]
    material_override: Option<Gd<Material>>,
    /// As [member GeometryInstance3D.cast_shadow].
    #[var(set, hint = ENUM, hint_string = "Off,On,Double-Sided,Shadows Only", usage_flags = [EDITOR, STORAGE])]
    #[init(val = 1)]
    cast_shadow: i64,
    /// As [member GeometryInstance3D.gi_mode].
    #[export(enum = (Disabled, Static, Dynamic))]
    #[var(set)]
    #[init(val = 1)]
    gi_mode: i64,
    /// As [member VisualInstance3D.layers].
    #[export(flags_3d_render)]
    #[var(set)]
    #[init(val = 1)]
    render_layers: i64,

    /// If `true`, the cells above [member slice_height] are not drawn, and [method raycast] passes
    /// through them. The cut is capped, so that rock looks solid, and blocks' scenes and debris above
    /// it are hidden. Collision, light, navigation, bakes and exports stay as they are.
    #[export_group(name = "Cutaway")]
    #[export]
    #[var(set)]
    slice_enabled: bool,
    /// The y of the highest cells that show while [member slice_enabled] is `true`.
    #[export]
    #[var(set)]
    slice_height: i64,

    /// If `true`, the sky and blocks with [member VoxelBlock.light_emission] light the cells around them.
    /// Where the sky does not reach, there is no ambient or directional light. Other lights are not affected.
    #[export_group(name = "Light")]
    #[export]
    #[var(set)]
    lighting: bool,
    /// With [member lighting], multiplies the ambient and directional light on the voxels: 1 by day, and
    /// near 0 by night. It is from 0 to 16, and cheap to change in every frame.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    sky_energy: f64,
    /// Shades this world by the light of another, wherever it moves in that one: for a prop or a vehicle.
    /// Debris gets it from the world that it is cut from. It is not used with [member lighting].
    #[var(get, set, hint = NODE_TYPE, hint_string = "VoxelWorld", usage_flags = [EDITOR, STORAGE])]
    light_world: PhantomVar<Option<Gd<VoxelWorld>>>,

    /// If `false`, the world has no collision, and loads faster.
    #[export_group(name = "Collision")]
    #[export]
    #[var(set)]
    #[init(val = true)]
    collision_enabled: bool,
    /// As [member CollisionObject3D.collision_layer]. The collider of a physics hit is this node.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    collision_layer: i64,
    /// As [member CollisionObject3D.collision_mask].
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    collision_mask: i64,
    /// The friction and bounce of all voxels.
    #[export]
    #[var(set)]
    physics_material: Option<Gd<PhysicsMaterial>>,
    /// The side in cells of the regions that each get one physics body, centred on the origin, or
    /// 0 for a single body. Fast bodies can bump at the seam between two regions, and edits cost
    /// more in larger ones.
    #[export(range = (0.0, 1024.0, 16.0, or_greater))]
    #[var(set)]
    #[init(val = 256)]
    collision_region_size: i64,
    /// If `true`, the bodies are kinematic rather than static, so that a moving world carries what
    /// stands on it.
    #[export]
    #[var(set)]
    use_kinematic_bodies: bool,
    /// A script that builds the collision in place of the built-in one.
    #[export]
    #[var(set)]
    collider: Option<Gd<VoxelCollider>>,

    #[init(val = WorldHandle::register(base.to_init_gd().instance_id()))]
    handle: Arc<WorldHandle>,
    /// None until the world enters the tree or is flushed.
    presenter: Option<Presenter>,
    frame: FrameState,
    light: LightState,
    blocks: Arc<CompiledBlocks>,
    block_set_watch: Option<Watch>,
    physics_material_watch: Option<Watch>,
    interpolation: Interpolation,
    /// These two are set only by the editor, and never saved.
    editor_slice: Option<i32>,
    shows_shapes_only: bool,
    /// Its vertices then keep all arrays, so that an override which comes and goes remeshes only once.
    has_had_override: bool,
    is_in_world_3d: bool,
    is_disabled: bool,
    /// Set until its children have entered the tree too, and while it is freed.
    refuses_children: bool,
    base: Base<Node3D>,
}

/// Writes the `#[godot_api]` block. Each setter stores a valid, new value, and then calls a method.
macro_rules! world_api {
    (
        { $($set:ident($argument:ident: $type:ty) -> $field:ident = $checked:expr, $then:expr;)* }
        $($others:tt)*
    ) => {
        #[godot_api]
        impl VoxelWorld {
            $($others)*

            $(
                #[func]
                pub(crate) fn $set(&mut self, $argument: $type) {
                    let member = concat!("VoxelWorld.", stringify!($field));
                    let checked: Result<$type, InputError> = $checked;
                    if self.handle.may_call(member)
                        && let Some(value) = checked.or_report(member).filter(|new| *new != self.$field)
                    {
                        self.$field = value;
                        $then(self);
                    }
                }
            )*
        }
    };
}

world_api! {
    {
        set_block_set(block_set: Option<Gd<VoxelBlockSet>>) -> block_set =
            Ok(block_set), Self::watch_block_set;
        set_cell_size(cell_size: Vector3) -> cell_size = check_cell_size(cell_size), Self::remesh;
        set_frame_budget_ms(frame_budget_ms: f64) -> frame_budget_ms =
            check_number("frame_budget_ms", frame_budget_ms, 0.0..=1e6), |_| {};
        set_database_path(path: GString) -> database_path = Ok(path), Self::switch_database;
        set_ticks_per_second(rate: f64) -> ticks_per_second =
            check_number("ticks_per_second", rate, 0.0..=1000.0), Self::switch_ticks;
        set_random_ticks(count: i64) -> random_ticks =
            check_range("random_ticks", count, 0..=4096), |_| {};
        set_auto_detach(enabled: bool) -> auto_detach = Ok(enabled), Self::switch_auto_detach;
        set_ambient_occlusion(ambient_occlusion: f64) -> ambient_occlusion =
            check_number("ambient_occlusion", ambient_occlusion, 0.0..=1.0), Self::remesh;
        set_material_override(material: Option<Gd<Material>>) -> material_override =
            Ok(material), Self::switch_material_override;
        set_cast_shadow(cast_shadow: i64) -> cast_shadow =
            check_range("cast_shadow", cast_shadow, 0..=3), Self::update_scene;
        set_gi_mode(gi_mode: i64) -> gi_mode =
            check_range("gi_mode", gi_mode, 0..=2), Self::update_scene;
        set_render_layers(layers: i64) -> render_layers = mask_of(layers), Self::update_scene;
        set_slice_enabled(enabled: bool) -> slice_enabled = Ok(enabled), Self::move_slice;
        set_slice_height(height: i64) -> slice_height =
            check_range("slice_height", height, (-MAX_COORDINATE).into()..=MAX_COORDINATE.into()),
            Self::move_slice;
        set_lighting(lighting: bool) -> lighting = Ok(lighting), Self::switch_lighting;
        set_sky_energy(sky_energy: f64) -> sky_energy =
            check_number("sky_energy", sky_energy, 0.0..=16.0), Self::update_scene;
        set_collision_enabled(enabled: bool) -> collision_enabled =
            Ok(enabled), Self::restart_collision;
        set_collision_layer(layer: i64) -> collision_layer = mask_of(layer), Self::update_scene;
        set_collision_mask(mask: i64) -> collision_mask = mask_of(mask), Self::update_scene;
        set_physics_material(material: Option<Gd<PhysicsMaterial>>) -> physics_material =
            Ok(material), Self::watch_physics_material;
        set_collision_region_size(size: i64) -> collision_region_size =
            check_range("collision_region_size", size, 0..=1 << 24), Self::update_scene;
        set_use_kinematic_bodies(enabled: bool) -> use_kinematic_bodies =
            Ok(enabled), Self::update_scene;
    }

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

    /// Emitted at most once a frame, with every cell that has changed since the last time: by an edit,
    /// a patch, a load, a tick or another peer. The patch is made only while this is connected.
    #[signal]
    pub fn edited(patch: Gd<VoxelPatch>);

    /// Emitted for each box of an endless layer that is loaded, with its inclusive corners. Its
    /// cells can be read, but may not be drawn or collidable yet; see [method wait_area].
    #[signal]
    pub fn area_loaded(layer: Gd<VoxelLayer>, from: Vector3i, to: Vector3i);

    /// Emitted for each box of [signal area_loaded] once it is unloaded again.
    #[signal]
    pub fn area_unloaded(layer: Gd<VoxelLayer>, from: Vector3i, to: Vector3i);

    /// Emitted when a database, a save file or another peer has blocks that [member block_set] lacks.
    /// They show as placeholders under free ids and keep their names, so they come back when the set
    /// has them again. Names like those of [method import_model], such as `minecraft:torch`, then get
    /// the block that an import would add.
    #[signal]
    pub fn unknown_blocks_found(names: PackedStringArray);

    /// Emitted for each [VoxelDebris] that this world gains: from a cut, a broken piece, a load, the
    /// database, an undo or the multiplayer authority.
    #[signal]
    pub fn debris_added(body: Gd<RigidBody3D>);

    #[func]
    fn get_chunk_size(&self) -> i64 {
        self.handle.lock().layers().chunk_size().side().into()
    }

    #[func]
    fn set_chunk_size(&mut self, chunk_size: i64) {
        const MEMBER: &str = "VoxelWorld.chunk_size";
        if self.handle.may_call(MEMBER) {
            let resize = |size| self.handle.edit(|world| world.layers_mut().set_chunk_size(size));
            ChunkSize::new(chunk_size).and_then(resize).or_report(MEMBER);
        }
    }

    #[func]
    fn get_light_world(&self) -> Option<Gd<VoxelWorld>> {
        Gd::try_from_instance_id(self.light.other_world()?).ok()
    }

    #[func]
    pub(crate) fn set_light_world(&mut self, world: Option<Gd<VoxelWorld>>) {
        const MEMBER: &str = "VoxelWorld.light_world";
        if world.as_ref().is_some_and(|world| *world == self.to_gd()) {
            report::error(MEMBER, "it must be another world; for its own light, set lighting");
        } else if self.handle.may_call(MEMBER) && world.as_ref().map(Gd::instance_id) != self.light.other_world() {
            let share = |mut world: Gd<Self>| {
                let id = world.instance_id();
                world.bind_mut().light.share(id)
            };
            self.light.set_other(world.map(share));
            self.remesh();
        }
    }

    #[func]
    fn set_collider(&mut self, collider: Option<Gd<VoxelCollider>>) {
        if self.handle.may_call("VoxelWorld.collider") && collider != self.collider {
            self.replace_collider(collider);
            self.restart_collision();
        }
    }
}

/// The lowest 32 bits, as Godot's own nodes keep them, so that `~2` is a mask.
fn mask_of(bits: i64) -> Result<i64, InputError> {
    Ok(bits & i64::from(u32::MAX))
}

pub(super) fn check_cell_size(size: Vector3) -> Result<Vector3, InputError> {
    let check = |side: f32| check_number("a side of cell_size", side.into(), 0.0001..=10000.0);
    size.to_array().into_iter().try_for_each(|side| check(side).map(drop)).map(|()| size)
}

#[godot_api]
impl INode3D for VoxelWorld {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as N;
        match what {
            N::ENTER_TREE => self.enter(),
            N::POST_ENTER_TREE => self.refuses_children = false,
            N::EXIT_TREE => {
                self.run_debris_task(DebrisTask::Collect);
                self.handle.set_in_tree(false);
                self.follow_cameras();
                self.handle.with(|world| {
                    world.set_in_play(false);
                    world.start_saving();
                });
            }
            N::APPLICATION_PAUSED => {
                self.run_debris_task(DebrisTask::Collect);
                self.handle.with(World::save_before_leaving);
            }
            N::ENTER_WORLD | N::EXIT_WORLD => {
                self.is_in_world_3d = what == N::ENTER_WORLD;
                self.interpolation = Interpolation::default();
                self.update_scene();
            }
            N::TRANSFORM_CHANGED => {
                self.interpolation.note_move(&self.to_gd().upcast(), Self::place_between_ticks);
                self.handle.debris().note_move();
                self.update_scene();
            }
            N::VISIBILITY_CHANGED => self.update_scene(),
            N::DISABLED | N::ENABLED => {
                self.is_disabled = what == N::DISABLED;
                if self.collider.is_some() {
                    self.handle.edit(World::rebuild_chunk_colliders);
                }
                self.update_scene();
            }
            N::CHILD_ORDER_CHANGED => {
                // Asking for the layers' places would have Godot sort all children again for each
                // instance of a block's scene.
                let scenes = self.presenter.as_mut().map(|p| &mut p.sections_mut().scenes);
                if !scenes.is_some_and(|scenes| scenes.note_child_change()) {
                    self.handle.sort_layers();
                }
            }
            N::PREDELETE => {
                self.refuses_children = true;
                self.run_debris_task(DebrisTask::Leave);
                self.handle.with(World::save_before_leaving);
                self.replace_collider(None);
                self.presenter = None;
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let no_layer = "This world has no voxels to show. Add a VoxelLayer as its child.";
        let own = self.handle.lock().layers().is_empty().then_some(no_layer).into_iter();
        own.chain(self.blocks.problems.iter().map(String::as_str)).map(GString::from).collect()
    }
}

impl Drop for VoxelWorld {
    fn drop(&mut self) {
        self.handle.unregister();
    }
}

/// Passing changes on.
impl VoxelWorld {
    fn enter(&mut self) {
        self.handle.set_in_tree(true);
        let line = tree::self_and_ancestors(self.to_gd().upcast());
        let mode =
            line.map(|node| node.get_process_mode()).find(|&mode| mode != ProcessMode::INHERIT);
        if std::mem::replace(&mut self.is_disabled, mode == Some(ProcessMode::DISABLED))
            != self.is_disabled
        {
            self.handle.lock().rebuild_chunk_colliders();
        }
        self.handle.lock().set_in_play(true);
        self.base_mut().set_notify_transform(true);
        monitors::add();
        navigation::add_parser(|handle| handle.node::<Self>()?.bind_mut().navigation_source());
        self.refuses_children = true;
        if self.presenter.is_none() {
            let world = self.to_gd().upcast();
            let _allow_calls = self.base_mut();
            scene::free_copied_instances(&world);
        }
        self.handle.save_other_users();
        self.handle.wake();
    }

    fn navigation_source(&mut self) -> Option<NavigationSource> {
        let to_global = convert::to_global(&self.base());
        let collision_layer = if self.collision_enabled { self.collision_layer } else { 0 };
        Some(NavigationSource { settings: self.mesh_settings(), to_global, collision_layer })
    }

    fn place_between_ticks(id: InstanceId) {
        if let Ok(mut this) = Gd::<Self>::try_from_instance_id(id) {
            let transform = this.get_global_transform_interpolated();
            let mut world = this.bind_mut();
            world.interpolation.set_transform(transform);
            world.update_scene();
        }
    }

    fn watch_block_set(&mut self) {
        let handle = self.handle.clone();
        handle.set_block_set(self.block_set.as_ref());
        let mark = move || handle.mark_blocks_stale();
        self.block_set_watch = self.block_set.as_ref().map(|set| Watch::new(set, mark));
    }

    fn watch_physics_material(&mut self) {
        let handle = self.handle.clone();
        self.physics_material_watch =
            self.physics_material.as_ref().map(|m| Watch::new(m, move || handle.wake()));
        self.update_scene();
    }

    fn switch_material_override(&mut self) {
        self.has_had_override |= self.material_override.is_some();
        let affected = |settings: &MeshSettings| (settings.ambient_occlusion, settings.arrays);
        let meshed = self.handle.lock().meshes().settings().map(affected);
        if meshed.is_some_and(|old| old != affected(&self.mesh_settings())) {
            self.remesh();
        }
        self.update_scene();
    }

    fn switch_ticks(&mut self) {
        self.handle.edit(|world| world.ticks().set_active(self.ticks_per_second > 0.0));
    }

    fn switch_lighting(&mut self) {
        let id = self.base().instance_id();
        self.light.set_on(id, self.lighting);
        self.remesh();
    }

    fn switch_auto_detach(&mut self) {
        // A level that is being painted must not fall apart.
        let is_on = self.auto_detach && !Engine::singleton().is_editor_hint();
        let blocks = is_on.then(|| self.handle.block_table());
        self.handle.lock().layers_mut().watch_removals(blocks);
    }

    fn run_debris_task(&mut self, task: DebrisTask) {
        let (handle, _allow_calls) = (self.handle.clone(), self.base_mut());
        handle.run_debris_task(task);
    }

    fn switch_database(&mut self) {
        self.run_debris_task(DebrisTask::Collect);
        // The editor's edits belong to the scene, and the game may be using the file.
        let is_used = !self.database_path.is_empty() && !Engine::singleton().is_editor_hint();
        let path = is_used.then(|| files::system_path(&self.database_path).map_err(|f| f.message));
        let path = path.and_then(|path| path.or_report("VoxelWorld.database_path"));
        self.handle.save_other_users_of(path.as_deref());
        self.handle.edit(|world| world.set_database_path(path));
    }

    fn replace_collider(&mut self, collider: Option<Gd<VoxelCollider>>) {
        let (id, old) =
            (self.base().instance_id(), std::mem::replace(&mut self.collider, collider));
        self.collider.iter_mut().for_each(|new| new.bind_mut().claim(id));
        // The new one holds none of the old one's chunks.
        for has_one in [false, self.script_collider().is_some()] {
            self.handle.lock().set_has_chunk_collider(has_one);
        }
        let _allow_calls = self.base_mut();
        old.into_iter().for_each(|old| VoxelCollider::release(old, id));
    }

    fn restart_collision(&mut self) {
        self.presenter.iter_mut().for_each(|presenter| presenter.sections_mut().bodies.clear());
        self.remesh();
    }

    /// Has everything meshed again, since what [`Self::mesh_settings`] gives has changed.
    pub(super) fn remesh(&mut self) {
        self.handle.lock().remesh();
        self.handle.wake();
    }

    /// Takes the place of `slice_height`, or with none gives it back.
    pub fn set_editor_slice(&mut self, y: Option<i32>) {
        self.editor_slice = y;
        self.move_slice();
    }

    /// The y of the highest cells that show.
    pub fn active_slice_height(&self) -> i32 {
        let own = self.slice_enabled.then_some(self.slice_height as i32);
        self.editor_slice.or(own).unwrap_or(i32::MAX)
    }

    fn move_slice(&mut self) {
        let (y, mut world) = (self.active_slice_height(), self.handle.lock());
        if world.meshes().settings().is_some_and(|settings| settings.slice_height != y) {
            world.set_slice_height(y);
        }
        drop(world);
        self.handle.wake();
    }

    pub fn show_shapes_only(&mut self) {
        self.shows_shapes_only = true;
        self.remesh();
    }

    /// Brings the core and the presenter in line with the node. It must come before each commit.
    pub fn prepare(&mut self) -> &mut Presenter {
        self.prepare_meshing();
        self.update_scene();
        self.start_presenter()
    }

    /// Like [`Self::prepare`] and a commit, which may mesh for some `time`. The workers need not wait
    /// for the scene's update.
    pub fn commit(&mut self, time: Duration) {
        self.prepare_meshing();
        self.handle.lock().commit_within(time);
        self.update_scene();
    }

    fn prepare_meshing(&mut self) {
        let (settings, has_collider) = (self.mesh_settings(), self.script_collider().is_some());
        self.handle.refresh_resources();
        let mut world = self.handle.lock();
        let (models, has_settings) =
            (world.layers_mut().model_key(), world.meshes().settings().is_some());
        world.set_has_chunk_collider(has_collider);
        if !has_settings {
            world.meshes_mut().set_settings(settings.clone());
        }
        drop(world);

        let (blocks, light) = (self.light.drawn_blocks(&self.blocks), self.light.own().cloned());
        let may_share = self.collider.is_none() && !self.lighting && report::is_main_thread();
        let light_world = self.light.drawn().map(|light| light.world());
        let key = models
            .filter(|_| may_share)
            .map(|m| PropKey::new(m, &settings, self.block_set.is_some(), light_world));
        let presenter = self.start_presenter();
        if !has_settings {
            presenter.set_settings(blocks, light, &settings);
        }
        presenter.sections_mut().scenes.set_slice_height(settings.slice_height);
        let is_lightmapped = presenter.sections().instances.lightmapped().is_reserved();
        presenter.share(key.filter(|_| !is_lightmapped).map(|key| (key, &settings.blocks)));
    }

    pub fn start_presenter(&mut self) -> &mut Presenter {
        let owner = self.base().instance_id();
        self.presenter.get_or_insert_with(|| Presenter::new(self.handle.clone(), owner))
    }

    /// Brings what is on the servers in line with the node.
    fn update_scene(&mut self) {
        if self.presenter.is_none() {
            return;
        }
        let material_override = (self.material_override.as_ref())
            .map(|material| self.light.drawn_blocks(&self.blocks).user_material(material));
        let node = self.base();
        let space =
            (self.is_in_world_3d && node.is_inside_tree()).then(|| node.get_world_3d()).flatten();
        let world = space.clone().filter(|_| node.is_visible_in_tree());
        let location = Location {
            world: space.filter(|_| !self.is_disabled),
            transform: convert::to_global(&node),
        };
        let transform = self.interpolation.transform().unwrap_or(location.transform);
        let to_global = transform.core() * DAffine3::from_scale(self.cell_size.core().as_dvec3());
        self.light.update(to_global, self.sky_energy);
        let drawing = DrawSettings {
            cast_shadow: self.cast_shadow as i32,
            gi_mode: self.gi_mode as i32,
            material_override,
            render_layers: self.render_layers as u32,
        };
        let signed = |value: f32, is_negative| if is_negative { -value } else { value };
        let material = self.physics_material.as_ref();
        let bodies = BodySettings {
            layer: self.collision_layer as u32,
            mask: self.collision_mask as u32,
            friction: material.map_or(1.0, |m| signed(m.get_friction(), m.is_rough())),
            bounce: material.map_or(0.0, |m| signed(m.get_bounce(), m.is_absorbent())),
            is_kinematic: self.use_kinematic_bodies,
            region_size: self.collision_region_size as i32,
        };
        drop(node);
        let sections = self.start_presenter().sections_mut();
        let drawn_at = Location { world, transform };
        sections.instances.update(&drawn_at, &drawing);
        sections.far.update(&drawn_at, &drawing);
        sections.bodies.update(&location, bodies);
    }
}

/// What the other files may ask.
impl VoxelWorld {
    /// It does not bind the node.
    #[inline]
    pub fn handle(this: &Gd<Self>) -> Arc<WorldHandle> {
        let handle = WorldHandle::find(this.instance_id_unchecked());
        handle.expect("a world is registered for as long as it lives")
    }

    /// Like [`Self::handle`], but none once it is logged that this thread may not call the world.
    #[inline]
    pub fn for_call(this: &Gd<Self>, member: &str) -> Option<Arc<WorldHandle>> {
        Some(Self::handle(this)).filter(|handle| handle.may_call(member))
    }

    pub fn own_handle(&self) -> &WorldHandle {
        &self.handle
    }

    pub fn presenter(&self) -> Option<&Presenter> {
        self.presenter.as_ref()
    }

    pub fn presenter_mut(&mut self) -> Option<&mut Presenter> {
        self.presenter.as_mut()
    }

    /// Whether all that the core has delivered is shown, with the blocks as they are now.
    pub fn is_presented(&self) -> bool {
        self.presenter.as_ref().is_none_or(|p| p.is_done() && !self.handle.has_stale_blocks())
    }

    pub fn frame_state(&mut self) -> &mut FrameState {
        &mut self.frame
    }

    pub fn frame_budget(&self) -> Duration {
        Duration::from_secs_f64(self.frame_budget_ms / 1000.0)
    }

    pub fn tick_rate(&self) -> f64 {
        self.ticks_per_second
    }

    pub fn random_tick_count(&self) -> u32 {
        self.random_ticks as u32
    }

    /// The block set with the materials that it is drawn with.
    pub fn drawn_blocks(&mut self) -> Arc<CompiledBlocks> {
        self.light.drawn_blocks(&self.blocks)
    }

    pub fn takes_children(&self) -> bool {
        !self.refuses_children
    }

    pub fn script_collider(&self) -> Option<Gd<VoxelCollider>> {
        self.collider.clone().filter(VoxelCollider::can_run)
    }

    pub fn is_solid(&self) -> bool {
        self.collision_enabled && !self.is_disabled
    }

    /// The physics layers that its bodies are on. Those of a script's collider are taken to be too.
    pub fn solid_layers(&self) -> u32 {
        let has_bodies = self.collider.is_none() || self.script_collider().is_some();
        if self.is_solid() && has_bodies { self.collision_layer as u32 } else { 0 }
    }

    pub fn takes_baked_light(&self) -> bool {
        self.gi_mode == i64::from(GiMode::STATIC.ord())
    }

    pub(super) fn material_override(&self) -> Option<Gd<Material>> {
        self.material_override.clone()
    }

    pub(super) fn block_set(&self) -> Option<Gd<VoxelBlockSet>> {
        self.block_set.clone()
    }

    /// The block set as it is now.
    pub fn blocks(&mut self) -> Arc<CompiledBlocks> {
        if self.handle.take_stale_blocks() {
            self.blocks =
                self.block_set.as_mut().map(|set| set.bind_mut().compiled()).unwrap_or_default();
            self.remesh();
            if Engine::singleton().is_editor_hint() {
                self.base_mut().call_deferred("update_configuration_warnings", &[]);
            }
        }
        self.blocks.clone()
    }

    pub fn mesh_settings(&mut self) -> MeshSettings {
        let blocks = self.blocks();
        let fades = self.material_override.as_ref().is_some_and(fades_by_vertex_alpha);
        MeshSettings {
            blocks: if self.shows_shapes_only { &blocks.shapes } else { &blocks.table }.clone(),
            cell_size: self.cell_size.core(),
            ambient_occlusion: if fades { 0.0 } else { self.ambient_occlusion as f32 },
            collision: self.collision_enabled && self.collider.is_none(),
            arrays: if self.has_had_override { Arrays::NormalMapped } else { blocks.arrays() },
            slice_height: self.active_slice_height(),
            reach: 1,
            lighting: self.lighting,
        }
    }

    /// The world whose light it is drawn with.
    pub fn drawn_light_world(&self) -> Option<Gd<Self>> {
        if self.lighting { Some(self.to_gd()) } else { self.get_light_world() }
    }

    pub(super) fn drawn_sky_energy(&self) -> f64 {
        if self.lighting { self.sky_energy } else { 1.0 }
    }

    pub fn cell_size(&self) -> Vector3 {
        self.cell_size
    }

    /// In double precision, so that long rays stay straight.
    pub(super) fn cells_to_global(&self) -> DAffine3 {
        convert::to_global(&self.base()).core()
            * DAffine3::from_scale(self.cell_size.core().as_dvec3())
    }

    /// The cell that holds a global point.
    pub fn cell_at(&self, point: Vector3) -> IVec3 {
        let local = convert::to_global(&self.base()).affine_inverse() * point;
        (local.core().as_dvec3() / self.cell_size.core().as_dvec3()).floor().as_ivec3()
    }

    /// What its observers want: all of them, or those of one peer.
    pub fn interests(&self, peer: Option<i32>) -> Vec<Interest> {
        let is_endless = self.handle.lock().layers().any_endless();
        if peer.is_none() && !is_endless && !observer::any_sees_far() {
            return Vec::new();
        }
        observer::interests(&self.base(), |point| self.cell_at(point), peer, is_endless)
    }
}
