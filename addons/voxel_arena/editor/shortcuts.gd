@tool
extends RefCounted
## The keys, as text in the Editor Settings: plugins cannot join its Shortcuts tab before 4.6.

const KEYS_SECTION := "voxel_arena/shortcuts/"
const MODIFIERS_SECTION := "voxel_arena/modifiers/"

## Each command's default key and its tooltip. Where GridMap has a key, it is the same.
const COMMANDS: Dictionary[StringName, Array] = {
	&"place": ["E", "Place"],
	&"erase": ["W", "Erase"],
	&"replace": ["G", "Replace"],
	&"merge": ["H", "Merge into a cell"],
	&"tile": ["J", "Paint a tile"],
	&"smooth": ["K", "Smooth"],
	&"pick": ["R", "Pick"],
	&"select": ["Q", "Select"],
	&"node": ["T", "Put the brush down, to move or select nodes"],
	&"cell": ["N", "Single cell"],
	&"cube": ["U", "Cube"],
	&"sphere": ["I", "Sphere"],
	&"line": ["L", "Line"],
	&"box": ["B", "Box"],
	&"face": ["Shift+E", "Extrude a face"],
	&"flood": ["Shift+B", "Flood fill"],
	&"stamp": ["P", "Stamp a pattern"],
	&"raise": ["4", "Raise the ground"],
	&"lower": ["5", "Lower the ground"],
	&"flatten": ["6", "Flatten the ground to the height where the stroke begins"],
	&"erode": ["7", "Erode the ground: wear down peaks and edges, and fill hollows"],
	&"scatter": ["8", "Scatter plants or patterns on the ground"],
	&"follow_ground": ["Shift+G", "Lay the stroke on the ground, over hills and through hollows"],
	&"one_block": ["Shift+K", "Work only on the block on which the stroke begins"],
	&"use_pattern": ["Shift+U", "Scatter the pattern instead of the block"],
	&"mix": ["Shift+M", "Mix several blocks by weight"],
	&"add_to_mix": ["Shift+N", "Add the dock's block, or the pattern being scattered, to the mix"],
	&"weaker": ["Shift+BracketLeft", "Weaker"],
	&"stronger": ["Shift+BracketRight", "Stronger"],
	&"smaller": ["BracketLeft", "Smaller"],
	&"larger": ["BracketRight", "Larger"],
	&"hollow": ["Shift+H", "Only the box's sides; a flat box becomes a frame"],
	&"turn_x": ["A", "Turn about X"],
	&"turn_y": ["S", "Turn about Y"],
	&"turn_z": ["D", "Turn about Z"],
	&"flip_x": ["Shift+A", "Flip along X"],
	&"flip_y": ["Shift+S", "Flip along Y"],
	&"flip_z": ["Shift+D", "Flip along Z"],
	&"clear_turn": ["Alt+G", "Take back the turns and flips"],
	&"auto_orient": ["Shift+O", "Orient stairs and slabs from the view and the face"],
	&"mirror_x": ["Shift+1", "Mirror X"],
	&"mirror_y": ["Shift+2", "Mirror Y"],
	&"mirror_z": ["Shift+3", "Mirror Z"],
	&"mirror_center": ["M", "Centre the mirrors on the selection, or on the last cell pointed at"],
	&"grid_x": ["Shift+Z", "Grid across X"],
	&"grid_y": ["Shift+X", "Grid across Y"],
	&"grid_z": ["Shift+C", "Grid across Z"],
	&"grid_down": ["1", "Lower"],
	&"grid_up": ["3", "Higher"],
	&"grid_lock": ["2", "Stay on the grid, even over voxels"],
	&"move": ["X", "Move the selection"],
	&"duplicate": ["C", "Duplicate the selection"],
	&"fill": ["Z", "Fill the selection"],
	&"delete": ["V", "Delete the selection"],
	&"cut": ["Ctrl+X", "Cut"],
	&"copy": ["Ctrl+C", "Copy"],
	&"paste": ["Ctrl+V", "Paste"],
	&"save_pattern": ["Shift+P", "Save the selection as a pattern"],
	&"cancel": ["Escape", "Cancel"],
}
const MODIFIERS: Dictionary[StringName, String] = {&"erase": "Shift", &"pick": "Alt"}
const _MASKS: Dictionary[String, int] = {
	"Shift": KEY_MASK_SHIFT, "Ctrl": KEY_MASK_CTRL, "Alt": KEY_MASK_ALT, "Meta": KEY_MASK_META
}


