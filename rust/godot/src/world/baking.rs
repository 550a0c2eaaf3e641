//! The whole world as ordinary meshes, and as those that a `LightmapGI` bakes.

use std::sync::Arc;

use godot::classes::base_material_3d::Flags;
use godot::classes::{ArrayMesh, BaseMaterial3D};
use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::lightmap::{self, Unwrapped};
use voxel_arena_core::meshing::{self, BakedMaterial, MeshSettings, Mesher, Section, Surface};

use super::gltf::MAX_SURFACES;
use super::saving::with_file;
use super::{VoxelWorld, gltf};
use crate::blocks::{CompiledBlocks, material_by_id, ordinary_material};
use crate::report::{self, Failure, Report};
use crate::scene::{anchor_transform, array_mesh, fill_unwrapped};

/// The world's blocks, once this thread can use their atlas and their meshes.
pub(super) fn blocks_for_export(this: &mut Gd<VoxelWorld>) -> Result<Arc<CompiledBlocks>, Failure> {
    let blocks = this.bind_mut().blocks();
    check_meshes(&blocks)?;
    blocks
        .materials
        .wait_for_pixels()
        .then_some(blocks)
        .ok_or_else(|| Failure::blocked("the atlas"))
}

fn check_meshes(blocks: &CompiledBlocks) -> Result<(), Failure> {
    if blocks.has_unread_meshes { Err(Failure::blocked("a custom_mesh")) } else { Ok(()) }
}

/// Gives each block whose material is a shader its built-in look.
fn without_shaders(mut settings: MeshSettings) -> MeshSettings {
    Arc::make_mut(&mut settings.blocks).remove_materials(|id| {
        !material_by_id(id).is_some_and(|own| own.is_class("BaseMaterial3D"))
    });
    settings
}

fn export_scene(this: &mut Gd<VoxelWorld>, path: &GString) -> Result<(), Failure> {
    let extension = path.get_extension().to_lower();
    if extension != "glb" && extension != "gltf" {
        return Err(Failure::new(
            Error::ERR_FILE_UNRECOGNIZED,
            "its name must end in .glb or .gltf",
        ));
    }
    let blocks = blocks_for_export(this)?;
    let settings = without_shaders(this.bind_mut().mesh_settings());
    let surfaces = VoxelWorld::handle(this).read(|layers| meshing::bake(layers, &settings, false));
    if surfaces.is_empty() {
        return Err(Failure::new(Error::ERR_DOES_NOT_EXIST, "the world has no visible voxel"));
    }
    gltf::write(path, &surfaces, &blocks)
}

/// The world as a `VoxelGI` can read it, if one is in the tree. It takes colours and glow only from a
/// `BaseMaterial3D`, and never from vertices.
pub(super) fn meshes_for_voxel_gi(
    world: &mut VoxelWorld,
) -> Option<Vec<(Transform3D, Gd<ArrayMesh>)>> {
    let viewport = world.base().get_viewport().filter(|_| world.takes_baked_light())?;
    viewport.find_children_ex("*").type_("VoxelGI").owned(false).done().front()?;
    let settings =
        MeshSettings { ambient_occlusion: 0.0, ..without_shaders(world.mesh_settings()) };
    let (blocks, own) = (world.blocks(), world.material_override());
    let material = |baked: BakedMaterial| {
        let material = ordinary_material(&blocks, baked)?;
        if matches!(baked.material, meshing::Material::Standard { .. }) {
            let mut material = material.clone().cast::<BaseMaterial3D>();
            let [red, green, blue] = baked.color;
            let color =
                Color::from_rgba8(red, green, blue, 255).with_alpha(material.get_albedo().a);
            material.set_albedo(color);
            material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, false);
        }
        Some(material)
    };
    let own = own.filter(|own| own.is_class("BaseMaterial3D"));
    let mesh = |surfaces: &[(BakedMaterial, Surface)]| {
        let surfaces = surfaces
            .iter()
            .map(|(baked, surface)| (surface, own.clone().or_else(|| material(*baked))));
        (Transform3D::IDENTITY, array_mesh(surfaces, true))
    };
    let surfaces = world.own_handle().read(|layers| meshing::bake(layers, &settings, true));
    Some(surfaces.chunks(MAX_SURFACES).map(mesh).collect())
}

