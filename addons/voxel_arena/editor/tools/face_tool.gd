@tool
extends "search_tool.gd"
## The flat stretch of one block under the mouse. A drag pulls it out, or pushes it in.

var _depth := 1


func hover(aim: Aim) -> void:
	_depth = 1
	super(aim)


func press(aim: Aim) -> bool:
	_depth = 1
	return aim.layer != null and super(aim)


func _follow(aim: Aim) -> void:
	var pulled := aim.along_line(dab.aim.point, dab.side)
	_depth = clampi(roundi(pulled), 1, Settings.MAX_SIZE)


func _get_key(at: Dab) -> Array:
	return [_find_area(at), at.cell - at.aim.cell, at.side, _depth]


func _find_cells(at: Dab) -> RefCounted:
	var face := _find_area(at)
	var first := 0 if at.cell == at.aim.cell else 1
	return face.extruded(at.side, first, first + _depth - 1) if face else null


func _search(at: Dab, limit: int) -> RefCounted:
	var aim := at.aim
	return Cells.face(aim.layer, aim.cell, aim.normal, limit) if aim.layer else null


func _get_help() -> String:
	return "Click a face for one cell, or drag for more"
