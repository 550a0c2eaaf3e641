@tool
extends "brush_tool.gd"
## A brush whose cells spread from the one under the mouse.

var _found: RefCounted
var _found_key := []


## Null if it finds more than [param limit] cells.
func _search(_at: Dab, _limit: int) -> RefCounted:
	return null


func _get_start(at: Dab) -> Vector3i:
	return at.aim.cell


## Searches only when the mouse has left what was found last.
func _find_area(at: Dab) -> RefCounted:
	var start := _get_start(at)
	var key := [session.revision, at.aim.layer, at.aim.normal, at.is_adding(), dab != null]
	if _found == null or key != _found_key or not _found.has_cell(start):
		_found_key = key
		_found = _search(at, SEARCH_LIMIT if dab else HOVER_LIMIT)
	return _found
