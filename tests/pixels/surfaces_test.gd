extends "res://pixels/studio.gd"
## Colour, alpha, glow, gloss and shade of the built-in materials.

const VoxFile := preload("res://support/vox_file.gd")
const GLASS := {color = Color(1, 0, 0, 0.5), alpha_mode = VoxelBlock.ALPHA_BLEND}


func test_plain_blocks_have_their_color():
	var colors := [Color(0.8, 0.4, 0.2), Color(0.2, 0.5, 0.7), Color(1, 1, 0, 0.1)]
	for x in colors.size():
		ground.set_voxel(Vector3i(x, 0, 0), define({color = colors[x]}))
	view(front(1))
	var image := await shoot()
	for x in colors.size():
		check_color(image, front(x), Color(colors[x], 1.0))


func test_only_a_cutout_block_has_holes():
	var atlas := tiles_of([Color.GREEN], 1)
	atlas.fill_rect(Rect2i(4, 4, 8, 8), Color(0, 1, 0, 0.3))
	use_atlas(atlas)
	ground.set_voxel(Vector3i.ZERO, define({tile = 0, alpha_mode = VoxelBlock.ALPHA_CUTOUT}))
	ground.set_voxel(Vector3i(2, 0, 0), define({tile = 0}))
	view(front(1))
	var image := await shoot()
	check_color(image, front(0), BACKGROUND)
	check_color(image, Vector3(0.1, 0.5, 1), Color.GREEN)
	check_color(image, front(2), Color.GREEN)


func test_stone_and_leaves_show_through_the_glass_that_they_touch():
	ground.fill_box(Vector3i.ZERO, Vector3i(2, 0, 0), define(GLASS))
	ground.set_voxel(Vector3i(0, 0, -1), define({color = Color.GREEN}))
	var leaves := define({color = Color.GREEN, alpha_mode = VoxelBlock.ALPHA_CUTOUT})
	ground.set_voxel(Vector3i(1, 0, -1), leaves)
	view(front(1))
	var image := await shoot()
	for x in 2:
		var color := color_at(image, front(x))
		check(color.r > 0.4 and color.g > 0.4 and color.b < 0.1, str(color))
	check(color_at(image, front(2)).b > 0.2, "the background shows through")


func test_thick_glass_is_as_clear_as_thin_glass():
	var glass := define(GLASS)
	ground.set_voxel(Vector3i.ZERO, glass)
	ground.fill_box(Vector3i(2, 0, 0), Vector3i(2, 0, -3), glass)
	view(front(1))
	var image := await shoot()
	check_color(image, front(2), color_at(image, front(0)))


func test_double_sided_water_is_seen_from_below():
	var water := blocks.get_block(define(GLASS))
	ground.fill_box(Vector3i(-4, -4, -4), Vector3i(3, -1, 3), water.id)
	camera.look_at_from_position(Vector3(0, -2, 0), Vector3.ZERO, Vector3.FORWARD)
	check_color(await shoot(), Vector3.ZERO, BACKGROUND)
	water.double_sided = true
	check(color_at(await shoot(), Vector3.ZERO).r > 0.4)


func test_blocks_glow_in_the_dark_by_their_energy():
	use_atlas(tiles_of([Color.GREEN], 1))
	var looks := [{}, {emission_energy = 0.4}, {emission_energy = 1.0}]
	looks.append({emission_energy = 1.0, tile = 0})
	for x in looks.size():
		ground.set_voxel(Vector3i(x, 0, 0), define(looks[x].merged({color = Color.YELLOW})))
	environment.ambient_light_color = Color.BLACK
	view(Vector3(2, 0.5, 1))
	var image := await shoot()
	check_color(image, front(0), Color.BLACK)
	check_color(image, front(1), Color(0.665, 0.665, 0))
	check_color(image, front(2), Color.YELLOW)
	check_color(image, front(3), Color.GREEN)


func test_a_glow_is_the_same_in_all_renderers_and_when_baked():
	var color := Color(0.4, 0.24, 0.1)
	var energies := [0.25, 4.0]
	for x in energies.size():
		ground.set_voxel(Vector3i(x, 0, 0), define({color = color, emission_energy = energies[x]}))
	var baked := MeshInstance3D.new()
	baked.mesh = world.bake_mesh()
	baked.position.y = 1
	add_child(baked)
	environment.ambient_light_color = Color.BLACK
	view(front(1))
	var image := await shoot()
	for x in energies.size():
		var expected := Color((color.srgb_to_linear() * energies[x]).linear_to_srgb(), 1.0)
		check_near(color_at(image, front(x)), expected, 0.02, "drawn")
		check_color(image, front(x, 1), expected, "baked")


