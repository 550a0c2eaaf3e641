extends "endless_harness.gd"
## Voxel Arena with its native source: plain hills, or with `terrain=starter` the addon's own land.

const STARTER := "res://addons/voxel_arena/starter/"
const VELOCITY := Vector3(40, 0, 30)
const ALTITUDE := 12
const EARLY_SECONDS := 20.0

var world: VoxelWorld
var source: VoxelTerrainSource
var blocks: VoxelBlockSet
var observer: VoxelObserver

## The squares of side 16 that have a mesh.
var _drawn := {}


func prepare() -> void:
	if options.get("terrain") == "starter":
		source = load(STARTER + "starter_terrain.tres")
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


func load_world() -> void:
	world = VoxelWorld.new()
	world.block_set = blocks
	world.collision_enabled = collision
	world.add_layer().source = source
	observer = VoxelObserver.new()
	observer.view_distance = view_distance
	observer.collision_distance = COLLISION_DISTANCE if collision else 0
	observer.position = EYE
	root.add_child(world)
	root.add_child(observer)
	await process_frame


func is_idle() -> bool:
	var stats := world.get_stats()
	return stats.is_view_complete and stats.pending_chunks == 0 and stats.triangles > 0


func describe_world() -> void:
	figures.triangles = world.get_stats().triangles
	var meshes := world.get_meshes()
	for index in range(0, meshes.size(), 2):
		var middle: Vector3 = meshes[index] * meshes[index + 1].get_aabb().get_center()
		_drawn[Vector2i(floori(middle.x / 16), floori(middle.z / 16))] = true


func height_at(x: int, z: int) -> Variant:
	return source.get_height(x, z) if Vector2i(x >> 4, z >> 4) in _drawn else null


## Follows the ground by the clock, so that slow frames do not slow the flight.
func test_flight() -> void:
	prepare()
	figures.load_ms = (await measure(load_world, [])).total_ms
	Engine.max_fps = 60
	figures.merge({holes = 0, peak_mb = 0.0})
	var duration := float(options.seconds)
	var work := []
	var start := now_ms()
	var seconds := 0.0
	while seconds < duration:
		var place := VELOCITY * seconds
		var ground := source.get_height(floori(place.x), floori(place.z))
		observer.position = place + Vector3.UP * (ground + ALTITUDE)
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
	work.sort()
	figures.work_p99_ms = work[int(work.size() * 0.99)]
	figures.longest_work_ms = work[-1]
	figures.frame_rate = work.size() / seconds


## Down the middle of the observer's column, to just under the ground. The mouth of a cave is no
## hole, if it is loaded.
func _has_ground() -> bool:
	var from := observer.position.floor() + Vector3(0.4, 0.5, 0.55)
	var ray := PhysicsRayQueryParameters3D.create(from, from + Vector3.DOWN * (ALTITUDE + 1))
	if root.world_3d.direct_space_state.intersect_ray(ray):
		return true
	var cell := world.local_to_map(ray.to) + Vector3i.UP
	return world.is_area_ready(cell, cell) and world.get_voxel(cell) == 0
