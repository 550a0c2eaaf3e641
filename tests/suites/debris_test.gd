extends "res://support/debris_suite.gd"
## Cutting pieces loose, and the bodies that they become.

const ALSO_THREADED := true
const FIXED_FPS := 60


func test_a_block_on_a_stem_comes_off_whole():
	add_floor()
	ground.fill_box(Vector3i(15, 1, -1), Vector3i(17, 3, 1), 2)
	ground.set_voxel(Vector3i(16, 0, 0), 3)
	check_eq(world.detach_islands(FROM, TO), [], "the stem holds it")
	ground.erase_voxel(Vector3i(16, 0, 0))
	await world.wait_idle()
	var changes := []
	world.voxels_changed.connect(func(_layer, from, to): changes.append([from, to]))
	world.begin_patch()
	var bodies := world.detach_islands(FROM, TO)
	var patch := world.end_patch()

	check_eq(bodies.size(), 1)
	check_eq(bodies[0].get_parent(), world.get_parent())
	check_eq(layer_of(bodies[0]).count_blocks(), {2: 27})
	check_eq(ground.count_blocks(), {1: 48 * 32})
	check_eq(patch.get_changes("Ground").size(), 27)
	await world.wait_idle()
	check_eq(changes, [[Vector3i(15, 1, -1), Vector3i(17, 3, 1)]])
	world.revert_patch(patch)
	check_eq(ground.count_blocks(), {1: 48 * 32, 2: 27})


func test_a_piece_keeps_all_of_each_voxel_in_its_layer():
	world.chunk_size = 8
	world.cell_size = Vector3(0.5, 0.25, 2)
	world.ambient_occlusion = 0.2
	world.material_override = StandardMaterial3D.new()
	world.render_layers = 6
	world.cast_shadow = 0
	var slab := define({"shape": &"slab_bottom"})
	var trim := world.add_layer("Trim")
	trim.position = Vector3i(3, -5, 1)
	trim.compositing = VoxelLayer.COMPOSITING_REPLACE
	var hidden := world.add_layer("Hidden")
	hidden.visible = false
	hidden.fill_box(Vector3i(0, -5, 0), Vector3i(0, 5, 0), 7)
	ground.set_voxel(Vector3i(0, 5, 0), 7, VoxelTransform.TURN_90)
	ground.set_voxel(Vector3i(2, 5, 0), 8)
	ground.set_point_type(Vector3i(2, 5, 0), VoxelWord.POINT_SMOOTH_X)
	trim.fill_box(Vector3i(1, 5, 0), Vector3i(2, 5, 0), slab)
	trim.merge_voxel(Vector3i(1, 5, 0), slab, VoxelTransform.FLIP_Y)
	trim.set_tile(Vector3i(1, 5, 0), 0)
	trim.set_user_data(Vector3i(1, 5, 0), 200)
	trim.set_cell_metadata(Vector3i(1, 5, 0), {"gold": 3})
	var cells := Voxels.cells_in(Vector3i(0, 5, 0), Vector3i(2, 5, 0))
	var read := func(of: VoxelWorld, named: String):
		return cells.map(func(cell): return describe(of.get_layer(named), cell))
	var before := [read.call(world, "Ground"), read.call(world, "Trim")]

	var bodies := world.detach_islands(FROM, TO)
	check_eq(bodies.size(), 1)
	var piece: VoxelWorld = bodies[0].world
	check_eq([read.call(piece, "Ground"), read.call(piece, "Trim")], before)
	check_eq(piece.get_layers().map(func(layer): return layer.name), [&"Ground", &"Trim"])
	check_eq(piece.get_layer("Trim").compositing, VoxelLayer.COMPOSITING_REPLACE)
	check_eq([ground.voxel_count, trim.voxel_count, hidden.voxel_count], [0, 0, 11])
	for property in ["block_set", "cell_size", "chunk_size", "ambient_occlusion"]:
		check_eq(piece.get(property), world.get(property), property)
	for property in ["material_override", "render_layers", "cast_shadow"]:
		check_eq(piece.get(property), world.get(property), property)
	check_near(bodies[0].mass, 2.5 * 0.25, 1e-5, "a cube, two slabs, and a slab that hides a cube")


