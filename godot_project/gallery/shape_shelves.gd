extends RefCounted
## Three shelves with every built-in shape, and a custom mesh.

const Signs := preload("signs.gd")

const PER_SHELF := 7
const SPACING := 3
const SHELF_DEPTH := 3

var _world: VoxelWorld
var _layer: VoxelLayer
var _count := 0


func _init(world: VoxelWorld, layer: VoxelLayer) -> void:
	_world = world
	_layer = layer


func build() -> void:
	for shelf in 3:
		var corner := Vector3i(10, shelf * 2, shelf * SHELF_DEPTH + 2)
		_layer.fill_box(Vector3i(-10, 0, shelf * SHELF_DEPTH), corner, Starter.PLANKS)
	for shape in VoxelBlock.get_shape_names():
		var block := VoxelBlock.new()
		block.shape = shape
		if shape == "cross":
			block = _world.block_set.get_block(Starter.POPPY)
		var cell := _exhibit(shape, block)
		# These join their neighbours, so one alone would show little.
		if shape in ["pipe", "wall"]:
			_layer.set_voxel(cell + Vector3i.LEFT, block.id)
			_layer.set_voxel(cell + Vector3i.BACK, block.id)
	var ball := VoxelBlock.new()
	ball.custom_mesh = SphereMesh.new()
	ball.custom_mesh.radial_segments = 24
	ball.custom_mesh.rings = 12
	_exhibit("custom_mesh", ball)


func _exhibit(title: String, block: VoxelBlock) -> Vector3i:
	if block.id == 0:
		block.resource_name = title
		block.tile = _world.block_set.get_block(Starter.SNOW).tile
		block.color = Color.from_ok_hsl(fposmod(0.7 - _count * 0.045, 1.0), 0.85, 0.62)
		_world.block_set.add_block(block)
	var shelf := floori(float(_count) / PER_SHELF)
	var cell := Vector3i((3 - _count % PER_SHELF) * SPACING, shelf * 2 + 1, shelf * SHELF_DEPTH)
	_count += 1
	_layer.set_voxel(cell, block.id)
	Signs.add(_world, title, _world.map_to_local(cell) + Vector3(0.0, -0.8, -0.52), 0.28)
	return cell
