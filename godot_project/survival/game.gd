class_name Game
extends Node3D
## One game, as its host or as a guest. Each child has one job, and game.tscn connects them.
##
## The world is at the origin and has cells of one metre, so its local points are also global.

signal started
signal ended(reason: String)

## How far around the player the land is loaded before the game starts.
const NEAR := Vector3i(16, 16, 16)
const BESIDE_THE_WELL := Vector3i(0, 0, 8)

## Null for a guest. Set it before the game enters the tree.
var slot: SaveSlot

@onready var world: VoxelWorld = $World
@onready var land: VoxelLayer = $World/Land
@onready var day: DayCycle = $Day
@onready var player: Player = $Player
@onready var inventory: Inventory = $Inventory
@onready var health: Health = $Health
@onready var chests: Chests = $Chests
@onready var creatures: Creatures = $Creatures
@onready var friends: Friends = $Friends
@onready var screen: GameScreen = $Screen
@onready var progress: Progress = $Progress


func _enter_tree() -> void:
	# The children need these in their _ready, which comes before this node's.
	$World.block_set = Blocks.make_set()
	$World.database_path = slot.database_path if slot else ""


func _ready() -> void:
	var terrain: VoxelTerrainSource = land.source
	var well: Vector3i = terrain.find_structure(terrain.biomes[0].structures[0], Vector3i.ZERO)
	player.home = world.map_to_local(well + BESIDE_THE_WELL)
	player.lowest_y = -INF
	player.teleport(player.home)
	player.process_mode = PROCESS_MODE_DISABLED
	if slot:
		day.time = slot.time
		progress.slot = slot
		progress.sign_in()


func end(reason := "") -> void:
	ended.emit(reason)


func _start() -> void:
	var cell := world.local_to_map(player.position)
	await world.wait_area(cell - NEAR, cell + NEAR)
	player.process_mode = PROCESS_MODE_INHERIT
	# Sand, rubble or a friend's block may land on the player.
	world.voxels_changed.connect(player.climb_out.unbind(3))
	started.emit()


func _respawn() -> void:
	var cell := world.local_to_map(player.position + Vector3.UP * 0.5)
	player.teleport(player.home)
	player.climb_out()
	health.points = Health.FULL
	chests.leave(cell, inventory.take_all())
	screen.announce("You died. Your things are in a chest where you fell.", 6.0)
