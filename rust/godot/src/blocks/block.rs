use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use godot::classes::{Engine, IResource, Material, Mesh, Texture2D};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};
use voxel_arena_core::blocks::{
    AlphaMode, Block, BlockDestruction, BlockLight, BlockMotion, BlockPath, BlockTable,
    BuiltInShape, NamedBlock, ShapeId,
};
use voxel_arena_core::formats::block_images::SavedImages;
use voxel_arena_core::formats::save::SavedBlock;
use voxel_arena_core::ticks::{Callbacks, ScriptId, TickRule};
use voxel_arena_core::voxel::limits::{check_number, check_range};
use voxel_arena_core::voxel::{BlockId, Tile};

use super::images::BlockTextures;
use super::main_thread;
use super::materials::material_id;
use super::mesh_shape::{MeshPlacement, MeshShape};
use super::property::{SetChecked, typed_array};
use super::rename::{FirstName, leaves_alias};
use super::tile_rule::VoxelTileRule;
use crate::report;

static ID_CHANGES: AtomicU64 = AtomicU64::new(0);

/// The metadata in which an exported block keeps the triangles of its mesh.
const KEPT_FACES: &str = "_voxel_arena_faces";

/// What one block id looks like and how it collides.
///
/// Blocks belong to a [VoxelBlockSet], and their name is [member Resource.resource_name]. Changing
/// one updates every world that uses it. Extend this class in a script to add your game's own
/// fields, such as hardness, or to act at ticks with [method _random_tick], [method _scheduled_tick]
/// and [method _neighbor_changed].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelBlock {
    /// The number that voxels store, from 1 to 8388607. While it is 0 the block has none yet, and
    /// [method VoxelBlockSet.add_block] gives it one.
    #[export(range = (0.0, 8_388_607.0, hide_slider))]
    #[var(set)]
    id: i64,
    /// Other names under which databases, save files and other peers find this block. Renaming it in
    /// the editor, or while a world uses it, adds its old name.
    #[export]
    #[var(get, set)]
    name_aliases: PackedStringArray,
    /// Multiplies the tile, if there is one. Its alpha is the opacity, unless the block is opaque.
    #[export]
    #[var(set)]
    #[init(val = Color::WHITE)]
    color: Color,
    /// The atlas slot of every face, or -1 for none.
    #[export(range = (-1.0, 4095.0))]
    #[var(set)]
    #[init(val = -1)]
    tile: i64,
    /// Up to six atlas slots: +X, -X, +Y, -Y, +Z, -Z of the unturned block. A face with -1 or none
    /// shows [member tile].
    #[export]
    #[var(set)]
    face_tiles: PackedInt32Array,
    /// The image of every face, in place of [member tile] and [member face_tiles]. Of [member tile_rules],
    /// only those with [member VoxelTileRule.textures] still apply, and they win.
    /// It may have any size, and is never scaled. A strip of squares, one below the other, is an animation.
    #[export]
    #[var(set)]
    tile_texture: Option<Gd<Texture2D>>,
    /// Up to six images, in the order of [member face_tiles]. A face with `null` or none shows
    /// [member tile_texture], or else its atlas slot. After changing the array in place, call
    /// [method Resource.emit_changed].
    #[export]
    #[var(set)]
    face_textures: Array<Option<Gd<Texture2D>>>,
    pub(super) is_stand_in: bool,
    /// How many squares of a strip are shown each second, up to 120. With 0 a tall image is shown whole.
    #[export(range = (0.0, 120.0, 0.01, suffix = "FPS"))]
    #[var(set)]
    #[init(val = 5.0)]
    tile_frame_rate: f64,
    /// Choose a face's tile by its neighbours, or among variants. A face takes the first rule that is
    /// for it, though an image of its own wins over a rule of atlas slots. After changing the array in
    /// place, call [method Resource.emit_changed].
    #[export]
    #[var(set)]
    pub(super) tile_rules: Array<Option<Gd<VoxelTileRule>>>,
    /// One of [method get_shape_names]. Slopes rise towards +Z, and their corners towards +X+Z.
    #[export]
    #[var(set)]
    #[init(val = StringName::from(BuiltInShape::CUBE.name()))]
    shape: StringName,
    /// Replaces [member shape]. It lies in a unit cell centred on its origin, keeps its UVs, vertex
    /// colours and materials, and collides as its triangles.
    #[export]
    #[var(set)]
    custom_mesh: Option<Gd<Mesh>>,
    /// If `false`, bodies pass through. [method VoxelWorld.raycast] still hits it.
    #[export]
    #[var(set)]
    #[init(val = true)]
    collidable: bool,
    /// Instanced in each cell of this block as a child of the world, at the cell's centre and turned
    /// with the voxel. Its root must be a [Node3D]. See [method VoxelWorld.get_cell_scene].
    #[export]
    #[var(set)]
    pub(super) scene: Option<Gd<PackedScene>>,
    /// If `true`, a block with a [member scene] is nothing else, as for a door or a spawn point: it
    /// is not drawn, does not collide and hides nothing. [method VoxelWorld.raycast] still hits its
    /// shape.
    #[export]
    #[var(set)]
    pub(super) scene_only: bool,

    /// Moves [member custom_mesh] from the centre of the unturned cell, in cells.
    #[export_group(name = "Custom Mesh", prefix = "custom_mesh_")]
    #[export]
    #[var(set)]
    custom_mesh_offset: Vector3,
    /// Scales [member custom_mesh] about its origin, before [member custom_mesh_offset].
    #[export]
    #[var(set)]
    #[init(val = Vector3::ONE)]
    custom_mesh_scale: Vector3,
    /// Turns and moves [member custom_mesh] before it is scaled, as an item's mesh transform does in
    /// a [MeshLibrary].
    #[export]
    #[var(set)]
    #[init(val = Transform3D::IDENTITY)]
    custom_mesh_transform: Transform3D,
    /// Triangles that bodies collide with in place of those of [member custom_mesh], as
    /// [method Mesh.get_faces] gives them. They take its scale and offset, but not its transform.
    #[export]
    #[var(set)]
    custom_mesh_collision: PackedVector3Array,
    /// If `false`, [member custom_mesh] hides no face of a neighbour and stops no voxel light, even
    /// where it covers a side of its cell. That suits a mesh which can be seen into.
    #[export]
    #[var(set)]
    #[init(val = true)]
    custom_mesh_hides_faces: bool,

    /// [constant ALPHA_OPAQUE], [constant ALPHA_CUTOUT] or [constant ALPHA_BLEND]. Only opaque
    /// blocks hide their neighbours' faces; others hide only those of the same block.
    #[export_group(name = "Surface")]
    #[export(enum = (Opaque, Cutout, Blend))]
    #[var(set)]
    alpha_mode: i64,
    /// If `true`, faces are also seen from behind, as water is from below.
    #[export]
    #[var(set)]
    double_sided: bool,
    /// From 0, like a mirror, to 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    roughness: f64,
    /// From 0 to 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    metallic: f64,
    /// How brightly the block glows in its own colours, from 0 to 16.
    #[export(range = (0.0, 16.0, 0.01))]
    #[var(set)]
    emission_energy: f64,
    /// Replaces the built-in material. A shader can include `voxel.gdshaderinc` to read the tile,
    /// the ambient occlusion and the cell's user byte. If the material is see-through, set
    /// [member alpha_mode] too.
    #[export]
    #[var(set)]
    material: Option<Gd<Material>>,

    /// The level of light that it gives in a world with [member VoxelWorld.lighting], from 0 to 15.
    /// Light loses 1 with each cell. To have the block itself glow, set [member emission_energy] too.
    #[export_group(name = "Light", prefix = "light_")]
    #[export(range = (0.0, 15.0))]
    #[var(set)]
    light_emission: i64,
    /// Each of red, green and blue starts at [member light_emission] times that channel, rounded. The
    /// channels are from 0 to 1.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::WHITE)]
    light_emission_color: Color,
    /// What light loses on entering its cell, from 0 to 15, besides the 1 for the step. With -1 that
    /// is 15 for an opaque cube, and 0 for any other block. Other opaque shapes stop light at the sides
    /// of the cell that they cover.
    #[export(range = (-1.0, 15.0))]
    #[var(set)]
    #[init(val = -1)]
    light_absorption: i64,

    /// If `true`, it drops through air and fluids by one cell at each tick, with its attributes and its
    /// metadata. See [member VoxelWorld.ticks_per_second].
    #[export_group(name = "Ticks")]
    #[export]
    #[var(set)]
    falling_enabled: bool,
    /// If `true`, a fluid or a falling block of the same layer destroys it to take its cell, as with grass.
    #[export]
    #[var(set)]
    displaceable: bool,
    /// How many cells it spreads on a plane, up to 7, or 0 if it is no fluid. A placed or generated
    /// fluid is a source. See [method VoxelLayer.get_fluid_level].
    #[export(range = (0.0, 7.0, suffix = "cells"))]
    #[var(set)]
    fluid_reach: i64,
    /// How many ticks a fluid takes for each cell, from 1 to 65535.
    #[export(range = (1.0, 100.0, or_greater, suffix = "ticks"))]
    #[var(set)]
    #[init(val = BlockMotion::default().fluid_delay.into())]
    fluid_delay: i64,
    /// If `true`, a cell beside two sources becomes one, if it lies on a block or on another source.
    #[export]
    #[var(set)]
    fluid_renews: bool,

    /// [method VoxelWorld.explode] destroys it where the blast is stronger than this. It is from 0 to
    /// [constant @GDScript.INF], which withstands all.
    #[export_group(name = "Destruction")]
    #[export(range = (0.0, 100.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    blast_resistance: f64,
    /// Its mass for each cubic unit as a [VoxelDebris], from 0.001 to 1,000,000.
    #[export(range = (0.001, 20.0, 0.001, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    mass_density: f64,
    /// If `true`, it never comes loose, and holds up all that is joined to it.
    #[export]
    #[var(set)]
    debris_anchor: bool,

    /// What a step on it or through it costs a [VoxelPathfinder], from 0.001 to
    /// [constant @GDScript.INF], which no path touches. Of several blocks at one step, the highest
    /// cost other than 1 counts.
    #[export_group(name = "Paths", prefix = "path_")]
    #[export(range = (0.001, 20.0, 0.001, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    path_cost: f64,
    /// If `true`, it is a ladder: paths lead through it, up and down it, and over its top.
    #[export]
    #[var(set)]
    path_climbable: bool,

    mesh_shape: Option<MeshShape>,
    /// When the editor last renamed it.
    named_at: Option<Instant>,
    first_name: FirstName,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for VoxelBlock {
    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        if property == "tile_rules" {
            return typed_array(&value).map(|rules| self.set_tile_rules(rules)).is_some();
        }
        if property == "face_textures" {
            return typed_array(&value).map(|faces| self.set_face_textures(faces)).is_some();
        }
        // A block that is being loaded or duplicated gets its name before its id.
        if self.id != 0 && property == "resource_name" && Engine::singleton().is_editor_hint() {
            let (old, new) = (self.base().get_name(), value.stringify());
            let named_at = self.named_at.replace(Instant::now());
            let is_kept = leaves_alias(&old.to_string(), &new.to_string(), named_at);
            let others = self
                .name_aliases
                .as_slice()
                .iter()
                .filter(|&a| *a != new && (*a != old || !is_kept));
            self.name_aliases = others.cloned().chain(is_kept.then(|| old.clone())).collect();
        }
        false
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "shape" {
            property.hint_info.hint = PropertyHint::ENUM;
            property.hint_info.hint_string = GString::from(&shape_names(","));
        }
    }
}

