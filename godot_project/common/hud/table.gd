class_name Table
extends PanelContainer
## A panel of two columns of text.

var _left := Label.new()
var _right := Label.new()


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE
	_left.modulate = Color("c4cfdd")
	_left.size_flags_horizontal = SIZE_EXPAND_FILL
	_right.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	var columns := HBoxContainer.new()
	columns.mouse_filter = MOUSE_FILTER_IGNORE
	columns.add_theme_constant_override("separation", 16)
	columns.add_child(_left)
	columns.add_child(_right)
	add_child(columns)


func show_rows(rows: Dictionary[String, String]) -> void:
	_left.text = "\n".join(rows.keys())
	_right.text = "\n".join(rows.values())
