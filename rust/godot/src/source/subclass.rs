//! Makes `VoxelTerrainSource` a subclass of `VoxelSource`, which gdext cannot express.
//!
//! Once gdext has registered the class, it is registered again with gdext's own callbacks under the
//! other parent. That is sound because `VoxelSource` has no method or callback through which Godot
//! could hand it a terrain's instance, and is never bound.
#![allow(unsafe_code, reason = "see above")]

use godot::classes::Engine;
use godot::init::InitStage;
use godot::meta::ClassId;
use godot::prelude::*;
use godot::private::callbacks;
use godot::sys;

use super::{VoxelSource, VoxelTerrainSource as Terrain};

pub fn on_stage_init(stage: InitStage) {
    if stage == InitStage::Scene {
        // An editor build would complain that it has no help page to remove yet. A later stage
        // will not do, since games cannot make the classes that are registered then.
        let prints_errors = Engine::singleton().is_printing_error_messages();
        Engine::singleton().set_print_error_messages(false);
        move_under(VoxelSource::class_id());
        Engine::singleton().set_print_error_messages(prints_errors);
    } else if stage == InitStage::Editor {
        correct_help();
    }
}

/// gdext unregisters its classes in any order, but Godot refuses a class that has a subclass.
pub fn on_stage_deinit(stage: InitStage) {
    if stage == InitStage::Scene {
        move_under(Resource::class_id());
    }
}

fn move_under(parent: ClassId) {
    let [class, parent] = [Terrain::class_id(), parent].map(|id| id.to_string_name());
    // SAFETY: The class is registered, and has no subclass.
    // All zeros is the info of a class with no flags or callbacks. Those that are set are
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
        sys::interface_fn!(classdb_unregister_extension_class)(
            sys::get_library(),
            class.string_sys(),
        );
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
