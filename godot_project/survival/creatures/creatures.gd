class_name Creatures
extends Node
## The host spawns creatures in the dark and sends them after the nearest player. All see them.

## Levels of light: they appear below the first, and daylight above the second ends them.
const DARK := 4
const BRIGHT := 11
const SPAWN_DISTANCE := 22.0
const MAX_DISTANCE := 44.0
## One that is stuck makes room for another.
const MAX_AGE := 90.0
const BITE_POINTS := 2
const PUSH_SPEED := 9.0

@export var world: VoxelWorld
@export var day: DayCycle
@export var connection: Connection
@export var health: Health
@export var inventory: Inventory
## How many there may be for each player.
@export var per_player := 4

## By id. Empty for a guest.
var living: Dictionary[int, Creature] = {}

var _finder := VoxelPathfinder.new()
var _last_id := 0

@onready var figures: Figures = $Figures


func _ready() -> void:
	_finder.world = world
	_finder.diagonal = true
	# A player behind walls has no way in, and that should be found out soon.
	_finder.max_cells = 5000


func _physics_process(delta: float) -> void:
	var places := connection.get_player_positions()
	for creature: Creature in living.values():
		var peer := _nearest(places, creature.feet)
		creature.walk(delta, places[peer])
		if creature.try_bite(places[peer]):
			var push := creature.feet.direction_to(places[peer]) * PUSH_SPEED
			health.hurt.rpc_id(peer, BITE_POINTS, push)


func spawn(cell: Vector3i) -> Creature:
	_last_id += 1
	living[_last_id] = Creature.new(_finder, world.map_to_local(cell))
	return living[_last_id]


## Hits a creature that is seen between two points, and returns whether there was one.
func strike(from: Vector3, to: Vector3) -> bool:
	for id in figures.shown:
		if Creature.bounds_at(figures.shown[id].position).grow(0.15).intersects_segment(from, to):
			_wound.rpc_id(1, id, from.direction_to(to))
			return true
	return false


func _think() -> void:
	if not multiplayer.is_server():
		return
	var places := connection.get_player_positions()
	for id: int in living.keys():
		var creature := living[id]
		var target := places[_nearest(places, creature.feet)]
		var distance := creature.feet.distance_to(target)
		var is_stuck := creature.age > MAX_AGE and distance > Creature.ARM_LENGTH * 2.0
		if distance > MAX_DISTANCE or is_stuck or _is_deadly(creature.get_cell()):
			living.erase(id)
		else:
			creature.request_path(target)
	if living.size() < per_player * places.size() and randf() < 0.3:
		_try_spawn(places.values().pick_random())


func _try_spawn(near: Vector3) -> void:
	var offset := Vector3.FORWARD.rotated(Vector3.UP, randf() * TAU) * SPAWN_DISTANCE
	for height in range(-6, 7):
		var cell := world.local_to_map(near + offset) + Vector3i.UP * height
		if _finder.can_stand(cell):
			if day.get_sunlight(cell) < DARK and world.get_block_light(cell).x < DARK:
				spawn(cell)
			return


func _is_deadly(cell: Vector3i) -> bool:
	return day.get_sunlight(cell) > BRIGHT or world.get_voxel(cell) == Starter.WATER


func _nearest(places: Dictionary[int, Vector3], point: Vector3) -> int:
	var best := 1
	for peer in places:
		if places[peer].distance_to(point) < places[best].distance_to(point):
			best = peer
	return best


func _on_exploded(point: Vector3, radius: float) -> void:
	for id: int in living.keys():
		if living[id].feet.distance_to(point) < radius:
			living.erase(id)


func _share_poses() -> void:
	if multiplayer.is_server():
		var poses := {}
		for id in living:
			poses[id] = Figures.pose(living[id].feet, living[id].yaw)
		_show.rpc(poses)


@rpc("call_local", "unreliable_ordered", "authority", 2)
func _show(poses: Dictionary) -> void:
	figures.show_poses(poses)


@rpc("any_peer", "call_local")
func _wound(id: int, direction: Vector3) -> void:
	if id in living:
		living[id].velocity = direction * PUSH_SPEED * 2.0
		living[id].velocity.y = 5.0
		living[id].health -= 1
		if living[id].health == 0:
			living.erase(id)
			_reward.rpc_id(multiplayer.get_remote_sender_id())


@rpc("call_local")
func _reward() -> void:
	inventory.add("coal_ore", 1)
