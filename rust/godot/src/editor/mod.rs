//! What works in the editor as soon as the addon is in a project, with no plugin to enable.

mod vox_import;

use godot::classes::{EditorImportPlugin, EditorPlugin, IEditorPlugin};
use godot::prelude::*;
use vox_import::{Product, VoxelArenaVoxImporter};

/// Registers the `.vox` importers.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct VoxelArenaImportPlugin {
    importers: Vec<Gd<EditorImportPlugin>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for VoxelArenaImportPlugin {
    fn enter_tree(&mut self) {
        for product in [Product::Scene, Product::Mesh] {
            let importer = VoxelArenaVoxImporter::making(product).upcast();
            self.base_mut().add_import_plugin(&importer);
            self.importers.push(importer);
        }
    }

    fn exit_tree(&mut self) {
        while let Some(importer) = self.importers.pop() {
            self.base_mut().remove_import_plugin(&importer);
        }
    }
}
