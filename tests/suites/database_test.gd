extends "res://support/endless_suite.gd"
## The database of an endless world, as a game meets it.

const ELSEWHERE := Vector3i(4, 0, 4)

@onready var _path := temp_path("world.db")


func test_edits_are_there_after_a_restart():
	world.database_path = _path
	var observer := observe()
	await settle()
	edit_at(ground, ORIGIN)
	ground.set_cell_metadata(DOWN, {"gold": 7})
	edit_at(ground, FAR)
	world.free()
	observer.free()
	var layer := _open(_path, 32)
	await check_edited(layer, FAR)
	await check_edited(layer, ORIGIN)
	check_eq(layer.get_cell_metadata(DOWN), {"gold": 7})


func test_a_user_path_and_a_hostile_layer_name():
	ground.name = "a'); DROP TABLE chunks; --"
	world.database_path = "user://%s.db" % name
	edit_at(ground, ORIGIN)
	check_eq(world.save_database(), OK)
	var layer := _open(world.database_path, 16, ground.name)
	await check_edited(layer, ORIGIN)
	await check_edited(_open(world.database_path), ORIGIN, false)


func test_it_saves_by_itself_during_play():
	world.database_path = _path
	check_eq(world.save_database(), OK)
	var empty := FileAccess.get_file_as_bytes(_path)
	edit_at(ground, ORIGIN)
	await until(func(): return FileAccess.get_file_as_bytes(_path) != empty)
	await until(func(): return not FileAccess.file_exists(_path + "-journal"))
	DirAccess.copy_absolute(_path, temp_path("copy.db"))
	await check_edited(_open(temp_path("copy.db")), ORIGIN)


func test_travel_alone_stores_nothing():
	world.database_path = _path
	world.save_database()
	var empty := FileAccess.get_file_as_bytes(_path)
	var observer := observe()
	await settle()
	await travel(observer, FAR)
	check_eq(world.save_database(), OK)
	check(FileAccess.get_file_as_bytes(_path) == empty)


func test_play_leaves_the_authored_level_untouched():
	edit_at(ground, ORIGIN)
	var authored := ground.data
	ground.owner = world
	var scene := PackedScene.new()
	scene.pack(world)
	for run in 2:
		var game: VoxelWorld = scene.instantiate()
		game.database_path = _path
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
	world.database_path = _path
	observe()
	await settle()
	edit_at(ground, ORIGIN)
	world.database_path = temp_path("second.db")
	await check_edited(ground, ORIGIN, false)
	edit_at(ground, ELSEWHERE)
	world.database_path = _path
	await check_edited(ground, ORIGIN)
	await check_edited(ground, ELSEWHERE, false)
	world.database_path = ""
	await check_edited(ground, ORIGIN, false)
	await check_edited(_open(temp_path("second.db")), ELSEWHERE)


func test_a_save_file_has_the_databases_edits_and_replaces_them():
	_make_database()
	var layer := _open(_path)
	var game: VoxelWorld = layer.get_parent()
	check_eq(game.save_to_file(temp_path("world.vxa")), OK)
	edit_at(layer, FAR)
	game.save_database()
	check_eq(game.load_from_file(temp_path("world.vxa")), OK)
	game.free()
	layer = _open(_path)
	await check_edited(layer, ORIGIN)
	await check_edited(layer, FAR, false)


func test_clear_empties_the_database():
	_make_database()
	var layer := _open(_path)
	layer.clear()
	layer.get_parent().free()
	await check_edited(_open(_path), ORIGIN, false)


func test_clear_leaves_what_a_restart_shows():
	var layer := _open("")
	edit_at(ground, ORIGIN)
	layer.data = ground.data
	layer.get_parent().database_path = _path
	edit_at(layer, ELSEWHERE)
	layer.clear()
	await check_edited(layer, ORIGIN)
	await check_edited(layer, ELSEWHERE, false)


func test_quitting_while_a_script_generates_keeps_the_edits():
	for run in 4:
		var result := run_godot("res://support/quit_while_generating.gd", [_path, str(run)], 60)
		check_eq(result.exit_code, 0, result.output)
		check(result.output.strip_edges().ends_with("quitting"), result.output)
		check("ERROR" not in result.output, result.output)
	var layer := _open(_path)
	for run in 4:
		await check_edited(layer, Vector3i(run * 100, 0, 0))


func test_saving_without_a_path():
	expect_error("database_path is empty")
	check_eq(world.save_database(), ERR_UNCONFIGURED)


func test_a_foreign_file_is_left_alone():
	var bytes := "This is a letter, and no database.\n".repeat(40).to_utf8_buffer()
	write_file("world.db", bytes)
	_check_refusal(_path, "it is not a Voxel Arena database", ERR_FILE_UNRECOGNIZED)
	check(FileAccess.get_file_as_bytes(_path) == bytes)
	DirAccess.remove_absolute(_path)
	await _check_next_try(_path)


