extends "res://support/endless_suite.gd"
## VoxelPathfinder. The core's tests hold its costs against Dijkstra.

enum { STONE = 1, SLAB, STAIR, RAMP, LADDER, WATER, MUD }

const ALSO_WITHOUT_THREADS := true
const GOAL := Vector3i(0, 0, 8)

var finder := VoxelPathfinder.new()
var paths := []


class Listener:
	extends Object

	func take(_path: Array[Vector3i]) -> void:
		push_error("A freed object was called.")


func _ready():
	super()
	ground.source = null
	finder.world = world
	world.block_set = VoxelBlockSet.new()
	for fields in [
		{},
		{shape = &"slab_bottom"},
		{shape = &"stair"},
		{shape = &"ramp"},
		{path_climbable = true},
		{collidable = false, fluid_reach = 7},
		{path_cost = 5.0},
	]:
		var block := VoxelBlock.new()
		for field in fields:
			block.set(field, fields[field])
		world.block_set.add_block(block)
	ground.fill_box(DOWN, GOAL + DOWN, STONE)


func test_an_edit_counts_at_once():
	var path := finder.find_path(ORIGIN, GOAL)
	check_eq([path.size(), path[0], path[-1]], [9, ORIGIN, GOAL])
	check_eq(path.get_typed_builtin(), TYPE_VECTOR3I)
	ground.set_voxel(Vector3i(0, 0, 4), STONE)
	check_eq(finder.find_path(ORIGIN, GOAL)[4], Vector3i(0, 1, 4))
	ground.set_voxel(Vector3i(0, 1, 4), STONE)
	check_eq(finder.find_path(ORIGIN, GOAL), [])
	finder.max_climb = 2
	check_eq(finder.find_path(ORIGIN, GOAL).size(), 9)
	finder.max_drop = 1
	check_eq(finder.find_path(ORIGIN, GOAL), [])
	check_eq(finder.find_path(ORIGIN, ORIGIN), [ORIGIN])
	check_eq(finder.find_path(ORIGIN, UP), [], "nobody stands in the air")
	check_eq([DOWN, ORIGIN, UP].map(finder.can_stand), [false, true, false])


func test_stairs_ramps_and_slabs_need_no_climbing():
	finder.max_climb = 0
	finder.max_drop = 0
	ground.fill_box(Vector3i(0, 0, 4), GOAL, STONE)
	for block in [SLAB, STAIR, RAMP]:
		ground.set_voxel(Vector3i(0, 0, 3), block)
		var path := finder.find_path(ORIGIN, GOAL + UP)
		check_eq(path[3], Vector3i(0, 0 if block == SLAB else 1, 3))
		path.reverse()
		check_eq(finder.find_path(GOAL + UP, ORIGIN), path)
		for end in [Vector3i(0, 0, 3), Vector3i(0, 1, 3)]:
			check_eq(finder.find_path(ORIGIN, end).slice(2), [Vector3i(0, 0, 2), path[-4]])
	ground.erase_voxel(Vector3i(0, 0, 4))
	check_eq(finder.find_path(Vector3i(0, 0, 4), ORIGIN), [], "a ramp's back is a wall")


func test_ladders_and_water_lead_up_and_down():
	ground.fill_box(Vector3i(0, 0, 4), GOAL + UP * 7, STONE)
	for block in [LADDER, WATER]:
		ground.fill_box(Vector3i(0, 0, 3), Vector3i(0, 7, 3), block)
		check(Vector3i(0, 5, 3) in finder.find_path(ORIGIN, GOAL + UP * 8))
		check(Vector3i(0, 5, 3) in finder.find_path(GOAL + UP * 8, ORIGIN))
	world.block_set.get_block(WATER).path_cost = INF
	check_eq(finder.find_path(ORIGIN, GOAL + UP * 8), [])


func test_a_changed_cost_counts_at_once_and_is_saved():
	ground.fill_box(DOWN + Vector3i.RIGHT, GOAL + DOWN + Vector3i.RIGHT, STONE)
	ground.set_voxel(Vector3i(0, -1, 4), MUD)
	check_eq(finder.find_path(ORIGIN, GOAL).size(), 11)
	check_eq(world.save_to_file(temp_path("mud.vxa")), OK)
	world.block_set.get_block(MUD).path_cost = 2.0
	check_eq(finder.find_path(ORIGIN, GOAL).size(), 9)
	finder.world = new_world()
	check_eq(finder.world.load_from_file(temp_path("mud.vxa")), OK)
	check_eq(finder.find_path(ORIGIN, GOAL).size(), 11)


