extends Node3D
## Shows what blocks can be, on a terrace that the player looks at from -Z.

const Exhibits := preload("exhibits.gd")
const ShapeShelves := preload("shape_shelves.gd")

const BALCONY := Vector3i(0, 3, -9)

@onready var _world: VoxelWorld = $World
@onready var _play: Play = $Play


func _ready() -> void:
	_world.block_set = Starter.copy_blocks()
	var layer := _world.add_layer("Gallery")
	_lay_grounds(layer)
	ShapeShelves.new(_world, layer).build()
	Exhibits.new(_world, layer).build()
	_play.start(layer, "gallery", Vector3(BALCONY) + Vector3(0.5, 1.0, 0.9), Vector3(0.5, 2.2, 8.0))


func _lay_grounds(layer: VoxelLayer) -> void:
	layer.fill_box(Vector3i(-48, -6, -32), Vector3i(48, -2, 56), Starter.DIRT)
	layer.fill_box(Vector3i(-48, -1, -32), Vector3i(48, -1, 56), Starter.GRASS)
	layer.fill_box(Vector3i(-11, -1, -3), Vector3i(11, -1, 11), Starter.GRAVEL)
	layer.fill_box(
		BALCONY * Vector3i(1, 0, 1) + Vector3i(-2, 0, -2),
		BALCONY + Vector3i(2, 0, 0),
		Starter.STONE_BRICKS
	)
	for down in BALCONY.y + 1:
		for side: int in [-1, 1]:
			var step := BALCONY + Vector3i((3 + down) * side, -down, -1)
			layer.fill_box(step * Vector3i(1, 0, 1), step, Starter.STONE_BRICKS)
			layer.set_voxel(step, Starter.STONE_STAIRS, VoxelTransform.facing(Vector3.LEFT * side))
	var random := RandomNumberGenerator.new()
	random.seed = 3
	for tree in 90:
		var away := Vector3.BACK.rotated(Vector3.UP, tree * TAU / 90.0) * random.randf_range(32, 41)
		var grow := Trees.pine if tree % 3 else Trees.oak
		grow.call(layer, Vector3i(away) + Vector3i(0, 0, 12), random)
	for plant in 700:
		var cell := Vector3i(random.randi_range(-40, 40), 0, random.randi_range(-24, 48))
		if layer.get_voxel(cell + Vector3i.DOWN) == Starter.GRASS and not layer.get_voxel(cell):
			layer.set_voxel(
				cell, [Starter.POPPY, Starter.DAISY, Starter.TALL_GRASS][mini(plant % 6, 2)]
			)
