extends SceneTree
## Writes the addon's starter terrain:
##     godot --headless --path godot_project --script tools/starter_blocks/generate_terrain.gd
##
## Games store only their edits to it, so once it is released its cells may not change.

const PATH := "res://addons/voxel_arena/starter/starter_terrain.tres"
## Around a root at the origin.
const TREE_FROM := Vector3i(-3, 0, -3)
const TREE_TO := Vector3i(3, 11, 3)

var _random := RandomNumberGenerator.new()
var _terrain := VoxelTerrainSource.new()


func _init() -> void:
	_random.seed = 1
	var gravel := VoxelTerrainStratum.new()
	_describe(gravel, "gravel", {"block": Starter.GRAVEL, "thickness": 2})
	_terrain.strata = [gravel]
	var woods := {"spacing": 12, "chance": 0.7, "patch_width": 96, "max_height": 20}
	_add_tree("oak_woods", Trees.oak, woods)
	_add_tree("lone_oaks", Trees.oak, {"spacing": 40, "chance": 0.4, "max_height": 20})
	_add_tree("pines", Trees.pine, {"spacing": 11, "chance": 0.6, "min_height": 16})
	_add_plant("tall_grass", Starter.TALL_GRASS, {"spacing": 5, "patch_width": 24})
	_add_plant("poppies", Starter.POPPY, {"spacing": 9, "chance": 0.3, "patch_width": 40})
	_add_plant("daisies", Starter.DAISY, {"spacing": 9, "chance": 0.3, "patch_width": 40})
	quit(1 if ResourceSaver.save(_terrain, PATH) else 0)


func _add_tree(title: String, grow: Callable, properties: Dictionary) -> void:
	var layer := VoxelLayer.new()
	grow.call(layer, Vector3i.ZERO, _random)
	_add(title, layer.copy(TREE_FROM, TREE_TO), properties)
	layer.free()


func _add_plant(title: String, block: int, properties: Dictionary) -> void:
	var layer := VoxelLayer.new()
	layer.set_voxel(Vector3i.ZERO, block)
	_add(title, layer.copy(Vector3i.ZERO, Vector3i.ZERO), properties.merged({"random_turn": false}))
	layer.free()


func _add(title: String, pattern: VoxelPattern, properties: Dictionary) -> void:
	var scatter := VoxelTerrainScatter.new()
	pattern.resource_scene_unique_id = title + "_pattern"
	scatter.pattern = pattern
	_describe(scatter, title, properties)
	_terrain.scatters.append(scatter)


func _describe(part: Resource, title: String, properties: Dictionary) -> void:
	part.resource_name = title
	part.resource_scene_unique_id = title
	for property: String in properties:
		part.set(property, properties[property])
