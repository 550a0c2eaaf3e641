# gdlint: disable=max-public-methods
@tool
extends "res://harness/suite.gd"
## The base of the suites that work the editor's 3D view with mouse and key events.

const Plugin := preload("res://addons/voxel_arena/plugin.gd")

const STONE := 1
const WOOD := 2
const STAIR := 3
const SLAB := 4

var plugin: Plugin:
	get:
		if not is_instance_valid(plugin):
			for node in get_tree().root.find_children("", "EditorPlugin", true, false):
				if node is Plugin:
					plugin = node
		return plugin
var root: Node:
	get:
		return EditorInterface.get_edited_scene_root()
var world: VoxelWorld
var layer: VoxelLayer
var path: String
## The modifier keys that mouse events carry.
var held := 0

var _buttons := 0
var _mouse := Vector2.ZERO
## Where the camera stands and what it looks at, in the world's cells.
var _view: Array[Vector3] = [Vector3(4, 18, 14), Vector3(2, 0, 2)]


## A saved scene with a world of four blocks and one layer.
func make_scene(suffix := "") -> String:
	var scene := Node3D.new()
	scene.name = "Level"
	var new_world := VoxelWorld.new()
	new_world.name = "World"
	new_world.block_set = VoxelBlockSet.new()
	for shape: StringName in [&"cube", &"cube", &"stair", &"slab_bottom"]:
		var block := VoxelBlock.new()
		block.id = new_world.block_set.blocks.size() + 1
		block.shape = shape
		block.tile = block.id + 10
		new_world.block_set.add_block(block)
	scene.add_child(new_world)
	new_world.owner = scene
	new_world.add_layer("Layer").owner = scene
	return save_nodes(scene, suffix)


func save_nodes(scene: Node, suffix := "") -> String:
	var packed := PackedScene.new()
	packed.pack(scene)
	scene.free()
	var file := "res://%s%s.tscn" % [name, suffix]
	ResourceSaver.save(packed, file)
	return file


## Opens a scene, and gives the tools their first settings.
func begin(file := "") -> void:
	await open(file if file else make_scene())
	var settings := plugin.commands.settings
	var fresh: RefCounted = settings.get_script().new()
	for property in fresh.get_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			settings.set(property.name, fresh.get(property.name))
	plugin.state.block_id = STONE
	settings.changed.emit()
	await frames(2)


func open(file: String) -> void:
	path = file
	EditorInterface.open_scene_from_path(file)
	await frames(3)
	EditorInterface.set_main_screen_editor("3D")
	await _find_world()


func select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	if node:
		EditorInterface.get_selection().add_node(node)
	await frames(3)


func save_and_reopen() -> void:
	EditorInterface.save_scene_as(path, false)
	await frames(2)
	var old := root.get_instance_id()
	EditorInterface.reload_scene_from_path(path)
	await frames(3)
	check(root.get_instance_id() != old, "the scene was read again")
	await _find_world()


func history() -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(root))


func undo() -> void:
	await key(KEY_Z, KEY_MASK_CTRL)


func redo() -> void:
	await key(KEY_Z, KEY_MASK_CTRL | KEY_MASK_SHIFT)


func look(from: Vector3, at: Vector3) -> void:
	_view = [from, at]


## The middle of the top of the grid, or of whatever ends at that height.
func top(x: int, z: int, height := 0.0) -> Vector3:
	return Vector3(x + 0.5, height, z + 0.5)


## Moves the mouse over a point in the world's cells.
func move(point: Vector3) -> void:
	var viewport := EditorInterface.get_editor_viewport_3d(0)
	var global := world.global_transform * (point * world.cell_size)
	var corner: Vector2 = viewport.get_parent().global_position
	await move_to_pixel(corner + _place_camera().unproject_position(global))


func move_to_pixel(pixel: Vector2) -> void:
	var event := InputEventMouseMotion.new()
	event.relative = pixel - _mouse
	_mouse = pixel
	await _send(event)


func button(is_down: bool, index := MOUSE_BUTTON_LEFT) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = index
	event.pressed = is_down
	var bit := 1 << (index - 1)
	_buttons = _buttons | bit if is_down else _buttons & ~bit
	await _send(event)


func press(point: Vector3) -> void:
	await move(point)
	await button(true)


func click(point: Vector3) -> void:
	await press(point)
	await button(false)


func drag(from: Vector3, to: Vector3) -> void:
	await press(from)
	await move(to)
	await button(false)


## Presses and releases a key, once the viewport has the focus.
func key(code: Key, modifiers := 0) -> void:
	if _mouse == Vector2.ZERO:
		await move(top(0, 0))
	var container := EditorInterface.get_editor_viewport_3d(0).get_parent()
	for sibling in container.get_parent().get_children():
		if sibling is Control and sibling.focus_mode == Control.FOCUS_ALL:
			sibling.grab_focus()
	for is_down: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = code
		event.physical_keycode = code
		event.pressed = is_down
		await _send(event, modifiers)


## Everything that the layer holds, by cell.
func contents() -> Dictionary:
	var cells := {}
	for cell in layer.get_used_cells():
		var attributes := [layer.get_tile(cell), layer.get_point_type(cell)]
		cells[cell] = [layer.get_packed(cell), layer.get_partner(cell)] + attributes
	return cells


func check_filled(from: Vector3i, to: Vector3i, block: int) -> void:
	check_eq(Array(layer.get_box(from, to)).filter(func(id: int) -> bool: return id != block), [])


## [param act] changes the layer in one step, which can be undone and redone.
func check_step(act: Callable) -> void:
	var before := contents()
	var steps := history().get_current_action()
	await act.call()
	var after := contents()
	check(after != before, "it changed something")
	check_eq(history().get_current_action(), steps + 1, "it is one step")
	await undo()
	check_eq(contents(), before, "undo")
	await redo()
	check_eq(contents(), after, "redo")


func check_saved() -> void:
	var before := contents()
	await save_and_reopen()
	check_eq(contents(), before, "reopened")


func _find_world() -> void:
	var worlds := root.find_children("", "VoxelWorld", true, false)
	world = worlds[0] if worlds else null
	layer = world.get_layers().back() if world and world.get_layers() else null
	await select(world)


## The editor may put its camera back at any frame.
func _place_camera() -> Camera3D:
	var camera := EditorInterface.get_editor_viewport_3d(0).get_camera_3d()
	if is_instance_valid(world) and world.is_inside_tree():
		var to_global := world.global_transform.scaled_local(world.cell_size)
		camera.look_at_from_position(to_global * _view[0], to_global * _view[1], to_global.basis.y)
	return camera


func _send(event: InputEventWithModifiers, modifiers := held) -> void:
	event.shift_pressed = modifiers & KEY_MASK_SHIFT
	event.alt_pressed = modifiers & KEY_MASK_ALT
	event.set(
		"meta_pressed" if OS.has_feature("macos") else "ctrl_pressed", modifiers & KEY_MASK_CTRL
	)
	if event is InputEventMouse:
		event.position = _mouse
		event.global_position = _mouse
		event.button_mask = _buttons
	_place_camera()
	Input.parse_input_event(event)
	Input.flush_buffered_events()
	await frames(1)
