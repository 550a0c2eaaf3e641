@tool
extends HFlowContainer
## The options of the current tool, under the viewport.

const CommandButton := preload("command_button.gd")
const Commands := preload("../commands.gd")
const Settings := preload("../tool_settings.gd")
const Shortcuts := preload("../shortcuts.gd")

const _SMOOTHING: Array[String] = ["X", "Y", "X and Y", "Z", "X and Z", "Y and Z", "All axes"]
const _MAX_LEVEL := 1_000_000

var size_box: SpinBox
var level_box: SpinBox
var pattern_picker := EditorResourcePicker.new()

var _commands: Commands
var _settings: Settings
var _smoothing := OptionButton.new()
var _groups: Dictionary[StringName, HBoxContainer] = {}


func _init(commands: Commands, menu: MenuButton) -> void:
	name = "VoxelOptions"
	_commands = commands
	_settings = commands.settings
	add_child(menu)
	var grid := _add_group(&"grid", "Grid", _axes("grid"))
	level_box = _add_spin_box(grid, -_MAX_LEVEL, _MAX_LEVEL, _settings.set_level)
	grid.add_child(CommandButton.new(commands, &"grid_lock"))
	_add_group(&"mirror", "Mirror", _axes("mirror") + [&"mirror_center"])
	_add_group(&"turn", "Turn", _axes("turn"))
	_add_group(&"flip", "Flip", _axes("flip"))
	var orient := _add_group(&"orient", "", [&"clear_turn"])
	orient.add_child(CommandButton.new(commands, &"auto_orient", "Auto"))
	var sized := _add_group(&"size", "Size", [])
	size_box = _add_spin_box(sized, 1, Settings.MAX_SIZE, _settings.set_size)
	sized.add_child(CommandButton.new(commands, &"hollow", "Hollow"))
	var clipboard := [&"cut", &"copy", &"paste", &"save_pattern"]
	_add_group(&"selection", "", [&"move", &"duplicate", &"fill", &"delete"] + clipboard)
	_add_pattern_picker()
	_add_smoothing()
	_settings.changed.connect(_refresh)
	EditorInterface.get_editor_settings().settings_changed.connect(_refresh_tooltips)
	_refresh()
	_refresh_tooltips()


func _axes(prefix: String) -> Array:
	return [prefix + "_x", prefix + "_y", prefix + "_z"]


func _add_group(key: StringName, caption: String, commands: Array) -> HBoxContainer:
	var group := HBoxContainer.new()
	group.add_theme_constant_override(&"separation", 0)
	group.add_child(VSeparator.new())
	if caption:
		var label := Label.new()
		label.name = "Caption"
		label.text = caption
		group.add_child(label)
	for command: String in commands:
		var is_axis := command[-2] == "_"
		var text := command.right(1).to_upper() if is_axis else ""
		group.add_child(CommandButton.new(_commands, command, text))
	add_child(group)
	_groups[key] = group
	return group


func _add_spin_box(group: Control, least: int, most: int, set_value: Callable) -> SpinBox:
	var box := SpinBox.new()
	box.min_value = least
	box.max_value = most
	box.select_all_on_focus = true
	box.get_line_edit().add_theme_constant_override(&"minimum_character_width", 3)
	box.value_changed.connect(func(value: float) -> void: set_value.call(int(value)))
	# While it has the focus, the viewport gets no keys.
	box.get_line_edit().text_submitted.connect(box.get_line_edit().release_focus.unbind(1))
	box.mouse_exited.connect(_on_spin_box_left.bind(box))
	group.add_child(box)
	return box


func _on_spin_box_left(box: SpinBox) -> void:
	if box.get_line_edit().text == str(int(box.value)):
		box.get_line_edit().release_focus()


func _add_pattern_picker() -> void:
	pattern_picker.base_type = "VoxelPattern"
	pattern_picker.custom_minimum_size.x = 150 * EditorInterface.get_editor_scale()
	pattern_picker.resource_changed.connect(_change.bind(&"pattern"))
	_add_group(&"pattern", "Pattern", []).add_child(pattern_picker)


func _add_smoothing() -> void:
	for axes in _SMOOTHING:
		_smoothing.add_item(axes)
	_smoothing.focus_mode = FOCUS_NONE
	_smoothing.item_selected.connect(func(index: int) -> void: _change(index + 1, &"point_type"))
	_add_group(&"smooth", "Smooth", []).add_child(_smoothing)


func _change(value: Variant, property: StringName) -> void:
	_commands.painter.interrupt()
	_settings.change(property, value)


func _refresh() -> void:
	var is_painting := _settings.is_painting()
	var is_selecting := _settings.action == Settings.Action.SELECT
	var is_box := _settings.brush == Settings.Brush.BOX
	_groups[&"grid"].visible = is_painting or is_selecting
	_groups[&"mirror"].visible = is_painting
	_groups[&"turn"].visible = is_painting or is_selecting
	_groups[&"flip"].visible = is_painting or is_selecting
	_groups[&"orient"].visible = is_painting
	_groups[&"size"].visible = is_painting and _settings.brush in _settings.sizes
	_groups[&"size"].get_node(^"Caption").text = "Height" if is_box else "Size"
	_groups[&"size"].get_node(^"hollow").visible = is_box
	_groups[&"selection"].visible = is_selecting
	_groups[&"pattern"].visible = is_painting and _settings.brush == Settings.Brush.STAMP
	_groups[&"smooth"].visible = _settings.action == Settings.Action.SMOOTH
	size_box.set_value_no_signal(_settings.get_size())
	level_box.set_value_no_signal(_settings.grid_levels[_settings.grid_axis])
	_smoothing.select(_settings.point_type - 1)
	if pattern_picker.edited_resource != _settings.pattern:
		pattern_picker.edited_resource = _settings.pattern


func _refresh_tooltips() -> void:
	size_box.tooltip_text = "%s\n%s" % [&"smaller", &"larger"].map(Shortcuts.tooltip)
	level_box.tooltip_text = "%s\n%s" % [&"grid_down", &"grid_up"].map(Shortcuts.tooltip)
