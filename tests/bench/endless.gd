extends "endless_harness.gd"
## Voxel Arena with its native source: plain hills, or with `terrain=` one of the addon's own:
## default, starter, world, or decorated (the default with a script). `at=X,Z` moves the observer.
## Its other options: far=CELLS, speed=CELLS (a second, of a flight), edited=CHUNKS, lighting=1,
## ticks=RATE.

const STARTER := "res://addons/voxel_arena/starter/"
const HEADING := Vector3(0.8, 0, 0.6)
const ALTITUDE := 12
## The edited chunks: this many across the flight, and this many high.
const BAND := Vector2i(41, 16)
const LAMP := 14
const EARLY_SECONDS := 20.0

var world: VoxelWorld
var source: VoxelTerrainSource
var blocks: VoxelBlockSet
var observer: VoxelObserver

## The squares of side 16 that have a mesh.
var _drawn := {}
var _database := ""


func prepare() -> void:
	if options.has("terrain"):
		source = _terrain(options.terrain)
		blocks = load(STARTER + "starter_blocks.tres")
		return
	# The generator of Voxel Tools makes hills of one block, and nothing else.
	source = VoxelTerrainSource.new()
	source.hill_height = HILL_HEIGHT
	source.hill_width = HILL_WIDTH
	source.mountain_height = 0
	source.water_enabled = false
	source.caves_enabled = false
	source.soil_block = source.surface_block
	source.rock_block = source.surface_block


func _terrain(title: String) -> VoxelTerrainSource:
	match title:
		"starter":
			return load(STARTER + "starter_terrain.tres")
		"world":
			return load(STARTER + "starter_world.tres")
		"decorated":
			return load("res://bench/marked_terrain.gd").new()
	return VoxelTerrainSource.new()


func load_world() -> void:
	world = VoxelWorld.new()
	world.block_set = blocks
	world.collision_enabled = collision
	if options.has("lighting"):
		world.lighting = options.lighting == "1"
	if options.has("ticks"):
		world.ticks_per_second = int(options.ticks)
	world.add_layer().source = source
	observer = VoxelObserver.new()
	observer.view_distance = view_distance
	observer.collision_distance = COLLISION_DISTANCE if collision else 0
	observer.position = EYE
	if options.has("at"):
		var place: PackedFloat64Array = options.at.split_floats(",")
		observer.position += Vector3(place[0], 0, place[1])
	if options.has("far"):
		observer.far_distance = int(options.far)
	world.database_path = _database
	root.add_child(world)
	root.add_child(observer)
	await process_frame


func is_idle() -> bool:
	if options.has("far"):
		return world.get_view_progress() == 1.0
	var stats := world.get_stats()
	return stats.is_view_complete and stats.pending_chunks == 0 and stats.triangles > 0


func describe_world() -> void:
	figures.triangles = world.get_stats().triangles
	var meshes := world.get_meshes()
	for index in range(0, meshes.size(), 2):
		var box: AABB = meshes[index] * meshes[index + 1].get_aabb()
		for z in range(floori(box.position.z / 16), ceili(box.end.z / 16)):
			for x in range(floori(box.position.x / 16), ceili(box.end.x / 16)):
				_drawn[Vector2i(x, z)] = true


func height_at(x: int, z: int) -> Variant:
	return source.get_height(x, z) if Vector2i(x >> 4, z >> 4) in _drawn else null


## The cost of the whole view, near and far.
func test_horizon() -> void:
	prepare()
	await process_frame
	var memory := resident_mb()
	figures.load_ms = (await measure(load_world, [])).total_ms
	figures.memory_mb = resident_mb() - memory
	var stats := world.get_stats()
	figures.triangles = stats.triangles + stats.get("far_triangles", 0)


## The addon's share of a frame with ticks on, where only grass spreads.
func test_rest() -> void:
	prepare()
	if options.get("grass") == "1":
		blocks.find_block("grass").set_script(preload("grass.gd"))
	await measure(load_world, [])
	world.ticks_per_second = 20
	Engine.max_fps = 60
	await rest(1000.0)
	var total := 0.0
	for frame in 180:
		await process_frame
		total += world.get_stats().last_frame_usec / 1000.0
	figures.budget_share = total / 180 / world.frame_budget_ms


