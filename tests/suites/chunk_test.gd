extends "res://support/world_suite.gd"
## VoxelChunk, the live view.


func test_reads():
	ground.set_voxel(Vector3i(-15, 2, 3), 4, 1)
	ground.merge_voxel(Vector3i(-15, 2, 3), 6)
	var chunk := ground.get_chunk(Vector3i.LEFT)
	ground.set_voxel(Vector3i(-1, 0, 0), 4)
	var merged := {"block_id": 4, "transform": 1, "partner": {"block_id": 6, "transform": 0}}
	var index := 1 + 2 * 16 + 3 * 256
	check_eq([chunk.size, chunk.voxel_count, chunk.is_empty()], [16, 2, false])
	check_eq([chunk.get_at(1, 2, 3), chunk.get_at(0, 0, 0)], [merged, null])
	check_eq([chunk.get_packed_at(1, 2, 3), chunk.get_partner_at(1, 2, 3)], [1025, 1536])
	check_eq([chunk.stored_at(1, 2, 3), chunk.stored_at(0, 0, 0)], [1025 | 128, -1])
	check_eq(chunk.entries(), [[15, {"block_id": 4, "transform": 0}], [index, merged]])
	check_eq(chunk.packed_entries(), [Vector3i(15, 1024, -1), Vector3i(index, 1025, 1536)])
	check_eq(chunk.linear_index(1, 2, 3), index)
	check_eq(chunk.from_linear_index(index), Vector3i(1, 2, 3))
	check_eq(chunk.count_blocks(), {4: 2, 6: 1})
	check(chunk.count_blocks().is_read_only())


func test_bounds_are_cached_until_the_chunk_changes():
	ground.fill_box(Vector3i(1, 2, 3), Vector3i(4, 5, 6), 1)
	var chunk := ground.get_chunk(ORIGIN)
	var bounds: Dictionary = chunk.content_bounds()
	check_eq(bounds, {"min": Vector3i(1, 2, 3), "max": Vector3i(4, 5, 6)})
	check(bounds.is_read_only() and is_same(bounds, chunk.content_bounds()))
	ground.set_voxel(ORIGIN, 1)
	check_eq(chunk.content_bounds().min, ORIGIN)


func test_it_reads_as_empty_once_its_voxels_are_gone():
	for removal in ["clear", "free"]:
		ground.set_voxel(ORIGIN, 1)
		var chunk := ground.get_chunk(ORIGIN)
		ground.call(removal)
		check(chunk.is_empty())
		check_eq([chunk.voxel_count, chunk.entries(), chunk.count_blocks()], [0, [], {}])
		check_eq([chunk.get_at(0, 0, 0), chunk.content_bounds()], [null, null])
		check_eq(chunk.get_words().count(0), 4096)


func test_it_outlives_the_world():
	ground.set_voxel(ORIGIN, 1)
	var chunk := ground.get_chunk(ORIGIN)
	world.free()
	check_eq([chunk.get_packed_at(0, 0, 0), chunk.get_words()[0]], [-1, 0])


func test_coordinates_out_of_range():
	ground.set_voxel(ORIGIN, 1)
	var chunk := ground.get_chunk(ORIGIN)
	expect_error("lx is 16, but must be 0 to 15")
	check_eq(chunk.get_at(16, 0, 0), null)
	expect_error("index is 4096")
	chunk.from_linear_index(4096)
	check_eq(ground.get_chunk(Vector3i.MAX), null)
