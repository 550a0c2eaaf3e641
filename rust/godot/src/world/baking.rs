//! The whole world as ordinary meshes.

use godot::classes::{ArrayMesh, GltfDocument, GltfState, MeshInstance3D};
use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::meshing::{self, ColorSpace, Look, Surface};

use super::VoxelWorld;
use crate::blocks::ordinary_material;
use crate::files;
use crate::report::{self, Failure};
use crate::scene::array_mesh;

/// Godot's limit for one mesh.
const MAX_SURFACES: usize = 256;

impl VoxelWorld {
    /// As few meshes as can hold a surface for each look.
    fn bake(&mut self, colors: ColorSpace) -> Vec<Gd<ArrayMesh>> {
        let settings = self.mesh_settings();
        let surfaces = self.shared.read_layers(|layers| meshing::bake(layers, &settings, colors));
        let mesh = |surfaces: &[(Look, Surface)]| {
            let is_custom = |look: &Look| matches!(look.material, meshing::Material::Custom(_));
            // glTF, the one user of linear colours, has no shaders.
            let has_finish =
                colors == ColorSpace::Srgb && surfaces.iter().any(|(look, _)| is_custom(look));
            let material = |look: &Look| ordinary_material(&self.blocks, *look, colors);
            array_mesh(surfaces.iter().map(|(look, surface)| (surface, material(look))), has_finish)
        };
        surfaces.chunks(MAX_SURFACES).map(mesh).collect()
    }

    fn export_scene(this: &mut Gd<Self>, path: &GString) -> Result<(), Failure> {
        let extension = path.get_extension().to_lower();
        if extension != "glb" && extension != "gltf" {
            return Err(Failure::new(
                Error::ERR_FILE_UNRECOGNIZED,
                "its name must end in .glb or .gltf",
            ));
        }
        let meshes = this.bind_mut().bake(ColorSpace::Linear);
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
        let mut meshes = self.shared.may_call(MEMBER).then(|| self.bake(ColorSpace::Srgb))?;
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
        Self::with_file(this, ("VoxelWorld.export_gltf", "export"), &path, Self::export_scene)
    }
}
