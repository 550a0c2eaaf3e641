extends "res://support/world_suite.gd"
## What the running game shows the debugger.

const LASTING_KEYS := [
	"chunks", "triangles", "collision_triangles", "pending_chunks", "voxel_bytes", "last_frame_usec"
]


func test_the_monitors_sum_the_worlds_in_the_tree():
	var other := new_world()
	other.add_layer().set_voxel(ORIGIN, 1)
	ground.fill_box(Vector3i(1, 1, 1), Vector3i(20, 2, 2), 1)
	var outside := VoxelWorld.new()
	outside.add_layer().set_voxel(ORIGIN, 1)
	for each in [world, other, outside]:
		each.flush()
	for key in LASTING_KEYS:
		var expected: int = world.get_stats()[key] + other.get_stats()[key]
		check_eq(Performance.get_custom_monitor("Voxel Arena/" + key), expected, key)
	check_eq(Performance.get_custom_monitor("Voxel Arena/chunks"), 3)
	outside.free()
