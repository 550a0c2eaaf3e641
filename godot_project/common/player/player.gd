class_name Player
extends CharacterBody3D
## Walks, jumps, steps up, swims and flies. Its origin is at its feet.

signal announced(text: String)
signal dived(is_under_water: bool)

const HEIGHT := 1.8
const RADIUS := 0.3
const WALK_SPEED := 5.0
const SWIM_SPEED := 3.0
const FLY_SPEED := 12.0
const SPRINT_FACTOR := 1.7
## Clears one block with some room to spare.
const JUMP_SPEED := 8.0
## Enough for slabs and stairs.
const STEP_HEIGHT := 0.6
## The least that a step moves forward, so that the feet end on the tread and not on its edge.
const STEP_DEPTH := 0.06
## How quickly the velocity follows the keys, per second.
const GROUND_GRIP := 16.0
const AIR_GRIP := 6.0
const LOWEST_Y := -80.0

var world: VoxelWorld
## Where a fall off the world ends.
var home := Vector3.ZERO
var lowest_y := LOWEST_Y
var is_flying := false

var _is_under_water := false

@onready var head: Head = $Head


func _physics_process(delta: float) -> void:
	_steer(delta)
	if is_flying or not _step_up(delta):
		move_and_slide()
	if position.y < lowest_y:
		teleport(home)
	if _is_under_water != _is_water(head.position):
		_is_under_water = not _is_under_water
		dived.emit(_is_under_water)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("fly"):
		is_flying = not is_flying
		announced.emit("Flying" if is_flying else "Walking")


func teleport(feet: Vector3) -> void:
	position = feet
	velocity = Vector3.ZERO
	head.position = feet + Vector3.UP * Head.EYE_HEIGHT
	reset_physics_interpolation()


## The box around the body, in global space.
func bounds() -> AABB:
	return AABB(position - Vector3(RADIUS, 0.0, RADIUS), Vector3(RADIUS * 2, HEIGHT, RADIUS * 2))


## Rises out of voxels that have appeared around the body. Colliders are hollow, so physics cannot.
func climb_out() -> void:
	var rise := world.cell_size.y
	var feet := position
	var height := rise / 4.0
	while height < feet.y - position.y + HEIGHT:
		var cell := _cell_at(position + Vector3.UP * height)
		var block := world.block_set.get_block(world.get_voxel(cell))
		var is_blocky := (
			world.get_layer_at(cell) and not world.get_layer_at(cell).get_point_type(cell)
		)
		if block and block.collidable and block.shape == &"cube" and is_blocky:
			feet.y = world.to_global(world.map_to_local(cell)).y + rise / 2.0 + 0.01
		height += rise / 2.0
	if feet != position:
		teleport(feet)


func _steer(delta: float) -> void:
	var keys := Input.get_vector("move_left", "move_right", "move_forward", "move_back")
	var wish := Vector3(keys.x, 0.0, keys.y).rotated(Vector3.UP, head.rotation.y)
	var pace := SPRINT_FACTOR if Input.is_action_pressed("sprint") else 1.0
	var lift := Input.get_axis("descend", "jump")
	if is_flying:
		_approach((wish + Vector3.UP * lift * 0.7) * FLY_SPEED * pace, AIR_GRIP * delta)
	elif _is_water(position + Vector3.UP * 0.5):
		_approach((wish + Vector3.UP * (lift - 0.25)) * SWIM_SPEED * pace, AIR_GRIP * delta)
		# A push off the bank, or no one could leave a lake.
		if lift > 0.0 and is_on_wall():
			velocity.y = JUMP_SPEED
	else:
		var fall := velocity.y + get_gravity().y * delta
		_approach(wish * WALK_SPEED * pace, (GROUND_GRIP if is_on_floor() else AIR_GRIP) * delta)
		velocity.y = JUMP_SPEED if is_on_floor() and Input.is_action_pressed("jump") else fall


func _approach(target: Vector3, amount: float) -> void:
	velocity = target.lerp(velocity, exp(-amount))


## If a low ledge is in the way, moves up, forward and down onto it, and returns true.
func _step_up(delta: float) -> bool:
	var stride := Vector3(velocity.x, 0.0, velocity.z) * delta
	if not is_on_floor() or velocity.y > 0.0 or stride.length() < 0.005:
		return false
	var hit := KinematicCollision3D.new()
	var probe := global_transform
	if not test_move(probe.translated(Vector3.UP * 0.01), stride, hit) or _is_walkable(hit):
		return false
	var up := Vector3.UP * STEP_HEIGHT
	probe.origin += hit.get_travel() if test_move(probe, up, hit) else up
	stride = stride.normalized() * maxf(stride.length(), STEP_DEPTH)
	if test_move(probe, stride):
		return false
	probe.origin += stride
	if not test_move(probe, -up, hit) or not _is_walkable(hit):
		return false
	probe.origin += hit.get_travel()
	head.lag += probe.origin.y - position.y
	position = probe.origin
	velocity.y = 0.0
	return true


func _is_walkable(hit: KinematicCollision3D) -> bool:
	return hit.get_angle() <= floor_max_angle


func _is_water(point: Vector3) -> bool:
	return world.get_voxel(_cell_at(point)) == Starter.WATER


func _cell_at(point: Vector3) -> Vector3i:
	return world.local_to_map(world.to_local(point))