fn shape_names(separator: &str) -> String {
    BuiltInShape::all().map(BuiltInShape::name).collect::<Vec<_>>().join(separator)
}

fn tile_of(slot: i64) -> Option<Tile> {
    Tile::or_none("", slot).unwrap_or_default()
}

impl SetChecked for VoxelBlock {}

impl VoxelBlock {
    /// Rises whenever any block's id is set.
    pub(super) fn id_changes() -> u64 {
        ID_CHANGES.load(Relaxed)
    }

    pub fn block_id(&self) -> Option<BlockId> {
        BlockId::new("", self.id).ok()
    }

    /// How messages name it.
    pub fn label(&self) -> String {
        let name = self.base().get_name();
        if name.is_empty() { self.id.to_string() } else { format!("{} '{name}'", self.id) }
    }

    fn light(&self) -> BlockLight {
        let Color { r, g, b, .. } = self.light_emission_color;
        let absorption = self.light_absorption.try_into().ok();
        BlockLight { emission: self.light_emission as u8, color: [r, g, b], absorption }
    }

    fn motion(&self) -> BlockMotion {
        BlockMotion {
            falls: self.falling_enabled,
            is_displaceable: self.displaceable,
            fluid_reach: self.fluid_reach as u8,
            fluid_delay: self.fluid_delay as u16,
            fluid_renews: self.fluid_renews,
        }
    }

