class_name Walker
extends Node3D
## Walks from stop to stop, along the paths of whatever navigation mesh there is.

const SPEED := 2.5
## How long it rests at a stop, or where its way ends.
const REST_SECONDS := 1.0
## How quickly it turns, and steps up or down.
const AGILITY := 12.0

## In global space.
@export var stops := PackedVector3Array()
@export var world: VoxelWorld

var _next_stop := 0
var _rest := REST_SECONDS
var _stride := 0.0

@onready var _agent: NavigationAgent3D = $Agent
@onready var _figure: Node3D = $Figure


func _physics_process(delta: float) -> void:
	if not _agent.is_navigation_finished():
		_walk(_agent.get_next_path_position() - global_position, delta)
		return
	_rest -= delta
	if _rest <= 0.0:
		_rest = REST_SECONDS
		go_to(stops[_next_stop])
		_next_stop = (_next_stop + 1) % stops.size()


func go_to(point: Vector3) -> void:
	_agent.target_position = point


func _walk(way: Vector3, delta: float) -> void:
	global_position += way.limit_length(SPEED * delta)
	var ease_in := minf(AGILITY * delta, 1.0)
	if absf(way.x) + absf(way.z) > 0.01:
		rotation.y = lerp_angle(rotation.y, atan2(way.x, way.z), ease_in)
	_stride += SPEED * delta
	_figure.rotation.z = sin(_stride * 5.0) * 0.08
	# A path floats above the ground, and cuts across stairs.
	var plants := PackedInt32Array(
		[Starter.TALL_GRASS, Starter.POPPY, Starter.DAISY, Starter.WATER]
	)
	var hit := world.raycast(global_position + Vector3.UP, global_position + Vector3.DOWN, plants)
	if hit:
		_figure.position.y = lerpf(_figure.position.y, hit.position.y - global_position.y, ease_in)
