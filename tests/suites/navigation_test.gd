extends "res://support/block_suite.gd"

const FIXED_FPS := 60
const START := Vector3(2, 0, 2)
const TOP := Vector3(2, 3, 17)

var region := NavigationRegion3D.new()
var mesh := NavigationMesh.new()


func _ready():
	super()
	region.navigation_mesh = mesh
	# Otherwise a bake reaches the map after a time that depends on other threads.
	NavigationServer3D.map_set_use_async_iterations(world.get_world_3d().navigation_map, false)
	if NavigationServer3D.has_method("region_set_use_async_iterations"):
		NavigationServer3D.call("region_set_use_async_iterations", region.get_rid(), false)
	add_child(region)
	world.reparent(region)
	ground.fill_box(Vector3i(0, -1, 0), Vector3i(19, -1, 19), 100)


func test_a_path_climbs_a_ramp_and_goes_around_a_new_wall():
	mesh.agent_max_slope = 50.0
	mesh.agent_max_climb = 0.5
	ground.fill_box(Vector3i(0, 0, 13), Vector3i(19, 2, 19), 100)
	await bake()
	check(path(START, TOP)[-1].y < 1.0, "a cliff cannot be climbed")

	var ramp := define({shape = &"ramp"})
	for step in 3:
		ground.fill_box(Vector3i(0, -1, 10 + step), Vector3i(3, step - 1, 10 + step), 100)
		ground.fill_box(Vector3i(0, step, 10 + step), Vector3i(3, step, 10 + step), ramp)
	await bake()
	var direct := path(START, TOP)
	check_near(direct[-1], TOP, 0.6)
	check(Array(direct).all(func(point): return point.x < 4.0), "it takes the ramp")

	ground.fill_box(Vector3i(0, 0, 5), Vector3i(14, 2, 5), 100)
	await bake()
	var detour := path(START, TOP)
	check_near(detour[-1], TOP, 0.6)
	check(Array(detour).any(func(point): return point.x > 15.0), "it goes around the wall")


func test_only_what_collides_is_in_the_way():
	ground.fill_box(Vector3i(0, 0, 5), Vector3i(19, 2, 5), define({collidable = false}))
	var hidden := world.add_layer()
	hidden.fill_box(Vector3i(0, 0, 8), Vector3i(19, 2, 8), 100)
	hidden.visible = false
	await bake()
	check_near(path(START, Vector3(2, 0, 17))[-1], Vector3(2, 0, 17), 0.6)
	var shown: int = parsed().size()
	world.visible = false
	check_eq(parsed().size(), shown)


func test_a_slim_agent_passes_a_door_unless_its_scene_is_in_the_way():
	mesh.agent_radius = 0.25
	ground.fill_box(Vector3i(0, 0, 5), Vector3i(19, 2, 5), 100)
	ground.fill_box(Vector3i(9, 0, 5), Vector3i(9, 1, 5), 0)
	await bake()
	check(path(START, Vector3(2, 0, 17))[-1].z > 16.0)

	ground.set_voxel(Vector3i(9, 0, 5), define({scene = door_scene(), scene_only = true}))
	world.flush()
	await bake()
	check(path(START, Vector3(2, 0, 17))[-1].z < 5.0)


func test_it_is_parsed_whenever_a_grid_map_is():
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [BoxShape3D.new(), Transform3D.IDENTITY])
	var grid := GridMap.new()
	grid.mesh_library = library
	grid.set_cell_item(Vector3i.ZERO, 0)
	add_child(grid)
	await frames(2)
	grid.collision_layer = 4
	world.collision_layer = 4
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	for mask in [1, 4, 5]:
		mesh.geometry_collision_mask = mask
		check_eq([parsed().is_empty(), parsed(grid).is_empty()], [mask == 1, mask == 1])

	world.collision_enabled = false
	check_eq(parsed().size(), 0)
	mesh.geometry_collision_mask = 1
	for type in [
		NavigationMesh.PARSED_GEOMETRY_MESH_INSTANCES, NavigationMesh.PARSED_GEOMETRY_BOTH
	]:
		mesh.geometry_parsed_geometry_type = type
		check_eq(area_of(parsed()), 880.0, "each face once")


func test_the_transform_and_the_cell_size_count():
	region.position = Vector3(100, 0, 0)
	world.cell_size = Vector3(0.5, 2, 0.5)
	world.position = Vector3(0, 5, 0)
	world.scale = Vector3(-1, 1, 1)
	await bake()
	var goal := Vector3(92, 5, 8)
	check_near(path(Vector3(98, 5, 2), goal)[-1], goal, 0.6)


func test_a_filter_leaves_out_what_is_far_from_it():
	ground.fill_box(Vector3i(-100, -1, -100), Vector3i(99, -1, 99), 100)
	region.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(500, 20, -300))
	world.transform = Transform3D(Basis(Vector3.UP, PI / 2), Vector3(10, 0, 0))
	world.cell_size = Vector3(2, 1, 2)
	var everything := parsed().size()
	mesh.filter_baking_aabb = AABB(Vector3(50, -2, 50), Vector3(10, 4, 10))
	mesh.filter_baking_aabb_offset = Vector3(70, 0, 0)
	var near := parsed()
	check(near.size() > 0 and near.size() < everything / 20.0, str(near.size()))
	check(Array(near).all(func(point): return point.distance_to(Vector3(125, 0, 55)) < 64.0))
	await bake()
	var goal := region.to_global(Vector3(128, 0, 58))
	check_near(path(region.to_global(Vector3(122, 0, 52)), goal)[-1], goal, 0.6)


func test_a_filter_keeps_what_other_nodes_gave():
	var body := StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	body.add_child(shape)
	region.add_child(body)
	region.move_child(body, 0)
	mesh.filter_baking_aabb = AABB(Vector3(500, 0, 0), Vector3.ONE)
	check_eq(area_of(parsed()), 6.0)


func bake():
	region.bake_navigation_mesh(true)
	await region.bake_finished
	await physics_frames(4)


func path(from: Vector3, to: Vector3) -> PackedVector3Array:
	return NavigationServer3D.map_get_path(region.get_navigation_map(), from, to, true)


## The triangles that a bake from [param root] would get.
func parsed(root: Node = region) -> PackedVector3Array:
	var geometry := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, geometry, root)
	var numbers := geometry.get_vertices()
	var faces := PackedVector3Array()
	for index in geometry.get_indices():
		faces.append(Vector3(numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]))
	return faces
