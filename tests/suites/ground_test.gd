extends "res://support/world_suite.gd"
## Bodies need no set-up to stay on the ground.

const BoxCollider := preload("res://addons/voxel_arena/examples/box_collider.gd")
const FlatSource := preload("res://support/flat_source.gd")

const ALSO_WITHOUT_THREADS := true
const ALSO_THREADED := true
const FAR := Vector3(5000, 0, -5000)


class Walker:
	extends CharacterBody3D

	func _physics_process(delta):
		velocity.y -= 30.0 * delta
		move_and_slide()


func add_body(body: PhysicsBody3D, at: Vector3, size := 1.0) -> PhysicsBody3D:
	var collision := CollisionShape3D.new()
	collision.shape = BoxShape3D.new()
	collision.shape.size = Vector3.ONE * size
	body.add_child(collision)
	body.position = at
	add_child(body)
	return body


func check_stand(bodies: Array, height := 0.5):
	await physics_frames(45)
	for body: Node3D in bodies:
		check_near(body.position.y, height, 0.06, str(body))


func flat_terrain() -> VoxelTerrainSource:
	var terrain := VoxelTerrainSource.new()
	terrain.hill_height = 0
	terrain.mountain_height = 0
	terrain.caves_enabled = false
	return terrain


func test_bodies_stand_on_a_level_that_is_still_being_built():
	world.frame_budget_ms = 0.0
	ground.fill_box(Vector3i(-256, -3, -256), Vector3i(255, -1, 255), 1)
	var bodies := []
	for index in 25:
		var at := Vector3(index % 5 * 100 - 200, 0.5, index / 5 * 100 - 200)
		bodies.append(add_body(RigidBody3D.new() if index % 2 else Walker.new(), at))
	await physics_frames(2)
	check(not world.is_idle(), "the rest is not built for them")
	await check_stand(bodies)


func test_bodies_stand_on_a_scripts_collider():
	world.collider = BoxCollider.new()
	world.frame_budget_ms = 0.0
	ground.fill_box(Vector3i(-256, -1, -256), Vector3i(255, -1, 255), 1)
	var crate := add_body(RigidBody3D.new(), Vector3(200, 0.5, 200))
	var walker := add_body(Walker.new(), Vector3(0, 0.5, 200))
	Engine.max_fps = 60
	await check_stand([crate, walker])
	Engine.max_fps = 0
	check(not world.is_idle(), "the rest is not built for them")


func test_a_scripts_collider_follows_a_body_through_an_endless_world():
	world.collider = BoxCollider.new()
	ground.source = FlatSource.new()
	var crate := add_body(RigidBody3D.new(), FAR + Vector3.UP)
	while crate.position.y > 0.9:
		await physics_frames(1)
	await check_stand([crate])


func test_ground_that_goes_before_it_is_drawn_leaves_no_collider():
	world.frame_budget_ms = 0.0
	await physics_frames(1)
	ground.fill_box(Vector3i(-4, -1, -4), Vector3i(3, -1, 3), 1)
	var crate := add_body(RigidBody3D.new(), Vector3(0, 0.5, 0))
	await physics_frames(1)
	ground.clear()
	await physics_frames(45)
	check(crate.position.y < -1.0)


func test_bodies_stand_far_from_any_observer_and_after_a_teleport():
	ground.source = flat_terrain()
	var areas := []
	world.area_loaded.connect(func(_layer, from, _to): areas.append(from))
	var top: float = ground.source.get_height(0, 0) + 1.5
	var bodies := [
		add_body(RigidBody3D.new(), Vector3(0, top, 0)), add_body(Walker.new(), Vector3(99, top, 0))
	]
	await check_stand(bodies, top)
	for body: Node3D in bodies:
		body.position += FAR
	await check_stand(bodies, top)
	check_eq(areas, [], "no game spawns anything there")
	await physics_frames(70)
	var triangles: int = world.get_stats().collision_triangles
	for body: Node3D in bodies:
		body.free()
	await physics_frames(70)
	check_eq([triangles > 0, world.get_stats().collision_triangles], [true, 0])


