@tool
extends "res://harness/suite.gd"


func test_a_region_bakes_over_a_world_in_the_editor():
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	var world := VoxelWorld.new()
	region.add_child(world)
	add_child(region)
	world.add_layer().fill_box(Vector3i(0, 4, 0), Vector3i(9, 4, 9), 1)
	region.bake_navigation_mesh(false)
	var points := Array(region.navigation_mesh.get_vertices())
	check(points.size() >= 4)
	check(points.all(func(point): return absf(point.y - 5.0) < 0.6), str(points))
