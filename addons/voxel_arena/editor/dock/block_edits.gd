@tool
extends RefCounted
## Changes to the target's blocks, each one undo step.

const BlockIds := preload("block_ids.gd")
const PaintState := preload("../paint_state.gd")
const SceneAction := preload("scene_action.gd")

var _state: PaintState
var _undo_redo: EditorUndoRedoManager


func _init(state: PaintState, undo_redo: EditorUndoRedoManager) -> void:
	_state = state
	_undo_redo = undo_redo


## Gives the blocks free ids, and selects the first. [param set_properties] go to the block set,
## and [param changes] has properties for the old blocks, by their ids.
func add(title: String, blocks: Array[VoxelBlock], set_properties := {}, changes := {}) -> void:
	var taken := BlockIds.taken(_state.world)
	var id := 0
	for block in blocks:
		id += 1
		while id in taken:
			id += 1
		block.id = id
	var action := SceneAction.new(_undo_redo, _state.world, title)
	var block_set := action.edit_block_set()
	for property: StringName in set_properties:
		action.change(block_set, property, set_properties[property])
	for old_id: int in changes:
		for property: StringName in changes[old_id]:
			action.change(block_set.get_block(old_id), property, changes[old_id][property])
	action.change(block_set, &"blocks", block_set.blocks + blocks)
	action.commit()
	if blocks:
		_state.block_id = blocks[0].id


func add_plain() -> void:
	add("Add Voxel Block", [VoxelBlock.new()])


func duplicate_block(id: int) -> void:
	var copy := BlockIds.copy(BlockIds.block_or_default(_state.world, id))
	var stem := RegEx.create_from_string(" \\d+$").sub(copy.resource_name, "")
	var number := 1
	while copy.resource_name and _state.world.block_set.find_block(copy.resource_name):
		number += 1
		copy.resource_name = "%s %d" % [stem, number]
	copy.name_aliases = []
	add("Duplicate Voxel Block", [copy])


## Voxels of that id stay, as plain cubes.
func remove(id: int) -> void:
	var place := BlockIds.defined(_state.world).keys().find(id)
	if place < 0:
		return
	var action := SceneAction.new(_undo_redo, _state.world, "Remove Voxel Block")
	var block_set := action.edit_block_set()
	var blocks := block_set.blocks.duplicate()
	blocks.erase(block_set.get_block(id))
	action.change(block_set, &"blocks", blocks)
	action.commit()
	var left := BlockIds.defined(_state.world).keys()
	if _state.block_id == id and not left.is_empty():
		_state.block_id = left[mini(place, left.size() - 1)]


## Sets properties of an id's block, which is made if there is none.
func change(title: String, id: int, properties: Dictionary, is_dragged := false) -> void:
	var merge := UndoRedo.MERGE_ENDS if is_dragged else UndoRedo.MERGE_DISABLE
	var action := SceneAction.new(_undo_redo, _state.world, title, merge)
	var block_set := action.edit_block_set()
	var blocks := block_set.blocks.duplicate()
	var block := block_set.get_block(id)
	if block == null:
		block = BlockIds.block_or_default(_state.world, id)
		blocks.append(block)
	action.change(block_set, &"blocks", blocks)
	for property: StringName in properties:
		action.change(block, property, properties[property])
	action.commit()


## Gives faces a slot, or none for -1, in place of their images. They count as in
## [member VoxelBlock.face_tiles].
func set_tiles(id: int, faces: Array, slot: int) -> void:
	var block := BlockIds.block_or_default(_state.world, id)
	var tiles := face_slots(block)
	var images := face_textures(block)
	for face: int in faces:
		tiles[face] = slot
		images[face] = null
	if tiles == face_slots(block) and images == face_textures(block):
		return
	var properties := {tile = block.tile, face_tiles = tiles}
	if tiles.count(slot) == tiles.size():
		properties = {tile = slot, face_tiles = PackedInt32Array()}
	elif slot < 0:
		# A face with -1 would fall back on the block's tile.
		properties.tile = -1
	if images != face_textures(block):
		if images.count(null) == images.size():
			images.clear()
		properties.merge({tile_texture = null, face_textures = images})
	if BlockIds.block(_state.world, id) == null:
		# The id's stand-in colour would tint the tile.
		properties.color = Color.WHITE
	change("Set Voxel Block Tiles", id, properties)


## The image that each of the six faces shows, or null.
static func face_textures(block: VoxelBlock) -> Array[Texture2D]:
	var images: Array[Texture2D] = []
	if block:
		images.assign(block.face_textures)
	images.resize(6)
	for face in images.size():
		if block and images[face] == null:
			images[face] = block.tile_texture
	return images


## The slot that each of the six faces shows unless it has an image, or -1.
static func face_slots(block: VoxelBlock) -> PackedInt32Array:
	var slots := PackedInt32Array([-1, -1, -1, -1, -1, -1])
	if block:
		var own := block.face_tiles
		for face in slots.size():
			slots[face] = own[face] if face < own.size() and own[face] >= 0 else block.tile
	return slots
