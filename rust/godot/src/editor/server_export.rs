//! Keeping custom meshes collidable on a dedicated server, whose export strips every mesh.

use godot::classes::{EditorExportPlatform, EditorExportPlugin, IEditorExportPlugin, Time};
use godot::prelude::*;

use crate::blocks::VoxelBlock;

/// Has each exported block keep the triangles of its mesh.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct VoxelArenaServerExport {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for VoxelArenaServerExport {
    fn get_name(&self) -> GString {
        "VoxelArena".into()
    }

    fn begin_customize_resources(
        &self,
        _platform: Option<Gd<EditorExportPlatform>>,
        _features: PackedStringArray,
    ) -> bool {
        // Godot adds the feature tag `dedicated_server` only after this call.
        self.base().get_export_preset().is_some_and(|preset| preset.is_dedicated_server())
    }

    /// Never the same twice: Godot's cache would not notice a change to a mesh in another file.
    fn get_customization_configuration_hash(&self) -> u64 {
        Time::singleton().get_unix_time_from_system().to_bits()
    }

    fn customize_resource(
        &mut self,
        resource: Gd<Resource>,
        path: GString,
    ) -> Option<Gd<Resource>> {
        // A block in a file of its own is exported as that file. Elsewhere it is the editor's copy.
        let is_only_referred_to = path.is_empty() && !resource.is_built_in();
        let block = resource.try_cast::<VoxelBlock>().ok().filter(|_| !is_only_referred_to)?;
        VoxelBlock::keep_mesh_faces(block.clone()).then(|| block.upcast())
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }
}
