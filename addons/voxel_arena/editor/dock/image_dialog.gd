@tool
extends ConfirmationDialog
## Turns dropped images into blocks, asking how to cut them where that is not plain.

const AtlasPacker := preload("atlas_packer.gd")
const BlockEdits := preload("block_edits.gd")
const PaintState := preload("../paint_state.gd")
const SceneAction := preload("scene_action.gd")
const Widgets := preload("widgets.gd")

var tile_width := SpinBox.new()
var tile_height := SpinBox.new()

var _state: PaintState
var _edits: BlockEdits
var _textures: Array[Texture2D] = []
var _preview := TextureRect.new()
var _summary := Label.new()


func _init(state: PaintState, edits: BlockEdits) -> void:
	_state = state
	_edits = edits
	title = "Make Blocks from Images"
	ok_button_text = "Make Blocks"
	confirmed.connect(_make_blocks)
	var column := VBoxContainer.new()
	add_child(column)
	_preview.custom_minimum_size = Vector2(Widgets.scaled(360), Widgets.scaled(220))
	_preview.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	_preview.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
	_preview.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	_preview.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_preview.draw.connect(_draw_cuts)
	column.add_child(_preview)

	var row := HBoxContainer.new()
	column.add_child(row)
	var label := Label.new()
	label.text = "Tile Size"
	row.add_child(label)
	for side: SpinBox in [tile_width, tile_height]:
		side.min_value = 1
		side.suffix = "px"
		side.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		side.value_changed.connect(_summarize.unbind(1))
		row.add_child(side)
	var whole := Button.new()
	whole.text = "Whole Image"
	whole.pressed.connect(func() -> void: _set_cut_size(_smallest()))
	row.add_child(whole)
	column.add_child(_summary)


## The textures among what is being dragged.
static func paths_in(drag_data: Variant) -> PackedStringArray:
	var paths := PackedStringArray()
	if drag_data is Dictionary and drag_data.get("type") in ["files", "files_and_dirs"]:
		for path: String in drag_data.files:
			var type := EditorInterface.get_resource_filesystem().get_file_type(path)
			if type and ClassDB.is_parent_class(type, &"Texture2D"):
				paths.append(path)
	return paths


func open(paths: PackedStringArray) -> void:
	_textures.clear()
	for path in paths:
		var texture := load(path) as Texture2D
		if texture == null or texture.get_image() == null:
			Widgets.alert(get_parent(), title, "The pixels of '%s' cannot be read." % path)
			return
		_textures.append(texture)
	var smallest := _smallest()
	tile_width.max_value = smallest.x
	tile_height.max_value = smallest.y
	var block_set := _state.world.block_set
	var usual := block_set.tile_size if block_set else Vector2i(16, 16)
	var is_sheet := _textures.size() == 1 and smallest % usual == Vector2i.ZERO
	_preview.texture = _textures[0]
	_set_cut_size(usual if is_sheet else smallest)
	if _tile_count() == _textures.size() and smallest == usual:
		_make_blocks()
	else:
		popup_centered()


func _smallest() -> Vector2i:
	var smallest := Vector2i.MAX
	for texture in _textures:
		smallest = smallest.min(texture.get_size())
	return smallest


func _cut_size() -> Vector2i:
	return Vector2i(int(tile_width.value), int(tile_height.value))


func _set_cut_size(cut_size: Vector2i) -> void:
	tile_width.value = cut_size.x
	tile_height.value = cut_size.y
	_summarize()


func _tile_count() -> int:
	var count := 0
	for texture in _textures:
		var grid := Vector2i(texture.get_size()) / _cut_size()
		count += grid.x * grid.y
	return count


func _summarize() -> void:
	var count := _tile_count()
	var block_set := _state.world.block_set
	_summary.text = "1 tile" if count == 1 else "%d tiles" % count
	if count > AtlasPacker.MAX_SLOTS:
		_summary.text += ", but an atlas holds at most %d" % AtlasPacker.MAX_SLOTS
	elif block_set and block_set.atlas and block_set.tile_size != _cut_size():
		var sides := [block_set.tile_size.x, block_set.tile_size.y]
		_summary.text += ", scaled to the atlas's %d×%d" % sides
	get_ok_button().disabled = count > AtlasPacker.MAX_SLOTS
	_preview.queue_redraw()


func _draw_cuts() -> void:
	if _preview.texture == null or _tile_count() > AtlasPacker.MAX_SLOTS:
		return
	var full := _preview.texture.get_size()
	var zoom := minf(_preview.size.x / full.x, _preview.size.y / full.y)
	var corner := (_preview.size - full * zoom) / 2.0
	var grid := Vector2i(full) / _cut_size()
	var tile := Vector2(_cut_size()) * zoom
	var color := get_theme_color(&"accent_color", &"Editor")
	for slot in grid.x * grid.y:
		var place := Vector2(AtlasPacker.place_of(slot, grid.x))
		_preview.draw_rect(Rect2(corner + place * tile, tile), color, false)


func _make_blocks() -> void:
	hide()
	if not SceneAction.can_edit(_state.world):
		return
	var packer := AtlasPacker.new(_state.world.block_set, _cut_size())
	for texture in _textures:
		packer.add(texture, _cut_size())
	if packer.problem():
		Widgets.alert(get_parent(), title, packer.problem())
	else:
		_edits.add("Make Voxel Blocks from Images", packer.blocks, packer.set_properties())