## In a window: what a player draws who stands on the ground and looks around, at several places.
func test_drawing() -> void:
	prepare()
	var camera := Camera3D.new()
	root.add_child(camera)
	await load_world()
	var samples := 0.0
	figures.merge({triangles = 0.0, draw_calls = 0.0})
	for place: Vector2i in [
		Vector2i(0, 0), Vector2i(1000, 0), Vector2i(0, 1000), Vector2i(-700, -700)
	]:
		observer.position = Vector3(place.x, source.get_height(place.x, place.y) + 2.6, place.y)
		camera.position = observer.position
		RenderingServer.render_loop_enabled = false
		await rest(100.0)
		await rest(100.0)
		RenderingServer.render_loop_enabled = true
		for turn in 4:
			camera.rotation.y = turn * PI / 2
			for frame in 5:
				await process_frame
			samples += 1
			figures.triangles += Performance.get_monitor(
				Performance.RENDER_TOTAL_PRIMITIVES_IN_FRAME
			)
			figures.draw_calls += Performance.get_monitor(
				Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME
			)
	figures.triangles /= samples
	figures.draw_calls /= samples


## Follows the ground by the clock, so that slow frames do not slow the flight.
func test_flight() -> void:
	prepare()
	if options.has("edited"):
		_prepare_database()
	figures.load_ms = (await measure(load_world, [])).total_ms
	Engine.max_fps = 60
	figures.merge({holes = 0, peak_mb = 0.0})
	var duration := float(options.seconds)
	var work := []
	var start := now_ms()
	var seconds := 0.0
	while seconds < duration:
		var place := HEADING * float(options.get("speed", 50)) * seconds
		var ground := source.get_height(floori(place.x), floori(place.z))
		observer.position = place + Vector3.UP * (ground + ALTITUDE)
		if _database and work.size() % 6 == 0:
			world.get_layers()[0].erase_voxel(Vector3i(place) + Vector3i(8, ground, 0))
		await process_frame
		seconds = (now_ms() - start) / 1000.0
		var stats := world.get_stats()
		work.append(stats.last_frame_usec / 1000.0)
		figures.holes += 0 if _has_ground() else 1
		figures.final_mb = resident_mb()
		figures.final_triangles = stats.triangles
		figures.peak_mb = maxf(figures.peak_mb, figures.final_mb)
		figures.least_triangles = mini(figures.get("least_triangles", 1 << 60), stats.triangles)
		if seconds >= minf(EARLY_SECONDS, duration):
			figures.merge({early_mb = figures.final_mb, early_triangles = stats.triangles})
	figures.merge(overruns(work, world.frame_budget_ms))
	figures.frame_rate = work.size() / seconds


## Edits one cell in each chunk along the flight, until `edited` chunks are in the file.
func test_fill() -> void:
	prepare()
	var layer := _open(options.file)
	for index in int(options.edited):
		var along := index / (BAND.x * BAND.y)
		var across := along * 3 / 4 + index % BAND.x - BAND.x / 2
		var chunk := Vector3i(along, index / BAND.x % BAND.y - BAND.y / 2, across)
		layer.set_voxel(chunk * 16 + Vector3i.ONE * (index % 16), LAMP)
	layer.get_parent().free()


## Another process fills the file, so that this one's memory is that of a game which opens it.
func _prepare_database() -> void:
	_database = OS.get_user_data_dir().path_join("flight %d.db" % OS.get_process_id())
	var arguments := ["--headless", "--path", ProjectSettings.globalize_path("res://"), "--script"]
	arguments += [get_script().resource_path, "--", "test=fill", "terrain=" + options.terrain]
	OS.execute(
		OS.get_executable_path(), arguments + ["edited=" + options.edited, "file=" + _database]
	)
	figures.file_mb = FileAccess.open(_database, FileAccess.READ).get_length() / 1e6
	var start := now_ms()
	var layer := _open(_database)
	layer.copy(Vector3i.ZERO, Vector3i.ZERO)
	figures.open_ms = now_ms() - start
	layer.get_parent().free()


func _open(path: String) -> VoxelLayer:
	var game := VoxelWorld.new()
	game.block_set = blocks
	var layer := game.add_layer()
	layer.source = source
	game.database_path = path
	return layer


## Down the middle of the observer's column, to just under the ground. The mouth of a cave is no
## hole, if it is loaded.
func _has_ground() -> bool:
	var from := observer.position.floor() + Vector3(0.4, 0.5, 0.55)
	var ray := PhysicsRayQueryParameters3D.create(from, from + Vector3.DOWN * (ALTITUDE + 1))
	if root.world_3d.direct_space_state.intersect_ray(ray):
		return true
	var cell := world.local_to_map(ray.to) + Vector3i.UP
	return world.is_area_ready(cell, cell) and world.get_voxel(cell) == 0
