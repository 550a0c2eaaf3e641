extends "res://support/world_suite.gd"
## The per-cell calls that go through Godot's C interface, by each way that Godot has of calling.


func test_typed_untyped_and_named_calls_agree():
	var untyped: Variant = ground
	ground.set_voxel(Vector3i(0, 0, 0), 5, 3)
	ground.set_voxel(Vector3i(1, 0, 0), 5)
	untyped.set_voxel(Vector3(2, 0, 0), 5.0, 3)
	ground.callv("set_packed", [Vector3i(3, 0, 0), 5 << 8])
	for x in 4:
		var expected := 5 << 8 | (0 if x & 1 else 3)
		check_eq(ground.get_packed(Vector3i(x, 0, 0)), expected)
		check_eq(untyped.get_packed(Vector3i(x, 0, 0)), expected)
		check_eq(ground.call("get_voxel", Vector3i(x, 0, 0)), 5)
	check_eq(ground.call("erase_voxel", ORIGIN), null)
	check_eq(untyped.get_packed(ORIGIN), -1)


func test_wrong_arguments_are_refused():
	for arguments in [[], [ORIGIN], [ORIGIN, 1, 0, 0], ["cell", 1], [ORIGIN, "stone"]]:
		expect_error("set_voxel")
		ground.callv("set_voxel", arguments)
	check_eq(ground.voxel_count, 0)


func test_a_new_layer_is_never_taken_for_a_freed_one():
	for block in range(1, 50):
		var layer := VoxelLayer.new()
		check_eq(layer.get_voxel(ORIGIN), 0)
		layer.set_voxel(ORIGIN, block)
		check_eq(layer.voxel_count, 1)
		layer.free()


func test_many_layers_in_turn():
	var layers := range(20).map(func(_index): return world.add_layer())
	for x in 3:
		for index in layers.size():
			layers[index].set_voxel(Vector3i(x, 0, 0), 1 + index)
	for index in layers.size():
		check_eq(layers[index].count_blocks(), {1 + index: 3})