func test_nobody_stays_on_forbidden_ground_but_one_may_leave_it():
	world.block_set.get_block(MUD).path_cost = INF
	ground.set_voxel(DOWN, MUD)
	check_eq(finder.find_path(ORIGIN, ORIGIN), [])
	check_eq(finder.find_path(ORIGIN, GOAL).size(), 9)


func test_a_callback_with_the_wrong_signature_is_an_error():
	expect_error("path_found")
	finder.find_path_async(ORIGIN, GOAL, func(_path, _walker): pass)
	finder.find_path_async(ORIGIN, GOAL, paths.append)
	await until(func(): return paths.size() == 1)
	await frames(5)


func test_hidden_and_replaced_voxels_are_not_in_the_way():
	ground.fill_box(Vector3i(0, 0, 4), Vector3i(0, 3, 4), STONE)
	var door := world.add_layer("Door")
	door.compositing = VoxelLayer.COMPOSITING_REPLACE
	door.fill_box(Vector3i(0, 0, 4), Vector3i(0, 1, 4), WATER)
	check_eq(finder.find_path(ORIGIN, GOAL).size(), 9)
	door.visible = false
	check_eq(finder.find_path(ORIGIN, GOAL), [])


func test_a_search_is_bounded():
	finder.max_cells = 8
	check_eq(finder.find_path(ORIGIN, GOAL), [])
	finder.max_cells = 9
	check_eq(finder.find_path(ORIGIN, GOAL).size(), 9)


func test_a_search_keeps_to_what_is_loaded():
	ground.source = source
	var goal := Vector3i(40, 0, 0)
	for loaded in [ORIGIN, goal, goal / 2]:
		ground.get_box(loaded + DOWN, loaded)
		var calls := source.origins().size()
		finder.find_path_async(ORIGIN, goal, paths.append)
		check_eq(finder.find_path(ORIGIN, goal).size(), 41 if loaded == goal / 2 else 0)
		check_eq(source.origins().size(), calls)
	await until(func(): return paths.size() == 3)
	check_eq(paths.map(func(path): return path.size()).count(0), 2)


func test_a_callback_comes_later_with_the_path_as_of_the_call():
	var expected := finder.find_path(ORIGIN, GOAL)
	remove_child(world)
	finder.find_path_async(ORIGIN, GOAL, paths.append)
	ground.clear()
	finder = null
	check_eq(paths, [])
	await until(func(): return paths.size() == 1)
	check_eq(paths, [expected])
	add_child(world)


func test_a_callback_may_edit_search_again_and_free_the_world():
	var listener := Listener.new()
	finder.find_path_async(ORIGIN, GOAL, listener.take)
	listener.free()
	var last := func(_path): world.free()
	var first := func(_path):
		ground.clear()
		for search in 50:
			finder.find_path_async(ORIGIN, GOAL, last)
	finder.find_path_async(ORIGIN, GOAL, first)
	await until(func(): return not is_instance_valid(world))
	await frames(3)
	check_eq(finder.world, null)


func test_bad_input_is_refused():
	for rule in ["height", "width", "max_climb", "max_drop", "max_cells"]:
		var before = finder.get(rule)
		expect_error("%s is -1, but must be" % rule)
		finder.set(rule, -1)
		check_eq(finder.get(rule), before)
	expect_error("path_cost is 0, but")
	world.block_set.get_block(MUD).path_cost = 0.0
	expect_error("find_path: to reaches")
	check_eq(finder.find_path(ORIGIN, Vector3i.MAX), [])
	expect_error("callback is not valid")
	finder.find_path_async(ORIGIN, GOAL, Callable())
	finder.world = null
	expect_error("world is null")
	finder.find_path_async(ORIGIN, GOAL, paths.append)
	await frames(2)
	check_eq(paths, [[]], "nobody is left waiting")
