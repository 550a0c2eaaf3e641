extends "res://support/endless_suite.gd"
## What is loaded, drawn and collidable around observers.

const RecordingCollider := preload("res://support/recording_collider.gd")

const ALSO_WITHOUT_THREADS := true
const FIXED_FPS := 60

var _loaded := {}
var _area_signals := 0


## On a busy machine, unpaced steps queue jobs faster than the pool retires them, and Jolt warns.
func _physics_process(_delta):
	OS.delay_msec(1)


func test_a_body_released_after_wait_area_lands():
	source.delay_msec = 3
	var observer := observe()
	for cell: Vector3i in [ORIGIN, FAR]:
		observer.position = Vector3(cell)
		check(not world.is_area_ready(cell + DOWN, cell + UP))
		await world.wait_area(cell - Vector3i.ONE * 2, cell + Vector3i.ONE * 2)
		check(world.is_area_ready(cell + DOWN, cell + UP))
		var body := RigidBody3D.new()
		var shape := CollisionShape3D.new()
		shape.shape = BoxShape3D.new()
		body.add_child(shape)
		body.position = Vector3(cell) + Vector3.UP * 1.5
		add_child(body)
		await physics_frames(90)
		check_near(body.position.y, 0.5, 0.05, "at %s" % cell)
		body.free()


func test_nothing_loads_without_an_observer():
	await settle()
	check_eq([source.origins().size(), ground.voxel_count], [0, 0])


func test_the_nearest_loads_first():
	observe(ORIGIN, 64, 0)
	await settle()
	# A section is loaded with its neighbours, so the order is exact only to within two of them.
	var farthest := 0.0
	var worst_step_back := 0.0
	for origin in source.origins():
		var distance := (Vector3(origin) + Vector3.ONE * 8).length()
		farthest = maxf(farthest, distance)
		worst_step_back = maxf(worst_step_back, farthest - distance)
	check(farthest > 64.0 and farthest < 128.0, str(farthest))
	check(worst_step_back < 48.0, str(worst_step_back))
	check_eq(world.get_voxel(Vector3i(-63, -1, 0)), 1)
	check_eq(world.get_stats().collision_triangles, 0)


func test_only_the_near_ground_collides():
	var observer := observe(ORIGIN, 64, 12)
	await settle()
	await physics_frames(2)
	check_eq(world.get_voxel(Vector3i(60, -1, 0)), 1)
	check_eq([_is_solid(11), _is_solid(-11), _is_solid(60)], [true, true, false])
	check(not world.is_area_ready(Vector3i(60, -1, 0), Vector3i(60, 0, 0)))
	await travel(observer, Vector3i(60, 0, 0))
	await physics_frames(2)
	check_eq([_is_solid(0), _is_solid(60)], [false, true])
	check_eq(world.get_voxel(DOWN), 1)


func test_pacing_over_a_border_loads_nothing_twice():
	_follow_areas()
	var observer := observe(Vector3i(15, 0, 0))
	await settle()
	await travel(observer, Vector3i(16, 0, 0))
	var counts := [source.origins().size(), _area_signals]
	for step in 6:
		await travel(observer, Vector3i(15 + step % 2, 0, 0))
	check_eq([source.origins().size(), _area_signals], counts)


func test_work_for_a_place_that_was_left_is_cancelled():
	if skip_without_threads():
		return
	source.is_held = true
	var observer := observe(ORIGIN, 64)
	await until(func(): return source.origins().size() > 0)
	observer.view_distance = 8
	observer.position = Vector3(FAR)
	await frames(3)
	source.is_held = false
	await settle()
	var left := source.origins().filter(func(origin: Vector3i): return origin.x < 1000)
	check(left.size() <= 3, str(left.size()))


func test_each_observer_keeps_its_own_place():
	var observers := [observe(), observe(FAR), observe(Vector3i(4, 0, 0))]
	await settle()
	check_eq([DOWN, FAR + DOWN, FAR / 2].map(ground.is_loaded), [true, true, false])
	observers[0].free()
	observers[1].free()
	await settle()
	check_eq([DOWN, FAR + DOWN].map(ground.is_loaded), [true, false])
	observers[2].free()
	await settle()
	await until(func(): return world.get_stats().triangles == 0)
	var stats := world.get_stats()
	check_eq([stats.chunks, stats.triangles, stats.collision_triangles], [0, 0, 0])


func test_an_observer_in_another_world_3d_is_ignored():
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	observe().reparent(viewport)
	await settle()
	check_eq(ground.voxel_count, 0)


func test_an_observer_is_placed_in_the_worlds_cells():
	world.cell_size = Vector3.ONE / 4
	world.position.x = 1000
	observe(Vector3i(1100, 0, 0))
	await settle()
	check_eq([Vector3i(400, -1, 0), DOWN].map(ground.is_loaded), [true, false])


func test_area_signals_come_in_matching_pairs():
	_follow_areas()
	var observer := observe()
	await settle()
	check([Vector3i(0, -16, 0), Vector3i(15, -1, 15)] in _loaded)
	await travel(observer, Vector3i(70, 0, 0))
	observer.position = Vector3(FAR)
	await frames(2)
	ground.position = Vector3i(3, 0, 0)
	await settle()
	world.chunk_size = 32
	await settle()
	ground.source = FlatSource.new()
	await settle()
	check(_loaded.size() > 0)
	observer.free()
	await settle()
	check_eq(_loaded, {})


