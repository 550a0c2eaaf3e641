extends "harness.gd"
## Falling sand and a dam break, with the starter blocks.

const STONE := 3
const SAND := 6
const WATER := 16
const GRAINS := 4096
const TICKS := 32
## The dam break: this many steps, of a lake that is this long.
const TERRACES := 20
const DAM_LENGTH := 768

var world: VoxelWorld
var layer: VoxelLayer


func load_world() -> void:
	world = VoxelWorld.new()
	world.block_set = load("res://addons/voxel_arena/starter/starter_blocks.tres")
	world.collision_enabled = collision
	layer = world.add_layer()
	root.add_child(world)


func is_idle() -> bool:
	return world.is_idle()


## The mean of a tick, with a frame between any two. `grains` is sheet, cube or rain.
func test_sand() -> void:
	for is_scripted: bool in [false, true]:
		load_world()
		layer.fill_box(Vector3i(0, -1, 0), Vector3i(63, -1, 63), STONE)
		var grains := _grains()
		for cell in grains:
			layer.set_voxel(cell, SAND)
		var tick: Callable = _scripted_tick.bind(grains) if is_scripted else world.step
		tick.call()
		var total := 0.0
		for count in TICKS:
			await rest(5.0)
			var start := now_ms()
			tick.call()
			total += now_ms() - start
		assert(layer.voxel_count == 64 * 64 + GRAINS and layer.get_voxel(_grains()[-1]) == 0)
		figures["script_ms" if is_scripted else "tick_ms"] = total / TICKS
		world.free()


## A lake pours down a flight of terraces, at 20 ticks and 60 frames a second.
func test_dam() -> void:
	load_world()
	var far := Vector3i(0, 0, DAM_LENGTH - 1)
	for terrace in TERRACES:
		var corner := Vector3i(3 * terrace, -4 * terrace - 1, 0)
		layer.fill_box(corner + Vector3i(0, -4, 0), corner + far + Vector3i(2, 0, 0), STONE)
	layer.fill_box(Vector3i(-9, -1, -1), far + Vector3i(0, 8, 1), STONE)
	layer.fill_box(Vector3i(-8, 0, 0), far + Vector3i(-1, 7, 0), WATER)
	world.ticks_per_second = 20
	await rest(500.0)
	Engine.max_fps = 60
	layer.fill_box(Vector3i.ZERO, far + Vector3i(0, 8, 0), 0)
	await _time_flow()


## A field of 4,096 springs, whose last step changes over 100,000 cells.
func test_springs() -> void:
	load_world()
	layer.fill_box(Vector3i(-8, -1, -8), Vector3i(967, -1, 967), STONE)
	world.ticks_per_second = 20
	await rest(500.0)
	Engine.max_fps = 60
	for z in range(0, 960, 15):
		for x in range(0, 960, 15):
			layer.set_voxel(Vector3i(x, 0, z), WATER)
	await _time_flow()


## Until no cell has been wetted for two seconds.
func _time_flow() -> void:
	var before := layer.voxel_count
	var count := before
	var start := now_ms()
	var last_change := start
	var work := []
	var busy_frames := 0
	while now_ms() < last_change + 2000.0:
		await process_frame
		work.append(world.get_stats().last_frame_usec / 1000.0)
		if layer.voxel_count != count:
			count = layer.voxel_count
			last_change = now_ms()
			busy_frames = work.size()
	work.resize(busy_frames)
	work.sort()
	figures.wetted = count - before
	figures.seconds = (last_change - start) / 1000.0
	figures.budget_p99 = work[int(work.size() * 0.99)] / world.frame_budget_ms
	figures.longest_work_ms = work[-1]


## From the bottom up.
func _grains() -> Array[Vector3i]:
	var cells: Array[Vector3i] = []
	for index in GRAINS:
		match options.grains:
			"sheet":
				cells.append(Vector3i(index % 64, 50, index >> 6))
			"cube":
				cells.append(Vector3i(index % 16, 50 + (index >> 8), (index >> 4) % 16))
			"rain":
				cells.append(
					Vector3i(index % 64, 50 + Scenes.cell_hash(index, 1, 0) % 64, index >> 6)
				)
	cells.sort_custom(func(a: Vector3i, b: Vector3i) -> bool: return a.y < b.y)
	return cells


## The same rule for one layer: through air and water, with the voxel's turn and metadata.
func _scripted_tick(grains: Array[Vector3i]) -> void:
	for index in grains.size():
		var cell := grains[index]
		var below := cell + Vector3i.DOWN
		var displaced := layer.get_voxel(below)
		if displaced == 0 or displaced == WATER:
			var metadata: Variant = layer.get_cell_metadata(cell)
			layer.set_packed(below, layer.get_packed(cell))
			if metadata != null:
				layer.set_cell_metadata(below, metadata)
			layer.set_voxel(cell, displaced)
			grains[index] = below
