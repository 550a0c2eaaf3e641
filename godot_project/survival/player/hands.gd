extends Node
## Gives the addon's builder the rules of the game, and uses chests, TNT, food and fists.
##
## It lies after the builder in the tree, so it gets each click first.

signal chest_opened(cell: Vector3i)
signal swung

const VoxelBuilder := preload("res://addons/voxel_arena/player/builder.gd")

const FOOD := "wheat"
const FOOD_POINTS := 3
const SOIL: Array[int] = [Starter.DIRT, Starter.GRASS, Starter.FOREST_GRASS]

@export var inventory: Inventory
@export var health: Health
@export var chests: Chests
@export var explosives: Explosives
@export var creatures: Creatures
@export var effects: Effects

@onready var _player: Player = get_parent()
@onready var _builder: VoxelBuilder = $"../Builder"
@onready var _blocks := _player.world.block_set


func _ready() -> void:
	_builder.dig_time = _dig_time
	_builder.place_filter = _may_place
	_builder.dug.connect(_collect)
	_builder.placed.connect(_spend)
	inventory.changed.connect(_hold)
	_hold()


func _unhandled_input(event: InputEvent) -> void:
	if not _player.controls_enabled:
		return
	var is_done := false
	if event.is_action_pressed("dig"):
		swung.emit()
		is_done = _strike(_player.aim(_builder.reach))
	elif event.is_action_pressed("use"):
		is_done = _use(_player.aim(_builder.reach))
	if is_done:
		get_viewport().set_input_as_handled()


func _strike(hit: Dictionary) -> bool:
	var eye := _player.head.aim_origin()
	return creatures.strike(eye, hit.get("position", eye + _player.head.forward() * _builder.reach))


func _use(hit: Dictionary) -> bool:
	if hit and hit.block_id == Starter.CHEST:
		chest_opened.emit(hit.cell)
	elif hit and hit.block_id == _blocks.find_block("tnt").id and inventory.in_hand() != "tnt":
		explosives.light(hit.cell)
	elif inventory.in_hand() == FOOD and inventory.count(FOOD) and health.points < Health.FULL:
		inventory.add(FOOD, -1)
		health.points += FOOD_POINTS
	else:
		return false
	return true


func _hold() -> void:
	_builder.block_id = Blocks.id_of(inventory.in_hand(), _blocks)


func _dig_time(cell: Vector3i, block_id: int) -> float:
	var block := _player.block_of(block_id)
	var level := _player.world.get_layer_at(cell).get_fluid_level(cell)
	# A chest's items would go with it, and flowing water would come back without end.
	if chests.get_items(cell) or (level > 0 and level <= block.fluid_reach):
		return INF
	return Blocks.dig_seconds(block)


func _may_place(cell: Vector3i, _block_id: int) -> bool:
	var item := inventory.in_hand()
	if item == "seeds" and _player.world.get_voxel(cell + Vector3i.DOWN) not in SOIL:
		return false
	# These two would give way, and be lost.
	if _player.world.get_voxel(cell) in [Starter.TORCH, Starter.WHEAT]:
		return false
	return item != FOOD and inventory.count(item) > 0


func _collect(cell: Vector3i, block_id: int) -> void:
	var block_name := _player.block_of(block_id).resource_name
	var drops: Dictionary = Blocks.DROPS.get(block_name, {block_name: 1})
	for item: String in drops:
		inventory.add(item, drops[item])
	effects.crumble(_player.world.map_to_local(cell), 1.0, block_id)
	swung.emit()


func _spend(_cell: Vector3i, _block_id: int) -> void:
	inventory.add(inventory.in_hand(), -1)
	swung.emit()