    /// In the editor only a tool script is called.
    pub(super) fn tick_rule(&self) -> Option<(BlockId, TickRule)> {
        let this = self.base();
        let can_run =
            this.get_script().is_some_and(|s| s.is_tool() || !Engine::singleton().is_editor_hint());
        let [random, scheduled, neighbor] =
            ["_random_tick", "_scheduled_tick", "_neighbor_changed"]
                .map(|name| can_run && this.has_method(name));
        let (callbacks, script) =
            (Callbacks { random, scheduled, neighbor }, this.instance_id().to_i64());
        Some((
            self.block_id()?,
            TickRule { motion: self.motion(), callbacks, script: ScriptId(script.cast_unsigned()) },
        ))
    }

    fn destruction(&self) -> BlockDestruction {
        let (resistance, density) = (self.blast_resistance, self.mass_density as f32);
        BlockDestruction { resistance, density, is_anchor: self.debris_anchor }
    }

    fn path(&self) -> BlockPath {
        BlockPath { cost: self.path_cost as f32, is_climbable: self.path_climbable }
    }

    fn tiles(&self) -> (Option<Tile>, [Option<Tile>; 6]) {
        let face = |index| self.face_tiles.get(index).and_then(|slot| tile_of(slot.into()));
        (tile_of(self.tile), std::array::from_fn(face))
    }

