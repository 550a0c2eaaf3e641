extends "res://support/block_suite.gd"
## What a world takes from a [GridMap]. `pixels/grid_map_test` compares their looks.

const GridMaps := preload("res://support/grid_maps.gd")


func test_items_become_blocks_and_cells_one_layer():
	define({resource_name = "roof"})
	ground.set_voxel(Vector3i(0, 50, 0), 2)
	var grid_map := GridMaps.filled(GridMaps.library(), {})
	add_child(grid_map)
	grid_map.set_cell_item(Vector3i(0, 9, 0), 99)
	for layer_name: String in ["Level", "Level2"]:
		check_eq(world.import_grid_map(grid_map), OK)
		var layer := world.get_layer(layer_name)
		check_eq(layer.count_blocks(), {3: 24, 4: 24}, "no cell for an item that is missing")
		check_eq(_names(), ["roof", "roof 2", "plank"], "and a second import adds no block")
		for cell in grid_map.get_used_cells_by_item(7):
			var basis := VoxelTransform.to_basis(PackedVoxel.transform(layer.get_packed(cell)))
			check_eq(basis, grid_map.get_cell_item_basis(cell))
	check_eq(world.cell_size, Vector3.ONE, "the voxels that were there keep their size")


func test_turns_about_y_need_no_further_block():
	var grid_map := GridMap.new()
	add_child(grid_map)
	grid_map.mesh_library = GridMaps.library()
	grid_map.cell_size = Vector3(2, 1, 2)
	grid_map.cell_center_y = false
	for turn in 4:
		var index := grid_map.get_orthogonal_index_from_basis(Basis(Vector3.UP, turn * PI / 2))
		grid_map.set_cell_item(Vector3i(turn, 0, 0), 0, index)
	check_eq(world.import_grid_map(grid_map), OK)
	check_eq(_names(), ["roof", "plank"])
	check_eq(world.cell_size, grid_map.cell_size)


func test_rays_hit_what_they_hit_in_the_grid_map():
	var hull := ConvexPolygonShape3D.new()
	hull.points = PrismMesh.new().get_faces()
	var box := BoxShape3D.new()
	box.size = Vector3(1.4, 0.3, 0.6)
	var place := Transform3D(Basis(Vector3.UP, 0.3), Vector3(0.1, 0.2, 0))
	var library := GridMaps.library()
	library.set_item_shapes(0, [box, place, hull, Transform3D()])
	GridMaps.add_item(library, 8, "barrier", null, [PrismMesh.new().create_trimesh_shape(), place])
	world.collision_layer = 2
	for properties: Dictionary in GridMaps.SETTINGS:
		await _compare_rays(GridMaps.filled(library, properties, 2), 0.05, 0.01)


func test_round_shapes_are_near_enough():
	var library := MeshLibrary.new()
	var shapes := [SphereShape3D.new(), CapsuleShape3D.new(), CylinderShape3D.new()]
	for item in shapes.size():
		GridMaps.add_item(library, item, "", BoxMesh.new(), [shapes[item], Transform3D()])
	world.collision_layer = 2
	await _compare_rays(GridMaps.filled(library, {}), 0.05, 0.05)


func test_boxes_and_cell_from_hit_use_the_collision_and_raycast_the_mesh():
	var tall := BoxMesh.new()
	tall.size = Vector3(1, 6, 1)
	var id := define({custom_mesh = BoxMesh.new(), custom_mesh_collision = tall.get_faces()})
	blocks.get_block(id).custom_mesh_scale = Vector3(1, 0.5, 1)
	blocks.get_block(id).custom_mesh_offset = Vector3(0, 0.125, 0)
	ground.set_voxel(Vector3i.ZERO, id)
	await settle()
	check_near(raycast_height(0.4, 0.3), 0.875, 0.001)
	check_near(collider_height(0.4, 0.3), 2.125, 0.001)
	var moved := world.move_box(AABB(Vector3(0.2, 5, 0.2), Vector3.ONE / 2), Vector3(0, -9, 0))
	check_near(moved.motion.y, 2.125 - 5, 0.01)
	check_eq(world.cell_from_hit(Vector3(0.4, 2.125, 0.3), Vector3.UP), Vector3i.ZERO)
	blocks.get_block(id).custom_mesh_scale = Vector3(-1, 1, 1)
	await settle()
	check_near(collider_height(0.4, 0.3), 3.625, 0.001, "a mirror keeps the outside out")


func test_a_failure_changes_nothing():
	expect_error("grid_map is no GridMap")
	check_eq(world.import_grid_map(null), ERR_INVALID_PARAMETER)
	var grid_map := GridMap.new()
	add_child(grid_map)
	expect_error("has no mesh_library")
	check_eq(world.import_grid_map(grid_map), ERR_UNCONFIGURED)
	grid_map.mesh_library = GridMaps.library()
	grid_map.mesh_library.set_item_mesh_transform(7, Transform3D(Basis(), Vector3.INF))
	expect_error("in item 7")
	check_eq(world.import_grid_map(grid_map), ERR_INVALID_DATA)
	check_eq([world.get_layers().size(), _names(), world.cell_size], [1, [], Vector3.ONE])


## [param share] of the hits may differ: the rays that graze an edge.
func _compare_rays(grid_map: GridMap, tolerance: float, share: float):
	add_child(grid_map)
	check_eq(world.import_grid_map(grid_map), OK)
	await settle()
	var random := RandomNumberGenerator.new()
	random.seed = 5
	var counts := {hit = 0, wrong = 0}
	for cell in grid_map.get_used_cells():
		for _ray in 12:
			var from := grid_map.map_to_local(cell) + Vector3(0, 0, 9 * signf(random.randfn()))
			from += Vector3(random.randf_range(-0.7, 0.7), random.randf_range(-0.7, 0.7), 0)
			var hits := [1, 2].map(_hit.bind(from))
			counts.hit += int(hits[0] != from)
			counts.wrong += int(hits[0].distance_to(hits[1]) > tolerance)
	check(counts.hit > 200 and counts.wrong <= counts.hit * share, str(counts))
	world.get_layer("Level").free()
	grid_map.free()


func _hit(mask: int, from: Vector3) -> Vector3:
	var query := PhysicsRayQueryParameters3D.create(from, from * Vector3(1, 1, -1), mask)
	return world.get_world_3d().direct_space_state.intersect_ray(query).get("position", from)


func _names() -> Array:
	return Array(world.block_set.blocks).map(func(block): return block.resource_name)
