@tool
extends "tool.gd"
## A brush that shows its cells during the drag, and paints them on release.

const Dab := preload("../viewport/dab.gd")
const Ground := preload("../viewport/ground.gd")

## The most cells that a search takes for a click, and for a mere hover.
const SEARCH_LIMIT := 1 << 22
const HOVER_LIMIT := 1 << 11

## Set during a drag.
var dab: Dab
## Where the drag has got to, in the plane where it began.
var reached: Vector3i
## The cell of the ground there, for a stroke on the ground.
var ground_cell: Vector3i
## Set during a drag on the ground.
var ground: RefCounted

var _shown_key := []
var _shown: RefCounted


func hover(aim: Aim) -> void:
	session.hint = ""
	if aim.is_valid:
		var at := Dab.new(aim, session.state, settings)
		reached = at.cell
		ground_cell = aim.cell
		_preview(at)
		_warn(at)


func press(aim: Aim) -> bool:
	if aim.is_valid:
		_begin(Dab.new(aim, session.state, settings))
		drag(aim)
	return dab != null


func drag(aim: Aim) -> void:
	_follow(aim)
	_preview(dab)


func release(aim: Aim) -> void:
	_follow(aim)
	var done := dab
	var cells := _find_cells(done)
	dab = null
	if cells == null:
		session.warning = _explain_refusal(done)
		return
	var stroke := session.begin_stroke(done.get_title())
	if stroke:
		_add_blocks(stroke, done)
		_paint(stroke.layer, cells, done)
		stroke.commit()


func interrupt() -> void:
	dab = null


## The cells that [param at] takes now, or null.
func _find_cells(_at: Dab) -> RefCounted:
	return null


## All that [method _find_cells] depends on.
func _get_key(at: Dab) -> Array:
	return [at.cell, reached, at.side, settings.get_size(), settings.is_hollow]


func _get_help() -> String:
	return ""


func _explain_refusal(_at: Dab) -> String:
	return TOO_LARGE


func _begin(first: Dab) -> void:
	dab = first
	reached = dab.cell
	ground_cell = dab.aim.cell
	ground = Ground.begin(settings, false) if dab.aim.is_on_ground else null


func _follow(aim: Aim) -> void:
	if ground == null:
		reached = dab.follow(aim, reached)
	elif aim.is_valid:
		ground_cell = aim.cell
		if not settings.is_grid_locked:
			ground_cell = ground.aim(session.state.world, aim.origin, aim.point, aim.cell)
		reached = Vector3i(ground_cell.x, reached.y, ground_cell.z)


## Gives the world the blocks that the stroke needs.
func _add_blocks(_to: Stroke, _at: Dab) -> void:
	pass


func _paint(layer: VoxelLayer, cells: RefCounted, at: Dab) -> void:
	if ground == null:
		cells.paint(layer, at.action, at.values, settings.mirror_axes, settings.mirror_sum)
	elif not _drape(ground, layer, cells, at):
		session.warning = TOO_LARGE


func _drape(stroke: RefCounted, layer: VoxelLayer, cells: RefCounted, at: Dab) -> bool:
	return stroke.drape(layer, cells, at.aim.cell.y, ground_cell, at.action, at.values)


func _preview(at: Dab) -> void:
	var key := _get_key(at)
	if key != _shown_key:
		_shown_key = key
		_shown = _find_cells(at)
	_show(_shown, at, Vector3i.ZERO)


func _show(cells: RefCounted, at: Dab, offset: Vector3i) -> void:
	var tint := _get_tint(at.action == Settings.Action.ERASE)
	var count: int = cells.get_count() if cells else 0
	if count > 0 and at.aim.is_on_ground and session.get_layer():
		var preview := Ground.begin(settings, true)
		_drape(preview, session.get_layer(), cells, at)
		session.ghost.show_ground(preview, tint)
		session.ghost.box = cells.get_bounds()
	elif count == 0:
		session.ghost.show_outline(Cells.box_between(at.cell, reached), tint)
	else:
		# An id with no block is a plain cube.
		var values := PackedInt64Array([PackedVoxel.pack(PackedVoxel.MAX_BLOCK_ID, 0), 1])
		if at.is_adding() or (at.action == Settings.Action.REPLACE and count == 1):
			values = at.values
			tint = Ghost.AS_BLOCKS
		var fill := func(layer: VoxelLayer) -> void:
			if count <= MAX_GHOST_CELLS:
				cells.paint(layer, Settings.Action.PLACE, values, 0, Vector3i.ZERO)
		var box: AABB = cells.get_bounds()
		box.position += Vector3(offset)
		session.ghost.show_voxels([cells, values], fill, offset, box, tint)
	session.hint = "%s   %s   %s" % [at.get_title(), describe(session.ghost.box), _get_help()]


func _get_tint(is_removing: bool) -> Color:
	return theme_color(&"error_color" if is_removing else &"accent_color", 0.4)


func _warn(at: Dab) -> void:
	var hit := at.aim.layer
	if session.find_obstacle():
		session.warning = session.find_obstacle()
	elif hit and hit != session.get_layer() and not at.is_adding():
		session.warning = 'That voxel is in the layer "%s". Select it to change it.' % hit.name
