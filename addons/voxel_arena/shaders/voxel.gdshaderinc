// What a spatial shader can read from Voxel Arena's meshes. Use only these functions: how the
// values are packed may change.
//
//     #include "res://addons/voxel_arena/shaders/voxel.gdshaderinc"
//
//     void vertex() {
//         VOXEL_VERTEX
//     }
//
//     void fragment() {
//         ALBEDO = voxel_albedo(UV, COLOR).rgb * voxel_ambient_occlusion(COLOR);
//     }

// The world sets these. Each array holds up to 2048 tiles, the most that many GPUs allow.
group_uniforms set_by_voxel_world;
uniform sampler2DArray voxel_tiles_low : source_color, filter_nearest_mipmap, repeat_enable;
uniform sampler2DArray voxel_tiles_high : source_color, filter_nearest_mipmap, repeat_enable;
uniform sampler2DArray voxel_normals_low : filter_nearest_mipmap, repeat_enable;
uniform sampler2DArray voxel_normals_high : filter_nearest_mipmap, repeat_enable;
group_uniforms;

varying flat uvec2 voxel_packed;

// A mesh whose blocks are all opaque and rough leaves out the second word.
uvec2 voxel_unpack(vec4 custom) {
	uvec2 words = floatBitsToUint(custom.xy);
	return uvec2(words.x, words.y == 0u ? 65535u : words.y);
}

// Put this in vertex(). It passes the face's data on to the functions below.
#define VOXEL_VERTEX voxel_packed = voxel_unpack(CUSTOM0);

// The face's atlas slot, or -1 if it has none.
int voxel_tile() {
	return int((voxel_packed.x >> 16u) & 8191u) - 1;
}

// The cell's user byte, from 0 to 255.
int voxel_user_data() {
	return int(voxel_packed.x & 255u);
}

// The alpha of the block's colour.
float voxel_opacity() {
	return float(voxel_packed.y & 255u) / 255.0;
}

float voxel_roughness() {
	return float((voxel_packed.y >> 8u) & 255u) / 255.0;
}

float voxel_metallic() {
	return float((voxel_packed.y >> 16u) & 255u) / 255.0;
}

// The block's emission energy, from 0 to 16.
float voxel_emission() {
	float root = float((voxel_packed.x >> 8u) & 255u) / 255.0;
	return root * root * 16.0;
}

vec3 voxel_srgb_to_linear(vec3 srgb) {
	return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThan(srgb, vec3(0.04045)));
}

// The block's glow as EMISSION takes it. Pass the colour of voxel_albedo().
vec3 voxel_glow(vec3 albedo) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// This renderer decodes EMISSION with a cubic, which Newton's method inverts here.
	vec3 light = voxel_srgb_to_linear(albedo) * voxel_emission();
	vec3 x = pow(light, vec3(1.0 / 2.2));
	for (int i = 0; i < 2; i++) {
		x -= (((0.3053 * x + 0.6822) * x + 0.0125) * x - light) / ((0.9159 * x + 1.3644) * x + 0.0125);
	}
	return x;
#else
	return albedo * voxel_emission();
#endif
}

// What to multiply ALBEDO by: 1 in the open, and less in corners. Pass COLOR.
float voxel_ambient_occlusion(vec4 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return pow(clamp(color.a, 0.0, 1.0), 1.0 / 2.2);
#else
	return clamp(color.a, 0.0, 1.0);
#endif
}

// The block's colour as ALBEDO takes it. Pass COLOR.
vec3 voxel_color(vec4 color) {
	vec3 srgb = clamp(color.rgb, 0.0, 1.0);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return srgb;
#else
	return voxel_srgb_to_linear(srgb);
#endif
}

// A texel of any atlas slot; white for -1 or a slot outside the atlas. Pass UV.
vec4 voxel_sample_tile(int slot, vec2 uv) {
	vec2 dx = dFdx(uv);
	vec2 dy = dFdy(uv);
#ifdef VOXEL_CUTOUT
	// The last mipmap is one texel, which covers all or nothing, so it is never used.
	float scale = 0.5 / max(0.5, max(length(dx), length(dy)));
	dx *= scale;
	dy *= scale;
#endif
	if (slot >= 0 && slot < textureSize(voxel_tiles_low, 0).z) {
		return textureGrad(voxel_tiles_low, vec3(uv, float(slot)), dx, dy);
	}
	if (slot >= 2048 && slot - 2048 < textureSize(voxel_tiles_high, 0).z) {
		return textureGrad(voxel_tiles_high, vec3(uv, float(slot - 2048)), dx, dy);
	}
	return vec4(1.0);
}

// The face's tile times the block's colour, with the opacity in alpha. Pass UV and COLOR.
vec4 voxel_albedo(vec2 uv, vec4 color) {
	return voxel_sample_tile(voxel_tile(), uv) * vec4(voxel_color(color), voxel_opacity());
}

// The face's tile of the normal atlas as NORMAL_MAP takes it; flat if there is none. Pass UV.
vec3 voxel_normal_map(vec2 uv) {
	int slot = voxel_tile();
	vec2 dx = dFdx(uv);
	vec2 dy = dFdy(uv);
	vec2 tilt = vec2(1.0);
	if (slot >= 0 && slot < textureSize(voxel_normals_low, 0).z) {
		tilt = textureGrad(voxel_normals_low, vec3(uv, float(slot)), dx, dy).xy;
	} else if (slot >= 2048 && slot - 2048 < textureSize(voxel_normals_high, 0).z) {
		tilt = textureGrad(voxel_normals_high, vec3(uv, float(slot - 2048)), dx, dy).xy;
	}
	// An unset texture is white, which no normal is.
	return vec3(min(tilt.x, tilt.y) > 0.99 ? vec2(0.5) : tilt, 1.0);
}
