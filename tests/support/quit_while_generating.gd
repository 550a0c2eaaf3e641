extends SceneTree
## Edits an endless world, and quits while its scripted source runs. The arguments are the database,
## and a number that picks the cell and where the world is then.

const FlatSource := preload("res://support/flat_source.gd")


func _initialize():
	await process_frame
	var variant := int(OS.get_cmdline_user_args()[1])
	var source := FlatSource.new()
	source.delay_msec = 50
	var world := VoxelWorld.new()
	world.database_path = OS.get_cmdline_user_args()[0]
	world.add_child(VoxelObserver.new())
	root.add_child(world)
	var layer := world.add_layer("Ground")
	layer.source = source
	while source.origins().size() < 2:
		await process_frame
	if variant == 4:
		root.remove_child(world)
	layer.set_voxel(Vector3i(variant * 100, 0, 0), 7)
	layer.erase_voxel(Vector3i(variant * 100 + 1, -1, 0))
	match variant:
		1:
			world.free()
		2:
			world.queue_free()
		3:
			layer.free()
	print("quitting")
	quit()