func test_a_piece_stays_where_it_was_under_any_transform():
	var parent := Node3D.new()
	add_child(parent)
	world.reparent(parent)
	world.cell_size = Vector3(0.5, 1, 0.25)
	world.transform = Transform3D(Basis(Vector3.UP, 0.7), Vector3(1, 2, 3))
	for scaling in [Vector3.ONE, Vector3.ONE * 2, Vector3(-1, 1, 1)]:
		parent.transform = Transform3D(Basis(Vector3.RIGHT, 0.3).scaled(scaling), Vector3(9, 0, 0))
		var body := loose_box(Vector3i(3, 4, 5), Vector3i(7, 6, 7))
		body.gravity_scale = 0
		await physics_frames(5)
		for cell in [Vector3i(3, 4, 5), Vector3i(7, 6, 7), Vector3i(7, 4, 5)]:
			check_near(place_of(body.world, cell), place_of(world, cell), 1e-3)
		check_near(body.to_global(body.center_of_mass), place_of(world, Vector3i(5, 5, 6)), 1e-3)
		check_near(body.mass, 45 * 0.125 * absf(scaling.x * scaling.y * scaling.z), 1e-3)
		var hit := physics_ray(
			place_of(world, Vector3i(7, 9, 5)), place_of(world, Vector3i(7, 0, 5))
		)
		check_eq(hit.get("collider"), body)
		check_eq(body.world.cell_from_hit(hit.position, hit.normal), Vector3i(7, 6, 5))
		body.free()


func test_the_box_and_the_anchor_hold_what_touches_them():
	ground.fill_box(Vector3i(28, 5, 0), Vector3i(31, 5, 0), 1)
	ground.fill_box(Vector3i(28, 7, 0), Vector3i(30, 7, 0), 2)
	ground.fill_box(Vector3i(0, 2, 0), Vector3i(0, 4, 0), 3)
	var bodies := world.detach_islands(TO, FROM, AABB(Vector3(-5, 0, -5), Vector3(10, 2, 10)))
	check_eq(bodies.map(func(body): return layer_of(body).count_blocks()), [{2: 3}])
	check_eq(ground.count_blocks(), {1: 4, 3: 3})


func test_the_largest_become_bodies_and_only_the_smallest_vanish():
	for limits in [[1, 2, [5, 4], 6], [3, 64, [5, 4, 3], 0], [2, 0, [], 14]]:
		for length in [2, 5, 1, 3, 4]:
			ground.fill_box(Vector3i(1, 2 * length, 0), Vector3i(length, 2 * length, 0), 1)
		var bodies := world.detach_islands(FROM, TO, AABB(), limits[0], limits[1])
		check_eq(bodies.map(func(body): return roundi(body.mass)), limits[2])
		check_eq(ground.voxel_count, limits[3])


func test_an_endless_layer_is_loaded_first():
	ground.source = Plain.new()
	ground.fill_box(Vector3i(0, 0, 0), Vector3i(0, 3, 0), 2)
	ground.set_voxel(Vector3i(5, 5, 5), 3)
	var bodies := world.detach_islands(FROM, TO)
	check_eq(bodies.map(func(body): return layer_of(body).count_blocks()), [{3: 1}])
	check_eq([ground.get_voxel(Vector3i(0, 3, 0)), ground.get_voxel(Vector3i(5, 5, 5))], [2, 0])


func test_bad_arguments_change_nothing():
	ground.set_voxel(Vector3i(0, 5, 0), 1)
	ground.set_voxel(Vector3i.ONE * 300, 1)
	var calls := {
		"max_bodies is 1025, but must be 0 to 1024": [FROM, TO, AABB(), 1, 1025],
		"max_bodies is -1": [FROM, TO, AABB(), 1, -1],
		"min_voxels is -1": [FROM, TO, AABB(), -1],
		"anchor is NaN": [FROM, TO, AABB(Vector3(NAN, 0, 0), Vector3.ONE)],
		"to reaches": [FROM, Vector3i.MAX],
		"the area is too large": [FROM, Vector3i.ONE * 8_000_000],
		"the number of cells to search": [FROM, Vector3i.ONE * 300],
	}
	for message in calls:
		expect_error(message)
		check_eq(world.callv("detach_islands", calls[message]), [])
	check_eq(ground.voxel_count, 2)


func test_a_body_lands_with_the_collision_of_its_world():
	add_floor()
	world.collision_layer = 4
	world.collision_mask = 12
	world.physics_material = PhysicsMaterial.new()
	var body := loose_box(Vector3i(0, 2, 0), Vector3i(2, 3, 2))
	check_eq([body.collision_layer, body.collision_mask], [4, 12])
	check_eq(body.physics_material_override, world.physics_material)
	check_eq(shapes_of(body).size(), 1)
	await physics_frames(120)
	check_near(body.position, Vector3(1.5, 1, 1.5), 0.05)
	check(body.sleeping or physics_engine() == "godot", "Godot Physics rocks boxes on triangles")


