@tool
extends RefCounted
## Patterns in the ids of one world as it is now. Imported ones name their blocks.

const ModelImport := preload("../menu/model_import.gd")

## The blocks that the world lacks.
var new_blocks: Array[VoxelBlock] = []
## The world's set, or a copy with [member new_blocks].
var block_set: VoxelBlockSet
## The items that it was given, with each imported pattern converted.
var items: Array


## What is no imported pattern among [param originals] stays as it is.
func _init(world: VoxelWorld, originals: Array) -> void:
	block_set = world.block_set
	items = originals.duplicate()
	if not items.any(_is_imported):
		return
	var import := ModelImport.new(world)
	for index in items.size():
		if _is_imported(items[index]):
			items[index] = import.convert_pattern(items[index])
	new_blocks = import.get_new_blocks()
	if new_blocks:
		block_set = block_set.duplicate() if block_set else VoxelBlockSet.new()
		block_set.blocks = block_set.blocks + new_blocks


func _is_imported(item: Variant) -> bool:
	return item is VoxelPattern and not item.blocks.is_empty() and item.voxel_count > 0
