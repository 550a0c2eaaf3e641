//! What works in the editor with no plugin to enable, and the classes that the plugin alone uses.

mod brush;
mod first_import;
mod height_map_import;
mod landscape;
mod model_import;
mod queries;
mod server_export;

use godot::classes::{EditorExportPlugin, EditorImportPlugin, EditorPlugin, IEditorPlugin};
use godot::prelude::*;
use height_map_import::VoxelArenaHeightMapImporter;
use model_import::{Product, VoxelArenaModelImporter};
use server_export::VoxelArenaServerExport;

/// Registers the importers of models and height maps, and our part in exports.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct VoxelArenaEditorPlugin {
    importers: Vec<Gd<EditorImportPlugin>>,
    exporter: Option<Gd<EditorExportPlugin>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for VoxelArenaEditorPlugin {
    fn enter_tree(&mut self) {
        let exporter = VoxelArenaServerExport::new_gd().upcast();
        self.base_mut().add_export_plugin(&exporter);
        self.exporter = Some(exporter);
        let height_maps = VoxelArenaHeightMapImporter::new_gd().upcast();
        self.base_mut().add_import_plugin(&height_maps);
        self.importers.push(height_maps);
        for product in [Product::Scene, Product::Mesh, Product::Pattern] {
            let importer = VoxelArenaModelImporter::making(product).upcast();
            self.base_mut().add_import_plugin(&importer);
            self.importers.push(importer);
        }
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
        while let Some(importer) = self.importers.pop() {
            self.base_mut().remove_import_plugin(&importer);
        }
    }
}
