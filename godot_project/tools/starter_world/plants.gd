## Builds what the starter world scatters. A root is the cell above the ground.

const UP := Vector3i.UP
const SIDES: Array[Vector3i] = [Vector3i.LEFT, Vector3i.FORWARD, Vector3i.RIGHT, Vector3i.BACK]
## Of a pine's layers, from its tip.
const PINE_RADII: Array[float] = [0, 0, 1, 1.5, 1, 2, 1.5, 2.5, 2, 3.2]


static func great_oak(layer: VoxelLayer, root: Vector3i, random: RandomNumberGenerator) -> void:
	var top := root + UP * 10
	var ends: Array[Vector3i] = []
	layer.fill_sphere(top, 3.7, Starter.LEAVES)
	for side in SIDES:
		var aside := Vector3i(side.z, 0, side.x) * random.randi_range(-2, 2)
		ends.append(top + side * 3 + aside - UP * random.randi_range(1, 3))
		layer.fill_sphere(ends.back(), 2.7, Starter.LEAVES)
		layer.fill_box(root + side, root + side + UP * random.randi_range(1, 2), Starter.LOG)
	for end in ends:
		layer.fill_line(root + UP * 4, end, Starter.LOG)
	layer.fill_box(root, top, Starter.LOG)


static func birch(layer: VoxelLayer, root: Vector3i, _random: RandomNumberGenerator) -> void:
	layer.fill_sphere(root + UP * 6, 2.3, Starter.BIRCH_LEAVES)
	layer.fill_sphere(root + UP * 8, 1.5, Starter.BIRCH_LEAVES)
	layer.fill_box(root, root + UP * 7, Starter.BIRCH_LOG)


static func bush(layer: VoxelLayer, root: Vector3i, _random: RandomNumberGenerator) -> void:
	_disc(layer, root, 1.5, Starter.LEAVES)
	layer.fill_box(root + UP, root + UP + Vector3i.RIGHT, Starter.LEAVES)


static func fallen_log(layer: VoxelLayer, root: Vector3i, _random: RandomNumberGenerator) -> void:
	for x in range(-1, 3):
		layer.set_voxel(root + Vector3i.RIGHT * x, Starter.LOG, VoxelTransform.TIP_Z)
	layer.set_voxel(root + UP, Starter.MUSHROOM)


static func pine(layer: VoxelLayer, root: Vector3i, _random: RandomNumberGenerator) -> void:
	var tip := root + UP * 12
	for down in PINE_RADII.size():
		_disc(layer, tip - UP * down, PINE_RADII[down], Starter.PINE_LEAVES)
	layer.fill_box(root, tip - UP * 3, Starter.LOG)


static func snowy_pine(layer: VoxelLayer, root: Vector3i, random: RandomNumberGenerator) -> void:
	pine(layer, root, random)
	for cell in layer.get_used_cells():
		if layer.get_voxel(cell + UP) == Starter.AIR and random.randf() < 0.45:
			layer.set_voxel(cell, Starter.SNOW)


static func cactus(layer: VoxelLayer, root: Vector3i, _random: RandomNumberGenerator) -> void:
	layer.fill_box(root, root + UP * 5, Starter.CACTUS)
	for arm: Vector3i in [Vector3i(2, 2, 0), Vector3i(-2, 3, 0)]:
		layer.fill_box(root + UP * arm.y, root + arm, Starter.CACTUS)
		layer.set_voxel(root + arm + UP, Starter.CACTUS)


static func boulder(layer: VoxelLayer, root: Vector3i, _random: RandomNumberGenerator) -> void:
	layer.fill_sphere(root, 2.3, Starter.STONE)
	layer.fill_sphere(root + Vector3i(2, 0, 1), 1.5, Starter.MOSSY_COBBLESTONE)


static func ice_spire(layer: VoxelLayer, root: Vector3i, _random: RandomNumberGenerator) -> void:
	for y in 11:
		_disc(layer, root + UP * y, 2.6 - y * 0.25, Starter.ICE)


## A tower of rock with a flat top, and a lower one beside it.
static func butte(layer: VoxelLayer, root: Vector3i, random: RandomNumberGenerator) -> void:
	for y in 24:
		var radius := 4.2 + 9.0 / (1.5 + maxi(y - 4, 0)) + random.randf() * 0.8
		_disc(layer, root + UP * y, radius, Starter.SANDSTONE)
		if y < 15:
			_disc(layer, root + Vector3i(5, y, 3), radius - 1.8, Starter.SANDSTONE)


static func _disc(layer: VoxelLayer, middle: Vector3i, radius: float, block: int) -> void:
	for z in range(-floori(radius), floori(radius) + 1):
		var half := floori(sqrt(radius * radius - z * z))
		layer.fill_box(middle + Vector3i(-half, 0, z), middle + Vector3i(half, 0, z), block)
