shader_type spatial;
render_mode unshaded, fog_disabled;

uniform vec4 tint : source_color;

void vertex() {
	// Clear of the voxel that it covers.
	VERTEX *= 1.04;
}

void fragment() {
	// The editor's pale colours would not show on sunlit sand or snow.
	ALBEDO = tint.rgb * tint.rgb;
	ALPHA = 0.3 + 0.5 * COLOR.a;
}
