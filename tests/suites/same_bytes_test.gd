extends "res://support/world_suite.gd"
## Terrain, light, ticks and saves give the same bytes on every platform, with threads or without.
## The checksums are those of Linux on x86-64.

const ALSO_WITHOUT_THREADS := true
const STARTER := "res://addons/voxel_arena/starter/"
const LOW := Vector3i(-12, -2, -12)
const HIGH := Vector3i(12, 14, 12)

var blocks: VoxelBlockSet = load(STARTER + "starter_blocks.tres")


func _ready():
	super()
	world.block_set = blocks


func test_terrain():
	var noise := VoxelTerrainSource.new()
	noise.height_noise = FastNoiseLite.new()
	var sums := []
	for source in [VoxelTerrainSource.new(), noise, load(STARTER + "starter_world.tres")]:
		ground.source = source
		var cells := PackedInt32Array()
		for place in [ORIGIN, Vector3i(-700, 0, 450), Vector3i(8_000_000, 0, -3_000_000)]:
			place.y = source.get_height(place.x, place.z)
			cells.append_array(ground.get_box(place - Vector3i(16, 48, 16), place + HIGH))
		sums.append(_md5(cells.to_byte_array()))
	check_eq(
		sums,
		[
			"1120265b7ff9a20a0edf7d8456e992a9",
			"55d0a4218c552f1ec094508b9839f7c5",
			"11744eb0ab566b69d6e7c3b1a4285006"
		]
	)


func test_light():
	_build_yard()
	world.lighting = true
	world.flush()
	var levels := PackedByteArray()
	for cell in _cells():
		var light := world.get_block_light(cell)
		levels.append_array([world.get_sky_light(cell), light.x, light.y, light.z])
	check(levels.count(14) > 0)
	check_eq(_md5(levels), "9ce421acc5e954a35c46711b9db76dde")


func test_ticks():
	_build_yard()
	world.step(60)
	var levels := PackedByteArray(_cells().map(ground.get_fluid_level))
	check(levels.count(3) > 0)
	check_eq(
		_md5(levels + ground.get_box(LOW, HIGH).to_byte_array()), "229eecd351c5d4216f894ddda0c84c4c"
	)


func test_saves():
	_build_yard()
	ground.set_cell_metadata(ORIGIN, {name = "Größe 世界", weight = 0.1})
	world.explode(Vector3i(4, 0, 5), 3.7, 5.0)
	check_eq(world.save_to_file(temp_path("yard.vxa")), OK)
	check_eq(FileAccess.get_md5(temp_path("yard.vxa")), "efa452f8226a3400e4f568cfc4199219")


func _build_yard():
	ground.fill_box(LOW, Vector3i(12, -1, 12), 3)
	ground.fill_box(Vector3i(-8, 5, -8), Vector3i(2, 5, 8), 10)
	ground.fill_sphere(Vector3i(6, 10, -5), 2.6, blocks.find_block("sand").id)
	var names := ["water", "lava", "torch", "red_lamp", "glass", "leaves", "stone_stairs"]
	for index in 40:
		var cell := Vector3i(index * 7 % 19 - 9, index % 4, index * 11 % 17 - 8)
		ground.set_voxel(cell, blocks.find_block(names[index % names.size()]).id)


func _cells() -> Array:
	var cells := []
	for z in range(LOW.z, HIGH.z):
		for y in range(0, 7):
			for x in range(LOW.x, HIGH.x):
				cells.append(Vector3i(x, y, z))
	return cells


func _md5(bytes: PackedByteArray) -> String:
	return bytes.hex_encode().md5_text()
