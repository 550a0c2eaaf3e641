extends "res://support/world_suite.gd"
## Bodies on voxels.

const ALSO_THREADED := true
const FIXED_FPS := 60


## On a busy machine, unpaced steps queue jobs faster than the pool retires them, and Jolt warns.
func _physics_process(_delta):
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func(): pass, true))


func add_body(body: CollisionObject3D, shape: Shape3D, at: Vector3) -> CollisionObject3D:
	var collision := CollisionShape3D.new()
	collision.shape = shape
	body.add_child(collision)
	body.position = at
	add_child(body)
	return body


func add_floor():
	ground.fill_box(Vector3i(-8, -1, -8), Vector3i(23, -1, 7), 1)
	world.flush()


## With physics on a thread, rays work only in a physics frame.
func settle():
	await world.wait_idle()
	await physics_frames(1)


func walk(character: CharacterBody3D):
	await physics_frames(1)
	character.velocity = Vector3.DOWN * 2
	character.move_and_slide()


func check_crosses_a_mixed_floor(shape: Shape3D, hop_in_godot_physics: float):
	for cell in Voxels.cells_in(Vector3i(-34, -1, -8), Vector3i(39, -1, 8)):
		ground.set_voxel(cell, 1 + posmod(cell.x * 7 + cell.z * 3, 5))
	world.physics_material = PhysicsMaterial.new()
	world.physics_material.friction = 0.0 if shape is BoxShape3D else 1.0
	world.flush()
	var body: RigidBody3D = add_body(RigidBody3D.new(), shape, Vector3(-32, 0.5, 0.3))
	body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	body.angular_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	await physics_frames(30)
	var rest := body.position.y
	body.linear_velocity = Vector3(8, 0, 0)
	if shape is SphereShape3D:
		body.angular_velocity = Vector3(0, 0, -16)
	var hop := 0.0
	for _step in 900:
		await physics_frames(1)
		hop = maxf(hop, absf(body.position.y - rest))
		if body.position.x > 32:
			break
	check(body.position.x > 32, "it stopped at %s" % body.position)
	check(hop < (0.01 if physics_engine() == "jolt" else hop_in_godot_physics), str(hop))


func test_a_ball_rolls_level():
	await check_crosses_a_mixed_floor(SphereShape3D.new(), 0.1)


func test_a_box_slides_level():
	await check_crosses_a_mixed_floor(BoxShape3D.new(), 0.1)


func test_a_sleeping_body_wakes_when_its_ground_goes():
	var removals := [
		ground.fill_sphere.bind(Vector3i(4, 0, 4), 3.0, 0),
		ground.clear,
		ground.set_visible.bind(false),
		world.set_collision_enabled.bind(false),
		world.set_collision_layer.bind(2),
		world.set_position.bind(Vector3(100, 0, 0)),
		world.set_process_mode.bind(PROCESS_MODE_DISABLED),
		world.queue_free,
	]
	for removal: Callable in removals:
		ground.visible = true
		world.collision_enabled = true
		world.collision_layer = 1
		world.position = Vector3.ZERO
		world.process_mode = PROCESS_MODE_INHERIT
		add_floor()
		var body: RigidBody3D = add_body(RigidBody3D.new(), BoxShape3D.new(), Vector3(4, 0.5, 4))
		await physics_frames(90)
		check(body.sleeping, str(removal))
		removal.call()
		if not world.is_queued_for_deletion():
			await world.wait_idle()
		await physics_frames(40)
		check(body.position.y < -0.5, str(removal))
		body.free()


func test_the_ground_holds_while_it_is_carved():
	ground.fill_box(Vector3i(-32, -16, -32), Vector3i(31, -1, 31), 1)
	world.flush()
	var character := add_body(CharacterBody3D.new(), CapsuleShape3D.new(), Vector3(10.5, 1, 10.5))
	for step in 120:
		if step % 6 == 0:
			ground.fill_sphere(ORIGIN, 8, int(step % 12 != 0))
		await walk(character)
		check(character.is_on_floor() and not hit_below(0.5, 0.4).is_empty())
	check_near(character.position, Vector3(10.5, 1, 10.5), 0.02)


func test_a_kinematic_world_carries_its_rider():
	world.use_kinematic_bodies = true
	add_floor()
	var character := add_body(CharacterBody3D.new(), CapsuleShape3D.new(), Vector3(4, 1.01, 4))
	for step in 90:
		world.position.x = clampf((step - 10) / 15.0, 0, 4)
		await walk(character)
	check_near(character.position.x, 8.0, 0.2)


func test_collision_can_be_turned_off_and_on():
	add_floor()
	world.collision_enabled = false
	await physics_frames(1)
	check_eq([hit_below(0.5, 0.4), world.get_stats().collision_triangles], [{}, 0])
	world.collision_enabled = true
	await settle()
	check_eq(hit_below(0.5, 0.4).get("collider"), world)


func test_layers_masks_and_material_reach_the_bodies():
	add_floor()
	world.collision_layer = 4
	world.collision_mask = 9
	world.physics_material = PhysicsMaterial.new()
	world.physics_material.bounce = 0.5
	await physics_frames(3)
	check_eq(hit_below(0.5, 0.4, 3), {})
	var body: RID = hit_below(0.5, 0.4, 4).rid
	check_eq(PhysicsServer3D.body_get_collision_mask(body), 9)
	check_eq(PhysicsServer3D.body_get_param(body, PhysicsServer3D.BODY_PARAM_BOUNCE), 0.5)


