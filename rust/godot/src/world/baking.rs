//! The whole world as ordinary meshes, and as those that a `LightmapGI` bakes.

use godot::classes::{ArrayMesh, GltfDocument, GltfState, MeshInstance3D};
use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::lightmap::{self, Unwrapped};
use voxel_arena_core::meshing::{
    self, BakedMaterial, ColorSpace, MeshSettings, Mesher, Section, Surface,
};

use super::VoxelWorld;
use super::saving::with_file;
use crate::blocks::ordinary_material;
use crate::files;
use crate::report::{self, Failure};
use crate::scene::{anchor_transform, array_mesh, fill_unwrapped};

/// Godot's limit for one mesh.
const MAX_SURFACES: usize = 256;

/// As few meshes as can hold a surface for each material.
fn bake(world: &mut VoxelWorld, colors: ColorSpace) -> Vec<Gd<ArrayMesh>> {
    let (settings, blocks) = (world.mesh_settings(), world.blocks());
    let surfaces = world.own_handle().read(|layers| meshing::bake(layers, &settings, colors));
    let mesh = |surfaces: &[(BakedMaterial, Surface)]| {
        let is_custom =
            |baked: &BakedMaterial| matches!(baked.material, meshing::Material::Custom(_));
        // glTF, the one user of linear colours, has no shaders.
        let has_finish =
            colors == ColorSpace::Srgb && surfaces.iter().any(|(baked, _)| is_custom(baked));
        let material = |baked: &BakedMaterial| ordinary_material(&blocks, *baked, colors);
        array_mesh(surfaces.iter().map(|(baked, surface)| (surface, material(baked))), has_finish)
    };
    surfaces.chunks(MAX_SURFACES).map(mesh).collect()
}

fn export_scene(this: &mut Gd<VoxelWorld>, path: &GString) -> Result<(), Failure> {
    let extension = path.get_extension().to_lower();
    if extension != "glb" && extension != "gltf" {
        return Err(Failure::new(
            Error::ERR_FILE_UNRECOGNIZED,
            "its name must end in .glb or .gltf",
        ));
    }
    let meshes = bake(&mut this.bind_mut(), ColorSpace::Linear);
    if meshes.is_empty() {
        return Err(Failure::new(Error::ERR_DOES_NOT_EXIST, "the world has no visible voxel"));
    }
    let mut root = Node3D::new_alloc();
    root.set_name("VoxelWorld");
    for mesh in meshes {
        let mut instance = MeshInstance3D::new_alloc();
        instance.set_name("Voxels");
        instance.set_mesh(&mesh);
        root.add_child_ex(&instance).force_readable_name(true).done();
        instance.set_owner(&root);
    }
    let (mut document, state) = (GltfDocument::new_gd(), GltfState::new_gd());
    let appended = document.append_from_scene(&root, &state);
    let written = files::check(appended).and_then(|()| match extension == "glb" {
        true => files::write(path, document.generate_buffer(&state).as_slice()),
        // Godot writes a `.gltf` itself, with the files that go beside it.
        false => files::writable_path(path)
            .and_then(|_| files::check(document.write_to_filesystem(&state, path))),
    });
    root.free();
    written
}

/// Lays out the voxels as they are now, gives each section with a mesh to `keep` in a stable order,
/// and numbers the instances that take the lightmaps likewise.
fn lay_out_lightmaps(world: &mut VoxelWorld, mut keep: impl FnMut(Section, Unwrapped)) {
    let settings = MeshSettings { collision: false, ceiling: i32::MAX, ..world.mesh_settings() };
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
        let mut meshes =
            self.own_handle().may_call(MEMBER).then(|| bake(self, ColorSpace::Srgb))?;
        if meshes.len() > 1 {
            report::error(
                MEMBER,
                format_args!(
                    "the world shows more than {MAX_SURFACES} different tiles and finishes, which one mesh cannot hold; hide some layers, or use export_gltf"
                ),
            );
            return None;
        }
        Some(meshes.pop().unwrap_or_else(ArrayMesh::new_gd))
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
                self.material_override().or_else(|| blocks.material(material))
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
        if !self.start_presenter().sections().instances.is_lightmapped() {
            lay_out_lightmaps(self, |_, _| {});
        }
        let instances = &self.start_presenter().sections().instances;
        usize::try_from(index)
            .ok()
            .and_then(|i| instances.lightmapped_rid(i))
            .unwrap_or(Rid::Invalid)
    }
}
