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
const DEEPEST_PIT := Vector3(0, -256, 0)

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
@onready var connection: Connection = $Connection
@onready var screen: GameScreen = $Screen
@onready var saves: PlayerSaves = $PlayerSaves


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
	$Effects.meshes = BlockMeshes.new(world.block_set)
	player.process_mode = PROCESS_MODE_DISABLED
	if slot:
		day.time = slot.time
		saves.slot = slot
		saves.sign_in()


func end(reason := "") -> void:
	ended.emit(reason)


func _start() -> void:
	var cell := world.local_to_map(player.position)
	await world.wait_area(cell - NEAR, cell + NEAR)
	if player.position == player.home:
		_go_home()
	player.process_mode = PROCESS_MODE_INHERIT
	# Sand, rubble or a friend's block may land on the player.
	world.voxels_changed.connect(player.climb_out.unbind(3))
	started.emit()


func _respawn() -> void:
	var cell := world.local_to_map(player.position + Vector3.UP * 0.5)
	_go_home()
	health.points = Health.FULL
	chests.place_with_items(cell, inventory.take_all())
	screen.announce("You died. Your things are in a chest where you fell.", 6.0)


## Someone may have built on the place, or dug a pit there.
func _go_home() -> void:
	player.teleport(player.home)
	player.climb_out()
	player.teleport(player.position + world.move_box(player.bounds(), DEEPEST_PIT).motion)
