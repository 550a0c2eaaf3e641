extends "harness.gd"
## Voxel Arena. Its own options: chunk=SIDE, copies=N (of the scene, side by side), layers=N (off
## the chunk grid), look=shapes|smooth|tiled, vox=PATH, lighting=1, lamps=N, region=SIDE.

const LAMP := 9

var world: VoxelWorld
var layer: VoxelLayer
var ids: PackedInt32Array

var _longest_work_usec := 0


func prepare() -> void:
	ids = Scenes.cells(scene, Vector3i(1, size.x, size.x * size.y))


func load_world() -> void:
	_build_world()
	root.add_child(world)


func is_idle() -> bool:
	return world == null or world.is_idle()


func describe_world() -> void:
	var stats := world.get_stats()
	var voxels: int = world.get_layers().reduce(func(sum, each): return sum + each.voxel_count, 0)
	figures.triangles = stats.triangles
	figures.voxel_kb = stats.voxel_bytes / 1024.0
	figures.bytes_per_voxel = float(stats.voxel_bytes) / voxels


func set_block(cell: Vector3i, block: int) -> void:
	layer.set_voxel(cell, block)


func dig_sphere(center: Vector3i, radius: int) -> void:
	layer.fill_sphere(center, radius, 0)


## From voxels that are in place to drawn.
func test_meshing() -> void:
	prepare()
	_build_world()
	if options.get("look") == "smooth":
		layer.smooth_box(Vector3i.ZERO, size, VoxelWord.POINT_SMOOTH_XYZ)
	elif options.get("look") == "shapes":
		_scatter_shapes()
	elif options.get("look") == "tiled":
		_tile_the_surface()
	figures.mesh_ms = (await measure(root.add_child.bind(world), [])).total_ms
	describe_world()


## One edit until it shows: a lamp on the ground, its removal, and a hole in the roof of a hall.
func test_light() -> void:
	await test_meshing()
	var samples := {lamp_ms = [], removal_ms = [], roof_ms = []}
	for i in 25:
		var cell := Vector3i(24 + 51 * (i % 5), 0, 24 + 51 * (i / 5))
		cell.y = Scenes.hills_height(cell.x, cell.z)
		samples.lamp_ms.append(await _time_edit(cell, LAMP))
		samples.removal_ms.append(await _time_edit(cell, 0))
		layer.fill_box(cell - Vector3i(13, 1, 13), cell + Vector3i(13, 8, 13), 1)
		layer.fill_box(cell - Vector3i(12, 0, 12), cell + Vector3i(12, 7, 12), 0)
		samples.roof_ms.append(await _time_edit(cell + Vector3i.UP * 8, 0))
	for figure: String in samples:
		figures[figure] = median(samples[figure])


func test_files() -> void:
	await test_meshing()
	var path := "user://bench.vxa"
	var start := now_ms()
	world.save_to_file(path)
	figures.save_ms = now_ms() - start
	figures.save_kb = FileAccess.get_file_as_bytes(path).size() / 1024.0

	var other := VoxelWorld.new()
	start = now_ms()
	other.load_from_file(path)
	figures.open_ms = now_ms() - start
	figures.opened_kb = other.get_stats().voxel_bytes / 1024.0
	other.free()

	world.begin_patch()
	layer.set_voxel(Vector3i(100, 5, 100), 1)
	figures.patch_bytes = world.end_patch().to_bytes().size()


## What the world takes of the main thread while it loads, and of any thread once it is idle.
func test_budget() -> void:
	prepare()
	load_world()
	process_frame.connect(_note_work)
	await world.wait_idle()
	figures.longest_work_ms = _longest_work_usec / 1000.0
	await rest(200.0)
	var before := _worker_cpu_ms()
	_longest_work_usec = 0
	await rest(500.0)
	figures.idle_cpu_ms = _worker_cpu_ms() - before + _longest_work_usec / 1000.0


## A ball of some 30,000 voxels around the origin, edited after it was drawn.
func test_model() -> void:
	_new_world()
	root.add_child(world)
	for shell in 4:
		layer.fill_sphere(Vector3i.ZERO, 19 - 3 * shell, 1 + shell)
	await world.wait_idle()
	for step in range(-19, 20):
		layer.set_voxel(Vector3i(step, step, -step), 5)
	await world.wait_idle()
	describe_world()


func test_vox() -> void:
	_new_world()
	root.add_child(world)
	figures.load_ms = (await measure(world.import_vox.bind(options.vox), [])).total_ms
	describe_world()


func test_calls() -> void:
	_new_world()
	root.add_child(world)
	figures.set_ns = ns_per_cell(_set_packed_all)
	figures.get_ns = ns_per_cell(_get_packed_all)
	figures.set_voxel_ns = ns_per_cell(_set_voxel_all)
	figures.get_voxel_ns = ns_per_cell(_get_voxel_all)


