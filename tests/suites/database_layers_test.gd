extends "res://support/database_suite.gd"
## Layers that are given a source, emptied, copied, imported and instanced.


func _built_game() -> VoxelLayer:
	var game := new_world()
	var layer := game.add_layer("Built")
	layer.owner = game
	layer.fill_box(ORIGIN, Vector3i.ONE, 1)
	game.database_path = file
	return layer


func test_a_layer_that_the_player_emptied_stays_empty():
	for empty in [func(l): l.clear(), func(l): l.fill_box(ORIGIN, Vector3i.ONE, 0)]:
		file += "x"
		var layer := _built_game()
		empty.call(layer)
		layer.get_parent().free()
		check_eq(_built_game().voxel_count, 0)


func test_a_world_that_is_packed_in_play_keeps_edits_apart_from_its_scene():
	var layer := _built_game()
	var scene := PackedScene.new()
	scene.pack(layer.get_parent())
	layer.erase_voxel(ORIGIN)
	layer.get_parent().free()
	var game := scene.instantiate()
	add_child(game)
	check_eq(game.get_layer("Built").voxel_count, 7)


func test_a_layer_that_is_duplicated_in_play_is_stored_whole():
	var layer := _built_game()
	var copy := layer.duplicate()
	copy.name = "Copy"
	layer.get_parent().add_child(copy)
	layer.get_parent().free()
	check_eq(_built_game().get_parent().add_layer("Copy").voxel_count, 8)


func test_a_world_that_is_queued_for_deletion_gives_up_its_file():
	_built_game().get_parent().queue_free()
	var next := _built_game()
	next.clear()
	check_eq(next.get_parent().save_database(), OK)
	check_eq(next.voxel_count, 0)


func test_an_import_keeps_the_edits_that_were_made_to_it():
	var model := _built_game().get_parent()
	model.export_vox(temp_path("model.vox"))
	model.free()
	for run in 2:
		var game := _built_game().get_parent()
		game.import_vox(temp_path("model.vox"))
		check_eq(game.get_layer("model").voxel_count, 8 + run)
		game.get_layer("model").set_voxel(FAR, 1)
		game.free()


func test_each_instance_of_a_packed_layer_has_its_own_voxels():
	var scene := PackedScene.new()
	scene.pack(world.add_layer("House"))
	var found := []
	for numbers in [[7, 8], [8, 7]]:
		var game := _built_game().get_parent()
		for number in numbers:
			var house := scene.instantiate()
			house.name = "House %d" % number
			game.add_child(house)
			found.append(house.get_voxel(ORIGIN))
			house.set_voxel(ORIGIN, number)
		game.free()
	check_eq(found, [0, 0, 8, 7])


func test_voxels_from_before_the_source_are_saved():
	for is_path_first in [true, false]:
		var path := temp_path("%s.db" % is_path_first)
		var game := new_world()
		game.database_path = path if is_path_first else ""
		var layer := game.add_layer("Ground")
		layer.set_voxel(UP, 7)
		layer.source = source
		game.database_path = path
		game.free()
		layer = open_game(path)
		await layer.get_parent().wait_area(UP, UP)
		check_eq(layer.get_voxel(UP), 7)


func test_a_painted_level_stays_out_of_the_file_when_a_script_gives_it_a_source():
	var painted := new_world().add_layer("Ground")
	painted.set_voxel(ORIGIN, 7)
	var game := new_world()
	game.database_path = file
	var layer := game.add_layer("Ground")
	layer.data = painted.data
	game.flush()
	layer.source = source
	game.free()
	await check_edited(open_game(file), ORIGIN, false)


func test_the_next_level_has_the_edits_of_one_that_is_still_there():
	world.database_path = file
	edit_at(ground, ORIGIN)
	var next := open_game(file)
	await check_edited(next, ORIGIN)
	edit_at(ground, FAR)
	world.free()
	await check_edited(next, FAR)
