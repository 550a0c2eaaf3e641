@tool
extends RefCounted
## Imports into a world of its own, then moves the result over in one undo step.

const BlockIds := preload("../dock/block_ids.gd")
const SceneAction := preload("../dock/scene_action.gd")

var _scratch := VoxelWorld.new()
var _known_count := 0


func _init(world: VoxelWorld) -> void:
	# Copies, since the import runs on a thread. Ids that only voxels have get stand-ins.
	var blocks: Array[VoxelBlock] = []
	for id in BlockIds.taken(world):
		var block := BlockIds.block(world, id)
		blocks.append(block.duplicate() if block else VoxelBlock.new())
		blocks[-1].id = id
	_known_count = blocks.size()
	_scratch.chunk_size = world.chunk_size
	_scratch.block_set = VoxelBlockSet.new()
	_scratch.block_set.blocks = blocks


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_scratch.free()


## Safe on any thread.
func read(path: String) -> Error:
	return _scratch.import_model(path) as Error


## Adds what [method read] has read, and returns the new layer.
func commit(world: VoxelWorld, undo_redo: EditorUndoRedoManager) -> VoxelLayer:
	var layer := _scratch.get_layers()[0]
	layer.owner = null
	_scratch.remove_child(layer)
	var action := SceneAction.new(undo_redo, world, "Import Model")
	action.add_blocks(get_new_blocks())
	action.add_node(world, layer)
	action.commit()
	return layer


## Returns an imported pattern in the ids that the world has, or will have with the new blocks.
func convert_pattern(pattern: VoxelPattern) -> VoxelPattern:
	var layer := _scratch.add_layer()
	layer.paste(pattern, Vector3i.ZERO)
	return layer.copy(Vector3i.ZERO, pattern.size - Vector3i.ONE)


## The blocks that the world lacks for what has been read or converted.
func get_new_blocks() -> Array[VoxelBlock]:
	return _scratch.block_set.blocks.slice(_known_count)
