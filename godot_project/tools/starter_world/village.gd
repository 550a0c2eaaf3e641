## Builds the starter world's village. Its root is the middle of its square, and lies in the ground.

const Ruins := preload("ruins.gd")

const UP := Vector3i.UP
## For each house: the cell before its door, the way that it faces, half of its width and its depth,
## the height of its walls, and their block.
const HOUSES: Array[Array] = [
	[Vector3i(-14, 0, 3), Vector3.FORWARD, 4, 7, 4, Starter.PLASTER],
	[Vector3i(-15, 0, -3), Vector3.BACK, 3, 7, 3, Starter.PLANKS],
	[Vector3i(15, 0, -3), Vector3.BACK, 4, 10, 7, Starter.PLASTER],
	[Vector3i(3, 0, -22), Vector3.LEFT, 3, 6, 3, Starter.BRICK],
	[Vector3i(-3, 0, -20), Vector3.RIGHT, 3, 8, 6, Starter.PLASTER],
	[Vector3i(-3, 0, 20), Vector3.RIGHT, 3, 7, 3, Starter.BRICK],
]


static func build(layer: VoxelLayer, root: Vector3i, random: RandomNumberGenerator) -> void:
	for z in range(-27, 28):
		for x in range(-27, 28):
			var from_road := mini(absi(x), absi(z))
			var cell := root + Vector3i(x, 0, z)
			if Vector2(x, z).length() < 6.5:
				layer.set_voxel(cell, Starter.COBBLESTONE if random.randf() < 0.7 else Starter.PATH)
			elif from_road < 2 or from_road == 2 and random.randf() < 0.3:
				layer.set_voxel(cell, Starter.PATH)
			elif random.randf() < 0.05:
				var flowers := [Starter.TALL_GRASS, Starter.POPPY, Starter.DAISY]
				layer.set_voxel(cell + UP, flowers[random.randi() % flowers.size()])
	for house in HOUSES:
		_place_house(layer, root, house)
	_well(layer, root)
	_field(layer, root + Vector3i(15, 0, 12))
	for corner in Ruins.CORNERS:
		layer.fill_box(root + corner * 5 + UP, root + corner * 5 + UP * 3, Starter.WOOD_POST)
		layer.set_voxel(root + corner * 5 + UP * 4, Starter.TORCH)
	for tree: Vector3i in [Vector3i(-21, 1, 20), Vector3i(20, 1, -22), Vector3i(-21, 1, -20)]:
		Trees.oak(layer, root + tree, random)


static func _place_house(layer: VoxelLayer, root: Vector3i, house: Array) -> void:
	var own := VoxelLayer.new()
	var half: int = house[2]
	var depth: int = house[3]
	_house(own, half, depth, house[4], house[5])
	# A box with the doorstep in its middle, which no turn moves.
	var reach := Vector3i(1, 0, 1) * (maxi(half, depth) + 2)
	var pattern := own.copy(-reach, reach + UP * 20)
	own.free()
	var facing: Vector3 = house[1]
	var step: Vector3i = root + house[0]
	var across := Vector3i(facing.cross(Vector3.UP)) * half
	layer.fill_box(step + UP - across, step + UP + across - Vector3i(facing) * depth, Starter.AIR)
	var turns := [Vector3.FORWARD, Vector3.LEFT, Vector3.BACK, Vector3.RIGHT].find(facing)
	layer.paste(pattern, step - reach, turns)