func test_a_body_waits_for_its_old_collider_to_go_and_keeps_its_impulse():
	ground.fill_box(Vector3i(0, 2, 0), Vector3i(3, 3, 3), 1)
	ground.fill_box(Vector3i(0, 4, 0), Vector3i(0, 6, 0), 1)
	await settle()
	var keep_busy := func(): ground.set_voxel(Vector3i(50, Engine.get_physics_frames(), 0), 1)
	get_tree().physics_frame.connect(keep_busy)
	var began := Time.get_ticks_msec()
	var body := world.detach_islands(FROM, TO)[0]
	var start := body.position
	body.apply_central_impulse(Vector3.RIGHT * 6 * body.mass)
	await physics_frames(4)
	get_tree().physics_frame.disconnect(keep_busy)
	# The wait is limited, and a stalled machine can use it up.
	if Time.get_ticks_msec() - began < 200:
		check_near(body.position, start, 0.11)
	world.flush()
	await physics_frames(20)
	check_near(body.linear_velocity.x, 6.0, 0.5)
	check_near(body.angular_velocity, Vector3.ZERO, 0.01)
	check(body.position.y < start.y - 0.3, "it falls")


func test_a_piece_is_drawn_in_every_frame():
	ground.fill_box(Vector3i(-20, 2, -20), Vector3i(20, 9, 20), 1)
	await world.wait_idle()
	var piece: VoxelWorld = world.detach_islands(FROM, TO)[0].world
	var triangles: int = world.get_stats().triangles
	check(triangles > 0, "the world still shows it")
	await frames(1)
	check_eq(piece.get_stats().triangles, triangles)


func test_a_rough_piece_has_few_shape_nodes_and_all_are_convex():
	ground.fill_sphere(Vector3i(0, 20, 0), 12, 1)
	ground.set_voxel(Vector3i(0, 33, 0), define({"id": 5, "shape": &"ramp"}))
	var voxels := ground.voxel_count
	var body := world.detach_islands(FROM, TO)[0]
	var kinds := shapes_of(body).map(func(node): return node.shape.get_class())
	check_eq(
		[kinds.count("BoxShape3D"), kinds.count("ConvexPolygonShape3D")], [kinds.size() - 1, 1]
	)
	check(kinds.size() <= 64)
	check_near(body.mass, voxels - 0.5, 0.01)
	body.freeze = true
	await settle()
	check_near(collider_height(0.5, 0.25), 33.25, 0.05, "the ramp is a slope")


func test_blocks_that_do_not_collide_ride_along():
	add_floor()
	var plant := define({"id": 5, "shape": &"cross", "collidable": false})
	ground.set_voxel(Vector3i(0, 2, 0), plant)
	var body := loose_box(Vector3i(0, 1, 0), Vector3i(0, 1, 0))
	check_eq([body.mass, layer_of(body).voxel_count], [1.0, 2])
	await physics_frames(90)
	check_near(collider_height(0.5, 0.5), 1.0, 0.05)

	layer_of(body).erase_voxel(Vector3i(0, 1, 0))
	await physics_frames(90)
	check_near(place_of(body.world, Vector3i(0, 2, 0)).y, 0.5, 0.05, "a lone plant lands")
	check_near(collider_height(0.5, 0.5), 0.0, 0.01, "and is in nothing's way")
	layer_of(body).set_voxel(Vector3i(0, 3, 0), 1)
	await body.world.wait_idle()
	check_eq(body.collision_layer, 1)


func test_digging_changes_shapes_and_mass_until_the_body_goes():
	var body := loose_box(Vector3i(0, 2, 0), Vector3i(3, 3, 0))
	body.gravity_scale = 0
	body.mass = 80
	layer_of(body).fill_box(Vector3i(2, 3, 0), Vector3i(3, 3, 0), 0)
	body.world.flush()
	check_near(body.mass, 60.0, 1e-3)
	await physics_frames(2)
	check_near(body.to_global(body.center_of_mass), Vector3(10.0 / 6, 17.0 / 6, 0.5), 1e-3)
	check_near(collider_height(0.5, 0.5), 4.0, 0.01)
	check_near(collider_height(3.5, 0.5), 3.0, 0.01)
	layer_of(body).clear()
	await frames(3)
	check(not is_instance_valid(body))


func test_digging_wakes_what_slept_on_the_piece():
	add_floor()
	var lower := loose_box(Vector3i(0, 1, 0), Vector3i(4, 2, 4))
	var upper := loose_box(Vector3i(2, 4, 2), Vector3i(2, 4, 2))
	await physics_frames(120)
	lower.sleeping = true
	upper.sleeping = true
	layer_of(lower).fill_box(Vector3i(1, 2, 1), Vector3i(3, 2, 3), 0)
	await physics_frames(90)
	check_near(upper.position.y, 1.5, 0.06)


