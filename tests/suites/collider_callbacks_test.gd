extends "res://support/block_suite.gd"
## What a script's collider may do while it is called.

const RecordingCollider := preload("res://support/recording_collider.gd")

var collider := RecordingCollider.new()


class BrokenCollider:
	extends VoxelCollider

	func _rebuild_chunk(key: String, _collision: VoxelChunkCollision):
		var nothing: Variant = null
		nothing.explode(key)


func _ready():
	super()
	world.collider = collider
	ground.set_voxel(Vector3i(8, 8, 8), 1)
	ground.set_voxel(Vector3i(24, 8, 8), 1)


func once(action: Callable):
	collider.called.connect(action.unbind(1), CONNECT_ONE_SHOT)


func test_it_may_edit():
	once(
		func():
			ground.clear()
			ground.set_voxel(Vector3i(40, 8, 8), 1)
	)
	await world.wait_idle()
	check_eq(collider.origins(), [Vector3i(32, 0, 0)])
	check(not collider.calls.has("remove of an unknown key"))


func test_it_may_flush_in_every_call_of_many():
	world.chunk_size = 4
	ground.fill_box(Vector3i.ZERO, Vector3i(159, 0, 159), 1)
	collider.called.connect(world.flush.unbind(1))
	world.flush()
	check_eq(collider.held.size(), 1602)
	check(world.is_idle())


func test_it_may_replace_itself():
	var next := RecordingCollider.new()
	once(func(): world.collider = next)
	await world.wait_idle()
	check_eq(collider.calls, ["rebuild", "dispose"])
	check_eq(next.held.size(), 2)


func test_it_may_free_a_layer():
	once(func(): ground.free())
	world.flush()
	check_eq(collider.calls, ["rebuild", "remove"])


func test_it_may_queue_the_world_to_be_freed():
	once(func(): world.queue_free())
	while is_instance_valid(world):
		await frames(1)
	check_eq([collider.calls.count("dispose"), collider.calls.back()], [1, "dispose"])


func test_it_may_free_the_world():
	once(func(): world.free())
	while is_instance_valid(world):
		await frames(1)
	await frames(2)
	check_eq(collider.calls, ["rebuild", "dispose"])


func test_dispose_may_edit_and_flush():
	world.flush()
	once(
		func():
			ground.set_voxel(Vector3i.ZERO, 1)
			world.flush()
	)
	world.collider = null
	await settle()
	check_near(collider_height(0.4, 0.5), 1, 0.001)


func test_dispose_may_use_a_world_that_is_being_freed():
	world.flush()
	var seen := []
	once(
		func():
			world.flush()
			seen.append(world.cell_size)
	)
	world.free()
	check_eq(seen, [Vector3.ONE])


func test_an_error_does_not_stop_meshing():
	world.collider = BrokenCollider.new()
	expect_error("explode")
	expect_error("explode")
	await world.wait_idle()
	check_eq(drawn_area(), 12)


func test_a_collider_without_a_script_builds_nothing():
	world.collider = VoxelCollider.new()
	await settle()
	check(world.is_idle())
	check_eq(collider_height(8.4, 8.5), -100)


func test_sharing_it_between_worlds_gives_a_warning():
	var other := VoxelWorld.new()
	expect_warning("another world has this collider")
	other.collider = collider
	other.free()
