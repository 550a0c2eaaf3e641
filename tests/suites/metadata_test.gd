extends "res://support/world_suite.gd"
## Values attached to cells.


func _ready():
	super()
	ground.set_voxel(ORIGIN, 1)


func test_plain_values_come_back():
	var typed: Array[Vector3i] = [Vector3i.ONE]
	var counts: Dictionary[String, int] = {"gold": 7}
	var values := [0, false, "", 0.1, 1 << 60, &"箱", ^"a/b", Color.RED, Transform3D.FLIP_X, [], {}]
	for value in values + [typed, counts, [null, [{1: 2}]], PackedByteArray([1]), null]:
		ground.set_cell_metadata(ORIGIN, value)
		check_eq(var_to_str(ground.get_cell_metadata(ORIGIN)), var_to_str(value))


func test_every_plain_type_comes_back():
	for type in range(TYPE_BOOL, TYPE_MAX):
		if type in [TYPE_RID, TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL]:
			continue
		var value = type_convert(null, type)
		if type >= TYPE_ARRAY:
			value.resize(3)
		ground.set_cell_metadata(ORIGIN, [value, "end"])
		check_eq(ground.get_cell_metadata(ORIGIN), [value, "end"], type_string(type))


func test_values_are_copied():
	var chest := ["sword"]
	ground.set_cell_metadata(ORIGIN, chest)
	chest.append("shield")
	ground.get_cell_metadata(ORIGIN).clear()
	check_eq(ground.get_cell_metadata(ORIGIN), ["sword"])


func test_refused_values_keep_the_old_one():
	ground.set_cell_metadata(ORIGIN, 1)
	var freed := Node.new()
	var holds_freed := [freed]
	freed.free()
	var cycle := []
	cycle.append(cycle)
	var bomb := []
	for _level in 40:
		bomb = [bomb, bomb]
	var rows := [
		[self, "object"],
		[{"a": [Resource.new()]}, "object"],
		[{self: 1}, "object"],
		[holds_freed, "object"],
		[_ready, "callable"],
		[cycle, "holds itself"],
		[bomb, "65536"],
		["x".repeat(65536), "65536"],
	]
	for row in rows:
		expect_error(row[1])
		ground.set_cell_metadata(ORIGIN, row[0])
		check_eq(ground.get_cell_metadata(ORIGIN), 1)
	cycle.clear()


func test_an_empty_array_of_objects_is_plain():
	var items: Array[Resource] = []
	ground.set_cell_metadata(ORIGIN, {"items": items})
	check_eq(ground.get_cell_metadata(ORIGIN), {"items": []})


func test_replacing_a_block_keeps_all_else():
	ground.set_voxel(ORIGIN, 1, VoxelTransform.TURN_90)
	ground.set_point_type(ORIGIN, VoxelWord.POINT_SMOOTH_Y)
	ground.set_user_data(ORIGIN, 7)
	ground.set_cell_metadata(ORIGIN, "gold")
	var word := ground.get_word(ORIGIN)
	check_eq(ground.replace_block(ORIGIN, ORIGIN, 1, 2), 1)
	check_eq(ground.get_packed(ORIGIN), PackedVoxel.pack(2, VoxelTransform.TURN_90))
	check_eq([ground.get_word(ORIGIN), ground.get_cell_metadata(ORIGIN)], [word, "gold"])
