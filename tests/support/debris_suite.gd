extends "res://support/block_suite.gd"
## The base of suites about debris: a box to search, and ways to make and read pieces.

const Voxels := preload("res://support/voxels.gd")

const FROM := Vector3i(-30, 0, -30)
const TO := Vector3i(30, 40, 30)


class Plain:
	extends VoxelSource

	func _generate(origin: Vector3i, _size: int) -> PackedInt32Array:
		return PackedInt32Array([1] if origin.y < 0 else [])


## On a busy machine, unpaced steps queue jobs faster than the pool retires them, and Jolt warns.
func _physics_process(_delta):
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func(): pass, true))


func add_floor():
	ground.fill_box(Vector3i(-16, -1, -16), Vector3i(31, -1, 15), 1)


## Detaches a filled box, which must touch nothing.
func loose_box(from: Vector3i, to: Vector3i, block := 1) -> VoxelDebris:
	ground.fill_box(from, to, block)
	var body: VoxelDebris = world.detach_islands(FROM, TO)[0]
	world.flush()
	return body


func layer_of(body: VoxelDebris) -> VoxelLayer:
	return body.world.get_layer("Ground")


func shapes_of(body: Node) -> Array:
	return body.find_children("", "CollisionShape3D", false, false)


func place_of(voxels: VoxelWorld, cell: Vector3i) -> Vector3:
	return voxels.to_global(voxels.map_to_local(cell))


func describe(layer: VoxelLayer, cell: Vector3i) -> Array:
	var getters := ["packed", "partner", "point_type", "tile", "user_data", "cell_metadata"]
	return getters.map(func(what): return layer.call("get_" + what, cell))
