extends "res://support/block_suite.gd"
## A block's own images in all that does not need a window.

const SHEET := "res://addons/voxel_arena/starter/starter_atlas.png"
const SAVE := "res://fixtures/formats/save_v1_images.vxa"


func test_the_grid_of_an_atlas_is_that_of_a_tile_set():
	var random := RandomNumberGenerator.new()
	random.seed = 3
	var pair := func(low, high): return Vector2i(random.randi_range(low, high), low + high >> 1)
	var image := Image.create_empty(37, 29, false, Image.FORMAT_RGB8)
	for y in 29:
		for x in 37:
			image.set_pixel(x, y, Color8(x * 6, y * 8, 0))
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(image)
	blocks.atlas = source.texture
	var block := blocks.get_block(define({}))
	for _round in 30:
		source.texture_region_size = pair.call(1, 9)
		source.margins = pair.call(0, 6)
		source.separation = pair.call(0, 4)
		blocks.tile_size = source.texture_region_size
		blocks.atlas_margin = source.margins
		blocks.atlas_separation = source.separation
		var grid := source.get_atlas_grid_size()
		source.create_tile(grid - Vector2i.ONE)
		var middle := Rect2(source.get_tile_texture_region(grid - Vector2i.ONE)).get_center()
		source.remove_tile(grid - Vector2i.ONE)
		block.tile = grid.x * grid.y - 1
		var expected := Color((middle.x - 0.5) * 6 / 255, (middle.y - 0.5) * 8 / 255, 0)
		check_near(blocks.get_average_color(block.id), expected, 0.005)


func test_colours_follow_the_image_and_the_sheet_behind_a_region():
	var sheet := _texture([Color.RED, Color.GREEN])
	var part := AtlasTexture.new()
	part.atlas = sheet
	part.region = Rect2(0, 8, 8, 8)
	var id := define({tile_texture = _texture([Color.BLUE]), face_textures = [null, null, part]})
	ground.set_voxel(Vector3i.ZERO, id)
	check_eq(blocks.get_average_color(id), Color.GREEN)
	check_eq(world.render_map(Vector3i.ZERO, Vector3i.ZERO).get_pixel(0, 0).r, 0.0)
	part.region = Rect2(0, 0, 8, 8)
	check_eq(blocks.get_average_color(id), Color.RED)
	var changes := []
	blocks.changed.connect(changes.append.bind(true))
	sheet.emit_changed()
	check_eq(changes.size(), 1)
	blocks.get_block(id).face_textures = []
	check_eq(blocks.get_average_color(id), Color.BLUE)
	check_eq(blocks.get_average_color(define({tile_texture = sheet})), Color.RED, "a first frame")


func test_an_image_overrules_a_tile_rule():
	blocks.atlas = _texture([Color.RED], 16)
	var rule := VoxelTileRule.new()
	rule.tiles = [0]
	var block := blocks.get_block(define({tile_rules = [rule]}))
	block.face_textures = [_texture([Color.GREEN])]
	check_eq(blocks.get_average_color(block.id), Color.RED, "the top has no image")
	block.tile_texture = block.face_textures[0]
	check_eq(blocks.get_average_color(block.id), Color.GREEN)


func test_baked_meshes_and_gltf_files_have_the_images_at_their_size():
	var faces := [null, null, _texture([Color.RED], 48)]
	var strip := _texture([Color.GREEN, Color.BLUE])
	ground.set_voxel(Vector3i.ZERO, define({tile_texture = strip, face_textures = faces}))
	var expected := [[8, 8, Color.GREEN], [48, 48, Color.RED]]
	var mesh := world.bake_mesh()
	var baked := range(mesh.get_surface_count()).map(
		func(surface): return _describe(mesh.surface_get_material(surface).albedo_texture)
	)
	check_eq(baked, expected)
	check_eq(world.export_gltf(temp_path("own.glb")), OK)
	var state := GLTFState.new()
	check_eq(GLTFDocument.new().append_from_file(temp_path("own.glb"), state), OK)
	check_eq(Array(state.get_images()).map(_describe), expected)


