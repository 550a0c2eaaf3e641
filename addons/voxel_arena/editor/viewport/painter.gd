@tool
extends Node3D
## Hands the viewport's mouse to the current tool, and ends its drag when anything comes between.

const Aim := preload("aim.gd")
const FreehandTool := preload("../tools/freehand_tool.gd")
const Ghost := preload("ghost.gd")
const GridPlane := preload("grid_plane.gd")
const HintOverlay := preload("hint_overlay.gd")
const LandscapeTool := preload("../tools/landscape_tool.gd")
const PaintState := preload("../paint_state.gd")
const PickTool := preload("../tools/pick_tool.gd")
const SelectTool := preload("../tools/select_tool.gd")
const Session := preload("session.gd")
const Settings := preload("../tool_settings.gd")
const Shortcuts := preload("../shortcuts.gd")
const Tool := preload("../tools/tool.gd")

## In the order of the settings' brushes.
const _BRUSHES: Array[GDScript] = [
	FreehandTool,
	FreehandTool,
	FreehandTool,
	preload("../tools/line_tool.gd"),
	preload("../tools/box_tool.gd"),
	preload("../tools/face_tool.gd"),
	preload("../tools/flood_tool.gd"),
	preload("../tools/stamp_tool.gd"),
]
const _MODIFIER_KEYS: Array[Key] = [KEY_SHIFT, KEY_CTRL, KEY_ALT, KEY_META]
## The device of the release that Godot makes up when a window loses the mouse.
const _INTERNAL_DEVICE := -2
## How many pixels the mouse may move during a click.
const _CLICK_SLACK := 4.0

var session := Session.new()
var selector: SelectTool
var grid := GridPlane.new()

var _picker: PickTool
var _landscaper: LandscapeTool
var _brushes: Array[Tool] = []
## The tool that has the mouse button.
var _dragging: Tool
## Those that were the target last. Untyped, since they may have been freed.
var _watched: Array = []
## Null while the mouse is outside the viewports.
var _camera: Camera3D
var _mouse: Vector2
var _is_inverted := false
var _is_picking := false
var _pick_start := Vector2.INF
var _last_cell: Vector3i
var _is_refresh_due := false


func _init(state: PaintState, undo_redo: EditorUndoRedoManager) -> void:
	session.state = state
	session.undo_redo = undo_redo
	session.ghost = Ghost.new(state, session.settings)
	_picker = PickTool.new(session)
	_landscaper = LandscapeTool.new(session)
	selector = SelectTool.new(session)
	for brush in _BRUSHES:
		_brushes.append(brush.new(session))
	for node: Node in [session.ghost, grid, selector.outline, selector.save_dialog]:
		add_child(node)
	state.target_changed.connect(_on_target_changed)
	state.paint_changed.connect(refresh)
	session.settings.changed.connect(refresh)
	undo_redo.version_changed.connect(_on_history_changed)
	undo_redo.history_changed.connect(_on_history_changed)


func _notification(what: int) -> void:
	if what in [NOTIFICATION_APPLICATION_FOCUS_OUT, NOTIFICATION_WM_WINDOW_FOCUS_OUT]:
		if _dragging:
			interrupt()
		_on_mouse_exited()


func has_target() -> bool:
	return is_instance_valid(session.state.world) and session.state.world.is_inside_tree()


func get_tool() -> Tool:
	if session.settings.is_painting():
		return _brushes[session.settings.brush]
	if session.settings.is_landscaping():
		return _landscaper
	return selector if session.settings.action == Settings.Action.SELECT else _picker


## The selection, or else the cell that was last pointed at.
func get_focus() -> AABB:
	var is_selected := get_tool() == selector and selector.has_selection()
	return selector.box if is_selected else AABB(_last_cell, Vector3.ONE)


## Says whether the event was used up.
func take(camera: Camera3D, event: InputEvent) -> bool:
	if not _is_armed() or event is not InputEventWithModifiers:
		return false
	if event is InputEventKey and event.keycode not in _MODIFIER_KEYS:
		# It may be undo, save or a change of scene, and all of those need the stroke finished.
		if event.pressed and _dragging:
			interrupt()
		return false
	_read_modifiers(event)
	if event is InputEventMouse:
		_camera = camera
		_mouse = event.position
	if event is InputEventMouseButton:
		return _take_button(event)
	if event is InputEventMouseMotion:
		session.warning = ""
		if _dragging and event.button_mask & MOUSE_BUTTON_MASK_LEFT == 0:
			interrupt()
		if event.button_mask and not _dragging:
			# The camera is moving.
			session.ghost.hide()
			return false
	refresh()
	return _dragging != null and event is InputEventMouse


## Keeps what a drag has painted so far, and drops what it has only shown.
func interrupt() -> void:
	_dragging = null
	get_tool().interrupt()
	session.ghost.hide()


## Takes back the drag, or else drops the selection.
func cancel() -> void:
	_dragging = null
	get_tool().cancel()


