extends "res://harness/suite.gd"
## "Visible Collision Shapes".


func test_outlines_follow_the_colliders():
	var camera := Camera3D.new()
	add_child(camera)
	camera.look_at_from_position(Vector3(4, 4, 6), Vector3.ONE)
	var empty := (await screenshot()).get_data()

	var world := VoxelWorld.new()
	world.render_layers = 0
	add_child(world)
	var layer := world.add_layer()
	layer.fill_box(Vector3i.ZERO, Vector3i.ONE, 1)
	world.flush()
	check(await shows(empty), "nothing is drawn while the option is off")

	get_tree().debug_collisions_hint = true
	layer.set_voxel(Vector3i(0, 2, 0), 1)
	world.flush()
	check(not await shows(empty), "the collider is drawn")
	world.position.x = 1000
	check(await shows(empty), "it moves with the world")
	world.position.x = 0
	world.process_mode = PROCESS_MODE_DISABLED
	check(await shows(empty), "it goes while the world does not collide")
	world.process_mode = PROCESS_MODE_INHERIT
	check(not await shows(empty), "it comes back")
	layer.clear()
	world.flush()
	check(await shows(empty), "it goes with the voxels")
	get_tree().debug_collisions_hint = false


func shows(pixels: PackedByteArray) -> bool:
	await frames(1)
	return (await screenshot()).get_data() == pixels
