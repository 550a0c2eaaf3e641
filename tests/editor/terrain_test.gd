@tool
extends "res://support/paint_suite.gd"
## A terrain's map in the inspector, its preview, and the importer of height maps.

const HeightMapFile := preload("res://support/height_map_file.gd")
const TerrainMap := preload("res://addons/voxel_arena/editor/terrain/terrain_map.gd")


func test_the_map_and_the_viewport_follow_a_change_to_a_biome():
	await begin()
	var biome := VoxelTerrainBiome.new()
	biome.resource_name = "meadow"
	biome.hill_height = 0
	var terrain := VoxelTerrainSource.new()
	terrain.caves_enabled = false
	terrain.biomes = [biome]
	layer.source = terrain
	EditorInterface.inspect_object(terrain)
	await frames(2)
	var maps := EditorInterface.get_inspector().find_children("*", "VBoxContainer", true, false)
	var map: TerrainMap = maps.filter(func(node): return node is TerrainMap)[0]
	check("meadow" in map.legend.get_child(0).get_child(1).text)
	var land := await _middle_of(map)
	check(land.g > land.b and land.g > land.r, str(land))
	await _until_the_top_is(1)

	biome.base_height = -20
	var sea := await _middle_of(map)
	check(sea.b > sea.g, str(sea))
	await _until_the_top_is(-4)


func test_a_script_that_is_no_tool_leaves_the_land():
	var script := GDScript.new()
	script.source_code = """extends VoxelTerrainSource
func _decorate(chunk: VoxelSourceChunk) -> void:
	chunk.set_voxel(chunk.origin, 11)
"""
	await begin()
	for prefix in ["", "@tool\n"]:
		script = script.duplicate()
		script.source_code = prefix + script.source_code
		script.reload()
		var terrain := VoxelTerrainSource.new()
		terrain.set_script(script)
		layer.source = terrain
		var cell := Vector3i(0, -512, 0)
		check_eq(layer.copy(cell, cell).get_voxel(Vector3i.ZERO), 11 if prefix else 3)


func test_png_and_exr_files_import_with_all_their_bits():
	HeightMapFile.save_png("res://land.png", 2, [3, 65535])
	var floats := PackedFloat32Array([-0.123456, 812.5])
	var image := Image.create_from_data(2, 1, false, Image.FORMAT_RF, floats.to_byte_array())
	image.save_exr("res://land.exr", true)
	var files := EditorInterface.get_resource_filesystem()
	files.scan()
	await files.resources_reimported
	while files.is_scanning():
		await frames(1)
	await frames(2)
	check(load("res://land.png") is Texture2D, "an image is still a texture at first")
	var expected := {"res://land.png": [3.0 / 65535, 1.0], "res://land.exr": floats}
	for file: String in expected:
		var settings := ConfigFile.new()
		settings.load(file + ".import")
		settings.set_value("remap", "importer", "voxel_arena.height_map")
		settings.save(file + ".import")
		files.reimport_files([file])
		var map: Image = ResourceLoader.load(file, "", ResourceLoader.CACHE_MODE_IGNORE)
		check_eq(map.get_data().to_float32_array(), PackedFloat32Array(expected[file]), file)


func _middle_of(map: TerrainMap) -> Color:
	await frames(2)
	while not map.map.is_whole():
		await frames(1)
	return map.map.image.get_pixel(96, 96)


func _until_the_top_is(height: float) -> void:
	while absf(_near_top() - height) > 0.2:
		await frames(1)


func _near_top() -> float:
	var meshes := world.get_meshes()
	var highest := -INF
	for index in range(0, meshes.size(), 2):
		highest = maxf(highest, (meshes[index] * meshes[index + 1].get_aabb()).end.y)
	return highest
