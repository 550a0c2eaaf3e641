@tool
extends Button
## Runs one command, and shows its state and its key.

const Commands := preload("../commands.gd")
const Icons := preload("icons.gd")
const Shortcuts := preload("../shortcuts.gd")

var command: StringName

var _commands: Commands


func _init(commands: Commands, of_command: StringName, label := "") -> void:
	_commands = commands
	command = of_command
	name = command
	text = label
	theme_type_variation = &"FlatButton"
	# The keys must keep going to the viewport.
	focus_mode = FOCUS_NONE
	toggle_mode = commands.is_on(command) != null
	pressed.connect(_on_pressed)
	commands.settings.changed.connect(_refresh)
	_refresh()


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		icon = Icons.of(command)


## Made when it is asked for, so that it shows a key that has been rebound since.
func _get_tooltip(_at: Vector2) -> String:
	var tooltip := Shortcuts.tooltip(command)
	if command in Shortcuts.MODIFIERS:
		tooltip += "\nOr hold %s with any brush." % Shortcuts.modifier_text(command)
	return tooltip


func _on_pressed() -> void:
	_commands.run(command)
	_refresh()


func _refresh() -> void:
	disabled = not _commands.can_run(command)
	if toggle_mode:
		set_pressed_no_signal(_commands.is_on(command))
