// Draws only the edges of a unit box, equally wide at any distance, and cracks on its faces.
shader_type spatial;
render_mode unshaded, fog_disabled;

// How far the block has been dug, from 0 to 1.
uniform float progress = 0.0;

varying vec3 point;

void vertex() {
	point = VERTEX;
}

void fragment() {
	vec3 pixels = max(0.5 - abs(point) - 1e-4, 0.0) / max(fwidth(point), 1e-6);
	// The nearest of the three sides is the face itself; the next is an edge.
	float edge = max(min(pixels.x, pixels.y), min(max(pixels.x, pixels.y), pixels.z));
	ALBEDO = vec3(1.0);
	ALPHA = mix(0.85, 0.04, smoothstep(1.2, 2.2, edge));
	// Cracks have the size of the starter blocks' texels, and spread from the middle of each face.
	vec3 texel = floor(point * 15.98) + 0.5;
	float chance = fract(sin(dot(texel, vec3(12.99, 78.23, 37.72))) * 437.585);
	if (edge > 2.2 && chance + (length(texel) - 7.5) / 6.0 < progress * 0.9) {
		ALBEDO = vec3(0.0);
		ALPHA = 0.55;
	}
}
