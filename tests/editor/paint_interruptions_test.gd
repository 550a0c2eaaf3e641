@tool
extends "res://support/paint_suite.gd"
## What comes between the press and the release.


func test_losing_the_focus_ends_the_stroke():
	await begin()
	await _begin_stroke()
	plugin.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_OUT)
	await move(top(4, 4))
	await button(false)
	check_eq(layer.voxel_count, 5)
	await undo()
	check_eq(layer.voxel_count, 0)
	await check_step(click.bind(top(0, 0)))


func test_a_release_that_never_arrives():
	await begin()
	await _begin_stroke()
	_buttons = 0
	await move(top(4, 4))
	check_eq(layer.voxel_count, 5)
	await button(false)
	await undo()
	check_eq(layer.voxel_count, 0)


func test_a_foreign_key_ends_the_stroke_and_escape_takes_it_back():
	await begin()
	await _begin_stroke()
	# Godot itself undoes nothing while a mouse button is down.
	await undo()
	await move(top(4, 4))
	await button(false)
	check_eq(layer.voxel_count, 5)
	await undo()
	check_eq(layer.voxel_count, 0)
	await _begin_stroke()
	await key(KEY_ESCAPE)
	await button(false)
	check_eq(layer.voxel_count, 0)
	check(not history().has_undo())


func test_saving_keeps_the_stroke_as_a_step():
	await begin()
	await _begin_stroke()
	EditorInterface.save_scene_as(path, false)
	check(history().has_undo())
	await button(false)
	await check_saved()
	check_eq(layer.voxel_count, 5)


func test_switching_scenes():
	await begin()
	var first := path
	await _begin_stroke()
	await open(make_scene("_other"))
	await move(top(4, 4))
	await button(false)
	check_eq(layer.voxel_count, 0)
	check(not history().has_undo(), "nothing reached the other scene's history")
	await open(first)
	check_eq(layer.voxel_count, 0, "no voxel is left that undo could not reach")
	await check_step(click.bind(top(0, 0)))


func test_freeing_the_layer():
	await begin()
	await _begin_stroke()
	layer.free()
	await move(top(4, 4))
	await button(false)
	check(not history().has_undo())
	expect_error("no patch is being recorded")
	world.end_patch()


func test_freeing_the_world():
	await begin()
	await _begin_stroke()
	var pixel := _mouse
	world.free()
	await move_to_pixel(pixel + Vector2(30, 30))
	await button(false)
	check(not history().has_undo())
	check(not plugin.strip.visible)


func test_the_camera_gets_its_buttons_and_keys():
	await begin()
	await move(top(0, 0))
	var camera := EditorInterface.get_editor_viewport_3d(0).get_camera_3d()
	for index: MouseButton in [MOUSE_BUTTON_RIGHT, MOUSE_BUTTON_MIDDLE, MOUSE_BUTTON_WHEEL_UP]:
		var event := InputEventMouseButton.new()
		event.button_index = index
		event.pressed = true
		check_eq(plugin._forward_3d_gui_input(camera, event), EditorPlugin.AFTER_GUI_INPUT_PASS)
	await button(true, MOUSE_BUTTON_RIGHT)
	await key(KEY_W)
	await button(false, MOUSE_BUTTON_RIGHT)
	check(plugin.commands.is_on(&"place"), "W flew the camera")


func _begin_stroke() -> void:
	await press(top(0, 0))
	await move(top(4, 0))
	check_eq(layer.voxel_count, 5)
