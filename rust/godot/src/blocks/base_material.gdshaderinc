// A `BaseMaterial3D` with voxel light. It follows the text of `voxel.gdshaderinc`, and each uniform
// has the name of a property.

uniform vec4 albedo_color : source_color;
uniform sampler2D albedo_texture : source_color, SAMPLING;
uniform bool vertex_color_use_as_albedo;
uniform bool vertex_color_is_srgb;
uniform float alpha_scissor_threshold;
uniform int diffuse_mode;
uniform float metallic;
uniform float metallic_specular;
uniform sampler2D metallic_texture : SAMPLING;
uniform int metallic_texture_channel;
uniform float roughness;
uniform sampler2D roughness_texture : SAMPLING;
uniform int roughness_texture_channel;
uniform sampler2D orm_texture : SAMPLING;
uniform bool emission_enabled;
uniform vec4 emission : source_color;
uniform float emission_energy_multiplier;
uniform int emission_operator;
uniform sampler2D emission_texture : source_color, hint_default_black, SAMPLING;
uniform float normal_scale;
uniform sampler2D normal_texture : hint_normal, SAMPLING;
uniform vec3 uv1_scale;
uniform vec3 uv1_offset;

float channel(vec4 texel, int index) {
	return index < 4 ? texel[index] : dot(texel.rgb, vec3(1.0 / 3.0));
}

void fragment() {
	vec2 uv = UV * uv1_scale.xy + uv1_offset.xy;
	vec4 albedo = albedo_color * texture(albedo_texture, uv);
	if (vertex_color_use_as_albedo) {
		albedo.rgb *= vertex_color_is_srgb ? voxel_color(COLOR) : COLOR.rgb;
	}
	ALBEDO = albedo.rgb;
	SPECULAR = metallic_specular;
#ifdef ORM
	vec3 orm = texture(orm_texture, uv).rgb;
	AO = orm.r;
	ROUGHNESS = orm.g;
	METALLIC = orm.b;
#else
	ROUGHNESS = roughness * channel(texture(roughness_texture, uv), roughness_texture_channel);
	METALLIC = metallic * channel(texture(metallic_texture, uv), metallic_texture_channel);
#endif
	if (emission_enabled) {
		vec3 texel = texture(emission_texture, uv).rgb;
		EMISSION = (emission_operator == 0 ? emission.rgb + texel : emission.rgb * texel) * emission_energy_multiplier;
	}
#ifdef NORMAL_MAPPED
	NORMAL_MAP = texture(normal_texture, uv).rgb;
	NORMAL_MAP_DEPTH = normal_scale;
#endif
#if TRANSPARENCY != 0
	ALPHA = albedo.a;
#endif
#if TRANSPARENCY == 2
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#elif TRANSPARENCY == 3
	ALPHA_HASH_SCALE = 1.0;
#endif
	VOXEL_LIGHT
}

void light() {
	vec3 before = DIFFUSE_LIGHT;
	VOXEL_DIRECT_LIGHT
	// The default mode, Burley's, brightens rough faces that are seen or lit edge-on.
	if (diffuse_mode == 0) {
		float rim = (1.0 + dot(LIGHT, VIEW)) * ROUGHNESS - 0.5;
		vec2 factors = 1.0 + rim * pow(1.0 - clamp(vec2(dot(NORMAL, VIEW), dot(NORMAL, LIGHT)), 0.0, 1.0), vec2(5.0));
		DIFFUSE_LIGHT = before + (DIFFUSE_LIGHT - before) * factors.x * factors.y;
	}
}
