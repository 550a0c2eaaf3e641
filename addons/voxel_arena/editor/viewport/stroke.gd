@tool
extends RefCounted
## Edits to one layer that become one step of the scene's history.

const PatternMatch := preload("pattern_match.gd")
const SceneAction := preload("../dock/scene_action.gd")

var layer: VoxelLayer

var _undo_redo: EditorUndoRedoManager
var _world: VoxelWorld
var _title: String
var _old_edits: Variant
var _old_block_set: VoxelBlockSet
var _new_blocks: Array[VoxelBlock] = []


func _init(undo_redo: EditorUndoRedoManager, of_layer: VoxelLayer, title: String) -> void:
	_undo_redo = undo_redo
	layer = of_layer
	_world = layer.get_parent()
	_title = title
	_old_edits = SceneAction.edits_of(layer)
	_old_block_set = _world.block_set
	_world.begin_patch()


## Makes the blocks that the world lacks a part of the step. Until then it has a copy of its set.
func add_blocks(matched: PatternMatch) -> void:
	if matched.new_blocks:
		_new_blocks.append_array(matched.new_blocks)
		_world.block_set = matched.block_set


## [param add_more] may add to the step's [SceneAction]. Gives the patch, or null if it is empty.
func commit(add_more := Callable()) -> VoxelPatch:
	if not SceneAction.can_edit(_world) or not is_instance_valid(layer):
		cancel()
		return null
	var patch := _world.end_patch()
	_restore_block_set()
	if patch.is_empty():
		return null
	var action := SceneAction.new(_undo_redo, _world, _title)
	action.keep_edits_of(layer)
	action.add_blocks(_new_blocks)
	action.restore_edits(layer, _old_edits)
	action.play(patch)
	if add_more.is_valid():
		add_more.call(action)
	# The voxels are in place already, so the step is run only if it has more to do.
	var is_in_instance := layer.owner != EditorInterface.get_edited_scene_root()
	_undo_redo.commit_action(is_in_instance or not _new_blocks.is_empty())
	return patch


func cancel() -> void:
	if is_instance_valid(_world):
		_world.revert_patch(_world.end_patch())
		_restore_block_set()
		if _old_edits != null and is_instance_valid(layer):
			layer.data = _old_edits


func _restore_block_set() -> void:
	if _new_blocks:
		_world.block_set = _old_block_set
