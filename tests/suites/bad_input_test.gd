extends "res://support/world_suite.gd"
## A bad argument logs one error and changes nothing.

const FAR := Vector3i(LIMIT + 1, 0, 0)
const HUGE := Vector3i.ONE * 1_000_000


## Each row is a method, its arguments and part of its error.
func check_refused(target: Object, rows: Array):
	Voxels.add_assorted(ground)
	world.flush()
	var before := Voxels.of_world(world)
	for row in rows:
		expect_error(row[2])
		target.callv(row[0], row[1])
		check(world.is_idle(), row[0])
	check_eq(Voxels.of_world(world), before)


func test_cells_past_the_limit():
	var rows := []
	for cell in [FAR, Vector3i.MIN, Vector3i.MAX]:
		for method in ["erase_voxel", "get_voxel", "get_word", "get_tile", "get_cell_metadata"]:
			rows.append([method, [cell], "8388607"])
		for method in ["set_voxel", "merge_voxel", "can_merge", "set_tile", "flood_fill"]:
			rows.append([method, [cell, 1], "8388607"])
		for method in ["fill_box", "fill_line", "smooth_box", "find_cells"]:
			rows.append([method, [ORIGIN, cell, 1], "8388607"])
		rows.append(["copy", [cell, ORIGIN], "8388607"])
		rows.append(["fill_sphere", [cell, 1.0, 1], "8388607"])
		rows.append(["set_position", [cell], "8388607"])
	rows.append(["set_position", [Vector3i(LIMIT, 0, 0)], "8388607"])
	ground.set_voxel(Vector3i(LIMIT, 0, 0), 1)
	var at_the_limit := ground.data
	ground.clear()
	ground.position = Vector3i.RIGHT
	check_refused(ground, rows)
	ground.clear()
	expect_error("8388607")
	ground.data = at_the_limit
	check_eq(ground.voxel_count, 0)
	check_eq(ground.data, at_the_limit, "stored voxels are never dropped")


func test_values_out_of_range():
	var rows := [
		["set_voxel", [ORIGIN, PackedVoxel.MAX_BLOCK_ID + 1], "block_id is 8388608"],
		["set_voxel", [ORIGIN, -5], "block_id is -5"],
		["set_voxel", [ORIGIN, 1 << 32 | 1], "block_id is 4294967297"],
		["set_voxel", [ORIGIN, 1, 128], "transform is 128"],
		["set_packed", [ORIGIN, 1 << 31], "2147483648"],
		["set_point_type", [ORIGIN, 8], "is 8, but must be 0 to 7"],
		["set_tile", [ORIGIN, 4096], "slot is 4096, but must be -1 to 4095"],
		["set_user_data", [ORIGIN, 256], "byte is 256"],
		["replace_block", [ORIGIN, ORIGIN, 1, -1], "new_id is -1"],
		["set_compositing", [2], "compositing is 2"],
		["paste", [null, ORIGIN], "pattern is null"],
	]
	check_refused(ground, rows)


func test_huge_and_malformed_areas():
	var rows := [
		["fill_box", [-HUGE, HUGE, 1], "too large"],
		["replace_block", [-HUGE, HUGE, 0, 1], "too large"],
		["get_box", [-HUGE, HUGE], "134217728"],
		["copy", [-HUGE, HUGE], "too large"],
		["fill_sphere", [ORIGIN, 1e6, 1], "too large"],
		["set_box", [ORIGIN, Vector3i.ONE, PackedInt32Array([1])], "ids has 1 elements"],
		["set_box", [ORIGIN, Vector3i.UP, PackedInt32Array([1, -1])], "is -1"],
		["flood_fill", [Vector3i(0, 9, 0), 1], "max_cells (1000000)"],
		["flood_fill", [Vector3i(0, -1, 0), 2, 10], "max_cells (10)"],
	]
	for radius in [NAN, INF, -1.0, 1e30]:
		rows.append(["fill_sphere", [ORIGIN, radius, 1], "radius"])
		rows.append(["get_cells_in_sphere", [ORIGIN, radius], "radius"])
	check_refused(ground, rows)


func test_world_settings_and_reads():
	var rows := [
		["set", ["chunk_size", 12], "4, 8, 16, 32 or 64"],
		["set", ["cell_size", Vector3(1, 0, 1)], "cell_size"],
		["set", ["cell_size", Vector3(NAN, 1, 1)], "cell_size"],
		["set", ["ambient_occlusion", 1.5], "ambient_occlusion"],
		["set", ["frame_budget_ms", NAN], "frame_budget_ms"],
		["set", ["collision_region_size", -1], "collision_region_size"],
		["set", ["cast_shadow", 4], "cast_shadow"],
		["set", ["gi_mode", 3], "gi_mode"],
		["get_voxel", [FAR], "8388607"],
		["local_to_map", [Vector3.INF], "point"],
		["cell_from_hit", [Vector3(NAN, 0, 0), Vector3.UP], "position"],
		["apply_patch", [null], "patch is null"],
		["end_patch", [], "begin_patch"],
	]
	check_refused(world, rows)
	check_eq([world.chunk_size, world.cell_size, world.ambient_occlusion], [16, Vector3.ONE, 0.7])


func test_calls_from_another_thread():
	ground.set_voxel(ORIGIN, 1)
	var chunk := ground.get_chunk(ORIGIN)
	var calls := [
		ground.set_voxel.bind(ORIGIN, 2),
		ground.get_voxel.bind(ORIGIN),
		ground.set_visible.bind(false),
		ground.clear,
		chunk.get_words,
		world.add_layer.bind("Other"),
		world.set_chunk_size.bind(8),
		world.flush,
		world.begin_patch,
		world.raycast.bind(Vector3.UP * 5, Vector3.ZERO),
		world.save_to_file.bind(temp_path("world.vxa")),
	]
	var before := Voxels.of_world(world)
	for callable: Callable in calls:
		expect_error("main thread")
		var thread := Thread.new()
		thread.start(callable)
		thread.wait_to_finish()
	check_eq([Voxels.of_world(world), world.chunk_size], [before, 16])
