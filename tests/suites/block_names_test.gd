extends "res://support/net_suite.gd"
## Blocks go by name in databases, saves and multiplayer.

const SchemFile := preload("res://support/schem_file.gd")
const HOUSE := ["oak_door", "torch", "oak_stairs[facing=east]", "water", "glass"]
const CELL := Vector3i(1, 2, 3)


func test_stone_stays_stone_in_a_database_and_a_save():
	var first := _world_with(["dirt", "stone", "water"])
	first.database_path = temp_path("world.db")
	first.get_layer("Ground").set_voxel(CELL, 2)
	first.save_to_file(temp_path("world.vxa"))
	first.free()
	var stored := _world_with(["dirt", "water", "rock"])
	stored.database_path = temp_path("world.db")
	stored.block_set.get_block(3).name_aliases = ["stone"]
	var loaded := _world_with(["dirt", "water", "stone"])
	loaded.load_from_file(temp_path("world.vxa"))
	check_eq([stored.get_voxel(CELL), loaded.get_voxel(CELL)], [3, 3])


func test_a_missing_block_is_announced_and_comes_back():
	var first := _world_with(["stone"])
	first.database_path = temp_path("world.db")
	first.get_layer("Ground").set_voxel(CELL, 1)
	first.free()
	var game := _world_with(["water"])
	game.database_path = temp_path("world.db")
	check_eq(await game.unknown_blocks_found, PackedStringArray(["stone"]))
	check(game.get_voxel(CELL) > 1)
	await frames(1)
	game.block_set.add_block(_block("stone"))
	check_eq(game.get_voxel(CELL), 2)


func test_a_block_that_is_renamed_in_play_keeps_its_cells():
	var first := _world_with(["dirt", "stone"])
	first.database_path = temp_path("world.db")
	first.unknown_blocks_found.connect(func(names): check(false, str(names)))
	first.get_layer("Ground").set_voxel(CELL, 2)
	first.save_database()
	first.block_set.get_block(2).resource_name = "granite"
	first.block_set.get_block(1).set_name("stone")
	ResourceSaver.save(first.block_set, temp_path("blocks.tres"))
	first.get_layer("Ground").set_voxel(-CELL, 2)
	await frames(2)
	check_eq([first.get_voxel(CELL), first.get_voxel(-CELL)], [2, 2])
	first.save_to_file(temp_path("world.vxa"))
	first.free()
	for blocks: VoxelBlockSet in [_set_of(["dirt", "stone"]), load(temp_path("blocks.tres"))]:
		var game := _world_with([])
		game.block_set = blocks
		game.database_path = temp_path("world.db")
		check_eq([game.get_voxel(CELL), game.get_voxel(-CELL)], [2, 2])
		game.database_path = ""
		game.load_from_file(temp_path("world.vxa"))
		check_eq([game.get_voxel(CELL), game.block_set.blocks.size()], [2, 2])
		game.free()


func test_a_shared_set_is_untouched_and_equal_blocks_are_reused():
	var first := _world_with(["stone"])
	first.get_layer("Ground").set_voxel(CELL, 1)
	first.save_to_file(temp_path("world.vxa"))
	first.export_vox(temp_path("world.vox"))
	var games := [_world_with(["water"]), _world_with([])]
	games[1].block_set = games[0].block_set
	for _time in 5:
		games[0].load_from_file(temp_path("world.vxa"))
		games[0].import_vox(temp_path("world.vox"))
	check_eq(games.map(func(game): return game.block_set.blocks.size()), [3, 1])
	var id: int = games[0].get_layer("Ground").get_voxel(CELL)
	check_eq(games[0].block_set.get_block(id).resource_name, "stone")


func test_peers_with_other_ids_agree_by_name():
	server.world.block_set = _set_of(["dirt", "stone", "gold"])
	server.ground.set_voxel(CELL, 2)
	server.ground.set_voxel(-CELL, 3)
	var client := new_peer()
	client.world.block_set = _set_of(["stone", "water", "dirt"])
	var unknown := []
	client.world.unknown_blocks_found.connect(unknown.append_array)
	await join(client)
	check_eq(client.world.get_voxel(CELL), 1)
	client.ground.set_voxel(CELL, 3)
	client.ground.set_voxel(CELL * 2, client.world.get_voxel(-CELL))
	await until_voxel(server, CELL, 1, "dirt arrives as dirt")
	check_eq([server.world.get_voxel(CELL * 2), unknown], [3, ["gold"]])


func test_imported_blocks_come_back_from_a_database():
	var path := SchemFile.save(temp_path("house.schem"), HOUSE)
	var first := _world_with(["stone"])
	first.database_path = temp_path("import.db")
	first.import_model(path)
	var pattern := first.get_layer("house").copy(ORIGIN, Vector3i(HOUSE.size(), 0, 0))
	pattern.blocks = first.block_set.blocks
	var expected := _house_in(first)
	first.free()
	first = _world_with(["stone"])
	first.database_path = temp_path("import.db")
	first.add_layer("house")
	await frames(3)
	check_eq(_house_in(first), expected)
	first.free()
	first = _world_with(["stone"])
	first.database_path = temp_path("world.db")
	first.get_layer("Ground").paste(pattern, ORIGIN)
	first.free()
	for names: Array in [["stone"], ["stone", "dirt", "sand"]]:
		var game := _world_with(names)
		game.database_path = temp_path("world.db")
		await frames(3)
		check_eq(_house_in(game), expected)
		var id := game.block_set.add_block(_block("minecraft:torch"))
		check_eq(game.get_voxel(Vector3i.RIGHT), id, "the game's own block takes over")
		check_eq(game.block_set.blocks.size(), names.size() + HOUSE.size())
		game.free()


func test_imported_blocks_reach_a_client():
	server.world.import_model(SchemFile.save(temp_path("house.schem"), HOUSE))
	var client := new_peer()
	await join(client)
	await frames(3)
	check_eq(_house_in(client.world), _house_in(server.world))


func test_a_clients_blocks_join_the_authoritys_set_only_with_an_edit_that_is_made():
	server.world.block_set = _set_of(["stone"])
	server.synchronizer.edit_filter = func(_peer, _patch): return server.world.get_voxel(CELL) == 1
	var client := new_peer()
	client.world.block_set = _set_of(["stone", "minecraft:torch"])
	await join(client)
	client.ground.set_voxel(ORIGIN, 2)
	await until_voxel(client, ORIGIN, 0, "it is taken back")
	await frames(3)
	check_eq(server.world.block_set.blocks.size(), 1)
	server.ground.set_voxel(CELL, 1)
	client.ground.set_voxel(ORIGIN, 2)
	await until_voxel(server, ORIGIN, 2, "it is made")
	await frames(3)
	check_eq(server.world.block_set.get_block(2).light_emission, 14)


func _house_in(game: VoxelWorld) -> Array:
	var fields := ["resource_name", "shape", "color", "collidable", "light_emission", "fluid_reach"]
	var describe := func(x: int) -> Array:
		return fields.map(game.block_set.get_block(game.get_voxel(Vector3i(x, 0, 0))).get)
	return range(HOUSE.size()).map(describe)


func _block(block_name: String) -> VoxelBlock:
	var block := VoxelBlock.new()
	block.resource_name = block_name
	return block


func _set_of(names: Array) -> VoxelBlockSet:
	var blocks := VoxelBlockSet.new()
	names.map(_block).map(blocks.add_block)
	return blocks


func _world_with(names: Array) -> VoxelWorld:
	var game := VoxelWorld.new()
	game.block_set = _set_of(names)
	game.add_layer("Ground")
	add_child(game)
	return game
