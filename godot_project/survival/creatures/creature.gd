class_name Creature
extends RefCounted
## One creature, on the host. It follows a path on the grid, and moves as a box with no physics.

const BOX := AABB(Vector3(-0.3, 0.0, -0.3), Vector3(0.6, 1.7, 0.6))
const SPEED := 3.2
const GRAVITY := 24.0
## A whole block, so that it needs no jumps.
const STEP_HEIGHT := 1.05
const ARM_LENGTH := 1.2
const BITE_SECONDS := 1.2

var feet: Vector3
var yaw := 0.0
var health := 3
var age := 0.0
var velocity := Vector3.ZERO

var _finder: VoxelPathfinder
var _path: Array[Vector3i] = []
var _is_searching := false
var _next_bite := 0.0


func _init(finder: VoxelPathfinder, start: Vector3) -> void:
	_finder = finder
	feet = start


static func bounds_at(point: Vector3) -> AABB:
	return AABB(point + BOX.position, BOX.size)


func get_cell() -> Vector3i:
	return _cell_at(feet)


func request_path(target: Vector3) -> void:
	if not _is_searching:
		_is_searching = true
		# A path must end on the ground, and the player may be in a jump.
		var fall: Vector3 = _finder.world.move_box(bounds_at(target), Vector3.DOWN * 3.0).motion
		_finder.find_path_async(get_cell(), _cell_at(target + fall), _follow)


func walk(delta: float, target: Vector3) -> void:
	age += delta
	if _path and _way_to(_finder.world.map_to_local(_path[0])).length() < 0.3:
		_path.pop_front()
	# With no path, it comes as near as it can.
	var way := _way_to(_finder.world.map_to_local(_path[0]) if _path else target)
	yaw = atan2(-way.x, -way.z)
	var wish := way.normalized() * (SPEED if feet.distance_to(target) > ARM_LENGTH * 0.8 else 0.0)
	var fall := velocity.y - GRAVITY * delta
	velocity = velocity.lerp(wish, minf(10.0 * delta, 1.0))
	velocity.y = fall
	var moved := _finder.world.move_box(bounds_at(feet), velocity * delta, STEP_HEIGHT)
	feet += moved.motion
	if moved.on_floor or moved.on_ceiling:
		velocity.y = 0.0


func try_bite(target: Vector3) -> bool:
	if age < _next_bite or feet.distance_to(target) > ARM_LENGTH:
		return false
	_next_bite = age + BITE_SECONDS
	# A door is thinner than an arm is long.
	var fist := AABB(feet + Vector3.UP * 1.4, Vector3.ONE * 0.01)
	return _finder.world.move_box(fist, target - feet).motion.distance_to(target - feet) < 0.01


func _follow(path: Array[Vector3i]) -> void:
	_is_searching = false
	# It has moved since it asked, and must not turn back.
	_path = path.slice(maxi(path.find(get_cell()), 0) + 1)


func _way_to(point: Vector3) -> Vector3:
	return (point - feet) * Vector3(1, 0, 1)


func _cell_at(point: Vector3) -> Vector3i:
	return _finder.world.local_to_map(point + Vector3.UP * 0.1)
