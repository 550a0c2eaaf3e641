//! Keeping Godot from aborting at the end of a first `--headless --import`.
//!
//! An editor that discovers an extension reloads its help on a thread, which ends with a deferred
//! call. If the editor quits first, that call finds the help already freed.

use godot::classes::{DisplayServer, EditorInterface, EditorPlugin, IEditorPlugin};
use godot::prelude::*;

/// Waits for that thread once the first scan is over.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct VoxelArenaFirstImport {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for VoxelArenaFirstImport {
    fn ready(&mut self) {
        // An extension that Godot already knew of is ready before the editor is.
        let was_discovered = self.base().get_parent().is_some_and(|editor| editor.is_node_ready());
        let is_headless = DisplayServer::singleton().get_name() == "headless";
        self.base_mut().set_process(was_discovered && is_headless);
    }

    fn process(&mut self, _delta: f64) {
        let editor = EditorInterface::singleton();
        if editor.get_resource_filesystem().is_some_and(|files| files.is_scanning()) {
            return;
        }
        self.base_mut().set_process(false);
        if let Some(mut scripts) = editor.get_script_editor() {
            // Opening a page of the help waits for the thread.
            scripts.goto_help("class_name:Node");
        }
    }
}
