// The body of the built-in materials, which follows the text of `voxel.gdshaderinc`.

void vertex() {
	VOXEL_VERTEX
}

void fragment() {
	vec4 albedo = voxel_albedo(UV, COLOR);
	ALBEDO = albedo.rgb * voxel_ambient_occlusion(COLOR);
	EMISSION = voxel_glow(albedo.rgb);
	ROUGHNESS = voxel_roughness();
	METALLIC = voxel_metallic();
#ifdef VOXEL_NORMAL_MAP
	NORMAL_MAP = voxel_normal_map(UV);
#endif
#if defined(VOXEL_CUTOUT) || defined(VOXEL_BLEND)
	ALPHA = albedo.a;
#endif
#ifdef VOXEL_CUTOUT
	ALPHA_SCISSOR_THRESHOLD = 0.5;
#endif
}
