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
