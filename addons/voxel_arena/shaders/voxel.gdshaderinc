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
//         VOXEL_LIGHT
//     }
//
//     void light() {
//         VOXEL_DIRECT_LIGHT
//     }
//
// The last two are only for a world with `lighting`.

// The world sets these. Each array holds up to 2048 tiles, the most that many GPUs allow.
group_uniforms set_by_voxel_world;
uniform sampler2DArray voxel_tiles_low : source_color, filter_nearest_mipmap, repeat_enable;
uniform sampler2DArray voxel_tiles_high : source_color, filter_nearest_mipmap, repeat_enable;
uniform sampler2DArray voxel_normals_low : filter_nearest_mipmap, repeat_enable;
uniform sampler2DArray voxel_normals_high : filter_nearest_mipmap, repeat_enable;
#ifndef VOXEL_NO_IMAGES
// The blocks' own images. `rust/godot/src/blocks/images.rs` describes the texels.
uniform sampler2DArray voxel_images : filter_nearest;
// In seconds, while an image is animated.
uniform float voxel_time;
#endif
// From 0 to 1 every eight seconds, while the world ticks.
uniform float voxel_flow_phase;
#ifndef VOXEL_NO_LIGHT
uniform sampler2DArray voxel_light_pages : filter_nearest;
// From global space to cells, counted from the corner of the section `voxel_light_origin`.
uniform mat4 voxel_light_transform;
uniform ivec3 voxel_light_origin;
uniform float voxel_sky_energy = 1.0;
#endif
group_uniforms;

varying flat uvec2 voxel_packed;

// A mesh whose blocks are all opaque and rough leaves out the second word.
uvec2 voxel_unpack(vec4 custom) {
	uvec2 words = floatBitsToUint(custom.xy);
	return uvec2(words.x, words.y == 0u ? 65535u : words.y);
}

// Put this in vertex(). It passes the face's data on to the functions below.
#define VOXEL_VERTEX voxel_packed = voxel_unpack(CUSTOM0);

// The face's atlas slot, or -1 if it has none. A block's own image has a slot from 4096 up.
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

// UV, moved downstream on flowing fluid. voxel_albedo() and voxel_normal_map() do this themselves.
vec2 voxel_flow(vec2 uv) {
	return uv - vec2(0.0, float((voxel_packed.y >> 24u) & 31u) * voxel_flow_phase);
}

vec3 voxel_srgb_to_linear(vec3 srgb) {
	return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThan(srgb, vec3(0.04045)));
}

// A value of ALBEDO or EMISSION as linear light. Only the Compatibility renderer encodes those.
vec3 voxel_decode(vec3 x) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return ((0.3053 * x + 0.6822) * x + 0.0125) * x;
#else
	return x;
#endif
}

// The inverse of voxel_decode().
vec3 voxel_encode(vec3 light) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// Newton's method.
	vec3 x = pow(light, vec3(1.0 / 2.2));
	for (int i = 0; i < 2; i++) {
		x -= (voxel_decode(x) - light) / ((0.9159 * x + 1.3644) * x + 0.0125);
	}
	return x;
#else
	return light;
#endif
}

// The block's glow as EMISSION takes it. Pass the colour of voxel_albedo().
vec3 voxel_glow(vec3 albedo) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return voxel_encode(voxel_srgb_to_linear(albedo) * voxel_emission());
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

#ifndef VOXEL_NO_IMAGES
vec4 voxel_image_texel(int index) {
	return texelFetch(voxel_images, ivec3(index & 1023, (index >> 10) & 1023, index >> 20), 0);
}

int voxel_image_number(int index) {
	ivec4 bytes = ivec4(voxel_image_texel(index) * 255.0 + 0.5);
	return bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
}

vec4 voxel_image_nearest(int start, ivec2 size, vec2 uv) {
	ivec2 at = clamp(ivec2(fract(uv) * vec2(size)), ivec2(0), size - ivec2(1));
	vec4 texel = voxel_image_texel(start + at.y * size.x + at.x);
	return vec4(voxel_color(texel), texel.a);
}

// Samples as the atlas is sampled: the nearest texels of two mipmaps, blended.
vec4 voxel_sample_image(int image, vec2 uv, vec2 dx, vec2 dy) {
	bool exists = textureSize(voxel_images, 0).x == 1024 && image < voxel_image_number(0);
	int start = exists ? voxel_image_number(4 * image + 1) : 0;
	if (start == 0) {
		return vec4(1.0);
	}
	int sides = voxel_image_number(4 * image + 2);
	int frames = voxel_image_number(4 * image + 4);
	if (frames > 65535) {
		int frame = int(voxel_time * float(frames >> 16) * 0.01) % (frames & 65535);
		start += frame * voxel_image_number(4 * image + 3);
	}
	ivec2 size = ivec2(sides & 65535, sides >> 16);
	float level = log2(max(max(length(dx * vec2(size)), length(dy * vec2(size))), 1.0));
	for (; level >= 1.0 && size != ivec2(1); level -= 1.0) {
		start += size.x * size.y;
		size = max(size / 2, ivec2(1));
	}
	vec4 texel = voxel_image_nearest(start, size, uv);
	if (level > 0.0 && size != ivec2(1)) {
		texel = mix(texel, voxel_image_nearest(start + size.x * size.y, max(size / 2, ivec2(1)), uv), level);
	}
	return texel;
}
#endif

