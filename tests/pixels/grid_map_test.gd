extends "res://pixels/studio.gd"
## A world looks as the [GridMap] that it has imported.

const GridMaps := preload("res://support/grid_maps.gd")


func test_all_orientations_in_cells_of_any_size_and_centring():
	for properties: Dictionary in GridMaps.SETTINGS:
		var grid_map := GridMaps.filled(GridMaps.library(), properties)
		await _compare(grid_map, 7.5 * grid_map.cell_size.x, str(properties))


func test_neighbours_that_are_open_or_see_through_hide_nothing():
	var glass := BoxMesh.new()
	glass.material = StandardMaterial3D.new()
	glass.material.albedo_color = Color(0.5, 0.2, 0, 0.5)
	glass.material.blend_mode = BaseMaterial3D.BLEND_MODE_ADD
	var sheet := QuadMesh.new()
	sheet.center_offset = Vector3(0, 0, 0.5)
	var library := MeshLibrary.new()
	GridMaps.add_item(library, 0, "glass", glass)
	GridMaps.add_item(library, 1, "sheet", sheet)
	GridMaps.add_item(library, 2, "barrier", null, [BoxShape3D.new(), Transform3D()])
	await _compare(GridMaps.filled(library, {cell_size = Vector3.ONE}), 11.0, "")


func _compare(grid_map: GridMap, height: float, message: String):
	var sun := light_from(Vector3(1, 2, 3))
	environment.ambient_light_color = Color(0.3, 0.3, 0.3)
	add_child(grid_map)
	ground.clear()
	check_eq(world.import_grid_map(grid_map), OK)
	for direction: Vector3 in [Vector3(0.31, 0.23, 1), Vector3(-0.4, -0.3, -1)]:
		view(Vector3.ZERO, height, direction)
		world.hide()
		grid_map.show()
		var expected := await shoot()
		check(count_pixels(expected, func(pixel): return pixel.r > 0.1) > 1000, "it is in view")
		grid_map.hide()
		world.show()
		var wrong := count_differences(await shoot(), expected)
		check(wrong < 30, "%d pixels differ: %s" % [wrong, message])
	for node: Node in [grid_map, sun, world.get_layer("Level")]:
		node.free()
