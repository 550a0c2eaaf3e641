@tool
extends RefCounted
## Stands for the selected block in an inspector.
##
## An inspector would put a change to an external block in the global history, and refuse one to
## a block from another scene. Through this, both become steps of the world's own scene.

const BlockEdits := preload("block_edits.gd")
const BlockIds := preload("block_ids.gd")
const PaintState := preload("../paint_state.gd")
const SceneAction := preload("scene_action.gd")

## In capitals, to differ from any field of a script.
const _NAME := &"Name"

var _state: PaintState
var _edits: BlockEdits
var _defaults := VoxelBlock.new()
var _stand_in: VoxelBlock


func _init(state: PaintState, edits: BlockEdits) -> void:
	_state = state
	_edits = edits


func _get_property_list() -> Array[Dictionary]:
	var block := _block()
	if block == null:
		return []
	var list: Array[Dictionary] = [
		{name = _NAME, type = TYPE_STRING, usage = PROPERTY_USAGE_EDITOR}
	]
	var properties := ClassDB.class_get_property_list(&"VoxelBlock", true)
	if block.get_script():
		properties += (block.get_script() as Script).get_script_property_list()
	var hints := {}
	for property in block.get_property_list():
		hints[property.name] = property
	for property in properties:
		var shown: Dictionary = hints.get(property.name, property)
		if shown.name == "id":
			# Voxels store the id, and would lose their block.
			shown.usage |= PROPERTY_USAGE_READ_ONLY
		list.append(shown)
	return list


func _get(property: StringName) -> Variant:
	return _block().get(_real(property)) if _is_forwarded(property) else null


func _set(property: StringName, value: Variant) -> bool:
	if not _is_forwarded(property):
		return false
	var title := "Set %s of Voxel Block %d" % [property, _state.block_id]
	_edits.change(title, _state.block_id, {_real(property): value}, true)
	return true


func _property_can_revert(property: StringName) -> bool:
	return property not in [&"id", &"script"] and property in _defaults


func _property_get_revert(property: StringName) -> Variant:
	return _defaults.get(property)


# The inspector looks for these two by name.
func _dont_undo_redo() -> bool:
	return true


func _hide_script_from_inspector() -> bool:
	return true


func _real(property: StringName) -> StringName:
	return &"resource_name" if property == _NAME else property


func _is_forwarded(property: StringName) -> bool:
	return property != &"script" and _block() != null and _real(property) in _block()


func _block() -> VoxelBlock:
	if _state == null or not SceneAction.can_edit(_state.world):
		return null
	var block := BlockIds.block(_state.world, _state.block_id)
	if block == null and (_stand_in == null or _stand_in.id != _state.block_id):
		_stand_in = BlockIds.block_or_default(_state.world, _state.block_id)
	return block if block else _stand_in
