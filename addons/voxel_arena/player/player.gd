extends CharacterBody3D
## Walks, jumps, climbs steps and ladders, swims and flies. Its origin is at its feet.
##
## Add player.tscn to a scene that has a [VoxelWorld]. To change it, copy this folder.

signal flying_changed(is_flying: bool)
signal dived(is_under_water: bool)
## The feet have hit the ground, at that speed downwards.
signal landed(speed: float)

const VoxelPlayerControls := preload("controls.gd")
const VoxelPlayerHead := preload("head.gd")

const HEIGHT := 1.8
const RADIUS := 0.3
const SPRINT_FACTOR := 1.7
## A swimmer's feet are half a cell under, so a bank of one block takes more than a jump.
const BANK_JUMP_FACTOR := 1.2
const MAX_FALL_SPEED := 60.0
## The least that a step moves forward, so that the feet end on the tread and not on its edge.
const STEP_DEPTH := 0.06
## How quickly the velocity follows the keys, per second.
const GROUND_GRIP := 16.0
const AIR_GRIP := 6.0
## In cells: the most that [method climb_out] rises.
const MAX_BURIAL := 512

## Without one, it takes the largest of the worlds that are nearest to it in the scene tree.
@export var world: VoxelWorld
## Turn it off while a menu is open. The player then ignores all input, but still falls.
@export var controls_enabled := true:
	set(is_on):
		controls_enabled = is_on
		if head:
			head.set_process_unhandled_input(is_on)
@export var third_person := false
@export var camera_distance := 4.0
@export var can_fly := true
@export var is_flying := false
@export var walk_speed := 5.0
@export var swim_speed := 3.0
@export var climb_speed := 3.0
@export var fly_speed := 12.0
@export var jump_height := 1.35
## The default is enough for slabs and stairs.
@export var step_height := 0.6

var _has_started := false
var _is_under_water := false
var _undefined_block := VoxelBlock.new()

@onready var head: VoxelPlayerHead = $Head
## Has endless land loaded around the player.
@onready var observer: VoxelObserver = $Observer
@onready var _figure: Node3D = $Figure


func _init() -> void:
	VoxelPlayerControls.add_missing_actions()


func _notification(what: int) -> void:
	# Not in _ready, which a script that extends this one may replace.
	if what == NOTIFICATION_READY:
		$Head.set_process_unhandled_input(controls_enabled)


func _physics_process(delta: float) -> void:
	head.arm.spring_length = camera_distance if third_person else 0.0
	_figure.visible = head.arm.get_hit_length() > 2.0 * RADIUS
	_figure.global_rotation.y = head.rotation.y
	if not is_instance_valid(world):
		world = _find_world()
	if not world:
		return
	if not _has_started:
		_has_started = true
		climb_out()
	_steer(delta)
	var fall_speed := 0.0 if is_on_floor() else -velocity.y
	if is_flying or not _step_up(delta):
		move_and_slide()
	if fall_speed > 0.0 and is_on_floor():
		landed.emit(fall_speed)
	if _is_under_water != _is_fluid(head.position):
		_is_under_water = not _is_under_water
		dived.emit(_is_under_water)


func _unhandled_input(event: InputEvent) -> void:
	if not controls_enabled:
		return
	if event.is_action_pressed(&"fly") and can_fly:
		is_flying = not is_flying
		flying_changed.emit(is_flying)
	elif event.is_action_pressed(&"switch_view"):
		third_person = not third_person


## Puts the feet at a global point.
func teleport(feet: Vector3) -> void:
	global_position = feet
	velocity = Vector3.ZERO
	head.position = feet + Vector3.UP * VoxelPlayerHead.EYE_HEIGHT
	reset_physics_interpolation()


## The box around the body, in global space.
func bounds() -> AABB:
	var corner := global_position - Vector3(RADIUS, 0.0, RADIUS)
	return AABB(corner, Vector3(RADIUS * 2, HEIGHT, RADIUS * 2))


## The block of an id: null for air, and a plain cube for one that the world's set lacks.
func block_of(id: int) -> VoxelBlock:
	if id == 0:
		return null
	var block := world.block_set.get_block(id) if world.block_set else null
	return block if block else _undefined_block


## The [method VoxelWorld.raycast] hit under the crosshair. It looks through fluids, but for one.
func aim(distance: float, fluid_id := 0) -> Dictionary:
	var from := head.aim_origin()
	var to := from + head.forward() * distance
	var ignored: Array[int] = []
	var hit := world.raycast(from, to)
	while hit and hit.block_id != fluid_id and block_of(hit.block_id).fluid_reach > 0:
		ignored.append(hit.block_id)
		hit = world.raycast(from, to, ignored)
	return hit