func test_a_newer_file_is_left_alone():
	_make_database()
	var bytes := FileAccess.get_file_as_bytes(_path)
	# The last byte of `user_version` in SQLite's header.
	bytes[63] = 99
	write_file("world.db", bytes)
	_open_as_own()
	_check_refusal(_path, "schema version 99, from a newer Voxel Arena", ERR_FILE_UNRECOGNIZED)
	check(FileAccess.get_file_as_bytes(_path) == bytes)
	DirAccess.remove_absolute(_path)
	await _check_next_try(_path)


func test_a_read_only_file_is_read_but_not_written():
	_make_database()
	_set_read_only(true)
	_open_as_own()
	world.database_path = _path
	check_eq(ground.copy(ORIGIN, ORIGIN).voxel_count, 1)
	_check_refusal(_path, "it is read-only", ERR_FILE_NO_PERMISSION)
	_set_read_only(false)
	await _check_next_try(_path)


func test_a_missing_folder():
	var path := temp_path("saves/world.db")
	_check_refusal(path, "its folder does not exist", ERR_FILE_BAD_PATH)
	DirAccess.make_dir_absolute(path.get_base_dir())
	await _check_next_try(path)


func test_a_failure_in_the_background_is_told_once_and_play_goes_on():
	expect_error("its folder does not exist")
	var path := temp_path("saves/world.db")
	world.database_path = path
	var observer := observe()
	await settle()
	edit_at(ground, ELSEWHERE)
	await travel(observer, FAR)
	await travel(observer, ORIGIN)
	await check_edited(ground, ELSEWHERE)
	DirAccess.make_dir_absolute(path.get_base_dir())
	await _check_next_try(path)


func test_edits_that_could_not_be_saved_wait_for_their_own_file():
	var path := temp_path("saves/world.db")
	_check_refusal(path, "its folder does not exist", ERR_FILE_BAD_PATH)
	world.database_path = _path
	await check_edited(ground, ELSEWHERE, false)
	world.database_path = path
	await check_edited(ground, ELSEWHERE)
	world.database_path = _path
	DirAccess.make_dir_absolute(path.get_base_dir())
	await _check_next_try(path)
	await check_edited(_open(_path), ELSEWHERE, false)


func test_edits_from_before_a_path_go_only_into_a_file_without_edits():
	edit_at(ground, ORIGIN)
	world.database_path = _path
	world.database_path = ""
	edit_at(ground, ELSEWHERE)
	ground.erase_voxel(ORIGIN)
	world.database_path = _path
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
	world.database_path = _path
	world.frame_budget_ms = 0.1
	check_eq(world.save_database(), OK)
	await frames(2)
	var empty := FileAccess.get_file_as_bytes(_path)
	while FileAccess.get_file_as_bytes(_path) == empty:
		for x in 20:
			ground.set_voxel(Vector3i(16 * x, 40, 0), 1 + Engine.get_process_frames() % 2)
		OS.delay_msec(5)
		await frames(1)
	check(FileAccess.get_file_as_bytes(_path) != empty)


func test_a_different_source_warns_and_keeps_the_edits():
	var terrain := VoxelTerrainSource.new()
	ground.source = terrain
	world.database_path = _path
	ground.set_voxel(UP * 500, 7)
	world.free()
	terrain.seed = 2
	_open_as_own()
	ground.source = terrain
	expect_warning("were made on a different source")
	world.database_path = _path
	check_eq(world.save_database(), OK)
	await world.wait_area(UP * 500, UP * 500)
	check_eq(ground.get_voxel(UP * 500), 7)


func _open(path: String, chunk_size := 16, layer_name := "Ground") -> VoxelLayer:
	var game := new_world(chunk_size)
	game.database_path = path
	var layer := game.add_layer(layer_name)
	layer.source = FlatSource.new()
	return layer


func _open_as_own() -> void:
	ground = _open("")
	world = ground.get_parent()


## It has an edit at the origin. This frees the world.
func _make_database() -> void:
	world.database_path = _path
	edit_at(ground, ORIGIN)
	world.free()


func _set_read_only(is_read_only: bool) -> void:
	if OS.has_feature("windows"):
		FileAccess.set_read_only_attribute(_path, is_read_only)
	else:
		FileAccess.set_unix_permissions(_path, 0b100_100_100 if is_read_only else 0b110_100_100)


func _check_refusal(path: String, cause: String, code: Error) -> void:
	if world.database_path != path:
		world.database_path = path
	edit_at(ground, ELSEWHERE)
	expect_error(cause)
	check_eq(world.save_database(), code)


func _check_next_try(path: String) -> void:
	check_eq(world.save_database(), OK)
	world.free()
	await check_edited(_open(path), ELSEWHERE)