// A texel of any slot; white for -1 or a slot outside the atlas. Pass UV.
vec4 voxel_sample_tile(int slot, vec2 uv) {
	vec2 dx = dFdx(uv);
	vec2 dy = dFdy(uv);
#ifdef VOXEL_CUTOUT
	// The last mipmap is one texel, which covers all or nothing, so it is never used.
	float scale = 0.5 / max(0.5, max(length(dx), length(dy)));
	dx *= scale;
	dy *= scale;
#endif
#ifndef VOXEL_NO_IMAGES
	if (slot >= 4096) {
		return voxel_sample_image(slot - 4096, uv, dx, dy);
	}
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
	return voxel_sample_tile(voxel_tile(), voxel_flow(uv)) * vec4(voxel_color(color), voxel_opacity());
}

// The face's tile of the normal atlas as NORMAL_MAP takes it; flat if there is none. Pass UV.
vec3 voxel_normal_map(vec2 uv) {
	int slot = voxel_tile();
	uv = voxel_flow(uv);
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

#ifndef VOXEL_NO_LIGHT
// How much of the sky and the sun reaches the fragment. VOXEL_LIGHT sets it.
varying float voxel_sky;

// A page is 72 by 81 texels. `rust/core/src/light/atlas.rs` describes them.
uint voxel_light_texel(uint page, int index) {
	uint pages = uint(textureSize(voxel_light_pages, 0).y) / 81u;
	ivec3 at = ivec3(index % 72, index / 72 + 81 * int(page % pages), int(page / pages));
	uvec4 bytes = uvec4(texelFetch(voxel_light_pages, at, 0) * 255.0 + 0.5);
	return bytes.r | bytes.g << 8u | bytes.b << 16u | bytes.a << 24u;
}

// 0 for the open sky; else 1 and a light, or 2 and a page, in 16 bits each.
uint voxel_light_entry(ivec3 section) {
	if (textureSize(voxel_light_pages, 0).x != 72) {
		return 0u;
	}
	uvec3 region = uvec3((section >> 4) & ivec3(65535));
	uint key = region.x | region.y << 16u;
	uint hash = ((key * 2654435761u) ^ (region.z * 2246822519u)) >> 8u;
	for (uint probe = 0u; probe < 2909u; probe++) {
		int slot = 2 * int((hash + probe) % 2909u);
		uint value = voxel_light_texel(0u, slot + 1);
		if (value == 0u) {
			break;
		}
		if ((value & 65535u) == region.z && voxel_light_texel(0u, slot) == key) {
			ivec3 place = section & ivec3(15);
			return voxel_light_texel(value >> 16u, place.x + 16 * place.z + 256 * place.y);
		}
	}
	return 0u;
}

vec4 voxel_light_levels(uint texel) {
	return vec4(uvec4(texel >> 4u, texel >> 8u, texel >> 12u, texel) & uvec4(15u));
}

ivec3 voxel_corner(int index) {
	return ivec3(index, index >> 1, index >> 2) & ivec3(1);
}

// Blends the eight cells in front of a face, but only those that light can reach from the one that
// `start` is in. So none comes through a wall, an edge or a corner. With multisampling, `start` can
// lie up to `margin` outside its face, and then the darkest cell that it may belong to counts.
vec4 voxel_light_blend(uint page, vec3 start, vec3 outward, vec3 margin) {
	vec3 point = start + 0.47 * outward;
	ivec3 first = clamp(ivec3(floor(point - 0.5)), ivec3(-1), ivec3(15));
	uint texels[8];
	// Each has a bit for each cell.
	uint open = 0u;
	uvec3 closed = uvec3(0u);
	for (int i = 0; i < 8; i++) {
		ivec3 cell = first + voxel_corner(i);
		uint texel = voxel_light_texel(page, cell.x + 18 * cell.z + 324 * cell.y + 343);
		texels[i] = texel;
		open |= ((texel >> 19u) & 1u) << uint(i);
		closed |= (uvec3(texel >> 16u, texel >> 17u, texel >> 18u) & uvec3(1u)) << uint(i);
	}
	uint reached = 0u;
	float best = 100.0;
	for (int i = 0; i < 8; i++) {
		vec3 gap = vec3(first + voxel_corner(i)) + 0.5 - start;
		// Smoothing can move a face into the cell behind it. A shape's face may well lie in that one.
		vec3 reach = dot(gap, outward) > -0.2 ? 0.5 + margin : vec3(closed == uvec3(0u) ? -1.0 : 0.5);
		bool is_own = all(lessThanEqual(abs(gap), reach));
		float rank = is_own ? dot(voxel_light_levels(texels[i]), vec4(1.0)) - 100.0 : distance(gap, 0.47 * outward);
		if (((open >> uint(i)) & 1u) != 0u && rank < best) {
			best = rank;
			reached = 1u << uint(i);
		}
	}
	uvec3 steps = uvec3(1u, 2u, 4u);
	uvec3 joined = uvec3(85u, 51u, 15u) & ~closed & (uvec3(open) >> steps) & uvec3(open);
	for (int i = 0; i < 3; i++) {
		uvec3 next = (joined & uvec3(reached)) << steps | (uvec3(reached) >> steps) & joined;
		reached |= next.x | next.y | next.z;
	}
	vec3 toward = clamp(point - 0.5 - vec3(first), 0.0, 1.0);
	vec4 sum = vec4(0.0);
	float total = 1e-9;
	for (int i = 0; i < 8; i++) {
		vec3 near = 1.0 - abs(toward - vec3(voxel_corner(i)));
		float weight = float((reached >> uint(i)) & 1u) * (near.x * near.y * near.z + 1e-4);
		sum += weight * voxel_light_levels(texels[i]);
		total += weight;
	}
	return sum / total;
}

// The linear light on a surface: from blocks in rgb, and from the sky in a, with the world's
// sky_energy. Pass a global position and normal, in fragment().
vec4 voxel_light(vec3 position, vec3 normal) {
	vec4 levels = vec4(0.0, 0.0, 0.0, 15.0);
#ifndef VOXEL_FAR
	vec3 point = (voxel_light_transform * vec4(position, 1.0)).xyz;
	vec3 outward = normalize(mat3(voxel_light_transform) * normal);
	// More than the point's rounding, so that it is on the right side of the face.
	vec3 nudge = outward * min(0.02 + 5e-7 * length(point), 0.25);
	vec3 margin = min(0.5 * fwidth(point), 0.45);
	vec3 section = floor((point - nudge) / 16.0);
	point -= section * 16.0;
	uint entry = voxel_light_entry(voxel_light_origin + ivec3(section));
	if (entry >= 131072u) {
		levels = voxel_light_blend(entry & 65535u, point + nudge, outward, margin);
	} else if (entry != 0u) {
		levels = voxel_light_levels(entry);
	}
	// The cap of a cutaway lies in rock, which no light reaches.
	levels.a = max(levels.a, 15.0 * float(voxel_packed.x >> 31u));
#endif
	return pow(levels / 15.0, vec4(2.2)) * vec4(1.0, 1.0, 1.0, voxel_sky_energy);
}

// The normal, or the triangle's own where that points elsewhere, as it does on a thin smoothed wall.
vec3 voxel_facing(vec3 vertex, vec3 normal, vec3 view) {
	vec3 own = normalize(cross(dFdx(vertex), dFdy(vertex)) + 1e-18 * view);
	own *= sign(dot(own, view));
	return mix(own, normal, smoothstep(0.8, 0.95, dot(own, normal)));
}

// Put this last in fragment(). It dims the ambient light and the sky's reflection, and adds block light.
#define VOXEL_LIGHT { \
	vec4 voxel_lit = voxel_light((INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz, mat3(INV_VIEW_MATRIX) * voxel_facing(VERTEX, NORMAL, VIEW)); \
	voxel_sky = voxel_lit.a; \
	AO *= voxel_lit.a; \
	RADIANCE = vec4(0.0, 0.0, 0.0, max(1.0 - voxel_lit.a, 0.0)); \
	EMISSION = voxel_encode(voxel_decode(EMISSION) + voxel_decode(ALBEDO) * voxel_lit.rgb); \
}

// The share of a light that is mirrored to the camera, by GGX, as in Godot's own materials.
vec3 voxel_highlight(vec3 normal, vec3 light, vec3 view, vec3 albedo, float roughness, float metallic) {
	vec3 halfway = normalize(light + view);
	float alpha = roughness * roughness;
	float to_light = max(dot(normal, light), 0.0);
	float to_view = max(dot(normal, view), 1e-4);
	float tilt = clamp(dot(normal, halfway), 0.0, 1.0);
	float spread = alpha / max(1.0 - tilt * tilt * (1.0 - alpha * alpha), 1e-6);
	float visible = 0.5 / max(mix(2.0 * to_light * to_view, to_light + to_view, alpha), 1e-6);
	vec3 fresnel = mix(mix(vec3(0.04), albedo, metallic), vec3(1.0), pow(1.0 - clamp(dot(light, halfway), 0.0, 1.0), 5.0));
	return to_light * spread * spread / PI * visible * fresnel;
}

// Put this in light(). It lights as Godot does, but keeps directional lights where the sky reaches.
#define VOXEL_DIRECT_LIGHT { \
	vec3 voxel_arriving = LIGHT_COLOR * ATTENUATION * (LIGHT_IS_DIRECTIONAL ? voxel_sky : 1.0); \
	DIFFUSE_LIGHT += voxel_arriving * max(dot(NORMAL, LIGHT), 0.0) / PI; \
	SPECULAR_LIGHT += voxel_arriving * SPECULAR_AMOUNT * voxel_highlight(NORMAL, LIGHT, VIEW, ALBEDO, ROUGHNESS, METALLIC); \
}
#endif
