@tool
extends "search_tool.gd"
## Fills a fenced-in level of air, such as a floor or a window, or changes all joined voxels of one
## block.


func _follow(_aim: Aim) -> void:
	pass


func _get_key(at: Dab) -> Array:
	return [_find_area(at)]


func _find_cells(at: Dab) -> RefCounted:
	return _find_area(at)


func _get_start(at: Dab) -> Vector3i:
	return at.cell


func _search(at: Dab, limit: int) -> RefCounted:
	var aim := at.aim
	if at.cell != aim.cell or (at.is_adding() and aim.layer == null):
		return _find_enclosure(at, limit)
	return Cells.flood(aim.layer, aim.cell, limit) if aim.layer else null


## In the plane of the face if that is fenced in, and else across it, as from the sill of a window.
func _find_enclosure(at: Dab, limit: int) -> RefCounted:
	var best: RefCounted
	var depth: int = at.aim.axis
	for axis: int in [depth, (depth + 1) % 3, (depth + 2) % 3]:
		var normal := Vector3i(Basis()[axis])
		var found := Cells.enclosure(session.state.world, at.cell, normal, limit)
		if found and (best == null or found.get_count() < best.get_count()):
			best = found
		if best and axis == depth:
			break
	return best


func _explain_refusal(at: Dab) -> String:
	if at.is_adding():
		return "This area is not fenced in. Close the gap, or use the box."
	return TOO_LARGE if at.aim.layer else ""


func _get_help() -> String:
	return "Click to fill"
