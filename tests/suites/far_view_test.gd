extends "res://support/endless_suite.gd"
## The far view's members. `rust/core/tests` has its laws.

const ALSO_WITHOUT_THREADS := true
const TOWER := Vector3i(900, 0, 300)


class Sampled:
	extends VoxelSource

	var result: Variant

	func _generate(origin: Vector3i, size: int) -> PackedInt32Array:
		return _floor(origin, size, 1)

	func _generate_coarse(origin: Vector3i, size: int, step: int) -> PackedInt32Array:
		return _floor(origin, size, step) if result == null else result

	## Solid below a height of 5.
	func _floor(origin: Vector3i, size: int, step: int) -> PackedInt32Array:
		var ids := PackedInt32Array()
		if origin.y + (size - 1) * step < 5 or origin.y >= 5:
			return [int(origin.y < 5)]
		for y in size:
			for x in size:
				ids.append(int(origin.y + y * step < 5))
		while ids.size() < size * size * size:
			ids += ids
		return ids


func see(far_distance: int, cell := ORIGIN) -> VoxelObserver:
	var observer := observe(cell, 32, 0)
	observer.far_distance = far_distance
	return observer


## The heights of the faces that look up in a column, near and far, from the lowest.
func tops(cell: Vector3i) -> Array:
	var found := []
	var meshes := world.get_meshes() + world.get_far_meshes()
	for index in range(0, meshes.size(), 2):
		var origin: Vector3 = meshes[index].origin
		var from := Vector3(cell.x + 0.31, 999, cell.z + 0.57) * world.cell_size - origin
		if not meshes[index + 1].get_aabb().intersects_ray(from, Vector3.DOWN):
			continue
		var faces: PackedVector3Array = meshes[index + 1].get_faces()
		for at in range(0, faces.size(), 3):
			var corners := [faces[at], faces[at + 1], faces[at + 2]]
			var hit = Geometry3D.ray_intersects_triangle.callv([from, Vector3.DOWN] + corners)
			# The far view has a floor deep inside the ground, where the near one ends.
			if hit and Plane(corners[0], corners[1], corners[2]).normal.y > 0:
				found.append(roundi(hit.y + origin.y))
	found.sort()
	return found.filter(func(y): return y > -32)


func test_a_script_is_drawn_once_near_and_far_and_collides_only_near():
	ground.source = Sampled.new()
	var observer := see(1000)
	observer.collision_distance = 16
	check_eq(world.get_view_progress(), 0.0)
	await world.wait_view()
	check_eq(world.get_view_progress(), 1.0)
	for x in [0, 31, 32, 63, 64, 95, 96, 200, 990]:
		check_eq(tops(Vector3i(x, 0, 3)), [5], str(x))
	check_eq(tops(Vector3i(2000, 0, 3)), [])
	check(hit_below(0.5, 0.4) and not hit_below(200.5, 0.4))
	observer.far_distance = 0
	await world.wait_view()
	check_eq([world.get_far_meshes(), world.get_stats().far_triangles], [[], 0])


func test_a_tower_shows_from_afar_after_a_restart_too():
	for is_first in [true, false]:
		world.free()
		world = new_world()
		world.database_path = temp_path("world.db")
		ground = world.add_layer("Ground")
		ground.source = load("res://addons/voxel_arena/starter/starter_terrain.tres")
		if is_first:
			see(2000)
			await world.wait_view()
			ground.fill_box(TOWER, TOWER + UP * 299, 3)
		await world.wait_view()
		check_eq(tops(TOWER).back(), 300)
		check(not ground.is_loaded(TOWER + UP * 200))


func test_a_large_level_is_coarse_far_away_and_a_small_one_is_not():
	ground.source = null
	ground.fill_box(Vector3i(-8, -1, -8), Vector3i(7, -1, 7), 1)
	await world.wait_idle()
	var observer := see(2000, TOWER)
	await world.wait_view()
	check_eq([tops(ORIGIN), world.get_far_meshes()], [[0], []])
	world.cell_size = Vector3(0.5, 2, 0.5)
	ground.fill_box(TOWER, TOWER + UP * 9, 1)
	for cell in [TOWER, ORIGIN]:
		observer.position = world.map_to_local(cell)
		await world.wait_view()
		check_eq([tops(ORIGIN), tops(TOWER)], [[0], [20]])
		check(world.get_meshes() and world.get_far_meshes())
		check(hit_below(0.2, 0.1), "it collides everywhere")
	var restarted := world.wait_view()
	remove_child(world)
	add_child(world)
	await restarted
	check_eq([tops(ORIGIN), tops(TOWER)], [[0], [20]])
	observer.free()
	await world.wait_view()
	check_eq([tops(ORIGIN), tops(TOWER), world.get_far_meshes()], [[0], [20], []])


func test_far_blocks_follow_their_colour():
	ground.source = null
	world.block_set = VoxelBlockSet.new()
	var block := VoxelBlock.new()
	ground.fill_box(Vector3i(3000, 0, 0), Vector3i(3200, 0, 0), world.block_set.add_block(block))
	see(4000)
	for color in [Color.RED, Color.BLUE]:
		block.color = color
		await world.wait_view()
		var colors = world.get_far_meshes()[1].surface_get_arrays(0)[Mesh.ARRAY_COLOR]
		check_eq(Color(colors[0], 1), color)


func test_a_bad_coarse_result_is_one_error_and_spares_the_near_view():
	ground.source = Sampled.new()
	ground.source.result = PackedInt32Array([1, 2])
	expect_error("_generate_coarse")
	see(1000)
	await world.wait_view()
	check_eq([tops(ORIGIN), tops(TOWER)], [[5], []])


func test_a_bad_distance_and_a_camera_that_clips():
	var observer := see(5000)
	expect_error("far_distance")
	observer.far_distance = 16385
	check_eq(observer.far_distance, 5000)
	add_child(Camera3D.new())
	expect_warning("set its far to at least 5000")
	await world.wait_view()


func test_eight_sections_are_one_mesh_with_only_the_arrays_that_are_used():
	ground.source = null
	ground.fill_box(Vector3i.ONE, Vector3i.ONE * 30, 1)
	var formats := []
	var arrays := Mesh.ARRAY_FORMAT_TEX_UV | Mesh.ARRAY_FORMAT_TANGENT | Mesh.ARRAY_FORMAT_CUSTOM0
	var changes := [
		ground.erase_voxel.bind(Vector3i.ONE),
		ground.set_user_data.bind(Vector3i.ONE * 30, 7),
		world.set_material_override.bind(StandardMaterial3D.new()),
	]
	for change: Callable in changes:
		change.call()
		await world.wait_idle()
		check_eq([world.get_meshes().size(), Voxels.area(world)], [2, 6 * 30 * 30])
		formats.append(world.get_meshes()[1].surface_get_format(0) & arrays)
	check_eq(formats, [0, Mesh.ARRAY_FORMAT_CUSTOM0, arrays])


func test_a_block_with_a_material_has_its_colour():
	var block := VoxelBlock.new()
	block.material = StandardMaterial3D.new()
	block.material.albedo_color = Color.RED
	world.block_set = VoxelBlockSet.new()
	ground.source = null
	ground.fill_box(TOWER, TOWER + Vector3i(200, 9, 9), world.block_set.add_block(block))
	see(2000)
	await world.wait_view()
	var colors: PackedColorArray = world.get_far_meshes()[1].surface_get_arrays(0)[Mesh.ARRAY_COLOR]
	check(colors[0].r > 0.9 and colors[0].g < 0.1, str(colors[0]))