## Its doorstep is at the origin, and it faces -Z.
static func _house(layer: VoxelLayer, half: int, depth: int, height: int, wall: int) -> void:
	layer.fill_box(Vector3i(-half, 0, 1), Vector3i(half, height, depth), wall)
	layer.fill_box(Vector3i(-half, 0, 1), Vector3i(half, 1, depth), Starter.COBBLESTONE)
	for y in range(2, height, 3):
		layer.fill_box(Vector3i(-half, y, 3), Vector3i(half, y, depth - 2), Starter.GLASS)
		for x: int in [-2, 2]:
			layer.fill_box(Vector3i(x, y, 1), Vector3i(x, y, depth), Starter.GLASS)
	layer.fill_box(Vector3i(1 - half, 1, 2), Vector3i(half - 1, height, depth - 1), Starter.AIR)
	layer.fill_box(Vector3i(1 - half, 0, 2), Vector3i(half - 1, 0, depth - 1), Starter.PLANKS)
	for z: int in [1, depth]:
		for x in range(-half, half + 1):
			layer.set_voxel(Vector3i(x, height + 1, z), Starter.LOG, VoxelTransform.TIP_Z)
		for x: int in [-half, half]:
			layer.fill_box(Vector3i(x, 1, z), Vector3i(x, height, z), Starter.LOG)
	for y: int in [1, 2]:
		layer.set_voxel(Vector3i(0, y, 1), Starter.DOOR)
	layer.set_voxel(Vector3i.ZERO, Starter.PATH)
	layer.set_voxel(Vector3i(0, 3, 0), Starter.WOOD_SLAB)
	layer.set_voxel(Vector3i(half - 1, 1, depth - 1), Starter.CRATE)
	layer.set_voxel(Vector3i(half - 1, 2, depth - 1), Starter.TORCH)
	Ruins.chest(layer, Vector3i(1 - half, 1, depth - 1), {"wheat": depth, "planks": 4 * half})
	_roof(layer, half, depth, height + 1)


static func _roof(layer: VoxelLayer, half: int, depth: int, eaves: int) -> void:
	for rise in half + 1:
		var y := eaves + rise
		var out := half + 1 - rise
		for side: int in [-1, 1]:
			var uphill := VoxelTransform.facing(Vector3.LEFT * side)
			var underside := VoxelTransform.facing(Vector3.RIGHT * side) | VoxelTransform.FLIP_Y
			for z in depth + 2:
				layer.set_voxel(Vector3i(out * side, y, z), Starter.ROOF_RAMP, uphill)
				if rise > 0 and z in [1, depth]:
					layer.fill_box(
						Vector3i(0, y, z), Vector3i((out - 1) * side, y, z), Starter.PLANKS
					)
				elif rise > 0 or z not in [1, depth]:
					layer.set_voxel(Vector3i((out - 1) * side, y, z), Starter.ROOF_RAMP, underside)
	var ridge := Vector3i(0, eaves + half, 0)
	layer.fill_box(ridge, ridge + Vector3i.BACK * (depth + 1), Starter.ROOF_TILES)
	layer.fill_box(ridge + UP, ridge + UP + Vector3i.BACK * (depth + 1), Starter.ROOF_SLAB)
	layer.fill_box(Vector3i(2, eaves, depth - 1), ridge + Vector3i(2, 2, depth - 1), Starter.BRICK)


static func _well(layer: VoxelLayer, middle: Vector3i) -> void:
	var half := Vector3i(1, 0, 1)
	layer.fill_box(middle - half, middle + half + UP, Starter.STONE_BRICKS)
	layer.set_voxel(middle + UP, Starter.WATER)
	layer.fill_box(middle - half + UP * 4, middle + half + UP * 4, Starter.ROOF_SLAB)
	layer.set_voxel(middle + UP * 4, Starter.ROOF_TILES)
	for corner in Ruins.CORNERS:
		layer.fill_box(middle + corner + UP * 2, middle + corner + UP * 3, Starter.WOOD_POST)


static func _field(layer: VoxelLayer, middle: Vector3i) -> void:
	var half := Vector3i(8, 0, 7)
	layer.fill_box(middle - half, middle + half, Starter.PATH)
	layer.fill_box(middle - half + UP, middle + half + UP, Starter.FENCE)
	layer.erase_voxel(middle + Vector3i(0, 1, -half.z))
	for z in range(1 - half.z, half.z):
		var row := middle + Vector3i(0, 0, z)
		var out := Vector3i(half.x - 1, 0, 0)
		var is_ditch := absi(z) == 2
		layer.fill_box(row - out, row + out, Starter.WATER if is_ditch else Starter.DIRT)
		layer.fill_box(row - out + UP, row + out + UP, Starter.AIR if is_ditch else Starter.WHEAT)
