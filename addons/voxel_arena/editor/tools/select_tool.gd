@tool
extends "tool.gd"
## Selects a box of the layer, and does everything that can be done to one.

const FloatingSelection := preload("floating_selection.gd")
const Dab := preload("../viewport/dab.gd")
const Outline := preload("../viewport/outline.gd")
const PatternDialog := preload("../toolbar/pattern_dialog.gd")

## In cells; of no size if nothing is selected.
var box: AABB
## It outlives the world and the scene, so that it can be pasted in others.
var clipboard: VoxelPattern
var outline := Outline.new()
var save_dialog := PatternDialog.new()

## Where the drag for a new box began.
var _start: Aim
## The side on which resizing moves the box's far end.
var _side := Vector3i.UP
var _floating: FloatingSelection


func has_selection() -> bool:
	return box.has_volume()


func update_outline() -> void:
	outline.hide()
	if has_selection() and settings.action == Settings.Action.SELECT:
		var to_global := Aim.cells_to_global(session.state.world)
		var editor := EditorInterface.get_editor_settings()
		outline.show_box(to_global, box, editor.get_setting("editors/3d/selection_box_color"))


func hover(aim: Aim) -> void:
	if _floating:
		_move_floating(aim)
		return
	if aim.is_valid:
		session.ghost.show_outline(AABB(aim.cell, Vector3.ONE), theme_color(&"accent_color"))
	session.hint = "Select   Drag from one corner to the other"
	if has_selection():
		var keys := [&"smaller", &"larger", &"cancel"].map(Shortcuts.key_text)
		var help := "Drag it to move it   %s and %s: depth   %s: deselect" % keys
		session.hint = "Selected   %s   %s" % [describe(box), help]


func press(aim: Aim) -> bool:
	if _floating:
		return true
	if not aim.is_valid:
		return false
	if aim.layer and box.has_point(Vector3(aim.cell) + Vector3.ONE / 2):
		_pick_up("Move Voxels", aim.point, aim.axis, true)
		return _floating != null
	_start = aim
	_side = aim.normal if aim.cell == aim.outside else -aim.normal
	drag(aim)
	return true


func drag(aim: Aim) -> void:
	if _floating:
		_move_floating(aim)
	elif aim.is_valid:
		# Unlike a brush it follows the surfaces, so that one drag can span all three axes.
		box = Cells.box_between(_start.cell, aim.cell)
		session.hint = "Select   %s" % describe(box)


func release(aim: Aim) -> void:
	drag(aim)
	if _floating:
		_put_down(_floating)
	interrupt()
	settings.changed.emit()


func interrupt() -> void:
	_start = null
	_floating = null


func cancel() -> void:
	if _floating == null:
		box = AABB()
	interrupt()


func resize(step: int) -> void:
	var axis := _side.abs().max_axis_index()
	if has_selection() and _floating == null and box.size[axis] + step >= 1:
		box.size[axis] += step
		box.position[axis] -= step if _side[axis] < 0 else 0


func lift(step: int) -> void:
	if _floating:
		_floating.lift += step
	else:
		super(step)


func turn(transform: int) -> void:
	if _floating:
		_floating.turn = VoxelTransform.compose(_floating.turn, transform)
		return
	var pattern := _copy() if _start == null else null
	if pattern:
		var turned := FloatingSelection.new("Turn Voxels", pattern)
		turned.source = box
		turned.turn = transform
		turned.corner = FloatingSelection.corner_in(box, Cells.turned_size(pattern, transform))
		_put_down(turned)


func move_selection() -> void:
	_pick_up("Move Voxels", _get_foot(), settings.grid_axis, true)


func duplicate_selection() -> void:
	_pick_up("Duplicate Voxels", _get_foot(), settings.grid_axis, false)


func fill_selection() -> void:
	_fill("Fill Voxels", PackedVoxel.pack(session.state.block_id, settings.turn))


func delete_selection() -> void:
	_fill("Delete Voxels", PackedVoxel.ABSENT)


func copy_selection() -> void:
	var pattern := _copy()
	if pattern:
		clipboard = pattern
		settings.pattern = pattern
		settings.pattern_turn = 0


func cut_selection() -> void:
	copy_selection()
	_fill("Cut Voxels", PackedVoxel.ABSENT)


func paste_selection() -> void:
	_floating = FloatingSelection.new("Paste Voxels", clipboard)


func save_pattern_selection() -> void:
	var pattern := _copy()
	if pattern:
		save_dialog.open(pattern, settings)


func _copy() -> VoxelPattern:
	var layer := session.get_layer()
	if layer == null or not has_selection():
		return null
	var pattern := layer.copy(Cells.first_of(box), Cells.last_of(box))
	if pattern and pattern.voxel_count == 0:
		session.warning = 'The layer "%s" has no voxels in the selection.' % layer.name
		return null
	return pattern


func _get_foot() -> Vector3:
	var foot := box.get_center()
	foot[settings.grid_axis] = box.position[settings.grid_axis]
	return foot


func _pick_up(title: String, grip: Vector3, axis: int, is_move: bool) -> void:
	var pattern := _copy()
	if pattern:
		_floating = FloatingSelection.new(title, pattern)
		_floating.source = box if is_move else AABB()
		_floating.slide_from(box, grip, axis)


func _move_floating(aim: Aim) -> void:
	_floating.follow(aim)
	show_pattern(_floating.pattern, _floating.corner, _floating.turn)
	var keys := [&"grid_down", &"grid_up", &"turn_y", &"cancel"].map(Shortcuts.key_text)
	var help := "%s: lower   %s: higher   %s: turn   %s: cancel" % keys
	session.hint = "%s   %s   %s" % [_floating.title, _floating.corner, help]


func _put_down(floating: FloatingSelection) -> void:
	var stroke := session.begin_stroke(floating.title)
	if stroke == null:
		return
	if floating.source.has_volume():
		stroke.layer.fill_box(Cells.first_of(floating.source), Cells.last_of(floating.source), 0)
	stroke.layer.paste(floating.pattern, floating.corner, floating.turn)
	var moved := floating.get_box()
	stroke.commit(func(action: Stroke.SceneAction) -> void: action.change(self, &"box", moved))
	box = moved


func _fill(title: String, packed: int) -> void:
	var stroke := session.begin_stroke(title)
	if stroke == null:
		return
	var first := Cells.first_of(box)
	var last := Cells.last_of(box)
	var cells := Cells.cuboid(first, last) if packed > 0 and settings.turn else null
	stroke.layer.fill_box(first, last, 0 if cells or packed < 0 else PackedVoxel.block_id(packed))
	if cells:
		cells.paint(stroke.layer, Settings.Action.PLACE, [packed, 1], 0, Vector3i.ZERO)
	stroke.commit()
