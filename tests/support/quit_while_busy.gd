extends SceneTree
## Dirties 1,000 chunks and quits. The argument picks the moment, and where the world is then.

var _variant := int(OS.get_cmdline_user_args()[0])


func _initialize():
	await process_frame
	var world := VoxelWorld.new()
	root.add_child(world)
	var layer := world.add_layer("Ground")
	layer.fill_box(Vector3i.ZERO, Vector3i(31, 0, 31), 1)
	if _variant & 1:
		world.flush()
	for index in 1000:
		@warning_ignore("integer_division")
		layer.fill_sphere(16 * Vector3i(index % 10, index / 10 % 10, index / 100), 3.0, 2)
	for _frame in _variant % 3:
		await process_frame
	if _variant % 5 == 4:
		world.free()
	print("quitting")
	quit()
