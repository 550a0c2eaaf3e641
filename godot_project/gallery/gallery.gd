extends Node3D
## Shows what blocks can be, on a terrace that the player looks at from -Z.

const Exhibits := preload("exhibits.gd")
const ShapeShelves := preload("shape_shelves.gd")

const BALCONY := Vector3i(0, 4, -9)
const LOOK_TARGET := Vector3(0.5, 3.0, 4.0)
const TREES := 90
const PLANTS: Array[int] = [Starter.POPPY, Starter.DAISY, Starter.TALL_GRASS, Starter.TALL_GRASS]

@onready var _world: VoxelWorld = $World
@onready var _play: Play = $Play


func _ready() -> void:
	_world.block_set = Starter.copy_blocks()
	var layer := _world.add_layer("Gallery")
	_lay_grounds(layer)
	ShapeShelves.new(_world, layer).build()
	Exhibits.new(_world, layer).build()
	_plant(layer)
	_play.start(layer, "gallery", Vector3(BALCONY) + Vector3(0.5, 1.0, 0.9), LOOK_TARGET)


func _lay_grounds(layer: VoxelLayer) -> void:
	layer.fill_box(Vector3i(-48, -6, -32), Vector3i(48, -2, 56), Starter.DIRT)
	layer.fill_box(Vector3i(-48, -1, -32), Vector3i(48, -1, 56), Starter.GRASS)
	layer.fill_box(Vector3i(-15, -1, -4), Vector3i(15, -1, 5), Starter.PLANKS)
	layer.fill_box(Vector3i(-18, 0, 6), Vector3i(18, 2, 30), Starter.DIRT)
	layer.fill_box(Vector3i(-18, 3, 6), Vector3i(18, 3, 30), Starter.GRASS)
	layer.fill_box(
		Vector3i(-2, 0, BALCONY.z - 2), BALCONY + Vector3i(2, 0, 0), Starter.STONE_BRICKS
	)
	for side: int in [-1, 1]:
		_stairs(layer, BALCONY + Vector3i(3 * side, 0, -1), Vector3i.LEFT * side)
		_stairs(layer, Vector3i(14 * side, 3, 5), Vector3i.BACK)
		_stairs(layer, Vector3i(15 * side, 3, 5), Vector3i.BACK)


## A flight from the cell [param top] down to the ground.
func _stairs(layer: VoxelLayer, top: Vector3i, uphill: Vector3i) -> void:
	for down in top.y + 1:
		var step := top - (uphill + Vector3i.UP) * down
		layer.fill_box(Vector3i(step.x, 0, step.z), step, Starter.STONE_BRICKS)
		layer.set_voxel(step, Starter.STONE_STAIRS, VoxelTransform.facing(uphill))


func _plant(layer: VoxelLayer) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 3
	for tree in TREES:
		var away := (
			Vector3.BACK.rotated(Vector3.UP, tree * TAU / TREES) * random.randf_range(30, 41)
		)
		var grow := Trees.pine if tree % 3 else Trees.oak
		grow.call(layer, Vector3i(away) + Vector3i(0, 0, 12), random)
	for ground in layer.find_cells(Vector3i(-40, -1, -24), Vector3i(40, 3, 48), Starter.GRASS):
		var is_bare := layer.get_voxel(ground + Vector3i.UP) == Starter.AIR
		if is_bare and layer.get_point_type(ground) == 0 and random.randf() < 0.1:
			layer.set_voxel(ground + Vector3i.UP, PLANTS[random.randi() % PLANTS.size()])
