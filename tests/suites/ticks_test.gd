extends "res://support/world_suite.gd"
## Ticks as a script sees them. The core's tests have the rules.

const ALSO_WITHOUT_THREADS := true
const FIXED_FPS := 60
const STARTER := "res://addons/voxel_arena/starter/starter_blocks.tres"
const STONE := 3
const SAND := 6
const WATER := 16
const POPPY := 19
const LAVA := 1_000_007


class Probe:
	extends VoxelBlock
	var calls := []
	var action := func(_layer, _cell): pass

	func _random_tick(layer: VoxelLayer, cell: Vector3i) -> void:
		calls.append(["random", cell])
		action.call(layer, cell)

	func _scheduled_tick(layer: VoxelLayer, cell: Vector3i) -> void:
		calls.append(["scheduled", cell])
		action.call(layer, cell)


class Listener:
	extends VoxelBlock
	var calls := []

	func _neighbor_changed(layer: VoxelLayer, cell: Vector3i, neighbor: Vector3i) -> void:
		calls.append([layer, cell, neighbor])


class Fuse:
	extends VoxelBlock

	func _scheduled_tick(layer: VoxelLayer, cell: Vector3i) -> void:
		await layer.get_tree().process_frame
		layer.erase_voxel(cell)


func _ready():
	super()
	world.block_set = load(STARTER).duplicate()
	ground.fill_box(Vector3i(-12, -1, -12), Vector3i(12, -1, 12), STONE)


func _count(block: int, layer := ground) -> int:
	return layer.find_cells(Vector3i.ONE * -40, Vector3i.ONE * 40, block).size()


func _scheduled_probe(action: Callable) -> Probe:
	var probe := Probe.new()
	probe.action = action
	world.random_ticks = 0
	ground.set_voxel(ORIGIN, world.block_set.add_block(probe))
	ground.schedule_tick(ORIGIN, 1)
	return probe


func test_the_starter_blocks_flow_and_fall():
	ground.set_voxel(ORIGIN, WATER)
	ground.set_voxel(Vector3i(2, 0, 0), POPPY)
	world.step(60)
	check_eq(_count(WATER), 113)
	check_eq(
		[0, 1, 7, 8].map(func(x): return ground.get_fluid_level(Vector3i(x, 0, 0))), [8, 7, 1, 0]
	)
	check_eq(ground.get_point_type(Vector3i.RIGHT), 0)
	ground.set_voxel(ORIGIN, LAVA)
	for y in 10:
		ground.set_voxel(Vector3i(9, 3 + 2 * y, 9), SAND + y % 2)
		ground.set_cell_metadata(Vector3i(9, 3 + 2 * y, 9), y)
	world.step(300)
	check_eq([_count(WATER), _count(LAVA)], [0, 25])
	check_eq(range(10).map(func(y): return ground.get_cell_metadata(Vector3i(9, y, 9))), range(10))


func test_ticks_follow_the_games_time_and_stop_in_a_pause():
	ground.set_voxel(Vector3i(0, 39, 0), SAND)
	var height := func(): return ground.find_cells(ORIGIN, Vector3i(0, 39, 0), SAND)[0].y
	await frames(10)
	check_eq(height.call(), 39, "ticks are off by default")
	world.frame_budget_ms = 1000
	world.ticks_per_second = 20
	await frames(60)
	check_near(height.call(), 19, 1)
	get_tree().paused = true
	var paused_at: int = height.call()
	await frames(30)
	check_eq(height.call(), paused_at)
	world.step(2)
	get_tree().paused = false
	await frames(30)
	check_near(height.call(), paused_at - 12, 1)


func test_with_no_budget_ticks_go_on_slowly_to_the_same_end():
	world.frame_budget_ms = 0
	world.ticks_per_second = 1000
	ground.set_voxel(ORIGIN, WATER)
	await frames(20)
	check_eq(_count(WATER), 1)
	for frame in 5000:
		if _count(WATER) < 113:
			await frames(1)
	check_eq(_count(WATER), 113)


func test_scripts_get_their_ticks_and_keep_out_of_a_patch():
	var probe := _scheduled_probe(
		func(layer, cell):
			layer.set_user_data(cell, layer.get_user_data(cell) + 1)
			layer.schedule_tick(cell, 4)
	)
	world.begin_patch()
	world.step(10)
	check(world.end_patch().is_empty())
	check_eq([ground.get_user_data(ORIGIN), ground.get_cell_metadata(ORIGIN)], [3, null])
	probe.calls.clear()
	world.random_ticks = 4096
	world.step(40)
	check_near(probe.calls.count(["random", ORIGIN]), 40, 20)


