@tool
extends RefCounted
## Edits to one layer that become one step of the scene's history.

const SceneAction := preload("../dock/scene_action.gd")

var layer: VoxelLayer

var _undo_redo: EditorUndoRedoManager
var _world: VoxelWorld
var _title: String
var _old_edits: Variant


func _init(undo_redo: EditorUndoRedoManager, of_layer: VoxelLayer, title: String) -> void:
	_undo_redo = undo_redo
	layer = of_layer
	_world = layer.get_parent()
	_title = title
	_old_edits = SceneAction.edits_of(layer)
	_world.begin_patch()


## [param add_more] may add to the step's [SceneAction]. Gives the patch, or null if it is empty.
func commit(add_more := Callable()) -> VoxelPatch:
	if not SceneAction.can_edit(_world) or not is_instance_valid(layer):
		cancel()
		return null
	var patch := _world.end_patch()
	if patch.is_empty():
		return null
	var action := SceneAction.new(_undo_redo, _world, _title)
	action.keep_edits_of(layer)
	action.restore_edits(layer, _old_edits)
	action.play(patch)
	if add_more.is_valid():
		add_more.call(action)
	# The voxels are in place already, so the step is run only if it has an instance to open.
	_undo_redo.commit_action(layer.owner != EditorInterface.get_edited_scene_root())
	return patch


func cancel() -> void:
	if is_instance_valid(_world):
		_world.revert_patch(_world.end_patch())
		if _old_edits != null and is_instance_valid(layer):
			layer.data = _old_edits
