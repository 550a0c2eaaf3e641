extends "res://pixels/studio.gd"
## The far view, and leaving out what no camera sees.

const STARTER := "res://addons/voxel_arena/starter/"
const SKY := Color.MAGENTA

var terrain := VoxelTerrainSource.new()
var observer := VoxelObserver.new()


func _ready():
	super()
	environment.background_color = SKY
	ground.source = terrain
	observer.view_distance = 64
	camera.add_child(observer)


## Software rendering would take longer than all else.
func wait_view():
	RenderingServer.render_loop_enabled = false
	await world.wait_view()
	RenderingServer.render_loop_enabled = true


func use_flat_land():
	world.block_set = load(STARTER + "starter_blocks.tres")
	terrain.hill_height = 0
	terrain.mountain_height = 0
	terrain.caves_enabled = false
	observer.far_distance = 400


func primitives() -> int:
	var viewport := get_viewport()
	return viewport.get_render_info(
		Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME
	)


func test_the_ground_reaches_the_horizon_with_no_crack_and_in_its_order():
	terrain.mountain_height = 0
	observer.far_distance = 16384
	camera.far = 16384
	camera.near = 0.25
	world.ambient_occlusion = 0
	# Two walls at full reach, of which the nearer is higher up.
	ground.fill_box(
		Vector3i(-8, 2000, -15000), Vector3i(-8, 3500, -15000), define({color = Color.RED})
	)
	var blue := define({color = Color.BLUE})
	for x in range(-512, 512, 64):
		ground.fill_box(Vector3i(x, 2000, -15900), Vector3i(x, 3500, -15900), blue)
	terrain.surface_block = define({color = Color.GREEN})
	camera.look_at_from_position(Vector3(0.3, 70, 0.2), Vector3(-8, 70, -15000))
	await wait_view()
	var image := await shoot()
	var below := image.get_region(Rect2i(0, SIZE.y / 2 + 2, SIZE.x, SIZE.y))
	check_eq(count_pixels(below, func(pixel): return pixel.is_equal_approx(SKY)), 0)
	camera.fov = 15
	camera.look_at(Vector3(-8, 2750, -15000))
	image = await shoot()
	check_color(image, Vector3(-40, 2750, -14976), Color.RED)
	check_color(image, Vector3(300, 2750, -15872), Color.BLUE)


func test_far_blocks_have_the_colours_of_near_ones():
	use_flat_land()
	observer.top_level = true
	view(Vector3.ZERO, 600, Vector3.UP)
	camera.far = 400
	for level in [-5, 3]:
		terrain.water_level = level
		await wait_view()
		var image := await shoot()
		check_color(image, Vector3(250, 0, 0), color_at(image, Vector3(20, 0, 0)), str(level))


func test_no_border_of_a_tile_shows_in_flat_land_or_in_a_wall():
	terrain.hill_height = 0
	terrain.mountain_height = 0
	terrain.caves_enabled = false
	terrain.surface_block = define({color = Color.GREEN})
	observer.far_distance = 2000
	camera.far = 2000
	# Half of the faces that close tiles get no sun, and would show as black.
	light_from(Vector3(0, 1, 1))
	ground.fill_box(Vector3i(-256, 1, -184), Vector3i(-1, 200, -137), define({color = Color.RED}))
	for x: float in [-21.7, -40.1, -63.2, -110.3]:
		camera.look_at_from_position(Vector3(x, 150, 0.2), Vector3(x + 20, 100, -150))
		await wait_view()
		var image := await shoot()
		check_eq(count_pixels(image, func(pixel): return pixel.v < 0.1), 0, str(x))


func test_a_sea_has_no_wall_where_the_far_view_begins():
	use_flat_land()
	terrain.water_level = 20
	camera.far = 400
	light_from(Vector3(0.2, 1, 0.6))
	camera.look_at_from_position(Vector3(0.3, 60, 0.2), Vector3(0, 20, -80))
	await wait_view()
	var image := await shoot()
	for z in range(40, 130, 6):
		check_color(image, Vector3(0, 21, -z), color_at(image, Vector3(0, 21, -40)))


func test_what_is_left_out_changes_no_picture():
	terrain.cave_spacing = 32
	observer.view_distance = 96
	light_from(Vector3(1, 0.4, 0.3)).shadow_enabled = true
	var top := terrain.get_height(0, 0)
	ground.fill_box(Vector3i(-3, top - 40, -3), Vector3i(3, top - 35, 3), 0)
	environment.ambient_light_color = Color.DIM_GRAY
	camera.position = Vector3(0.5, top + 3, 0.5)
	# A camera that sees from no one point has everything drawn.
	var other := SubViewport.new()
	other.size = Vector2i(2, 2)
	other.add_child(Camera3D.new())
	other.get_child(0).projection = Camera3D.PROJECTION_ORTHOGONAL
	add_child(other)
	await wait_view()
	await frames(2)
	var whole := await shoot()
	var most := primitives()
	var meshes := world.get_meshes().size()
	other.free()
	for frame in 100:
		if primitives() > 0.8 * most or world.get_meshes().size() == meshes:
			await frames(1)
	check(world.get_meshes().size() > meshes, "hidden sections leave the meshes that are seen")
	check(primitives() <= 0.8 * most, "%d of %d are drawn" % [primitives(), most])
	check_eq(count_differences(whole, await shoot()), 0)
	observer.top_level = true
	camera.position.y = top - 37
	check_eq(count_differences(await shoot(), await shoot()), 0, "a cave shows in the first frame")
