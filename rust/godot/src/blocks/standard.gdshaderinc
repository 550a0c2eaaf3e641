// The body of the built-in materials, which follows the text of `voxel.gdshaderinc`.

void vertex() {
	VOXEL_VERTEX
#ifdef VOXEL_FAR
	// Far quads meet in T-junctions, so each is widened by a fraction of a pixel. Its four vertices
	// go anticlockwise from the corner that is lowest along both of these directions.
	vec3 first = abs(NORMAL.x) > 0.5 ? vec3(0.0, 1.0, 0.0) : abs(NORMAL.y) > 0.5 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0);
	vec3 second = first.zxy;
	int corner = VERTEX_ID & 3;
	vec3 outward = first * (corner == 1 || corner == 2 ? 1.0 : -1.0) + second * (corner >= 2 ? 1.0 : -1.0);
	// The top of a wall would show through the ground beside it.
	outward.y = min(outward.y, 0.0);
	float depth = length((MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz);
	VERTEX += outward * 0.0001 * depth / length(MODEL_MATRIX[0].xyz);
	vec4 seen = MODELVIEW_MATRIX * vec4(VERTEX, 1.0);
	POSITION = PROJECTION_MATRIX * seen;
	// The faces that close a tile have an even shade. Most are buried, and their edges lie in the
	// land's surface. So they get the depth of a point that is farther by half a column or less.
	if ((int(round(COLOR.a * 255.0)) & 1) == 0) {
		float farther = 1.003;
		POSITION.z = (PROJECTION_MATRIX * vec4(seen.xyz * farther, 1.0)).z / mix(farther, 1.0, PROJECTION_MATRIX[3][3]);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
		// Two steps of a depth buffer of 24 bits.
		POSITION.z -= POSITION.w * exp2(-22.0);
#endif
	}
#endif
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
#ifndef VOXEL_NO_LIGHT
	VOXEL_LIGHT
#endif
}

#ifndef VOXEL_NO_LIGHT
void light() {
	VOXEL_DIRECT_LIGHT
}
#endif