func test_a_script_may_await():
	ground.set_voxel(ORIGIN, world.block_set.add_block(Fuse.new()))
	ground.schedule_tick(ORIGIN, 1)
	world.step()
	await frames(2)
	check_eq(ground.get_voxel(ORIGIN), 0)


func test_a_script_that_is_set_later_hears_of_its_neighbors():
	var block := VoxelBlock.new()
	ground.set_voxel(Vector3i(0, 5, 0), world.block_set.add_block(block))
	world.step()
	block.set_script(Listener)
	world.add_layer("Other").set_voxel(Vector3i(1, 5, 0), STONE)
	world.step(3)
	check_eq(block.calls, [[ground, Vector3i(0, 5, 0), Vector3i(1, 5, 0)]])


func test_a_script_may_record_save_load_and_free_in_a_tick():
	var patches := []
	var probe := _scheduled_probe(
		func(layer, cell):
			world.begin_patch()
			layer.set_voxel(cell + Vector3i.UP, STONE)
			patches.append(world.end_patch())
			layer.schedule_tick(cell, 2)
			world.save_to_file(temp_path("tick.vxa"))
			world.load_from_file(temp_path("tick.vxa"))
			world.flush()
	)
	world.step(3)
	check_eq(patches.map(func(patch): return patch.is_empty()), [false, true])
	probe.action = func(_layer, _cell): world.step()
	expect_error("a tick is running")
	world.step(2)
	probe.action = func(layer, _cell): layer.get_parent().free()
	ground.schedule_tick(ORIGIN, 1)
	world.ticks_per_second = 60
	await frames(5)
	check(not is_instance_valid(world))


func test_levels_and_ticks_outlast_a_restart_a_copy_and_a_save():
	world.database_path = temp_path("world.db")
	var probe := _scheduled_probe(func(_layer, _cell): pass)
	world.step()
	ground.set_voxel(Vector3i(0, 9, 0), probe.id)
	ground.schedule_tick(Vector3i(0, 9, 0), 25)
	ground.set_voxel(ORIGIN, WATER)
	world.step(15)
	var copy: VoxelWorld = world.duplicate()
	copy.database_path = ""
	add_child(copy)
	world.save_to_file(temp_path("save.vxa"))
	var others: Array[VoxelWorld] = [new_world(), new_world()]
	for other in others:
		other.block_set = world.block_set
		other.random_ticks = 0
		other.add_layer("Ground")
	world.free()
	others[0].load_from_file(temp_path("save.vxa"))
	others[1].database_path = temp_path("world.db")
	for other in others:
		var layer := other.get_layer("Ground")
		check_eq([_count(WATER, layer), layer.get_fluid_level(Vector3i(3, 0, 0))], [25, 5])
		probe.calls.clear()
		other.step(9)
		check_eq(probe.calls, [])
		other.step()
		check_eq(probe.calls, [["scheduled", Vector3i(0, 9, 0)]])
		other.step(50)
		check_eq(_count(WATER, layer), 113)


func test_a_duplicate_counts_on_from_where_the_original_is():
	var probe := _scheduled_probe(func(layer, cell): layer.schedule_tick(cell, 25))
	world.step(16)
	var copy: VoxelWorld = world.duplicate()
	add_child(copy)
	copy.step(9)
	check_eq(probe.calls.size(), 1)
	copy.step()
	check_eq(probe.calls.size(), 2)


func test_a_save_brings_the_rules_of_blocks_that_the_set_lacks():
	ground.set_voxel(ORIGIN, LAVA)
	world.save_to_file(temp_path("save.vxa"))
	var other := new_world()
	other.load_from_file(temp_path("save.vxa"))
	other.step(59)
	check_eq(_count(LAVA, other.get_layer("Ground")), 5)


func test_the_generated_sea_lies_still_and_adds_nothing_to_the_database():
	ground.clear()
	ground.source = load("res://addons/voxel_arena/starter/starter_terrain.tres")
	world.collision_enabled = false
	world.database_path = temp_path("sea.db")
	var observer := VoxelObserver.new()
	observer.view_distance = 96
	while ground.source.get_height(int(observer.position.x), 0) > ground.source.water_level - 3:
		observer.position.x += 16
	add_child(observer)
	await world.wait_view()
	world.save_database()
	var bytes := FileAccess.get_file_as_bytes(temp_path("sea.db"))
	var patches := []
	world.edited.connect(patches.append)
	world.step(200)
	await frames(2)
	world.save_database()
	check_eq(patches, [])
	check(FileAccess.get_file_as_bytes(temp_path("sea.db")) == bytes)
	var floor_cell := Vector3i(observer.position)
	floor_cell.y = ground.source.get_height(floor_cell.x, 0)
	ground.erase_voxel(floor_cell)
	world.step(10)
	check(ground.get_fluid_level(floor_cell) > 0, "the sea fills a hole")


