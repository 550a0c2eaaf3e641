class_name Effects
extends Node3D
## Flying bits of the blocks that were destroyed, and the fire of an explosion.

const MAX_DEBRIS_KINDS := 4
const FIRE_COLORS: Array[Color] = [
	Color("fff3b0"), Color("ff9a2e"), Color("a8402a"), Color("4a4548")
]

var meshes: BlockMeshes

var _fire_mesh := BoxMesh.new()
var _fire_ramp := Gradient.new()
var _shrink := Curve.new()


func _init() -> void:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	_fire_mesh.material = material
	_fire_ramp.offsets = [0.0, 0.25, 0.5, 0.75]
	_fire_ramp.colors = FIRE_COLORS
	for point: Vector2 in [Vector2(0.0, 1.0), Vector2(0.6, 0.9), Vector2(1.0, 0.01)]:
		_shrink.add_point(point)


func crumble(point: Vector3, size: float, block_id: int) -> void:
	var bits := _burst(meshes.of(block_id), point, size * 0.4, 4.0, size * 0.2)
	bits.amount = 12
	bits.lifetime = 0.5
	add_child(bits)


func explode(point: Vector3, radius: float, block_ids: Array[int]) -> void:
	for id: int in block_ids.slice(0, MAX_DEBRIS_KINDS):
		add_child(_burst(meshes.of(id), point, radius * 0.6, 17.0, 0.45))
	var fire := _burst(_fire_mesh, point, radius * 0.5, 9.0, 1.3)
	fire.amount = 60
	fire.lifetime = 0.7
	fire.spread = 120.0
	fire.gravity = Vector3.UP * 3.0
	fire.damping_min = 8.0
	fire.damping_max = 12.0
	fire.color_ramp = _fire_ramp
	fire.lifetime_randomness = 0.5
	fire.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(fire)
	_flash(point, radius * 4.0)


func _burst(mesh: Mesh, point: Vector3, radius: float, speed: float, size: float) -> CPUParticles3D:
	var burst := CPUParticles3D.new()
	burst.mesh = mesh
	burst.position = point
	burst.amount = 24
	burst.lifetime = 1.3
	burst.one_shot = true
	burst.explosiveness = 1.0
	burst.emission_shape = CPUParticles3D.EMISSION_SHAPE_SPHERE
	burst.emission_sphere_radius = radius
	burst.direction = Vector3.UP
	burst.spread = 55.0
	burst.gravity = Vector3.DOWN * 22.0
	burst.initial_velocity_min = speed * 0.4
	burst.initial_velocity_max = speed
	burst.particle_flag_align_y = true
	burst.scale_amount_min = size * 0.5
	burst.scale_amount_max = size
	burst.scale_amount_curve = _shrink
	burst.finished.connect(burst.queue_free)
	return burst


func _flash(point: Vector3, reach: float) -> void:
	var light := OmniLight3D.new()
	light.position = point + Vector3.UP
	light.light_color = FIRE_COLORS[1]
	light.light_energy = 12.0
	light.omni_range = reach
	add_child(light)
	var fade := light.create_tween()
	fade.tween_property(light, "light_energy", 0.0, 0.4)
	fade.tween_callback(light.queue_free)
