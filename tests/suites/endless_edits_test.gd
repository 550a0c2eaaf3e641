extends "res://support/endless_suite.gd"
## An endless layer keeps its edits, and only those, wherever it is copied or saved.

const ALSO_WITHOUT_THREADS := true


func test_edits_are_there_after_walking_away():
	var observer := observe()
	await settle()
	edit_at(ground, ORIGIN)
	ground.set_cell_metadata(DOWN, "gold")
	await travel(observer, FAR)
	check_eq([ORIGIN, DOWN].map(ground.is_loaded), [false, false])
	await travel(observer, ORIGIN)
	await check_edited(ground, ORIGIN)
	check_eq(ground.get_cell_metadata(DOWN), "gold")


func test_writes_and_erases_in_unloaded_cells():
	edit_at(ground, FAR)
	ground.fill_box(Vector3i(0, -2, 0), Vector3i(20, -1, 0), 0)
	ground.set_box(Vector3i(0, -3, 0), Vector3i(2, -3, 0), [0, VoxelLayer.KEEP, 5])
	check_eq(source.origins(), [], "nothing was generated")
	check_eq([ground.get_voxel(FAR), ground.get_voxel(FAR + DOWN)], [7, 1])
	await check_edited(ground, FAR)
	await world.wait_area(Vector3i(0, -3, 0), Vector3i(21, 0, 0))
	check_eq(Array(ground.get_box(Vector3i(0, -3, 0), Vector3i(2, -2, 0))), [0, 1, 5, 0, 0, 0])
	check_eq(Array(ground.get_box(Vector3i(20, -1, 0), Vector3i(21, -1, 0))), [0, 1])


func test_reads_of_a_cell_or_a_box_load_it():
	var cells := range(8).map(func(index): return Vector3i(index * 100, -1, 0))
	ground.set_cell_metadata(cells[7], "gold")
	ground.position += UP
	ground.position -= UP
	check(not cells.any(ground.is_loaded))
	check_eq([ground.get_voxel(cells[0]), world.get_voxel(cells[1])], [1, 1])
	check_eq(ground.find_cells(cells[2], cells[2], 1), [cells[2]])
	check_eq(ground.get_cells_in_sphere(cells[3], 0.0), [cells[3]])
	check_eq(ground.get_word(cells[4]), ground.get_word(cells[4] + Vector3i(5, 0, 5)))
	check_eq(ground.get_chunk(Vector3i(31, -1, 0)).voxel_count, 4096)
	ground.set_box(cells[6], cells[6], ground.get_box(cells[6], cells[6]))
	check_eq([ground.get_voxel(cells[6]), ground.get_cell_metadata(cells[7])], [1, "gold"])
	check(cells.all(ground.is_loaded))
	check(world.add_layer().is_loaded(FAR))


func test_operations_that_need_old_values_load_first():
	var cells := range(6).map(func(index): return Vector3i(index * 100, -1, 0))
	ground.merge_voxel(cells[0], 2)
	check_eq([ground.get_voxel(cells[0]), ground.get_partner(cells[0])], [1, 2 << 8])
	ground.set_user_data(cells[1], 9)
	check_eq([ground.get_voxel(cells[1]), ground.get_user_data(cells[1])], [1, 9])
	check_eq(ground.replace_block(cells[2], cells[2] + Vector3i.ONE, 1, 3), 4)
	check_eq(ground.copy(cells[3], cells[3] + Vector3i.ONE).voxel_count, 4)
	ground.set_cell_metadata(cells[4], "gold")
	check_eq(ground.get_cell_metadata(cells[4]), "gold")
	ground.fill_line(cells[5] + DOWN, cells[5] + Vector3i(40, -1, 0), 4)
	check_eq(ground.flood_fill(cells[5] + DOWN, 5), 41)


func test_a_patch_loads_first_and_holds_only_the_edits():
	world.begin_patch()
	edit_at(ground, FAR)
	var patch := world.end_patch()
	var changes := {FAR: Vector2i(-1, 7 << 8), FAR + Vector3i(1, -1, 0): Vector2i(1 << 8, -1)}
	check_eq(patch.get_changes("Ground"), changes)
	var other := _another()
	check_eq(other.get_parent().apply_patch(patch), OK)
	await check_edited(other, FAR)
	await check_edited(other, ORIGIN, false)
	await settle(other.get_parent())
	check(not other.is_loaded(FAR))
	check_eq(other.get_parent().revert_patch(patch), OK)
	await check_edited(other, FAR, false)


