@tool
extends HBoxContainer
## Cuts away the cells above a height while editing. It is no change to the scene.

const Widgets := preload("widgets.gd")

## Internal, so scripts cannot name it.
const _CUTAWAY := &"VoxelArenaCutaway"

var toggle := CheckBox.new()
var slider := HSlider.new()

var _number := Label.new()
var _world: VoxelWorld


func _init() -> void:
	toggle.text = "Cut Above"
	toggle.tooltip_text = "Hide the cells above a height, to paint indoors. This is not saved."
	toggle.toggled.connect(_apply.unbind(1))
	add_child(toggle)
	slider.tooltip_text = "The highest cell that shows."
	slider.size_flags_horizontal = SIZE_EXPAND_FILL
	slider.size_flags_vertical = SIZE_SHRINK_CENTER
	slider.value_changed.connect(_on_slid.unbind(1))
	add_child(slider)
	_number.custom_minimum_size.x = Widgets.scaled(36)
	_number.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	add_child(_number)


func _enter_tree() -> void:
	# Moving the dock takes it out of the tree and back.
	_apply()


func _exit_tree() -> void:
	_clear()


func set_world(world: VoxelWorld) -> void:
	if world == null or not is_instance_valid(_world) or world != _world:
		_clear()
		_world = world
		toggle.set_pressed_no_signal(false)


func refresh() -> void:
	var heights: Array[float] = []
	for layer in _world.get_layers():
		if layer.voxel_count > 0:
			var box := layer.local_bounds()
			heights.append(box.position.y + layer.position.y)
			heights.append(box.end.y - 1 + layer.position.y)
	var height := slider.value
	if toggle.button_pressed or heights.is_empty():
		heights.append(height if toggle.button_pressed else 0.0)
	slider.set_block_signals(true)
	slider.min_value = heights.min()
	slider.max_value = heights.max()
	slider.value = height if toggle.button_pressed else slider.max_value
	slider.set_block_signals(false)
	_number.text = str(int(slider.value))


func _on_slid() -> void:
	toggle.set_pressed_no_signal(true)
	_apply()


func _apply() -> void:
	_number.text = str(int(slider.value))
	if toggle.button_pressed and is_instance_valid(_world):
		ClassDB.class_call_static(_CUTAWAY, &"set_slice_height", _world, int(slider.value))
	else:
		_clear()


func _clear() -> void:
	if is_instance_valid(_world):
		ClassDB.class_call_static(_CUTAWAY, &"clear", _world)
