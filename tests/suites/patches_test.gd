extends "res://support/world_suite.gd"
## Recording edits, and playing them.


func record(edit: Callable) -> VoxelPatch:
	world.begin_patch()
	edit.call()
	return world.end_patch()


func test_every_kind_of_edit_is_undone_and_redone():
	Voxels.add_assorted(ground)
	var path := temp_path("world.vxa")
	world.save_to_file(path)
	var merged := Vector3i(16, 2, 1)
	var edits := [
		ground.set_user_data.bind(merged, 1),
		ground.set_cell_metadata.bind(merged, "other"),
		ground.unmerge_voxel.bind(merged, 2 << 8 | 1),
		ground.merge_voxel.bind(ORIGIN, 4),
		ground.set_tile.bind(Vector3i(2, -1, 0), -1),
		ground.smooth_box.bind(-Vector3i.ONE, merged, 7),
		ground.paste.bind(ground.copy(ORIGIN, merged), Vector3i.DOWN, 33),
		ground.fill_line.bind(ORIGIN, merged, 5),
		ground.flood_fill.bind(Vector3i(5, -2, 0), 6),
		ground.replace_block.bind(ORIGIN, merged, 0, 7),
		ground.fill_sphere.bind(ORIGIN, 2.0, 0),
		ground.set_box.bind(ORIGIN, Vector3i.UP, PackedInt32Array([1, 2])),
		world.load_from_file.bind(path),
		ground.clear,
	]
	var history := UndoRedo.new()
	var states := [Voxels.of_world(world)]
	for edit: Callable in edits:
		var patch := VoxelPatch.from_bytes(record(edit).to_bytes())
		check(not patch.is_empty(), str(edit))
		history.create_action("Edit")
		history.add_do_method(world.apply_patch.bind(patch))
		history.add_undo_method(world.revert_patch.bind(patch))
		history.commit_action()
		states.append(Voxels.of_world(world))
	world.chunk_size = 4
	while history.undo():
		check_eq(Voxels.of_world(world), states[history.get_current_action() + 1])
	while history.redo():
		check_eq(Voxels.of_world(world), states[history.get_current_action() + 1])
	history.free()


func test_recordings_nest_and_span_frames():
	ground.position = Vector3i(5, 0, 0)
	ground.set_voxel(ORIGIN, 1)
	world.begin_patch()
	ground.erase_voxel(ORIGIN)
	await world.wait_idle()
	var inner := record(world.add_layer("Top").set_voxel.bind(ORIGIN, 2))
	var outer := world.end_patch()
	check_eq(inner.get_changes("Ground"), {})
	check_eq(outer.get_changes("Ground"), {ORIGIN: Vector2i(256, -1)})
	check_eq(outer.get_changes("Top"), {ORIGIN: Vector2i(-1, 512)})


func test_edits_that_cancel_out_make_an_empty_patch():
	world.begin_patch()
	ground.set_voxel(ORIGIN, 1)
	ground.erase_voxel(ORIGIN)
	var patch := VoxelPatch.from_bytes(world.end_patch().to_bytes())
	check(patch.is_empty())
	check_eq(world.apply_patch(patch), OK)


func test_a_patch_follows_its_layer_through_a_rename():
	world.begin_patch()
	ground.set_voxel(ORIGIN, 1)
	var patch := world.end_patch()
	ground.name = "Land"
	var namesake := world.add_layer("Ground")
	namesake.set_voxel(ORIGIN, 2)
	check_eq(world.revert_patch(patch), OK)
	check_eq([ground.get_voxel(ORIGIN), namesake.get_voxel(ORIGIN)], [0, 2])


func test_a_missing_layer_changes_nothing():
	world.begin_patch()
	ground.set_voxel(ORIGIN, 1)
	world.add_layer("Top").set_voxel(ORIGIN, 2)
	var other := new_world()
	var layer := other.add_layer("Ground")
	expect_error("'Top'")
	check_eq(other.apply_patch(world.end_patch()), ERR_DOES_NOT_EXIST)
	check_eq(layer.voxel_count, 0)


func test_a_patch_is_small_and_damage_is_noticed():
	ground.fill_sphere(ORIGIN, 20, 1)
	var bytes := record(ground.set_voxel.bind(Vector3i(3, 4, 5), 2)).to_bytes()
	check(bytes.size() <= 100, str(bytes.size()))
	for damaged in [PackedByteArray(), bytes.slice(0, -1), bytes + bytes, bytes.slice(1)]:
		expect_error("cannot read the patch")
		check_eq(VoxelPatch.from_bytes(damaged), null)


func test_the_patch_of_version_1_plays():
	var bytes := FileAccess.get_file_as_bytes("res://fixtures/formats/patch_v1.vxa")
	var props := world.add_layer("Bob's 家具")
	check_eq(world.apply_patch(VoxelPatch.from_bytes(bytes)), OK)
	check_eq(ground.get_cell_metadata(Vector3i(3, 4, 5)), {"gold": 7})
	check_eq(world.revert_patch(VoxelPatch.from_bytes(bytes)), OK)
	check_eq([ground.voxel_count, props.count_blocks()], [3, {2: 1, 3: 1}])
