extends "res://support/block_suite.gd"

const Probe := preload("res://support/probe_scene.gd")
const Voxels := preload("res://support/voxels.gd")
const CELL := Vector3i(-17, 3, 15)
const STONE := 100

var torch: int


class Void:
	extends VoxelSource

	func _generate(_origin: Vector3i, _size: int) -> PackedInt32Array:
		return PackedInt32Array()


func _ready():
	super()
	torch = define({scene = packed(Probe.new())})


func test_an_instance_stands_in_its_cell_turned_with_the_voxel():
	var root := Node3D.new()
	root.position = Vector3(0, 0.25, 0.5)
	var door := define({scene = packed(root)})
	world.transform = Transform3D(Basis(Vector3.UP, 0.5), Vector3(5, 6, 7))
	var first: Node3D
	for code in 96:
		world.cell_size = Vector3(1, 2, 3) if code < 50 else Vector3.ONE
		ground.set_voxel(CELL, door, code)
		world.flush()
		var instance := world.get_cell_scene(CELL)
		first = first if first else instance
		var place := Transform3D(VoxelTransform.to_basis(code), world.map_to_local(CELL))
		var expected := world.transform * place.translated_local(Vector3(0, 0.25, 0.5))
		check(instance == first and instance.global_transform.is_equal_approx(expected), str(code))
	check(first.get_parent() == world and world.get_cell_scene(CELL + Vector3i.UP) == null)


func test_an_instance_lasts_exactly_as_long_as_its_voxel_shows():
	ground.set_voxel(CELL, torch)
	await world.wait_idle()
	var instance := world.get_cell_scene(CELL)
	ground.fill_sphere(CELL + Vector3i(2, 0, 0), 1.0, STONE)
	ground.set_user_data(CELL, 5)
	world.ambient_occlusion = 0.1
	world.chunk_size = 8
	define({})
	remove_child(world)
	add_child(world)
	await world.wait_idle()
	check_eq(instances(), [instance])
	ground.erase_voxel(CELL)
	await world.wait_idle()
	check(not is_instance_valid(instance) and world.get_cell_scene(CELL) == null)


func test_instances_match_a_plain_map_after_random_edits():
	var random := RandomNumberGenerator.new()
	random.seed = 9
	var marker := define({scene = packed(Node3D.new()), scene_only = true})
	var upper := world.add_layer()
	for turn in 40:
		var layer: VoxelLayer = [ground, upper][random.randi() % 2]
		var corner := Vector3i(random.randi() % 6, random.randi() % 6, 0) - Vector3i.ONE * 3
		var block: int = [0, STONE, torch, marker][random.randi() % 4]
		layer.fill_box(corner, corner + Vector3i.ONE * (random.randi() % 3), block)
		upper.visible = random.randi() % 5 > 0
		upper.compositing = random.randi() % 2
		upper.position.x = random.randi() % 2
		world.flush()
		var expected := []
		for cell in Voxels.cells_in(Vector3i.ONE * -5, Vector3i.ONE * 6):
			var top := upper.get_voxel(cell) if upper.visible else 0
			var hides := top != 0 and (top != marker or upper.compositing == 1)
			for shown in [top, 0 if hides else ground.get_voxel(cell)]:
				if shown in [torch, marker]:
					expected.append(cell)
		var actual := instances().map(func(each): return world.local_to_map(each.position))
		check_eq(Voxels.sorted(actual), Voxels.sorted(expected))
	await frames(1)


func test_a_buried_cell_and_both_shapes_of_a_merged_one_have_theirs():
	ground.fill_box(Vector3i.ONE * -16, Vector3i.ONE * 31, STONE)
	ground.set_voxel(Vector3i(8, 8, 8), torch)
	ground.set_voxel(Vector3i(50, 0, 0), torch)
	ground.merge_voxel(Vector3i(50, 0, 0), torch, VoxelTransform.TURN_90)
	world.flush()
	check(world.get_cell_scene(Vector3i(8, 8, 8)) != null and instances().size() == 3)
	var unturned := world.get_cell_scene(Vector3i(50, 0, 0))
	ground.unmerge_voxel(Vector3i(50, 0, 0), PackedVoxel.pack(torch, 0))
	await world.wait_idle()
	check(not is_instance_valid(unturned) and instances().size() == 2)


func test_a_block_that_is_only_a_scene_is_hit_by_the_raycast_alone():
	var spawn := define({scene = packed(Marker3D.new()), scene_only = true})
	ground.set_voxel(Vector3i(0, 0, 0), STONE)
	ground.set_voxel(Vector3i(0, 1, 0), spawn)
	ground.set_voxel(Vector3i(0, 90, 0), spawn)
	await settle()
	check_eq([drawn_area(), raycast_height(0.5, 0.4)], [6.0, 2.0])
	check_near(collider_height(0.5, 0.4), 1.0, 0.001)
	check(world.get_cell_scene(Vector3i(0, 90, 0)) is Marker3D)
	blocks.get_block(spawn).scene = null
	check_eq([drawn_area(), instances()], [16.0, []])
	await frames(1)


func test_another_scene_replaces_the_instances():
	ground.set_voxel(CELL, torch)
	world.flush()
	blocks.get_block(torch).scene = packed(Marker3D.new())
	await world.wait_idle()
	check(instances().size() == 1 and world.get_cell_scene(CELL) is Marker3D)


