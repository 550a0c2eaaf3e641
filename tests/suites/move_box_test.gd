extends "res://support/world_suite.gd"
## The core's tests have the geometry.

const FlatSource := preload("res://support/flat_source.gd")

const BOX := AABB(Vector3(0.25, 3, 0.25), Vector3(0.5, 1.75, 0.5))


static func result(motion: Vector3, stopped_by := []) -> Dictionary:
	var all := {"motion": motion}
	for key: String in ["on_floor", "on_wall", "on_ceiling"]:
		all[key] = key in stopped_by
	return all


func test_it_works_in_local_units_outside_the_tree_and_sees_edits_at_once():
	remove_child(world)
	world.collision_enabled = false
	world.position = Vector3(7, 8, 9)
	world.cell_size = Vector3(1, 0.5, 1)
	world.slice_enabled = true
	world.slice_height = -5
	ground.fill_box(Vector3i(-4, 0, -4), Vector3i(4, 0, 4), 1)
	check_eq(world.move_box(BOX, Vector3(1, -9, 0)), result(Vector3(1, -2.5, 0), ["on_floor"]))
	ground.set_voxel(Vector3i(0, 12, 0), 1)
	check_eq(world.move_box(BOX, Vector3(0, 9, 0)), result(Vector3(0, 1.25, 0), ["on_ceiling"]))

	var standing := AABB(Vector3(0.25, 0.5, 0.25), BOX.size)
	ground.set_voxel(Vector3i(1, 1, 0), 1)
	var stopped := result(Vector3(0.25, 0, 0), ["on_floor", "on_wall"])
	check_eq(world.move_box(standing, Vector3.RIGHT), stopped)
	check_eq(world.move_box(standing, Vector3.RIGHT, 0.5), result(Vector3(1, 0.5, 0), ["on_floor"]))
	ground.visible = false
	check_eq(world.move_box(BOX, Vector3(0, -9, 0)), result(Vector3(0, -9, 0)))
	add_child(world)


func test_endless_land_stops_it_before_anything_is_loaded():
	ground.source = FlatSource.new()
	var far := AABB(BOX.position + Vector3(5000, 100, -5000), BOX.size)
	check_eq(world.move_box(far, Vector3.DOWN * 1e9), result(Vector3.DOWN * 103, ["on_floor"]))
	var rise := world.move_box(far, Vector3.UP * 1e9)
	check(rise.on_ceiling and rise.motion.y > 500, "one call loads only so much")


func test_a_box_can_leave_a_block_that_was_placed_on_it():
	ground.fill_box(Vector3i(0, 3, 0), Vector3i(0, 4, 0), 1)
	for motion: Vector3 in [Vector3.LEFT, Vector3.BACK, Vector3.UP * 3]:
		check_eq(world.move_box(BOX, motion).motion, motion)


func test_bad_input_moves_nothing():
	for case: Array in [
		[AABB(Vector3.INF, Vector3.ONE), Vector3.ONE, 0.0, "position"],
		[AABB(Vector3.ZERO, -Vector3.ONE), Vector3.ONE, 0.0, "0 to 256"],
		[AABB(Vector3.ZERO, Vector3.ONE * 1e6), Vector3.ONE, 0.0, "0 to 256"],
		[BOX, Vector3(NAN, 0, 0), 0.0, "motion"],
		[BOX, Vector3.ONE, -1.0, "step_height"],
	]:
		expect_error(case[3])
		check_eq(world.move_box(case[0], case[1], case[2]), result(Vector3.ZERO))
