extends "res://support/world_suite.gd"
## Idling and signals.

var changes := []
var idles := 0


func _ready():
	super()
	world.voxels_changed.connect(func(layer, from, to): changes.append([layer, from, to]))
	world.idle.connect(func(): idles += 1)


func test_idle_fires_once_for_a_burst():
	ground.set_voxel(ORIGIN, 1)
	ground.set_voxel(Vector3i(40, 0, 0), 1)
	check(not world.is_idle() and world.get_stats().pending_chunks > 0)
	await world.idle
	check(world.is_idle())
	await frames(10)
	check_eq([idles, Voxels.area(world), world.get_stats().pending_chunks], [1, 12, 0])


func test_idle_also_follows_a_flush():
	ground.set_voxel(ORIGIN, 1)
	world.flush()
	check(world.is_idle())
	await frames(5)
	check_eq([idles, changes.size()], [1, 1])


func test_wait_idle_fires_on_a_later_frame_without_edits():
	for _round in 3:
		var frame := Engine.get_process_frames()
		await world.wait_idle()
		check(Engine.get_process_frames() > frame)
	world.wait_idle()
	await world.idle


func test_changes_are_announced_once_a_frame_for_each_layer():
	var top := world.add_layer("Top")
	top.position = Vector3i(100, 0, 0)
	ground.set_voxel(Vector3i(-3, 5, 0), 1)
	ground.fill_box(Vector3i(4, 1, 2), Vector3i.ONE, 1)
	top.set_voxel(ORIGIN, 1)
	await world.wait_idle()
	check_eq(changes, [[ground, Vector3i(-3, 1, 0), Vector3i(4, 5, 2)], [top, ORIGIN, ORIGIN]])
	top.set_voxel(ORIGIN, 1)
	ground.erase_voxel(ORIGIN)
	await world.wait_idle()
	check_eq(changes.size(), 2, "writes that change nothing are not announced")


func test_patches_and_loads_are_announced():
	world.begin_patch()
	ground.set_voxel(Vector3i.ONE, 1)
	var patch := world.end_patch()
	var path := temp_path("world.vxa")
	world.save_to_file(path)
	await world.wait_idle()
	for change: Callable in [world.revert_patch.bind(patch), world.load_from_file.bind(path)]:
		changes.clear()
		change.call()
		await world.idle
		check_eq(changes, [[ground, Vector3i.ONE, Vector3i.ONE]])


func test_handlers_may_edit_and_flush():
	var seen := {}
	var grow := func(layer: VoxelLayer, _from: Vector3i, to: Vector3i):
		seen[Engine.get_process_frames()] = true
		if to.y < 4:
			layer.set_voxel(to + Vector3i.UP, 1)
			world.flush()
	world.voxels_changed.connect(grow)
	ground.set_voxel(ORIGIN, 1)
	await world.idle
	check_eq([changes.size(), seen.size(), Voxels.area(world)], [5, 5, 22])
	world.idle.connect(ground.clear, CONNECT_ONE_SHOT)
	await world.wait_idle()
	await world.idle
	check_eq(Voxels.area(world), 0)


func test_a_handler_may_free_layers():
	var top := world.add_layer("Top")
	world.voxels_changed.connect(func(layer, _from, _to): [top, layer].map(func(l): l.free()))
	ground.set_voxel(ORIGIN, 1)
	top.set_voxel(ORIGIN, 1)
	await world.wait_idle()
	check_eq([changes.size(), world.get_layers(), world.get_meshes()], [1, [], []])


func test_a_handler_may_queue_the_world_for_freeing():
	world.voxels_changed.connect(world.queue_free.unbind(3))
	ground.fill_sphere(ORIGIN, 40, 1)
	await frames(4)
	check(not is_instance_valid(world))


func test_the_world_may_be_freed_while_it_is_busy():
	ground.fill_sphere(ORIGIN, 40, 1)
	world.wait_idle()
	await frames(1)
	world.free()
	await frames(2)
	check_eq(hit_below(0.5, 0.4), {})


func test_edits_show_while_the_tree_is_paused():
	get_tree().paused = true
	ground.set_voxel(ORIGIN, 1)
	await world.wait_idle()
	get_tree().paused = false
	check_eq([Voxels.area(world), changes.size()], [6, 1])


func test_an_idle_world_is_not_called():
	var hooks := get_tree().process_frame.get_connections().size()
	ground.fill_sphere(ORIGIN, 20, 1)
	await world.wait_idle()
	await frames(5)
	check_eq(world.get_stats().last_frame_usec, 0)
	check(get_tree().process_frame.get_connections().size() <= hooks)
	check(not world.is_processing() and not world.is_processing_internal())


func test_no_budget_still_makes_progress():
	world.frame_budget_ms = 0.0
	ground.fill_box(ORIGIN, Vector3i(63, 0, 63), 1)
	await world.wait_idle()
	check_eq(Voxels.area(world), 2 * 64 * 64 + 4 * 64)


func test_wait_idle_ends_although_other_cells_change_in_each_frame():
	var edit := func():
		for index in 100:
			var cell := Vector3i(100 + index % 10 * 7, 0, index / 10 * 7)
			ground.set_voxel(cell, Engine.get_process_frames() % 2)
	get_tree().process_frame.connect(edit)
	for x in 5:
		await frames(3)
		ground.set_voxel(Vector3i(x, 0, 0), 1)
		await world.wait_idle()
		check_eq(hit_below(x + 0.5, 0.4).get("collider"), world)
	get_tree().process_frame.disconnect(edit)