    pub(super) fn textures(&self) -> BlockTextures {
        let face = |index: usize| match index.checked_sub(1) {
            Some(face) => self.face_textures.get(face)?,
            None => self.tile_texture.clone(),
        };
        BlockTextures {
            faces: std::array::from_fn(face),
            frame_rate: self.tile_frame_rate as f32,
            is_cutout: self.alpha_mode == AlphaMode::Cutout as i64,
        }
    }

    pub(super) fn mesh_placement(&self) -> MeshPlacement {
        MeshPlacement {
            offset: self.custom_mesh_offset,
            scale: self.custom_mesh_scale,
            transform: self.custom_mesh_transform,
            collision: self.custom_mesh_collision.clone(),
            hides_faces: self.custom_mesh_hides_faces,
        }
    }

    /// Its own, and those of its rules.
    pub(super) fn all_textures(&self) -> Vec<Gd<Texture2D>> {
        let of_rules = self.tile_rules.iter_shared().flatten().flat_map(|r| r.bind().textures());
        self.textures().faces.into_iter().flatten().chain(of_rules).collect()
    }

    /// Whether its `custom_mesh` has not been read as it is now.
    pub(super) fn has_unread_mesh(&self) -> bool {
        self.custom_mesh.is_some() && self.mesh_shape.as_ref().is_none_or(MeshShape::is_stale)
    }

    /// While the main thread is blocked, the shape stays as it was.
    fn read_mesh(&mut self) {
        if let Some(mesh) = self.custom_mesh.clone().filter(|_| self.has_unread_mesh()) {
            let kept = self.base().get_meta_ex(KEPT_FACES).default(&false.to_variant()).done();
            let (kept, owner) = (kept.try_to().unwrap_or_default(), self.base().instance_id());
            self.mesh_shape = MeshShape::read(mesh, kept, owner).or(self.mesh_shape.take());
        }
    }

    /// See [`MeshShape::is_closed`].
    pub(super) fn has_closed_mesh(&mut self) -> bool {
        self.read_mesh();
        self.mesh_shape.as_ref().is_some_and(MeshShape::is_closed)
    }

