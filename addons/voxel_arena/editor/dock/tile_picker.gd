@tool
extends VBoxContainer
## Chooses the paint tile, or the tiles of the selected block, from the atlas.

const AtlasView := preload("atlas_view.gd")
const BlockEdits := preload("block_edits.gd")
const BlockIds := preload("block_ids.gd")
const PaintState := preload("../paint_state.gd")
const Widgets := preload("widgets.gd")

## What a click can set, and the faces that it means.
const _TARGETS := {
	"Tile to Paint With": [],
	"Block: All Faces": [0, 1, 2, 3, 4, 5],
	"Block: Top": [2],
	"Block: Sides": [0, 1, 4, 5],
	"Block: Bottom": [3],
	"Block: +X Side": [0],
	"Block: -X Side": [1],
	"Block: +Z Side": [4],
	"Block: -Z Side": [5],
}

var target := OptionButton.new()
var view := AtlasView.new()

var _state: PaintState
var _edits: BlockEdits
var _bar := HBoxContainer.new()
var _scroll := ScrollContainer.new()
var _clear: Button
var _hint: Label


func _init(state: PaintState, edits: BlockEdits) -> void:
	_state = state
	_edits = edits
	add_child(_bar)
	for title: String in _TARGETS:
		target.add_item(title)
	target.tooltip_text = "What a click on the atlas sets."
	target.fit_to_longest_item = false
	target.size_flags_horizontal = SIZE_EXPAND_FILL
	target.item_selected.connect(refresh.unbind(1))
	_bar.add_child(target)
	_clear = Widgets.add_button(_bar, &"Clear", "Take the tile off these faces.", _choose.bind(-1))

	_scroll.size_flags_vertical = SIZE_EXPAND_FILL
	_scroll.custom_minimum_size.y = Widgets.scaled(48)
	_scroll.resized.connect(refresh)
	add_child(_scroll)
	view.slot_clicked.connect(_choose)
	_scroll.add_child(view)
	_hint = Widgets.add_hint(self, "There is no atlas yet. Drop a sheet of tiles here to make one.")


func refresh() -> void:
	if not is_instance_valid(_state.world):
		return
	var block_set := _state.world.block_set
	var has_atlas := block_set != null and block_set.atlas != null
	_bar.visible = has_atlas
	_scroll.visible = has_atlas
	_hint.visible = not has_atlas
	if not has_atlas:
		return
	var width := _scroll.size.x - _scroll.get_v_scroll_bar().get_combined_minimum_size().x
	view.show_atlas(block_set, width)
	var block := BlockIds.block(_state.world, _state.block_id)
	var slots := BlockEdits.face_slots(block)
	var images := BlockEdits.face_textures(block)
	var marked := _faces().map(func(face: int) -> int: return -1 if images[face] else slots[face])
	view.marked = PackedInt32Array(marked if marked else [_state.tile])
	_clear.disabled = _faces().all(
		func(face: int) -> bool: return slots[face] < 0 and images[face] == null
	)


func _faces() -> Array:
	return _TARGETS.values()[target.selected]


func _choose(slot: int) -> void:
	if _faces().is_empty():
		_state.tile = slot
	else:
		_edits.set_tiles(_state.block_id, _faces(), slot)
