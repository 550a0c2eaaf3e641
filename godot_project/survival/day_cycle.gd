class_name DayCycle
extends "res://common/daylight/daylight.gd"
## Moves the sun and the moon by the host's clock, and colours the sky and the land to match.

const DAY_SECONDS := 600.0
const NIGHT_ENERGY := 0.16
## The sun's path leans by this angle, so that walls are lit at noon too.
const TILT := 0.6
## Above the horizon for more than half of the time, so that nights are shorter than days.
const SUN_LIFT := 0.2
const DAY_HORIZON := Color(0.76, 0.87, 0.95)
const DUSK_HORIZON := Color(1.0, 0.68, 0.48)
const NIGHT_FOG := Color(0.1, 0.13, 0.24)
const SUNLIGHT := Color(1.0, 0.93, 0.8)
const DUSK_LIGHT := Color(1.0, 0.66, 0.38)
const MOONLIGHT := Color(0.5, 0.62, 1.0)

@export var world: VoxelWorld

## In days. The sun is highest at 0.25, and lowest at 0.75.
var time := 0.0
## From 0 by night to 1 by day.
var daylight := 1.0

@onready var _sun: DirectionalLight3D = $Sun


func _ready() -> void:
	super()
	# The other demos share the original.
	environment = environment.duplicate(true)
	environment.fog_density = 1.0
	environment.fog_depth_begin = 0.0
	environment.fog_depth_end = 6000.0
	environment.fog_depth_curve = 0.8
	environment.fog_aerial_perspective = 1.0


func _process(delta: float) -> void:
	time += delta / DAY_SECONDS
	var to_sun := Vector3(cos(time * TAU), sin(time * TAU) + SUN_LIFT, 0.0).normalized()
	var dusk := 1.0 - smoothstep(0.1, 0.5, absf(to_sun.y))
	daylight = smoothstep(-0.2, 0.15, to_sun.y)
	world.sky_energy = lerpf(NIGHT_ENERGY, 1.0, daylight)

	# One light is the sun by day, and the moon by night.
	var is_day := to_sun.y > 0.0
	_sun.basis = Basis.looking_at((-to_sun if is_day else to_sun).rotated(Vector3.RIGHT, TILT))
	var color := SUNLIGHT.lerp(DUSK_LIGHT, dusk) if is_day else MOONLIGHT
	_sun.light_color = color * smoothstep(0.0, 0.08, absf(to_sun.y))

	var horizon := DAY_HORIZON.lerp(DUSK_HORIZON, dusk)
	environment.fog_light_color = NIGHT_FOG.lerp(horizon, daylight)
	var sky := environment.sky.sky_material as ShaderMaterial
	sky.set_shader_parameter("horizon", horizon)
	sky.set_shader_parameter("cloud_light", Color.WHITE.lerp(DUSK_HORIZON, dusk * 0.5))
	sky.set_shader_parameter("night", 1.0 - daylight)


## The light of the sky in a cell at this hour, from 0 to 15.
func get_sunlight(cell: Vector3i) -> float:
	return world.get_sky_light(cell) * daylight


func _share_time() -> void:
	if multiplayer.is_server():
		_set_time.rpc(time)


@rpc
func _set_time(host_time: float) -> void:
	time = host_time
