@tool
extends Node
## Gives a world that the user adds a layer and its own copy of the starter blocks.

signal world_added

const BlockIds := preload("dock/block_ids.gd")
const SceneAction := preload("dock/scene_action.gd")

const _STARTER := "../starter/starter_blocks.tres"

var _undo_redo: EditorUndoRedoManager
## From each world that was set up here to its layer, by instance id.
var _layers: Dictionary[int, int] = {}


func _init(undo_redo: EditorUndoRedoManager) -> void:
	_undo_redo = undo_redo


func _enter_tree() -> void:
	get_tree().node_added.connect(_on_node_added)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_added)


## For a world that has come by some other way, or has lost its layers: a step of its own.
func add_first_layer(world: VoxelWorld) -> VoxelLayer:
	var action := SceneAction.new(_undo_redo, world, "Add Voxel Layer")
	var layer := VoxelLayer.new()
	layer.name = "Layer"
	action.add_node(world, layer)
	if world.block_set == null:
		action.change(world, &"block_set", _copy_starter_blocks())
	action.commit()
	return layer


func _on_node_added(node: Node) -> void:
	if node is not VoxelWorld:
		return
	# Opening a scene also adds nodes, but not as a step of the history.
	if node.get_instance_id() in _layers or _undo_redo.is_committing_action():
		_set_up.call_deferred(node.get_instance_id())


## This is no step of its own, so that one undo takes the world away with all that it was given.
func _set_up(id: int) -> void:
	var world := instance_from_id(id) as VoxelWorld
	if not SceneAction.can_edit(world):
		return
	var root := EditorInterface.get_edited_scene_root()
	if id in _layers:
		# Redoing the addition gives only the world its owner back.
		var layer := instance_from_id(_layers[id]) as Node
		if layer and layer.get_parent() == world and layer.owner == null:
			layer.owner = root
		return
	var is_own := world == root or (world.owner == root and world.scene_file_path.is_empty())
	if is_own and world.get_layers().is_empty():
		_layers[id] = world.add_layer("Layer").get_instance_id()
		if world.block_set == null:
			world.block_set = _copy_starter_blocks()
		world_added.emit()


func _copy_starter_blocks() -> VoxelBlockSet:
	var path: String = get_script().resource_path.get_base_dir().path_join(_STARTER).simplify_path()
	if not ResourceLoader.exists(path):
		return null
	var block_set: VoxelBlockSet = load(path).duplicate()
	# Before 4.5, a deep duplicate leaves out the resources in arrays.
	var blocks := block_set.blocks.duplicate()
	for index in blocks.size():
		blocks[index] = BlockIds.copy(blocks[index])
	block_set.blocks = blocks
	return block_set