## Shows what the mouse would do now.
func refresh() -> void:
	_is_refresh_due = false
	if not _is_armed():
		for node: Node3D in [session.ghost, grid, selector.outline]:
			node.hide()
		session.hint = ""
		session.warning = ""
		return
	session.ghost.hide()
	if is_instance_valid(_camera):
		var aim := _aim()
		_last_cell = aim.cell if aim.is_valid else _last_cell
		if _dragging:
			_dragging.drag(aim)
		else:
			(_picker if _is_picking else get_tool()).hover(aim)
	else:
		session.hint = ""
	selector.update_outline()
	grid.show_around(_last_cell, Aim.cells_to_global(session.state.world), session.settings)


func draw_over(overlay: Control) -> void:
	if not overlay.mouse_exited.is_connected(_on_mouse_exited):
		overlay.mouse_exited.connect(_on_mouse_exited)
	HintOverlay.draw(overlay, get_hint(), session.warning)


## The tool's hint, and the key that puts the brush down or takes it up.
func get_hint() -> String:
	var key := Shortcuts.key_text(&"node")
	if has_target() and session.settings.action == Settings.Action.NODE:
		return "The brush is down   " + ("%s: take it up" % key if key else "Choose one to paint")
	if session.hint and key:
		return "%s   %s: put the brush down" % [session.hint, key]
	return session.hint


## Once for all that asks in a frame: the end of a stroke does so three times.
func _refresh_soon() -> void:
	if not _is_refresh_due:
		_is_refresh_due = true
		refresh.call_deferred()


func _take_button(event: InputEventMouseButton) -> bool:
	if event.button_index != MOUSE_BUTTON_LEFT:
		if event.pressed and event.button_index in [MOUSE_BUTTON_RIGHT, MOUSE_BUTTON_MIDDLE]:
			if _dragging:
				interrupt()
		else:
			# Once the camera has moved.
			_refresh_soon()
		return false
	var was_ours := _dragging != null or _pick_start.is_finite()
	if event.pressed:
		_press()
	elif event.device == _INTERNAL_DEVICE:
		interrupt()
	elif _dragging:
		var tool := _dragging
		_dragging = null
		tool.release(_aim())
	elif _mouse.distance_to(_pick_start) <= _CLICK_SLACK:
		_picker.pick(_aim())
	if not event.pressed:
		_pick_start = Vector2.INF
		_refresh_soon()
	return event.pressed or was_ours


func _press() -> void:
	if _dragging:
		interrupt()
	session.warning = ""
	# Some navigation schemes orbit with Alt and this button, so only a click without a drag picks.
	if _is_picking:
		_pick_start = _mouse
	elif get_tool().press(_aim()):
		_dragging = get_tool()


func _read_modifiers(event: InputEventWithModifiers) -> void:
	if event is InputEventKey:
		# Systems differ on whether a modifier's own event has it set.
		event = event.duplicate()
		var held: String = ["shift", "ctrl", "alt", "meta"][_MODIFIER_KEYS.find(event.keycode)]
		event.set(held + "_pressed", event.is_pressed())
	_is_inverted = Shortcuts.is_held(&"erase", event)
	_is_picking = Shortcuts.is_held(&"pick", event)


func _aim() -> Aim:
	var settings := session.settings
	var action := Settings.Action.PICK if _is_picking else settings.get_action(_is_inverted)
	var aim := Aim.new(_camera, _mouse, session.state.world, settings, action)
	aim.is_inverted = _is_inverted
	return aim


func _is_armed() -> bool:
	return (
		has_target()
		and session.settings.action != Settings.Action.NODE
		and Aim.can_aim_at(session.state.world)
	)


func _on_target_changed() -> void:
	var state := session.state
	var target := [state.world, state.layer]
	var is_same_world: bool = (
		_watched and is_instance_valid(_watched[0]) and _watched[0] == target[0]
	)
	# A world's first stroke gives it a layer, and goes on.
	if not is_same_world or _watched[1] != null:
		interrupt()
	for node: Variant in _watched:
		if is_instance_valid(node):
			node.tree_exiting.disconnect(_on_target_exiting)
	_watched = target
	for node: Variant in _watched:
		if is_instance_valid(node):
			node.tree_exiting.connect(_on_target_exiting)
	if not is_same_world:
		selector.box = AABB()
		session.ghost.reset()
		_last_cell = Vector3i.ZERO
		if session.settings.action == Settings.Action.NODE:
			session.settings.action = Settings.Action.PLACE
	session.settings.changed.emit()


## The history may be in the middle of a step, or be another scene's already, so a stroke that is
## still open cannot join it.
func _on_target_exiting() -> void:
	if _dragging:
		cancel()
	interrupt()
	_refresh_soon()


func _on_history_changed() -> void:
	session.revision += 1
	_refresh_soon()


func _on_mouse_exited() -> void:
	if _dragging == null:
		_camera = null
		refresh()