func test_the_nearer_of_two_kinds_of_glass_is_on_top():
	var ids := [Color(1, 0, 0, 0.8), Color(0, 1, 0, 0.8)].map(
		func(color): return define(GLASS.merged({color = color}, true))
	)
	# In one mesh in both orders, and in two meshes, of which the nearer one reaches far away.
	for place: Vector3i in [Vector3i(1, 4, 5), Vector3i(2, 5, 4), Vector3i(3, 15, 16)]:
		ground.set_voxel(Vector3i(place.x, 0, place.y), ids[0])
		ground.set_voxel(Vector3i(place.x, 0, place.z), ids[1])
	ground.set_voxel(Vector3i(15, 15, 31), define({}))
	for side: int in [1, -1]:
		camera.look_at_from_position(Vector3(2.5, 0.5, 10 + 14 * side), Vector3(2.5, 0.5, 10))
		camera.set_orthogonal(4.0, 0.1, 100.0)
		var image := await shoot()
		for x: int in [1, 2, 3]:
			var color := color_at(image, front(x))
			check_eq(color.g > color.r, (x == 2) == (side < 0), str([x, side, color]))


func test_double_sided_glass_blends_in_order_with_other_kinds():
	var red := define(GLASS.merged({color = Color(1, 0, 0, 0.8), double_sided = true}, true))
	var green := define(GLASS.merged({color = Color(0, 1, 0, 0.8)}, true))
	for place: Vector3i in [Vector3i(1, 4, 5), Vector3i(3, 5, 4)]:
		ground.set_voxel(Vector3i(place.x, 0, place.y), red)
		ground.set_voxel(Vector3i(place.x, 0, place.z), green)
	for is_double_sided: bool in [false, true]:
		blocks.get_block(green).double_sided = is_double_sided
		for side: int in [1, -1]:
			view(Vector3(2.5, 0.5, 5), 4.0, Vector3.BACK * side)
			var image := await shoot()
			for x: int in [1, 3]:
				var color := color_at(image, front(x))
				check_eq(color.g > color.r, (x == 3) == (side < 0), str([x, side, color]))


func test_the_back_of_glass_is_lit_alike_with_and_without_another_kind():
	var normals := tiles_of([Color(0.7, 0.6, 0.95)], 1)
	use_atlas(tiles_of([Color.WHITE], 1))
	blocks.normal_atlas = ImageTexture.create_from_image(normals)
	var water := define(GLASS.merged({double_sided = true, tile = 0}))
	ground.fill_box(Vector3i.ZERO, Vector3i.ONE * 7, water)
	light_from(Vector3(1, 0.5, 1))
	camera.look_at_from_position(Vector3.ONE * 6, Vector3.ZERO)
	var alone := await shoot()
	ground.set_voxel(Vector3i.ONE * 15, define(GLASS))
	check_eq(count_differences(alone, await shoot()), 0)
	check(count_pixels(alone, func(pixel): return pixel.r > 0.3) > 10000)


func test_roughness_and_metal_are_those_of_a_standard_material():
	var finishes := [Vector2(1, 0), Vector2(0.4, 0), Vector2(0.4, 1), Vector2(0.8, 1)]
	for x in finishes.size():
		var look := {color = Color(0.6, 0.3, 0.2)}
		look.merge({roughness = finishes[x].x, metallic = finishes[x].y})
		ground.set_voxel(Vector3i(x, 0, 0), define(look))
		var material := StandardMaterial3D.new()
		material.albedo_color = look.color
		material.roughness = look.roughness
		material.metallic = look.metallic
		ground.set_voxel(Vector3i(x, 1, 0), define({material = material}))
	light_from(Vector3(0.2, 0, 1))
	view(Vector3(2, 1, 1))
	var image := await shoot()
	for x in finishes.size():
		check_color(image, front(x), color_at(image, front(x, 1)))
		var step := color_at(image, front(x)) - color_at(image, front((x + 1) % 4))
		check(Vector3(step.r, step.g, step.b).length() > TOLERANCE, "finish %d differs" % x)


