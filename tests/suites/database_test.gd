extends "res://support/database_suite.gd"
## The database of an endless world, as a game meets it.

const ALSO_WITHOUT_THREADS := true


func test_edits_are_there_after_a_restart():
	world.database_path = file
	var observer := observe()
	await settle()
	edit_at(ground, ORIGIN)
	ground.set_cell_metadata(DOWN, {"gold": 7})
	edit_at(ground, FAR)
	world.free()
	observer.free()
	var layer := open_game(file, 32)
	await check_edited(layer, FAR)
	await check_edited(layer, ORIGIN)
	check_eq(layer.get_cell_metadata(DOWN), {"gold": 7})


func test_a_user_path_and_a_hostile_layer_name():
	ground.name = "a'); DROP TABLE chunks; --"
	world.database_path = "user://%s.db" % name
	edit_at(ground, ORIGIN)
	check_eq(world.save_database(), OK)
	var layer := open_game(world.database_path, 16, ground.name)
	await check_edited(layer, ORIGIN)
	await check_edited(open_game(world.database_path), ORIGIN, false)


func test_it_saves_by_itself_during_play():
	world.database_path = file
	check_eq(world.save_database(), OK)
	var empty := FileAccess.get_file_as_bytes(file)
	edit_at(ground, ORIGIN)
	await until(func(): return FileAccess.get_file_as_bytes(file) != empty)
	await until(func(): return not FileAccess.file_exists(file + "-journal"))
	DirAccess.copy_absolute(file, temp_path("copy.db"))
	await check_edited(open_game(temp_path("copy.db")), ORIGIN)


func test_a_layer_without_a_source_is_kept_unless_it_is_not_persistent():
	for run in 2:
		var game := new_world()
		game.database_path = file
		var layers := ["House", "Cursor"].map(game.add_layer)
		layers[1].persistent = false
		check_eq(layers.map(func(layer): return layer.voxel_count), [125 * run, 0])
		await game.wait_idle()
		check_eq(Voxels.area(game), 150 * run)
		layers.map(func(layer): layer.fill_box(ORIGIN, Vector3i.ONE * 4, 1))
		await frames(1)
		game.free()


func test_a_world_outside_the_tree_saves_by_itself():
	var game := VoxelWorld.new()
	game.database_path = file
	game.add_layer("Ground").set_voxel(UP, 7)
	await until(func(): return FileAccess.get_file_as_bytes(file).hex_encode().contains("56584152"))
	game.free()
	check_eq(open_game(file).get_voxel(UP), 7)


func test_a_rename_in_play_or_between_two_scenes_keeps_the_edits():
	ground.owner = world
	world.database_path = file
	var scene := PackedScene.new()
	scene.pack(world)
	edit_at(ground, ORIGIN)
	ground.name = "Land"
	edit_at(ground, FAR)
	check_eq(ground.storage_key, "Ground")
	world.free()
	var game: VoxelWorld = scene.instantiate()
	game.get_layer("Ground").name = "Terrain"
	add_child(game)
	await check_edited(game.get_layer("Terrain"), ORIGIN)
	await check_edited(game.get_layer("Terrain"), FAR)
	expect_error("another layer of its world has the key 'Ground'")
	game.add_layer().storage_key = "Ground"


func test_a_layer_that_replaces_one_with_its_key_has_its_edits():
	world.database_path = file
	edit_at(ground, ORIGIN)
	var copy: VoxelLayer = ground.duplicate()
	ground.queue_free()
	world.add_child(copy)
	check_eq(copy.storage_key, "Ground")
	await check_edited(copy, ORIGIN)


func test_a_duplicate_leaves_the_originals_file_alone():
	world.database_path = file
	edit_at(ground, ORIGIN)
	var copy := world.duplicate()
	add_child(copy)
	copy.get_layer("Ground").clear()
	edit_at(copy.get_layer("Ground"), ELSEWHERE)
	await frames(3)
	copy.free()
	world.free()
	var layer := open_game(file)
	await check_edited(layer, ORIGIN)
	await check_edited(layer, ELSEWHERE, false)


func test_duplicates_have_the_stored_edits_with_any_file():
	world.database_path = file
	edit_at(ground, ORIGIN)
	world.save_database()
	for path: String in [file, "", temp_path("other.db")]:
		var copy: VoxelWorld = world.duplicate()
		copy.database_path = path
		add_child(copy)
		await check_edited(copy.get_layer("Ground"), ORIGIN)
		copy.free()
	var layer: VoxelLayer = ground.duplicate()
	layer.name = "Copy"
	world.add_child(layer)
	edit_at(layer, ELSEWHERE)
	world.free()
	await check_edited(open_game(file, 16, "Copy"), ORIGIN)
	await check_edited(open_game(file), ELSEWHERE, false)


