extends "res://support/world_suite.gd"
## Collision shapes that are built ahead, on any thread, while the world goes on changing.

const FEATURES := "GODOT_EDITOR_CUSTOM_FEATURES"
const LAST := Vector3i(95, 0, 95)

var random := RandomNumberGenerator.new()


func add_rough_ground(layer: VoxelLayer):
	for column in Voxels.cells_in(ORIGIN, LAST):
		layer.fill_box(column, column + Vector3i.UP * (3 + hash(column) % 4), 1)


func any_cell() -> Vector3i:
	return Vector3i(random.randi() % LAST.x, 3 + random.randi() % 5, random.randi() % LAST.z)


func wrong_columns() -> int:
	var wrong := 0
	for column in Voxels.cells_in(ORIGIN, LAST):
		var point := (Vector3(column) + Vector3(0.3, 0, 0.6)) * world.cell_size
		var expected := world.raycast(point + Vector3.UP * 50, point + Vector3.DOWN)
		var found: Vector3 = hit_below(point.x, point.z).get("position", Vector3.ZERO)
		wrong += int(found.distance_to(expected.get("position", Vector3.ZERO)) > 0.01)
	return wrong


func test_collision_ends_as_the_voxels_whatever_interrupts_it():
	random.seed = 1
	var changes := [
		func(): ground.set_voxel(any_cell(), random.randi() % 2),
		func(): ground.fill_sphere(any_cell(), 3.0, random.randi() % 2),
		func(): ground.fill_line(any_cell(), any_cell(), 2),
		func(): ground.fill_box(Vector3i(0, 3, 0), LAST + Vector3i.UP * 3, random.randi() % 2),
		func(): world.cell_size = Vector3.ONE * (1 + random.randi() % 2),
		func(): world.collision_enabled = not world.collision_enabled,
		func(): world.frame_budget_ms = random.randf() * 4,
	]
	add_rough_ground(ground)
	for lap in 4:
		for _step in 40:
			changes[random.randi() % changes.size()].call()
			await frames(1 + random.randi() % 4)
		world.collision_enabled = true
		await world.wait_idle()
		check_eq(wrong_columns(), 0, "lap %d" % lap)


func test_a_world_can_be_freed_while_its_shapes_are_built():
	add_rough_ground(ground)
	world.flush()
	var rough := ground.copy(ORIGIN, LAST + Vector3i.UP * 9)
	for lap in 20:
		var doomed := new_world()
		doomed.frame_budget_ms = 0.1 * lap
		doomed.add_layer().paste(rough, Vector3i.UP * 20)
		while doomed.get_stats().collision_triangles == 0:
			await frames(1)
		doomed.free()
	check_eq(wrong_columns(), 0)


func test_physics_on_a_thread_of_its_own():
	var features := OS.get_environment(FEATURES)
	OS.set_environment(FEATURES, features + ",threaded_physics")
	var result := run_godot("res://support/dig_with_threaded_physics.gd")
	OS.set_environment(FEATURES, features)
	check(result.output.strip_edges().ends_with("threaded: true, wrong: 0"), result.output)
	check(not "ERROR" in result.output, result.output)


func test_edits_far_from_the_origin_collide_where_they_are():
	for x: int in [600, -3000, 70_000]:
		ground.fill_box(Vector3i(x - 20, 0, 0), Vector3i(x + 20, 1, 5), 1)
		world.flush()
		ground.set_voxel(Vector3i(x, 1, 2), 0)
		world.flush()
		for row in [[x + 0.5, 1.0], [x + 1.5, 2.0]]:
			check_near(hit_below(row[0], 2.4).get("position", Vector3.ZERO).y, row[1], 0.01)
		check_eq(hit_below(posmod(x + 512, 1024) - 511.5, 2.4), {}, "nothing near the origin")


func test_steady_large_edits_show_with_no_budget():
	world.frame_budget_ms = 0.0
	var lap := 0
	while world.get_stats().collision_triangles == 0 and lap < 200:
		lap += 1
		ground.fill_box(Vector3i(1, 1, 1), Vector3i(78, 1, 78), 1 + lap % 2)
		OS.delay_msec(5)
		await frames(1)
	check(world.get_stats().collision_triangles > 0)


func test_every_plane_collides_where_it_is_and_is_level():
	for step in range(-8, 40):
		ground.set_voxel(Vector3i(step * 12, step, 0), 1)
	for side in [0.05, 1.0, 6.0]:
		world.cell_size = Vector3(side, minf(side, 1.0), side)
		await world.wait_idle()
		for step in range(-8, 40):
			var hit := hit_below((step * 12 + 0.3) * side, 0.6 * side)
			check_near(hit.position.y, (step + 1) * world.cell_size.y, 2.6e-4 if side > 4 else 5e-5)
			check_eq(hit.normal, Vector3.UP)


func test_many_parts_of_a_crowded_body_change_at_once():
	random.seed = 2
	var ids := PackedInt32Array(range(64 * 32 * 64).map(func(_cell): return random.randi() % 2))
	ground.set_box(ORIGIN, Vector3i(63, 31, 63), ids)
	await world.wait_idle()
	ground.fill_sphere(Vector3i(32, 28, 32), 7.0, 0)
	ground.fill_sphere(Vector3i(16, 30, 16), 7.0, 1)
	await world.wait_idle()
	check_eq(wrong_columns(), 0)


func test_a_small_edit_is_drawn_and_collidable_in_its_own_frame():
	if skip_without_threads():
		return
	add_rough_ground(ground)
	world.frame_budget_ms = 1000.0
	await world.wait_idle()
	await get_tree().create_timer(0.2).timeout
	await frames(1)
	var triangles: int = world.get_stats().triangles
	var seen := []
	ground.set_voxel(Vector3i(5, 12, 5), 1)
	var look := func(): seen.append_array([world.get_stats().triangles, hit_below(5.3, 5.6)])
	look.call_deferred()
	await frames(1)
	check_eq(seen[0], triangles + 12)
	check_near(seen[1].position.y, 13.0, 0.001)


func test_an_area_does_not_lose_the_ground_during_a_large_dig():
	add_rough_ground(ground)
	await world.wait_idle()
	var area := Area3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	shape.shape.radius = 4.0
	area.add_child(shape)
	area.position = Vector3(4, 5, 4)
	add_child(area)
	await physics_frames(4)
	check(area.overlaps_body(world))
	var exits := []
	area.body_exited.connect(exits.append)
	ground.fill_sphere(Vector3i(56, 6, 56), 36.0, 0)
	await world.wait_idle()
	await physics_frames(4)
	check_eq(exits, [])


func test_a_flat_floor_stays_where_it_is_when_the_cells_grow_taller():
	ground.fill_box(Vector3i(0, -20, 0), Vector3i(47, -1, 47), 1)
	for height in [1.0, 6.0, 0.005, 1.0]:
		world.cell_size = Vector3(1, height, 1)
		await world.wait_idle()
		check_near(hit_below(24.3, 24.6).get("position", Vector3.INF).y, 0.0, 0.001)
		check_eq(hit_below(300.3, 300.6), {})
