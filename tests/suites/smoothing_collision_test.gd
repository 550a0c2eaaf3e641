extends "res://support/block_suite.gd"

const FROM := Vector3i(10, -2, -4)
const TO := Vector3i(21, 0, 3)


## A step up on the border of two sections.
func build_step():
	ground.fill_box(FROM, TO + Vector3i.DOWN, 1)
	ground.fill_box(Vector3i(16, 0, FROM.z), TO, 1)


func test_a_step_becomes_a_slope_for_physics_and_rays():
	build_step()
	ground.smooth_box(FROM, TO, VoxelWord.POINT_SMOOTH_XYZ)
	await settle()
	check_near(collider_height(13.5, 0.3), 0, 0.001, "flat ground stays put")
	check_near(collider_height(18.5, 0.3), 1, 0.001)
	var last := 0.0
	for step in 40:
		var x := 14.03 + step * 0.1
		var height := collider_height(x, 0.3)
		check_near(height - last, 0.06, 0.061, "it rises gently at %s" % x)
		check_near(raycast_height(x, 0.3), height, 0.001)
		last = height


func test_the_normal_point_type_brings_the_step_back():
	build_step()
	var area := drawn_area()
	ground.smooth_box(FROM, TO, VoxelWord.POINT_SMOOTH_XYZ)
	check(drawn_area() < area - 1)
	ground.smooth_box(FROM, TO, VoxelWord.POINT_NORMAL)
	await settle()
	check_eq(drawn_area(), area)
	check_near(collider_height(15.95, 0.3), 0, 0.001)
	check_near(collider_height(16.05, 0.3), 1, 0.001)


func test_each_point_type_moves_corners_along_its_axes():
	ground.set_voxel(Vector3i.ZERO, 1)
	for type in range(1, 8):
		ground.set_point_type(Vector3i.ZERO, type)
		await settle()
		for axis in 3:
			var from := Vector3(0.48, 0.51, 0.54)
			var to := from
			from[axis] = 3
			var side: float = physics_ray(from, to).position[axis]
			check_eq(side < 0.99, type & 1 << axis != 0, "type %d, axis %d" % [type, axis])
