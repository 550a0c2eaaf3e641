//! Ordinary materials for baked meshes.

use godot::classes::base_material_3d::{
    CullMode, DiffuseMode, EmissionOperator, Feature, Flags, TextureFilter, TextureParam,
    Transparency,
};
use godot::classes::{Image, ImageTexture, Material, StandardMaterial3D};
use godot::prelude::*;
use voxel_arena_core::blocks::AlphaMode;
use voxel_arena_core::meshing::{self, BakedMaterial};

use super::CompiledBlocks;
use super::materials::Materials;

/// A user's own material, or else a `StandardMaterial3D` with the one tile as a repeating texture.
pub fn ordinary_material(blocks: &CompiledBlocks, baked: BakedMaterial) -> Option<Gd<Material>> {
    if matches!(baked.material, meshing::Material::Custom(_)) {
        return blocks.material(baked.material);
    }
    let mut material = untextured_material(baked);
    let result = material.clone().upcast();
    blocks.materials.with_pixels(move |materials| {
        let [albedo, normals] = tile_images(materials, baked).map(|image| {
            let mut texture = ImageTexture::create_from_image(image.as_ref()?)?;
            texture.set_name(&image?.get_name());
            Some(texture)
        });
        material.set_texture(TextureParam::ALBEDO, albedo.as_ref());
        if let Some(normals) = normals {
            material.set_feature(Feature::NORMAL_MAPPING, true);
            material.set_texture(TextureParam::NORMAL, &normals);
        }
        if let Some(albedo) = albedo.filter(|_| baked.finish.emission() > 0.0) {
            material.set_emission_operator(EmissionOperator::MULTIPLY);
            material.set_texture(TextureParam::EMISSION, &albedo);
        }
    });
    Some(result)
}

/// The named images of a tile and of its normal map.
pub fn tile_images(materials: &Materials, baked: BakedMaterial) -> [Option<Gd<Image>>; 2] {
    let is_cutout =
        matches!(baked.material, meshing::Material::Standard { alpha_mode: AlphaMode::Cutout, .. });
    let Some(tile) = baked.finish.tile() else { return [None, None] };
    let slot = tile.get();
    let normals = materials.normals.as_deref().map(|atlas| (atlas, slot.into()));
    [(materials.find(tile), ""), (normals, "_normal")].map(|(place, suffix)| {
        let mut image = place.and_then(|(atlas, slot)| atlas.tile(slot, is_cutout))?;
        image.set_name(&format!("tile_{slot}{suffix}"));
        Some(image)
    })
}

/// All of a built-in look but its tiles.
pub fn untextured_material(baked: BakedMaterial) -> Gd<StandardMaterial3D> {
    let meshing::Material::Standard { alpha_mode, double_sided } = baked.material else {
        return StandardMaterial3D::new_gd();
    };
    let (finish, mut material) = (baked.finish, StandardMaterial3D::new_gd());
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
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
    material
        .set_name(&finish.tile().map_or("voxels".into(), |tile| format!("voxels_{}", tile.get())));
    if finish.emission() > 0.0 {
        let [red, green, blue] = baked.color;
        material.set_feature(Feature::EMISSION, true);
        // The energy goes into the colour, since Compatibility applies a multiplier to sRGB values.
        let light = Color::from_rgba8(red, green, blue, 255).srgb_to_linear() * finish.emission();
        material.set_emission(light.linear_to_srgb().with_alpha(1.0));
    }
    material
}
