extends Node
## Opens and closes the door that the player aims at.
##
## A door is a column of equal voxels of a block with the shape `panel`. The set has a second block
## for its open state, whose name ends in "_open". So its whole state is in its cells.

signal toggled(cell: Vector3i, is_open: bool)

const VoxelPlayerBody := preload("player.gd")

const OPEN_SUFFIX := "_open"
const MAX_HEIGHT := 16
## A panel before it is turned, measured from its cell's centre.
const PANEL := AABB(Vector3(-0.5, -0.5, 0.375), Vector3(1.0, 1.0, 0.125))

@export var reach := 5.0

@onready var _player: VoxelPlayerBody = get_parent()


func _unhandled_input(event: InputEvent) -> void:
	if not _player.controls_enabled or not is_instance_valid(_player.world):
		return
	if not event.is_action_pressed(&"use"):
		return
	var world := _player.world
	var hit := _player.aim(reach)
	var other := other_state(world.block_set, hit.block_id) if hit else null
	if other == null:
		return
	# The same button places blocks.
	get_viewport().set_input_as_handled()
	if not (other.collidable and _would_hit_player(hit)) and toggle(hit.layer, hit.cell):
		toggled.emit(hit.cell, other.resource_name.ends_with(OPEN_SUFFIX))


## Opens or closes the door that has a voxel in [param cell], and says whether it did.
static func toggle(layer: VoxelLayer, cell: Vector3i) -> bool:
	var packed := _find_door(layer, cell)
	if packed == PackedVoxel.ABSENT:
		return false
	var other := other_state(_blocks_of(layer), PackedVoxel.block_id(packed))
	for at in cells_of(layer, cell):
		var partner := layer.get_packed(at) + layer.get_partner(at) - packed
		var kept := [layer.get_tile(at), layer.get_user_data(at), layer.get_cell_metadata(at)]
		layer.set_voxel(at, other.id, _swung(packed))
		if partner != PackedVoxel.ABSENT:
			layer.merge_voxel(at, PackedVoxel.block_id(partner), PackedVoxel.transform(partner))
		layer.set_tile(at, kept[0])
		layer.set_user_data(at, kept[1])
		layer.set_cell_metadata(at, kept[2])
	# A multiplayer client's edit may be refused.
	return _find_door(layer, cell) != packed


## All cells of the door that has a voxel in [param cell]; none if there is no door.
static func cells_of(layer: VoxelLayer, cell: Vector3i) -> Array[Vector3i]:
	var packed := _find_door(layer, cell)
	if packed == PackedVoxel.ABSENT:
		return []
	var cells: Array[Vector3i] = [cell]
	var up := Vector3i(VoxelTransform.to_basis(PackedVoxel.transform(packed)).y)
	for step: Vector3i in [up, -up]:
		var next := cell + step
		while cells.size() < MAX_HEIGHT and _find_door(layer, next) == packed:
			cells.append(next)
			next += step
	return cells


## The open block of a closed door, and the reverse; null for any other block.
static func other_state(blocks: VoxelBlockSet, id: int) -> VoxelBlock:
	var block := blocks.get_block(id) if blocks and id > 0 else null
	if block == null or block.shape != &"panel":
		return null
	var title := block.resource_name
	title = title.trim_suffix(OPEN_SUFFIX) if title.ends_with(OPEN_SUFFIX) else title + OPEN_SUFFIX
	# A game's own blocks may have these names too. Those that `find_block` gives belong together.
	var first := blocks.find_block(title)
	var is_first := blocks.find_block(block.resource_name) == block
	var found: VoxelBlock
	for other in blocks.blocks:
		if other and other.resource_name == title and other.shape == &"panel":
			if found == null or (other == first) == is_first:
				found = other
	return found


## The transform of a door's other state. Its hinge, at -X, stays where it is.
static func _swung(packed: int) -> int:
	var swing := VoxelTransform.compose(VoxelTransform.FLIP_X, VoxelTransform.TURN_270)
	return VoxelTransform.compose(swing, PackedVoxel.transform(packed))


## The packed voxel of a cell's door.
static func _find_door(layer: VoxelLayer, cell: Vector3i) -> int:
	for packed: int in [layer.get_packed(cell), layer.get_partner(cell)]:
		if packed >= 0 and other_state(_blocks_of(layer), PackedVoxel.block_id(packed)):
			return packed
	return PackedVoxel.ABSENT


static func _blocks_of(layer: VoxelLayer) -> VoxelBlockSet:
	var world := layer.get_parent() as VoxelWorld
	return world.block_set if world else null


func _would_hit_player(hit: Dictionary) -> bool:
	var world := _player.world
	var turn := VoxelTransform.to_basis(_swung(hit.packed)).scaled(world.cell_size)
	for cell in cells_of(hit.layer, hit.cell):
		var place := world.global_transform * Transform3D(turn, world.map_to_local(cell))
		if (place * PANEL).intersects(_player.bounds().grow(-0.02)):
			return true
	return false
