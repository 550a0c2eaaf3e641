extends "res://support/endless_suite.gd"
## Heights, maps, the nearest block and the connected region, against reads of single cells.

const ALSO_WITHOUT_THREADS := true
const STARTER := "res://addons/voxel_arena/starter/starter_blocks.tres"

var random := RandomNumberGenerator.new()


func _ready():
	super()
	ground.source = null
	random.seed = 1


func test_heights_and_the_map_show_each_columns_top_voxel():
	var blocks := VoxelBlockSet.new()
	var upper := world.add_layer("Upper")
	upper.position = Vector3i(3, -7, 5)
	var hidden := world.add_layer("Hidden")
	hidden.visible = false
	for layer in [ground, upper, hidden]:
		_scatter(layer)
	var from := Vector3i(-22, -9, -13)
	var to := Vector3i(17, 11, 20)
	var heights := world.get_heights(to, from)
	var map := world.render_map(from, to)
	check_eq([heights.size(), map.get_size()], [40 * 34, Vector2i(40, 34)])
	for index in heights.size():
		var pixel := Vector2i(index % 40, index / 40)
		var cell := Vector3i(from.x + pixel.x, to.y, from.z + pixel.y)
		while cell.y >= from.y and world.get_voxel(cell) == 0:
			cell.y -= 1
		var color := blocks.get_average_color(world.get_voxel(cell) if cell.y >= from.y else 0)
		check_eq([heights[index], map.get_pixelv(pixel)], [cell.y, color], str(cell))


func test_colours_come_from_tiles_and_materials():
	var atlas := Image.create_empty(4, 2, false, Image.FORMAT_RGBA8)
	atlas.fill_rect(Rect2i(0, 0, 1, 2), Color.RED)
	atlas.fill_rect(Rect2i(1, 0, 3, 2), Color.BLUE)
	world.block_set = VoxelBlockSet.new()
	world.block_set.tile_size = Vector2i(2, 2)
	world.block_set.atlas = ImageTexture.create_from_image(atlas)
	var block := VoxelBlock.new()
	block.tile = 0
	block.color = Color(1, 1, 0.5)
	world.block_set.add_block(block)
	check_near(world.block_set.get_average_color(1), Color(0.5, 0, 0.25), 0.01)
	ground.set_voxel(ORIGIN, 1)
	ground.set_tile(ORIGIN, 1)
	check_near(world.render_map(ORIGIN, ORIGIN).get_pixel(0, 0), Color(0, 0, 0.5), 0.01)
	block.material = StandardMaterial3D.new()
	block.material.albedo_texture = world.block_set.atlas
	check_near(world.block_set.get_average_color(1), Color(0.25, 0, 0.75), 0.01)


func test_the_ground_shows_through_the_starter_water():
	world.block_set = load(STARTER)
	var grass := world.block_set.get_average_color(1)
	var water := world.block_set.get_average_color(16)
	check(grass.g > grass.r and grass.g > grass.b and water.b > water.r and water.a < 1.0)
	ground.set_voxel(ORIGIN, 1)
	ground.fill_box(UP, UP * 3, 16)
	check_near(world.render_map(ORIGIN, UP * 9).get_pixel(0, 0), grass.blend(water), 0.01)


func test_find_nearest_agrees_with_a_look_at_every_cell():
	ground.position = Vector3i(5, 3, -9)
	_scatter(ground)
	var cells := ground.find_cells(Vector3i.ONE * -40, Vector3i.ONE * 40, 2)
	for trial in 60:
		var center := _any_cell(45)
		var least: float = cells.map(func(cell): return center.distance_squared_to(cell)).min()
		var found = ground.find_nearest(center, 2, INF if trial & 1 else sqrt(least))
		check(found in cells and center.distance_squared_to(found) == least)
		check_eq(ground.find_nearest(center, 9, INF), null)
		if least > 0:
			check_eq(ground.find_nearest(center, 2, sqrt(least) - 0.001), null)


func test_get_connected_finds_a_room_until_it_leaks():
	ground.fill_box(Vector3i.ONE * -3, Vector3i.ONE * 3, 1)
	ground.fill_box(Vector3i.ONE * -2, Vector3i.ONE * 2, 0)
	check_eq(ground.get_connected(ORIGIN, 125).size(), 125)
	check_eq(ground.get_connected(ORIGIN, 124), [])
	check_eq(ground.get_connected(UP * 3).size(), 7 ** 3 - 125)
	ground.erase_voxel(Vector3i(3, 3, 2))
	check_eq(ground.get_connected(ORIGIN).size(), 125, "an edge is no leak")
	ground.erase_voxel(UP * 3)
	check_eq(ground.get_connected(ORIGIN), [])


func test_unloaded_land_is_not_air():
	ground.source = source
	check_eq(Array(world.get_heights(FAR + DOWN * 9, FAR + UP * 9)), [-1])
	check_eq(world.render_map(-FAR + DOWN * 9, -FAR).get_pixel(0, 0).a, 1.0)
	check_eq(ground.find_nearest(FAR * 2 + UP * 20, 1, 1000), FAR * 2 + DOWN)
	ground.fill_box(FAR * 3 + DOWN * 5, FAR * 3 + DOWN * 40, 0)
	check_eq(ground.get_connected(FAR * 3 + DOWN * 5).size(), 36)
	check_eq(ground.get_connected(FAR * 3, 1000), [])


func test_bad_input_is_refused():
	var corner := Vector3i.ONE * LIMIT
	expect_error("get_heights: that is too many cells")
	check_eq(world.get_heights(-corner, corner).size(), 0)
	expect_error("the map's width is 4097, but must be 1 to 4096")
	check_eq(world.render_map(ORIGIN, Vector3i(4096, 0, 0)), null)
	expect_error("max_distance is NaN")
	check_eq(ground.find_nearest(ORIGIN, 1, NAN), null)
	expect_error("max_cells is 0")
	check_eq(ground.get_connected(ORIGIN, 0), [])
	expect_error("get_average_color: id is -1")
	VoxelBlockSet.new().get_average_color(-1)
	ground.set_voxel(corner, 1)
	check_eq(ground.find_nearest(-corner, 1, INF), corner)
	check_eq(ground.get_connected(corner), [corner])
	check_eq(Array(world.get_heights(corner, corner * Vector3i(1, -1, 1))), [LIMIT])


func _any_cell(reach: int) -> Vector3i:
	var any := random.randi_range.bind(-reach, reach)
	return Vector3i(any.call(), any.call(), any.call())


func _scatter(layer: VoxelLayer) -> void:
	for box in 40:
		var corner := _any_cell(20)
		layer.fill_box(corner, corner + _any_cell(6), box % 4)
