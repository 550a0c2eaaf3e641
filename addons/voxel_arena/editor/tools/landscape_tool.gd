@tool
extends "freehand_tool.gd"
## Raises, lowers, flattens and erodes the ground, and scatters things on it.

## As the extension counts them.
enum Mode { RAISE, FLATTEN, ERODE }

const _BAD_PATTERN := "A pattern to scatter must have voxels, and be at most 64 cells a side."


func press(aim: Aim) -> bool:
	if aim.is_valid and _is_in_other_layer(aim):
		_warn(Dab.new(aim, session.state, settings))
		return false
	var is_new := (
		aim.is_valid
		and aim.layer == null
		and not settings.is_grid_locked
		and settings.action in [Settings.Action.RAISE, Settings.Action.FLATTEN]
	)
	if is_new and not Ground.can_have_block(session.state.world, session.state.block_id):
		session.warning = "New ground is made of the dock's block. Choose a solid one."
		return false
	var is_scattering := settings.action == Settings.Action.SCATTER and not aim.is_inverted
	return not (is_scattering and _lacks_pattern()) and super(aim)


func resize(step: int) -> void:
	settings.set_size(settings.get_size() + step)


func _preview(at: Dab) -> void:
	var is_removing := at.action == Settings.Action.LOWER or _is_clearing(at)
	if session.get_layer() == null:
		var side := settings.get_size()
		var corner := ground_cell + Vector3i.UP - _get_reach() * Vector3i(1, 0, 1)
		session.ghost.show_outline(AABB(corner, Vector3(side, 0, side)), _get_tint(is_removing))
	elif not _is_in_other_layer(at.aim):
		var preview := Ground.begin(settings, true)
		_dab(preview, session.get_layer(), ground_cell, at)
		session.ghost.show_ground(preview, _get_tint(is_removing))
	session.hint = "%s   %s   %s" % [at.get_title(), _describe_work(at), _get_help()]


func _sweep(from: Vector3i) -> void:
	if is_instance_valid(_stroke.layer):
		_add_blocks(_stroke, dab)
		_dab(ground, _stroke.layer, from, dab)


func _add_blocks(to: Stroke, at: Dab) -> void:
	if at.action == Settings.Action.SCATTER and not _is_clearing(at):
		to.add_blocks(session.match_patterns(_get_items()))


func _get_help() -> String:
	var help := "%s and %s: size" % [&"smaller", &"larger"].map(Shortcuts.key_text)
	var opposites := {
		Settings.Action.RAISE: "lower",
		Settings.Action.LOWER: "raise",
		Settings.Action.SCATTER: "remove",
	}
	if settings.action not in opposites:
		return help
	return "%s: %s   %s" % [Shortcuts.modifier_text(&"erase"), opposites[settings.action], help]


## Works the ground from [param from] to where the mouse is.
func _dab(stroke: RefCounted, layer: VoxelLayer, from: Vector3i, at: Dab) -> void:
	var size := settings.get_size()
	if at.action != Settings.Action.SCATTER:
		var blocks := Vector2i(session.state.block_id, settings.soil_id)
		if not stroke.sculpt(layer, from, ground_cell, size, _get_mode(at), blocks):
			session.warning = TOO_LARGE
		return
	var items := session.match_patterns(_get_items()).items
	var density := -1.0 if _is_clearing(at) else settings.get_strength() / 100.0
	if not stroke.scatter(layer, from, ground_cell, size, items, density):
		var is_bad := func(item: Variant) -> bool:
			return (
				item is VoxelPattern
				and (item.voxel_count == 0 or item.size[item.size.max_axis_index()] > 64)
			)
		session.warning = _BAD_PATTERN if items.any(is_bad) else TOO_LARGE


## The mode, its amount and the softness.
func _get_mode(at: Dab) -> Vector3i:
	var softness := settings.softnesses[settings.action]
	match at.action:
		Settings.Action.FLATTEN:
			return Vector3i(Mode.FLATTEN, _get_level(at), softness)
		Settings.Action.ERODE:
			return Vector3i(Mode.ERODE, settings.get_strength(), softness)
	var way := -1 if at.action == Settings.Action.LOWER else 1
	return Vector3i(Mode.RAISE, way * settings.get_strength(), softness)


## On the grid it is the level that a brush would paint.
func _get_level(at: Dab) -> int:
	return at.aim.cell.y if at.aim.layer else at.aim.outside.y


## Each followed by its weight.
func _get_items() -> Array:
	var items := []
	if settings.is_mixing:
		for item: Variant in settings.mix:
			items.append_array([item, settings.mix[item]])
	return items if items else [session.get_item(), 1]


func _describe_work(at: Dab) -> String:
	match at.action:
		Settings.Action.FLATTEN:
			return "to a height of %d" % _get_level(at)
		Settings.Action.RAISE, Settings.Action.LOWER:
			return "by %d" % settings.get_strength()
		Settings.Action.SCATTER:
			if _lacks_pattern():
				return "Copy a selection, or load a pattern in the bar below."
			return "removing" if _is_clearing(at) else "%d%%" % settings.get_strength()
	return str(ground_cell)


func _lacks_pattern() -> bool:
	var is_mixed := settings.is_mixing and not settings.mix.is_empty()
	return settings.scatters_pattern and settings.pattern == null and not is_mixed


func _is_clearing(at: Dab) -> bool:
	return at.action == Settings.Action.SCATTER and at.aim.is_inverted


## Things may be scattered on another layer's ground, but that ground cannot be moved.
func _is_in_other_layer(aim: Aim) -> bool:
	var is_other := aim.layer != null and aim.layer != session.get_layer()
	return is_other and settings.action != Settings.Action.SCATTER
