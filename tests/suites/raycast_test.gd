extends "res://support/world_suite.gd"
## Rays against the voxels themselves.


func test_a_ray_from_a_whole_number_origin():
	ground.set_voxel(ORIGIN, 3, 1)
	for from in [Vector3(0.5, 5, 0.5), Vector3(0, 5, 0)]:
		var expected := {
			"cell": ORIGIN,
			"adjacent_cell": Vector3i.UP,
			"position": Vector3(from.x, 1, from.z),
			"normal": Vector3.UP,
			"distance": 4.0,
			"layer": ground,
			"block_id": 3,
			"packed": 3 << 8 | 1,
		}
		check_eq(world.raycast(from, from + Vector3.DOWN * 10), expected)
		check_eq(world.raycast(from, from), {})
		check_eq(world.raycast(from, from + Vector3.DOWN * 3.9), {})


func test_endless_rays_end():
	ground.set_voxel(ORIGIN, 1)
	ground.set_voxel(Vector3i.ONE * LIMIT, 1)
	for to in [Vector3.INF, Vector3(NAN, 0, 0), Vector3(1e30, 2e30, 0), Vector3(0, -INF, 0)]:
		check_eq(world.raycast(Vector3(5, 5, 5), to), {})
	check_eq(world.raycast(Vector3(0.5, 5, 0.5), Vector3(0.5, -1e30, 0.5)).get("cell"), ORIGIN)


func test_excluded_blocks_in_typed_and_untyped_arrays():
	ground.set_voxel(ORIGIN, 1)
	ground.set_voxel(Vector3i.UP, 2)
	var typed: Array[int] = [2]
	var from := Vector3(0.5, 5, 0.5)
	check_eq(world.raycast(from, Vector3(0.5, 0, 0.5), typed).get("cell"), ORIGIN)
	for excluded in [[2], typed, PackedInt32Array([2])]:
		check_eq(world.raycast(from, Vector3(0.5, 0, 0.5), excluded).get("cell"), ORIGIN)


func test_rays_agree_with_physics_in_a_turned_world():
	world.transform = Transform3D(Basis(Vector3(1, 2, 3).normalized(), 0.7), Vector3(1, -2, 0))
	world.cell_size = Vector3(0.5, 1, 0.75)
	ground.fill_sphere(ORIGIN, 14, 1)
	world.flush()
	for point in Voxels.cells_in(Vector3i(-3, 0, -3), Vector3i(3, 0, 3)):
		var physical := hit_below(point.x, point.z)
		var hit := world.raycast(
			Vector3(point) + Vector3.UP * 50, Vector3(point) + Vector3.DOWN * 50
		)
		check_near(hit.position, physical.position, 0.001)
		check_near(hit.normal, physical.normal, 0.001)
		check_eq(world.cell_from_hit(physical.position, physical.normal), hit.cell)