static func register() -> void:
	var settings := EditorInterface.get_editor_settings()
	var defaults := _defaults()
	for setting: String in defaults:
		if not settings.has_setting(setting):
			settings.set_setting(setting, defaults[setting])
		settings.set_initial_value(setting, defaults[setting], false)
		var info := {name = setting, type = TYPE_STRING}
		if setting.begins_with(MODIFIERS_SECTION):
			info.merge({hint = PROPERTY_HINT_ENUM, hint_string = ",".join(_MASKS.keys())})
		settings.add_property_info(info)


## Keeps only what the user has rebound.
static func unregister() -> void:
	var settings := EditorInterface.get_editor_settings()
	var defaults := _defaults()
	for setting: String in defaults:
		if settings.has_setting(setting) and settings.get_setting(setting) == defaults[setting]:
			settings.erase(setting)


## The command of a key, or an empty name.
static func command_of(event: InputEventKey) -> StringName:
	# Like GridMap's, the keys go by their place. Copy and paste go by their letter, as everywhere.
	var by_letter := event.is_command_or_control_pressed() or event.physical_keycode == KEY_NONE
	var code := (
		event.get_keycode_with_modifiers()
		if by_letter
		else event.get_physical_keycode_with_modifiers()
	)
	for command in COMMANDS:
		if _code_of(command) == code:
			return command
	return &"delete" if code == KEY_DELETE else &""


static func is_held(modifier: StringName, event: InputEventWithModifiers) -> bool:
	return event.get_modifiers_mask() & _MASKS.get(modifier_text(modifier), 0) != 0


static func modifier_text(modifier: StringName) -> String:
	return _read(MODIFIERS_SECTION + modifier)


static func key_text(command: StringName) -> String:
	var code := _code_of(command)
	if code & KEY_CODE_MASK == KEY_NONE:
		return ""
	var goes_by_place := code & (KEY_MASK_CTRL | KEY_MASK_META) == 0
	if goes_by_place and DisplayServer.get_name() in ["Windows", "X11", "macOS"]:
		code = DisplayServer.keyboard_get_keycode_from_physical(code)
	return OS.get_keycode_string(code).replace("BracketLeft", "[").replace("BracketRight", "]")


static func tooltip(command: StringName) -> String:
	var key := key_text(command)
	return COMMANDS[command][1] + (" (%s)" % key if key else "")


static func _code_of(command: StringName) -> Key:
	var text := _read(KEYS_SECTION + command).strip_edges()
	text = text.replace("[", "BracketLeft").replace("]", "BracketRight")
	return OS.find_keycode_from_string(text) if text else KEY_NONE


static func _read(setting: String) -> String:
	var settings := EditorInterface.get_editor_settings()
	return str(settings.get_setting(setting)) if settings.has_setting(setting) else ""


static func _defaults() -> Dictionary[String, String]:
	var defaults: Dictionary[String, String] = {}
	var control := "Command+" if OS.has_feature("macos") else "Ctrl+"
	for command in COMMANDS:
		defaults[KEYS_SECTION + command] = COMMANDS[command][0].replace("Ctrl+", control)
	for modifier in MODIFIERS:
		defaults[MODIFIERS_SECTION + modifier] = MODIFIERS[modifier]
	return defaults
