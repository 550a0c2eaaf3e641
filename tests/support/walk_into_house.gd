extends SceneTree
## Plays the scene that its argument names: walks forward, opens what is in the way, and walks on.

var _player: CharacterBody3D


func _initialize():
	Engine.time_scale = 4.0
	Engine.physics_ticks_per_second = 240
	var level: Node = load(OS.get_cmdline_user_args()[0]).instantiate()
	root.add_child(level)
	_player = level.get_node("Player")
	var at_door := await _walk()
	for is_down: bool in [true, false]:
		var click := InputEventMouseButton.new()
		click.button_index = MOUSE_BUTTON_RIGHT
		click.pressed = is_down
		Input.parse_input_event(click)
	print("stopped at z = %.1f, then at z = %.1f" % [at_door, await _walk()])
	quit()


func _walk() -> float:
	for step in 10:
		await process_frame
	await _player.get_parent().get_node("VoxelWorld").wait_idle()
	Input.action_press(&"move_forward")
	for step in 150:
		await physics_frame
	Input.action_release(&"move_forward")
	return _player.position.z