/// Lays out the voxels as they are now, gives each section with a mesh to `keep` in a stable order,
/// and numbers the instances that take the lightmaps likewise.
fn lay_out_lightmaps(world: &mut VoxelWorld, mut keep: impl FnMut(Section, Unwrapped)) {
    let settings =
        MeshSettings { collision: false, slice_height: i32::MAX, ..world.mesh_settings() };
    let mut layouts = Vec::new();
    world.own_handle().read(|layers| {
        let mut mesher = Mesher::default();
        for section in meshing::used_sections(layers, None) {
            let surfaces = mesher.mesh(layers, section, &settings).surfaces;
            if !surfaces.is_empty() {
                let unwrapped = lightmap::unwrap(section, &surfaces, settings.cell_size);
                layouts.push((section, unwrapped.layout));
                keep(section, unwrapped);
            }
        }
    });
    world.start_presenter().sections_mut().instances.reserve_lightmapped(&layouts);
    // The meshes that are shown have no UV2 yet.
    world.remesh();
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Returns all visible voxels as one mesh in the world's local space, with every edit so far.
    /// It needs no addon to be drawn: each tile and finish gets a surface with a
    /// [StandardMaterial3D], and ambient occlusion is in the vertex colours. A world that needs
    /// more than Godot's 256 surfaces logs an error and gives `null`.
    #[func]
    pub fn bake_mesh(&mut self) -> Option<Gd<ArrayMesh>> {
        const MEMBER: &str = "VoxelWorld.bake_mesh";
        let settings = self.own_handle().may_call(MEMBER).then(|| self.mesh_settings())?;
        check_meshes(&self.blocks()).map_err(|failure| failure.message).or_report(MEMBER)?;
        let surfaces = self.own_handle().read(|layers| meshing::bake(layers, &settings, false));
        if surfaces.len() > MAX_SURFACES {
            report::error(
                MEMBER,
                format_args!(
                    "the world shows more than {MAX_SURFACES} different tiles and finishes, which one mesh cannot hold; hide some layers, or use export_gltf"
                ),
            );
            return None;
        }
        let blocks = self.blocks();
        // If the main thread is blocked, the materials get their tiles when it goes on.
        blocks.materials.wait_for_pixels();
        let has_finish = surfaces
            .iter()
            .any(|(baked, _)| matches!(baked.material, meshing::Material::Custom(_)));
        let surfaces =
            surfaces.iter().map(|(baked, surface)| (surface, ordinary_material(&blocks, *baked)));
        Some(array_mesh(surfaces, has_finish))
    }

    /// Writes what [method bake_mesh] gives as a textured `.glb` or `.gltf` file.
    #[func(gd_self)]
    fn export_gltf(this: Gd<Self>, path: GString) -> Error {
        with_file(this, ("VoxelWorld.export_gltf", "export"), &path, export_scene)
    }

    /// Returns the voxels as `[ArrayMesh, Transform3D, ...]` with UV2, in the world's local space
    /// and with every edit so far. [LightmapGI] calls it when it bakes. Equal voxels give the same
    /// meshes in the same order. It is empty for a hidden world, and unless [member gi_mode] is
    /// static.
    #[func]
    fn get_bake_meshes(&mut self) -> VarArray {
        let mut sections = Vec::new();
        if self.own_handle().may_call("VoxelWorld.get_bake_meshes")
            && self.takes_baked_light()
            && self.base().is_visible_in_tree()
        {
            lay_out_lightmaps(self, |section, unwrapped| sections.push((section, unwrapped)));
        }
        let blocks = self.blocks();
        let entry = |(section, unwrapped): (Section, Unwrapped)| {
            let mut mesh = ArrayMesh::new_gd();
            // The bake knows of no override but a `MeshInstance3D`'s.
            fill_unwrapped(&mut mesh, &unwrapped, |material| {
                self.material_override()
                    .map(|own| blocks.user_material(&own))
                    .or_else(|| blocks.material(material))
            });
            [mesh.to_variant(), anchor_transform(section, self.cell_size()).to_variant()]
        };
        sections.into_iter().flat_map(entry).collect()
    }

    /// Returns the rendering instance that shows one mesh of [method get_bake_meshes], or an empty
    /// [RID] if there is no such mesh. [LightmapGI] calls it to hand out its lightmaps.
    #[func]
    fn get_bake_mesh_instance(&mut self, index: i64) -> Rid {
        if !self.own_handle().may_call("VoxelWorld.get_bake_mesh_instance") {
            return Rid::Invalid;
        }
        if !self.start_presenter().sections().instances.lightmapped().is_reserved() {
            lay_out_lightmaps(self, |_, _| {});
        }
        let instances = &self.start_presenter().sections().instances;
        usize::try_from(index)
            .ok()
            .and_then(|i| instances.lightmapped().rid(i))
            .unwrap_or(Rid::Invalid)
    }
}
