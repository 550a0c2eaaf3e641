@tool
extends RefCounted
## Changes to the target's layers, each one undo step.

const LayerMerge := preload("layer_merge.gd")
const PaintState := preload("../paint_state.gd")
const SceneAction := preload("scene_action.gd")

var _state: PaintState
var _undo_redo: EditorUndoRedoManager


func _init(state: PaintState, undo_redo: EditorUndoRedoManager) -> void:
	_state = state
	_undo_redo = undo_redo


static func select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)


func add() -> void:
	var layer := VoxelLayer.new()
	layer.name = "Layer"
	var action := _begin("Add Voxel Layer")
	action.add_node(_state.world, layer)
	action.commit()
	select(layer)


func toggle(layer: VoxelLayer) -> void:
	var action := _begin("Hide Voxel Layer" if layer.visible else "Show Voxel Layer")
	action.change(layer, &"visible", not layer.visible)
	action.commit()


func rename(layer: VoxelLayer, text: String) -> void:
	var wanted := text.strip_edges().validate_node_name()
	if wanted and wanted != layer.name and not SceneAction.is_borrowed(layer):
		var action := _begin("Rename Voxel Layer")
		action.change(layer, &"name", SceneAction.free_name(_state.world, wanted))
		action.commit()


func below(layer: VoxelLayer) -> VoxelLayer:
	var layers := _state.world.get_layers()
	var index := layers.find(layer)
	return layers[index - 1] if index > 0 else null


## Why a layer cannot be merged down, or nothing.
func merge_obstacle(upper: VoxelLayer) -> String:
	var lower := below(upper)
	if lower == null:
		return "There is no layer below this one."
	if upper.source:
		return "An endless layer cannot be merged down, since its land has no end."
	if upper.visible != lower.visible:
		return "Only one of the two layers is hidden. Show it first."
	return ""


## A layer that is more than its voxels, or that another scene owns, is emptied and stays.
func merge_down(upper: VoxelLayer, merge: LayerMerge) -> void:
	var world := _state.world
	var lower := below(upper)
	var stays := SceneAction.is_borrowed(upper) or upper.get_child_count() > 0
	stays = stays or upper.get_script() != null
	var has_voxels := upper.voxel_count > 0
	var old_edits: Variant = SceneAction.edits_of(lower)
	world.begin_patch()
	merge.write()
	if stays and has_voxels:
		upper.clear()
	var patch := world.end_patch()
	select(lower)
	var action := _begin("Merge Voxel Layer Down")
	action.keep_edits_of(lower)
	action.keep_edits_of(upper)
	action.restore_edits(lower, old_edits)
	action.play(patch)
	if not stays:
		action.remove_node(upper)
	action.commit()


func _begin(title: String) -> SceneAction:
	return SceneAction.new(_undo_redo, _state.world, title)
