// Draws only the edges of a unit box, equally wide at any distance.
shader_type spatial;
render_mode unshaded, fog_disabled;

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
}
