@tool
extends "brush_tool.gd"
## A straight line from the press to the release.


func _find_cells(at: Dab) -> RefCounted:
	return Cells.sweep(at.cell, reached, settings.get_size(), true)


func _get_help() -> String:
	return "Drag a line"
