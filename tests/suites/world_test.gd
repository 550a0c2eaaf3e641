extends "res://support/world_suite.gd"
## The world as a node: what it draws, and where.

const ALSO_WITHOUT_THREADS := true


func test_no_face_stays_behind_at_a_border():
	ground.fill_box(Vector3i(15, 0, 0), Vector3i(16, 0, 0), 1)
	await world.wait_idle()
	check_eq(Voxels.area(world), 10)
	ground.erase_voxel(Vector3i(16, 0, 0))
	await world.wait_idle()
	check_eq(Voxels.area(world), 6)
	ground.erase_voxel(Vector3i(15, 0, 0))
	await world.wait_idle()
	check_eq([world.get_meshes(), hit_below(15.5, 0.4)], [[], {}])
	var stats := world.get_stats()
	check_eq([stats.chunks, stats.triangles, stats.collision_triangles], [0, 0, 0])


func test_cell_size():
	ground.set_voxel(Vector3i(-20, 1, 2), 1)
	world.flush()
	world.cell_size = Vector3(0.5, 2, 3)
	await world.idle
	var box := AABB(Vector3(-10, 2, 6), world.cell_size)
	var meshes := world.get_meshes()
	check_eq([world.get_aabb(), meshes[0] * meshes[1].get_aabb()], [box, box])
	check_eq(world.map_to_local(Vector3i(-20, 1, 2)), box.get_center())
	check_eq(world.local_to_map(box.position), Vector3i(-20, 1, 2))
	check_near(hit_below(-9.8, 7).get("position"), Vector3(-9.8, 4, 7), 0.001)


func test_colliders_follow_the_transform_and_visibility():
	var parent := Node3D.new()
	add_child(parent)
	world.reparent(parent)
	ground.set_voxel(ORIGIN, 1)
	world.flush()
	parent.transform = Transform3D(Basis(Vector3.UP, PI).scaled(Vector3.ONE * 2), Vector3(10, 3, 0))
	await physics_frames(2)
	check_eq(hit_below(0.5, 0.4), {})
	check_near(hit_below(8.5, -1).get("position"), Vector3(8.5, 5, -1), 0.001)
	parent.hide()
	check_eq(hit_below(8.5, -1).get("collider"), world)
	parent.process_mode = PROCESS_MODE_DISABLED
	check_eq(hit_below(8.5, -1), {})
	parent.process_mode = PROCESS_MODE_INHERIT
	check_eq(hit_below(8.5, -1).get("collider"), world)


func test_leaving_and_entering_the_tree():
	ground.set_voxel(ORIGIN, 1)
	world.flush()
	ground.fill_box(Vector3i(32, 0, 0), Vector3i(33, 0, 0), 1)
	await frames(1)
	remove_child(world)
	check_eq(hit_below(0.5, 0.4), {})
	ground.set_voxel(Vector3i(64, 0, 0), 1)
	world.position.y = 2
	await frames(3)
	add_child(world)
	await world.wait_idle()
	check_eq(Voxels.area(world), 22)
	for x in [0.5, 33.5, 64.5]:
		check_near(hit_below(x, 0.4).get("position"), Vector3(x, 3, 0.4), 0.001)


func test_everything_works_outside_the_tree():
	var other := VoxelWorld.new()
	var layer := other.add_layer("Ground")
	other.position.x = 10
	layer.set_voxel(ORIGIN, 1)
	check_eq(other.raycast(Vector3(10.5, 5, 0.5), Vector3(10.5, 0, 0.5)).get("cell"), ORIGIN)
	other.flush()
	check_eq([other.is_idle(), Voxels.area(other)], [true, 6])
	layer.set_voxel(Vector3i.UP, 1)
	await other.wait_idle()
	check_eq([Voxels.area(other), hit_below(10.5, 0.4)], [10, {}])
	other.queue_free()


func test_a_world_built_on_a_thread_enters_the_tree():
	var build := func():
		var built := VoxelWorld.new()
		built.add_layer("Ground").fill_box(ORIGIN, Vector3i(1, 1, 1), 1)
		return built
	var thread := Thread.new()
	thread.start(build)
	var other: VoxelWorld = thread.wait_to_finish()
	add_child(other)
	await other.idle
	check_eq([Voxels.area(other), hit_below(0.5, 0.4).get("collider")], [24, other])


func test_worlds_flushed_on_threads_enter_the_tree():
	var build := func():
		var built := VoxelWorld.new()
		built.add_layer("Ground").fill_box(ORIGIN, Vector3i(127, 0, 127), 1)
		built.flush()
		return built
	var threads := range(4).map(func(_index): return Thread.new())
	for thread: Thread in threads:
		thread.start(build)
	while threads.any(func(thread): return thread.is_alive()):
		await frames(1)
	for thread: Thread in threads:
		var other: VoxelWorld = thread.wait_to_finish()
		add_child(other)
		other.flush()
		check_eq(Voxels.area(other), 2 * 128 * 128 + 4 * 128)
		check_eq(hit_below(100.5, 0.4).get("collider"), other)
		other.free()


func test_rendering_settings_keep_the_meshes():
	# The first override gives the vertices the arrays that it may need.
	world.material_override = ShaderMaterial.new()
	world.material_override = null
	ground.set_voxel(ORIGIN, 1)
	world.flush()
	var settings := {
		cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY,
		gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC,
		material_override = StandardMaterial3D.new(),
		render_layers = 6,
	}
	var meshes := world.get_meshes()
	for setting in settings:
		world.set(setting, settings[setting])
		check_eq(world.get(setting), settings[setting])
	await world.wait_idle()
	check_eq(world.get_meshes(), meshes)


func test_masks_take_negative_numbers_as_godot_does():
	world.collision_layer = ~2
	world.collision_mask = -1
	world.set("render_layers", ~1)
	check_eq([world.collision_layer, world.collision_mask], [0xFFFFFFFD, 0xFFFFFFFF])
	check_eq(world.render_layers, 0xFFFFFFFE)


func test_ambient_occlusion_costs_triangles():
	ground.fill_box(ORIGIN, Vector3i(8, 0, 8), 1)
	ground.set_voxel(Vector3i(4, 1, 4), 1)
	world.flush()
	var shaded: int = world.get_stats().triangles
	world.ambient_occlusion = 0.0
	await world.idle
	check(world.get_stats().triangles < shaded)


func test_a_small_model_takes_little_memory():
	ground.fill_sphere(ORIGIN, 8, 1)
	await world.wait_idle()
	for index in 20:
		ground.set_voxel(Vector3i(index % 5 - 2, index % 4 - 2, index % 3 - 1), 2 + index)
	await world.wait_idle()
	var bytes: int = world.get_stats().voxel_bytes
	check(bytes > 0 and bytes < 150_000, str(bytes))


func test_it_follows_its_viewport_into_another_world():
	var viewport := SubViewport.new()
	add_child(viewport)
	world.reparent(viewport)
	ground.set_voxel(ORIGIN, 1)
	world.flush()
	viewport.own_world_3d = true
	var ray := PhysicsRayQueryParameters3D.create(Vector3(0.5, 5, 0.4), Vector3(0.5, 0, 0.4))
	check_eq(world.get_world_3d().direct_space_state.intersect_ray(ray).get("collider"), world)
	check_eq(hit_below(0.5, 0.4), {})