func test_another_path_unloads_and_loads_each_area():
	observe()
	await settle()
	var counts := [0, 0]
	world.area_unloaded.connect(func(_layer, _from, _to): counts[0] += 1)
	world.area_loaded.connect(func(_layer, _from, _to): counts[1] += 1)
	world.database_path = file
	await settle()
	check(counts[0] > 0 and counts[0] == counts[1], str(counts))


func test_travel_alone_stores_nothing():
	world.database_path = file
	world.save_database()
	var empty := FileAccess.get_file_as_bytes(file)
	var observer := observe()
	await settle()
	await travel(observer, FAR)
	check_eq(world.save_database(), OK)
	check(FileAccess.get_file_as_bytes(file) == empty)


func test_play_leaves_the_authored_level_untouched():
	edit_at(ground, ORIGIN)
	var authored := ground.data
	ground.owner = world
	var scene := PackedScene.new()
	scene.pack(world)
	for run in 2:
		var game: VoxelWorld = scene.instantiate()
		game.database_path = file
		add_child(game)
		var layer := game.get_layer("Ground")
		await check_edited(layer, ORIGIN, run == 0)
		await check_edited(layer, ELSEWHERE, run == 1)
		edit_at(layer, ELSEWHERE)
		layer.erase_voxel(ORIGIN)
		layer.set_voxel(Vector3i(1, -1, 0), 1)
		check_eq(game.save_database(), OK)
		check_eq(layer.data, authored)
		game.free()
	await check_edited(ground, ORIGIN)


func test_changing_the_path_saves_and_then_switches():
	world.database_path = file
	observe()
	await settle()
	edit_at(ground, ORIGIN)
	world.database_path = temp_path("second.db")
	await check_edited(ground, ORIGIN, false)
	edit_at(ground, ELSEWHERE)
	world.database_path = file
	await check_edited(ground, ORIGIN)
	await check_edited(ground, ELSEWHERE, false)
	world.database_path = ""
	await check_edited(ground, ORIGIN, false)
	await check_edited(open_game(temp_path("second.db")), ELSEWHERE)


func test_a_save_file_has_the_databases_edits_and_replaces_them():
	make_database()
	var layer := open_game(file)
	var game: VoxelWorld = layer.get_parent()
	check_eq(game.save_to_file(temp_path("world.vxa")), OK)
	edit_at(layer, FAR)
	game.save_database()
	check_eq(game.load_from_file(temp_path("world.vxa")), OK)
	game.free()
	layer = open_game(file)
	await check_edited(layer, ORIGIN)
	await check_edited(layer, FAR, false)


func test_clear_empties_the_database():
	make_database()
	var layer := open_game(file)
	layer.clear()
	layer.get_parent().free()
	await check_edited(open_game(file), ORIGIN, false)


func test_clear_leaves_what_a_restart_shows():
	var layer := open_game("")
	edit_at(ground, ORIGIN)
	layer.data = ground.data
	layer.get_parent().database_path = file
	edit_at(layer, ELSEWHERE)
	layer.clear()
	await check_edited(layer, ORIGIN)
	await check_edited(layer, ELSEWHERE, false)


func test_quitting_while_a_script_generates_keeps_the_edits():
	for run in 5:
		var result := run_godot("res://support/quit_while_generating.gd", [file, str(run)], 60)
		check_eq(result.exit_code, 0, result.output)
		if run < 4:  # The last leaks its world, of which Godot complains.
			check(result.output.strip_edges().ends_with("quitting"), result.output)
			check("ERROR" not in result.output, result.output)
	var layer := open_game(file)
	for run in 5:
		await check_edited(layer, Vector3i(run * 100, 0, 0))


func test_edits_from_before_a_path_go_only_into_a_file_without_edits():
	edit_at(ground, ORIGIN)
	world.database_path = file
	world.database_path = ""
	edit_at(ground, ELSEWHERE)
	ground.erase_voxel(ORIGIN)
	world.database_path = file
	await check_edited(ground, ORIGIN)
	await check_edited(ground, ELSEWHERE, false)


func test_a_slot_keeps_its_own_source_when_the_next_is_set_first():
	for run in 2:
		for slot in 2:
			var terrain := VoxelTerrainSource.new()
			terrain.seed = slot
			ground.source = terrain
			world.database_path = temp_path("%d.db" % slot)
			await world.wait_area(UP * 500, UP * 500)
			check_eq(ground.get_voxel(UP * 500), run * (1 + slot))
			ground.set_voxel(UP * 500, 1 + slot)


func test_steady_editing_does_not_hold_up_saving():
	world.database_path = file
	world.frame_budget_ms = 0.1
	check_eq(world.save_database(), OK)
	await frames(2)
	var empty := FileAccess.get_file_as_bytes(file)
	while FileAccess.get_file_as_bytes(file) == empty:
		for x in 20:
			ground.set_voxel(Vector3i(16 * x, 40, 0), 1 + Engine.get_process_frames() % 2)
		OS.delay_msec(5)
		await frames(1)
	check(FileAccess.get_file_as_bytes(file) != empty)
