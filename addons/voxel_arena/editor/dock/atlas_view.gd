@tool
extends Control
## An atlas whose slots can be clicked.

signal slot_clicked(slot: int)

const SheetLayout := preload("sheet_layout.gd")
const Widgets := preload("widgets.gd")

## The slots to outline.
var marked := PackedInt32Array():
	set(value):
		marked = value
		queue_redraw()

var _atlas: Texture2D
var _layout: SheetLayout
var _grid := Vector2i.ZERO
var _cell := Vector2.ONE
var _hovered := -1


func _init() -> void:
	texture_filter = TEXTURE_FILTER_NEAREST
	mouse_filter = MOUSE_FILTER_PASS
	mouse_exited.connect(_hover.bind(-1))


func _draw() -> void:
	if _atlas == null:
		return
	var area := Rect2(Vector2.ZERO, _cell * Vector2(_grid))
	draw_texture_rect(Widgets.icon(&"GuiMiniCheckerboard"), area, true, Color(1, 1, 1, 0.25))
	for slot in _slot_count():
		draw_texture_rect_region(_atlas, slot_rect(slot), _layout.region_of(slot))
	if _hovered >= 0 and _hovered < _slot_count():
		draw_rect(slot_rect(_hovered), Color(1, 1, 1, 0.3))
	var width := Widgets.scaled(2)
	for slot in marked:
		if slot >= 0 and slot < _slot_count():
			var rect := slot_rect(slot).grow(-width / 2.0)
			# Two colours, so that it shows on any tile.
			draw_rect(rect.grow(-width / 2.0), Color.BLACK, false, width)
			draw_rect(rect, get_theme_color(&"accent_color", &"Editor"), false, width)


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_hover(_slot_at(event.position))
	elif event is InputEventMouseButton and event.pressed:
		if event.button_index == MOUSE_BUTTON_LEFT and _slot_at(event.position) >= 0:
			slot_clicked.emit(_slot_at(event.position))
			accept_event()


func _get_tooltip(at: Vector2) -> String:
	return "Slot %d" % _slot_at(at) if _slot_at(at) >= 0 else ""


## Fits the atlas to [param width], as far as its tiles stay easy to click.
func show_atlas(block_set: VoxelBlockSet, width: float) -> void:
	_atlas = block_set.atlas
	_layout = SheetLayout.new(
		_atlas, block_set.tile_size, block_set.atlas_margin, block_set.atlas_separation
	)
	_grid = _layout.grid
	var side := clampi(floori(width / maxi(_grid.x, 1)), Widgets.scaled(16), Widgets.scaled(48))
	_cell = Vector2(side, side)
	custom_minimum_size = _cell * Vector2(_grid)
	queue_redraw()


func slot_rect(slot: int) -> Rect2:
	return Rect2(Vector2(_layout.place_of(slot)) * _cell, _cell)


func _slot_count() -> int:
	return mini(_grid.x * _grid.y, SheetLayout.MAX_SLOTS)


func _slot_at(point: Vector2) -> int:
	var place := Vector2i((point / _cell).floor())
	var slot := place.y * _grid.x + place.x
	return slot if Rect2i(Vector2i.ZERO, _grid).has_point(place) and slot < _slot_count() else -1


func _hover(slot: int) -> void:
	if slot != _hovered:
		_hovered = slot
		queue_redraw()
