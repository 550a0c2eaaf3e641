//! Drawing a `BaseMaterial3D` with voxel light. Godot gives no way to add to its shader.

use godot::classes::base_material_3d::ShadingMode;
use godot::classes::{Material, ShaderMaterial};
use godot::prelude::*;

use super::shader::shader;

const BODY: &str = include_str!("base_material.gdshaderinc");

/// Whether `material` is a `BaseMaterial3D` that light affects.
pub fn is_shaded(material: &Gd<Material>) -> bool {
    material.is_class("BaseMaterial3D")
        && material.get("shading_mode") != ShadingMode::UNSHADED.to_variant()
}

/// Makes `lit_material` look as the first pass of `source` does now.
pub fn follow(lit_material: &mut Gd<ShaderMaterial>, source: &Gd<Material>) {
    let number = |name: &str| source.get(name).try_to::<u32>().unwrap_or(0) as usize;
    let pick = |name, words: &[&'static str]| *words.get(number(name)).unwrap_or(&words[0]);
    let cull = pick("cull_mode", &["cull_back", "cull_front", "cull_disabled"]);
    let blend = ["blend_mix", "blend_add", "blend_sub", "blend_mul", "blend_premul_alpha"];
    let prepass = if number("transparency") == 4 { ", depth_prepass_alpha" } else { "" };
    let filter = ["filter_nearest", "filter_linear"][number("texture_filter") % 2];
    let mipmaps = pick(
        "texture_filter",
        &["", "", "_mipmap", "_mipmap", "_mipmap_anisotropic", "_mipmap_anisotropic"],
    );
    let repeat = if source.get("texture_repeat").booleanize() { "enable" } else { "disable" };
    let defines: [&str; _] = [
        "VOXEL_NO_IMAGES",
        &format!("SAMPLING {filter}{mipmaps}, repeat_{repeat}"),
        &format!("TRANSPARENCY {}", number("transparency")),
        if source.is_class("ORMMaterial3D") { "ORM" } else { "STANDARD" },
        if source.get("normal_enabled").booleanize() { "NORMAL_MAPPED" } else { "FLAT" },
    ];
    let shader =
        shader(&format!("{cull}, {}{prepass}", pick("blend_mode", &blend)), &defines, BODY);
    if lit_material.get_shader().as_ref() != Some(&shader) {
        lit_material.set_shader(&shader);
    }
    let uniforms = BODY.lines().filter_map(|line| line.strip_prefix("uniform "));
    for name in uniforms.filter_map(|line| line.split([' ', ';']).nth(1)) {
        let value = source.get(name);
        if lit_material.get_shader_parameter(name) != value {
            lit_material.set_shader_parameter(name, &value);
        }
    }
    let priority = source.get("render_priority");
    if lit_material.get("render_priority") != priority {
        lit_material.set("render_priority", &priority);
    }
}