    /// The block as the mesher takes it, and what is wrong with its shape.
    pub(super) fn compile(&mut self, table: &mut BlockTable) -> (Block, Option<String>) {
        self.read_mesh();
        if self.has_unread_mesh() {
            let mut this = self.to_gd();
            main_thread::defer(move || {
                this.bind_mut().read_mesh();
                this.emit_changed();
            });
        }
        let placement = self.mesh_placement();
        let mesh = self.mesh_shape.as_mut().and_then(|mesh| mesh.placed(placement));
        let built_in = BuiltInShape::named(&self.shape.to_string());
        let problem = if self.mesh_shape.is_some() && mesh.is_none() {
            Some("has a custom_mesh with no triangles, so its shape is drawn instead. Add a surface to the mesh, or clear custom_mesh.".into())
        } else if built_in.is_none() {
            Some(format!(
                "has the unknown shape '{}', and is drawn as a cube. Use one of {}.",
                self.shape,
                shape_names(", ")
            ))
        } else {
            None
        };
        let built_in = built_in.unwrap_or(BuiltInShape::CUBE);
        let (tile, face_tiles) = self.tiles();
        let block = Block {
            color: [self.color.r8(), self.color.g8(), self.color.b8(), self.color.a8()],
            tile,
            face_tiles,
            tile_rules: None,
            shape: mesh.map_or(ShapeId::BuiltIn(built_in), |mesh| table.add_mesh(mesh)),
            alpha_mode: AlphaMode::ALL[self.alpha_mode as usize],
            double_sided: self.double_sided,
            roughness: self.roughness as f32,
            metallic: self.metallic as f32,
            emission: self.emission_energy as f32,
            light: self.light(),
            motion: self.motion(),
            collidable: self.collidable,
            destruction: self.destruction(),
            path: self.path(),
            material: self.material.as_ref().map(material_id),
        };
        (block, problem)
    }

    /// Makes the block keep its mesh's triangles for when the mesh is stripped, and says whether it
    /// has any.
    pub fn keep_mesh_faces(mut this: Gd<Self>) -> bool {
        let faces = this.bind().custom_mesh.as_ref().map(|mesh| mesh.get_faces());
        let faces = faces.filter(|faces| !faces.is_empty());
        faces.map(|faces| this.set_meta(KEPT_FACES, &faces.to_variant())).is_some()
    }

    /// Those that the last [`Self::compile`] named.
    pub(super) fn materials(&self) -> impl Iterator<Item = &Gd<Material>> {
        self.material.iter().chain(self.mesh_shape.iter().flat_map(|mesh| &mesh.materials))
    }

    pub(super) fn to_named(&self) -> Option<NamedBlock> {
        let (id, present) = (self.block_id()?, self.base().get_name());
        let name = self.first_name.or(present.clone());
        let all = self.name_aliases.as_slice().iter().chain([&present]).map(GString::to_string);
        Some(NamedBlock { id, aliases: all.filter(|alias| *alias != name).collect(), name })
    }

    /// Whether it is a block as an import makes them, and differs from `other` only in its id.
    pub fn is_same_import(&self, other: &Self) -> bool {
        let fields = |block: &Self| {
            let (id, saved) = (BlockId::new("", 1).ok()?, block.to_saved()?);
            Some(SavedBlock { id, original_id: id, ..saved })
        };
        let is_plain =
            self.custom_mesh.is_none() && self.material.is_none() && self.scene.is_none();
        is_plain
            && self.tile_rules.is_empty()
            && self.textures().faces.iter().all(Option::is_none)
            && fields(self) == fields(other)
    }

    pub fn to_saved(&self) -> Option<SavedBlock> {
        let (tile, face_tiles) = self.tiles();
        Some(SavedBlock {
            id: self.block_id()?,
            original_id: self.block_id()?,
            name: self.first_name.or(self.base().get_name()),
            color: [self.color.r, self.color.g, self.color.b, self.color.a],
            tile,
            face_tiles,
            shape: self.shape.to_string(),
            alpha_mode: AlphaMode::ALL[self.alpha_mode as usize],
            double_sided: self.double_sided,
            collidable: self.collidable,
            roughness: self.roughness as f32,
            metallic: self.metallic as f32,
            emission_energy: self.emission_energy as f32,
            light: self.light(),
            motion: self.motion(),
            destruction: self.destruction(),
            path: self.path(),
            images: None,
        })
    }

    fn make(id: BlockId, name: &str, fill: impl FnOnce(&mut Self)) -> Gd<Self> {
        let mut block = Self::new_gd();
        block.set_name(name);
        let mut fields = block.bind_mut();
        fields.id = id.get().into();
        fill(&mut fields);
        drop(fields);
        block
    }

    fn set_finish(&mut self, roughness: f32, metallic: f32, emission: f32) {
        self.roughness = roughness.clamp(0.0, 1.0).into();
        self.metallic = metallic.clamp(0.0, 1.0).into();
        self.emission_energy = emission.clamp(0.0, Block::MAX_EMISSION).into();
    }

