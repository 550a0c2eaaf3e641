extends RefCounted
## The exhibits around the shelves: merged cells, damage, glass and water, and smoothing.

const Signs := preload("signs.gd")

## The first cell of each exhibit.
const MERGED := Vector3i(3, 0, 0)
const DAMAGED := Vector3i(-2, 0, 0)
const TANK := Vector3i(4, 4, 12)
const HILL := Vector3i(-6, 4, 19)
const HILL_RADIUS := 9
const HILL_HEIGHT := 6.0

var _world: VoxelWorld
var _layer: VoxelLayer


func _init(world: VoxelWorld, layer: VoxelLayer) -> void:
	_world = world
	_layer = layer


func build() -> void:
	_merged_cells()
	_damage()
	_tank()
	_hill()


func _merged_cells() -> void:
	var across := VoxelTransform.TURN_90
	var opposite := VoxelTransform.TURN_270 | VoxelTransform.FLIP_Y
	var pairs: Array[Vector4i] = [
		Vector4i(Starter.STONE_SLAB, 0, Starter.WOOD_SLAB, VoxelTransform.FLIP_Y),
		Vector4i(Starter.STONE_RAMP, across, Starter.ROOF_RAMP, opposite),
		Vector4i(Starter.STONE_SLAB, 0, Starter.WOOD_POST, 0),
	]
	for index in pairs.size():
		var cell := MERGED + Vector3i.RIGHT * index * 2
		_layer.set_voxel(cell, pairs[index].x, pairs[index].y)
		_layer.merge_voxel(cell, pairs[index].z, pairs[index].w)
	_placard("Merged cells", MERGED + Vector3i.RIGHT * 2)


func _damage() -> void:
	var material := ShaderMaterial.new()
	material.shader = preload("damage.gdshader")
	var block := ToughBlock.new()
	block.resource_name = "soft_rock"
	block.tile = _world.block_set.get_block(Starter.SAND).tile
	block.material = material
	_world.block_set.add_block(block)
	for blows in 6:
		var cell := DAMAGED + Vector3i.LEFT * blows
		_layer.set_voxel(cell, block.id)
		_layer.set_user_data(cell, blows * block.damage_per_blow)
	_placard("Damage from the user byte: dig here", DAMAGED + Vector3i.LEFT * 3)


func _tank() -> void:
	_layer.fill_box(TANK, TANK + Vector3i(5, 0, 5), Starter.STONE_BRICKS)
	_layer.fill_box(TANK + Vector3i.UP, TANK + Vector3i(5, 3, 5), Starter.GLASS)
	_layer.fill_box(TANK + Vector3i(1, 0, 1), TANK + Vector3i(4, 0, 4), Starter.SAND)
	_layer.fill_box(TANK + Vector3i(1, 1, 1), TANK + Vector3i(4, 2, 4), Starter.WATER)
	_layer.fill_box(TANK + Vector3i(1, 3, 1), TANK + Vector3i(4, 3, 4), Starter.AIR)
	_layer.set_voxel(TANK + Vector3i(2, 1, 2), Starter.LAMP)
	_title("Glass and water", TANK, Vector3(2.5, 4.4, 0.0))


func _hill() -> void:
	for x in range(-HILL_RADIUS, HILL_RADIUS + 1):
		for z in range(-HILL_RADIUS, HILL_RADIUS + 1):
			var height := HILL_HEIGHT * smoothstep(HILL_RADIUS + 1.0, 0.0, Vector2(x, z).length())
			var foot := HILL + Vector3i(x, 0, z)
			if height >= 0.5:
				_layer.fill_box(foot, foot + Vector3i.UP * roundi(height - 1.0), Starter.GRASS)
	var reach := Vector3i(HILL_RADIUS, 0, HILL_RADIUS)
	var low := HILL - reach + Vector3i.DOWN
	var high := HILL + reach + Vector3i.UP * ceili(HILL_HEIGHT)
	# Slopes would show the soil on the sides of the grass.
	for cell in _layer.find_cells(low, high, Starter.GRASS):
		_layer.set_tile(cell, _world.block_set.get_block(Starter.GRASS).tile)
	_layer.smooth_box(low, high, VoxelWord.POINT_SMOOTH_XYZ)
	_title("Smoothing", HILL, Vector3(0.0, 4.4, -7.0))


## Text that leans on the foot of an exhibit.
func _placard(text: String, cell: Vector3i) -> void:
	var label := Signs.add(_world, text, _world.map_to_local(cell) + Vector3(0.0, -0.3, -0.9), 0.32)
	label.rotation.x = -0.7


func _title(text: String, cell: Vector3i, offset: Vector3) -> void:
	Signs.add(_world, text, _world.map_to_local(cell) + offset)
