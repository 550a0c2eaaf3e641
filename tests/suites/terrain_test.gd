extends "res://support/endless_suite.gd"
## Biomes, structures, own shapes and the starter world. `rust/core/tests/terrain` has their laws.

const HeightMapFile := preload("res://support/height_map_file.gd")
const STARTER := "res://addons/voxel_arena/starter/"

var terrain := VoxelTerrainSource.new()


func _ready():
	super()
	terrain.caves_enabled = false
	ground.source = terrain


func test_a_biome_shows_as_soon_as_it_is_changed_or_appended():
	check_eq(terrain.get_biome(0, 0), null)
	var biome := VoxelTerrainBiome.new()
	terrain.biomes.append(biome)
	check_eq(terrain.get_biome(0, 0), biome)
	var heard := []
	terrain.changed.connect(func(): heard.append(terrain.get_height(0, 0)))
	biome.base_height = 40
	biome.surface_block = 11
	check_eq(heard, [40, 40])
	check_eq(ground.get_voxel(Vector3i(0, 40, 0)), 11)
	terrain.changed.disconnect(terrain.changed.get_connections().back().callable)


func test_a_structure_is_found_and_is_its_pasted_pattern():
	var structure := _hut()
	var biome := VoxelTerrainBiome.new()
	biome.structures = [structure]
	terrain.biomes = [null, biome]
	var found: Vector3i = terrain.find_structure(structure, FAR)
	check_eq(ground.get_voxel(found), 10)
	var sites := terrain.get_structure_sites(found, found + Vector3i(900, 0, 900))
	sites.append_array(terrain.get_structure_sites(-Vector3i.ONE * 400, Vector3i.ONE * 400))
	check(sites.any(func(site): return site.transform != 0))
	for site in sites:
		var pasted := world.add_layer()
		pasted.paste(site.structure.pattern, site.origin, site.transform)
		var last: Vector3i = site.origin + site.size - Vector3i.ONE
		check_eq(ground.copy(site.origin, last).data, pasted.copy(site.origin, last).data)
	structure.chance = 0.0
	check_eq(terrain.find_structure(structure, ORIGIN), null)


func test_patterns_that_name_their_blocks_get_the_worlds_ids():
	var huts := [_hut(), _hut()]
	for index in 2:
		var blocks: Array[VoxelBlock] = [VoxelBlock.new(), VoxelBlock.new()]
		for at in 2:
			blocks[at].id = [10, 24][at]
			blocks[at].resource_name = ["floor %d" % index, "stone_stairs"][at]
		huts[index].pattern.blocks = blocks
	terrain.structures.assign(huts)
	var layer := VoxelLayer.new()
	layer.source = terrain
	world.add_child(layer)
	ground.free()
	var starter: VoxelBlockSet = load(STARTER + "starter_blocks.tres")
	for block_set in [starter, VoxelBlockSet.new()]:
		world.block_set = block_set
		await frames(3)
		for index in 2:
			var id := layer.get_voxel(terrain.find_structure(huts[index], ORIGIN))
			check_eq(world.block_set.get_block(id).resource_name, "floor %d" % index)
		var stairs := world.block_set.find_block("stone_stairs").id
		check_eq(stairs == 24, block_set == starter)
	check_eq(starter.find_block("floor 0"), null)


func test_another_thread_may_read_while_it_changes():
	var biome := VoxelTerrainBiome.new()
	terrain.biomes = [biome]
	var is_done := [false]
	var thread := Thread.new()
	thread.start(
		func():
			while not is_done[0]:
				terrain.get_height(terrain.seed, biome.base_height)
	)
	var follow := func(): terrain.snow_level = biome.base_height
	terrain.changed.connect(follow)
	for change in 2000:
		terrain.seed += 1
		biome.base_height += 1
	is_done[0] = true
	thread.wait_to_finish()
	terrain.changed.disconnect(follow)
	check_eq([terrain.seed, terrain.snow_level], [2000, 2000])


func test_lists_take_plain_arrays():
	var ore := VoxelTerrainOre.new()
	ground.source.ores = [ore, null]
	terrain.ores = terrain.ores + [ore]
	check_eq(terrain.ores, [ore, null, ore])
	var block = VoxelBlock.new()
	block.face_textures = [GradientTexture2D.new(), null, null, null, null, null]
	check(block.face_textures[0] is Texture2D)


func test_bad_questions_get_one_error():
	expect_error("structure is null")
	check_eq(terrain.find_structure(null, ORIGIN), null)
	expect_error("structure is not among")
	check_eq(terrain.find_structure(_hut(), ORIGIN), null)
	expect_error("x is 8388608")
	check_eq(terrain.get_biome(1 << 23, 0), null)
	terrain.structures = [_hut()]
	expect_error("squares in the box")
	check_eq(terrain.get_structure_sites(-Vector3i.ONE * LIMIT, Vector3i.ONE * LIMIT), [])