func test_a_slow_source_holds_the_body_and_not_the_game():
	if skip_without_threads():
		return
	var source := FlatSource.new()
	source.is_held = true
	ground.source = source
	var bodies := [
		add_body(RigidBody3D.new(), Vector3(0, 1, 0)), add_body(Walker.new(), Vector3(99, 1, 0))
	]
	bodies[0].linear_velocity = Vector3(5, 0, 0)
	await check_stand(bodies, 1.0)
	bodies[0].apply_central_impulse(Vector3(0, 0, 5))
	await physics_frames(2)
	check_near(bodies[0].position, Vector3(0, 1, 0), 0.001)
	source.is_held = false
	while bodies.any(func(body): return body.position.y > 0.9):
		await physics_frames(1)
	await check_stand(bodies)
	check(bodies[0].position.x > 1.0 and bodies[0].position.z > 1.0, "it has kept its speed")


func test_a_fast_body_lands():
	ground.source = FlatSource.new()
	var body: RigidBody3D = add_body(RigidBody3D.new(), Vector3(0, 40, 0), 2.0)
	body.linear_velocity = Vector3(0, -40, 0)
	while body.position.y > 2.0:
		await physics_frames(1)
	await physics_frames(45)
	check(body.position.y > 0.0)


func test_a_collision_distance_of_0_gives_no_ground():
	ground.source = FlatSource.new()
	var observer := VoxelObserver.new()
	observer.view_distance = 16
	observer.collision_distance = 0
	add_child(observer)
	var crate := add_body(RigidBody3D.new(), Vector3(0, 0.5, 0))
	await physics_frames(45)
	check(crate.position.y < -1.0)


func test_a_sleeping_body_falls_into_a_hole():
	ground.fill_box(Vector3i(-8, -1, -8), Vector3i(7, -1, 7), 1)
	var crate: RigidBody3D = add_body(RigidBody3D.new(), Vector3(4, 0.5, 4))
	while not crate.sleeping:
		await physics_frames(1)
	ground.fill_sphere(Vector3i(4, 0, 4), 3.0, 0)
	await world.wait_idle()
	await physics_frames(45)
	check(crate.position.y < -0.5)


func test_a_mirrored_or_hidden_world_holds_a_body():
	ground.fill_box(Vector3i(-8, -1, -8), Vector3i(7, -1, 7), 1)
	world.scale.x = -1
	world.hide()
	await check_stand([add_body(RigidBody3D.new(), Vector3(4, 1, 4))])


func test_a_world_that_is_built_on_a_thread_holds_a_body():
	var thread := Thread.new()
	thread.start(
		func():
			var built := VoxelWorld.new()
			built.add_layer().fill_box(Vector3i(-8, -1, -8), Vector3i(7, -1, 7), 1)
			built.flush()
			return built
	)
	while thread.is_alive():
		await frames(1)
	add_child(thread.wait_to_finish())
	await check_stand([add_body(RigidBody3D.new(), Vector3(4, 0.5, 4))])


func test_cells_of_a_millimetre_collide():
	world.cell_size = Vector3.ONE * 0.001
	ground.fill_box(ORIGIN, Vector3i(2, 0, 2), 1)
	ground.set_voxel(Vector3i.ONE, 1)
	await world.wait_idle()
	await physics_frames(2)
	var ray := PhysicsRayQueryParameters3D.create(
		Vector3(0.0015, 0.1, 0.0014), Vector3(0.0015, -0.1, 0.0014)
	)
	var hit := world.get_world_3d().direct_space_state.intersect_ray(ray)
	check_near(hit.get("position", Vector3.ZERO).y, 0.002, 0.0001)


func test_more_regions_than_jolt_has_bodies_all_collide():
	world.collision_region_size = 16
	for index in 104 * 104:
		ground.set_voxel(Vector3i(index % 104, 0, index / 104) * 16 + Vector3i(5, 5, 5), 1)
	world.flush()
	await physics_frames(2)
	var missed := 0
	for index in 104 * 104:
		missed += int(hit_below(index % 104 * 16 + 5.5, index / 104 * 16 + 5.4).is_empty())
	check_eq(missed, 0)
