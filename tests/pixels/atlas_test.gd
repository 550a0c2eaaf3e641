extends "res://pixels/studio.gd"
## Which texels of an atlas each face shows.

const SIDES := [
	Vector3.RIGHT, Vector3.LEFT, Vector3.UP, Vector3.DOWN, Vector3.BACK, Vector3.FORWARD
]
const COLORS := [Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW, Color.CYAN, Color.MAGENTA]


func test_each_face_shows_exactly_its_tile_of_a_tall_atlas():
	use_atlas(tiles_of([Color.RED, Color.MAGENTA, Color.GREEN], 1))
	ground.set_voxel(Vector3i.ZERO, define({tile = 2}))
	for direction: Vector3 in [Vector3.ONE, -Vector3.ONE]:
		view(Vector3.ONE / 2, 2.0, direction)
		var image := await shoot()
		check_eq(count_pixels(image, func(pixel): return pixel.r > 0.1), 0)
		check(count_pixels(image, func(pixel): return pixel.g > 0.9) > 15000)


func test_tiles_need_not_be_square():
	use_atlas(tiles_of(COLORS, 3))
	blocks.tile_size = Vector2i(16, 32)
	ground.set_voxel(Vector3i.ZERO, define({tile = 1}))
	view(front(0))
	var image := await shoot()
	check_color(image, Vector3(0.5, 0.75, 1), Color.GREEN)
	check_color(image, Vector3(0.5, 0.25, 1), Color.CYAN)


func test_all_4096_slots_can_be_used():
	var slots := [0, 255, 256, 2047, 2048, 4095]
	var colors := []
	colors.resize(4096)
	colors.fill(Color.BLACK)
	for x in slots.size():
		colors[slots[x]] = COLORS[x]
		ground.set_voxel(Vector3i(x, 0, 0), define({tile = slots[x]}))
	use_atlas(tiles_of(colors, 64, 2))
	blocks.tile_size = Vector2i(2, 2)
	await check_row(COLORS)


func test_a_compressed_atlas_with_mipmaps():
	var image := tiles_of(COLORS + [Color.BLACK, Color.BLACK], 4)
	image.generate_mipmaps()
	check_eq(image.compress(Image.COMPRESS_S3TC), OK)
	use_atlas(image)
	for x in COLORS.size():
		ground.set_voxel(Vector3i(x, 0, 0), define({tile = x}))
	await check_row(COLORS)


func test_an_atlas_that_was_imported_with_compression():
	blocks.atlas = load("res://fixtures/looks/compressed_atlas.png")
	check(blocks.atlas.get_image().is_compressed())
	for x in COLORS.size():
		ground.set_voxel(Vector3i(x, 0, 0), define({tile = x}))
	await check_row(COLORS)


func test_face_tiles():
	use_atlas(tiles_of(COLORS, 3))
	var face_tiles := PackedInt32Array([0, 1, 2, -1, 4, 5])
	ground.set_voxel(Vector3i.ZERO, define({tile = 3, face_tiles = face_tiles}))
	for side in SIDES.size():
		view(Vector3.ONE / 2, 2.0, SIDES[side])
		check_color(await shoot(), Vector3.ONE / 2, COLORS[side], str(SIDES[side]))


func test_a_painted_tile_shows_on_its_cell_alone():
	use_atlas(tiles_of(COLORS, 3))
	ground.fill_box(Vector3i.ZERO, Vector3i(2, 0, 0), define({tile = 1}))
	ground.set_voxel(Vector3i(3, 0, 0), define({}))
	ground.set_tile(Vector3i(1, 0, 0), 0)
	ground.set_tile(Vector3i(3, 0, 0), 5)
	await check_row([Color.GREEN, Color.RED, Color.GREEN, Color.MAGENTA])


func test_the_color_tints_the_tile():
	use_atlas(tiles_of([Color.YELLOW, Color(0.8, 0.5, 0.3)], 2))
	ground.set_voxel(Vector3i.ZERO, define({tile = 0, color = Color(0, 0.5, 1)}))
	ground.set_voxel(Vector3i(1, 0, 0), define({tile = 1}))
	await check_row([Color(0, 0.5, 0), Color(0.8, 0.5, 0.3)])


func test_a_slot_outside_the_atlas_leaves_the_color():
	use_atlas(tiles_of([Color.RED, Color.RED], 2))
	expect_error("uses tile 2")
	expect_error("uses tile 3000")
	ground.set_voxel(Vector3i.ZERO, define({tile = 2, color = Color.GREEN}))
	ground.set_voxel(Vector3i(1, 0, 0), define({tile = 3000, color = Color.CYAN}))
	await check_row([Color.GREEN, Color.CYAN])


