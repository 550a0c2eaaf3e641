extends "res://support/database_suite.gd"
## Databases that cannot be used, or do not fit.


func test_saving_without_a_path():
	expect_error("database_path is empty")
	check_eq(world.save_database(), ERR_UNCONFIGURED)


func test_a_foreign_file_is_left_alone():
	var bytes := "This is a letter, and no database.\n".repeat(40).to_utf8_buffer()
	write_file("world.db", bytes)
	_check_refusal(file, "it is not a Voxel Arena database", ERR_FILE_UNRECOGNIZED)
	check(FileAccess.get_file_as_bytes(file) == bytes)
	DirAccess.remove_absolute(file)
	await _check_next_try(file)


func test_a_newer_file_is_left_alone():
	make_database()
	var bytes := FileAccess.get_file_as_bytes(file)
	# The last byte of `user_version` in SQLite's header.
	bytes[63] = 99
	write_file("world.db", bytes)
	_open_as_own()
	_check_refusal(file, "schema version 99, from a newer Voxel Arena", ERR_FILE_UNRECOGNIZED)
	check(FileAccess.get_file_as_bytes(file) == bytes)
	# Windows refuses that in the moments in which the world tries the file again.
	while DirAccess.remove_absolute(file) != OK:
		await frames(1)
	await _check_next_try(file)


func test_a_read_only_file_is_read_but_not_written():
	make_database()
	_set_read_only(true)
	_open_as_own()
	world.database_path = file
	check_eq(ground.copy(ORIGIN, ORIGIN).voxel_count, 1)
	_check_refusal(file, "it is read-only", ERR_FILE_NO_PERMISSION)
	_set_read_only(false)
	await _check_next_try(file)


func test_a_folder_that_cannot_be_made():
	var path := _blocked_path()
	_check_refusal(path, "its folder cannot be made", ERR_FILE_BAD_PATH)
	DirAccess.remove_absolute(path.get_base_dir())
	await _check_next_try(path)


func test_a_failure_in_the_background_is_told_once_and_play_goes_on():
	expect_error("its folder cannot be made")
	var path := _blocked_path()
	world.database_path = path
	var observer := observe()
	await settle()
	edit_at(ground, ELSEWHERE)
	await travel(observer, FAR)
	await travel(observer, ORIGIN)
	await check_edited(ground, ELSEWHERE)
	DirAccess.remove_absolute(path.get_base_dir())
	await _check_next_try(path)


func test_edits_that_could_not_be_saved_wait_for_their_own_file():
	var path := _blocked_path()
	_check_refusal(path, "its folder cannot be made", ERR_FILE_BAD_PATH)
	world.database_path = file
	await check_edited(ground, ELSEWHERE, false)
	world.database_path = path
	await check_edited(ground, ELSEWHERE)
	world.database_path = file
	DirAccess.remove_absolute(path.get_base_dir())
	await _check_next_try(path)
	await check_edited(open_game(file), ELSEWHERE, false)


func test_a_damaged_file_is_repaired_and_kept():
	make_database()
	var bytes := FileAccess.get_file_as_bytes(file)
	for index in 100:
		bytes[index] = 0
	write_file("world.db", bytes)
	expect_error("is repaired: no chunk has lost its edits")
	await check_edited(open_game(file), ORIGIN)
	check(FileAccess.get_file_as_bytes(file + ".damaged-1") == bytes)


## A file stands where its folder should be.
func _blocked_path() -> String:
	return write_file("saves", []).path_join("world.db")


func _open_as_own() -> void:
	ground = open_game("")
	world = ground.get_parent()


func _set_read_only(is_read_only: bool) -> void:
	if OS.has_feature("windows"):
		FileAccess.set_read_only_attribute(file, is_read_only)
	else:
		FileAccess.set_unix_permissions(file, 0b100_100_100 if is_read_only else 0b110_100_100)


func _check_refusal(path: String, cause: String, code: Error) -> void:
	if world.database_path != path:
		world.database_path = path
	edit_at(ground, ELSEWHERE)
	expect_error(cause)
	check_eq(world.save_database(), code)


func _check_next_try(path: String) -> void:
	check_eq(world.save_database(), OK)
	world.free()
	await check_edited(open_game(path), ELSEWHERE)
