@tool
extends HFlowContainer
## The options of the current tool, under the viewport.

const BlockIds := preload("../dock/block_ids.gd")
const CommandButton := preload("command_button.gd")
const Commands := preload("../commands.gd")
const Ground := preload("../viewport/ground.gd")
const MixEntries := preload("mix_entries.gd")
const Settings := preload("../tool_settings.gd")
const Shortcuts := preload("../shortcuts.gd")
const SpinBoxes := preload("spin_boxes.gd")

const _SMOOTHING: Array[String] = ["X", "Y", "X and Y", "Z", "X and Z", "Y and Z", "All axes"]
const _MAX_LEVEL := 1_000_000

var size_box: SpinBox
var level_box: SpinBox
var strength_box: SpinBox
var softness_box: SpinBox
## The least and the greatest slope.
var slope_boxes: Array[SpinBox] = []
var soil_picker := OptionButton.new()
var pattern_picker := EditorResourcePicker.new()
var mix_entries: MixEntries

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
	level_box = SpinBoxes.add(grid, -_MAX_LEVEL, _MAX_LEVEL, _settings.set_level)
	grid.add_child(CommandButton.new(commands, &"grid_lock"))
	_add_group(&"mirror", "Mirror", _axes("mirror") + [&"mirror_center"])
	_add_group(&"turn", "Turn", _axes("turn"))
	_add_group(&"flip", "Flip", _axes("flip"))
	var orient := _add_group(&"orient", "", [&"clear_turn"])
	orient.add_child(CommandButton.new(commands, &"auto_orient", "Auto"))
	var sized := _add_group(&"size", "Size", [])
	size_box = SpinBoxes.add(sized, 1, Settings.MAX_SIZE, _settings.set_size)
	sized.add_child(CommandButton.new(commands, &"hollow", "Hollow"))
	var clipboard := [&"cut", &"copy", &"paste", &"save_pattern"]
	_add_group(&"selection", "", [&"move", &"duplicate", &"fill", &"delete"] + clipboard)
	_add_smoothing()
	_add_ground_options()
	_add_pattern_picker()
	var mix := _add_group(&"mix", "", [])
	mix.add_child(CommandButton.new(commands, &"mix", "Mix"))
	mix.add_child(CommandButton.new(commands, &"add_to_mix"))
	mix_entries = MixEntries.new(self, commands.painter.session)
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


func _add_pattern_picker() -> void:
	pattern_picker.base_type = "VoxelPattern"
	pattern_picker.custom_minimum_size.x = 150 * EditorInterface.get_editor_scale()
	pattern_picker.resource_changed.connect(_change.bind(&"pattern"))
	var group := _add_group(&"pattern", "Pattern", [])
	group.add_child(CommandButton.new(_commands, &"use_pattern", "Pattern"))
	group.add_child(pattern_picker)


func _add_ground_options() -> void:
	var follow := CommandButton.new(_commands, &"follow_ground", "Follow Ground")
	_add_group(&"follow", "", []).add_child(follow)
	var strength := _add_group(&"strength", "Height", [])
	strength_box = SpinBoxes.add(strength, 1, 100, _settings.set_strength, "%")
	var softness := _add_group(&"softness", "Softness", [])
	softness_box = SpinBoxes.add(softness, 0, 100, _settings.set_softness, "%")
	softness_box.tooltip_text = "Over how much of its radius the brush fades out"
	_add_group(&"soil", "Soil", []).add_child(soil_picker)
	soil_picker.focus_mode = FOCUS_NONE
	soil_picker.fit_to_longest_item = false
	soil_picker.tooltip_text = (
		"What goes beneath ground that has no soil yet.\n"
		+ "Auto takes the block that looks like the surface's underside."
	)
	soil_picker.get_popup().about_to_popup.connect(_list_soils)
	soil_picker.item_selected.connect(
		func(index: int) -> void: _change(soil_picker.get_item_id(index), &"soil_id")
	)
	_commands.painter.session.state.target_changed.connect(_list_soils)
	var mask := _add_group(&"mask", "", [])
	mask.add_child(CommandButton.new(_commands, &"one_block", "One Block"))
	var slope := _add_group(&"slope", "Slope", [])
	for end in 2:
		slope_boxes.append(SpinBoxes.add(slope, 0, 90, _set_slope.bind(end), "°"))
		slope_boxes[end].tooltip_text = "The %s slope to work on" % ["least", "greatest"][end]