    /// A shape that this version does not know is kept by name, and drawn as a cube.
    pub fn from_saved(saved: &SavedBlock) -> Gd<Self> {
        Self::make(saved.id, &saved.name, |block| {
            let [red, green, blue, alpha] = saved.color;
            block.color = Color::from_rgba(red, green, blue, alpha);
            block.tile = Tile::to_script(saved.tile).into();
            if saved.face_tiles.iter().any(Option::is_some) {
                block.face_tiles = saved.face_tiles.map(Tile::to_script).into();
            }
            block.shape = StringName::from(&saved.shape);
            block.alpha_mode = saved.alpha_mode as i64;
            (block.double_sided, block.collidable) = (saved.double_sided, saved.collidable);
            block.set_finish(saved.roughness, saved.metallic, saved.emission_energy);
            let BlockLight { emission, color: [red, green, blue], absorption } = saved.light;
            block.light_emission = emission.into();
            block.light_emission_color = Color::from_rgb(red, green, blue);
            block.light_absorption = absorption.map_or(-1, i64::from);
            let BlockMotion { falls, is_displaceable, fluid_reach, fluid_delay, fluid_renews } =
                saved.motion;
            (block.falling_enabled, block.displaceable, block.fluid_renews) =
                (falls, is_displaceable, fluid_renews);
            (block.fluid_reach, block.fluid_delay) = (fluid_reach.into(), fluid_delay.into());
            block.blast_resistance = saved.destruction.resistance;
            block.mass_density = saved.destruction.density.into();
            block.debris_anchor = saved.destruction.is_anchor;
            (block.path_cost, block.path_climbable) =
                (saved.path.cost.into(), saved.path.is_climbable);
        })
    }
}

#[godot_api]
impl VoxelBlock {
    /// Alpha is ignored.
    #[constant]
    const ALPHA_OPAQUE: i32 = AlphaMode::Opaque as i32;
    /// Texels with less than half alpha are holes, as in leaves.
    #[constant]
    const ALPHA_CUTOUT: i32 = AlphaMode::Cutout as i32;
    /// What lies behind shows through, as with glass and water.
    #[constant]
    const ALPHA_BLEND: i32 = AlphaMode::Blend as i32;

    #[func]
    pub fn get_name_aliases(&self) -> PackedStringArray {
        self.first_name.add_to(self.name_aliases.clone(), self.base().get_name())
    }

    #[func]
    fn set_name_aliases(&mut self, name_aliases: PackedStringArray) {
        self.set("VoxelBlock.name_aliases", |block| &mut block.name_aliases, Ok(name_aliases));
    }

    /// Returns the names that [member shape] can take.
    #[func]
    fn get_shape_names() -> PackedStringArray {
        BuiltInShape::all().map(|shape| GString::from(shape.name())).collect()
    }

    #[func]
    pub fn set_id(&mut self, id: i64) {
        ID_CHANGES.fetch_add(1, Relaxed);
        self.set("VoxelBlock.id", |block| &mut block.id, BlockId::or_air("id", id).map(|_| id));
    }

    #[func]
    fn set_color(&mut self, color: Color) {
        let is_number = |channel: f32| check_number("color", channel.into(), -1e6..=1e6).map(drop);
        let checked = [color.r, color.g, color.b, color.a].into_iter().try_for_each(is_number);
        self.set("VoxelBlock.color", |block| &mut block.color, checked.map(|()| color));
    }

    #[func]
    fn set_tile(&mut self, tile: i64) {
        self.set(
            "VoxelBlock.tile",
            |block| &mut block.tile,
            Tile::or_none("tile", tile).map(|_| tile),
        );
    }

    #[func]
    fn set_face_tiles(&mut self, face_tiles: PackedInt32Array) {
        // Fewer than six are allowed, since the inspector adds them one by one.
        let checked =
            check_range::<usize>("the size of face_tiles", face_tiles.len() as i64, 0..=6)
                .and_then(|_| {
                    face_tiles
                        .as_slice()
                        .iter()
                        .try_for_each(|&slot| Tile::or_none("a face's tile", slot.into()).map(drop))
                });
        self.set(
            "VoxelBlock.face_tiles",
            |block| &mut block.face_tiles,
            checked.map(|()| face_tiles),
        );
    }

