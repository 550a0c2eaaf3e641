//! Ordinary materials for baked meshes.

use godot::classes::base_material_3d::{
    CullMode, DiffuseMode, EmissionOperator, Feature, Flags, TextureFilter, TextureParam,
    Transparency,
};
use godot::classes::{ImageTexture, Material, StandardMaterial3D};
use godot::prelude::*;
use voxel_arena_core::blocks::AlphaMode;
use voxel_arena_core::meshing::{self, BakedMaterial, ColorSpace};

use super::CompiledBlocks;
use super::atlas::Atlas;

/// A user's own material, or else a `StandardMaterial3D` with the one tile as a repeating texture.
pub fn ordinary_material(
    blocks: &CompiledBlocks,
    baked: BakedMaterial,
    colors: ColorSpace,
) -> Option<Gd<Material>> {
    let meshing::Material::Standard { alpha_mode, double_sided } = baked.material else {
        return blocks.material(baked.material);
    };
    let (finish, mut material) = (baked.finish, StandardMaterial3D::new_gd());
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    material.set_flag(Flags::SRGB_VERTEX_COLOR, colors == ColorSpace::Srgb);
    // As in our shaders. The default brightens faces that are seen edge-on.
    material.set_diffuse_mode(DiffuseMode::LAMBERT);
    material.set_roughness(finish.roughness());
    material.set_metallic(finish.metallic());
    material.set_cull_mode(if double_sided { CullMode::DISABLED } else { CullMode::BACK });
    material.set_texture_filter(TextureFilter::NEAREST_WITH_MIPMAPS);
    if alpha_mode != AlphaMode::Opaque {
        material.set_albedo(Color::WHITE.with_alpha(finish.opacity()));
        let blends = alpha_mode == AlphaMode::Blend;
        material.set_transparency(if blends {
            Transparency::ALPHA
        } else {
            Transparency::ALPHA_SCISSOR
        });
    }

    let texture = |atlas: &Option<Atlas>, suffix: &str| {
        let slot = finish.tile()?.get();
        let mut texture = ImageTexture::create_from_image(&atlas.as_ref()?.tile(slot.into())?)?;
        texture.set_name(&format!("tile_{slot}{suffix}"));
        Some(texture)
    };
    let albedo = texture(&blocks.materials.colors, "");
    material
        .set_name(&finish.tile().map_or("voxels".into(), |tile| format!("voxels_{}", tile.get())));
    material.set_texture(TextureParam::ALBEDO, albedo.as_ref());
    if let Some(normals) = texture(&blocks.materials.normals, "_normal") {
        material.set_feature(Feature::NORMAL_MAPPING, true);
        material.set_texture(TextureParam::NORMAL, &normals);
    }
    if finish.emission() > 0.0 {
        let [red, green, blue] = baked.glow;
        material.set_feature(Feature::EMISSION, true);
        material.set_emission(Color::from_rgba8(red, green, blue, 255));
        material.set_emission_energy_multiplier(finish.emission());
        if let Some(albedo) = &albedo {
            material.set_emission_operator(EmissionOperator::MULTIPLY);
            material.set_texture(TextureParam::EMISSION, albedo);
        }
    }
    Some(material.upcast())
}
