@tool
extends VBoxContainer
## The blocks to paint with, and the buttons that change them.

signal file_requested

const BlockEdits := preload("block_edits.gd")
const BlockIds := preload("block_ids.gd")
const PaintState := preload("../paint_state.gd")
const Thumbnails := preload("thumbnails.gd")
const Widgets := preload("widgets.gd")

## How many plain colours a world with no blocks is offered.
const _PLAIN_IDS := 12

var search := LineEdit.new()
var items := ItemList.new()
var thumbnails := Thumbnails.new(Widgets.scaled(48))

var _state: PaintState
var _edits: BlockEdits
var _remove: Button
var _ids: Array[int] = []


func _init(state: PaintState, edits: BlockEdits) -> void:
	_state = state
	_edits = edits

	var bar := HBoxContainer.new()
	add_child(bar)
	search.placeholder_text = "Filter Blocks"
	search.tooltip_text = "Filter by name, shape or id."
	search.clear_button_enabled = true
	search.size_flags_horizontal = SIZE_EXPAND_FILL
	search.text_changed.connect(refresh.unbind(1))
	theme_changed.connect(func() -> void: search.right_icon = Widgets.icon(&"Search"))
	bar.add_child(search)
	Widgets.add_button(bar, &"Add", "Add a block.", _add)
	var hint := "Make blocks from an image or a model. You can also drop files and folders here."
	Widgets.add_button(bar, &"Image", hint, file_requested.emit)
	Widgets.add_button(bar, &"Duplicate", "Duplicate the selected block.", _duplicate)
	var tooltip := "Remove the selected block. Its voxels stay, as plain cubes."
	_remove = Widgets.add_button(bar, &"Remove", tooltip, _remove_selected)

	items.icon_mode = ItemList.ICON_MODE_TOP
	items.max_columns = 0
	items.max_text_lines = 2
	items.same_column_width = true
	items.fixed_icon_size = Vector2i.ONE * Widgets.scaled(48)
	items.custom_minimum_size.y = Widgets.scaled(90)
	items.size_flags_vertical = SIZE_EXPAND_FILL
	items.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	items.theme_type_variation = &"ItemListSecondary"
	items.add_theme_font_size_override(&"font_size", Widgets.scaled(12))
	# Letters are the tools' keys.
	items.allow_search = false
	items.item_selected.connect(func(index: int) -> void: state.block_id = _ids[index])
	items.resized.connect(_fit_columns)
	add_child(items)
	thumbnails.rendered.connect(items.queue_redraw)
	add_child(thumbnails)


func refresh() -> void:
	var world := _state.world
	var ids := _shown_ids(world)
	var is_new_list := ids != _ids
	_ids = ids
	items.item_count = ids.size()
	for index in ids.size():
		var id := ids[index]
		var block := BlockIds.block(world, id)
		var label := BlockIds.label(world, id)
		var kind := "has no block yet: edit it to make one"
		if block:
			kind = "custom mesh" if block.custom_mesh else String(block.shape)
			kind = "scene" if block.scene and block.scene_only else kind
		items.set_item_text(index, _wrap(label))
		items.set_item_icon(index, thumbnails.texture(id))
		items.set_item_tooltip(index, "%s\nId %d, %s" % [label, id, kind])
		items.set_item_metadata(index, id)
	var index := ids.find(_state.block_id)
	if index < 0:
		items.deselect_all()
	elif is_new_list or not items.is_selected(index):
		items.select(index)
		items.ensure_current_is_visible()
	_remove.disabled = BlockIds.block(world, _state.block_id) == null


# The columns share the width, which leaves the most room for names.
func _fit_columns() -> void:
	var margins := items.get_theme_stylebox(&"panel").get_minimum_size().x
	var width := items.size.x - margins - items.get_v_scroll_bar().get_combined_minimum_size().x
	var gap := items.get_theme_constant(&"h_separation") + Widgets.scaled(1)
	var columns := maxi(floori(width / (Widgets.scaled(68) + gap)), 1)
	items.fixed_column_width = maxi(floori(width / columns) - gap, Widgets.scaled(48))
	for index in items.item_count:
		items.set_item_text(index, _wrap(items.get_item_text(index)))


# Left to itself, the list breaks lines in the middle of words.
func _wrap(label: String) -> String:
	var text := label.replace("_", " ").replace("\n", " ")
	var font := items.get_theme_font(&"font")
	var font_size := items.get_theme_font_size(&"font_size")
	var end := text.length()
	while end > 0:
		var line := font.get_string_size(text.left(end), HORIZONTAL_ALIGNMENT_LEFT, -1, font_size)
		if line.x <= items.fixed_column_width:
			return (text.left(end) + "\n" + text.substr(end + 1)).strip_edges()
		end = text.rfind(" ", end - 1)
	return text


func _shown_ids(world: VoxelWorld) -> Array[int]:
	var defined := BlockIds.defined(world)
	var others := BlockIds.taken(world)
	others[_state.block_id] = true
	if defined.is_empty():
		for id in _PLAIN_IDS:
			others[id + 1] = true
	others.sort()
	# The set's own order first.
	defined.merge(others)
	var words := search.text.to_lower().split(" ", false)
	var ids: Array[int] = []
	for id in defined:
		if id > 0 and _matches(world, id, words):
			ids.append(id)
	return ids


func _matches(world: VoxelWorld, id: int, words: PackedStringArray) -> bool:
	var block := BlockIds.block(world, id)
	var text := "%s %s" % [BlockIds.label(world, id), block.shape if block else &""]
	for word in words:
		if not text.containsn(word) and word != str(id):
			return false
	return true


func _add() -> void:
	search.clear()
	_edits.add_plain()


func _duplicate() -> void:
	_edits.duplicate_block(_state.block_id)


func _remove_selected() -> void:
	_edits.remove(_state.block_id)