func test_ambient_occlusion_darkens_corners_by_its_strength():
	var white := define({})
	ground.fill_box(Vector3i(-3, -1, -3), Vector3i(3, -1, 3), white)
	ground.fill_box(Vector3i(0, 0, -3), Vector3i(0, 0, 3), white)
	view(Vector3.ZERO, 6.0, Vector3.UP)
	var shades := []
	for strength in [0.0, 0.5, 1.0]:
		world.ambient_occlusion = strength
		var image := await shoot()
		check_color(image, Vector3(2.5, 0, 0), Color.WHITE, "in the open")
		shades.append(color_at(image, Vector3(1.05, 0, 0)).r)
	check(shades[0] > 0.98 and shades[1] < 0.95 and shades[2] < shades[1] - 0.05, str(shades))


func test_a_closed_room_has_no_pinholes():
	environment.background_color = Color.WHITE
	var ids := [define({color = Color(0.1, 0, 0)}), define({color = Color(0, 0.1, 0)})]
	ground.fill_box(Vector3i(-10, -6, -10), Vector3i(19, 5, 19), ids[0])
	var random := RandomNumberGenerator.new()
	random.seed = 7
	for patch in 150:
		var corner := Vector3i(
			random.randi_range(-10, 16), random.randi_range(-6, 4), random.randi_range(-10, 17)
		)
		ground.fill_box(corner, corner + Vector3i(3, 1, 2), ids[1])
	ground.fill_box(Vector3i(-9, -5, -9), Vector3i(18, 4, 18), 0)
	camera.position = Vector3(3.3, 0.7, 4.1)
	for step in 12:
		camera.rotation = Vector3(sin(step) * 0.9, step * 0.53, 0.1)
		check_eq(count_pixels(await shoot(), func(pixel): return pixel.b > 0.3), 0)


func test_glass_and_glow_survive_a_vox_file():
	var file := VoxFile.new()
	var voxels: Array[Vector4i] = [
		Vector4i(0, 0, 0, 255), Vector4i(0, 1, 0, 1), Vector4i(1, 0, 0, 2)
	]
	file.add_model(Vector3i(2, 2, 1), voxels)
	file.add_material(255, {_type = "_glass", _trans = "0.5"})
	file.add_material(2, {_type = "_emit", _emit = "1", _flux = "1"})
	check_eq(world.import_vox(file.save(temp_path("study.vox"))), OK)
	var corner := world.get_aabb().position + Vector3.BACK
	view(corner + front(0))
	var glass := color_at(await shoot(), corner + front(0))
	check(glass.r > 0.4 and glass.g > 0.4, "the solid face shows through: %s" % glass)
	environment.ambient_light_color = Color.BLACK
	var dark := await shoot()
	check_color(dark, corner + front(0), Color.BLACK)
	check(color_at(dark, corner + front(1)).g > 0.9, "it glows")


func test_cast_shadow():
	ground.set_voxel(Vector3i(0, 0, 2), define({color = Color.RED}))
	var wall := MeshInstance3D.new()
	wall.mesh = QuadMesh.new()
	wall.mesh.size = Vector2(12, 12)
	add_child(wall)
	light_from(Vector3(-1, 0, 1)).shadow_enabled = true
	view(Vector3(1.5, 0.5, 0))
	for setting in 4:
		world.cast_shadow = setting
		var image := await shoot()
		var is_shaded := color_at(image, Vector3(3, 0.5, 0)).g < 0.2
		check_eq(is_shaded, setting != GeometryInstance3D.SHADOW_CASTING_SETTING_OFF)
		var is_drawn := color_at(image, front(0)).g < 0.3
		check_eq(is_drawn, setting != GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY)


func test_render_layers():
	ground.set_voxel(Vector3i.ZERO, define({}))
	view(front(0))
	camera.cull_mask = 2
	check_color(await shoot(), front(0), BACKGROUND)
	world.render_layers = 2
	ground.set_voxel(Vector3i(-1, 0, 0), 1)
	var image := await shoot()
	check_color(image, front(0), Color.WHITE, "an old section")
	check_color(image, front(-1), Color.WHITE, "a new section")
