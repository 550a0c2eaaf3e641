extends "res://support/world_suite.gd"
## Sources as the source of a layer.

const ALSO_WITHOUT_THREADS := true
const TERRAIN := "res://addons/voxel_arena/starter/starter_terrain.tres"
## Three chunks in a row.
const ROW_END := Vector3i(47, 15, 15)


class Scripted:
	extends VoxelSource
	var make: Callable

	func _generate(origin: Vector3i, size: int) -> PackedInt32Array:
		return make.call(origin, size)


class Failing:
	extends VoxelSource
	var calls := 0
	var table := []

	func _generate(_origin: Vector3i, _size: int) -> PackedInt32Array:
		calls += 1
		return [table[0]]


class Noisy:
	extends VoxelSource
	@export var noises: Array[FastNoiseLite] = [FastNoiseLite.new()]

	func _generate(_origin: Vector3i, _size: int) -> PackedInt32Array:
		return [1 + noises[0].seed]


class Unfinished:
	extends VoxelSource


class Untyped:
	extends VoxelSource
	var result: Variant

	func _generate(_origin, _size):
		return result


func test_a_script_gives_each_cell_its_id():
	ground.source = _scripted(_numbered)
	var from := Vector3i(-20, -3, 14)
	var pattern := ground.copy(from, from + Vector3i(24, 5, 5))
	for cell: Vector3i in [Vector3i.ZERO, Vector3i(24, 5, 5), Vector3i(4, 3, 2), Vector3i(3, 2, 1)]:
		check_eq(pattern.get_voxel(cell), _id_at(from + cell))


func test_one_id_fills_a_chunk_and_none_is_air():
	ground.source = _scripted(func(origin, _size): return [5] if origin.x == 16 else [])
	check_eq(_voxels_in_row(), 4096)
	check_eq(ground.copy(ORIGIN, ROW_END).get_voxel(Vector3i(31, 15, 0)), 5)


func test_a_change_within_an_exported_resource_is_a_change_of_the_source():
	ground.source = Noisy.new()
	for seed in 3:
		ground.source.noises[0].seed = seed
		check_eq(ground.get_voxel(ORIGIN), 1 + seed)


func test_a_bad_result_is_reported_once_and_costs_only_its_chunks():
	var cases := {"has 2 elements": [1, 1], "id is -1": [-1], "id is 8388608": [1 << 23]}
	for message in cases:
		expect_error(message)
		ground.source = _scripted(func(at, _size): return [1] if at.x == 32 else cases[message])
		check_eq(_voxels_in_row(), 4096, message)


func test_a_wrong_type_is_reported_once():
	for result in [null, "stone", [1]]:
		var source := Untyped.new()
		source.result = result
		expect_error("its type is %s, but must be" % type_string(typeof(result)))
		ground.source = source
		check_eq(_voxels_in_row(), 0)


func test_a_missing_method_is_reported_once():
	expect_error("has no such method")
	ground.source = Unfinished.new()
	check_eq(_voxels_in_row(), 0)


func test_a_source_with_no_script_is_air():
	ground.source = VoxelSource.new()
	ground.set_voxel(ORIGIN, 1)
	check_eq(_voxels_in_row(), 1)


func test_a_script_that_does_not_return_is_given_up():
	if skip_without_threads():
		return
	ground.set_voxel(ORIGIN, 1)
	expect_error("has not returned")
	var gate := Semaphore.new()
	var waits := func(_at, _size):
		gate.wait()
		return [2]
	ground.source = _scripted(waits)
	check_eq(_voxels_in_row(), 1, "the edits are still there")
	gate.post()
	await get_tree().create_timer(0.2).timeout


func test_a_script_that_always_fails_logs_one_error_and_rests_until_it_changes():
	var source := Failing.new()
	expect_error("Out of bounds")
	expect_warning("gives no cells elsewhere either")
	ground.source = source
	check_eq(ground.copy(ORIGIN, Vector3i(1000, 0, 0)).voxel_count, 0)
	check(source.calls < 40 and Engine.print_error_messages)
	source.table = [2]
	source.emit_changed()
	await frames(2)
	check_eq(_voxels_in_row(), 3 * 4096)


func test_an_error_spoils_one_chunk_at_most():
	var logs := func(origin, _size):
		if origin == Vector3i.ZERO:
			push_error("once")
		return [1]
	expect_error("once")
	ground.source = _scripted(logs)
	check_eq(_voxels_in_row(), 3 * 4096)
	expect_error("Trying to return")
	ground.source = _scripted(func(origin, _size): return [1] if origin.x < 32 else null)
	check_eq(_voxels_in_row(), 2 * 4096)
	expect_error("Trying to return")
	ground.source = _scripted(func(origin, _size): return null if origin == ORIGIN else [1])
	check_eq(_voxels_in_row(), 2 * 4096, "also if that is the first")


func test_endless_recursion_is_a_script_error():
	var output: String = run_godot("res://support/recursive_source.gd").output
	check("Stack overflow" in output and "The next chunk has 1" in output, output.right(500))


