extends RefCounted
## Generates a valley with a lake, woods and snowy peaks.

const HALF_SIDE := 88
const BOTTOM := -12
## The top cells of the lake.
const WATER_LEVEL := -1
const TREE_LINE := 14
const SNOW_LINE := 26
const LAKE := Vector2(6, 8)
## The cell above the middle of a level place to build on.
const CLEARING := Vector3i(-13, 2, -6)
const CLEARING_RADIUS := 9.0
const LOOKOUT := Vector2i(-2, -20)
const TREE_SPACING := 7
const SEED := 7

var land: VoxelLayer

var _water: VoxelLayer
var _rolling := FastNoiseLite.new()
var _ridges := FastNoiseLite.new()
var _growth := FastNoiseLite.new()
var _random := RandomNumberGenerator.new()


func _init(world: VoxelWorld) -> void:
	# The land hides the water layer below it, so a hole dug in the shore is full at once.
	_water = world.add_layer("Water")
	land = world.add_layer("Land")
	_random.seed = SEED
	_tune(_rolling, 0.022, 3)
	_tune(_ridges, 0.016, 3)
	_ridges.fractal_type = FastNoiseLite.FRACTAL_RIDGED
	_tune(_growth, 0.04, 1)
	for x in range(-HALF_SIDE, HALF_SIDE):
		for z in range(-HALF_SIDE, HALF_SIDE):
			_fill_column(_surface(x, z))
	for x in range(-HALF_SIDE + 3, HALF_SIDE - TREE_SPACING, TREE_SPACING):
		for z in range(-HALF_SIDE + 3, HALF_SIDE - TREE_SPACING, TREE_SPACING):
			_try_tree(_surface(x + _random.randi_range(0, 4), z + _random.randi_range(0, 4)))


## A point on the ground with a view of the clearing and the lake.
func lookout() -> Vector3:
	return Vector3(_surface(LOOKOUT.x, LOOKOUT.y)) + Vector3(0.5, 1.0, 0.5)


func _tune(noise: FastNoiseLite, frequency: float, octaves: int) -> void:
	noise.seed = _random.randi() >> 1
	noise.frequency = frequency
	noise.fractal_octaves = octaves


## The top cell of a column.
func _surface(x: int, z: int) -> Vector3i:
	var at := Vector2(x, z)
	var rolling := _rolling.get_noise_2dv(at)
	var from_lake := at.distance_to(LAKE) + rolling * 20.0
	var height := lerpf(-6.0, 3.0, smoothstep(2.0, 34.0, from_lake))
	height += smoothstep(24.0, 52.0, from_lake) * (2.0 + rolling * 8.0)
	# Mountains all around hide the edge of the world.
	height += smoothstep(50.0, 86.0, at.length()) * (15.0 + _ridges.get_noise_2dv(at) * 20.0)
	height = lerpf(5.2, height, minf(at.distance_to(LOOKOUT) / 8.0, 1.0))
	var wildness := smoothstep(CLEARING_RADIUS, CLEARING_RADIUS + 6.0, _from_clearing(x, z))
	return Vector3i(x, floori(lerpf(CLEARING.y - 0.5, height, wildness)), z)


func _from_clearing(x: int, z: int) -> float:
	return Vector2(x - CLEARING.x, z - CLEARING.z).length()


func _fill_column(top: Vector3i) -> void:
	var bottom := Vector3i(top.x, BOTTOM, top.z)
	var growth := _growth.get_noise_2d(top.x, top.z)
	var altitude := top.y + growth * 4.0
	land.fill_box(bottom, top, Starter.STONE)
	if top.y <= WATER_LEVEL:
		land.fill_box(top + Vector3i.DOWN * 2, top, Starter.SAND)
		_water.fill_box(bottom, Vector3i(top.x, WATER_LEVEL, top.z), Starter.WATER)
	elif altitude > SNOW_LINE:
		land.fill_box(top + Vector3i.DOWN, top, Starter.SNOW)
	elif altitude <= TREE_LINE:
		land.fill_box(top + Vector3i.DOWN * 3, top, Starter.DIRT)
		land.set_voxel(top, Starter.GRASS)
		_try_plant(top + Vector3i.UP, growth)


func _try_plant(cell: Vector3i, growth: float) -> void:
	var roll := _random.randf()
	if roll < 0.04:
		land.set_voxel(cell, Starter.POPPY if growth > 0.0 else Starter.DAISY)
	elif roll < 0.17 + growth * 0.1:
		land.set_voxel(cell, Starter.TALL_GRASS)


func _try_tree(ground: Vector3i) -> void:
	var is_in_the_way := (
		_from_clearing(ground.x, ground.z) < CLEARING_RADIUS + 2.0
		or Vector2i(ground.x, ground.z).distance_to(LOOKOUT + Vector2i(0, 6)) < 15.0
	)
	if is_in_the_way or land.get_voxel(ground) != Starter.GRASS:
		return
	if _random.randf() < 0.65 + _growth.get_noise_2d(ground.x, ground.z):
		var grow := Trees.pine if ground.y > 4 else Trees.oak
		grow.call(land, ground + Vector3i.UP, _random)
