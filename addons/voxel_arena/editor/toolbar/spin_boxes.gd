@tool
extends RefCounted
## Spin boxes for whole numbers, which give the keys back to the viewport.


static func add(group: Control, least: int, most: int, set_value: Callable, unit := "") -> SpinBox:
	var box := SpinBox.new()
	box.min_value = least
	box.max_value = most
	box.suffix = unit
	box.select_all_on_focus = true
	box.get_line_edit().add_theme_constant_override(
		&"minimum_character_width", 4 if unit == "%" else 3
	)
	box.value_changed.connect(func(value: float) -> void: set_value.call(int(value)))
	# While it has the focus, the viewport gets no keys.
	box.get_line_edit().text_submitted.connect(box.get_line_edit().release_focus.unbind(1))
	box.mouse_exited.connect(_on_left.bind(box))
	group.add_child(box)
	return box


static func _on_left(box: SpinBox) -> void:
	if box.get_line_edit().text.get_slice(" ", 0) == str(int(box.value)):
		box.get_line_edit().release_focus()
