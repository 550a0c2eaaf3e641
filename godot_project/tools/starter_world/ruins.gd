## Builds the starter world's ruins. A root is the middle of the floor, which lies in the ground.

const UP := Vector3i.UP
const CORNERS: Array[Vector3i] = [
	Vector3i(1, 0, 1), Vector3i(-1, 0, 1), Vector3i(-1, 0, -1), Vector3i(1, 0, -1)
]


static func hall(layer: VoxelLayer, root: Vector3i, random: RandomNumberGenerator) -> void:
	layer.fill_box(root - Vector3i(6, 0, 10), root + Vector3i(6, 0, 10), Starter.STONE_BRICKS)
	for z in range(-10, 11):
		for x in range(-6, 7):
			if absi(x) == 6 or absi(z) == 10:
				var height := roundi(5.0 + z * 0.35 + 2.0 * sin(x * 0.7 + z * 0.5))
				height += (6 - absi(x)) if z == 10 else 0
				var foot := root + Vector3i(x, 0, z)
				layer.fill_box(foot, foot + UP * maxi(height, 1), Starter.STONE_BRICKS)
	for z: int in [-6, -2, 2, 6]:
		layer.fill_box(root + Vector3i(-6, 2, z), root + Vector3i(6, 4, z), Starter.AIR)
		for x: int in [-3, 3]:
			var foot := root + Vector3i(x, 0, z)
			layer.fill_box(foot, foot + UP * random.randi_range(1, 6), Starter.STONE_BRICKS)
	layer.fill_box(root + Vector3i(-1, 1, -10), root + Vector3i(1, 8, -10), Starter.AIR)
	layer.fill_sphere(root + Vector3i(0, 8, 10), 1.5, Starter.AIR)
	_weather(layer, random)
	chest(layer, root + Vector3i(0, 1, 8), {"iron_ore": 5, "torch": 8})


static func tower(layer: VoxelLayer, root: Vector3i, random: RandomNumberGenerator) -> void:
	for z in range(-4, 5):
		for x in range(-4, 5):
			var foot := root + Vector3i(x, 0, z)
			var out := Vector2(x, z).length()
			if out < 4.6:
				var height := 0 if out < 3.2 else 17 + x + random.randi_range(0, 2)
				layer.fill_box(foot, foot + UP * height, Starter.STONE_BRICKS)
	layer.fill_box(root + UP, root + Vector3i(0, 2, -4), Starter.AIR)
	for y: int in [6, 11]:
		layer.fill_box(root + Vector3i(-4, y, 0), root + Vector3i(4, y + 1, 0), Starter.AIR)
		layer.fill_box(root + Vector3i(0, y, -4), root + Vector3i(0, y + 1, 4), Starter.AIR)
	_weather(layer, random)
	chest(layer, root + Vector3i(0, 1, 2), {"coal_ore": 12, "ladder": 16})


static func pyramid(layer: VoxelLayer, root: Vector3i, _random: RandomNumberGenerator) -> void:
	for y in 16:
		var half := Vector3i(15 - y, 0, 15 - y)
		layer.fill_box(root + UP * y - half, root + UP * y + half, Starter.SANDSTONE)
	layer.set_voxel(root + UP * 15, Starter.GOLD_ORE)
	layer.fill_box(root + Vector3i(-2, 1, -15), root + Vector3i(2, 5, -10), Starter.SANDSTONE)
	layer.fill_box(root + Vector3i(-1, 1, -15), root + Vector3i(1, 3, 0), Starter.AIR)
	layer.fill_box(root + Vector3i(-4, 1, -4), root + Vector3i(4, 5, 4), Starter.AIR)
	for corner in CORNERS:
		layer.set_voxel(root + corner * 4 + UP, Starter.TORCH)
	chest(layer, root + Vector3i(0, 1, 3), {"gold_ore": 9})


static func crypt(layer: VoxelLayer, root: Vector3i, random: RandomNumberGenerator) -> void:
	layer.fill_box(root - Vector3i(6, 0, 8), root + Vector3i(6, 6, 8), Starter.STONE_BRICKS)
	layer.fill_box(root - Vector3i(5, -1, 7), root + Vector3i(5, 5, 7), Starter.AIR)
	for corner in CORNERS:
		layer.fill_box(root + corner * 3, root + corner * 3 + UP * 5, Starter.STONE_BRICKS)
	_weather(layer, random)
	layer.set_voxel(root + UP * 6, Starter.PURPLE_LAMP)
	chest(layer, root + UP, {"crystal_ore": 3, "gold_ore": 4})


## Its metadata has what it holds, as counts by the names of blocks.
static func chest(layer: VoxelLayer, cell: Vector3i, items: Dictionary) -> void:
	layer.set_voxel(cell, Starter.CHEST, VoxelTransform.TURN_180)
	layer.set_cell_metadata(cell, {"items": items})


static func _weather(layer: VoxelLayer, random: RandomNumberGenerator) -> void:
	for cell in layer.get_used_cells():
		if random.randf() < 0.45 - cell.y * 0.02:
			layer.set_voxel(cell, Starter.MOSSY_COBBLESTONE)
