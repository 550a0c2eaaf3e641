@tool
extends "res://support/paint_suite.gd"
## Times the painting tools on `hills` in the real editor, and prints one line of JSON.
##
## In an imported copy of the tests project, since it saves a scene there:
##
##     godot --headless --editor -- --suite=res://bench/editor_strokes.gd --tests=test_strokes
##
## Times are medians, in microseconds, of the plugin's input hook. A stroke's has its press, its
## release and its undo step. `*_frame_usec` is what the world then takes in its busiest frame.
## `*_least` is the best round, which says more than the median on a busy machine.

const Cells := preload("res://addons/voxel_arena/editor/viewport/cells.gd")
const Scenes := preload("res://bench/scenes.gd")

const _ROUNDS := 41

var _plugin: Plugin
var _camera: Camera3D


func test_strokes() -> void:
	set_timeout(600)
	await begin()
	_plugin = plugin
	world.block_set = load("res://addons/voxel_arena/starter/starter_blocks.tres")
	var size: Vector3i = Scenes.SIZES["hills"]
	var ids := Scenes.cells("hills", Vector3i(1, size.x, size.x * size.y))
	layer.set_box(Vector3i.ZERO, size - Vector3i.ONE, ids)
	world.flush()
	look(Vector3(128, 150, 250), Vector3(128, 20, 128))
	var results := {world_bytes = world.get_stats().voxel_bytes}
	await _measure("cell", results)
	var land := layer.data
	_plugin.commands.run(&"sphere")
	_plugin.commands.settings.set_size(33)
	await _measure("radius_16", results)
	await _measure_landscape(land, results)
	print(JSON.stringify(results))
	check(history().has_undo())
	DirAccess.remove_absolute(path)


## Each at radius 16 and at its default strength, and each on the untouched land.
func _measure_landscape(land: PackedByteArray, results: Dictionary) -> void:
	var commands := _plugin.commands
	commands.settings.landscape_size = 33
	var measure := func(prefix: String) -> void:
		layer.data = land
		await world.wait_idle()
		await _measure(prefix, results)
	commands.run(&"follow_ground")
	await measure.call("follow")
	commands.run(&"follow_ground")
	commands.settings.mix = {1: 3, 2: 2, 3: 1}
	commands.run(&"mix")
	await measure.call("mix")
	commands.run(&"mix")
	for command: StringName in [&"raise", &"lower", &"flatten", &"erode"]:
		commands.run(command)
		await measure.call(command)
	commands.run(&"scatter")
	_plugin.state.block_id = world.block_set.find_block("tall_grass").id
	await measure.call("plants")
	var tree := VoxelLayer.new()
	tree.fill_sphere(Vector3i(2, 5, 2), 2.5, world.block_set.find_block("leaves").id)
	tree.fill_box(Vector3i(2, 0, 2), Vector3i(2, 4, 2), world.block_set.find_block("log").id)
	commands.settings.pattern = tree.copy(Vector3i.ZERO, Vector3i(4, 7, 4))
	tree.free()
	commands.run(&"use_pattern")
	await measure.call("trees")


func _measure(prefix: String, results: Dictionary) -> void:
	var samples := {hover_usec = [], stroke_usec = [], frame_usec = [], undo_bytes = [], cells = []}
	for index in _ROUNDS:
		_camera = _place_camera()
		var column := Vector2i(70 + index * 37 % 120, 70 + index * 53 % 120)
		var point := top(column.x, column.y, Scenes.hills_height(column.x, column.y))
		var motion := InputEventMouseMotion.new()
		motion.position = _camera.unproject_position(point)
		samples.hover_usec.append(_time(motion))
		var event := InputEventMouseButton.new()
		event.position = motion.position
		event.button_index = MOUSE_BUTTON_LEFT
		event.pressed = true
		var count := layer.voxel_count
		var pressing := _time(event)
		event.pressed = false
		samples.stroke_usec.append(pressing + _time(event))
		samples.cells.append(layer.voxel_count - count)
		var busiest := 0
		while not world.is_idle():
			await frames(1)
			busiest = maxi(busiest, world.get_stats().last_frame_usec)
		samples.frame_usec.append(busiest)
		# The same cells as the step holds, recorded while it is taken back.
		world.begin_patch()
		history().undo()
		samples.undo_bytes.append(Cells.patch_bytes(world.end_patch()))
		history().redo()
		await world.wait_idle()
	for figure: String in samples:
		samples[figure].sort()
		results["%s_%s" % [prefix, figure]] = samples[figure][_ROUNDS >> 1]
		if figure.ends_with("_usec"):
			results["%s_%s_least" % [prefix, figure]] = samples[figure][0]


func _time(event: InputEvent) -> int:
	var start := Time.get_ticks_usec()
	_plugin._forward_3d_gui_input(_camera, event)
	return Time.get_ticks_usec() - start
