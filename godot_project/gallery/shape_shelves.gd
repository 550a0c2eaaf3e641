extends RefCounted
## Two shelves with every built-in shape, and a custom mesh.

const Signs := preload("signs.gd")

const PER_SHELF := 13
const SPACING := 2
const SHELF_DEPTH := 2

var _world: VoxelWorld
var _layer: VoxelLayer
var _count := 0


func _init(world: VoxelWorld, layer: VoxelLayer) -> void:
	_world = world
	_layer = layer


func build() -> void:
	for shelf in 2:
		var top := _front_of(shelf) + Vector3i(PER_SHELF, -1, SHELF_DEPTH - 1)
		_layer.fill_box(Vector3i(-PER_SHELF, 0, _front_of(shelf).z), top, Starter.STONE)
	for shape in VoxelBlock.get_shape_names():
		var block := VoxelBlock.new()
		block.shape = shape
		if shape == "cross":
			block = _world.block_set.get_block(Starter.POPPY)
		var cell := _exhibit(shape, block)
		# These join their neighbours, so one alone would show little.
		if shape in ["pipe", "wall", "pane", "fence"]:
			_layer.fill_box(cell + Vector3i.BACK, cell + Vector3i(-1, 0, 1), block.id)
	var ball := VoxelBlock.new()
	ball.custom_mesh = SphereMesh.new()
	ball.custom_mesh.radial_segments = 24
	ball.custom_mesh.rings = 12
	_exhibit("custom_mesh", ball)


func _exhibit(title: String, block: VoxelBlock) -> Vector3i:
	if block.id == 0:
		block.resource_name = title
		block.tile = _world.block_set.get_block(Starter.SNOW).tile
		block.color = Color.from_ok_hsl(fposmod(0.7 - _count * 0.045, 1.0), 0.8, 0.7)
		_world.block_set.add_block(block)
	var shelf := floori(float(_count) / PER_SHELF)
	var cell := _front_of(shelf) + Vector3i.RIGHT * (PER_SHELF - 1 - _count % PER_SHELF * SPACING)
	_count += 1
	_layer.set_voxel(cell, block.id)
	var below := _world.map_to_local(cell) + Vector3(0.0, -0.6, -0.52)
	var label := Signs.add(_world, title.replace("_corner_", "_corner_\n"), below, 0.27)
	label.vertical_alignment = VERTICAL_ALIGNMENT_TOP
	label.line_spacing = -16.0
	return cell


## The cell that stands on the middle of a shelf's front edge.
func _front_of(shelf: int) -> Vector3i:
	return Vector3i(0, 2 + shelf * 2, 2 + shelf * SHELF_DEPTH)
