//! The shaders that are built into the library.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Mutex;

use godot::classes::Shader;
use godot::prelude::*;
use voxel_arena_core::lock;

/// Built in, so that it works wherever the addon lies and whatever an export leaves out.
const INCLUDE: &str = include_str!("../../../../addons/voxel_arena/shaders/voxel.gdshaderinc");

thread_local! {
    /// Godot takes 5 ms to parse one, and longer to compile it, so the next level gets the same.
    /// A `Gd` cannot be in a static, so the main thread holds them.
    static KEPT: RefCell<BTreeMap<InstanceId, Gd<Shader>>> = RefCell::default();
}

/// All worlds share each variant. Two bodies must not have the same render modes and defines.
pub fn shader(render_modes: &str, defines: &[&str], body: &str) -> Gd<Shader> {
    static SHADERS: Mutex<BTreeMap<String, InstanceId>> = Mutex::new(BTreeMap::new());
    let defines = String::from_iter(defines.iter().flat_map(|define| ["#define ", define, "\n"]));
    let header = format!("shader_type spatial;\nrender_mode {render_modes};\n{defines}");
    let mut shaders = lock(&SHADERS);
    let known = shaders.get(&header).and_then(|&id| Gd::try_from_instance_id(id).ok());
    let shader = known.unwrap_or_else(|| {
        let mut shader = Shader::new_gd();
        shader.set_code(&format!("{header}{INCLUDE}\n{body}"));
        shaders.insert(header, shader.instance_id());
        shader
    });
    if godot::sys::is_main_thread() {
        KEPT.with_borrow_mut(|kept| kept.insert(shader.instance_id(), shader.clone()));
    }
    shader
}

/// To be called on the main thread when the library unloads.
pub fn free_shaders() {
    KEPT.take();
}
