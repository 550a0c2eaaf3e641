@tool
extends ConfirmationDialog
## Asks how to cut an image into tiles.

## A layout of one tile that fills the image means that it is not to be cut.
signal layout_chosen(sheet: Texture2D, layout: SheetLayout)

const ImageBlocks := preload("image_blocks.gd")
const SheetLayout := preload("sheet_layout.gd")
const Widgets := preload("widgets.gd")

## A square or a strip up to this wide is offered as one block.
const _WIDEST_BLOCK := 64

## The two boxes of each row, by the block set's name for it.
var boxes: Dictionary[StringName, Array] = {}

var _preview := TextureRect.new()
var _summary := Label.new()


func _init() -> void:
	title = "Make Blocks from an Image"
	ok_button_text = "Make Blocks"
	confirmed.connect(func() -> void: layout_chosen.emit(_preview.texture, _layout()))
	var column := VBoxContainer.new()
	add_child(column)
	_preview.custom_minimum_size = Vector2(Widgets.scaled(360), Widgets.scaled(220))
	_preview.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	_preview.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
	_preview.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	_preview.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_preview.draw.connect(_draw_cuts)
	column.add_child(_preview)

	var rows := GridContainer.new()
	rows.columns = 3
	column.add_child(rows)
	for property: StringName in [&"tile_size", &"atlas_margin", &"atlas_separation"]:
		var label := Label.new()
		label.text = property.trim_prefix("atlas_").capitalize()
		rows.add_child(label)
		boxes[property] = [SpinBox.new(), SpinBox.new()]
		for box: SpinBox in boxes[property]:
			box.min_value = int(property == &"tile_size")
			box.max_value = 16384
			box.suffix = "px"
			box.size_flags_horizontal = Control.SIZE_EXPAND_FILL
			box.value_changed.connect(_summarize.unbind(1))
			rows.add_child(box)
	column.add_child(_summary)
	add_button("Whole Image").pressed.connect(_take_whole)


func open(sheet: Texture2D, block_set: VoxelBlockSet) -> void:
	_preview.texture = sheet
	_take_whole()
	var like := block_set if block_set else VoxelBlockSet.new()
	var is_small := sheet.get_width() <= _WIDEST_BLOCK
	if sheet == like.atlas or not (is_small and ImageBlocks.frame_count(sheet.get_size()) > 0):
		_show_pair(&"tile_size", like.tile_size.min(sheet.get_size()))
		if like.atlas in [null, sheet]:
			_show_pair(&"atlas_margin", like.atlas_margin)
			_show_pair(&"atlas_separation", like.atlas_separation)
	_summarize()
	popup_centered()


func _take_whole() -> void:
	_show_pair(&"tile_size", _preview.texture.get_size())
	_show_pair(&"atlas_margin", Vector2i.ZERO)
	_show_pair(&"atlas_separation", Vector2i.ZERO)


func _show_pair(property: StringName, pair: Vector2i) -> void:
	for axis in 2:
		boxes[property][axis].value = pair[axis]


func _layout() -> SheetLayout:
	var pairs: Array[Vector2i] = []
	for pair: Array in boxes.values():
		pairs.append(Vector2i(int(pair[0].value), int(pair[1].value)))
	return SheetLayout.new(_preview.texture, pairs[0], pairs[1], pairs[2])


func _summarize() -> void:
	if _preview.texture == null:
		return
	var layout := _layout()
	var count := layout.tile_count()
	var frames := ImageBlocks.frame_count(layout.tile_size)
	_summary.text = "1 block" if count == 1 else "%d tiles" % count
	if count > SheetLayout.MAX_SLOTS:
		_summary.text += ", but a sheet has at most %d" % SheetLayout.MAX_SLOTS
	elif frames > 1 and layout.tile_size == Vector2i(_preview.texture.get_size()):
		_summary.text += ", animated with %d frames" % frames
	get_ok_button().disabled = count == 0 or count > SheetLayout.MAX_SLOTS
	_preview.queue_redraw()


func _draw_cuts() -> void:
	if _preview.texture == null or get_ok_button().disabled:
		return
	var full := _preview.texture.get_size()
	var zoom := minf(_preview.size.x / full.x, _preview.size.y / full.y)
	_preview.draw_set_transform((_preview.size - full * zoom) / 2.0, 0.0, Vector2.ONE * zoom)
	var layout := _layout()
	var color := get_theme_color(&"accent_color", &"Editor")
	for slot in layout.tile_count():
		_preview.draw_rect(layout.region_of(slot), color, false)
