// Cracks a block further as its cell's user byte rises.
shader_type spatial;

#include "res://addons/voxel_arena/shaders/voxel.gdshaderinc"

const float TEXELS = 16.0;
const float CRACKS = 6.0;

float hash(float n) {
	return fract(sin(n * 12.9898) * 43758.5453);
}

// Whether a texel, measured from the middle of the face, lies on one of the cracks from there.
bool is_cracked(vec2 texel, float damage) {
	for (float crack = 0.0; crack < CRACKS; crack++) {
		float angle = (crack + 0.6 * hash(crack)) / CRACKS * TAU;
		vec2 direction = vec2(cos(angle), sin(angle));
		float along = dot(texel, direction);
		float across = dot(texel, vec2(-direction.y, direction.x)) + 0.9 * sin(along + crack * 2.0);
		float reach = damage * mix(8.0, 16.0, hash(crack + 9.0));
		if (along > 0.0 && along < reach && abs(across) < 0.4 + 0.3 * damage) {
			return true;
		}
	}
	return false;
}

void vertex() {
	VOXEL_VERTEX
}

void fragment() {
	float damage = float(voxel_user_data()) / 255.0;
	vec2 texel = floor(fract(UV) * TEXELS) + 0.5 - TEXELS / 2.0;
	float shade = is_cracked(texel, damage) ? 0.22 : 1.0 - 0.25 * damage;
	ALBEDO = voxel_albedo(UV, COLOR).rgb * voxel_ambient_occlusion(COLOR) * shade;
	ROUGHNESS = voxel_roughness();
}
