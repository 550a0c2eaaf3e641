extends "res://support/debris_suite.gd"
## Debris with the cutaway, paths and queries.

const FIXED_FPS := 60


func test_the_cutaway_hides_a_piece_until_it_falls_below():
	add_floor()
	var body := loose_box(Vector3i(0, 8, 0), Vector3i(1, 9, 1))
	world.slice_enabled = true
	world.slice_height = 3
	await frames(2)
	check(not body.visible)
	for frame in 300:
		if not body.visible:
			await frames(1)
	check_near(body.world.to_global(Vector3(1, 9, 1)).y, 4.0, 0.5)
	world.slice_height = -5
	await frames(2)
	check(not body.visible)
	world.slice_enabled = false
	await frames(2)
	check(body.visible)


func test_a_piece_has_paths_heights_and_boxes_of_its_own():
	var body := loose_box(Vector3i(0, 8, 0), Vector3i(4, 8, 0))
	var finder := VoxelPathfinder.new()
	finder.world = body.world
	check_eq(finder.find_path(Vector3i(0, 9, 0), Vector3i(4, 9, 0)).size(), 5)
	check_eq(body.world.get_heights(Vector3i.ZERO, Vector3i(0, 20, 0))[0], 8)
	var box := AABB(Vector3(0, 12, 0), Vector3.ONE)
	check_eq(body.world.move_box(box, Vector3.DOWN * 9).motion, Vector3.DOWN * 3)
