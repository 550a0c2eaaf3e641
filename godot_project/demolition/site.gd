extends RefCounted
## Builds what there is to bring down, in cells of half a metre. The ground ends below y = 0.

const HALF_WIDTH := 9
const STOREY := 7
const STOREYS := 4
const CHIMNEY := Vector3i(8, 0, 24)
const TOWER := Vector3i(-16, 0, -20)
const SIDES: Array[Vector3i] = [Vector3i.LEFT, Vector3i.RIGHT, Vector3i.FORWARD, Vector3i.BACK]

var _layer: VoxelLayer


func _init(layer: VoxelLayer) -> void:
	_layer = layer


func build() -> void:
	_square(Vector3i.ZERO, 79, -16, -4, Starter.STONE)
	_square(Vector3i.ZERO, 79, -3, -2, Starter.DIRT)
	_square(Vector3i.ZERO, 79, -1, -1, Starter.GRASS)
	_square(Vector3i.ZERO, HALF_WIDTH + 4, -1, -1, Starter.GRAVEL)
	for storey in range(1, STOREYS):
		_storey(storey * STOREY)
	_roof(STOREYS * STOREY)
	for foot in corners(HALF_WIDTH):
		_square(foot, 1, 0, STOREYS * STOREY - 1, Starter.STONE_BRICKS)
	_chimney()
	_water_tower()


static func corners(reach: int) -> Array[Vector3i]:
	var corner := Vector3i(reach, 0, reach)
	return [corner, corner * Vector3i(1, 0, -1), -corner, corner * Vector3i(-1, 0, 1)]


func _storey(y: int) -> void:
	_square(Vector3i.ZERO, HALF_WIDTH, y, y, Starter.STONE_BRICKS)
	_square(Vector3i.ZERO, HALF_WIDTH, y + 1, y + STOREY - 1, Starter.BRICK)
	for side in SIDES:
		var along := Vector3i(side.z, 0, side.x)
		for window: int in [-5, 0, 5]:
			var sill := side * HALF_WIDTH + along * window + Vector3i.UP * (y + 2)
			_layer.fill_box(sill - along, sill + along + Vector3i.UP * 3, Starter.GLASS)
	_square(Vector3i.ZERO, HALF_WIDTH - 1, y + 1, y + STOREY - 1, Starter.AIR)
	_square(Vector3i.ZERO, HALF_WIDTH - 1, y, y, Starter.PLANKS)


func _roof(y: int) -> void:
	_square(Vector3i.ZERO, HALF_WIDTH + 2, y, y, Starter.STONE_BRICKS)
	for rise in 5:
		_square(Vector3i.ZERO, HALF_WIDTH - 2 * rise, y + 1, y + 1 + rise, Starter.ROOF_TILES)


func _chimney() -> void:
	_square(CHIMNEY, 3, 0, 2, Starter.COBBLESTONE)
	_square(CHIMNEY, 2, 3, 40, Starter.BRICK)
	for band: int in [30, 34, 38]:
		_square(CHIMNEY, 2, band, band + 1, Starter.PLASTER)
	_square(CHIMNEY, 1, 1, 40, Starter.AIR)


func _water_tower() -> void:
	for leg in corners(3):
		_square(TOWER + leg, 0, 0, 15, Starter.LOG)
	_square(TOWER, 4, 16, 16, Starter.PLANKS)
	_square(TOWER, 3, 17, 23, Starter.PLANKS)
	_square(TOWER, 4, 24, 24, Starter.ROOF_SLAB)


## Fills the cells within [param reach] of an upright line, between two heights.
func _square(middle: Vector3i, reach: int, low: int, high: int, block_id: int) -> void:
	var from := middle + Vector3i(-reach, low, -reach)
	_layer.fill_box(from, middle + Vector3i(reach, high, reach), block_id)