func test_a_tile_repeats_upright_over_a_merged_face_and_stays_crisp():
	use_atlas(tiles_of([Color.RED, Color.GREEN, Color.BLUE, Color.WHITE], 2, 1))
	blocks.tile_size = Vector2i(2, 2)
	ground.fill_box(Vector3i(-2, -1, 0), Vector3i(1, 1, 0), define({tile = 0}))
	view(Vector3(0, 0.5, 1), 3.0)
	var image := await shoot()
	for x in range(-2, 2):
		for y in range(-1, 2):
			check_color(image, Vector3(x + 0.25, y + 0.75, 1), Color.RED)
			check_color(image, Vector3(x + 0.75, y + 0.75, 1), Color.GREEN)
			check_color(image, Vector3(x + 0.25, y + 0.25, 1), Color.BLUE)
	check_eq(count_pixels(image, func(pixel): return absf(pixel.r - 0.5) < 0.4), 0, "blurred")


func test_neighbouring_tiles_bleed_neither_with_msaa_nor_from_afar():
	var colors := []
	colors.resize(9)
	colors.fill(Color.MAGENTA)
	colors[4] = Color.GREEN
	use_atlas(tiles_of(colors, 3))
	ground.fill_box(Vector3i(-32, -1, -32), Vector3i(31, -1, 31), define({tile = 4}))
	get_viewport().msaa_3d = Viewport.MSAA_4X
	for eye: Vector3 in [Vector3(-20, 0.6, 31), Vector3(0, 120, 160)]:
		camera.look_at_from_position(eye, Vector3.ZERO)
		var image := await shoot()
		check_eq(count_pixels(image, func(pixel): return pixel.r > 0.02), 0, str(eye))
		check(count_pixels(image, func(pixel): return pixel.g > 0.9) > 500, str(eye))


func test_two_worlds_follow_their_block_set():
	var other := VoxelWorld.new()
	other.block_set = blocks
	add_child(other)
	var block := blocks.get_block(define({color = Color.RED}))
	ground.set_voxel(Vector3i.ZERO, block.id)
	other.add_layer("Ground").set_voxel(Vector3i(1, 0, 0), block.id)
	var add_tile := func():
		block.tile = 0
		use_atlas(tiles_of([Color.GREEN], 1))
	var changes := {
		Color.RED: func(): pass,
		Color.WHITE: func(): block.color = Color.WHITE,
		Color.GREEN: add_tile,
		Color.CYAN: func(): use_atlas(tiles_of([Color.CYAN], 1)),
		Color.YELLOW: func(): blocks.atlas.set_image(tiles_of([Color.YELLOW], 1)),
	}
	for color: Color in changes:
		changes[color].call()
		await other.wait_idle()
		await check_row([color, color])


func test_a_cutout_covers_as_much_from_afar():
	world.block_set = load("res://addons/voxel_arena/starter/starter_blocks.tres")
	var grass := world.block_set.find_block("tall_grass").duplicate()
	blocks.atlas = world.block_set.atlas
	grass.shape = &"cube"
	world.block_set = blocks
	ground.fill_box(Vector3i(-130, -100, 0), Vector3i(130, 100, 0), blocks.add_block(grass))
	var covers := []
	for pixels_per_cell: float in [16, 5, 2, 1.1]:
		view(Vector3.ZERO, SIZE.y / pixels_per_cell)
		var count := count_pixels(await shoot(), func(pixel): return pixel.g > 0.1)
		covers.append(float(count) / (SIZE.x * SIZE.y))
		check_near(covers[-1] / covers[0], 1.0, 0.35, str(covers))


func test_a_viewport_is_an_atlas_and_follows_emit_changed():
	var viewport := SubViewport.new()
	viewport.size = Vector2i(16, 16)
	viewport.disable_3d = true
	var paint := ColorRect.new()
	paint.size = viewport.size
	paint.color = Color.GREEN
	viewport.add_child(paint)
	add_child(viewport)
	blocks.atlas = viewport.get_texture()
	ground.set_voxel(Vector3i.ZERO, define({tile = 0}))
	await frames(6)
	await check_row([Color.GREEN])
	paint.color = Color.YELLOW
	blocks.atlas.emit_changed()
	await check_row([Color.GREEN])
	await frames(5)
	await check_row([Color.YELLOW])


func check_row(colors: Array):
	view(Vector3(colors.size() / 2.0, 0.5, 1), 6.0)
	var image := await shoot()
	for x in colors.size():
		check_color(image, front(x), colors[x])
