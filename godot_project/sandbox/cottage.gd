extends RefCounted
## Builds a cottage and a jetty, to show what the starter blocks can make. The door faces -Z.

var _layer: VoxelLayer
var _origin: Vector3i


## [param origin] is the cell above the middle of the floor.
func _init(layer: VoxelLayer, origin: Vector3i) -> void:
	_layer = layer
	_origin = origin


func build() -> void:
	_walls()
	_roof()
	_garden()
	_jetty()


func _walls() -> void:
	_box(Vector3i(-3, 0, -3), Vector3i(3, 0, 3), Starter.COBBLESTONE)
	_box(Vector3i(-3, 1, -3), Vector3i(3, 3, 3), Starter.PLASTER)
	_box(Vector3i(-3, 1, -1), Vector3i(3, 2, 1), Starter.GLASS)
	_box(Vector3i(-2, 0, -2), Vector3i(2, 3, 2), Starter.AIR)
	_box(Vector3i(-2, -1, -2), Vector3i(2, -1, 2), Starter.PLANKS)
	_box(Vector3i(-1, 0, -3), Vector3i(-1, 1, -3), Starter.AIR)
	_put(Vector3i(1, 1, -3), Starter.GLASS)
	_put(Vector3i(-1, 2, -4), Starter.WOOD_SLAB)
	_put(Vector3i(2, 0, 2), Starter.LAMP)
	_put(Vector3i(1, 0, 2), Starter.CRATE)
	for z: int in [-3, 3]:
		for x in range(-2, 3):
			_put(Vector3i(x, 3, z), Starter.LOG, VoxelTransform.TIP_Z)
		for x: int in [-3, 3]:
			_box(Vector3i(x, 0, z), Vector3i(x, 3, z), Starter.LOG)


func _roof() -> void:
	for rise in 4:
		var y := 3 + rise
		var out := 4 - rise
		if rise > 0:
			_box(Vector3i(1 - out, y, -3), Vector3i(out - 1, y, 3), Starter.PLANKS)
		for side: int in [-1, 1]:
			var uphill := VoxelTransform.facing(Vector3.LEFT * side)
			var underside := VoxelTransform.facing(Vector3.RIGHT * side) | VoxelTransform.FLIP_Y
			for z in range(-4, 5):
				_put(Vector3i(out * side, y, z), Starter.ROOF_RAMP, uphill)
			for z: int in [-4, 4]:
				_put(Vector3i((out - 1) * side, y, z), Starter.ROOF_RAMP, underside)
	_box(Vector3i(0, 6, -4), Vector3i(0, 6, 4), Starter.ROOF_TILES)
	_box(Vector3i(0, 7, -4), Vector3i(0, 7, 4), Starter.ROOF_SLAB)
	_box(Vector3i(0, 4, -3), Vector3i(0, 4, -3), Starter.GLASS)
	_box(Vector3i(2, 4, 2), Vector3i(2, 8, 2), Starter.BRICK)


func _garden() -> void:
	_path(Vector3i(-1, 0, -3), Vector3i(-1, 0, -6))
	_path(Vector3i(-1, 0, -6), Vector3i(4, 0, -5))
	_path(Vector3i(4, 0, -5), Vector3i(5, 0, 2))
	_path(Vector3i(5, 0, 1), Vector3i(8, 0, 2))
	_box(Vector3i(-6, 0, -6), Vector3i(-3, 0, -6), Starter.STONE_WALL)
	_box(Vector3i(-6, 0, -6), Vector3i(-6, 0, 2), Starter.STONE_WALL)
	for x in range(0, 3):
		_put(Vector3i(x, 0, -4), Starter.DAISY if x % 2 else Starter.POPPY)
	_lamp_post(Vector3i(-3, 1, -6), 1)


func _jetty() -> void:
	_box(Vector3i(9, -1, 1), Vector3i(20, 2, 2), Starter.AIR)
	for z: int in [1, 2]:
		_put(Vector3i(9, -1, z), Starter.WOOD_STAIRS, VoxelTransform.facing(Vector3.LEFT))
		for x in range(10, 21):
			_put(Vector3i(x, -2, z), Starter.WOOD_SLAB, VoxelTransform.FLIP_Y)
	for x: int in [14, 17, 20]:
		for z: int in [0, 3]:
			_box(Vector3i(x, -8, z), Vector3i(x, -2, z), Starter.WOOD_POST)
	_lamp_post(Vector3i(20, -1, 2), 2)


func _path(from: Vector3i, to: Vector3i) -> void:
	_box(from, to, Starter.AIR)
	_box(from + Vector3i.DOWN, to + Vector3i.DOWN, Starter.GRAVEL)


func _lamp_post(foot: Vector3i, height: int) -> void:
	_box(foot, foot + Vector3i.UP * height, Starter.WOOD_POST)
	_put(foot + Vector3i.UP * height, Starter.LAMP)


func _box(from: Vector3i, to: Vector3i, block_id: int) -> void:
	_layer.fill_box(_origin + from, _origin + to, block_id)


func _put(cell: Vector3i, block_id: int, transform := 0) -> void:
	_layer.set_voxel(_origin + cell, block_id, transform)
