class_name KeysPanel
extends Table
## Lists the controls as the InputMap has them.

const CONTROLS: Dictionary[String, Array] = {
	"Move": [&"move_forward", &"move_left", &"move_back", &"move_right"],
	"Jump, run": [&"jump", &"sprint"],
	"Fly, descend": [&"fly", &"descend"],
	"Switch the view": [&"switch_view"],
	"Dig, place, pick": [&"dig", &"place", &"pick"],
	"Open a door": [&"use"],
	"More blocks": [&"next_block", &"next_row"],
	"Explode": [&"explode"],
	"Throw a crate": [&"crate"],
	"Undo, redo": [&"undo", &"redo"],
	"Save, load": [&"save", &"load"],
	"Free the mouse": [&"release_mouse"],
	"Hide panels": [&"toggle_help"],
	"Menu": [&"menu"],
}
const BUTTONS: Array[String] = ["", "LMB", "RMB", "MMB", "Wheel", "Wheel"]

## What each row says, and its actions.
var controls := CONTROLS

var _rows: Dictionary[String, String] = {}


func _ready() -> void:
	for purpose in controls:
		_rows[purpose] = "  ".join(controls[purpose].map(_key_name))
	add_row(Demos.next().title, &"next_demo")


func add_row(purpose: String, action: StringName) -> void:
	_rows[purpose] = _key_name(action)
	show_rows(_rows)


func _key_name(action: StringName) -> String:
	var event := InputMap.action_get_events(action)[0]
	if event is InputEventMouseButton and event.button_index < BUTTONS.size():
		return BUTTONS[event.button_index]
	if event is InputEventKey:
		var code: Key = event.physical_keycode
		# Keys are bound by position, so their names depend on the layout. A browser does not tell it.
		if DisplayServer.get_name() not in ["headless", "web"]:
			code = DisplayServer.keyboard_get_keycode_from_physical(code)
		return OS.get_keycode_string(code)
	return event.as_text()