func _time_edit(cell: Vector3i, block: int) -> float:
	await rest(20.0 + Scenes.cell_hash(cell.x, block, cell.z) % 1667 / 100.0)
	return (await measure(set_block.bind(cell, block), [])).total_ms


func _new_world() -> void:
	world = VoxelWorld.new()
	world.collision_enabled = collision
	world.chunk_size = int(options.get("chunk", "16"))
	world.collision_region_size = int(options.get("region", "256"))
	layer = world.add_layer("Ground")
	if options.has("lighting"):
		world.lighting = options.lighting == "1"
		world.block_set = VoxelBlockSet.new()
		var lamp := VoxelBlock.new()
		lamp.id = LAMP
		lamp.light_emission = 15
		lamp.light_emission_color = Color(1, 0.8, 0.5)
		world.block_set.add_block(lamp)


func _build_world() -> void:
	_new_world()
	var layers := int(options.get("layers", "1"))
	if layers > 1:
		_split_into_layers(layers)
		return
	for copy in int(options.get("copies", "1")):
		var origin := Vector3i(copy >> 1, 0, copy & 1) * size
		layer.set_box(origin, origin + size - Vector3i.ONE, ids)
	for index in int(options.get("lamps", "0")):
		var column := Vector2i(index % 100, index / 100) * 5 / 2 + Vector2i(3, 3)
		var height := Scenes.hills_height(column.x, column.y)
		layer.set_voxel(Vector3i(column.x, height - 1, column.y), LAMP)


## Slabs along Z, each in a layer that is off the chunk grid in another way.
func _split_into_layers(count: int) -> void:
	@warning_ignore("integer_division")
	var slab := Vector3i(size.x, size.y, size.z / count)
	var cells := slab.x * slab.y * slab.z
	for index in count:
		var part := world.add_layer()
		part.position = Vector3i(3, 5, 7) * (index + 1)
		var origin := Vector3i(0, 0, slab.z * index)
		var slab_ids := ids.slice(cells * index, cells * (index + 1))
		part.set_box(origin, origin + slab - Vector3i.ONE, slab_ids)


## Turns one in four of the surface's voxels into any other shape, in any orientation.
func _scatter_shapes() -> void:
	var shapes := VoxelBlock.get_shape_names().slice(1, 19)
	world.block_set = VoxelBlockSet.new()
	for index in shapes.size():
		var block := VoxelBlock.new()
		block.id = 10 + index
		block.shape = shapes[index]
		world.block_set.add_block(block)
	for z in size.z:
		for x in size.x:
			var h := Scenes.cell_hash(x, 0, z)
			if h & 3 == 0:
				var cell := Vector3i(x, Scenes.hills_height(x, z) - 1, z)
				layer.set_voxel(cell, 10 + (h >> 2) % shapes.size(), (h >> 12) % 96)


## Auto-tiles the top of the highest voxels.
func _tile_the_surface() -> void:
	var rule := VoxelTileRule.new()
	rule.match_mode = VoxelTileRule.MATCH_CORNERS_AND_SIDES
	rule.faces = 1 << 2
	rule.textures = [load("res://addons/voxel_arena/examples/road_sheet.png")]
	var block := VoxelBlock.new()
	block.tile_rules = [rule]
	world.block_set = VoxelBlockSet.new()
	world.block_set.add_block(block)


func _note_work() -> void:
	_longest_work_usec = maxi(_longest_work_usec, world.get_stats().last_frame_usec)


## 0 where the system has no `/proc`.
func _worker_cpu_ms() -> float:
	var total := 0.0
	var tasks := DirAccess.open("/proc/self/task")
	for task in tasks.get_directories() if tasks else PackedStringArray():
		var folder := "/proc/self/task/".path_join(task)
		if FileAccess.open(folder + "/comm", FileAccess.READ).get_line().begins_with("voxel-arena"):
			var times := FileAccess.open(folder + "/schedstat", FileAccess.READ).get_line()
			total += int(times.get_slice(" ", 0)) / 1e6
	return total


func _set_packed_all(block: int) -> void:
	var target := layer
	var packed := PackedVoxel.pack(block, 0)
	for z in CALLS_SIDE:
		for x in CALLS_SIDE:
			for y in CALLS_SIDE:
				target.set_packed(Vector3i(x, y, z), packed)


func _get_packed_all(_block: int) -> void:
	var target := layer
	for z in CALLS_SIDE:
		for x in CALLS_SIDE:
			for y in CALLS_SIDE:
				target.get_packed(Vector3i(x, y, z))


func _set_voxel_all(block: int) -> void:
	var target := layer
	for z in CALLS_SIDE:
		for x in CALLS_SIDE:
			for y in CALLS_SIDE:
				target.set_voxel(Vector3i(x, y, z), block)


func _get_voxel_all(_block: int) -> void:
	var target := layer
	for z in CALLS_SIDE:
		for x in CALLS_SIDE:
			for y in CALLS_SIDE:
				target.get_voxel(Vector3i(x, y, z))
