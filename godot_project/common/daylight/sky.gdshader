// A summer sky. It does not use TIME, which would redraw its reflections on every frame.
shader_type sky;
render_mode use_debanding;

uniform vec3 zenith : source_color = vec3(0.24, 0.5, 0.88);
uniform vec3 horizon : source_color = vec3(0.76, 0.87, 0.95);
uniform vec3 cloud_light : source_color = vec3(1.0, 0.99, 0.96);
uniform vec3 cloud_shade : source_color = vec3(0.86, 0.91, 0.98);
uniform vec3 night_tint : source_color = vec3(0.13, 0.15, 0.26);
// From 0, by day, to 1.
uniform float night = 0.0;

float hash(vec2 p) {
	vec3 q = fract(p.xyx * 0.1031);
	q += dot(q, q.yzx + 33.33);
	return fract((q.x + q.y) * q.z);
}

float noise(vec2 p) {
	vec2 i = floor(p);
	vec2 f = smoothstep(0.0, 1.0, fract(p));
	float near = mix(hash(i), hash(i + vec2(1.0, 0.0)), f.x);
	float far = mix(hash(i + vec2(0.0, 1.0)), hash(i + vec2(1.0)), f.x);
	return mix(near, far, f.y);
}

void sky() {
	float up = max(EYEDIR.y, 0.0);
	COLOR = mix(zenith, horizon, pow(1.0 - up, 4.0));

	float sun = max(dot(EYEDIR, LIGHT0_DIRECTION), 0.0);
	COLOR += LIGHT0_COLOR * (0.2 * pow(sun, 48.0) + 2.0 * smoothstep(0.9992, 0.9995, sun));

	COLOR *= mix(vec3(1.0), night_tint, night);
	vec3 star = floor(EYEDIR * 220.0);
	COLOR += night * up * step(0.997, hash(star.xz + 37.0 * star.y));
	COLOR += night * vec3(0.8, 0.85, 0.9) * smoothstep(0.9992, 0.9995, sun);

	// The clouds are made of squares, to match the blocks.
	vec2 p = floor(EYEDIR.xz / (up + 0.18) * 26.0) / 9.0 + 43.0;
	float density = 0.62 * noise(p) + 0.28 * noise(p * 2.3) + 0.1 * noise(p * 5.1);
	float cover = (0.45 * step(0.58, density) + 0.5 * step(0.62, density)) * smoothstep(0.02, 0.2, up);
	vec3 cloud = mix(cloud_light, cloud_shade, 0.6 * step(0.72, density));
	COLOR = mix(COLOR, cloud * mix(vec3(1.0), 1.2 * night_tint, night), cover);
}
