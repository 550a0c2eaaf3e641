class_name ItemGrid
extends GridContainer
## Buttons with the icons and counts of items.

signal chosen(item: String)

const SIDE := 58

## By the names of the items.
var icons: Dictionary[String, Texture2D]

var _items: Array


## Shows at least one full row. Items that [param counts] lacks are dimmed.
func show_items(items: Array, counts: Dictionary, selected := -1) -> void:
	_items = items
	while get_child_count() < maxi(items.size(), columns):
		add_child(_make_button(get_child_count()))
	for button: Button in get_children():
		var index := button.get_index()
		var item: String = items[index] if index < items.size() else ""
		var count: int = counts.get(item, 0)
		button.visible = index < maxi(items.size(), columns)
		button.icon = icons.get(item)
		button.tooltip_text = item.capitalize()
		button.self_modulate.a = 1.0 if count or not item else 0.45
		button.get_child(0).text = str(count) if count else ""
		var style := get_theme_stylebox("panel", "SelectedSlot" if index == selected else "Slot")
		button.add_theme_stylebox_override("normal", style)


func _make_button(index: int) -> Button:
	var button := Button.new()
	button.custom_minimum_size = Vector2(SIDE, SIDE)
	button.expand_icon = true
	button.focus_mode = FOCUS_NONE
	button.mouse_filter = mouse_filter
	button.pressed.connect(_choose.bind(index))
	var label := Label.new()
	label.theme_type_variation = &"Caption"
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	label.position = Vector2(0, SIDE - 25)
	label.size.x = SIDE - 6
	button.add_child(label)
	return button


func _choose(index: int) -> void:
	if index < _items.size():
		chosen.emit(_items[index])
