extends "res://support/world_suite.gd"
## Copying and pasting.

const FROM := Vector3i(-2, -2, -2)
const TO := Vector3i(17, 2, 2)

var pattern: VoxelPattern


func _ready():
	super()
	Voxels.add_assorted(ground)
	pattern = ground.copy(TO, FROM)


func check_pastes_as_the_ground(other: VoxelPattern):
	var layer := world.add_layer("Pasted")
	layer.paste(other, FROM)
	check_eq(Voxels.of_layer(layer), Voxels.of_layer(ground))


func test_air_is_not_pasted():
	ground.fill_box(FROM, TO, 9)
	ground.paste(pattern, FROM)
	check_eq([ground.get_voxel(TO), ground.get_voxel(FROM)], [9, 1])


func test_shapes_turn_with_the_box():
	var layer := world.add_layer("Pasted")
	ground.set_voxel(Vector3i(0, 9, 2), 5, VoxelTransform.FLIP_X)
	layer.paste(ground.copy(Vector3i(0, 9, 0), Vector3i(0, 9, 2)), ORIGIN, VoxelTransform.TURN_90)
	check_eq(layer.get_used_cells(), [Vector3i(2, 0, 0)])
	check_eq(layer.get_packed(Vector3i(2, 0, 0)), 5 << 8 | 7)


func test_the_inverse_paste_restores():
	ground.erase_voxel(ORIGIN)
	ground.unmerge_voxel(Vector3i(16, 2, 1), 3 << 8 | VoxelTransform.FLIP_Y)
	pattern = ground.copy(FROM, TO)
	var layer := world.add_layer("Pasted")
	for code in range(96).filter(func(bits): return bits & VoxelTransform.FLIP_Z == 0):
		layer.paste(pattern, ORIGIN, code)
		var size := Vector3i((VoxelTransform.to_basis(code) * Vector3(pattern.size)).abs())
		var turned := layer.copy(ORIGIN, size - Vector3i.ONE)
		layer.clear()
		layer.paste(turned, FROM, VoxelTransform.inverse(code))
		check_eq(Voxels.of_layer(layer), Voxels.of_layer(ground), str(code))
		layer.clear()


func test_it_is_a_resource():
	check_pastes_as_the_ground(pattern.duplicate())
	for file_name in ["pattern.tres", "pattern.res"]:
		var path := temp_path(file_name)
		check_eq(ResourceSaver.save(pattern, path), OK)
		ResourceLoader.load_threaded_request(path)
		check_pastes_as_the_ground(ResourceLoader.load_threaded_get(path))


func test_an_empty_pattern_is_saved_and_pasted():
	var path := temp_path("empty.tres")
	check_eq(ResourceSaver.save(VoxelPattern.new(), path), OK)
	var before := ground.voxel_count
	ground.paste(load(path), ORIGIN)
	check_eq(ground.voxel_count, before)


func test_threads_read_it_at_once():
	var counts := PackedInt32Array()
	counts.resize(8)
	var paste := func(index: int):
		var layer := VoxelLayer.new()
		layer.paste(pattern, ORIGIN, index)
		counts[index] = layer.voxel_count * pattern.get_voxel(ORIGIN)
		layer.free()
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(paste, 8))
	check_eq(counts.count(ground.voxel_count), 8)


func test_the_resource_of_version_1_loads():
	check_pastes_as_the_ground(load("res://fixtures/scenes/pattern_v1.tres"))
