//! The materials that sections are drawn with.

use std::collections::BTreeMap;
use std::sync::Mutex;

use godot::classes::{Material, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;
use voxel_arena_core::blocks::{AlphaMode, MaterialId};

use super::atlas::Atlas;
use super::once::Once;
use voxel_arena_core::lock;

/// Built in, so that they work wherever the addon lies and whatever an export leaves out.
const INCLUDE: &str = include_str!("../../../../addons/voxel_arena/shaders/voxel.gdshaderinc");
const BODY: &str = include_str!("standard.gdshaderinc");

pub fn material_id(material: &Gd<Material>) -> MaterialId {
    MaterialId(material.instance_id().to_i64().cast_unsigned())
}

pub fn material_by_id(id: MaterialId) -> Option<Gd<Material>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id.0.cast_signed())?).ok()
}

/// All worlds share each variant for as long as some material holds it.
fn shader(alpha_mode: AlphaMode, double_sided: bool, has_normals: bool) -> Gd<Shader> {
    static SHADERS: Mutex<BTreeMap<(AlphaMode, bool, bool), InstanceId>> =
        Mutex::new(BTreeMap::new());
    let key = (alpha_mode, double_sided, has_normals);
    let mut shaders = lock(&SHADERS);
    if let Some(shader) = shaders.get(&key).and_then(|&id| Gd::try_from_instance_id(id).ok()) {
        return shader;
    }
    let alpha = match alpha_mode {
        AlphaMode::Opaque => "VOXEL_OPAQUE",
        AlphaMode::Cutout => "VOXEL_CUTOUT",
        AlphaMode::Blend => "VOXEL_BLEND",
    };
    let cull = if double_sided { "cull_disabled" } else { "cull_back" };
    let normals = if has_normals { "#define VOXEL_NORMAL_MAP" } else { "" };
    let mut shader = Shader::new_gd();
    shader.set_code(&format!(
        "shader_type spatial;\nrender_mode {cull};\n#define {alpha}\n{normals}\n{INCLUDE}\n{BODY}"
    ));
    shaders.insert(key, shader.instance_id());
    shader
}

/// A block set's atlases, and the built-in materials that show them.
#[derive(Default)]
pub struct Materials {
    pub colors: Option<Atlas>,
    pub normals: Option<Atlas>,
    /// By alpha mode, and by whether they are double-sided.
    standard: [[Once<Gd<Material>>; 2]; AlphaMode::ALL.len()],
}

impl Materials {
    pub fn new(colors: Option<Atlas>, normals: Option<Atlas>) -> Self {
        Self { colors, normals, standard: Default::default() }
    }

    pub fn standard(&self, alpha_mode: AlphaMode, double_sided: bool) -> Gd<Material> {
        let make = || {
            let mut material = ShaderMaterial::new_gd();
            material.set_shader(&shader(alpha_mode, double_sided, self.normals.is_some()));
            // As parameters, so that a mesh which outlives the block set keeps its textures.
            for (uniform, texture) in self.uniforms() {
                material.set_shader_parameter(uniform, &texture.to_variant());
            }
            material.upcast()
        };
        self.standard[alpha_mode as usize][usize::from(double_sided)].get_or_make(make).clone()
    }

    fn uniforms(&self) -> [(&'static str, Option<Gd<Resource>>); 4] {
        let array = |atlas: &Option<Atlas>, index: usize| {
            Some(atlas.as_ref()?.arrays().get(index)?.clone().upcast())
        };
        [
            ("voxel_tiles_low", array(&self.colors, 0)),
            ("voxel_tiles_high", array(&self.colors, 1)),
            ("voxel_normals_low", array(&self.normals, 0)),
            ("voxel_normals_high", array(&self.normals, 1)),
        ]
    }

    /// Gives the tiles to a user's shader. They go straight to the server, so that they are not
    /// saved with the user's material.
    pub fn supply(&self, material: &Gd<Material>) {
        // Another set's tiles in a shared material would only be taken away.
        if self.colors.is_none() && self.normals.is_none() {
            return;
        }
        let passes = std::iter::successors(Some(material.clone()), |pass| pass.get_next_pass());
        for pass in passes.filter_map(|pass| pass.try_cast::<ShaderMaterial>().ok()) {
            for (uniform, texture) in self.uniforms() {
                let value =
                    texture.map_or_else(Variant::nil, |texture| texture.get_rid().to_variant());
                RenderingServer::singleton().material_set_param(pass.get_rid(), uniform, &value);
            }
        }
    }
}
