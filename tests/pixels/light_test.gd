extends "res://pixels/studio.gd"
## Voxel light in pictures. Each renderer must give the same colours.

const SHADER := """shader_type spatial;
#include "res://addons/voxel_arena/shaders/voxel.gdshaderinc"
void vertex() { VOXEL_VERTEX }
void fragment() {
	ALBEDO = voxel_albedo(UV, COLOR).rgb;
	VOXEL_LIGHT
}
void light() { VOXEL_DIRECT_LIGHT }
"""
## On the floor of the room, which straddles sections.
const FLOOR := Vector3(0.5, -3, -1.5)

var stone: int


func _ready():
	super()
	world.lighting = true
	world.ambient_occlusion = 0.0
	stone = define({})


## It has walls, a floor and a roof, but no edges between them.
func build_room(block: int, roof: int):
	ground.fill_box(Vector3i(-4, -4, -4), Vector3i(4, -4, 4), block)
	ground.fill_box(Vector3i(-5, -3, -4), Vector3i(5, 2, 4), block)
	ground.fill_box(Vector3i(-4, -3, -5), Vector3i(4, 2, 5), block)
	ground.fill_box(Vector3i(-4, 3, -4), Vector3i(4, 3, 4), roof)
	ground.fill_box(Vector3i(-4, -3, -4), Vector3i(4, 2, 4), 0)
	camera.set_perspective(110.0, 0.05, 100.0)
	camera.position = Vector3(0.5, 0, 4)


func lamp(color: Color) -> int:
	return define({light_emission = 15, light_emission_color = color})


func count_lit(image: Image) -> int:
	return count_pixels(image, func(pixel): return maxf(pixel.r, maxf(pixel.g, pixel.b)) > 0.02)


func test_a_closed_room_is_black_under_the_sky_the_sun_and_a_lamp():
	light_from(Vector3(0.3, 1, 0.2))
	environment.ambient_light_color = Color.WHITE
	build_room(stone, define({shape = &"slab_bottom"}))
	ground.set_voxel(Vector3i(5, 3, 0), lamp(Color.WHITE))
	check_eq(count_lit(await shoot()), 0)
	get_viewport().msaa_3d = Viewport.MSAA_4X
	camera.rotate_y(0.4)
	check_eq(count_lit(await shoot()), 0, "with multisampling")
	get_viewport().msaa_3d = Viewport.MSAA_DISABLED
	var torch := OmniLight3D.new()
	torch.position = FLOOR + Vector3.UP
	add_child(torch)
	check(color_at(await shoot(), FLOOR).r > 0.7, "a torch lights it")


func test_the_dark_under_a_roof_of_ramps_does_not_show_on_it():
	var ramp := define({shape = &"ramp"})
	for z in 6:
		ground.fill_box(Vector3i(-9, -1, z), Vector3i(9, z - 1, z), stone)
		ground.fill_box(Vector3i(-8, 0, z), Vector3i(8, z, z), 0)
		ground.fill_box(Vector3i(-9, z, z), Vector3i(9, z, z), ramp)
	ground.fill_box(Vector3i(-9, -1, 6), Vector3i(9, 5, 6), stone)
	view(Vector3(0, 3, 3), 6.0, Vector3(0.1, 1, -0.7))
	check_eq(count_pixels(await shoot(), func(pixel): return pixel.r < 0.9), 0)
	check_eq(world.get_sky_light(Vector3i(0, 1, 3)), 0)


func test_a_smoothed_cave_is_lit_evenly_and_leaks_nothing():
	ground.fill_sphere(Vector3i.ZERO, 8.0, stone)
	ground.fill_sphere(Vector3i.ZERO, 6.8, 0)
	camera.look_at_from_position(Vector3(0, 0, 3), Vector3(0, 4, -3))
	ground.smooth_box(Vector3i(-9, -9, -9), Vector3i(9, 9, 9), VoxelWord.POINT_SMOOTH_XYZ)
	check_eq(count_lit(await shoot()), 0)
	ground.set_voxel(Vector3i(0, -1, 0), lamp(Color.WHITE))
	check_eq(count_pixels(await shoot(), func(pixel): return pixel.r < 0.08), 0)


func test_lamps_give_the_colours_that_a_script_samples():
	build_room(stone, stone)
	ground.set_voxel(Vector3i(-4, -3, -4), lamp(Color.RED))
	ground.set_voxel(Vector3i(4, -3, -4), lamp(Color(0, 0.5, 1)))
	var image := await shoot()
	for step in 25:
		var point := FLOOR + Vector3.RIGHT * (step - 12) / 4.0
		check_color(image, point, world.sample_light(point + Vector3.UP / 2))
	# Six steps from each.
	check_color(image, FLOOR, Color(9 / 15.0, 2 / 15.0, 9 / 15.0))


