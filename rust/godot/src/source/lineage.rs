//! Makes `VoxelTerrainSource` a subclass of `VoxelSource`, which gdext cannot express.
//!
//! The class is taken off gdext's list, and registered here with gdext's own callbacks under the
//! other parent. That is sound because `VoxelSource` has no method or callback through which Godot
//! could hand it a terrain's instance, and is never bound.
#![allow(unsafe_code, reason = "see above")]

use godot::init::InitStage;
use godot::prelude::*;
use godot::private::{__GODOT_SHARD_REGISTRY, callbacks};
use godot::sys;

use super::{VoxelSource, VoxelTerrainSource as Terrain};
use crate::registry::lock;

pub fn on_stage_init(stage: InitStage) {
    match stage {
        InitStage::Scene => register(),
        InitStage::Editor => correct_help(),
        _ => {}
    }
}

/// This runs before gdext unregisters the parent, as Godot demands.
pub fn on_stage_deinit(stage: InitStage) {
    if stage == InitStage::Scene {
        let class = Terrain::class_id().to_string_name();
        // SAFETY: The class was registered at this stage, and has no subclass.
        unsafe {
            let unregister = sys::interface_fn!(classdb_unregister_extension_class);
            unregister(sys::get_library(), class.string_sys());
        }
    }
}

/// To be called before the first stage, at which gdext registers resources.
pub fn withhold_from_gdext() {
    // An entry shows its class only through `Debug`.
    let class = format!("class_name: {:?}", Terrain::class_id());
    lock(&__GODOT_SHARD_REGISTRY).retain(|entry| !format!("{entry:?}").contains(&class));
}

fn register() {
    let [class, parent] =
        [Terrain::class_id(), VoxelSource::class_id()].map(|id| id.to_string_name());
    // SAFETY: All zeros is the info of a class with no flags or callbacks. Those that are set are
    // the ones that gdext gives a reference-counted tool class with no `I*` impl. Godot copies the
    // info and the names during the call.
    unsafe {
        let info = sys::GDExtensionClassCreationInfo4 {
            is_exposed: sys::conv::SYS_TRUE,
            create_instance_func: Some(callbacks::create::<Terrain>),
            recreate_instance_func: Some(callbacks::recreate::<Terrain>),
            free_instance_func: Some(callbacks::free::<Terrain>),
            reference_func: Some(callbacks::reference::<Terrain>),
            unreference_func: Some(callbacks::unreference::<Terrain>),
            ..std::mem::zeroed()
        };
        let register = sys::interface_fn!(classdb_register_extension_class4);
        register(sys::get_library(), class.string_sys(), parent.string_sys(), &raw const info);
    }
    callbacks::register_user_methods_constants::<Terrain>(&mut ());
    callbacks::register_user_properties::<Terrain>(&mut ());
}

/// The page that gdext gave the editor names `Resource` as the parent.
fn correct_help() {
    let heading = |parent| format!(r#"name="{}" inherits="{parent}""#, Terrain::class_id());
    let (old, new) = (heading(Resource::class_id()), heading(VoxelSource::class_id()));
    for page in godot::docs::__gather_xml_docs().filter(|page| page.contains(&old)) {
        let page = page.replace(&old, &new);
        // SAFETY: Godot reads that many bytes during the call.
        unsafe {
            let load = sys::interface_fn!(editor_help_load_xml_from_utf8_chars_and_len);
            load(page.as_ptr().cast(), page.len() as i64);
        }
    }
}