func _set_slope(degrees: int, end: int) -> void:
	var slopes := _settings.slopes
	slopes[end] = degrees
	_change(slopes, &"slopes")


func _list_soils() -> void:
	var world := _commands.painter.session.state.world
	soil_picker.clear()
	soil_picker.add_item("Auto", 0)
	if not is_instance_valid(world):
		return
	for id in BlockIds.defined(world):
		if Ground.can_have_block(world, id):
			soil_picker.add_item(BlockIds.label(world, id), id)
	if soil_picker.get_item_index(_settings.soil_id) < 0:
		_settings.soil_id = 0
	soil_picker.select(soil_picker.get_item_index(_settings.soil_id))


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
	var is_box := is_painting and _settings.brush == Settings.Brush.BOX
	var is_landscaping := _settings.is_landscaping()
	_groups[&"grid"].visible = is_painting or is_selecting or is_landscaping
	_groups[&"mirror"].visible = is_painting or is_landscaping
	_groups[&"mirror"].get_node(^"mirror_y").visible = not _settings.is_on_ground()
	for axis: String in _axes("grid"):
		_groups[&"grid"].get_node(axis).visible = not _settings.is_on_ground()
	_groups[&"turn"].visible = is_painting or is_selecting
	_groups[&"flip"].visible = is_painting or is_selecting
	_groups[&"orient"].visible = is_painting
	_groups[&"size"].visible = (
		is_landscaping or (is_painting and _settings.brush in _settings.sizes)
	)
	_groups[&"size"].get_node(^"Caption").text = "Height" if is_box else "Size"
	_groups[&"size"].get_node(^"hollow").visible = is_box
	_groups[&"selection"].visible = is_selecting
	_groups[&"smooth"].visible = _settings.action == Settings.Action.SMOOTH
	size_box.set_value_no_signal(_settings.get_size())
	level_box.set_value_no_signal(_settings.grid_levels[_settings.get_grid_axis()])
	_smoothing.select(_settings.point_type - 1)
	if pattern_picker.edited_resource != _settings.pattern:
		pattern_picker.edited_resource = _settings.pattern
	_refresh_ground_options()
	_refresh_items()


func _refresh_ground_options() -> void:
	var action := _settings.action
	var is_sculpting := action in _settings.softnesses
	_groups[&"follow"].visible = _settings.can_follow_ground()
	_groups[&"strength"].visible = action in Settings.STRENGTHS
	_groups[&"softness"].visible = is_sculpting
	_groups[&"soil"].visible = is_sculpting
	_groups[&"mask"].visible = _settings.is_on_ground() and not is_sculpting
	_groups[&"slope"].visible = _groups[&"mask"].visible
	if action in Settings.STRENGTHS:
		_groups[&"strength"].get_node(^"Caption").text = Settings.STRENGTHS[action][0]
		# A lower limit must not report the last action's value as this one's.
		strength_box.set_value_no_signal(1)
		strength_box.max_value = Settings.STRENGTHS[action][1]
		strength_box.suffix = Settings.STRENGTHS[action][2]
		strength_box.set_value_no_signal(_settings.get_strength())
	softness_box.set_value_no_signal(_settings.softnesses.get(action, 0))
	for end in 2:
		slope_boxes[end].set_value_no_signal(_settings.slopes[end])


func _refresh_items() -> void:
	var is_scattering := _settings.action == Settings.Action.SCATTER
	var is_stamping := _settings.is_painting() and _settings.brush == Settings.Brush.STAMP
	_groups[&"pattern"].visible = is_scattering or is_stamping
	_groups[&"pattern"].get_node(^"Caption").visible = is_stamping
	_groups[&"pattern"].get_node(^"use_pattern").visible = is_scattering
	pattern_picker.visible = is_stamping or _settings.scatters_pattern
	var can_mix := (
		_settings.can_mix() and not (is_stamping and _settings.action == Settings.Action.PLACE)
	)
	_groups[&"mix"].visible = can_mix
	_groups[&"mix"].get_node(^"add_to_mix").visible = _settings.is_mixing
	mix_entries.refresh(can_mix and _settings.is_mixing)


func _refresh_tooltips() -> void:
	size_box.tooltip_text = "%s\n%s" % [&"smaller", &"larger"].map(Shortcuts.tooltip)
	strength_box.tooltip_text = "%s\n%s" % [&"weaker", &"stronger"].map(Shortcuts.tooltip)
	level_box.tooltip_text = "%s\n%s" % [&"grid_down", &"grid_up"].map(Shortcuts.tooltip)