func test_the_light_stays_while_its_texture_grows():
	build_room(stone, stone)
	var red := lamp(Color.RED)
	ground.set_voxel(Vector3i(-4, -3, -4), red)
	var before := color_at(await shoot(), FLOOR)
	check(before.r > 0.5)
	for lap in 2:
		for index in 150:
			ground.set_voxel(Vector3i(index % 15 - 7, index / 15, 4 + lap * 3) * 32, red)
		if lap == 1:
			world.flush()
			check(world.is_idle())
		while not world.is_idle():
			check_eq(color_at(await screenshot(), FLOOR), before)
	ground.set_voxel(Vector3i(4, -3, -4), lamp(Color(0, 0.5, 1)))
	check_color(await shoot(), FLOOR, Color(9 / 15.0, 2 / 15.0, 9 / 15.0))


func test_by_day_the_open_looks_as_without_lighting_and_by_night_it_is_dark():
	light_from(Vector3(0.2, 1, -1))
	environment.ambient_light_color = Color(0.3, 0.3, 0.3)
	ground.fill_box(Vector3i(-4, -1, -4), Vector3i(-1, -1, 4), define({color = Color.PERU}))
	ground.fill_box(Vector3i(0, -1, -4), Vector3i(4, -1, 4), define({roughness = 0.5}))
	ground.fill_box(
		Vector3i(-9, -1, -30), Vector3i(9, -1, -5), define({material = StandardMaterial3D.new()})
	)
	camera.look_at_from_position(Vector3(0, 3, 3), Vector3.ZERO)
	var lit := await shoot()
	world.sky_energy = 0.0
	check_color(await screenshot(), Vector3.ZERO, Color.BLACK)
	world.lighting = false
	check_eq(count_differences(lit, await shoot()), 0)


func test_the_light_moves_with_its_world():
	build_room(stone, stone)
	ground.set_voxel(Vector3i(0, 2, -2), lamp(Color.GREEN))
	var before := await shoot()
	ground.position = Vector3i(4096, -1024, 48)
	world.cell_size = Vector3(0.5, 0.5, 0.5)
	world.scale = Vector3(2, 2, 2)
	world.rotation.y = PI / 2
	world.position = -(world.basis * Vector3(ground.position) / 2)
	camera.transform = camera.transform.rotated(Vector3.UP, PI / 2)
	check(count_differences(before, await shoot()) < 200)
	check(count_lit(before) > SIZE.x * SIZE.y / 2.0, "the room is lit")


func test_users_materials_get_the_light():
	var own := ShaderMaterial.new()
	own.shader = Shader.new()
	own.shader.code = SHADER
	var box := BoxMesh.new()
	box.material = StandardMaterial3D.new()
	box.material.next_pass = StandardMaterial3D.new()
	box.material.next_pass.albedo_color.a = 0.3
	box.material.next_pass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	for properties in [{material = own}, {custom_mesh = box}]:
		var block := define(properties)
		build_room(block, block)
		check_eq(count_lit(await shoot()), 0)
		ground.set_voxel(Vector3i(0, 2, -2), lamp(Color.YELLOW))
		check_color(await shoot(), FLOOR, Color(2 / 3.0, 2 / 3.0, 0))
	box.material.albedo_color = Color.RED
	box.material.next_pass = null
	await frames(2)
	check_color(await shoot(), FLOOR, Color(2 / 3.0, 0, 0))


func test_a_prop_is_shaded_wherever_it_moves():
	build_room(stone, stone)
	var prop := VoxelWorld.new()
	prop.block_set = blocks
	prop.light_world = world
	add_child(prop)
	prop.add_layer().set_voxel(Vector3i.ZERO, stone)
	prop.flush()
	check_color(await shoot(), front(0), Color.BLACK)
	prop.position.y = 10
	camera.position.y = 10
	check_color(await shoot(), front(0, 10), Color.WHITE)


func test_no_frame_shows_an_endless_cave_lit_and_the_far_view_follows_the_night():
	var terrain := VoxelTerrainSource.new()
	terrain.caves_enabled = false
	ground.source = terrain
	environment.background_color = Color.BLACK
	ground.fill_sphere(Vector3i(0, -200, 0), 20.0, 0)
	var observer := VoxelObserver.new()
	observer.view_distance = 32
	camera.add_child(observer)
	camera.position.y = -200
	while world.get_view_progress() < 1.0:
		check_eq(count_lit(await screenshot()), 0)
	check(world.get_stats().triangles > 0, "the cave is drawn")
	observer.far_distance = 256
	camera.look_at_from_position(Vector3(0, terrain.get_height(0, 0) + 20, 0), Vector3(99, 0, 0))
	await world.wait_view()
	check(count_lit(await shoot()) > SIZE.x * SIZE.y / 4.0, "the land shows by day")
	world.sky_energy = 0.0
	check_eq(count_lit(await shoot()), 0)