func test_a_script_that_reads_a_layers_property_is_told_at_once():
	expect_error("_generate may not use a world or a layer")
	ground.source = _scripted(func(_origin, _size): return [1 + ground.position.x])
	check_eq(_voxels_in_row(), 3 * 4096)


func test_a_script_that_uses_the_node_which_waits_for_it_is_told_at_once():
	var reads := [
		func(): return world.cell_size.x,
		func(): return world.get("ambient_occlusion"),
		func(): return world.local_to_map(Vector3.ONE).x,
		func(): return int(ground.source != null),
		func(): return world.get_meshes().size(),
	]
	for read: Callable in reads:
		var has_begun := Semaphore.new()
		var results := []
		var make := func(_origin, _size):
			has_begun.post()
			OS.delay_msec(50)
			results.append(read.call())
			return [1]
		expect_error("_generate may not use a world or a layer")
		ground.source = _scripted(make)
		world.wait_area(ORIGIN, ORIGIN)
		while not has_begun.try_wait():
			await frames(1)
		var start := Time.get_ticks_msec()
		# Both wait for the call, each with its node bound.
		if read == reads[3]:
			ground.source = null
		world.database_path = temp_path("%d.db" % reads.find(read))
		check(Time.get_ticks_msec() - start < 3000)
		check_eq(results[0], 0)
		ground.source = null


func test_an_error_on_another_thread_does_not_stop_a_script():
	var meanwhile := func(origin, _size):
		if origin == Vector3i.ZERO:
			var thread := Thread.new()
			thread.start(func(): push_error("unrelated"))
			thread.wait_to_finish()
		return [1]
	expect_error("unrelated")
	ground.source = _scripted(meanwhile)
	check_eq(_voxels_in_row(), 3 * 4096)


func test_a_script_may_not_use_a_layer_even_outside_the_tree():
	var other := VoxelLayer.new()
	for layer: VoxelLayer in [ground, other]:
		expect_error("_generate may not use a world or a layer")
		ground.source = _scripted(
			func(at, _size): return [layer.get_voxel(at) + layer.get_voxel(at)]
		)
		check_eq(_voxels_in_row(), 0)
	other.free()


func test_a_script_may_ask_a_terrain_for_heights():
	var terrain := VoxelTerrainSource.new()
	terrain.base_height = 100
	ground.source = _scripted(func(at, _size): return [terrain.get_height(at.x, at.z)])
	check_eq(ground.copy(ORIGIN, ROW_END).get_voxel(Vector3i(16, 0, 0)), terrain.get_height(16, 0))


func test_a_terrain_has_its_strata_under_its_height_and_follows_changes():
	var terrain := VoxelTerrainSource.new()
	var band := VoxelTerrainStratum.new()
	terrain.caves_enabled = false
	terrain.strata = [band]
	ground.source = terrain
	check_eq(_blocks_down_from(1, 10), [0, 1, 2, 2, 2, 7, 7, 7, 7, 3])
	band.thickness = 1
	terrain.water_level = 1
	await frames(2)
	check_eq(_blocks_down_from(2, 8), [0, 16, 6, 6, 6, 6, 7, 3])


func test_a_list_spoilt_in_place_gives_air():
	var terrain := VoxelTerrainSource.new()
	terrain.scatters.resize(65)
	expect_error("the number of scatters is 65")
	ground.source = terrain
	check_eq(_blocks_down_from(-99, 1), [0])


## Saved games hold only their edits to these cells. Never change the expected checksum.
func test_the_starter_terrain_never_changes_at_any_chunk_size():
	for chunk_size in [8, 32]:
		var layer := new_world(chunk_size).add_layer("Ground")
		layer.source = load(TERRAIN)
		var from := Vector3i(-96, -32, -96)
		ground.clear()
		ground.paste(layer.copy(from, Vector3i(95, 63, 95)), from)
		var blocks := ground.count_blocks().keys()
		for block in [1, 2, 3, 6, 7, 9, 15, 16, 18, 19, 20]:
			check(block in blocks, "it has block %d" % block)
		var checksum := HashingContext.new()
		checksum.start(HashingContext.HASH_MD5)
		checksum.update(ground.get_box(from, Vector3i(95, 63, 95)).to_byte_array())
		check_eq(checksum.finish().hex_encode(), "fb8ed29c995567169a76460a71462b69")


func _scripted(make: Callable) -> Scripted:
	var source := Scripted.new()
	source.make = make
	return source


func _voxels_in_row() -> int:
	return ground.copy(ORIGIN, ROW_END).voxel_count


func _blocks_down_from(top: int, count: int) -> Array:
	var pattern := ground.copy(Vector3i(0, top, 0), Vector3i(0, top - count + 1, 0))
	return range(count - 1, -1, -1).map(func(y): return pattern.get_voxel(Vector3i(0, y, 0)))


static func _id_at(cell: Vector3i) -> int:
	return posmod(cell.x + cell.y * 31 + cell.z * 977, 5000)


static func _numbered(origin: Vector3i, size: int) -> PackedInt32Array:
	var ids := PackedInt32Array()
	for z in size:
		for y in size:
			for x in size:
				ids.append(_id_at(origin + Vector3i(x, y, z)))
	return ids
