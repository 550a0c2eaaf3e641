extends "res://support/world_suite.gd"
## Editing and reading one layer.

var random := RandomNumberGenerator.new()
var model := {}


func random_cell() -> Vector3i:
	return (
		Vector3i(random.randi() % 13, random.randi() % 13, random.randi() % 13) - Vector3i.ONE * 6
	)


func write(cell: Vector3i, id: int):
	if id == 0:
		model.erase(cell)
	elif id != VoxelLayer.KEEP:
		model[cell] = id


func edit_at_random():
	var from := random_cell()
	var to := random_cell()
	var id := random.randi() % 4
	var box := Voxels.cells_in(from, to)
	match random.randi() % 8:
		0:
			ground.fill_box(from, to, id)
			for cell in box:
				write(cell, id)
		1:
			var radius := random.randf() * 4
			ground.fill_sphere(from, radius, id)
			for offset in Voxels.cells_in(Vector3i.ONE * -4, Vector3i.ONE * 4):
				if offset.length() <= radius:
					write(from + offset, id)
		2:
			var ids := PackedInt32Array()
			for cell in box:
				ids.append([VoxelLayer.KEEP, 0, 1, 2][random.randi() % 4])
				write(cell, ids[-1])
			ground.set_box(from, to, ids)
		3:
			var found := box.filter(func(cell): return model.get(cell, 0) == 1)
			check_eq(Voxels.sorted(ground.find_cells(from, to, 1)), Voxels.sorted(found))
			check_eq(ground.replace_block(from, to, 1, 3), found.size())
			for cell in found:
				write(cell, 3)
		4:
			ground.erase_voxel(from)
			write(from, 0)
		5:
			ground.set_packed(from, id << 8)
			write(from, id)
		_:
			ground.set_voxel(from, id)
			write(from, id)
	check_eq(Array(ground.get_box(from, to)), box.map(func(cell): return model.get(cell, 0)))


func model_faces() -> int:
	var faces := 0
	for cell in model:
		for step in [Vector3i.RIGHT, Vector3i.UP, Vector3i.BACK]:
			faces += int(not model.has(cell + step)) + int(not model.has(cell - step))
	return faces


func test_random_edits_equal_a_dictionary():
	random.seed = 2
	for size in [16, 4, 64, 8, 32]:
		world.chunk_size = size
		for _edit in 60:
			edit_at_random()
			if random.randi() % 8 == 0:
				await frames(1)
		check_eq(Voxels.sorted(ground.get_used_cells()), Voxels.sorted(model.keys()))
		check(model.keys().all(func(cell): return world.get_voxel(cell) == model[cell]))
		check_eq(ground.voxel_count, model.size())
		check_eq(ground.count_blocks().get(2, 0), model.values().count(2))
		await world.wait_idle()
		check_eq(Voxels.area(world), model_faces(), "chunk size %d" % size)


func test_five_million_edits_in_one_frame():
	for z in 200:
		for y in 125:
			for x in 200:
				ground.set_voxel(Vector3i(x, y, z), 1, 0)
	check_eq(ground.voxel_count, 5_000_000)
	await world.wait_idle()
	check_eq(Voxels.area(world), 2 * 200 * 200 + 4 * 200 * 125)


func test_negative_cells_lie_in_negative_chunks():
	for cell in [Vector3i(-1, -1, -1), Vector3i(-16, 0, 0), Vector3i(-17, 0, 0)]:
		ground.set_voxel(cell, 1)
	var coords := ground.get_chunks().map(func(c): return Vector3i(c.cx, c.cy, c.cz))
	check_eq(Voxels.sorted(coords), [Vector3i(-2, 0, 0), Vector3i(-1, -1, -1), Vector3i(-1, 0, 0)])
	check_eq(ground.get_chunk(ORIGIN), null)
	check_eq(world.local_to_map(Vector3.ONE * -0.5), Vector3i(-1, -1, -1))


func test_the_corners_of_the_world_are_usable():
	for cell in [Vector3i.ONE * LIMIT, Vector3i.ONE * -LIMIT]:
		ground.set_voxel(cell, PackedVoxel.MAX_BLOCK_ID)
		check_eq(world.get_voxel(cell), PackedVoxel.MAX_BLOCK_ID)
		check_eq(VoxelWord.visible_faces(ground.get_word(cell)), 63)
	await world.wait_idle()
	check_eq(Voxels.area(world), 12)


func test_merged_cells():
	ground.merge_voxel(ORIGIN, 5, 1)
	ground.set_user_data(ORIGIN, 9)
	check(not ground.can_merge(ORIGIN, 2), "cubes overlap")
	ground.merge_voxel(ORIGIN, 2)
	check_eq(Voxels.of_layer(ground), {ORIGIN: [2 << 8, 5 << 8 | 1, 0, -1, 9, null]})
	check_eq([world.get_packed(ORIGIN), world.get_partner(ORIGIN)], [2 << 8, 5 << 8 | 1])
	check_eq([ground.voxel_count, ground.count_blocks()], [1, {2: 1, 5: 1}])
	ground.unmerge_voxel(ORIGIN, 2 << 8)
	check_eq([ground.get_packed(ORIGIN), ground.get_partner(ORIGIN)], [5 << 8 | 1, -1])
	ground.merge_voxel(ORIGIN, 2)
	ground.merge_voxel(ORIGIN, 7)
	check_eq([ground.get_packed(ORIGIN), ground.get_partner(ORIGIN)], [7 << 8, -1])
	ground.set_packed(ORIGIN, -7)
	check_eq(ground.voxel_count, 0)


func test_attributes_belong_to_the_voxel():
	ground.set_tile(ORIGIN, 3)
	ground.set_cell_metadata(ORIGIN, "lost")
	ground.set_voxel(ORIGIN, 1)
	var plain := {ORIGIN: [256, -1, 0, -1, 0, null]}
	check_eq(Voxels.of_layer(ground), plain)
	ground.smooth_box(-Vector3i.ONE, Vector3i.ONE, VoxelWord.POINT_SMOOTH_Y)
	ground.set_tile(ORIGIN, 3)
	ground.set_user_data(ORIGIN, 4)
	ground.set_cell_metadata(ORIGIN, "kept")
	check_eq(Voxels.of_layer(ground), {ORIGIN: [256, -1, 2, 3, 4, "kept"]})
	ground.set_voxel(ORIGIN, 1)
	check_eq(Voxels.of_layer(ground), plain)


func test_lines_floods_and_spheres():
	ground.fill_line(Vector3i(3, 3, -3), ORIGIN, 1)
	check_eq(
		Voxels.sorted(ground.get_used_cells()), range(4).map(func(i): return Vector3i(i, i, -i))
	)
	ground.clear()
	ground.fill_box(Vector3i.ONE * -2, Vector3i.ONE * 2, 1)
	ground.fill_sphere(ORIGIN, 1.0, 0)
	check_eq(ground.get_cells_in_sphere(ORIGIN, 1.5).size(), 12)
	check_eq(ground.flood_fill(ORIGIN, 2, 7), 7)
	check_eq(ground.flood_fill(Vector3i.ONE, 3), 118)
	check_eq(ground.count_blocks(), {2: 7, 3: 118})
