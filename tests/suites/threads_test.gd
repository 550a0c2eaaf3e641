extends "res://support/world_suite.gd"
## Which thread does the work.

const ALSO_WITHOUT_THREADS := true


class Witness:
	extends VoxelSource

	static var callers := {}

	func _generate(_origin: Vector3i, _size: int) -> PackedInt32Array:
		callers[OS.get_thread_caller_id() == OS.get_main_thread_id()] = true
		return PackedInt32Array()


func test_only_without_threads_the_main_thread_generates():
	ground.source = Witness.new()
	await world.wait_area(ORIGIN, ORIGIN)
	check_eq(Witness.callers.keys(), [not has_threads()])


func test_a_lit_world_is_flushed_on_a_thread_that_the_main_thread_waits_for():
	if skip_without_threads():
		return
	var build := func():
		var level := VoxelWorld.new()
		level.lighting = true
		level.add_layer().fill_box(ORIGIN, Vector3i(20, 0, 20), 1)
		level.flush()
		return level
	var thread := Thread.new()
	thread.start(build)
	var level: VoxelWorld = thread.wait_to_finish()
	check(level.get_stats().triangles > 0)
	level.free()