func test_the_far_view_has_the_images_colour():
	for _id in 3:
		define({tile_texture = _texture([Color.GREEN])})
	ground.source = VoxelTerrainSource.new()
	var observer := VoxelObserver.new()
	observer.view_distance = 32
	observer.far_distance = 96
	add_child(observer)
	await world.wait_view()
	var meshes := world.get_far_meshes().filter(func(item): return item is Mesh)
	if check(not meshes.is_empty()):
		var color: Color = meshes[0].surface_get_arrays(0)[Mesh.ARRAY_COLOR][0]
		check_eq(Color(color, 1.0), Color.GREEN)


func test_a_save_brings_back_the_images_of_blocks_that_the_set_lacks():
	var part := AtlasTexture.new()
	part.atlas = load(SHEET)
	part.region = Rect2(16, 0, 16, 32)
	var strip := _texture([Color.GREEN, Color.BLUE])
	var faces := [strip, null, load(SHEET), part]
	var properties := {tile_texture = strip, face_textures = faces, tile_frame_rate = 2.5}
	ground.set_voxel(Vector3i.ZERO, define(properties.merged({resource_name = "moss"})))
	check_eq(world.save_to_file(temp_path("images.vxa")), OK)
	for path: String in [temp_path("images.vxa"), SAVE]:
		world.block_set = null
		check_eq(world.load_from_file(path), OK)
		var block := world.block_set.find_block("moss")
		check_eq(_describe(block.tile_texture), [8, 16, Color.GREEN])
		check_eq(block.face_textures.slice(0, 3), [block.tile_texture, null, load(SHEET)])
		check_eq(
			[block.face_textures[3].atlas, block.face_textures[3].region], [part.atlas, part.region]
		)
		check_eq(block.tile_frame_rate, 2.5)


func test_a_save_holds_no_more_pixels_than_a_load_decodes():
	var large := blank_texture(2048, 2049)
	var textures := [large, large, _texture([Color.GREEN])]
	var ids := textures.map(func(texture): return define({tile_texture = texture}))
	check_eq(world.save_to_file(temp_path("large.vxa")), OK)
	world.block_set = null
	check_eq(world.load_from_file(temp_path("large.vxa")), OK)
	var has_image := func(id): return world.block_set.get_block(id).tile_texture != null
	check_eq(ids.map(has_image), [true, false, true])
	world.block_set = null


func test_a_thread_bakes_while_the_main_one_waits():
	var own := VoxelWorld.new()
	own.block_set = blocks
	own.add_layer().set_voxel(Vector3i.ZERO, define({tile_texture = _texture([Color.RED])}))
	var thread := Thread.new()
	thread.start(own.export_gltf.bind(temp_path("thread.glb")))
	check_eq(thread.wait_to_finish(), OK)
	own.free()


func test_textures_with_no_pixels_are_no_mistake():
	var stripped := blank_texture(8, 8).create_placeholder()
	var faces := [ImageTexture.new(), AtlasTexture.new()]
	ground.set_voxel(Vector3i.ZERO, define({tile_texture = stripped, face_textures = faces}))
	check_eq(drawn_area(), 6)
	check_eq(world.save_to_file(temp_path("none.vxa")), OK)


func test_too_many_pixels_are_one_error():
	var huge := PlaceholderTexture2D.new()
	huge.size = Vector2(16384, 16384)
	ground.set_voxel(Vector3i.ZERO, define({tile_texture = huge}))
	expect_error("Use fewer or smaller ones")
	check_eq(drawn_area(), 6)


## Squares of these colours, one below the other.
func _texture(colors: Array, side := 8) -> ImageTexture:
	var image := Image.create_empty(side, side * colors.size(), false, Image.FORMAT_RGBA8)
	for index in colors.size():
		image.fill_rect(Rect2i(0, index * side, side, side), colors[index])
	return ImageTexture.create_from_image(image)


func _describe(texture: Texture2D) -> Array:
	return [texture.get_width(), texture.get_height(), texture.get_image().get_pixel(0, 0)]
