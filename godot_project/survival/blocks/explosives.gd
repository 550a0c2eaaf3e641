class_name Explosives
extends Node
## Lights TNT and blows it up. The world's [member VoxelWorld.auto_detach] then drops what hangs.

## On every peer.
signal exploded(point: Vector3, radius: float)

const RADIUS := 6.0
const POWER := 12.0
const FUSE_TICKS := 60
## Other TNT within this box is lit too, with a short fuse.
const CHAIN_REACH := Vector3i(4, 4, 4)
const CHAIN_TICKS := 8

@export var world: VoxelWorld
@export var land: VoxelLayer
@export var effects: Effects

@onready var _tnt := world.block_set.find_block("tnt")
@onready var _lit_tnt: Fuse = world.block_set.find_block("lit_tnt")


func _ready() -> void:
	_lit_tnt.burnt_down.connect(_explode)
	effects.meshes = BlockMeshes.new(world.block_set)


func light(cell: Vector3i) -> void:
	# Only the host has ticks.
	_light.rpc_id(1, cell, FUSE_TICKS)


@rpc("any_peer", "call_local")
func _light(cell: Vector3i, ticks: int) -> void:
	if land.get_voxel(cell) == _tnt.id:
		land.set_voxel(cell, _lit_tnt.id)
		land.schedule_tick(cell, ticks)


func _explode(cell: Vector3i) -> void:
	land.erase_voxel(cell)
	for other in land.find_cells(cell - CHAIN_REACH, cell + CHAIN_REACH, _tnt.id):
		_light(other, CHAIN_TICKS)
	world.explode(cell, RADIUS, POWER)
	_show.rpc(world.map_to_local(cell))


@rpc("call_local")
func _show(point: Vector3) -> void:
	effects.explode(point, RADIUS, [Starter.DIRT, Starter.PLANKS, Starter.COBBLESTONE])
	exploded.emit(point, RADIUS)
