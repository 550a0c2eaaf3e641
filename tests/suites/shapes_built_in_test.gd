extends "res://support/block_suite.gd"
## The built-in shapes, as physics and `raycast` meet them.

## No two sum to a boundary of a shape, and the third is on the pole.
const SAMPLES := [0.13, 0.31, 0.46, 0.59, 0.83]
const STEP := 0.02


func is_inside(shape: String, point: Vector3) -> bool:
	var x := point.x
	var y := point.y
	var z := point.z
	var is_post := absf(x - 0.5) < 0.125 and absf(z - 0.5) < 0.125
	var regions := {
		cube = true,
		slab_bottom = y < 0.5,
		slab_top = y > 0.5,
		slab_beam = y < 0.5 and z < 0.5,
		slab_corner = maxf(x, z) < 0.5 and y < 0.5,
		slab_notch = maxf(x, z) > 0.5 and y < 0.5,
		stair = y < 0.5 or z > 0.5,
		stair_corner_inner = y < 0.5 or maxf(x, z) > 0.5,
		stair_corner_outer = y < 0.5 or minf(x, z) > 0.5,
		stair_corner_peak = int(x > 0.5) + int(y < 0.5) + int(z > 0.5) >= 2,
		ramp = y < z,
		ramp_corner_inner = y < x + z,
		ramp_tip = y > x + z,
		ramp_corner_outer = y < minf(x, z),
		ramp_valley = y > minf(x, z),
		pole = is_post,
		pipe = is_post and absf(y - 0.5) < 0.125,
		wall = is_post,
		panel = z > 0.875,
		pane = absf(z - 0.5) < 0.0625,
		fence = is_post,
		peg = is_post and y < 0.5,
		button = is_post and y < 0.125,
	}
	return regions[shape]


func expected_height(shape: String, transform: int, x: float, z: float) -> float:
	var undo := VoxelTransform.to_basis(transform).inverse()
	for step in roundi(1 / STEP):
		var y := 1.0 - (step + 0.25) * STEP
		if is_inside(shape, undo * (Vector3(x, y, z) - Vector3.ONE / 2) + Vector3.ONE / 2):
			return y
	return -100.0


func test_each_solid_shape_collides_and_is_raycast_truly():
	var shapes := Array(VoxelBlock.get_shape_names())
	shapes.erase("cross")
	check_eq(shapes.size(), 23)
	var transforms := [0, VoxelTransform.TURN_90 | VoxelTransform.FLIP_Y]
	transforms.append(VoxelTransform.TIP_X | VoxelTransform.FLIP_X)
	for column in shapes.size():
		var id := define({shape = shapes[column]})
		for row in transforms.size():
			ground.set_voxel(Vector3i(column * 2, 0, row * 2), id, transforms[row])
	await settle()
	for column in shapes.size():
		for row in transforms.size():
			check_heights(shapes[column], transforms[row], Vector2(column, row) * 2)


func check_heights(shape: String, transform: int, corner: Vector2):
	for x: float in SAMPLES:
		for sample: float in SAMPLES:
			var z := sample + 0.017
			var expected := expected_height(shape, transform, x, z)
			var label := "%s under %d at %s, %s" % [shape, transform, x, z]
			check_near(raycast_height(corner.x + x, corner.y + z), expected, STEP, label)
			check_near(collider_height(corner.x + x, corner.y + z), expected, STEP, label)


func test_a_cross_is_hit_from_every_side():
	ground.set_voxel(Vector3i.ZERO, define({shape = "cross"}))
	await settle()
	for side: Vector3 in [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
		var target := Vector3.ONE / 2 + side.cross(Vector3.UP) * 0.2
		var expected := target + side * 0.2
		check_near(world.raycast(target + side * 2, target).position, expected, 0.001)
		check_near(physics_ray(target + side * 2, target).position, expected, 0.001)


func test_shapes_with_arms_join_their_kind_and_cubes_across_a_border():
	for shape: String in ["pipe", "wall", "pane", "fence"]:
		var id := define({shape = shape})
		var top: float = {pipe = 0.625, fence = 0.875}.get(shape, 1.0)
		ground.clear()
		ground.set_voxel(Vector3i(15, 0, 0), id)
		await settle()
		ground.set_voxel(Vector3i(16, 0, 0), id)
		ground.set_voxel(Vector3i(15, 0, -1), 99)
		await settle()
		for probe: Callable in [collider_height, raycast_height]:
			check_near(probe.call(15.9, 0.45), top, 0.001, shape)
			check_near(probe.call(15.45, 0.1), top, 0.001, shape)
			check_eq(probe.call(15.1, 0.45), -100, shape)


func test_a_block_that_does_not_collide_is_still_drawn_and_raycast():
	var water := blocks.get_block(define({collidable = false}))
	ground.set_voxel(Vector3i.ZERO, 99)
	ground.set_voxel(Vector3i.UP, water.id)
	await settle()
	check_eq(drawn_area(), 10)
	check_near(raycast_height(0.4, 0.5), 2, 0.001)
	check_near(collider_height(0.4, 0.5), 1, 0.001, "the face under it collides")
	water.collidable = true
	await settle()
	check_near(collider_height(0.4, 0.5), 2, 0.001)


func test_see_through_blocks_hide_only_their_own_kind():
	var glass := define({alpha_mode = VoxelBlock.ALPHA_BLEND})
	var areas := {glass: 10, define({}): 11, define({alpha_mode = VoxelBlock.ALPHA_CUTOUT}): 12}
	ground.set_voxel(Vector3i.ZERO, glass)
	for neighbour: int in areas:
		ground.set_voxel(Vector3i.LEFT, neighbour)
		check_eq(drawn_area(), areas[neighbour])