func test_a_broken_piece_hands_on_its_motion():
	var body := loose_box(Vector3i(0, 5, 0), Vector3i(8, 5, 0))
	body.gravity_scale = 0
	body.mass = 90
	await physics_frames(2)
	body.linear_velocity = Vector3(1, 0, 0)
	body.angular_velocity = Vector3(0, 2, 0)
	await physics_frames(10)
	check_eq(body.world.detach_islands(FROM, TO), [], "an unbroken piece is left alone")

	layer_of(body).erase_voxel(Vector3i(5, 5, 0))
	var middles := [2, 7].map(func(x): return place_of(body.world, Vector3i(x, 5, 0)))
	var velocities := middles.map(
		func(at): return body.linear_velocity + body.angular_velocity.cross(at - body.position)
	)
	var parts := body.world.detach_islands(FROM, TO)
	check_eq(parts.map(func(part): return roundi(part.mass)), [50, 30])
	for index in 2:
		check_eq(parts[index].get_parent(), self)
		check_near(parts[index].position, middles[index], 1e-3)
		check_near(parts[index].linear_velocity, velocities[index], 1e-3)
		check_near(parts[index].angular_velocity, body.angular_velocity, 1e-3)
	check_eq(shapes_of(body), [])
	await physics_frames(3)
	check(not is_instance_valid(body))
	check_near(parts[1].linear_velocity, velocities[1], 0.1)


func test_an_anchor_keeps_a_part_in_the_old_body():
	var body := loose_box(Vector3i(0, 5, 0), Vector3i(8, 5, 0))
	layer_of(body).erase_voxel(Vector3i(5, 5, 0))
	var parts := body.world.detach_islands(FROM, TO, AABB(Vector3(0, 5, 0), Vector3.ONE))
	check_eq([body.mass, parts.size(), parts[0].mass], [5.0, 1, 3.0])


func test_a_contact_may_break_the_body_and_the_world():
	add_floor()
	ground.fill_box(Vector3i(9, 0, 0), Vector3i(9, 4, 0), 1)
	var body := loose_box(Vector3i(0, 1, 0), Vector3i(4, 1, 0))
	body.contact_monitor = true
	body.max_contacts_reported = 1
	var parts := []
	var shatter := func(_other):
		layer_of(body).erase_voxel(Vector3i(2, 1, 0))
		parts.append_array(body.world.detach_islands(FROM, TO, AABB(Vector3.UP, Vector3.ONE)))
		ground.erase_voxel(Vector3i(9, 0, 0))
		parts.append_array(world.detach_islands(FROM, TO))
	body.body_entered.connect(shatter, CONNECT_ONE_SHOT)
	await physics_frames(60)
	check_eq(parts.map(func(part): return part.mass), [2.0, 4.0])


func test_a_copy_of_a_body_follows_its_own_voxels():
	var body := loose_box(Vector3i(0, 5, 0), Vector3i(3, 5, 0))
	var copy: VoxelDebris = body.duplicate()
	copy.position.z += 5
	add_child(copy)
	layer_of(copy).erase_voxel(Vector3i(0, 5, 0))
	await copy.world.wait_idle()
	check_eq([body.mass, copy.mass, shapes_of(copy).size()], [4.0, 3.0, 1])


func test_it_works_outside_the_tree_and_while_a_scene_gets_ready():
	remove_child(world)
	world.position.x = 10
	var orphan := loose_box(Vector3i(0, 5, 0), Vector3i(2, 5, 0))
	check(not orphan.get_parent())
	check_eq(orphan.position, Vector3(11.5, 5.5, 0.5))
	orphan.free()

	var level := Node3D.new()
	level.add_child(world)
	check_eq(loose_box(Vector3i(0, 5, 0), Vector3i(2, 5, 0)).get_parent(), level)
	world.ready.connect(loose_box.bind(Vector3i(0, 9, 0), Vector3i(2, 9, 0)))
	world.request_ready()
	add_child(level)
	await frames(2)
	check_eq(level.find_children("", "VoxelDebris", false, false).size(), 2)


func test_a_piece_does_not_collide_with_the_scenes_of_its_own_blocks():
	var body := loose_box(Vector3i(0, 5, 0), Vector3i(2, 5, 0), define({scene = door_scene()}))
	body.gravity_scale = 0
	await body.world.wait_idle()
	var place := body.position
	await physics_frames(30)
	check(body.world.find_children("", "StaticBody3D", true, false).size() == 3)
	check_near(body.position, place, 0.001)
