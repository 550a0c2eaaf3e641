extends SceneTree
## Plays a scene with an endless world: looks for its authored block 1 and a saved 7, and builds.

const CELL := Vector3i.UP


func _initialize():
	await process_frame
	var scene: Node = load(OS.get_cmdline_user_args()[0]).instantiate()
	root.add_child(scene)
	var world: VoxelWorld = scene.get_node("World")
	await world.wait_area(Vector3i.ZERO, CELL)
	var found := int(world.get_voxel(Vector3i.ZERO) == 1) + int(world.get_voxel(CELL) == 7)
	print("found %d of 1 and 7" % found)
	world.get_layers()[0].set_voxel(CELL, 7)
	quit()
