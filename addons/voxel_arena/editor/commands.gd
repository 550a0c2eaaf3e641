@tool
extends RefCounted
## What each key and each button of the toolbar does.

const Painter := preload("viewport/painter.gd")
const Settings := preload("tool_settings.gd")
const Shortcuts := preload("shortcuts.gd")

const ON_SELECTION: Array[StringName] = [
	&"move", &"duplicate", &"fill", &"delete", &"cut", &"copy", &"save_pattern"
]
const _REPEATING: Array[StringName] = [
	&"smaller", &"larger", &"weaker", &"stronger", &"grid_down", &"grid_up"
]
const _TOGGLES: Dictionary[StringName, StringName] = {
	&"hollow": &"is_hollow",
	&"auto_orient": &"orients_itself",
	&"grid_lock": &"is_grid_locked",
	&"use_pattern": &"scatters_pattern",
	&"follow_ground": &"follows_ground",
	&"mix": &"is_mixing",
	&"one_block": &"keeps_to_block",
}
const _AXES := "xyz"

var painter: Painter
var settings: Settings

var _action_before_node := Settings.Action.PLACE
## Whether the brush is down because of what is selected, and not by the user's choice.
var _is_left_down := false


func _init(of_painter: Painter) -> void:
	painter = of_painter
	settings = painter.session.settings


## Runs the command of a key, and says whether there was one.
func run_key(event: InputEvent) -> bool:
	# While the camera flies, W, A, S, D, Q and E are its own.
	var is_flying := (
		Input.is_mouse_button_pressed(MOUSE_BUTTON_RIGHT)
		or Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	)
	if event is not InputEventKey or not event.is_pressed() or is_flying:
		return false
	var command := Shortcuts.command_of(event)
	if command.is_empty() or not can_run(command):
		return false
	# With the brush down, the editor needs its own Q, W, E and R.
	if settings.action == Settings.Action.NODE and command != &"node":
		return false
	if not event.is_echo() or command in _REPEATING:
		run(command)
	return true


func can_run(command: StringName) -> bool:
	if command in ON_SELECTION:
		return settings.action == Settings.Action.SELECT and painter.selector.has_selection()
	if command == &"paste":
		return painter.selector.clipboard != null
	return true


## Whether its button is down; null for one that does not stay down.
func is_on(command: StringName) -> Variant:
	var upper := command.to_upper()
	if upper in Settings.Action:
		return settings.action == Settings.Action[upper]
	if upper in Settings.Brush:
		return settings.is_painting() and settings.brush == Settings.Brush[upper]
	match command:
		&"mirror_x", &"mirror_y", &"mirror_z":
			return settings.mirror_axes & (1 << _axis_of(command)) != 0
		&"grid_x", &"grid_y", &"grid_z":
			return settings.grid_axis == _axis_of(command)
	return settings.get(_TOGGLES[command]) if command in _TOGGLES else null


func run(command: StringName) -> void:
	if not painter.has_target() or not can_run(command):
		return
	var upper := command.to_upper()
	if upper in Settings.Action:
		_choose_action(Settings.Action[upper])
	elif upper in Settings.Brush:
		painter.interrupt()
		settings.brush = Settings.Brush[upper]
		if not settings.is_painting():
			settings.action = Settings.Action.PLACE
	elif command in _TOGGLES:
		_toggle(command)
	elif command in ON_SELECTION or command == &"paste":
		painter.interrupt()
		settings.action = Settings.Action.SELECT
		painter.selector.call(command + "_selection")
	else:
		_adjust(command)
	settings.changed.emit()


## Puts the brush down until the user picks one, or until [method restore_brush].
func leave_brush_down() -> void:
	if settings.action != Settings.Action.NODE:
		run(&"node")
	_is_left_down = true


func restore_brush() -> void:
	if _is_left_down and settings.action == Settings.Action.NODE:
		_choose_action(_action_before_node)
		settings.changed.emit()
	_is_left_down = false


func _choose_action(action: Settings.Action) -> void:
	painter.interrupt()
	_is_left_down = false
	if action != Settings.Action.NODE:
		settings.action = action
	elif settings.action == action:
		settings.action = _action_before_node
	else:
		_action_before_node = settings.action
		settings.action = action


func _toggle(command: StringName) -> void:
	if command == &"follow_ground":
		painter.interrupt()
	elif command == &"mix" and settings.mix.is_empty() and not settings.is_mixing:
		_add_to_mix()
		return
	settings.set(_TOGGLES[command], not is_on(command))


func _add_to_mix() -> void:
	settings.mix.get_or_add(painter.session.get_item(), 1)
	settings.is_mixing = true


func _adjust(command: StringName) -> void:
	var axis := _axis_of(command)
	match command:
		&"smaller", &"larger":
			painter.get_tool().resize(1 if command == &"larger" else -1)
		&"weaker", &"stronger":
			settings.set_strength(settings.get_strength() + (1 if command == &"stronger" else -1))
		&"add_to_mix":
			_add_to_mix()
		&"grid_down", &"grid_up":
			painter.get_tool().lift(1 if command == &"grid_up" else -1)
		&"turn_x", &"turn_y", &"turn_z":
			painter.get_tool().turn(VoxelTransform.from_basis(Basis(Basis()[axis], -PI / 2)))
		&"flip_x", &"flip_y", &"flip_z":
			var flips := [VoxelTransform.FLIP_X, VoxelTransform.FLIP_Y, VoxelTransform.FLIP_Z]
			painter.get_tool().turn(flips[axis])
		&"clear_turn":
			settings.turn = 0
			settings.pattern_turn = 0
		&"mirror_x", &"mirror_y", &"mirror_z":
			settings.mirror_axes ^= 1 << axis
		&"mirror_center":
			var box := painter.get_focus()
			settings.mirror_sum = Vector3i(box.position + box.end) - Vector3i.ONE
		&"grid_x", &"grid_y", &"grid_z":
			settings.grid_axis = axis
		&"cancel":
			painter.cancel()


func _axis_of(command: StringName) -> int:
	return _AXES.find(command.right(1))
