extends SceneTree
## Writes the addon's starter world:
##     godot --headless --path godot_project --script tools/starter_world/generate.gd
##
## Games store only their edits to it, so once it is released its cells may not change.

const Plants := preload("plants.gd")
const Ruins := preload("ruins.gd")
const Village := preload("village.gd")

const PATH := "res://addons/voxel_arena/starter/starter_world.tres"

var _random := RandomNumberGenerator.new()


func _init() -> void:
	_random.seed = 1
	var world := VoxelTerrainSource.new()
	world.seed = 125
	world.snow_level = 84
	world.rivers_enabled = true
	world.cave_depth = 32
	world.cave_spacing = 112
	world.cave_chambers = 0.3
	world.biomes = [_plains(), _forest(), _desert(), _tundra(), _mountains(), _ocean()]
	world.ores = [
		_ore("coal", Starter.COAL_ORE, 0.008, 14, -48, 160),
		_ore("iron", Starter.IRON_ORE, 0.005, 8, -64, 64),
		_ore("gold", Starter.GOLD_ORE, 0.002, 6, -80, -17),
		_ore("crystal", Starter.CRYSTAL_ORE, 0.001, 4, -80, -33),
	]
	world.structures = [_structure("crypt", Ruins.crypt, {"depth": 14, "spacing": 224})]
	quit(1 if ResourceSaver.save(world, PATH) else 0)


func _plains() -> VoxelTerrainBiome:
	var biome := _biome("plains", 0.5, 0.5, {"base_height": 2, "hill_height": 10})
	biome.hill_width = 150
	biome.scatters = [
		_scatter("great_oaks", Plants.great_oak, {"spacing": 72, "sink": 1}),
		_scatter("groves", Trees.oak, {"spacing": 22, "chance": 0.45, "patch_width": 70}),
		_scatter("bushes", Plants.bush, {"spacing": 30, "chance": 0.4}),
		_plant("tall_grass", Starter.TALL_GRASS, {"spacing": 4, "patch_width": 20}),
		_plant("poppies", Starter.POPPY, {"spacing": 6, "chance": 0.3, "patch_width": 50}),
		_plant("daisies", Starter.DAISY, {"spacing": 6, "chance": 0.3, "patch_width": 50}),
	]
	var site := {"spacing": 200, "sink": 1, "max_slope": 0.2}
	biome.structures = [_structure("village", Village.build, site)]
	return biome


func _forest() -> VoxelTerrainBiome:
	var land := {"base_height": 7, "hill_height": 26, "surface_block": Starter.FOREST_GRASS}
	var biome := _biome("forest", 0.48, 0.88, land)
	biome.scatters = [
		_scatter("old_oaks", Plants.great_oak, {"spacing": 34, "chance": 0.6, "sink": 1}),
		_scatter("oaks", Trees.oak, {"spacing": 12, "chance": 0.6}),
		_scatter("birches", Plants.birch, {"spacing": 11, "chance": 0.6, "patch_width": 80}),
		_scatter("fallen_logs", Plants.fallen_log, {"spacing": 48}),
		_plant("ferns", Starter.FERN, {"spacing": 5, "patch_width": 24}),
		_plant("mushrooms", Starter.MUSHROOM, {"spacing": 12, "chance": 0.3}),
	]
	biome.structures = [_structure("ruined_hall", Ruins.hall, {"spacing": 200, "sink": 1})]
	return biome


func _desert() -> VoxelTerrainBiome:
	var land := {"base_height": 6, "hill_height": 8, "mountain_height": 14, "mountain_width": 150}
	var biome := _biome("desert", 0.9, 0.2, land)
	biome.surface_block = Starter.SAND
	biome.soil_block = Starter.SANDSTONE
	biome.scatters = [
		_scatter("buttes", Plants.butte, {"spacing": 120, "chance": 0.6, "sink": 4}),
		_scatter("cacti", Plants.cactus, {"spacing": 24}),
		_plant("dry_bushes", Starter.DRY_BUSH, {"spacing": 11, "chance": 0.4}),
	]
	biome.structures = [_structure("pyramid", Ruins.pyramid, {"spacing": 360, "sink": 1})]
	return biome


