extends Node
## Fades between day and night. The voxels follow one property, and the sky its shader's.

const SECONDS := 1.5
const NIGHT_ENERGY := 0.05
const NIGHT_FOG := Color(0.1, 0.13, 0.24)

@export var world: VoxelWorld
@export var daylight: WorldEnvironment

var _is_night := false
var _share := 0.0
var _day_fog: Color


func _process(delta: float) -> void:
	var share := move_toward(_share, float(_is_night), delta / SECONDS)
	if share == _share:
		return
	var air := daylight.environment
	if _share == 0.0:
		_day_fog = air.fog_light_color
	_share = share
	world.sky_energy = lerpf(1.0, NIGHT_ENERGY, share)
	air.fog_light_color = _day_fog.lerp(NIGHT_FOG, share)
	(air.sky.sky_material as ShaderMaterial).set_shader_parameter("night", share)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("night"):
		_is_night = not _is_night
