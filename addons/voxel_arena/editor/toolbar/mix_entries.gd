@tool
extends RefCounted
## The blocks and patterns of the mix, at the end of the option bar, where they wrap with it.

const BlockIds := preload("../dock/block_ids.gd")
const Session := preload("../viewport/session.gd")
const Settings := preload("../tool_settings.gd")
const SpinBoxes := preload("spin_boxes.gd")
const Widgets := preload("../dock/widgets.gd")

const _MAX_WEIGHT := 100

## By item. Each has a `Name`, a `Weight` and a `Close` button.
var rows: Dictionary = {}

var _bar: Control
var _session: Session


func _init(bar: Control, session: Session) -> void:
	_bar = bar
	_session = session


func refresh(is_shown: bool) -> void:
	var settings := _session.settings
	for item: Variant in rows.keys():
		if item not in settings.mix:
			rows[item].hide()
			rows[item].queue_free()
			rows.erase(item)
	var total := 0
	for weight: int in settings.mix.values():
		total += weight
	for item: Variant in settings.mix:
		if item not in rows:
			_add_row(item)
		rows[item].visible = is_shown
		rows[item].get_node(^"Name").text = _name_of(item)
		var box: SpinBox = rows[item].get_node(^"Weight")
		box.set_value_no_signal(settings.mix[item])
		box.tooltip_text = "Its weight: %d%% of the mix" % roundi(100.0 * box.value / total)


func _add_row(item: Variant) -> void:
	var row := HBoxContainer.new()
	row.add_theme_constant_override(&"separation", 0)
	var label := Label.new()
	label.name = "Name"
	row.add_child(label)
	SpinBoxes.add(row, 1, _MAX_WEIGHT, _set_weight.bind(item)).name = "Weight"
	var remove := Widgets.add_button(row, &"Close", "Take it out of the mix", _remove.bind(item))
	remove.focus_mode = Control.FOCUS_NONE
	_bar.add_child(row)
	rows[item] = row


func _set_weight(weight: int, item: Variant) -> void:
	_session.settings.mix[item] = weight
	_session.settings.changed.emit()


func _remove(item: Variant) -> void:
	_session.settings.mix.erase(item)
	_session.settings.change(&"is_mixing", not _session.settings.mix.is_empty())


func _name_of(item: Variant) -> String:
	if item is int:
		var world := _session.state.world
		return BlockIds.label(world, item) if is_instance_valid(world) else ""
	if item.resource_name:
		return item.resource_name
	if not item.is_built_in():
		return item.resource_path.get_file().get_basename()
	return "Pattern %d × %d × %d" % [item.size.x, item.size.y, item.size.z]
