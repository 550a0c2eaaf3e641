extends "res://support/world_suite.gd"
## Worlds in scenes.


func pack() -> PackedScene:
	for layer in world.get_layers():
		layer.owner = world
	var scene := PackedScene.new()
	check_eq(scene.pack(world), OK)
	return scene


func instantiate(scene: PackedScene) -> VoxelWorld:
	var instance: VoxelWorld = scene.instantiate()
	add_child(instance)
	return instance


func furnish():
	world.chunk_size = 8
	world.cell_size = Vector3(1, 2, 3)
	Voxels.add_assorted(ground)
	var top := world.add_layer("Top")
	top.position = Vector3i(3, -70, 1)
	top.visible = false
	top.compositing = VoxelLayer.COMPOSITING_REPLACE
	top.set_voxel(ORIGIN, 4)


func test_text_and_binary_scenes_load_on_a_thread():
	furnish()
	for file_name in ["level.tscn", "level.scn"]:
		var path := temp_path(file_name)
		check_eq(ResourceSaver.save(pack(), path), OK)
		ResourceLoader.load_threaded_request(path)
		var scene: PackedScene = ResourceLoader.load_threaded_get(path)
		var thread := Thread.new()
		thread.start(scene.instantiate)
		var instance: VoxelWorld = thread.wait_to_finish()
		add_child(instance)
		check_eq(Voxels.of_world(instance), Voxels.of_world(world))
		check_eq([instance.chunk_size, instance.cell_size], [8, world.cell_size])
		await instance.idle
		world.flush()
		check_eq(Voxels.area(instance), Voxels.area(world))


func test_instances_and_duplicates_are_independent():
	furnish()
	var before := Voxels.of_world(world)
	var scene := pack()
	var copies := [instantiate(scene), instantiate(scene), world.duplicate()]
	add_child(copies[2])
	ground.clear()
	for copy: VoxelWorld in copies:
		check_eq(Voxels.of_world(copy), before)
		copy.get_layer("Ground").fill_sphere(ORIGIN, 3, 9)
	check_eq(Voxels.of_world(instantiate(scene)), before)


func test_an_edited_instance_is_saved_in_its_level():
	furnish()
	var path := temp_path("model.tscn")
	ResourceSaver.save(pack(), path)
	var level := Node3D.new()
	add_child(level)
	var model: VoxelWorld = load(path).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	level.add_child(model)
	model.owner = level
	level.set_editable_instance(model, true)
	model.get_layer("Ground").set_voxel(Vector3i.UP, 8)
	model.get_layer("Top").clear()
	var scene := PackedScene.new()
	scene.pack(level)
	var loaded := scene.instantiate()
	add_child(loaded)
	check_eq(Voxels.of_world(loaded.get_child(0)), Voxels.of_world(model))


func test_unreadable_bytes_are_written_back():
	Voxels.add_assorted(ground)
	var bytes := ground.data.duplicate()
	bytes[20] ^= 1
	ground.clear()
	expect_error("checksum")
	ground.data = bytes
	expect_error("could not be read")
	ground.set_voxel(ORIGIN, 1)
	expect_error("could not be read")
	check(world.save_to_file(temp_path("world.vxa")) != OK)
	expect_error("checksum")
	var layer := instantiate(pack()).get_layer("Ground")
	check_eq([layer.data, layer.voxel_count], [bytes, 0])
	layer.clear()
	layer.set_voxel(ORIGIN, 1)
	check_eq(layer.voxel_count, 1)


func test_the_scene_of_version_1_loads():
	furnish()
	var instance := instantiate(load("res://fixtures/scenes/world_v1.tscn"))
	check_eq(Voxels.of_world(instance), Voxels.of_world(world))
	check_eq([instance.chunk_size, instance.cell_size], [8, world.cell_size])
	check_eq(instance.block_set.find_block("Stone").color, Color.GRAY)


func test_a_set_changed_on_a_thread_updates_the_worlds_in_the_tree():
	var blocks := VoxelBlockSet.new()
	var shown := new_world()
	shown.block_set = blocks
	shown.add_layer().set_voxel(ORIGIN, 1)
	await shown.wait_idle()
	var ramp := VoxelBlock.new()
	ramp.shape = "ramp"
	var thread := Thread.new()
	thread.start(blocks.add_block.bind(ramp))
	thread.wait_to_finish()
	await shown.idle
	check_eq(shown.get_stats().triangles, 8)