func _tundra() -> VoxelTerrainBiome:
	var land := {"base_height": 5, "hill_height": 16, "surface_block": Starter.SNOWY_GRASS}
	var biome := _biome("tundra", 0.06, 0.7, land)
	biome.scatters = [
		_scatter("snowy_pines", Plants.snowy_pine, {"spacing": 14, "patch_width": 90}),
		_scatter("ice_spires", Plants.ice_spire, {"spacing": 64, "sink": 1}),
		_scatter("boulders", Plants.boulder, {"spacing": 44, "sink": 2}),
	]
	return biome


func _mountains() -> VoxelTerrainBiome:
	var land := {"base_height": 4, "mountain_height": 220, "mountain_width": 340}
	var biome := _biome("mountains", 0.14, 0.08, land)
	biome.scatters = [
		_scatter("pines", Plants.pine, {"spacing": 12, "chance": 0.6, "max_height": 70}),
		_scatter("rocks", Plants.boulder, {"spacing": 40, "sink": 2}),
	]
	biome.structures = [_structure("tower", Ruins.tower, {"spacing": 160, "sink": 1})]
	return biome


func _ocean() -> VoxelTerrainBiome:
	var biome := _biome("ocean", 0.92, 0.8, {"base_height": -26, "hill_height": 20})
	biome.scatters = [_scatter("shore_oaks", Trees.oak, {"spacing": 30})]
	return biome


func _biome(
	title: String, temperature: float, moisture: float, properties: Dictionary
) -> VoxelTerrainBiome:
	var climate := {"temperature": temperature, "moisture": moisture}
	return _describe(VoxelTerrainBiome.new(), title, properties.merged(climate))


func _ore(
	title: String, block: int, share: float, vein_size: int, lowest: int, highest: int
) -> VoxelTerrainOre:
	var veins := {"block": block, "share": share, "vein_size": vein_size}
	var heights := {"min_height": lowest, "max_height": highest}
	return _describe(VoxelTerrainOre.new(), title, veins.merged(heights))


func _plant(title: String, block: int, properties: Dictionary) -> VoxelTerrainScatter:
	var grow := func(layer: VoxelLayer, root: Vector3i, _unused: RandomNumberGenerator) -> void:
		layer.set_voxel(root, block)
	return _scatter(title, grow, properties.merged({"random_turn": false}))


func _scatter(title: String, build: Callable, properties: Dictionary) -> VoxelTerrainScatter:
	var pattern := {"pattern": _pattern(title, build)}
	return _describe(VoxelTerrainScatter.new(), title, properties.merged(pattern))


func _structure(title: String, build: Callable, properties: Dictionary) -> VoxelTerrainStructure:
	var pattern := {"pattern": _pattern(title, build)}
	return _describe(VoxelTerrainStructure.new(), title, properties.merged(pattern))


## What [param build] makes around the origin, with that in the middle of its floor plan.
func _pattern(title: String, build: Callable) -> VoxelPattern:
	var layer := VoxelLayer.new()
	build.call(layer, Vector3i.ZERO, _random)
	var low := Vector3i(layer.local_bounds().position)
	var high := Vector3i(layer.local_bounds().end) - Vector3i.ONE
	var reach := high.max(-low)
	var pattern := layer.copy(
		Vector3i(-reach.x, low.y, -reach.z), Vector3i(reach.x, high.y, reach.z)
	)
	pattern.resource_scene_unique_id = title + "_pattern"
	layer.free()
	return pattern


func _describe(part: Resource, title: String, properties: Dictionary) -> Resource:
	part.resource_name = title
	part.resource_scene_unique_id = title
	for property: String in properties:
		part.set(property, properties[property])
	return part