func test_a_save_file_holds_the_edits():
	await _edit_near_and_far()
	var path := temp_path("world.vxa")
	check_eq(world.save_to_file(path), OK)
	var other := _another(2)
	edit_at(other, Vector3i(4, 0, 4))
	check_eq(other.get_parent().load_from_file(path), OK)
	await _check_near_and_far(other)
	await check_edited(other, Vector3i(4, 0, 4), false)
	await check_edited(other, FAR / 2, false, 2)
	var finite := new_world()
	check_eq(finite.load_from_file(path), OK)
	check_eq(finite.get_layer("Ground").count_blocks(), {1: 2 * 4095, 7: 2})


func test_clear_forgets_the_edits():
	await _edit_near_and_far()
	ground.clear()
	await check_edited(ground, ORIGIN, false)
	await check_edited(ground, FAR, false)


func test_a_duplicate_has_the_edits_and_is_independent():
	await _edit_near_and_far()
	var copy := world.duplicate()
	add_child(copy)
	edit_at(copy.get_layer("Ground"), Vector3i(4, 0, 4))
	await _check_near_and_far(copy.get_layer("Ground"))
	await check_edited(ground, Vector3i(4, 0, 4), false)


func test_a_packed_scene_holds_the_edits():
	await _edit_near_and_far()
	ground.owner = world
	var scene := PackedScene.new()
	scene.pack(world)
	check_eq(ResourceSaver.save(scene, temp_path("world.tscn")), OK)
	var copy: VoxelWorld = load(temp_path("world.tscn")).instantiate()
	add_child(copy)
	await _check_near_and_far(copy.get_layer("Ground"))
	copy.get_layer("Ground").source = null
	check_eq(copy.get_layer("Ground").count_blocks(), {7: 2})


func test_a_scene_of_the_first_version_opens():
	var old: VoxelWorld = load("res://fixtures/scenes/endless_v1.tscn").instantiate()
	add_child(old)
	var layer := old.get_layer("Ground")
	for cell: Vector3i in [UP, FAR + UP]:
		await check_edited(layer, cell)
	await check_edited(layer, Vector3i(4, 1, 4), false)
	check_eq(layer.get_cell_metadata(Vector3i(2, 0, 0)), {"gold": 7})


func test_another_source_keeps_the_edits():
	await _edit_near_and_far()
	var other := FlatSource.new()
	other.block = 2
	ground.source = other
	await _check_near_and_far(ground, 2)
	other.block = 3
	other.emit_changed()
	await _check_near_and_far(ground, 3)


func test_a_finite_layers_voxels_become_edits_and_come_back():
	ground.source = null
	ground.set_voxel(DOWN, 7)
	ground.source = source
	await world.wait_area(DOWN, ORIGIN)
	check_eq([ground.get_voxel(DOWN), ground.get_voxel(DOWN * 2)], [7, 1])
	ground.source = null
	world.flush()
	check_eq([ground.count_blocks(), Voxels.area(world)], [{7: 1}, 6])


func test_playing_a_patch_sees_a_change_to_the_source():
	var other := _another()
	other.get_parent().begin_patch()
	other.erase_voxel(DOWN)
	var dig: VoxelPatch = other.get_parent().end_patch()
	await world.wait_area(DOWN, DOWN)
	world.begin_patch()
	source.block = 2
	source.emit_changed()
	world.apply_patch(dig)
	check_eq(world.end_patch().get_changes("Ground"), {DOWN: Vector2i(PackedVoxel.pack(2, 0), -1)})


func test_another_chunk_size_keeps_the_edits():
	await _edit_near_and_far()
	for size: int in [4, 64]:
		world.chunk_size = size
		await _check_near_and_far(ground)


func test_the_land_and_its_edits_move_with_the_layer():
	await _edit_near_and_far()
	ground.position = Vector3i(-3, 5, 21)
	await check_edited(ground, ground.position)
	await check_edited(ground, ground.position + FAR)


func _another(block := 1) -> VoxelLayer:
	var layer := new_world().add_layer("Ground")
	var flat := FlatSource.new()
	flat.block = block
	layer.source = flat
	return layer


## One edit is in a loaded area, and the other is not.
func _edit_near_and_far() -> void:
	await world.wait_area(DOWN, UP)
	edit_at(ground, ORIGIN)
	edit_at(ground, FAR)


func _check_near_and_far(layer: VoxelLayer, block := 1) -> void:
	await check_edited(layer, ORIGIN, true, block)
	await check_edited(layer, FAR, true, block)
