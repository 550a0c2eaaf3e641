## The player's input actions. One that the project defines under the same name is left as it is.

const KEYS: Dictionary[StringName, Key] = {
	&"move_forward": KEY_W,
	&"move_left": KEY_A,
	&"move_back": KEY_S,
	&"move_right": KEY_D,
	&"jump": KEY_SPACE,
	&"sprint": KEY_SHIFT,
	&"descend": KEY_CTRL,
	&"fly": KEY_F,
	&"switch_view": KEY_F5,
	&"release_mouse": KEY_ESCAPE,
}
const BUTTONS: Dictionary[StringName, MouseButton] = {
	&"dig": MOUSE_BUTTON_LEFT,
	&"place": MOUSE_BUTTON_RIGHT,
	&"use": MOUSE_BUTTON_RIGHT,
	&"pick": MOUSE_BUTTON_MIDDLE,
	&"previous_block": MOUSE_BUTTON_WHEEL_UP,
	&"next_block": MOUSE_BUTTON_WHEEL_DOWN,
}


static func add_missing_actions() -> void:
	for action in KEYS:
		var key := InputEventKey.new()
		key.physical_keycode = KEYS[action]
		_add(action, key)
	for action in BUTTONS:
		var button := InputEventMouseButton.new()
		button.button_index = BUTTONS[action]
		_add(action, button)


static func _add(action: StringName, event: InputEvent) -> void:
	if not InputMap.has_action(action):
		InputMap.add_action(action)
		InputMap.action_add_event(action, event)
