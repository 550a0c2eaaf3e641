class_name Explosives
extends Node
## Lights TNT and blows it up. The world's [member VoxelWorld.auto_detach] then drops what hangs.

## On every peer.
signal exploded(point: Vector3, radius: float)

const RADIUS := 6.0
const POWER := 12.0
const FUSE_TICKS := 60
## The fuse of other TNT that a blast reaches.
const CHAIN_TICKS := 8

@export var world: VoxelWorld
@export var land: VoxelLayer
@export var effects: Effects

@onready var _tnt := world.block_set.find_block("tnt")
@onready var _lit_tnt: LitTnt = world.block_set.find_block("lit_tnt")


func _ready() -> void:
	_lit_tnt.burnt_down.connect(_explode)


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
	var reach := Vector3i.ONE * ceili(RADIUS)
	for other in land.find_cells(cell - reach, cell + reach, _tnt.id):
		if other.distance_to(cell) <= RADIUS:
			_light(other, CHAIN_TICKS)
	world.explode(cell, RADIUS, POWER)
	_show.rpc(world.map_to_local(cell))


@rpc("call_local")
func _show(point: Vector3) -> void:
	effects.explode(point, RADIUS, [Starter.DIRT, Starter.PLANKS, Starter.COBBLESTONE])
	exploded.emit(point, RADIUS)
