@tool
extends "brush_tool.gd"
## Places a pattern, or does another action in its shape.


func hover(aim: Aim) -> void:
	if settings.pattern:
		super(aim)
	else:
		session.hint = "Copy a selection, or load a pattern in the bar below."


func press(aim: Aim) -> bool:
	return settings.pattern != null and super(aim)


func turn(transform: int) -> void:
	settings.pattern_turn = VoxelTransform.compose(settings.pattern_turn, transform)


func _find_cells(at: Dab) -> RefCounted:
	return Cells.stamp(settings.pattern, _get_corner(at), settings.pattern_turn)


func _preview(at: Dab) -> void:
	if at.action == Settings.Action.PLACE:
		show_pattern(settings.pattern, _get_corner(at), settings.pattern_turn)
		session.hint = "Stamp   %s   %s" % [describe(session.ghost.box), _get_help()]
		return
	var key := [settings.pattern, settings.pattern_turn]
	if key != _shown_key:
		_shown_key = key
		_shown = Cells.stamp(settings.pattern, Vector3i.ZERO, settings.pattern_turn)
	_show(_shown, at, _get_corner(at))


func _add_blocks(to: Stroke, at: Dab) -> void:
	if at.action == Settings.Action.PLACE:
		to.add_blocks(session.match_patterns([settings.pattern]))


func _paint(layer: VoxelLayer, cells: RefCounted, at: Dab) -> void:
	if at.action != Settings.Action.PLACE:
		super(layer, cells, at)
		return
	var box := AABB(_get_corner(at), Cells.turned_size(settings.pattern, settings.pattern_turn))
	var images := settings.mirror_images()
	# The original last, so that it wins where they meet.
	images.reverse()
	for flips in images:
		var mirror := settings.mirror_transform(flips)
		var flip := VoxelTransform.from_basis(mirror.basis)
		var transform := VoxelTransform.compose(settings.pattern_turn, flip)
		layer.paste(settings.pattern, Cells.first_of(mirror * box), transform)


func _get_help() -> String:
	return "%s, %s and %s: turn" % [&"turn_x", &"turn_y", &"turn_z"].map(Shortcuts.key_text)


func _get_corner(at: Dab) -> Vector3i:
	var size := Cells.turned_size(settings.pattern, settings.pattern_turn)
	return Cells.corner_on(reached, at.side, size)