func test_each_region_is_one_body():
	ground.fill_box(Vector3i(-128, 0, 0), Vector3i(150, 0, 0), 1)
	world.flush()
	for row in [[256, 2], [0, 1], [64, 4]]:
		world.collision_region_size = row[0]
		await physics_frames(1)
		var bodies := {}
		for x in [-127.5, 0.5, 40.5, 127.5, 150.5]:
			bodies[hit_below(x, 0.4).rid] = true
		check_eq(bodies.size(), row[1])


func test_a_large_load_collides_as_it_goes_and_ends_as_one_body():
	world.frame_budget_ms = 0.1
	ground.fill_box(Vector3i(-128, 0, -128), Vector3i(127, 0, 127), 1)
	await physics_frames(1)
	while hit_below(0.5, 0.4).is_empty():
		await physics_frames(1)
	check(not world.is_idle(), "the nearest ground comes first")
	ground.fill_box(Vector3i(0, 0, 0), Vector3i(15, 0, 15), 0)
	ground.set_voxel(Vector3i(-1, 1, -1), 1)
	await settle()
	var bodies := {}
	for cell in Voxels.cells_in(Vector3i(-8, 0, -8), Vector3i(7, 0, 7)):
		var hit := hit_below(16 * cell.x + 8.5, 16 * cell.z + 8.4)
		check_eq(hit.is_empty(), cell == ORIGIN, str(cell))
		bodies[hit.get("rid")] = true
	check_eq(bodies.size(), 2, "one body, and the hole")
	check_near(hit_below(-0.5, -0.4).position.y, 2.0, 0.001)


func test_the_cell_behind_a_contact():
	add_floor()
	var character := add_body(CharacterBody3D.new(), SphereShape3D.new(), Vector3(-2.5, 2, 3.5))
	await physics_frames(1)
	var contact: KinematicCollision3D = character.move_and_collide(Vector3.DOWN * 5)
	check_eq(contact.get_collider(), world)
	check_eq(world.cell_from_hit(contact.get_position(), contact.get_normal()), Vector3i(-3, -1, 3))


func test_an_edit_on_a_corner_appears_whole_with_no_budget():
	ground.fill_box(Vector3i(-16, -16, -16), Vector3i(15, 2, 15), 1)
	world.flush()
	world.frame_budget_ms = 0.0
	var shown := func(): return [world.get_stats().triangles, world.get_stats().collision_triangles]
	var states := {shown.call(): true}
	ground.fill_sphere(ORIGIN, 6.0, 0)
	while not world.is_idle():
		await physics_frames(1)
		states[shown.call()] = true
		check(not hit_below(0.5, 0.5).is_empty(), "there is always ground")
	check_eq(states.size(), 2, "only the old state and the new one show")


func test_a_collider_that_is_built_in_parts_grows_and_shrinks_whole():
	for density: int in [2, 7, 3, 0, 2]:
		for cell in Voxels.cells_in(ORIGIN, Vector3i(31, 15, 15)):
			ground.set_voxel(cell, int(density > 0 and hash(cell) % maxi(density, 1) == 0))
		await settle()
		var wrong := 0
		for column in Voxels.cells_in(ORIGIN, Vector3i(31, 0, 15)):
			var point := Vector3(column) + Vector3(0.3, 0, 0.6)
			var expected := world.raycast(point + Vector3.UP * 50, point + Vector3.DOWN)
			var found: Vector3 = hit_below(point.x, point.z).get("position", Vector3.ZERO)
			wrong += int(found.distance_to(expected.get("position", Vector3.ZERO)) > 0.01)
		check_eq(wrong, 0, "one cell in %d" % density)
		check(density == 0 or world.get_stats().collision_triangles > 8000)


func test_a_parked_kinematic_world_stays_in_its_place_within_an_area():
	world.position.x = 100
	world.use_kinematic_bodies = true
	add_body(Area3D.new(), BoxShape3D.new(), Vector3(100, 0, 0))
	add_floor()
	await physics_frames(5)
	check_eq([hit_below(100.5, 0.4).get("collider"), hit_below(0.5, 0.4)], [world, {}])


func test_the_mouse_cannot_pick_what_lies_behind_voxels():
	add_floor()
	var view := SubViewport.new()
	view.physics_object_picking = true
	add_child(view)
	var camera := Camera3D.new()
	view.add_child(camera)
	camera.look_at_from_position(Vector3(0.4, 9, 0.6), Vector3(0.4, 0, 0.6), Vector3.FORWARD)
	var chest := add_body(StaticBody3D.new(), BoxShape3D.new(), Vector3(0.5, -5, 0.5))
	var clicks := []
	chest.input_event.connect(func(_camera, _event, _at, _normal, _shape): clicks.append(true))
	view.notification(Node.NOTIFICATION_VP_MOUSE_ENTER)
	for is_open in [false, true]:
		ground.set_voxel(Vector3i.DOWN, int(not is_open))
		world.flush()
		var click := InputEventMouseButton.new()
		click.button_index = MOUSE_BUTTON_LEFT
		click.position = view.size / 2.0
		view.push_input(click)
		await physics_frames(3)
		check_eq(not clicks.is_empty(), is_open)


func test_a_sleeping_body_wakes_beside_a_mesh_of_many_triangles():
	add_floor()
	var ball := SphereMesh.new()
	ball.rings = 64
	for x in [1, 7]:
		add_body(StaticBody3D.new(), ball.create_trimesh_shape(), Vector3(x, 0.5, x))
	var body := add_body(RigidBody3D.new(), BoxShape3D.new(), Vector3(4, 0.5, 4))
	await physics_frames(90)
	check(body.sleeping)
	ground.clear()
	await world.wait_idle()
	await physics_frames(40)
	check(body.position.y < -0.5)
