shader_type spatial;
render_mode unshaded, fog_disabled, depth_draw_always;

#include "../../shaders/voxel.gdshaderinc"

// With no alpha, the blocks show as they are.
uniform vec4 tint : source_color;

varying flat float shade;

void vertex() {
	VOXEL_VERTEX
	// Lit by its own sides, so that the shape reads in any light.
	shade = 0.8 + dot(NORMAL, vec3(0.0, 0.25, 0.0)) + 0.1 * abs(NORMAL.z);
	// Clear of the voxels that it covers.
	VERTEX += NORMAL * 0.01;
}

void fragment() {
	vec4 albedo = voxel_albedo(UV, COLOR);
	ALBEDO = (tint.a > 0.0 ? tint.rgb : mix(albedo.rgb, vec3(1.0), 0.08)) * shade;
	ALPHA = tint.a > 0.0 ? tint.a : 0.15 + 0.65 * albedo.a;
}
