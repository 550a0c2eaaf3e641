extends Node
## Digs, places and picks what the player aims at. Without this node, the player only moves.

signal dug(cell: Vector3i, block_id: int)
signal placed(cell: Vector3i, block_id: int)

const VoxelPlayerBody := preload("player.gd")
const VoxelPlayerDoors := preload("doors.gd")
const VoxelPlayerPlacement := preload("placement.gd")

const REPEAT_SECONDS := 0.22
const MAX_BLOCK_ID := 8388607

## The block in hand.
@export var block_id := 1:
	set(id):
		block_id = clampi(id, 0, MAX_BLOCK_ID)
@export var reach := 9.0
## Where blocks go. Without one, each goes into the layer of the block that it is placed against.
@export var layer: VoxelLayer
## Whether the wheel and the middle button set [member block_id]. A game with a hotbar does that.
@export var can_choose := true

## Takes a cell and its block's id, and returns for how many seconds the button must be held to dig
## it: INF for never. Without it, digging takes no time.
var dig_time: Callable
## Takes a cell and a block's id, and returns whether that block may be placed there.
var place_filter: Callable
## How far the block in view has been dug, from 0 to 1.
var dig_progress := 0.0
var world: VoxelWorld:
	get:
		return player.world if is_instance_valid(player.world) else null

var _held := &""
var _until_repeat := 0.0
var _dig_cell: Vector3i

@onready var player: VoxelPlayerBody = get_parent()
@onready var _outline: MeshInstance3D = $Outline
@onready var _title: Label = $Hud/Block


func _process(delta: float) -> void:
	if not world:
		return
	_until_repeat -= delta
	if _held and not (player.controls_enabled and Input.is_action_pressed(_held)):
		_held = &""
	if _held != &"dig":
		dig_progress = 0.0
	if _held and _until_repeat <= 0.0:
		if _held == &"dig" and dig_time.is_valid():
			_dig_for(delta, _aim(reach))
		else:
			_use(_held)
	var hit := _aim(reach)
	_outline.visible = not hit.is_empty()
	if hit:
		var box := Basis.from_scale(world.cell_size * 1.006)
		_outline.transform = world.global_transform * Transform3D(box, world.map_to_local(hit.cell))
		var material := _outline.mesh.surface_get_material(0) as ShaderMaterial
		material.set_shader_parameter(&"progress", dig_progress)
	var title := player.block_of(block_id).resource_name.capitalize() if block_id else ""
	_title.text = title if title else "Block %d" % block_id


func _unhandled_input(event: InputEvent) -> void:
	for action: StringName in [&"dig", &"place", &"pick", &"next_block", &"previous_block"]:
		if world and player.controls_enabled and event.is_action_pressed(action):
			_held = action if action in [&"dig", &"place"] else _held
			_use(action)


func _use(action: StringName) -> void:
	_until_repeat = REPEAT_SECONDS
	var hit := _aim(reach)
	if action in [&"next_block", &"previous_block"] and can_choose:
		_cycle(1 if action == &"next_block" else -1)
	elif action == &"dig" and dig_time.is_valid():
		_until_repeat = 0.0
		_dig_for(0.0, hit)
	elif hit and action == &"dig":
		_dig(hit)
	elif hit and action == &"place" and block_id:
		_place(hit)
	elif hit and action == &"pick" and can_choose:
		block_id = hit.block_id


func _cycle(step: int) -> void:
	var blocks: Array = world.block_set.blocks if world.block_set else []
	blocks = blocks.filter(func(block: VoxelBlock) -> bool: return block != null)
	if blocks:
		block_id = blocks[posmod(blocks.find(player.block_of(block_id)) + step, blocks.size())].id
	else:
		block_id = maxi(block_id + step, 1)


## A fluid can be aimed at only while it is in hand, so that one can build on a lake's bed.
func _aim(distance: float) -> Dictionary:
	return player.aim(distance, block_id)


func _dig_for(seconds: float, hit: Dictionary) -> void:
	if hit.is_empty() or hit.cell != _dig_cell:
		dig_progress = 0.0
	if hit.is_empty():
		return
	_dig_cell = hit.cell
	var needed: float = dig_time.call(hit.cell, hit.block_id)
	dig_progress += seconds / needed if needed > 0.0 else 1.0
	if dig_progress >= 1.0:
		dig_progress = 0.0
		_until_repeat = REPEAT_SECONDS
		_dig(hit)


func _dig(hit: Dictionary) -> void:
	# Of a merged cell, only the shape that was hit goes.
	var before := _shapes(hit.layer, hit.cell)
	var door := VoxelPlayerDoors.cells_of(hit.layer, hit.cell)
	for cell: Vector3i in door if _is_door(hit.block_id) else [hit.cell]:
		hit.layer.unmerge_voxel(cell, hit.packed)
	if _shapes(hit.layer, hit.cell) != before:
		dug.emit(hit.cell, hit.block_id)


func _place(hit: Dictionary) -> void:
	var target: VoxelLayer = layer if layer else hit.layer
	var spot := VoxelPlayerPlacement.new(player, target, block_id, hit)
	if not _may_place(spot.cell):
		return
	var before := _shapes(target, spot.cell)
	if not spot.merges:
		target.set_voxel(spot.cell, block_id, spot.transform)
	elif target.can_merge(spot.cell, block_id, spot.transform):
		target.merge_voxel(spot.cell, block_id, spot.transform)
	if _shapes(target, spot.cell) == before:
		return
	var above := spot.cell + Vector3i.UP
	if _is_door(block_id) and world.get_voxel(above) == 0 and _may_place(above):
		target.set_voxel(above, block_id, spot.transform)
	placed.emit(spot.cell, block_id)


func _may_place(cell: Vector3i) -> bool:
	if _is_in_the_way(cell):
		return false
	return not place_filter.is_valid() or place_filter.call(cell, block_id)


## Whether the block in hand would be inside the player.
func _is_in_the_way(cell: Vector3i) -> bool:
	var box := world.global_transform * AABB(Vector3(cell) * world.cell_size, world.cell_size)
	return player.block_of(block_id).collidable and box.intersects(player.bounds().grow(-0.02))


func _is_door(id: int) -> bool:
	return VoxelPlayerDoors.other_state(world.block_set, id) != null


## An edit may be refused, as on a multiplayer client, so the signals go by what a cell holds.
func _shapes(of: VoxelLayer, cell: Vector3i) -> Vector2i:
	return Vector2i(of.get_packed(cell), of.get_partner(cell))