## Rises out of the cubes around the body. Colliders are hollow, so physics cannot.
func climb_out() -> void:
	var side := world.cell_size.y * world.global_basis.y.length()
	var rise := 0.0
	var height := side / 4.0
	while height < rise + HEIGHT and rise < MAX_BURIAL * side:
		var cell := _cell_at(global_position + Vector3.UP * height)
		var block := block_of(world.get_voxel(cell))
		if block and block.collidable and block.shape == &"cube":
			# Feet on a smoothed slope are within its cells.
			var is_smooth := world.get_layer_at(cell).get_point_type(cell) != 0
			if not is_smooth or rise > 0.0 or height > HEIGHT / 2.0:
				var centre := world.to_global(world.map_to_local(cell))
				rise = centre.y + side / 2.0 + 0.01 - global_position.y
		height += side / 2.0
	if rise > 0.0:
		teleport(global_position + Vector3.UP * rise)


func _find_world() -> VoxelWorld:
	var found: VoxelWorld = null
	var ancestor := get_parent()
	while ancestor and not found:
		found = ancestor as VoxelWorld
		for other: VoxelWorld in ancestor.find_children("*", "VoxelWorld", true, false):
			if not is_ancestor_of(other) and (not found or _volume(other) > _volume(found)):
				found = other
		ancestor = ancestor.get_parent()
	return found


func _volume(of: VoxelWorld) -> float:
	var is_endless := of.get_layers().any(func(layer: VoxelLayer) -> bool: return !!layer.source)
	return INF if is_endless else of.get_aabb().get_volume()


func _steer(delta: float) -> void:
	var keys := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	var lift := Input.get_axis(&"descend", &"jump")
	if not controls_enabled:
		keys = Vector2.ZERO
		lift = 0.0
	var wants_jump := controls_enabled and Input.is_action_pressed(&"jump")
	var wish := Vector3(keys.x, 0.0, keys.y).rotated(Vector3.UP, head.rotation.y)
	var pace := SPRINT_FACTOR if Input.is_action_pressed(&"sprint") else 1.0
	var jump_speed := sqrt(2.0 * get_gravity().length() * jump_height)
	if is_flying:
		_approach((wish + Vector3.UP * lift * 0.7) * fly_speed * pace, AIR_GRIP * delta)
	elif _is_ladder(global_position) or _is_ladder(global_position + Vector3.UP * 0.5):
		# Walking against the wall behind a ladder climbs it too.
		if lift == 0.0 and wish and is_on_wall():
			lift = 1.0
		_approach(wish * climb_speed, GROUND_GRIP * delta)
		velocity.y = lift * climb_speed
	elif _is_fluid(global_position + Vector3.UP * 0.5):
		_approach((wish + Vector3.UP * (lift - 0.25)) * swim_speed * pace, AIR_GRIP * delta)
		# A push off the bank, or no one could leave a lake.
		if lift > 0.0 and is_on_wall():
			velocity.y = jump_speed * BANK_JUMP_FACTOR
	else:
		var fall := maxf(velocity.y + get_gravity().y * delta, -MAX_FALL_SPEED)
		_approach(wish * walk_speed * pace, (GROUND_GRIP if is_on_floor() else AIR_GRIP) * delta)
		velocity.y = jump_speed if is_on_floor() and wants_jump else fall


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
	var up := Vector3.UP * step_height
	probe.origin += hit.get_travel() if test_move(probe, up, hit) else up
	stride = stride.normalized() * maxf(stride.length(), STEP_DEPTH)
	if test_move(probe, stride):
		return false
	probe.origin += stride
	if not test_move(probe, -up, hit) or not _is_walkable(hit):
		return false
	probe.origin += hit.get_travel()
	head.lag += probe.origin.y - global_position.y
	global_position = probe.origin
	velocity.y = 0.0
	return true


func _is_walkable(hit: KinematicCollision3D) -> bool:
	return hit.get_angle() <= floor_max_angle


func _is_fluid(point: Vector3) -> bool:
	var block := block_of(world.get_voxel(_cell_at(point)))
	return block != null and block.fluid_reach > 0


func _is_ladder(point: Vector3) -> bool:
	var block := block_of(world.get_voxel(_cell_at(point)))
	return block != null and block.path_climbable


func _cell_at(point: Vector3) -> Vector3i:
	return world.local_to_map(world.to_local(point))
