extends RefCounted
## Builds the castle, in cells of half a metre. The ground ends below y = 0.

## From the middle to the walls, and to the pillars of the keep.
const WALL := 22
const KEEP := 7
const WALL_HEIGHT := 8
const STOREY := 7
const STOREYS := 5
## A tower that stands by itself, in front of the gate.
const WATCHTOWER := Vector3i(-18, 0, 38)
const SIDES: Array[Vector3i] = [Vector3i.LEFT, Vector3i.RIGHT, Vector3i.FORWARD, Vector3i.BACK]

var _layer: VoxelLayer


func _init(layer: VoxelLayer) -> void:
	_layer = layer


func build() -> void:
	_square(Vector3i.ZERO, 79, -16, -4, Starter.STONE)
	_square(Vector3i.ZERO, 79, -3, -2, Starter.DIRT)
	_square(Vector3i.ZERO, 79, -1, -1, Starter.GRASS)
	_square(Vector3i.ZERO, WALL, -1, -1, Starter.COBBLESTONE)
	_layer.fill_box(Vector3i(-2, -1, WALL), Vector3i(2, -1, 79), Starter.COBBLESTONE)
	_walls()
	for foot in corners(WALL):
		_tower(foot, 3, 20)
	_tower(WATCHTOWER, 2, 28)
	_keep()


static func corners(reach: int) -> Array[Vector3i]:
	var corner := Vector3i(reach, 0, reach)
	return [corner, corner * Vector3i(1, 0, -1), -corner, corner * Vector3i(-1, 0, 1)]


func _walls() -> void:
	_square(Vector3i.ZERO, WALL, 0, WALL_HEIGHT, Starter.STONE_BRICKS)
	_square(Vector3i.ZERO, WALL - 2, 0, WALL_HEIGHT, Starter.AIR)
	_battlements(Vector3i.ZERO, WALL, WALL_HEIGHT + 1)
	_layer.fill_box(Vector3i(-4, 0, WALL), Vector3i(4, 7, WALL + 1), Starter.COBBLESTONE)
	for rise in 3:
		var corner := Vector3i(3 - rise, 4 + rise, WALL + 1)
		_layer.fill_box(Vector3i(-corner.x, 0, WALL - 1), corner, Starter.AIR)


func _tower(foot: Vector3i, reach: int, height: int) -> void:
	_square(foot, reach, 0, height, Starter.STONE_BRICKS)
	_square(foot, reach - 1, 0, height - 1, Starter.AIR)
	_square(foot, reach + 1, height, height + 1, Starter.COBBLESTONE)
	_battlements(foot, reach + 1, height + 2)
	for side in SIDES:
		var slit := foot + side * reach + Vector3i.UP * (height - 6)
		_layer.fill_box(slit, slit + Vector3i.UP * 2, Starter.AIR)
	for rise in 2 * reach:
		@warning_ignore("integer_division")
		_square(foot, reach - 1 - rise / 2, height + 2, height + 2 + rise, Starter.ROOF_TILES)


func _keep() -> void:
	for storey in range(1, STOREYS):
		_storey(storey * STOREY)
	var top := STOREYS * STOREY
	_square(Vector3i.ZERO, KEEP + 2, top, top + 1, Starter.COBBLESTONE)
	_battlements(Vector3i.ZERO, KEEP + 2, top + 2)
	for rise in KEEP:
		_square(Vector3i.ZERO, KEEP - 1 - rise, top + 2, top + 2 + rise, Starter.ROOF_TILES)
	for foot in corners(KEEP):
		_square(foot, 1, 0, top - 1, Starter.STONE_BRICKS)


func _storey(y: int) -> void:
	_square(Vector3i.ZERO, KEEP, y, y, Starter.STONE_BRICKS)
	_square(Vector3i.ZERO, KEEP, y + 1, y + STOREY - 1, Starter.PLASTER)
	for side in SIDES:
		var along := Vector3i(side.z, 0, side.x)
		for window: int in [-3, 0, 3]:
			var sill := side * KEEP + along * window + Vector3i.UP * (y + 2)
			_layer.fill_box(sill, sill + Vector3i.UP * 2, Starter.GLASS)
	_square(Vector3i.ZERO, KEEP - 1, y + 1, y + STOREY - 1, Starter.AIR)
	_square(Vector3i.ZERO, KEEP - 1, y, y, Starter.PLANKS)


func _battlements(middle: Vector3i, reach: int, y: int) -> void:
	for side in SIDES:
		for step in range(-reach, reach, 2):
			var cell := middle + side * reach + Vector3i(side.z * step, y, -side.x * step)
			_layer.set_voxel(cell, Starter.STONE_BRICKS)


## Fills the cells within [param reach] of an upright line, between two heights.
func _square(middle: Vector3i, reach: int, low: int, high: int, block_id: int) -> void:
	var from := middle + Vector3i(-reach, low, -reach)
	_layer.fill_box(from, middle + Vector3i(reach, high, reach), block_id)
