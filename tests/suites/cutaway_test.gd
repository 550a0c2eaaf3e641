extends "res://support/endless_suite.gd"

const ALSO_WITHOUT_THREADS := true
const STARTER := preload("res://addons/voxel_arena/starter/starter_blocks.tres")
const LAMP := 17
const FROM := Vector3i(-6, -20, -6)
const TO := Vector3i(20, 20, 5)


func _ready():
	super()
	ground.source = null


func cut(height: int, which := world):
	which.slice_enabled = true
	which.slice_height = height


## All its drawn corners, in no order.
static func drawn(which: VoxelWorld) -> Array:
	which.flush()
	var corners := []
	var meshes := which.get_meshes()
	for index in range(0, meshes.size(), 2):
		corners.append_array(meshes[index] * meshes[index + 1].get_faces())
	return Voxels.sorted(corners)


func test_each_move_draws_what_a_world_without_those_cells_does():
	seed(18)
	world.block_set = STARTER
	ground.fill_box(FROM, TO, 3)
	for count in 150:
		var cell := Vector3i(randi_range(-8, 20), randi_range(-20, 24), randi_range(-6, 6))
		ground.fill_sphere(cell, randi() % 3, [0, 0, 2, 14, 16, 22, 26, 31].pick_random())
	world.add_layer("Offset").fill_box(Vector3i(0, 10, 0), Vector3i(3, 40, 3), 2)
	world.get_layers()[1].position = Vector3i(1, -3, 2)
	var whole := drawn(world)
	var solid: int = world.get_stats().collision_triangles
	for height: int in [16, 15, 14, 15, 16, -1, 0, -17, -40, 31, 32]:
		cut(height)
		ground.set_voxel(Vector3i(30, height + 1, 0), 1)
		ground.erase_voxel(Vector3i(30, height + 1, 0))
		var plain: VoxelWorld = world.duplicate()
		plain.slice_enabled = false
		plain.collision_enabled = false
		for layer in plain.get_layers():
			layer.fill_box(Vector3i(-20, height + 1, -20), Vector3i(40, 60, 20), 0)
		check(drawn(world) == drawn(plain), "at %d" % height)
		check_eq(world.get_stats().collision_triangles, solid)
		plain.free()
	world.slice_enabled = false
	check(drawn(world) == whole)


func test_rays_agree_with_the_picture_and_all_else_stays():
	world.lighting = true
	ground.fill_box(FROM, TO, 1)
	ground.fill_box(Vector3i(2, 0, 0), Vector3i(4, 4, 0), 0)
	var baked := Voxels.mesh_area(world.bake_mesh())
	cut(2)
	await world.wait_idle()
	await physics_frames(2)
	check_eq(world.raycast(Vector3(0.5, 50, 0.5), Vector3(0.5, -50, 0.5)).cell, Vector3i(0, 2, 0))
	check_eq(world.raycast(Vector3(3.5, 9, 0.5), Vector3(3.5, -50, 0.5)).cell, Vector3i(3, -1, 0))
	check_near(hit_below(0.5, 0.5).position.y, 21.0, 0.001)
	check_eq(world.get_sky_light(Vector3i(3, 1, 0)), 0)
	check_eq(Voxels.mesh_area(world.bake_mesh()), baked)
	expect_error("slice_height")
	world.slice_height = LIMIT + 1
	check_eq(world.slice_height, 2)


func test_scenes_above_it_are_hidden_and_kept():
	world.block_set = STARTER
	ground.fill_box(ORIGIN, UP * 2, LAMP)
	cut(1)
	world.flush()
	var lamps := [ORIGIN, UP, UP * 2].map(world.get_cell_scene)
	var shown := func():
		world.flush()
		return lamps.map(func(lamp): return lamp.visible)
	check_eq(shown.call(), [true, true, false])
	lamps[0].hide()
	cut(-1)
	check_eq(shown.call(), [false, false, false])
	world.slice_enabled = false
	check_eq(shown.call(), [false, true, true])


func test_each_instance_of_a_model_has_its_own():
	ground.fill_box(ORIGIN, Vector3i(0, 39, 0), 1)
	ground.owner = world
	var scene := PackedScene.new()
	scene.pack(world)
	var props := [scene.instantiate(), scene.instantiate(), scene.instantiate()]
	props.map(add_child)
	for heights: Array in [[39, 39, 39], [39, 4, 39], [4, 4, 20], [39, 20, 4]]:
		for index in 3:
			cut(heights[index], props[index])
		for index in 3:
			await props[index].wait_idle()
			check_eq(Voxels.area(props[index]), 6 + 4 * heights[index], str(heights))


func test_endless_land_is_cut_near_and_far_and_as_it_loads():
	var terrain := VoxelTerrainSource.new()
	ground.source = terrain
	var level := terrain.get_height(0, 0) - 12
	var observer := observe(UP * level, 32)
	observer.far_distance = 128
	await world.wait_view()
	cut(level)
	for x: int in [0, 100]:
		observer.position.x = x
		await world.wait_view()
		for meshes: Array in [world.get_meshes(), world.get_far_meshes()]:
			var top := -INF
			for index in range(0, meshes.size(), 2):
				top = maxf(top, (meshes[index] * meshes[index + 1].get_aabb()).end.y)
			check_near(top, level + 1.0, 0.01)
