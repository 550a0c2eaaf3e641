@tool
extends RefCounted
## Reads a .vox file into a world of its own, then moves the result over in one undo step.

const BlockIds := preload("../dock/block_ids.gd")
const SceneAction := preload("../dock/scene_action.gd")

var _scratch := VoxelWorld.new()
var _taken_count := 0


func _init(world: VoxelWorld) -> void:
	# Stand-ins, so that the file's colours get ids that the real world does not use.
	var blocks: Array[VoxelBlock] = []
	for id in BlockIds.taken(world):
		blocks.append(VoxelBlock.new())
		blocks[-1].id = id
	_taken_count = blocks.size()
	_scratch.chunk_size = world.chunk_size
	_scratch.block_set = VoxelBlockSet.new()
	_scratch.block_set.blocks = blocks


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_scratch.free()


## Safe on any thread.
func read(path: String) -> Error:
	return _scratch.import_vox(path) as Error


## Returns the new layer.
func commit(world: VoxelWorld, undo_redo: EditorUndoRedoManager) -> VoxelLayer:
	var layer := _scratch.get_layers()[0]
	layer.owner = null
	_scratch.remove_child(layer)
	var action := SceneAction.new(undo_redo, world, "Import MagicaVoxel File")
	var block_set := action.edit_block_set()
	var blocks := block_set.blocks + _scratch.block_set.blocks.slice(_taken_count)
	action.change(block_set, &"blocks", blocks)
	action.add_node(world, layer)
	action.commit()
	return layer
