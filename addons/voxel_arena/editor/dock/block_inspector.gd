@tool
extends MarginContainer
## The selected block's properties.
##
## The main inspector cannot serve: showing a block there deselects the world, which ends painting.

const BlockEdits := preload("block_edits.gd")
const BlockProxy := preload("block_proxy.gd")
const PaintState := preload("../paint_state.gd")

var inspector := EditorInspector.new()

var _state: PaintState
var _proxy: BlockProxy
var _shown := []


func _init(state: PaintState, edits: BlockEdits) -> void:
	_state = state
	_proxy = BlockProxy.new(state, edits)
	inspector.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	add_child(inspector)
	visibility_changed.connect(refresh)


func _exit_tree() -> void:
	_shown = []
	inspector.edit(null)


func refresh() -> void:
	var has_block := is_visible_in_tree() and is_instance_valid(_state.world)
	var wanted := [_state.world.get_instance_id(), _state.block_id] if has_block else []
	# It follows changed values by itself, and building it anew would end a drag.
	if wanted != _shown:
		_shown = wanted
		inspector.edit(null)
		inspector.edit(_proxy if has_block else null)
