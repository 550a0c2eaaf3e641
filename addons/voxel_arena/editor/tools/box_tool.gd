@tool
extends "brush_tool.gd"
## A box: the drag gives its base, and the brush's size its height.


func _find_cells(at: Dab) -> RefCounted:
	var far := reached + at.side * (settings.get_size() - 1)
	return Cells.cuboid(at.cell, far, settings.is_hollow)


func _get_help() -> String:
	return "Drag the base   %s and %s: height" % [&"smaller", &"larger"].map(Shortcuts.key_text)