func test_a_noise_gives_godots_own_values():
	var random := RandomNumberGenerator.new()
	random.seed = 19
	var noise := FastNoiseLite.new()
	terrain.height_noise = noise
	terrain.hill_height = 1000
	for attempt in 60:
		noise.seed = random.randi()
		noise.noise_type = (attempt % 6) as FastNoiseLite.NoiseType
		noise.offset = Vector3(random.randf() * 99, random.randf() * 99, 5)
		noise.domain_warp_enabled = attempt >= 30
		for property in ClassDB.class_get_property_list("FastNoiseLite", true):
			if property.type == TYPE_FLOAT:
				var default: float = FastNoiseLite.new().get(property.name)
				noise.set(property.name, default * random.randf_range(0.5, 1.2) + 0.001)
			elif property.name.ends_with("octaves"):
				noise.set(property.name, random.randi_range(1, 3))
			elif property.hint == PROPERTY_HINT_ENUM and property.name != "noise_type":
				noise.set(property.name, random.randi() % property.hint_string.split(",").size())
		for x in range(-300, 300, 61):
			var expected := 1000 * clampf(noise.get_noise_2d(x, 7 - x * 2), -1, 1)
			check_near(terrain.get_height(x, 7 - x * 2), expected, 1.5, str(attempt))


func test_a_height_map_keeps_its_bits_and_follows_its_image():
	var path := temp_path("Höhe.PNG")
	HeightMapFile.save_png(path, 2, [4, 40, 65535, 400])
	terrain.height_map_height = 16384
	terrain.height_map = VoxelTerrainSource.load_height_map(path)
	check_eq(_corners(), [1, 10, 16384, 100])
	check_eq(ground.get_box(Vector3i(1, 100, 1), Vector3i(1, 101, 1)), PackedInt32Array([3, 0]))
	terrain.height_map.set_pixel(0, 0, Color(0.5, 0, 0))
	terrain.emit_changed()
	check_eq(_corners()[0], 8192)
	check_eq(ResourceSaver.save(terrain, temp_path("terrain.tres")), OK)
	terrain = load(temp_path("terrain.tres"))
	check_eq(_corners(), [8192, 10, 16384, 100])


func test_any_image_is_a_height_map():
	for format in [Image.FORMAT_L8, Image.FORMAT_RGBA8, Image.FORMAT_RH, Image.FORMAT_RGBF]:
		var image := Image.create_empty(4, 4, true, format)
		image.set_pixel(1, 0, Color.WHITE)
		terrain.height_map = image
		check_eq([_corners(), image.get_format()], [[0, 128, 0, 0], format])


func test_a_bad_shape_changes_nothing():
	expect_error("has 0x0 pixels")
	terrain.height_map = Image.new()
	expect_error("must be a FastNoiseLite")
	terrain.set("height_noise", Gradient.new())
	var noise := FastNoiseLite.new()
	noise.fractal_octaves = 1 << 30
	expect_error("fractal_octaves is 1073741824")
	terrain.height_noise = noise
	check(terrain.height_map == null and terrain.height_noise == null)
	expect_error("not a whole PNG file")
	check_eq(VoxelTerrainSource.load_height_map(write_file("text.png", [1, 2, 3])), null)
	expect_error("file not found")
	check_eq(VoxelTerrainSource.load_height_map(temp_path("none.exr")), null)


func test_the_starter_world_has_everything_near_its_origin():
	terrain = load(STARTER + "starter_world.tres")
	ground.source = terrain
	var names := {}
	for z in range(-600, 600, 40):
		for x in range(-600, 600, 40):
			names[terrain.get_biome(x, z).resource_name] = true
	check(names.has_all(["plains", "forest", "desert", "tundra", "mountains", "ocean"]))
	check(terrain.get_height(0, 0) > terrain.water_level)
	var village: Vector3i = terrain.find_structure(terrain.biomes[0].structures[0], ORIGIN)
	check(village.length() < 150)
	var blocks: VoxelBlockSet = load(STARTER + "starter_blocks.tres")
	var corners := [village - Vector3i(32, 70, 32), village + Vector3i(32, 30, 32)]
	var chests := ground.find_cells(corners[0], corners[1], blocks.find_block("chest").id)
	check(chests.size() >= 6 and ground.get_cell_metadata(chests[0]).has("items"))
	check(ground.count_blocks().keys().all(func(id): return blocks.get_block(id) != null))
	# Saved games hold only their edits to these cells. Never change the expected values.
	var text := FileAccess.get_file_as_string(terrain.resource_path).replace("\r", "")
	check_eq(text.md5_text(), "23fa3dec0bbd2bf63a864d97b9326cc9")
	var cells := ground.get_box(corners[0], corners[1]).to_byte_array()
	check_eq(cells.hex_encode().md5_text(), "ad47ee7e6195a9cffe920341d42c8d5b")


func _corners() -> Array:
	return [0, 1, 2, 3].map(func(index): return terrain.get_height(index & 1, index >> 1))


func _hut() -> VoxelTerrainStructure:
	var layer := VoxelLayer.new()
	layer.fill_box(ORIGIN, Vector3i(20, 0, 9), 10)
	layer.set_voxel(Vector3i(2, 1, 3), 24, VoxelTransform.TURN_90)
	layer.set_cell_metadata(Vector3i(2, 1, 3), {gold = 3})
	var structure := VoxelTerrainStructure.new()
	structure.pattern = layer.copy(ORIGIN, Vector3i(20, 5, 9))
	layer.free()
	return structure