    #[func]
    pub(super) fn set_tile_texture(&mut self, texture: Option<Gd<Texture2D>>) {
        self.set("VoxelBlock.tile_texture", |block| &mut block.tile_texture, Ok(texture));
    }

    #[func]
    pub(super) fn set_face_textures(&mut self, textures: Array<Option<Gd<Texture2D>>>) {
        let checked = check_range::<u8>("the size of face_textures", textures.len() as i64, 0..=6);
        let checked = checked.map(|_| textures.duplicate_shallow());
        self.set("VoxelBlock.face_textures", |block| &mut block.face_textures, checked);
    }

    #[func]
    pub(super) fn set_tile_frame_rate(&mut self, rate: f64) {
        let checked = check_number("the rate", rate, 0.0..=SavedImages::MAX_FRAME_RATE.into());
        self.set("VoxelBlock.tile_frame_rate", |block| &mut block.tile_frame_rate, checked);
    }

    #[func]
    fn set_tile_rules(&mut self, tile_rules: Array<Option<Gd<VoxelTileRule>>>) {
        self.set("VoxelBlock.tile_rules", |block| &mut block.tile_rules, Ok(tile_rules));
    }

    #[func]
    fn set_shape(&mut self, shape: StringName) {
        const MEMBER: &str = "VoxelBlock.shape";
        match BuiltInShape::named(&shape.to_string()) {
            Some(_) => self.set(MEMBER, |block| &mut block.shape, Ok(shape)),
            None => report::error(
                MEMBER,
                format_args!("'{shape}' is no shape; use one of {}", shape_names(", ")),
            ),
        }
    }

    #[func]
    fn set_custom_mesh(&mut self, custom_mesh: Option<Gd<Mesh>>) {
        let owner = self.base().instance_id();
        self.mesh_shape = custom_mesh.as_ref().and_then(|mesh| MeshShape::read_early(mesh, owner));
        self.set("VoxelBlock.custom_mesh", |block| &mut block.custom_mesh, Ok(custom_mesh));
    }

    #[func]
    fn set_custom_mesh_offset(&mut self, offset: Vector3) {
        let checked = MeshPlacement::check(&[offset]).map(|()| offset);
        self.set("VoxelBlock.custom_mesh_offset", |block| &mut block.custom_mesh_offset, checked);
    }

    #[func]
    fn set_custom_mesh_scale(&mut self, scale: Vector3) {
        let checked = MeshPlacement::check(&[scale]).map(|()| scale);
        self.set("VoxelBlock.custom_mesh_scale", |block| &mut block.custom_mesh_scale, checked);
    }

    #[func]
    fn set_custom_mesh_transform(&mut self, transform: Transform3D) {
        let checked = MeshPlacement::check_transform(transform).map(|()| transform);
        self.set("VoxelBlock.custom_mesh_transform", |b| &mut b.custom_mesh_transform, checked);
    }

    #[func]
    fn set_custom_mesh_collision(&mut self, faces: PackedVector3Array) {
        let checked = MeshPlacement::check(faces.as_slice()).map(|()| faces);
        self.set("VoxelBlock.custom_mesh_collision", |b| &mut b.custom_mesh_collision, checked);
    }

    #[func]
    fn set_custom_mesh_hides_faces(&mut self, hides: bool) {
        self.set(
            "VoxelBlock.custom_mesh_hides_faces",
            |b| &mut b.custom_mesh_hides_faces,
            Ok(hides),
        );
    }

    #[func]
    fn set_collidable(&mut self, collidable: bool) {
        self.set("VoxelBlock.collidable", |block| &mut block.collidable, Ok(collidable));
    }

    #[func]
    fn set_scene(&mut self, scene: Option<Gd<PackedScene>>) {
        self.set("VoxelBlock.scene", |block| &mut block.scene, Ok(scene));
    }

    #[func]
    fn set_scene_only(&mut self, scene_only: bool) {
        self.set("VoxelBlock.scene_only", |block| &mut block.scene_only, Ok(scene_only));
    }

    #[func]
    fn set_alpha_mode(&mut self, alpha_mode: i64) {
        self.set(
            "VoxelBlock.alpha_mode",
            |block| &mut block.alpha_mode,
            check_range("alpha_mode", alpha_mode, 0..=2),
        );
    }