func test_they_come_within_the_budget_and_before_idle():
	world.frame_budget_ms = 0.0
	ground.fill_box(Vector3i.ONE, Vector3i(3, 3, 3), torch)
	var counts := [0]
	while not world.is_idle():
		await frames(1)
		check(instances().size() - counts[-1] <= 1)
		counts.append(instances().size())
	check_eq(counts[-1], 27)


func test_they_are_neither_packed_nor_duplicated():
	ground.set_voxel(CELL, torch)
	ground.owner = world
	world.flush()
	var scene := PackedScene.new()
	scene.pack(world)
	check_eq([scene.get_state().get_node_count(), world.get_children()], [2, [ground]])
	var with_stray := world.duplicate()
	with_stray.add_child(world.get_cell_scene(CELL).duplicate(), false, INTERNAL_MODE_BACK)
	for copy: VoxelWorld in [scene.instantiate(), world.duplicate(), with_stray]:
		add_child(copy)
		await copy.wait_idle()
		check_eq(instances(copy), [copy.get_cell_scene(CELL)])


func test_an_instance_may_edit_flush_and_free():
	var spread := func(instance: Node3D):
		var cell := world.local_to_map(instance.position)
		check_eq(world.get_cell_scene(cell), instance)
		ground.erase_voxel(cell)
		ground.set_voxel(cell + Vector3i.RIGHT, torch if cell.x < 19 else STONE)
		world.flush()
	world.set_meta("on_ready", spread)
	world.set_meta("on_exit", func(_instance): world.flush())
	ground.set_voxel(Vector3i.ZERO, torch)
	world.flush()
	check_eq([ground.get_used_cells(), instances()], [[Vector3i(20, 0, 0)], []])

	world.remove_meta("on_exit")
	world.set_meta("on_ready", func(_instance): world.queue_free())
	ground.fill_box(Vector3i.ZERO, Vector3i.ONE, torch)
	await world.tree_exited
	await frames(2)
	check(not is_instance_valid(world))


func test_an_instance_may_flush_while_its_world_is_freed():
	ground.fill_box(Vector3i.ZERO, Vector3i.RIGHT, torch)
	world.flush()
	world.set_meta("on_exit", func(each): each.get_parent().flush())
	var instance := world.get_cell_scene(Vector3i.ZERO)
	world.free()
	check(not is_instance_valid(instance))


func test_an_instance_that_the_game_frees_or_takes_is_left_to_it():
	ground.fill_box(Vector3i.ZERO, Vector3i.RIGHT, torch)
	world.flush()
	var taken := world.get_cell_scene(Vector3i.RIGHT)
	taken.reparent(self)
	world.get_cell_scene(Vector3i.ZERO).free()
	ground.erase_voxel(Vector3i.RIGHT)
	await world.wait_idle()
	check(instances().is_empty() and world.get_cell_scene(Vector3i.ZERO) == null)
	check_eq(taken.get_parent(), self)


func test_a_flush_while_the_world_enters_the_tree_leaves_them_for_later():
	remove_child(world)
	ground.set_voxel(CELL, torch)
	ground.tree_entered.connect(world.flush)
	add_child(world)
	await world.wait_idle()
	check_eq(instances().size(), 1)


func test_a_scene_that_contains_its_own_block_ends():
	ground.fill_box(Vector3i.ZERO, Vector3i.RIGHT, torch)
	ground.owner = world
	var scene := PackedScene.new()
	scene.pack(world)
	blocks.get_block(torch).scene = scene
	world.flush()
	for inner: VoxelWorld in instances():
		expect_error("contains that block itself")
		inner.flush()
		check(inner.is_idle() and instances(inner).is_empty())
	check_eq(instances().size(), 2)
	blocks.get_block(torch).scene = null


func test_a_scene_that_cannot_be_used_is_reported_once():
	expect_error("must have a Node3D as its root")
	expect_error("is empty or damaged")
	ground.fill_box(Vector3i.ZERO, Vector3i(20, 0, 0), define({scene = packed(Node.new())}))
	ground.fill_box(Vector3i.UP, Vector3i(20, 1, 0), define({scene = PackedScene.new()}))
	world.flush()
	check(world.is_idle() and instances().is_empty())
	expect_error("VoxelWorld.get_cell_scene")
	check_eq(world.get_cell_scene(Vector3i(1 << 30, 0, 0)), null)


func test_a_vast_fill_stops_at_the_limit():
	expect_error("at most 65536 instances")
	world.frame_budget_ms = 1000.0
	ground.fill_box(Vector3i.ZERO, Vector3i(47, 47, 31), define({scene = packed(Node3D.new())}))
	world.flush()
	check_eq(world.get_child_count(true), 65536 + 1)


func test_instances_come_and_go_with_an_endless_layer():
	ground.source = Void.new()
	ground.set_voxel(CELL, torch)
	var observer := VoxelObserver.new()
	observer.view_distance = 32
	add_child(observer)
	for x in [0, 5000, 0]:
		observer.position.x = x
		while instances().size() != int(x == 0):
			await frames(1)
		check_eq(world.get_cell_scene(CELL) != null, x == 0)


func test_the_starter_lamp_gives_light():
	world.block_set = load("res://addons/voxel_arena/starter/starter_blocks.tres")
	ground.set_voxel(CELL, world.block_set.find_block("lamp").id)
	world.flush()
	check(world.get_cell_scene(CELL) is OmniLight3D)


func packed(root: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


func instances(parent := world) -> Array:
	return Array(parent.get_children(true)).filter(func(child): return child is not VoxelLayer)