func test_generating_is_no_edit():
	var changes := []
	world.voxels_changed.connect(func(_layer, from, to): changes.append([from, to]))
	var data := ground.data
	world.begin_patch()
	observe()
	await settle()
	check(ground.voxel_count > 0)
	check(world.end_patch().is_empty())
	check_eq(changes, [])
	check_eq(ground.data, data)


func test_wait_area_needs_no_observer_and_waits_for_edits():
	await world.wait_area(DOWN, UP)
	await physics_frames(2)
	check_near(hit_below(0.5, 0.5).get("position", Vector3.INF).y, 0.0, 0.01)
	ground.set_voxel(ORIGIN, 2)
	check(not world.is_area_ready(DOWN, UP))
	await world.wait_area(DOWN, UP)
	await physics_frames(2)
	check_near(hit_below(0.5, 0.5).get("position", Vector3.INF).y, 1.0, 0.01)


func test_wait_area_in_a_finite_world():
	ground.source = null
	ground.set_voxel(ORIGIN, 1)
	check(not world.is_area_ready(DOWN, UP))
	await world.wait_area(DOWN, UP)
	check(world.is_idle() and world.is_area_ready(FAR, FAR))


func test_an_absurd_area_is_refused_and_leaves_nobody_waiting():
	expect_error("VoxelWorld.wait_area")
	await world.wait_area(-Vector3i.ONE * LIMIT, Vector3i.ONE * LIMIT)
	check(not world.is_area_ready(-Vector3i.ONE * LIMIT, Vector3i.ONE * LIMIT))
	check_eq(source.origins(), [])


func test_an_absurd_distance_is_refused():
	var observer := observe()
	for property: String in ["view_distance", "collision_distance"]:
		for distance: int in [-1, 1025, 1 << 40]:
			expect_error("VoxelObserver." + property)
			observer.set(property, distance)
	check_eq([observer.view_distance, observer.collision_distance], [16, 8])


func test_idle_and_flush_do_not_wait_for_a_source():
	if skip_without_threads():
		return
	var observer := observe()
	await settle()
	source.is_held = true
	var calls := source.origins().size()
	observer.view_distance = 48
	await until(func(): return source.origins().size() > calls)
	var area := Voxels.area(world)
	ground.set_voxel(ORIGIN, 2)
	await world.wait_idle()
	check_eq(Voxels.area(world), area + 4)
	ground.set_voxel(UP, 2)
	ground.set_voxel(FAR, 2)
	world.flush()
	check_eq(Voxels.area(world), area + 8)
	check(world.is_idle() and source.is_held)
	source.is_held = false


func test_a_script_collider_holds_only_the_near_ground():
	var collider := RecordingCollider.new()
	world.collider = collider
	var observer := observe(ORIGIN, 48, 8)
	await settle()
	var under := Vector3i(0, -16, 0)
	check(under in collider.origins())
	check(under + Vector3i(48, 0, 0) not in collider.origins())
	observer.view_distance = 16
	observer.position = Vector3(1600, 0, 0)
	await world.wait_area(Vector3i(1600, -1, 0), Vector3i(1600, 0, 0))
	check(under + Vector3i(1600, 0, 0) in collider.origins())
	await settle()
	check(under not in collider.origins())
	check("remove of an unknown key" not in collider.take_calls())


func test_a_finite_layer_beside_an_endless_one():
	var house := world.add_layer("House")
	house.set_voxel(ORIGIN, 2)
	var observer := observe()
	await settle()
	await physics_frames(2)
	check_eq([world.get_layer_at(ORIGIN), world.get_layer_at(DOWN)], [house, ground])
	check_near(hit_below(0.5, 0.5).get("position", Vector3.INF).y, 1.0, 0.01)
	var area := Voxels.area(world)
	house.erase_voxel(ORIGIN)
	world.flush()
	check_eq(area - Voxels.area(world), 4, "faces are culled between the layers")
	house.set_voxel(ORIGIN, 2)
	await travel(observer, FAR)
	check_eq([world.get_voxel(ORIGIN), ground.is_loaded(DOWN)], [2, false])
	ground.free()
	await settle()
	check_eq(Voxels.area(world), 6, "with no endless layer, all is drawn again")


func _is_solid(x: int) -> bool:
	return not hit_below(x + 0.5, 0.5).is_empty()


func _follow_areas() -> void:
	world.area_loaded.connect(_on_area.bind(true))
	world.area_unloaded.connect(_on_area.bind(false))


func _on_area(layer: VoxelLayer, from: Vector3i, to: Vector3i, is_load: bool) -> void:
	_area_signals += 1
	check(layer == ground and _loaded.has([from, to]) != is_load, str([from, to, is_load]))
	if is_load:
		_loaded[[from, to]] = true
	else:
		_loaded.erase([from, to])


func test_a_wait_ends_in_a_world_that_is_edited_in_every_frame():
	observe()
	await settle()
	var is_over := [false]
	world.wait_area(DOWN, UP).connect(func(): is_over[0] = true)
	while not is_over[0]:
		ground.set_voxel(UP * 5, 1 + Engine.get_process_frames() % 2)
		ground.set_voxel(DOWN * 5, 1 + Engine.get_process_frames() % 2)
		await frames(1)
	check_eq(world.get_voxel(DOWN), 1)