    #[func]
    fn set_double_sided(&mut self, double_sided: bool) {
        self.set("VoxelBlock.double_sided", |block| &mut block.double_sided, Ok(double_sided));
    }

    #[func]
    fn set_roughness(&mut self, roughness: f64) {
        self.set(
            "VoxelBlock.roughness",
            |block| &mut block.roughness,
            check_number("roughness", roughness, 0.0..=1.0),
        );
    }

    #[func]
    fn set_metallic(&mut self, metallic: f64) {
        self.set(
            "VoxelBlock.metallic",
            |block| &mut block.metallic,
            check_number("metallic", metallic, 0.0..=1.0),
        );
    }

    #[func]
    fn set_emission_energy(&mut self, emission_energy: f64) {
        let checked =
            check_number("emission_energy", emission_energy, 0.0..=Block::MAX_EMISSION.into());
        self.set("VoxelBlock.emission_energy", |block| &mut block.emission_energy, checked);
    }

    #[func]
    fn set_light_emission(&mut self, level: i64) {
        let checked = check_range("light_emission", level, 0..=BlockLight::MAX.into());
        self.set("VoxelBlock.light_emission", |block| &mut block.light_emission, checked);
    }

    #[func]
    fn set_light_emission_color(&mut self, color: Color) {
        let check =
            |share: f32| check_number("a channel of the colour", share.into(), 0.0..=1.0).map(drop);
        let checked = [color.r, color.g, color.b].into_iter().try_for_each(check).map(|()| color);
        self.set(
            "VoxelBlock.light_emission_color",
            |block| &mut block.light_emission_color,
            checked,
        );
    }

    #[func]
    fn set_light_absorption(&mut self, absorption: i64) {
        let checked = check_range("light_absorption", absorption, -1..=BlockLight::MAX.into());
        self.set("VoxelBlock.light_absorption", |block| &mut block.light_absorption, checked);
    }

    #[func]
    fn set_falling_enabled(&mut self, enabled: bool) {
        self.set("VoxelBlock.falling_enabled", |block| &mut block.falling_enabled, Ok(enabled));
    }

    #[func]
    fn set_displaceable(&mut self, displaceable: bool) {
        self.set("VoxelBlock.displaceable", |block| &mut block.displaceable, Ok(displaceable));
    }

    #[func]
    fn set_fluid_reach(&mut self, reach: i64) {
        let checked = check_range("fluid_reach", reach, 0..=BlockMotion::MAX_REACH.into());
        self.set("VoxelBlock.fluid_reach", |block| &mut block.fluid_reach, checked);
    }

    #[func]
    fn set_fluid_delay(&mut self, delay: i64) {
        let checked = check_range("fluid_delay", delay, 1..=u16::MAX.into());
        self.set("VoxelBlock.fluid_delay", |block| &mut block.fluid_delay, checked);
    }

    #[func]
    fn set_fluid_renews(&mut self, renews: bool) {
        self.set("VoxelBlock.fluid_renews", |block| &mut block.fluid_renews, Ok(renews));
    }

    #[func]
    fn set_blast_resistance(&mut self, resistance: f64) {
        let checked = check_number("blast_resistance", resistance, 0.0..=f64::INFINITY);
        self.set("VoxelBlock.blast_resistance", |block| &mut block.blast_resistance, checked);
    }

    #[func]
    fn set_mass_density(&mut self, density: f64) {
        let checked = check_number("mass_density", density, BlockDestruction::DENSITIES);
        self.set("VoxelBlock.mass_density", |block| &mut block.mass_density, checked);
    }

    #[func]
    fn set_debris_anchor(&mut self, is_anchor: bool) {
        self.set("VoxelBlock.debris_anchor", |block| &mut block.debris_anchor, Ok(is_anchor));
    }

    #[func]
    fn set_path_cost(&mut self, cost: f64) {
        let checked = check_number("path_cost", cost, BlockPath::COSTS);
        self.set("VoxelBlock.path_cost", |block| &mut block.path_cost, checked);
    }

    #[func]
    fn set_path_climbable(&mut self, is_climbable: bool) {
        self.set("VoxelBlock.path_climbable", |block| &mut block.path_climbable, Ok(is_climbable));
    }

    #[func]
    fn set_material(&mut self, material: Option<Gd<Material>>) {
        self.set("VoxelBlock.material", |block| &mut block.material, Ok(material));
    }
}