func test_edited_tells_each_frames_cells_also_when_connected_after_them():
	await world.wait_idle()
	var changes := []
	ground.set_voxel(Vector3i(0, 2, 0), SAND)
	world.edited.connect(func(patch): changes.append(patch.get_changes("Ground")))
	await frames(2)
	world.step(5)
	await frames(3)
	var sand := PackedVoxel.pack(SAND, 0)
	var fall := {Vector3i(0, 2, 0): Vector2i(sand, -1), ORIGIN: Vector2i(-1, sand)}
	check_eq(changes, [{Vector3i(0, 2, 0): Vector2i(-1, sand)}, fall])


func test_bad_arguments_are_named_and_change_nothing():
	var block := VoxelBlock.new()
	var observer := VoxelObserver.new()
	add_child(observer)
	for case: Array in [
		[world, "ticks_per_second", NAN],
		[world, "ticks_per_second", -1],
		[world, "random_ticks", 4097],
		[block, "fluid_reach", 8],
		[block, "fluid_delay", 0],
		[observer, "tick_distance", -1],
	]:
		var old: Variant = case[0].get(case[1])
		expect_error(case[1])
		case[0].set(case[1], case[2])
		check_eq(case[0].get(case[1]), old)
	expect_error("count is -1")
	world.step(-1)
	expect_error("delay is -1")
	ground.schedule_tick(Vector3i.DOWN, -1)
	expect_error("VoxelLayer.schedule_tick: cell")
	ground.schedule_tick(Vector3i.MAX, 1)
	expect_error("VoxelLayer.get_fluid_level: cell")
	check_eq(ground.get_fluid_level(Vector3i.MIN), 0)


func test_sand_falls_cell_by_cell_and_what_stood_on_it_as_debris():
	ground.fill_box(Vector3i(0, 0, 0), Vector3i(0, 4, 0), STONE)
	ground.fill_box(Vector3i(0, 5, 0), Vector3i(0, 7, 0), SAND)
	ground.fill_box(Vector3i(5, 1, 0), Vector3i(5, 2, 0), SAND)
	ground.set_voxel(Vector3i(5, 3, 0), STONE)
	world.auto_detach = true
	world.step()
	ground.fill_box(Vector3i(0, 0, 0), Vector3i(0, 4, 0), 0)
	for tick in 8:
		world.step()
		world.flush()
	check_eq([_count(SAND), ground.get_voxel(Vector3i(0, 2, 0))], [5, SAND])
	check_eq(
		world.get_debris().map(func(piece): return piece.world.get_voxel(Vector3i(5, 3, 0))),
		[STONE]
	)


func test_sand_that_falls_over_the_edge_does_not_take_the_level_along():
	ground.set_voxel(Vector3i(13, 3, 0), SAND)
	for ticks in [20, 200]:
		world.step(ticks)
		check_eq(world.detach_around(ORIGIN, ORIGIN), [] as Array[RigidBody3D])
	world.save_to_file(temp_path("save.vxa"))
	world.load_from_file(temp_path("save.vxa"))
	check_eq(world.detach_around(ORIGIN, ORIGIN), [] as Array[RigidBody3D])


func test_a_cut_in_a_tick_stays_out_of_the_players_patch():
	ground.fill_box(Vector3i(1, 0, 0), Vector3i(1, 9, 0), STONE)
	_scheduled_probe(func(layer, _cell): layer.erase_voxel(Vector3i(1, 0, 0)))
	world.auto_detach = true
	world.begin_patch()
	world.step()
	await frames(2)
	var patch := world.end_patch()
	world.revert_patch(patch)
	check_eq([patch.is_empty(), world.get_debris().size()], [true, 1])


func test_undoing_a_weld_whose_sand_has_fallen_doubles_nothing():
	ground.set_voxel(Vector3i(0, 9, 0), STONE)
	ground.set_voxel(Vector3i(1, 9, 0), SAND)
	var piece: VoxelDebris = world.detach_around(Vector3i(0, 9, 0), Vector3i(0, 9, 0))[0]
	world.begin_patch()
	piece.weld()
	var patch := world.end_patch()
	world.step(20)
	for play: Callable in [world.revert_patch, world.apply_patch]:
		play.call(patch)
		check_eq(
			[_count(SAND), world.get_voxel(Vector3i(0, 9, 0)), world.get_debris().size()],
			[1, STONE, 0]
		)
