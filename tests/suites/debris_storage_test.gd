extends "res://support/debris_suite.gd"
## Debris in the database and in save files.

const ALSO_THREADED := true
const FIXED_FPS := 60
const GAP := Vector3i(5, 5, 0)

@onready var file := temp_path("world.db")


## Makes [member world] a new one, in a level of its own.
func start(database: String, is_endless := false) -> Node3D:
	var level := Node3D.new()
	world = VoxelWorld.new()
	world.cell_size = Vector3.ONE * 0.5
	world.transform = Transform3D(Basis(Vector3.UP, 0.4), Vector3(3, 1, 0))
	world.database_path = database
	ground = world.add_layer("Ground")
	ground.source = Plain.new() if is_endless else null
	level.add_child(world)
	add_child(level)
	return level


func drop_beam() -> VoxelDebris:
	add_floor()
	return loose_box(Vector3i(0, 5, 0), Vector3i(8, 5, 0), 2)


func counts() -> Array:
	var all := world.get_debris().map(func(body): return layer_of(body).voxel_count)
	all.sort()
	return all


func test_a_restart_brings_back_each_piece_as_it_was():
	var level := start(file)
	var body := drop_beam()
	body.mass *= 3
	body.angular_velocity = Vector3(0, 2, 0)
	await physics_frames(20)
	body.freeze = true
	layer_of(body).erase_voxel(GAP)
	body.world.detach_around(GAP, GAP)
	loose_box(Vector3i(0, 20, 0), Vector3i(1, 20, 0)).queue_free()
	await frames(2)
	layer_of(body).set_cell_metadata(Vector3i(0, 5, 0), "chest")
	var before := [body.world.global_transform, body.mass]
	level.free()

	start(file)
	var added := []
	world.debris_added.connect(func(each): added.append(each))
	await world.wait_idle()
	check_eq([added.size(), counts(), ground.count_blocks().keys()], [2, [3, 5], [1]])
	body = added.filter(func(each): return each.freeze)[0]
	check(body.world.global_transform.origin.distance_to(before[0].origin) < 1e-3)
	check(body.world.global_basis.x.distance_to(before[0].basis.x) < 1e-3)
	check_near(body.mass, before[1], 1e-4)
	check_eq(layer_of(body).get_cell_metadata(Vector3i(0, 5, 0)), "chest")


func test_the_bodies_go_with_a_world_that_keeps_them_however_it_is_freed():
	var endings := [
		func(_level): world.free(),
		func(level): level.queue_free(),
		func(level): level.propagate_call("queue_free"),
		func(level):
			remove_child(level)
			level.free(),
	]
	start(file)
	drop_beam()
	for end in endings:
		end.call(world.get_parent())
		await frames(2)
		check_eq(find_children("", "VoxelDebris", true, false), [])
		start(file)
		check_eq(counts(), [9])
	world.get_debris()[0].free()
	world.get_parent().free()
	start(file)
	check_eq(counts(), [])


func test_a_fall_is_written_by_itself_and_a_piece_at_rest_writes_nothing():
	start(file)
	var body := drop_beam()
	await physics_frames(240)
	for wait in 40:
		OS.delay_msec(10)
		await frames(1)
	world.save_database()
	var bytes := FileAccess.get_file_as_bytes(file)
	await physics_frames(120)
	world.save_database()
	check(FileAccess.get_file_as_bytes(file) == bytes)
	DirAccess.copy_absolute(file, temp_path("copy.db"))
	start(temp_path("copy.db"))
	check_near(world.get_debris()[0].position, body.position, 0.03)


func test_a_piece_far_from_any_observer_stays_on_its_ground():
	var level := start(file, true)
	var far := Vector3i(4000, 1, 0)
	ground.fill_box(far, far + Vector3i.ONE, 2)
	world.detach_islands(far - Vector3i(9, 1, 9), far + Vector3i.ONE * 9)
	level.free()
	level = start(file, true)
	level.add_child(VoxelObserver.new())
	for wait in 180:
		OS.delay_msec(2)
		await physics_frames(1)
	check_eq(counts(), [8])
	check_near(world.get_debris()[0].position.y, 1.5, 0.06)


func test_a_load_replaces_the_debris_in_the_database_too():
	var level := start(file)
	add_floor()
	world.save_to_file(temp_path("before.vxa"))
	var body := drop_beam()
	body.linear_velocity = Vector3(2, 0, 0)
	world.save_to_file(temp_path("after.vxa"))
	var place := body.position
	await physics_frames(30)
	for saves in [["after.vxa"], ["before.vxa", "after.vxa"]]:
		for save in saves:
			world.load_from_file(temp_path(save))
		check_near(world.get_debris()[0].position, place, 1e-3)
		check_near(world.get_debris()[0].linear_velocity, Vector3(2, 0, 0), 1e-3)
		await frames(2)
		check_eq(counts(), [9])
	world.load_from_file(temp_path("before.vxa"))
	await frames(2)
	check_eq(find_children("", "VoxelDebris", true, false), [])
	level.free()
	start(file)
	check_eq(counts(), [])


func test_a_save_gives_a_new_world_the_pieces_and_their_blocks():
	define({id = 2, resource_name = "lead", mass_density = 4.0, blast_resistance = INF})
	drop_beam()
	world.save_to_file(temp_path("save.vxa"))
	var other := VoxelWorld.new()
	other.load_from_file(temp_path("save.vxa"))
	add_child(other)
	await other.wait_idle()
	check_eq(other.get_debris().map(func(body): return body.mass), [36.0])
	check_eq(other.block_set.get_block(2).blast_resistance, INF)


func test_each_database_has_its_own_debris():
	start(file)
	drop_beam()
	world.database_path = temp_path("other.db")
	check_eq(counts(), [])
	world.database_path = file
	check_eq(counts(), [9])
	await frames(2)
	check_eq(find_children("", "VoxelDebris", true, false).size(), 1)


func test_a_duplicate_of_a_level_has_each_piece_once():
	var level := start(file)
	drop_beam()
	var copy := level.duplicate()
	copy.position.x = 100
	add_child(copy)
	await copy.get_child(0).wait_idle()
	await frames(2)
	check_eq(
		copy.find_children("", "VoxelDebris", false, false), Array(copy.get_child(0).get_debris())
	)
	check_eq(copy.get_child(0).get_debris().size(), 1)


func test_a_piece_is_welded_into_its_layer_after_a_rename():
	start(file)
	var body := drop_beam()
	ground.name = "Land"
	check(body.weld())
	check_eq([world.get_layers(), ground.count_blocks()[2]], [[ground], 9])
