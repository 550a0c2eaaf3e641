//! Importing an image as a height map, which keeps all of its bits and survives a server's export.

use godot::builtin::AnyDictionary;
use godot::classes::resource_saver::SaverFlags;
use godot::classes::{IEditorImportPlugin, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;

use crate::{files, report, source};

/// Makes an `Image` of floats.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorImportPlugin)]
pub struct VoxelArenaHeightMapImporter {}

#[godot_api]
impl IEditorImportPlugin for VoxelArenaHeightMapImporter {
    fn get_importer_name(&self) -> GString {
        "voxel_arena.height_map".into()
    }

    fn get_visible_name(&self) -> GString {
        "Voxel Height Map".into()
    }

    fn get_resource_type(&self) -> GString {
        "Image".into()
    }

    fn get_save_extension(&self) -> GString {
        "res".into()
    }

    fn get_recognized_extensions(&self) -> PackedStringArray {
        ["png", "exr", "hdr", "jpg", "jpeg", "tga", "bmp", "webp"].map(GString::from).into()
    }

    /// Below that of textures, which most images are.
    fn get_priority(&self) -> f32 {
        0.5
    }

    fn get_import_order(&self) -> i32 {
        0
    }

    fn get_preset_count(&self) -> i32 {
        0
    }

    fn get_preset_name(&self, _preset: i32) -> GString {
        GString::new()
    }

    fn can_import_threaded(&self) -> bool {
        false
    }

    fn get_import_options(&self, _path: GString, _preset: i32) -> Array<AnyDictionary> {
        Array::new()
    }

    fn get_option_visibility(
        &self,
        _path: GString,
        _name: StringName,
        _options: VarDictionary,
    ) -> bool {
        true
    }

    fn import(
        &mut self,
        source: GString,
        save_path: GString,
        _options: VarDictionary,
        _platform_variants: Array<GString>,
        _generated_files: Array<GString>,
    ) -> Error {
        let saved = source::load_map(&source).and_then(|image| {
            let (mut saver, path) = (ResourceSaver::singleton(), format!("{save_path}.res"));
            files::check(saver.save_ex(&image).path(&path).flags(SaverFlags::COMPRESS).done())
        });
        report::code("Voxel Arena", saved.map_err(|failure| failure.about("import", &source)))
    }
}
